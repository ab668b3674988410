//! What keeps work from being lost: the journal, recovery, and changes that others make to the files.

mod change_queue;
mod conflicts;
mod dropping;
mod folders;
mod foreign_moves;
mod journaling;
mod outside;
mod recovery;
mod refresh;
mod rejoin;
mod withdrawal;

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
    pub(super) closed: BTreeMap<AssetPath, rejoin::Closed>,
    seen_moves: foreign_moves::SeenMoves,
    first_mark: u32,
    write_lock: Option<disk::lock::WriteLock>,
}

impl Safety {
    pub(super) fn new(root: &Path) -> Self {
        Self {
            journal: Journal::new(root),
            unprotected: None,
            lookout: refresh::Lookout::new(root),
            claim: None,
            brought_along: BTreeMap::new(),
            closed: BTreeMap::new(),
            seen_moves: Default::default(),
            first_mark: fastrand::u32(..),
            write_lock: None,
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

    /// Runs `work` while no other Dunlin process writes to the project, so that a file which it has
    /// read is still the same when it replaces it.
    pub(crate) fn with_write_lock<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.safety.write_lock.is_some() {
            return work(self);
        }
        self.safety.write_lock = Some(disk::lock::WriteLock::take(self.project.root())?);
        let outcome = work(self);
        self.safety.write_lock = None;
        outcome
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
