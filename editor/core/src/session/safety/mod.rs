//! What keeps work from being lost: the journal, recovery, and changes that others make to the files.

mod conflicts;
mod journaling;
mod outside;
mod recovery;
mod refresh;

use std::{collections::BTreeMap, path::Path};

use dunlin_data::AssetPath;
pub use outside::Clash;
pub(super) use outside::OnDisk;

use super::Session;
use crate::{Result, disk, journal::Journal};

/// The part of a session that looks after the disk.
pub(super) struct Safety {
    pub(super) journal: Journal,
    /// Why the journal could not be written at the last attempt.
    unprotected: Option<String>,
    lookout: refresh::Lookout,
    claim: Option<disk::lock::Held>,
    /// The documents that were recovered along with another, each with the one that holds its work.
    brought_along: BTreeMap<AssetPath, AssetPath>,
}

impl Safety {
    pub(super) fn new(root: &Path) -> Self {
        Self {
            journal: Journal::new(root),
            unprotected: None,
            lookout: refresh::Lookout::new(root),
            claim: None,
            brought_along: BTreeMap::new(),
        }
    }
}

impl Session {
    /// Marks the project as open in an editor for as long as this session lasts. The error, with the
    /// code `already_open`, says that another editor has it. Working on is safe all the same: each
    /// session has its own journal, and no save overwrites a change that it has not seen.
    pub fn claim(&mut self) -> Result {
        if self.safety.claim.is_none() {
            self.safety.claim = disk::lock::claim(self.project.root())?;
        }
        Ok(())
    }

    /// As [`Self::claim`], for a session with no window. It warns of another such, and keeps no editor out.
    pub fn claim_for_script(&mut self) {
        if self.safety.claim.is_none() {
            self.safety.claim = disk::lock::claim_for_script(self.project.root());
        }
    }

    /// The warning that stands while the journal cannot be written.
    pub fn unprotected(&self) -> Option<&str> {
        self.safety.unprotected.as_deref()
    }

    /// Gives up the unsaved edits on purpose, as the session is about to end. If a session is
    /// dropped without this, as it is in a panic, the next one offers to recover them.
    pub fn close(&mut self) {
        self.safety.journal.clear();
    }
}
