//! The one [`Library`] of a running game, which follows the assets as they load, change and go.

use std::{collections::BTreeSet, sync::Arc};

use bevy::{
    ecs::message::MessageCursor, platform::collections::HashMap, prelude::*,
    tasks::AsyncComputeTaskPool,
};
use dunlin_data::{AssetPath, Scene, resolve::Library, schema::Schema};

use super::{
    DunlinScene,
    asset::Content,
    properties::{PropertyAsset, PropertyFiles},
};
use crate::{assets::log, schema::Catalog};

#[derive(Resource)]
pub(super) struct Shelf {
    pub library: Library,
    pub edits: super::edits::Edits,
    /// Each asset as it was shelved. The library's copy may since have been edited.
    scenes: HashMap<AssetPath, (AssetId<DunlinScene>, Arc<Scene>)>,
    properties: BTreeSet<AssetPath>,
    /// The files whose problems have not been logged since they changed.
    unchecked: BTreeSet<AssetPath>,
    scene_events: MessageCursor<AssetEvent<DunlinScene>>,
    property_events: MessageCursor<AssetEvent<PropertyAsset>>,
}

impl FromWorld for Shelf {
    fn from_world(world: &mut World) -> Self {
        let catalog = Catalog::of(world);
        let schema = Schema::new(&catalog.builtin, &catalog.game);
        schema.diagnostics().iter().for_each(log);
        Self {
            library: Library::new(schema),
            edits: default(),
            scenes: HashMap::new(),
            properties: BTreeSet::new(),
            unchecked: BTreeSet::new(),
            scene_events: MessageCursor::default(),
            property_events: MessageCursor::default(),
        }
    }
}

impl Shelf {
    pub fn shelve(&mut self, id: AssetId<DunlinScene>, asset: &DunlinScene) {
        let Content::Stored(scene) = &asset.content else {
            return;
        };
        let old = self.scenes.insert(asset.path.clone(), (id, scene.clone()));
        if old.is_none_or(|(_, old)| !Arc::ptr_eq(&old, scene)) {
            self.library.set_scene(&asset.path, Some(scene.clone()));
            self.edits.cover(&mut self.library, &asset.path);
            self.unchecked.insert(asset.path.clone());
        }
    }

    /// Takes in what has happened to scene and property files.
    pub fn follow(&mut self, world: &mut World) {
        let mut reloaded = false;
        let events: Vec<_> = self.scene_events.read(world.resource()).copied().collect();
        for event in events {
            match event {
                AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                    reloaded |= matches!(event, AssetEvent::Modified { .. });
                    if let Some(asset) = world.resource::<Assets<DunlinScene>>().get(id) {
                        self.shelve(id, asset);
                    }
                }
                AssetEvent::Removed { id } => {
                    for (path, _) in self.scenes.extract_if(|_, (shelved, _)| *shelved == id) {
                        self.library.set_scene(&path, None);
                    }
                }
                _ => {}
            }
        }
        for event in self
            .property_events
            .read(world.resource())
            .copied()
            .collect::<Vec<_>>()
        {
            reloaded |= matches!(event, AssetEvent::Modified { .. });
            if let Some(mut files) = world.get_resource_mut::<PropertyFiles>() {
                files.news = true;
            }
        }
        // An edit may be the first use of a property file that is new.
        if reloaded {
            PropertyFiles::search(world);
        }
    }

    /// Takes in the property files, once all have loaded. Says whether they have.
    pub fn take_properties(&mut self, world: &mut World) -> bool {
        let Some(files) = world
            .get_resource::<PropertyFiles>()
            .filter(|files| !files.is_loading(world))
        else {
            return false;
        };
        if files.news {
            let assets = world.resource::<Assets<PropertyAsset>>();
            self.properties.extend(files.handles.keys().cloned());
            self.properties
                .extend(self.edits.properties.keys().cloned());
            let now = |path: &AssetPath| {
                if let Some(edited) = self.edits.properties.get(path) {
                    return edited.clone();
                }
                files
                    .handles
                    .get(path)
                    .and_then(|handle| assets.get(handle))
                    .map(|asset| asset.0.clone())
            };
            let all = self.properties.iter().map(|path| (path.clone(), now(path)));
            let changed: Vec<_> = all
                .filter(|(path, now)| self.library.property(path) != now.as_ref())
                .collect();
            if !changed.is_empty() {
                self.unchecked
                    .extend(changed.iter().map(|(path, _)| path.clone()));
                self.library.set_properties(changed);
            }
            world.resource_mut::<PropertyFiles>().news = false;
        }
        true
    }

    /// Logs the problems of each changed file whose prefabs have all loaded.
    pub fn check(&mut self, world: &World) {
        /// A scene of more entities is checked in the background, so that it does not spawn later for it.
        const LARGE: usize = 5_000;
        let loading = |path: &AssetPath| {
            self.scenes
                .get(path)
                .is_some_and(|(id, _)| DunlinScene::with_prefabs(*id, world).is_none())
        };
        let (later, now) = std::mem::take(&mut self.unchecked)
            .into_iter()
            .partition(loading);
        self.unchecked = later;
        for path in now {
            if self
                .library
                .scene(&path)
                .is_some_and(|scene| scene.entities().len() > LARGE)
            {
                let library = self.library.clone();
                AsyncComputeTaskPool::get()
                    .spawn(async move { library.check(&path).iter().for_each(log) })
                    .detach();
            } else {
                self.library.check(&path).iter().for_each(log);
            }
        }
    }
}
