//! Writing each change to the journal before it is acknowledged.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::AssetPath;

use crate::{
    Session, disk,
    journal::{self, Entry},
    session::{Document, Op},
};

/// A journal that has grown by this much is written afresh at the next save.
const LONG: usize = 1 << 20;

impl Session {
    /// Records what has just happened to open documents, as one record.
    pub(in crate::session) fn journal(&mut self, mut entries: Vec<(AssetPath, Entry)>) {
        let (mut changed, mut settles) = (BTreeSet::new(), false);
        for (path, entry) in &entries {
            match entry {
                Entry::Settled => settles = true,
                _ => drop(changed.insert(path.clone())),
            }
            if let Some(document) = self.documents.get_mut(path) {
                document.unsaved.add(entry.clone());
            }
        }
        if changed.len() > 1 {
            let mark = Entry::Shared(fastrand::u32(..));
            for path in &changed {
                if let Some(document) = self.documents.get_mut(path) {
                    document.unsaved.add(mark.clone());
                }
                entries.push((path.clone(), mark.clone()));
            }
        }
        // Values mean nothing without the versions that they were written for.
        for path in changed {
            if let Some((document, scene)) =
                self.documents.get_mut(&path).zip(self.library.scene(&path))
                && !document.unsaved.ops.contains_key(&None)
            {
                let header = Arc::new(scene.header.clone());
                let (old, new) = (header.clone(), header);
                let entry = Entry::Changed(Op::Header { old, new });
                document.unsaved.add(entry.clone());
                entries.push((path, entry));
            }
        }
        let journal = &mut self.safety.journal;
        let is_saved = |document: &Document| document.unsaved.is_empty();
        if settles && self.documents.values().all(is_saved) {
            journal.clear();
        } else if !entries.is_empty()
            && ((settles && journal.growth() > LONG) || !journal.append(&entries))
        {
            self.rewrite_journal();
        }
    }

    /// Returns whether the unsaved work is now safely on the disk.
    ///
    /// An edit stands even if it is not: refusing it would leave somebody with a full disk unable to
    /// work, and would protect nothing.
    pub(super) fn rewrite_journal(&mut self) -> bool {
        let work = self
            .documents
            .iter()
            .map(|(path, document)| (path, &document.unsaved));
        let written = self.safety.journal.rewrite(&journal::snapshot(work));
        let warning = written.err().map(|error| {
            let cause = disk::cause(&error);
            format!("unsaved edits would not survive a crash: cannot write to .dunlin: {cause}")
        });
        if let (Some(warning), None) = (&warning, &self.safety.unprotected) {
            tracing::warn!("{warning}");
        }
        self.safety.unprotected = warning;
        self.safety.unprotected.is_none()
    }
}
