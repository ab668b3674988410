//! Reading a large scene on another thread, so that a window goes on drawing.

use std::sync::Arc;

use dunlin_data::{AssetKind, AssetPath, Scene, SceneFile};

use super::{Session, document::Text, safety::OnDisk};
use crate::{
    Project, Result,
    disk::{self, Stamp},
    job::Progress,
};

/// A smaller file is read within a frame or two.
const LARGE: u64 = 2 << 20;

/// A scene that has been read, and is not yet open.
pub struct ReadAhead {
    path: AssetPath,
    stamp: Option<Stamp>,
    /// There is none after a failure, which is left for the session to find and to word.
    content: Option<((Scene, SceneFile), OnDisk)>,
}

impl ReadAhead {
    /// Reads a scene. It fails only if it is cancelled.
    pub fn of(project: &Project, path: AssetPath, progress: &Progress) -> Result<Self> {
        let file = path.to_path(&project.assets());
        let stamp = Stamp::of(&file);
        let bytes = disk::read(&file).ok();
        progress.go_on()?;
        let content = bytes.and_then(|bytes| {
            let on_disk = OnDisk::holding(&bytes);
            Some((SceneFile::read(bytes).ok()?, on_disk))
        });
        progress.go_on()?;
        Ok(Self {
            path,
            stamp,
            content,
        })
    }
}

impl Session {
    /// Whether this is a scene that is not open, and that would take a while to read.
    pub fn is_slow_to_open(&self, path: &AssetPath) -> bool {
        let is_large = |file: std::path::PathBuf| file.metadata().is_ok_and(|it| it.len() > LARGE);
        path.kind() == AssetKind::Scene
            && !self.documents.contains_key(path)
            && self.project.file(path).is_ok_and(is_large)
    }

    /// As [`Self::open_document`], with no second reading unless the file has changed since.
    pub fn open_read(&mut self, read: ReadAhead) -> Result {
        let path = &read.path;
        let is_current = !self.documents.contains_key(path)
            && self.assets.fault(path).is_none()
            && Stamp::unchanged(read.stamp, &self.project.file(path)?);
        if let Some(((scene, file), on_disk)) = read.content.filter(|_| is_current) {
            self.unreadable.remove(path);
            self.library.set_scene(path, Some(Arc::new(scene)));
            self.adopt(path, Text::Scene(file), on_disk);
        }
        self.open_document(path)
    }
}
