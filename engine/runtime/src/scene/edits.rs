//! The editor's edits to a game that is running. They lie over the files, whenever those are loaded.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use dunlin_data::{
    AssetPath, Entity as Stored, EntityId, Header, Property, Scene, resolve::Library,
};

use super::{DunlinScene, properties::PropertyFiles, shelf::Shelf};
use crate::{assets::Pending, bevy_path};

#[derive(Default)]
pub(super) struct Edits {
    scenes: HashMap<AssetPath, Edited>,
    pub properties: HashMap<AssetPath, Option<Arc<Property>>>,
    /// The prefabs that edits use, which no file need name.
    prefabs: HashMap<AssetPath, Handle<DunlinScene>>,
}

/// The latest state of each part of a scene that has been edited.
#[derive(Default)]
struct Edited {
    whole: Option<Arc<Scene>>,
    header: Option<Arc<Header>>,
    entities: HashMap<EntityId, Option<Arc<Stored>>>,
}

impl Edits {
    /// Lays the edits over a scene that has just been shelved.
    pub fn cover(&self, library: &mut Library, path: &AssetPath) {
        let Some(edited) = self.scenes.get(path) else {
            return;
        };
        if edited.whole.is_some() {
            library.set_scene(path, edited.whole.clone());
        }
        edited.put_in(library, path);
    }
}

impl Edited {
    fn put_in(&self, library: &mut Library, path: &AssetPath) {
        if let Some(header) = &self.header {
            library.set_header(path, Header::clone(header));
        }
        for (id, entity) in &self.entities {
            let differs = |scene: &Arc<Scene>| scene.get(id) != entity.as_ref();
            if library.scene(path).is_some_and(differs) {
                library.put(path, id, entity.clone());
            }
        }
    }
}

fn shelf(world: &mut World) -> &mut Shelf {
    if !world.contains_resource::<Shelf>() {
        PropertyFiles::search(world);
        world.init_resource::<Shelf>();
    }
    world.resource_mut::<Shelf>().into_inner()
}

pub(crate) fn replace_scene(world: &mut World, path: AssetPath, scene: Arc<Scene>) {
    load_prefabs(world, scene.prefabs());
    let shelf = shelf(world);
    let edited = Edited {
        whole: Some(scene),
        ..default()
    };
    shelf.edits.scenes.insert(path.clone(), edited);
    shelf.edits.cover(&mut shelf.library, &path);
}

pub(crate) fn put_entities(
    world: &mut World,
    path: AssetPath,
    header: Arc<Header>,
    entities: impl IntoIterator<Item = (EntityId, Option<Arc<Stored>>)>,
) {
    let new = Edited {
        whole: None,
        header: Some(header),
        entities: entities.into_iter().collect(),
    };
    let present = new.entities.values().flatten();
    load_prefabs(world, present.filter_map(|entity| entity.prefab.as_ref()));
    let shelf = shelf(world);
    new.put_in(&mut shelf.library, &path);
    let edited = shelf.edits.scenes.entry(path).or_default();
    edited.header = new.header;
    edited.entities.extend(new.entities);
}

pub(crate) fn put_property(world: &mut World, path: AssetPath, property: Option<Arc<Property>>) {
    shelf(world).edits.properties.insert(path, property);
    if let Some(mut files) = world.get_resource_mut::<PropertyFiles>() {
        files.news = true;
    }
}

fn load_prefabs<'a>(world: &mut World, prefabs: impl Iterator<Item = &'a AssetPath>) {
    let server = world.resource::<AssetServer>().clone();
    for prefab in prefabs {
        if !shelf(world).edits.prefabs.contains_key(prefab) {
            let handle: Handle<DunlinScene> = server.load(bevy_path(prefab));
            let pending = &mut world.get_resource_or_init::<Pending>().0;
            pending.insert(handle.id().untyped());
            shelf(world).edits.prefabs.insert(prefab.clone(), handle);
        }
    }
}
