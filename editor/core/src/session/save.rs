//! Writing documents to their files.

use dunlin_data::{AssetPath, Diagnostic};

use super::{Session, document::Text};
use crate::{Result, disk};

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

    /// Writes a document, unless its file holds that already.
    pub(crate) fn save_document(&mut self, path: &AssetPath) -> Result {
        self.open_document(path)?;
        let file = self.project.file(path)?;
        if self
            .documents
            .get(path)
            .is_some_and(|document| document.is_dirty())
            || !file.exists()
        {
            disk::write(&file, &self.bytes(path)?)?;
            self.documents
                .get_mut(path)
                .into_iter()
                .for_each(|document| document.saved = Some(document.state()));
        }
        if !self.assets.files().contains(path) {
            self.assets.add(path.clone());
            self.library.touch_asset(path.clone());
        }
        Ok(())
    }
}
