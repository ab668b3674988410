//! Where the browser is, what it lists there, and what is selected.

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeSet,
    iter::successors,
    rc::Rc,
};

use dunlin_core::AssetIndex;
use dunlin_data::{AssetKind, AssetPath};
use egui::Modifiers;
use indexmap::IndexSet;

use crate::widgets::Fuzzy;

#[derive(Clone)]
pub(super) struct Item {
    pub path: AssetPath,
    pub is_folder: bool,
}

/// What a listing depends on, besides the files. An empty folder comes and goes with no change to those.
#[derive(PartialEq)]
struct Listed {
    folder: Option<AssetPath>,
    query: String,
    kind: Option<AssetKind>,
    folders: BTreeSet<AssetPath>,
}

#[derive(Default)]
pub(super) struct Browser {
    /// `None` is `assets/` itself.
    pub folder: Option<AssetPath>,
    pub query: String,
    pub kind: Option<AssetKind>,
    pub unfolded: BTreeSet<AssetPath>,
    pub selected: IndexSet<AssetPath>,
    /// Whether the last selected item is still to be scrolled to.
    pub reveal: bool,
    pub items: Rc<[Item]>,
    /// Every folder, each before those in it.
    pub tree: Rc<[AssetPath]>,
    anchor: Option<AssetPath>,
    listed: Option<Listed>,
}

impl Browser {
    /// Whether it lists matches from every folder under the present one.
    pub fn is_searching(&self) -> bool {
        !self.query.trim().is_empty() || self.kind.is_some()
    }

    pub fn outdate(&mut self) {
        self.listed = None;
    }

    pub fn enter(&mut self, folder: Option<AssetPath>) {
        self.unfolded
            .extend(successors(folder.clone(), AssetPath::parent));
        self.folder = folder;
        self.query.clear();
        self.selected.clear();
    }

    pub fn reveal(&mut self, assets: Vec<AssetPath>) {
        self.enter(assets.last().and_then(AssetPath::parent));
        (self.kind, self.listed, self.reveal) = (None, None, true);
        self.selected.extend(assets);
    }

    pub fn list(&mut self, index: &AssetIndex) {
        let is_current = |it: &Listed| {
            (&it.folder, &it.query, it.kind, &it.folders)
                == (&self.folder, &self.query, self.kind, index.folders())
        };
        if self.listed.as_ref().is_some_and(is_current) {
            return;
        }
        let mut line = successors(self.folder.clone(), AssetPath::parent);
        self.folder = line.find(|folder| index.folders().contains(folder));
        self.items = if self.is_searching() {
            self.matches(index)
        } else {
            self.content(index)
        };
        let shown: BTreeSet<_> = self.items.iter().map(|item| &item.path).collect();
        self.selected.retain(|path| shown.contains(path));
        let mut tree: Vec<_> = index.folders().iter().cloned().collect();
        tree.sort_by(naturally);
        self.tree = tree.into();
        self.listed = Some(Listed {
            folder: self.folder.clone(),
            query: self.query.clone(),
            kind: self.kind,
            folders: index.folders().clone(),
        });
    }

    fn content(&self, index: &AssetIndex) -> Rc<[Item]> {
        let here = |paths: &BTreeSet<AssetPath>, is_folder| {
            let mut here: Vec<_> = paths
                .iter()
                .filter(|it| it.parent() == self.folder)
                .cloned()
                .collect();
            here.sort_by(naturally);
            here.into_iter().map(move |path| Item { path, is_folder })
        };
        here(index.folders(), true)
            .chain(here(index.files(), false))
            .collect()
    }

    /// Typed words are looked for everywhere; a kind alone, under the present folder.
    fn matches(&self, index: &AssetIndex) -> Rc<[Item]> {
        let mut fuzzy = Fuzzy::new(&self.query);
        let within = self
            .folder
            .as_ref()
            .filter(|_| self.query.trim().is_empty());
        let files = index.files().iter().filter(|file| {
            self.kind.is_none_or(|kind| file.kind() == kind)
                && within.is_none_or(|folder| is_inside(file, folder))
        });
        let rank = |file| {
            let by_name = fuzzy.score(AssetPath::file_name(file));
            let score = by_name.or_else(|| fuzzy.score(file.as_str()))?;
            Some(((by_name.is_none(), Reverse(score)), file))
        };
        let mut ranked: Vec<_> = files.filter_map(rank).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| naturally(a.1, b.1)));
        let item = |(_, file): (_, &AssetPath)| Item {
            path: file.clone(),
            is_folder: false,
        };
        ranked.into_iter().map(item).collect()
    }

    pub fn index_of(&self, path: &AssetPath) -> Option<usize> {
        self.items.iter().position(|item| item.path == *path)
    }

    pub fn select(&mut self, path: &AssetPath, held: Modifiers) {
        let from = self
            .anchor
            .as_ref()
            .and_then(|anchor| self.index_of(anchor));
        if !held.command {
            self.selected.clear();
        }
        if let Some((from, to)) = from.zip(self.index_of(path)).filter(|_| held.shift) {
            let range = self.items[from.min(to)..=from.max(to)].iter();
            self.selected
                .extend(range.map(|item| item.path.clone()).filter(|it| it != path));
        } else {
            self.anchor = Some(path.clone());
        }
        if !self.selected.shift_remove(path) {
            self.selected.insert(path.clone());
        }
    }
}

/// Whether `path` is `folder`, or lies anywhere under it.
pub(super) fn is_inside(path: &AssetPath, folder: &AssetPath) -> bool {
    let rest = path.as_str().strip_prefix(folder.as_str());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The order that people expect: letter case does not count, and `tile_2` is before `tile_10`.
fn naturally(a: &AssetPath, b: &AssetPath) -> Ordering {
    fn pieces(path: &AssetPath) -> impl Iterator<Item = (usize, Vec<u8>)> {
        let same_run = |a: &u8, b: &u8| a.is_ascii_digit() && b.is_ascii_digit();
        path.as_str()
            .as_bytes()
            .chunk_by(same_run)
            .map(|run| match run {
                [b'/'] => (0, Vec::new()),
                [b'0'..=b'9', ..] => {
                    let digits: Vec<_> = run
                        .iter()
                        .copied()
                        .skip_while(|digit| *digit == b'0')
                        .collect();
                    (1 + digits.len(), digits)
                }
                [other] if other.is_ascii_punctuation() => (0, run.to_vec()),
                _ => (usize::MAX, run.to_ascii_lowercase()),
            })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}
