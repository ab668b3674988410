//! Choosing the loader for a file.
//!
//! Bevy chooses by the extension, in lower case only. A converted file keeps its name, so an asset source
//! names the loader in a `.meta` file that it makes up.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use bevy::{
    asset::{
        AssetLoader, AssetMetaCheck,
        io::{AssetReaderError, VecReader},
        meta::{AssetAction, AssetMeta, AssetMetaDyn},
    },
    audio::AudioLoader,
    prelude::*,
    text::FontLoader,
};
use dunlin_data::{AssetKind, AssetPath, pack::converted::Meta};

use super::{bevy_path, image_loader::ContentImageLoader};

/// Gives an asset source its `.meta` files. The source inserts a clone before `DunlinPlugin` is added.
#[derive(Resource, Clone, Default)]
pub struct Loaders(Arc<OnceLock<AssetServer>>);

/// Present if the asset source has [`Loaders`], and Bevy asks it for `.meta` files.
#[derive(Resource)]
pub(super) struct ReadsMeta;

pub(super) struct LoadersPlugin;

impl Plugin for LoadersPlugin {
    fn build(&self, app: &mut App) {
        let world = app.world();
        let (Some(loaders), Some(server)) = (
            world.get_resource::<Loaders>(),
            world.get_resource::<AssetServer>(),
        ) else {
            return;
        };
        loaders.0.set(server.clone()).ok();
        app.preregister_asset_loader::<ContentImageLoader>(&[]);
        let is_always = |it: &&AssetPlugin| matches!(it.meta_check, AssetMetaCheck::Always);
        if app.get_added_plugins::<AssetPlugin>().iter().all(is_always) {
            app.insert_resource(ReadsMeta);
        }
    }

    /// By now the renderer knows what the graphics card takes.
    fn finish(&self, app: &mut App) {
        let loaders = app.world().get_resource::<Loaders>();
        if let Some(server) = loaders.and_then(|loaders| loaders.0.get()) {
            server.register_loader(ContentImageLoader::new(app.world()));
        }
    }
}

impl Loaders {
    /// The `.meta` file that Bevy gets for `path`, given the one that lies beside it. That counts only
    /// if it is Bevy's: Unity's have the same name.
    pub async fn meta(
        &self,
        path: &Path,
        own: Option<Vec<u8>>,
    ) -> Result<VecReader, AssetReaderError> {
        let meta = match own.filter(|own| Meta::read(own).is_some()) {
            Some(own) => Some(
                String::from_utf8_lossy(&own)
                    .replace(Meta::IMAGE_LOADER, ContentImageLoader::type_path())
                    .into_bytes(),
            ),
            None => self.made_up(path).await,
        };
        (meta.map(VecReader::new)).ok_or_else(|| AssetReaderError::NotFound(path.to_owned()))
    }

    async fn made_up(&self, path: &Path) -> Option<Vec<u8>> {
        let path: AssetPath = path.to_str()?.parse().ok()?;
        let meta = match path.kind() {
            AssetKind::Image => naming::<ContentImageLoader>,
            AssetKind::Sound => naming::<AudioLoader>,
            AssetKind::Font => naming::<FontLoader>,
            #[cfg(feature = "3d")]
            AssetKind::Model => naming::<bevy::gltf::GltfLoader>,
            _ => return None,
        };
        // A loader that the game has added for this extension keeps its files.
        let usual = self.0.get()?.get_path_asset_loader(bevy_path(&path)).await;
        let gives_way = usual
            .ok()
            .is_none_or(|usual| usual.type_path() == Meta::IMAGE_LOADER);
        gives_way.then(meta)
    }
}

fn naming<L: AssetLoader>() -> Vec<u8> {
    let meta = AssetMeta::<L, ()>::new(AssetAction::Load {
        loader: L::type_path().to_owned(),
        settings: L::Settings::default(),
    });
    AssetMetaDyn::serialize(&meta)
}
