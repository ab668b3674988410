//! Persistent prefabs that code has spawned. No scene holds them, so the memory spawns them again.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use dunlin_data::AssetPath;

use super::{
    Memory, Persistent,
    persistent::{self, Filed, is_under, upwards},
    visitors,
};
use crate::{
    DunlinSceneRoot, PrefabInstance, SceneEntities, SceneReady, assets::project_path, bevy_path,
    rooms::RoomFocus, stock::global_transform, ui::scene_parent,
};

/// What it takes to spawn one again. Its components are remembered as those of a room's entities are.
#[derive(Clone, Debug)]
pub(super) struct SpawnedPrefab {
    pub prefab: AssetPath,
    /// The id of the entity that it is under, unless that is its room's root.
    pub parent: Option<String>,
    pub transform: Transform,
    /// What its `Persistent` lists, which code may have given it.
    pub components: Vec<String>,
}

/// On the root of such a prefab: its place in the [`Memory`].
#[derive(Component, Clone)]
pub(super) struct Numbered {
    number: u64,
    /// The room that it was last noted in, and that room's root.
    room: (String, Option<Entity>),
}

fn name_of(number: u64) -> String {
    format!("#{number}")
}

/// The name under which the entities of a numbered prefab are remembered.
pub(super) fn room_name(world: &World, root: Entity) -> Option<String> {
    Some(name_of(world.get::<Numbered>(root)?.number))
}

/// Numbers `root` if it is a persistent prefab that has no number yet.
pub(super) fn give_number(world: &mut World, root: Entity) {
    let found = world.entity(root);
    if found.contains::<PrefabInstance>()
        && found.contains::<Persistent>()
        && !found.contains::<Numbered>()
    {
        let mut memory = world.resource_mut::<Memory>();
        memory.last_spawned = memory.last_spawned.saturating_add(1);
        let (number, room) = (memory.last_spawned, default());
        world.entity_mut(root).insert(Numbered { number, room });
    }
}

/// Notes where each one under `root` is, or else each one.
pub(super) fn capture(world: &mut World, root: Option<Entity>) {
    let mut query = world.query_filtered::<Entity, (With<PrefabInstance>, With<Persistent>)>();
    let prefabs = query.iter(world).filter(|it| is_under(world, *it, root));
    let prefabs = Vec::from_iter(prefabs);
    for entity in &prefabs {
        give_number(world, *entity);
    }
    for entity in prefabs {
        let Some((old, room, prefab)) = describe(world, entity) else {
            continue;
        };
        let mut memory = world.resource_mut::<Memory>();
        memory.forget_spawned(&old);
        let in_room = memory.spawned.entry(room.0.clone()).or_default();
        in_room.insert(old.number, prefab);
        world.entity_mut(entity).insert(Numbered { room, ..old });
    }
}

fn describe(
    world: &World,
    entity: Entity,
) -> Option<(Numbered, (String, Option<Entity>), SpawnedPrefab)> {
    // The nearest entity above it that will be there again.
    let holder = upwards(world, entity).skip(1).find_map(|above| {
        if world.get::<DunlinSceneRoot>(above).is_some() {
            return Some((above, persistent::room_name(world, above)?, above, None));
        }
        let Filed { room, id, root } = Filed::of(world, above)?;
        Some((above, room, root, Some(id)))
    });
    // A body belongs to the room that it is in, and goes with the root that it is under.
    let host = visitors::host_of(world, entity);
    let host = host.and_then(|room| Some((room, persistent::name_of_room(world, room)?)));
    let holder = match (holder, host) {
        (Some((_, own, root, _)), Some((room, name))) if name != own => {
            Some((room, name, root, None))
        }
        (holder, _) => holder,
    };
    let above = holder.as_ref().map(|(above, ..)| *above);
    let transform = if above == scene_parent(world, entity) {
        world.get::<Transform>(entity).copied().unwrap_or_default()
    } else {
        let space = above.map(|above| global_transform(world, above));
        global_transform(world, entity).reparented_to(&space.unwrap_or_default())
    };
    let (room, parent) = holder
        .map(|(_, room, root, parent)| ((room, Some(root)), parent))
        .unwrap_or_default();
    let prefab = SpawnedPrefab {
        prefab: project_path(world.get::<PrefabInstance>(entity)?.0.path()?)?,
        parent,
        transform,
        components: world.get::<Persistent>(entity)?.components.clone(),
    };
    Some((world.get::<Numbered>(entity)?.clone(), room, prefab))
}

impl Memory {
    fn forget_spawned(&mut self, Numbered { number, room }: &Numbered) {
        if let Some(in_room) = self.spawned.get_mut(&room.0)
            && in_room.remove(number).is_some()
            && in_room.is_empty()
        {
            self.spawned.remove(&room.0);
        }
    }
}

/// Spawns those that are remembered in the scene under `root`, or else in none.
fn spawn_remembered(world: &mut World, root: Option<Entity>) -> Option<()> {
    let room = root.map_or(Some(String::new()), |root| {
        persistent::room_name(world, root)
    })?;
    let mut absent = world.resource::<Memory>().spawned.get(&room)?.clone();
    // One that was pushed here from another room may still be in the game.
    for present in world.query::<&Numbered>().iter(world) {
        absent.remove(&present.number);
    }
    for (number, saved) in absent {
        let scene = root.and_then(|root| world.get::<SceneEntities>(root));
        let parent = saved.parent.and_then(|id| scene?.get(&id));
        let parent = parent.filter(|parent| world.get_entity(*parent).is_ok());
        let server = world.resource::<AssetServer>();
        let prefab = PrefabInstance(server.load(bevy_path(&saved.prefab)));
        let (components, room) = (saved.components, (room.clone(), root));
        let mut entity = world.spawn((
            prefab,
            saved.transform,
            Persistent { components },
            Numbered { number, room },
        ));
        if let Some(parent) = parent.or(root) {
            entity.insert(ChildOf(parent));
        }
    }
    Some(())
}

pub(super) fn scene_ready(
    ready: On<SceneReady>,
    roots: Query<Option<&Persistent>, Or<(With<DunlinSceneRoot>, With<Persistent>)>>,
    mut commands: Commands,
) {
    let root = ready.entity;
    let Ok(persistent) = roots.get(root) else {
        return;
    };
    // One that had this before its prefab arrived could not be filed then, and is offered again.
    if let Some(persistent) = persistent {
        commands.entity(root).try_insert(persistent.clone());
    }
    commands.queue(move |world: &mut World| {
        spawn_remembered(world, Some(root));
    });
}

/// One that goes with its room is still remembered. The room's root has gone first.
pub(super) fn despawned(event: On<Despawn, Numbered>, mut world: DeferredWorld) {
    let room_stays = |numbered: &&Numbered| {
        (numbered.room.1).is_none_or(|root| world.get::<SceneEntities>(root).is_some())
    };
    let numbered = world.get::<Numbered>(event.entity);
    if let Some(numbered) = numbered.filter(room_stays).cloned() {
        let (mut memory, name) = (world.resource_mut::<Memory>(), name_of(numbered.number));
        memory.forget_spawned(&numbered);
        memory.rooms.remove(&name);
        memory.spawned.remove(&name);
    }
}

/// Puts the memory of a saved or a new game in place, with its prefabs for those that are there.
///
/// If it has no prefab that lies outside the scenes, a player that does stays, since nothing would bring one.
pub(crate) fn replace_memory(world: &mut World, mut memory: Memory) {
    let mut focuses = world.query_filtered::<Entity, With<RoomFocus>>();
    let players = focuses
        .iter(world)
        .filter(|_| !memory.spawned.contains_key(""));
    let spared = Vec::from_iter(players.flat_map(|player| upwards(world, player)));
    let mut numbered = world.query_filtered::<Entity, With<Numbered>>();
    for entity in Vec::from_iter(numbered.iter(world).filter(|it| !spared.contains(it))) {
        world.try_despawn(entity).ok();
    }
    let mut present = world.resource_mut::<Memory>();
    memory.last_spawned = memory.last_spawned.max(present.last_spawned);
    *present = memory;
    let mut scenes = world.query_filtered::<Entity, (With<DunlinSceneRoot>, With<SceneEntities>)>();
    for root in Vec::from_iter(scenes.iter(world).map(Some).chain([None])) {
        spawn_remembered(world, root);
    }
}
