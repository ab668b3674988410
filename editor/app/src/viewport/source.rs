//! Bevy's assets come from whichever project is open.

use std::{
    io,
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
use dunlin_core::{disk, media};
use dunlin_data::{AssetPath, pack::converted::Meta};
use dunlin_engine::Loaders;

/// The open project's `assets/`. Bevy fixes its sources as it starts, before any project is chosen.
#[derive(Resource, Clone, Default)]
pub(super) struct Source {
    folder: Arc<RwLock<Option<PathBuf>>>,
    was_read: Arc<AtomicBool>,
    loaders: Loaders,
}

/// Must be added before Bevy's asset plugin.
pub(crate) fn plugin(app: &mut App) {
    let source = Source::default();
    app.insert_resource(source.clone())
        .insert_resource(source.loaders.clone());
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

    /// The bytes that the game gets too. Bevy never sees a file that `check` refuses.
    fn load(&self, path: &Path) -> Result<Vec<u8>, AssetReaderError> {
        let missing = || AssetReaderError::NotFound(path.to_owned());
        let asset: Option<AssetPath> = path.to_str().and_then(|path| path.parse().ok());
        let loaded = media::load(&self.require(path)?, &asset.ok_or_else(missing)?);
        loaded.map_err(|problem| match problem.code {
            "not_found" => missing(),
            _ => io::Error::other(problem.message).into(),
        })
    }

    fn require(&self, path: &Path) -> Result<PathBuf, AssetReaderError> {
        self.folder()
            .ok_or_else(|| AssetReaderError::NotFound(path.to_owned()))
    }
}

impl AssetReader for Source {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let bytes = self.load(path);
        self.was_read.store(true, Ordering::Relaxed);
        bytes.map(VecReader::new)
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        // The editor lacks a game's own loaders, and nothing in the viewport draws a reshaped image.
        let is_usable = |meta: Meta| !meta.is_custom() && !meta.reshapes();
        let own = disk::read(&self.require(path)?.join(path).with_added_extension("meta"));
        let own = own
            .ok()
            .filter(|own| Meta::read(own).is_some_and(|meta| meta.is_ok_and(is_usable)));
        self.loaders.meta(path, own).await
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
