//! The rows of the hierarchy, kept in order at the cost of what each edit touches.
//!
//! A row knows its rank among its siblings, and that of each ancestor. Rows sort by those, so an
//! entity's place and the extent of what is under it are both found by a binary search.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use dunlin_core::tiles::is_chunk;
use dunlin_data::{
    EntityId, OrderKey,
    resolve::{Affected, Changes, View},
};

use super::filter::Filter;

/// Beyond this many changed entities, listing the rows again is quicker than moving each.
const MOST_MOVED: usize = 512;

/// The order of [`View::children`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Inherited(usize),
    Stored(Option<OrderKey>),
    Stray,
}

type Path = Rc<[(Rank, EntityId)]>;

#[derive(Clone)]
pub(super) struct Row {
    pub id: EntityId,
    path: Path,
}

impl Row {
    pub fn depth(&self) -> usize {
        self.path.len() - 1
    }
}

/// With a filter, the rows are the entities that match it, whatever is folded.
#[derive(Default)]
pub(super) struct Outline {
    rows: Vec<Row>,
    paths: HashMap<EntityId, Path>,
    open: HashSet<EntityId>,
    filter: Filter,
    listed: bool,
}

impl Outline {
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn index_of(&self, id: &EntityId) -> Option<usize> {
        let path = self.paths.get(id)?;
        self.rows.binary_search_by(|row| row.path.cmp(path)).ok()
    }

    pub fn is_open(&self, id: &EntityId) -> bool {
        self.open.contains(id)
    }

    pub fn is_filtered(&self) -> bool {
        !self.filter.is_empty()
    }

    /// Lists the rows if that has not been done for this filter.
    pub fn prepare(&mut self, view: View<'_>, query: &str) {
        if !self.listed {
            self.open.extend(view.scene().root().cloned());
        }
        if !std::mem::replace(&mut self.listed, true) || !self.filter.is_for(query) {
            self.filter = Filter::new(query);
            self.list(view);
        }
    }

    pub fn follow(&mut self, view: View<'_>, changes: &Changes) {
        let replaced = changes.schema || !changes.scenes.is_empty();
        if !self.listed || !(changes.structure || replaced || self.is_filtered()) {
            return;
        }
        match view.library().affected(view.path(), changes) {
            Affected::Entities(ids) if ids.len() <= MOST_MOVED => self.relist(view, ids),
            _ => self.list(view),
        }
    }

    /// Folds or unfolds an entity, and with `deep` everything under it.
    pub fn fold(&mut self, view: View<'_>, id: &EntityId, open: bool, deep: bool) {
        let under = deep.then(|| view.walk(Some(id))).into_iter().flatten();
        for id in under.chain([id.clone()]) {
            match open {
                true => self.open.insert(id),
                false => self.open.remove(&id),
            };
        }
        self.relist(view, [id.clone()].into());
    }

    pub fn fold_all(&mut self, view: View<'_>) {
        self.open.clear();
        self.list(view);
    }

    /// Unfolds whatever is above an entity, and returns its row.
    pub fn reveal(&mut self, view: View<'_>, id: &EntityId) -> Option<usize> {
        let unfolded = view
            .ancestors(id)
            .filter(|above| self.open.insert(above.clone()));
        if let Some(topmost) = unfolded.last() {
            self.relist(view, [topmost].into());
        }
        self.index_of(id)
    }

    fn list(&mut self, view: View<'_>) {
        self.rows = self.rows_from(view, children(view, &[]));
        let paths = self
            .rows
            .iter()
            .map(|row| (row.id.clone(), row.path.clone()));
        self.paths = paths.collect();
    }

    fn relist(&mut self, view: View<'_>, ids: BTreeSet<EntityId>) {
        // What was under a changed entity may now be somewhere else, without having changed itself.
        let mut displaced = Vec::new();
        for id in &ids {
            if self.is_filtered() && self.index_of(id).is_none() {
                let under: Vec<_> = view.walk(Some(id)).collect();
                under.iter().for_each(|id| drop(self.remove(id)));
                displaced.extend(self.remove_lost_insides(view, id));
            }
            displaced.extend(self.remove(id));
        }
        for id in ids.iter().chain(&displaced) {
            if !self.paths.contains_key(id) {
                self.insert(view, id);
            }
        }
    }

    /// An instance that has no row of its own may have had rows for what was inside it.
    fn remove_lost_insides(&mut self, view: View<'_>, id: &EntityId) -> Vec<EntityId> {
        if view.scene().get(id).is_some_and(|it| it.prefab.is_none()) {
            return Vec::new();
        }
        let inside = self
            .paths
            .keys()
            .filter(|row| row.is_inner() && row.split().0 == *id);
        let inside: Vec<_> = inside.cloned().collect();
        inside.iter().flat_map(|id| self.remove(id)).collect()
    }

    /// Takes out an entity's row and those under it, and returns their ids.
    fn remove(&mut self, id: &EntityId) -> Vec<EntityId> {
        let (Some(start), Some(path)) = (self.index_of(id), self.paths.get(id).cloned()) else {
            return Vec::new();
        };
        let length = self.rows[start..].partition_point(|row| row.path.starts_with(&path));
        let ids: Vec<_> = self
            .rows
            .drain(start..start + length)
            .map(|row| row.id)
            .collect();
        for id in &ids {
            self.paths.remove(id);
        }
        ids
    }

    fn insert(&mut self, view: View<'_>, id: &EntityId) {
        if view.canonical(id).as_ref() != Some(id) || is_chunk(view, id) {
            return;
        }
        let mut line: Vec<_> = view.ancestors(id).collect();
        if !self.is_filtered() && !line.iter().all(|above| self.is_open(above)) {
            return;
        }
        line.reverse();
        line.push(id.clone());
        let parents = [None].into_iter().chain(line.iter().map(Some));
        let rank = |(id, parent): (&EntityId, Option<&EntityId>)| {
            let index = || view.children(parent).iter().position(|other| other == id);
            (rank(view, id, parent, || index().unwrap_or(0)), id.clone())
        };
        let path: Path = line.iter().zip(parents).map(rank).collect();
        let rows = self.rows_from(view, vec![path.clone()]);
        for row in &rows {
            self.remove(&row.id);
        }
        let paths = rows.iter().map(|row| (row.id.clone(), row.path.clone()));
        self.paths.extend(paths);
        let at = self.rows.partition_point(|row| row.path < path);
        self.rows.splice(at..at, rows);
    }

    /// The rows of some siblings and of what shows under them.
    fn rows_from(&self, view: View<'_>, siblings: Vec<Path>) -> Vec<Row> {
        let (mut rows, mut levels) = (Vec::new(), vec![siblings.into_iter()]);
        while let Some(level) = levels.last_mut() {
            let Some((id, path)) = level.next().and_then(|it| Some((it.last()?.1.clone(), it)))
            else {
                levels.pop();
                continue;
            };
            if self.is_filtered() || self.is_open(&id) {
                levels.push(children(view, &path).into_iter());
            }
            if self.filter.matches(view, &id) {
                rows.push(Row { id, path });
            }
        }
        rows
    }
}

fn children(view: View<'_>, path: &[(Rank, EntityId)]) -> Vec<Path> {
    let parent = path.last().map(|(_, id)| id);
    let children = view.children(parent).into_iter().enumerate();
    let mut paths: Vec<Path> = children
        .filter(|(_, id)| !is_chunk(view, id))
        .map(|(index, id)| {
            let step = (rank(view, &id, parent, || index), id);
            path.iter().cloned().chain([step]).collect()
        })
        .collect();
    // Only strays can be out of order, and a sorted list is checked in one pass.
    paths.sort_by(|a, b| a.last().cmp(&b.last()));
    paths
}

fn rank(
    view: View<'_>,
    id: &EntityId,
    parent: Option<&EntityId>,
    index: impl FnOnce() -> usize,
) -> Rank {
    match view.scene().get(id) {
        Some(entity) if entity.parent.as_ref() == parent => Rank::Stored(entity.order.clone()),
        Some(_) => Rank::Stray,
        None => Rank::Inherited(index()),
    }
}
