//! Looking into a scene that is not spawned, and spawning a single entity of one.

use bevy::prelude::*;
use dunlin_data::{AssetPath, Value, resolve::Library, schema::AssetRef};

use super::{DunlinScene, SceneEntities, asset::Content, shelf::Shelf};
use crate::{
    mirror::Root,
    rooms::{Room, SpawnPoint},
};

/// The places that a scene has.
#[derive(Default)]
pub(crate) struct Places {
    /// The names of its spawn points.
    pub spawn_points: Vec<String>,
    /// The scenes of its rooms.
    pub rooms: Vec<AssetPath>,
}

/// What `work` makes of a scene. It is nothing while that is loading, and the default if it cannot be read.
fn with_scene<T: Default>(
    world: &mut World,
    scene: AssetId<DunlinScene>,
    work: impl FnOnce(&mut World, &Library, AssetPath, Content) -> T,
) -> Option<T> {
    world.try_resource_scope(|world, mut shelf: Mut<Shelf>| {
        let scenes = DunlinScene::with_prefabs(scene, world)?;
        for (id, asset) in &scenes {
            shelf.shelve(*id, asset);
        }
        let own = scenes
            .first()
            .map(|(_, it)| (it.path.clone(), it.content.clone()));
        Some(own.map_or_else(T::default, |(path, content)| {
            work(world, &shelf.library, path, content)
        }))
    })?
}

/// The places in a scene, once its file has loaded. Nothing is spawned.
pub(crate) fn places(world: &mut World, scene: AssetId<DunlinScene>) -> Option<Places> {
    with_scene(world, scene, |_, library, path, content| {
        read_places(library, &path, &content).unwrap_or_default()
    })
}

fn read_places(library: &Library, path: &AssetPath, content: &Content) -> Option<Places> {
    let schema = library.schema();
    let point = schema.component_at(SpawnPoint::type_path())?;
    let room = schema.component_at(Room::type_path())?;
    let scene_of = |room: Value| Some(AssetRef::from_value(room.field("scene")?)?.path);
    let mut places = Places::default();
    match content {
        Content::Stored(_) => {
            let found = library.view(path)?.map_active(|node| {
                let name = node.component(point).map(|_| node.name().to_owned());
                (
                    name,
                    node.component(room).and_then(|it| scene_of(it.value())),
                )
            });
            for (name, scene) in found {
                places.spawn_points.extend(name);
                places.rooms.extend(scene);
            }
        }
        Content::Cooked(scene) => {
            let mut records = scene.records();
            for row in 0..scene.ids().len() {
                let record = records.get(row)?;
                for (_, part, numbers) in record.components() {
                    if part.component.key == *point.identity() {
                        places.spawn_points.push(record.name.to_owned());
                    } else if part.component.key == *room.identity() {
                        places
                            .rooms
                            .extend(scene_of(part.value(numbers, room, schema)));
                    }
                }
            }
        }
    }
    Some(places)
}

/// Spawns one entity of a scene, with all that is under it, as a child of `parent`. Returns whether the
/// scene has that entity, once its file has loaded.
pub(crate) fn spawn_one(
    world: &mut World,
    scene: AssetId<DunlinScene>,
    id: &str,
    parent: Entity,
) -> Option<bool> {
    with_scene(world, scene, |world, library, path, content| {
        let reserved = SceneEntities::reserve(world, library, Root::above(parent), path, content);
        let Some(mut entities) = reserved else {
            return false;
        };
        entities.fill_only(world, library, id);
        let wanted = entities
            .get(id)
            .filter(|it| world.get::<ChildOf>(*it).is_some());
        if let Some(wanted) = wanted {
            world.entity_mut(wanted).insert(ChildOf(parent));
        }
        for (_, entity) in entities.iter() {
            if world.get::<ChildOf>(entity).is_none() {
                world.try_despawn(entity).ok();
            }
        }
        wanted.is_some()
    })
}
