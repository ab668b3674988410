//! The selected entities of one document.

use dunlin_data::{EntityId, resolve::View};
use indexmap::IndexSet;

/// Entities in the order in which they were selected.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    ids: IndexSet<EntityId>,
    revision: u64,
}

impl Selection {
    /// The entities, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &EntityId> + DoubleEndedIterator {
        self.ids.iter()
    }

    /// The entities, as a command takes them.
    pub fn to_vec(&self) -> Vec<EntityId> {
        self.ids.iter().cloned().collect()
    }

    /// The one that was selected last.
    pub fn primary(&self) -> Option<&EntityId> {
        self.ids.last()
    }

    /// The entities that have no selected ancestor.
    pub fn roots(&self, view: View<'_>) -> Vec<EntityId> {
        let is_root = |id: &&EntityId| !view.ancestors(id).any(|above| self.contains(&above));
        self.ids.iter().filter(is_root).cloned().collect()
    }

    /// Whether `id` is selected.
    pub fn contains(&self, id: &EntityId) -> bool {
        self.ids.contains(id)
    }

    /// How many are selected.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// A number that rises with every change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Selects exactly these.
    pub fn set(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.ids.clear();
        self.extend(ids);
    }

    /// Selects these as well.
    pub fn extend(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.ids.extend(ids);
        self.revision += 1;
    }

    /// Selects `id` if it is not selected, and deselects it if it is.
    pub fn toggle(&mut self, id: EntityId) {
        if !self.ids.shift_remove(&id) {
            self.ids.insert(id);
        }
        self.revision += 1;
    }

    /// Selects nothing.
    pub fn clear(&mut self) {
        self.set([]);
    }

    /// Deselects those that `keep` refuses.
    pub fn retain(&mut self, keep: impl FnMut(&EntityId) -> bool) {
        let before = self.ids.len();
        self.ids.retain(keep);
        self.revision += u64::from(self.ids.len() != before);
    }
}
