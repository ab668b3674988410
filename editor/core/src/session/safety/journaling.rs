//! Writing each change to the journal before it is acknowledged.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use dunlin_data::AssetPath;

use crate::{
    Session, disk,
    journal::{self, Entry, Share, Unsaved},
    session::{Document, Op},
};

/// A journal that has grown by this much is written afresh at the next save.
const LONG: usize = 1 << 20;

impl Session {
    /// Records a step that has just been done, undone or redone.
    pub(in crate::session) fn journal_step(&mut self, step: u64, entries: Vec<(AssetPath, Entry)>) {
        let shares = self.shares_of(step, &entries);
        self.journal(entries.into_iter().chain(shares).collect());
    }

    /// Ties together the documents that a step spans, or unties them if it is the unsaved step that
    /// tied them and has just been taken back.
    fn shares_of(&self, step: u64, entries: &[(AssetPath, Entry)]) -> Vec<(AssetPath, Entry)> {
        if entries.windows(2).all(|pair| pair[0].0 == pair[1].0) {
            return Vec::new();
        }
        let (mark, mut parts) = (self.mark_of(step), BTreeMap::<_, Unsaved>::new());
        for (path, entry) in entries {
            parts.entry(path).or_default().add(entry.clone());
        }
        let share = |(path, mut part): (&AssetPath, Unsaved)| {
            let unsaved = &self.documents.get(path)?.unsaved;
            if unsaved.share(mark).is_some() {
                return Some((path.clone(), Entry::Unshared(mark)));
            }
            if let Some(header) = self.same_header(path) {
                part.ops.entry(None).or_insert(header);
            }
            let ops = part.ops.into_values().collect();
            Some((path.clone(), Entry::Shared(Share { mark, ops })))
        };
        parts.into_iter().filter_map(share).collect()
    }

    /// What the journal calls a step. The marks of two sessions are all but sure to differ.
    pub(super) fn mark_of(&self, step: u64) -> u32 {
        self.safety.first_mark.wrapping_add(step as u32)
    }

    /// The operation that leaves a scene's header as it is, and so says which versions its values have.
    fn same_header(&self, path: &AssetPath) -> Option<Op> {
        let header = Arc::new(self.library.scene(path)?.header.clone());
        let (old, new) = (header.clone(), header);
        Some(Op::Header { old, new })
    }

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
        // Values mean nothing without the versions that they were written for.
        for path in changed {
            let lacks_header = |document: &Document| !document.unsaved.ops.contains_key(&None);
            if self.documents.get(&path).is_some_and(lacks_header)
                && let Some(header) = self.same_header(&path).map(Entry::Changed)
                && let Some(document) = self.documents.get_mut(&path)
            {
                document.unsaved.add(header.clone());
                entries.push((path, header));
            }
        }
        let journal = &mut self.safety.journal;
        let is_saved = |document: &Document| document.unsaved.is_empty();
        if settles && self.documents.values().all(is_saved) {
            journal.clear();
            self.safety.unprotected = None;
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
