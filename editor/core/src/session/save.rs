//! Writing documents to their files.

use dunlin_data::{AssetPath, Diagnostic};

use super::{Session, assets::in_project, document::Text, safety::OnDisk};
use crate::{
    Result,
    disk::Plan,
    journal::{self, Entry},
};

impl Session {
    /// What an open document's file would hold if it were saved now.
    pub fn bytes(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let bytes = self
            .documents
            .get(path)
            .and_then(|document| match &document.text {
                Text::Scene(file) => Some(file.write(self.library.scene(path)?, &document.touched)),
                Text::Property(file) => Some(file.write(self.library.property(path)?)),
            });
        bytes.ok_or_else(|| Diagnostic::error("not_open", format!("{path} is not open")))
    }

    /// Writes a document, unless its file holds that already. Half of a step that spans documents is
    /// nobody's work, so those that share an unsaved step with it are written too, all or none.
    pub(crate) fn save_document(&mut self, path: &AssetPath) -> Result {
        let work = self.documents.iter();
        let work = work.map(|(path, document)| (path, &document.unsaved));
        let together = Vec::from_iter(journal::sharing_steps(path, work));
        self.save_documents(&together)
    }

    /// Writes every dirty document. If one cannot be written, those that share no unsaved step with it
    /// are saved all the same.
    pub(crate) fn save_all(&mut self) -> Result {
        let documents = self
            .documents
            .iter()
            .filter(|(_, document)| document.is_dirty());
        let dirty: Vec<_> = documents.map(|(path, _)| path.clone()).collect();
        self.save_documents(&dirty).inspect_err(|_| {
            for path in &dirty {
                if let Err(problem) = self.save_document(path) {
                    tracing::debug!("{problem}");
                }
            }
        })
    }

    /// Writes all of these documents or none. A change that another program made to one of the files
    /// is merged first, and stops the save if it cannot be.
    pub(super) fn save_documents(&mut self, paths: &[AssetPath]) -> Result {
        let (mut plan, mut written) = (Plan::default(), Vec::new());
        for path in paths {
            self.sync_document(path, true);
            self.open_document(path)?;
            self.project.file(path)?;
            let Some(document) = self.documents.get(path) else {
                continue;
            };
            if let Some(clash) = document.clash() {
                return Err(clash.diagnostic(path));
            }
            if document.is_dirty() {
                let bytes = self.bytes(path)?;
                written.push((path, OnDisk::holding(&bytes)));
                match document.saved {
                    Some(_) => plan.write(in_project(path), bytes),
                    None => plan.create(in_project(path), bytes),
                }
            }
        }
        plan.run(self.project.root())?;
        let mut settled = Vec::new();
        for (path, on_disk) in written {
            if let Some(document) = self.documents.get_mut(path) {
                (document.saved, document.disk) = (Some(document.state()), on_disk);
                settled.push((path.clone(), Entry::Settled));
            }
            if !self.assets.files().contains(path) {
                self.assets.add(path.clone());
                self.library.touch_asset(path.clone());
            }
        }
        self.journal(settled);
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
