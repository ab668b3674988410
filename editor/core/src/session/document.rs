//! What the session keeps for an open file, beside its content.

use std::{
    collections::BTreeSet,
    sync::{Arc, Weak},
};

use dunlin_data::{EntityId, Place, Position, PropertyFile, RecordFile, SceneFile, schema::Schema};

use super::{Clash, history::Step, safety::OnDisk};
use crate::journal::Unsaved;

/// An open scene or property, whose content is in the session's library, or the project's settings.
#[derive(Debug)]
pub struct Document {
    pub(super) text: Text,
    /// Every entity that has changed since the text was read.
    pub(super) touched: BTreeSet<EntityId>,
    pub(super) done: Vec<Arc<Step>>,
    pub(super) undone: Vec<Arc<Step>>,
    /// How many steps the session had made when one was last undone here.
    pub(super) undone_at: u64,
    pub(super) revision: u64,
    /// The state that the file holds, or `None` if it has never been written.
    pub(super) saved: Option<u64>,
    /// How it differs from its file.
    pub(super) unsaved: Unsaved,
    pub(super) disk: OnDisk,
    /// The schema for which its type table is known to be complete and its values current.
    pub(super) current_for: Weak<Schema>,
}

/// The text that a document was read from, which saving keeps wherever no edit touched it.
#[derive(Clone, Debug)]
pub(super) enum Text {
    Scene(SceneFile),
    Property(PropertyFile),
    Settings(RecordFile),
}

impl Document {
    pub(super) fn new(text: Text, revision: u64, disk: OnDisk) -> Self {
        let saved = disk.digest.map(|_| 0);
        Self {
            text,
            touched: BTreeSet::new(),
            done: Vec::new(),
            undone: Vec::new(),
            undone_at: 0,
            revision,
            saved,
            unsaved: Unsaved::default(),
            disk,
            current_for: Weak::new(),
        }
    }

    /// Identifies the content: the last step that was done, or 0.
    pub(super) fn state(&self) -> u64 {
        self.done.last().map_or(0, |step| step.id)
    }

    /// Rises with every edit, undo, redo and reload.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether it differs from its file.
    pub fn is_dirty(&self) -> bool {
        self.saved != Some(self.state())
    }

    /// Why a change that another program made to its file has not been taken in.
    pub fn clash(&self) -> Option<&Clash> {
        self.disk.clash.as_ref()
    }

    /// The titles of the steps that undo would reverse, oldest first.
    pub fn done(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.done.iter().map(|step| step.title.as_str())
    }

    /// The titles of the steps that redo would repeat, next first.
    pub fn undone(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.undone.iter().rev().map(|step| step.title.as_str())
    }
}

impl Text {
    pub(super) fn locate(&self, place: &Place) -> Option<Position> {
        match self {
            Self::Scene(file) => file.locate(place),
            Self::Property(file) => file.locate(place),
            Self::Settings(file) => file.locate(place),
        }
    }
}
