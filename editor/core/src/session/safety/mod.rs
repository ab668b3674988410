//! What keeps work from being lost: the journal, recovery, and changes that others make to the files.

mod conflicts;
mod journaling;
mod outside;
mod recovery;
mod refresh;

use std::{fs::File, path::Path};

pub use outside::Clash;
pub(super) use outside::OnDisk;

use super::Session;
use crate::{Result, disk, journal::Journal};

/// The part of a session that looks after the disk.
pub(super) struct Safety {
    pub(super) journal: Journal,
    /// Whether the user has been told that the journal cannot be written.
    unprotected: bool,
    lookout: refresh::Lookout,
    claim: Option<File>,
}

impl Safety {
    pub(super) fn new(root: &Path) -> Self {
        Self {
            journal: Journal::new(root),
            unprotected: false,
            lookout: refresh::Lookout::new(root),
            claim: None,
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

    /// Gives up the unsaved edits on purpose, as the session is about to end. If a session is
    /// dropped without this, as it is in a panic, the next one offers to recover them.
    pub fn close(&mut self) {
        self.safety.journal.clear();
    }
}
