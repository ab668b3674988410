//! Bevy's assets come from whichever project is open.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy::{
    asset::io::{
        AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader,
        VecReader, file::FileAssetReader,
    },
    prelude::*,
};

/// The open project's `assets/`. Bevy fixes its sources as it starts, before any project is chosen.
#[derive(Resource, Clone, Default)]
pub(super) struct Source {
    folder: Arc<RwLock<Option<PathBuf>>>,
    was_read: Arc<AtomicBool>,
}

/// Must be added before Bevy's asset plugin.
pub(crate) fn plugin(app: &mut App) {
    let source = Source::default();
    app.insert_resource(source.clone());
    app.register_asset_source(
        AssetSourceId::Default,
        AssetSourceBuilder::new(move || Box::new(source.clone())),
    );
}

/// Whether a file has been read since this was last asked.
pub(crate) fn is_reading(world: &World) -> bool {
    world
        .resource::<Source>()
        .was_read
        .swap(false, Ordering::Relaxed)
}

impl Source {
    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.folder
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub(super) fn set_folder(&self, folder: Option<PathBuf>) {
        *self.folder.write().unwrap_or_else(PoisonError::into_inner) = folder;
    }

    fn require(&self, path: &Path) -> Result<PathBuf, AssetReaderError> {
        self.folder()
            .ok_or_else(|| AssetReaderError::NotFound(path.to_owned()))
    }
}

impl AssetReader for Source {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let mut bytes = std::fs::read(self.require(path)?.join(path));
        if path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("gltf"))
        {
            bytes = bytes.map(dunlin_core::media::plain_model);
        }
        self.was_read.store(true, Ordering::Relaxed);
        bytes
            .map(VecReader::new)
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => AssetReaderError::NotFound(path.to_owned()),
                _ => error.into(),
            })
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        FileAssetReader::new(self.require(path)?)
            .read_directory(path)
            .await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(self.require(path)?.join(path).is_dir())
    }
}
