//! Opening and closing documents.

use std::sync::Arc;

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Property, PropertyFile, SceneFile, resolve::View,
};

use super::{Document, Session, document::Text, safety::OnDisk, settings::is_settings};
use crate::{AssetIndex, Result, disk, journal::Entry};

impl Session {
    /// Opens a scene with the prefabs that it uses, or a property. One that is open stays as it is.
    pub fn open_document(&mut self, path: &AssetPath) -> Result {
        if !self.documents.contains_key(path) {
            match path.kind() {
                AssetKind::Scene => self.read_scene(path)?,
                AssetKind::Property => {
                    let record = self.read_property(path)?;
                    self.library.set_properties([(path.clone(), Some(record))]);
                }
                _ => return Err(not_a_document(path)),
            }
        }
        self.open_prefabs(path);
        Ok(())
    }

    /// Opens a scene, and gives its view.
    pub fn scene(&mut self, path: &AssetPath) -> Result<View<'_>> {
        self.open_document(path)?;
        self.view(path)
    }

    /// Opens each prefab under a scene that is not open yet. One that cannot be read stays missing.
    pub(super) fn open_prefabs(&mut self, path: &AssetPath) {
        let mut wanted: Vec<_> = self.library.prefabs_under(path).into_iter().collect();
        while let Some(prefab) = wanted.pop() {
            let known =
                self.documents.contains_key(&prefab) || self.unreadable.contains_key(&prefab);
            if !known && prefab.kind() == AssetKind::Scene && self.read_scene(&prefab).is_ok() {
                wanted.extend(
                    self.library
                        .scene(&prefab)
                        .into_iter()
                        .flat_map(|scene| scene.prefabs())
                        .cloned(),
                );
            }
        }
    }

    fn read_scene(&mut self, path: &AssetPath) -> Result {
        let ((scene, file), on_disk) = self.read(path, SceneFile::read)?;
        self.library.set_scene(path, Some(Arc::new(scene)));
        self.adopt(path, Text::Scene(file), on_disk);
        Ok(())
    }

    fn read_property(&mut self, path: &AssetPath) -> Result<Arc<Property>> {
        let ((record, file), on_disk) = self.read(path, PropertyFile::read)?;
        self.adopt(path, Text::Property(file), on_disk);
        Ok(Arc::new(record))
    }

    fn read<T>(
        &mut self,
        path: &AssetPath,
        parse: impl FnOnce(Vec<u8>) -> Result<T>,
    ) -> Result<(T, OnDisk)> {
        let file = self.project.file(path)?;
        self.unreadable.remove(path);
        // A file that is new since the listing is taken in; one in another letter case is not.
        if self.assets.spelling(path).is_none() && file.is_file() {
            self.assets.add(path.clone());
        }
        if let Some(fault) = self.assets.fault(path) {
            return Err(fault);
        }
        let content = disk::read(&file)
            .and_then(|bytes| {
                let on_disk = OnDisk::holding(&bytes);
                Ok((parse(bytes)?, on_disk))
            })
            .map_err(|problem| problem.in_asset(path));
        content.inspect_err(|problem| {
            self.unreadable
                .extend(file.exists().then(|| (path.clone(), problem.clone())))
        })
    }

    pub(super) fn adopt(&mut self, path: &AssetPath, text: Text, mut on_disk: OnDisk) {
        let closed_as = self.safety.closed.get(path).and_then(|it| it.digest);
        on_disk.is_as_closed = closed_as.is_some() && closed_as == on_disk.digest;
        let revision = self.revisions.remove(path).map_or(0, |last| last + 1);
        self.documents
            .insert(path.clone(), Document::new(text, revision, on_disk));
    }

    /// Lists `assets/` again, and opens the properties that are new.
    pub fn rescan(&mut self) {
        let old = std::mem::replace(&mut self.assets, AssetIndex::scan(&self.project.assets()));
        for path in old.files().symmetric_difference(self.assets.files()) {
            self.library.touch_asset(path.clone());
        }
        self.unreadable.clear();
        let new: Vec<_> = self
            .assets
            .of_kind(AssetKind::Property)
            .filter(|path| !self.documents.contains_key(*path))
            .cloned()
            .collect();
        let records: Vec<_> = new
            .iter()
            .filter_map(|path| Some((path.clone(), Some(self.read_property(path).ok()?))))
            .collect();
        if !records.is_empty() {
            self.library.set_properties(records);
        }
        self.separate_copies(&new);
    }

    /// Drops a document with its history and its unsaved edits. If others need it, it is read again.
    ///
    /// An unsaved step that it shares is dropped in the other documents too. If later edits there
    /// rest on that step, the document stays open, with that step as its only unsaved work.
    pub fn close_document(&mut self, path: &AssetPath) {
        self.cancel_gesture();
        if let Err(problem) = self.drop_and_close(path) {
            tracing::warn!("{path} stays open: {problem}");
        }
        let needed = path.kind() == AssetKind::Property
            || self
                .library
                .scenes()
                .any(|(_, scene)| scene.instances_of(path).next().is_some());
        if needed && let Err(problem) = self.open_document(path) {
            tracing::debug!("{problem}");
        }
    }

    /// Takes a document out of the session, and returns what the journal is to say of that.
    pub(super) fn remove_document(&mut self, path: &AssetPath) -> Option<(AssetPath, Entry)> {
        if is_settings(path) {
            return None;
        }
        let document = self.documents.remove(path)?;
        self.revisions.insert(path.clone(), document.revision);
        let closed = self.safety.closed.entry(path.clone()).or_default();
        closed.note(path, &document);
        match document.text {
            Text::Scene(_) => self.library.set_scene(path, None),
            Text::Property(_) => self.library.set_properties([(path.clone(), None)]),
            Text::Settings(_) => {}
        }
        (!document.unsaved.is_empty()).then(|| (path.clone(), Entry::Settled))
    }
}

pub(super) fn not_a_document(path: &AssetPath) -> Diagnostic {
    Diagnostic::error(
        "not_a_document",
        format!(
            "{path} is not a document: its name must end in .scene.ron, .world.ron or .prop.ron"
        ),
    )
}
