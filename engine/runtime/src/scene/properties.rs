//! Finding and loading every property file.
//!
//! Scenes name a property by its GUID or its name, not by its file, so all of them are loaded.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use bevy::{
    asset::{
        AssetLoader, AssetServerMode, LoadContext,
        io::{AssetSourceId, Reader},
    },
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready, futures_lite::StreamExt},
};
use dunlin_data::{AssetKind, AssetPath, Diagnostic, Property, pack::read_property};

use super::asset::read_file;
use crate::bevy_path;

#[derive(Asset, TypePath)]
pub(super) struct PropertyAsset(pub Arc<Property>);

#[derive(TypePath)]
pub(super) struct PropertyLoader;

impl AssetLoader for PropertyLoader {
    type Asset = PropertyAsset;
    type Settings = ();
    type Error = Diagnostic;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<PropertyAsset, Diagnostic> {
        let (path, bytes) = read_file(reader, context).await?;
        read_property(bytes)
            .map(|property| PropertyAsset(Arc::new(property)))
            .map_err(|problem| problem.in_asset(&path))
    }

    fn extensions(&self) -> &[&str] {
        &["prop.ron"]
    }
}

/// It exists from the moment at which a scene is first asked for.
#[derive(Resource, Default)]
pub(super) struct PropertyFiles {
    search: Option<Task<Vec<AssetPath>>>,
    pub handles: BTreeMap<AssetPath, Handle<PropertyAsset>>,
    /// Whether the shelf has yet to take in what has been found or has changed.
    pub news: bool,
}

impl PropertyFiles {
    /// Looks for files, which may have been added or deleted since the last time.
    pub fn search(world: &mut World) {
        let Some(server) = world.get_resource::<AssetServer>().cloned() else {
            return;
        };
        let mut files = world.get_resource_or_init::<Self>();
        files.search =
            Some(IoTaskPool::get().spawn(async move { list(&server).await.unwrap_or_default() }));
        files.news = true;
    }

    pub fn is_loading(&self, world: &World) -> bool {
        let server = world.get_resource::<AssetServer>();
        let any = || {
            server.is_some_and(|server| {
                self.handles
                    .values()
                    .any(|handle| server.load_state(handle).is_loading())
            })
        };
        self.news && (self.search.is_some() || any())
    }
}

/// Starts to load the files that a search has found.
pub(crate) fn load_properties(world: &mut World) {
    let Some(server) = world.get_resource::<AssetServer>().cloned() else {
        return;
    };
    let Some(mut files) = world.get_resource_mut::<PropertyFiles>() else {
        return;
    };
    if let Some(found) = files.search.as_mut().and_then(check_ready) {
        files.search = None;
        let handle = |path: &AssetPath| {
            files
                .handles
                .get(path)
                .cloned()
                .unwrap_or_else(|| server.load(bevy_path(path)))
        };
        files.handles = found
            .into_iter()
            .map(|path| (path.clone(), handle(&path)))
            .collect();
    }
}

async fn list(server: &AssetServer) -> Option<Vec<AssetPath>> {
    /// Ends the search of a folder that links back to one above it.
    const DEEPEST: usize = 32;
    let source = server.get_source(AssetSourceId::Default).ok()?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().ok()?,
    };
    let (mut found, mut open) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = open.pop() {
        let Ok(mut entries) = reader.read_directory(&folder).await else {
            continue;
        };
        while let Some(entry) = entries.next().await {
            let Some(path) = entry
                .to_str()
                .and_then(|text| text.parse::<AssetPath>().ok())
            else {
                continue;
            };
            match path.kind() {
                AssetKind::Property => found.push(path),
                AssetKind::Other
                    if entry.components().count() < DEEPEST
                        && matches!(reader.is_directory(&entry).await, Ok(true)) =>
                {
                    open.push(entry)
                }
                _ => {}
            }
        }
    }
    Some(found)
}
