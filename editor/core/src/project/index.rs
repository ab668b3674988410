//! The names of the files under `assets/`.

use std::{collections::BTreeSet, path::Path};

use dunlin_data::{AssetKind, AssetPath, Diagnostic, wording::did_you_mean};
use foldhash::HashMap;
use walkdir::WalkDir;

use super::names::{self, folded};

/// The files and folders under `assets/` when they were last listed. Hidden ones are left out, and
/// so is a folder that a link leads out of the project to.
///
/// Names are looked up here and not on the disk, so that letter case counts on every system.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AssetIndex {
    files: BTreeSet<AssetPath>,
    folders: BTreeSet<AssetPath>,
    by_folded_name: HashMap<String, AssetPath>,
    unportable: Vec<Diagnostic>,
}

impl AssetIndex {
    /// Lists a project's `assets` folder.
    pub(crate) fn scan(assets: &Path) -> Self {
        let mut index = Self::default();
        let root = assets.parent().and_then(|root| root.canonicalize().ok());
        let leads_out = |entry: &walkdir::DirEntry| {
            entry.path_is_symlink()
                && entry.file_type().is_dir()
                && (entry.path().canonicalize().ok().zip(root.as_ref()))
                    .is_none_or(|(real, root)| !real.starts_with(root))
        };
        let shown = |entry: &walkdir::DirEntry| {
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(hidden || leads_out(entry))
        };
        for entry in WalkDir::new(assets)
            .follow_links(true)
            .into_iter()
            .filter_entry(shown)
            .flatten()
        {
            let name = entry
                .file_name()
                .to_str()
                .ok_or_else(|| "it is not Unicode".to_owned());
            if let Some(fault) = name
                .map_or_else(Some, names::name_fault)
                .filter(|_| entry.depth() > 0)
            {
                let path = entry.path().strip_prefix(assets).unwrap_or(entry.path());
                index
                    .unportable
                    .push(names::warning(&path.to_string_lossy(), &fault));
            }
            match AssetPath::under(assets, entry.path()) {
                Some(path) if entry.file_type().is_dir() => drop(index.folders.insert(path)),
                Some(path) => index.add(path),
                None => {}
            }
        }
        index.note_clashes();
        index.unportable.sort();
        index
    }

    /// Finds the files and folders that are one on some systems.
    fn note_clashes(&mut self) {
        let files_clash = self.by_folded_name.len() < self.files.len();
        let mut seen = HashMap::default();
        for path in self
            .folders
            .iter()
            .chain(self.files.iter().filter(|_| files_clash))
        {
            let name = folded(path.as_str());
            let file = self.by_folded_name.get(&name).filter(|_| !files_clash);
            if let Some(other) = seen.insert(name, path).or(file) {
                self.unportable
                    .push(names::warning(path.as_str(), &names::clash(other)));
            }
        }
    }

    /// A warning for each name that not every system can hold.
    pub(crate) fn unportable(&self) -> &[Diagnostic] {
        &self.unportable
    }

    pub(crate) fn add(&mut self, file: AssetPath) {
        self.folders
            .extend(std::iter::successors(file.parent(), AssetPath::parent));
        self.by_folded_name
            .insert(folded(file.as_str()), file.clone());
        self.files.insert(file);
    }

    /// Lists a file that has come, or drops one that has gone. Returns false, and does neither, if the
    /// warnings about names may change, which takes a new listing.
    pub(crate) fn toggle(&mut self, file: &AssetPath) -> bool {
        let name = folded(file.as_str());
        if self.files.contains(file) {
            let is_plain = self.unportable.is_empty();
            if is_plain {
                self.files.remove(file);
                self.by_folded_name.remove(&name);
            }
            return is_plain;
        }
        let is_plain = names::name_fault(file.file_name()).is_none()
            && !self.by_folded_name.contains_key(&name)
            && file.parent().is_none_or(|it| self.folders.contains(&it))
            && self.folders.iter().all(|it| folded(it.as_str()) != name);
        if is_plain {
            self.add(file.clone());
        }
        is_plain
    }

    /// Every file, sorted.
    pub fn files(&self) -> &BTreeSet<AssetPath> {
        &self.files
    }

    /// Every folder, sorted.
    pub fn folders(&self) -> &BTreeSet<AssetPath> {
        &self.folders
    }

    /// The files of one kind, sorted.
    pub fn of_kind(&self, kind: AssetKind) -> impl Iterator<Item = &AssetPath> {
        self.files.iter().filter(move |file| file.kind() == kind)
    }

    /// The file whose name is this one in any letter case.
    pub fn spelling(&self, path: &AssetPath) -> Option<&AssetPath> {
        self.files
            .get(path)
            .or_else(|| self.by_folded_name.get(&folded(path.as_str())))
    }

    /// The error for using a file that is not there under exactly this name.
    pub fn fault(&self, path: &AssetPath) -> Option<Diagnostic> {
        Some(match self.spelling(path) {
            Some(found) if found == path => return None,
            Some(found) => Diagnostic::error(
                "wrong_case",
                format!(
                    "{path} is spelt {found} on the disk, and letter case counts on some systems"
                ),
            ),
            None => {
                let namesake = self
                    .files
                    .iter()
                    .take(5000)
                    .find(|file| file.file_name() == path.file_name());
                let hint = namesake.map(|file| format!("; did you mean \"{file}\"?"));
                let hint = hint.unwrap_or_else(|| {
                    did_you_mean(
                        path.as_str(),
                        self.files.iter().take(500).map(AssetPath::as_str),
                    )
                });
                Diagnostic::error(
                    "missing_asset",
                    format!("the {} {path} is missing{hint}", path.kind().noun()),
                )
            }
        })
    }
}
