//! Writing documents to their files.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, Diagnostic, limits, wording::shortened};

use super::{
    Session,
    document::Text,
    safety::OnDisk,
    settings::{about, is_settings, stored_at},
};
use crate::{
    Result,
    disk::Plan,
    journal::{self, Entry},
};

/// How often a save starts again because another program has written one of its files meanwhile.
const RETRIES: usize = 3;

impl Session {
    /// What an open document's file would hold if it were saved now.
    pub fn bytes(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let bytes = self
            .documents
            .get(path)
            .and_then(|document| match &document.text {
                Text::Scene(file) => Some(file.write(self.library.scene(path)?, &document.touched)),
                Text::Property(file) => Some(file.write(self.library.property(path)?)),
                Text::Settings(file) => Some(file.write(&self.settings)),
            });
        let bytes =
            bytes.ok_or_else(|| Diagnostic::error("not_open", format!("{path} is not open")))?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            let message = format!(
                "{path} could not be read back: its file would pass the limit of {limit} MiB"
            );
            return Err(Diagnostic::error("too_large", message));
        }
        Ok(bytes)
    }

    /// `path`, and the open documents that share an unsaved step with it or with one another. They
    /// are saved together.
    pub fn saved_together(&self, path: &AssetPath) -> Vec<AssetPath> {
        let work = self.documents.iter();
        let work = work.map(|(path, document)| (path, &document.unsaved));
        Vec::from_iter(journal::sharing_steps(path, work))
    }

    /// Writes a document, unless its file holds that already. Half of a step that spans documents is
    /// nobody's work, so those that share an unsaved step with it are written too, all or none.
    pub(crate) fn save_document(&mut self, path: &AssetPath) -> Result {
        self.with_write_lock(|session| {
            session.follow_foreign_moves();
            session.save_documents(&session.saved_together(&session.present_name(path)))
        })
    }

    /// Writes every dirty document. If one cannot be written, those that share no unsaved step with it
    /// are saved all the same.
    pub(crate) fn save_all(&mut self) -> Result {
        let unsaved = |session: &Self| {
            let documents = session.documents.iter();
            let found = documents.filter(|(_, it)| it.is_dirty() || !it.unsaved.shared.is_empty());
            Vec::from_iter(found.map(|(path, _)| path.clone()))
        };
        if unsaved(self).is_empty() {
            return Ok(());
        }
        self.with_write_lock(|session| {
            session.follow_foreign_moves();
            let dirty = unsaved(session);
            let saved = session.save_documents(&dirty);
            saved.or_else(|_| session.save_separately(&dirty))
        })
    }

    /// Saves what it can. That may be everything: one file at a time needs less room on the disk.
    fn save_separately(&mut self, paths: &[AssetPath]) -> Result {
        let (mut first_failure, mut failed) = (None, BTreeSet::new());
        for path in paths {
            if failed.contains(path) {
                continue;
            }
            let together = self.saved_together(path);
            if let Err(problem) = self.save_documents(&together) {
                first_failure.get_or_insert(problem);
                failed.extend(together);
            }
        }
        let Some(mut problem) = first_failure else {
            return Ok(());
        };
        if paths.iter().any(|path| !failed.contains(path)) {
            let unsaved = Vec::from_iter(failed.iter().map(AssetPath::as_str)).join(", ");
            problem.message += &format!("; all was saved but {}", shortened(&unsaved));
        }
        Err(problem)
    }

    /// Writes all of these documents or none. A change that another program made to one of the files
    /// is merged first, and stops the save if it cannot be.
    pub(super) fn save_documents(&mut self, paths: &[AssetPath]) -> Result {
        if paths.is_empty() {
            return Ok(());
        }
        self.with_write_lock(|session| {
            for _ in 0..RETRIES {
                match session.merge_and_write(paths) {
                    Err(problem) if problem.code == Plan::CHANGED => {}
                    outcome => return outcome,
                }
            }
            session.merge_and_write(paths)
        })
    }

    fn merge_and_write(&mut self, paths: &[AssetPath]) -> Result {
        let (mut plan, mut written) = (Plan::default(), Vec::new());
        for path in paths {
            self.sync_document(path, true);
            self.open_document(path)?;
            self.file_of(path)?;
            let Some(document) = self.documents.get(path) else {
                continue;
            };
            if let Some(clash) = document.clash() {
                return Err(clash.diagnostic(path));
            }
            // A scene's file can list conflicts, and the game cannot read settings that do.
            if is_settings(path)
                && let Some(conflict) = self.conflicts(path).first()
            {
                return Err(about(path, conflict.diagnostic()));
            }
            if document.is_dirty() {
                let bytes = self.bytes(path)?;
                written.push((path, OnDisk::holding(&bytes)));
                plan.require(stored_at(path), document.disk.digest);
                match document.saved {
                    Some(_) => plan.write(stored_at(path), bytes),
                    None => plan.create(stored_at(path), bytes),
                }
            }
        }
        plan.run(self.project.root())?;
        for (path, on_disk) in written {
            if let Some(document) = self.documents.get_mut(path) {
                (document.saved, document.disk) = (Some(document.state()), on_disk);
            }
            if !is_settings(path) && !self.assets.files().contains(path) {
                self.assets.add(path.clone());
                self.library.touch_asset(path.clone());
            }
        }
        let settled = paths.iter().map(|path| (path.clone(), Entry::Settled));
        self.journal(settled.collect());
        Ok(())
    }

    /// Has a new copy of a document start from the original's text, and so keep its comments.
    pub(crate) fn share_text(&mut self, original: &AssetPath, copy: &AssetPath) {
        let original = self
            .documents
            .get(original)
            .map(|d| (d.text.clone(), d.touched.clone()));
        if let Some((original, copy)) = original.zip(self.documents.get_mut(copy)) {
            (copy.text, copy.touched) = original;
        }
    }
}
