//! Entities that come back as they were left.

use std::collections::BTreeMap;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use dunlin_data::{
    SmolStr, TypeEntry,
    schema::{self, Schema},
};

use super::{
    Fate, Kept, Memory, Saves,
    inner_state::StateKeepers,
    spawned,
    visitors::{self, Visitor},
};
use crate::{
    Authored, DunlinSceneRoot, Managed, Module, PrefabInstance, Properties, SceneEntities,
    assets::project_path,
    attributes::FactoryKey,
    mirror::state,
    rooms::{Room, RoomUnloaded, Teleported},
    ui::scene_parent,
};

/// Makes the game remember this entity when its room unloads, and in saved games. Once despawned, it stays gone.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Persistent").category("Memory"))]
pub struct Persistent {
    /// The names of the components whose values are remembered too, such as Transform.
    pub components: Vec<String>,
}

/// Where an entity is filed in the [`Memory`].
#[derive(Component, Clone)]
pub(super) struct Filed {
    pub room: String,
    pub id: String,
    /// The root of its scene.
    pub root: Entity,
}

/// An entity, and those above it in its scene and beyond.
pub(super) fn upwards(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |entity| scene_parent(world, *entity))
}

/// The root of the scene or prefab that an entity came with.
pub(super) fn root_of(world: &World, entity: Entity) -> Option<Entity> {
    upwards(world, entity).find(|above| {
        world.get::<DunlinSceneRoot>(*above).is_some()
            || world.get::<PrefabInstance>(*above).is_some()
            || world.get::<Visitor>(*above).is_some()
    })
}

/// What the [`Memory`] calls the scene under this root. A prefab that is not itself persistent has no name.
pub(super) fn room_name(world: &World, root: Entity) -> Option<String> {
    if let Some(Visitor((room, _))) = world.get(root) {
        return Some(room.clone());
    }
    let Some(scene) = world.get::<DunlinSceneRoot>(root) else {
        return spawned::room_name(world, root);
    };
    let placed = scene_parent(world, root).filter(|above| world.get::<Room>(*above).is_some());
    let name = placed.and_then(|room| name_of_room(world, room));
    name.or_else(|| Some(project_path(scene.0.path()?)?.to_string()))
}

/// Two rooms may show one scene, so a room goes by its own place in its world.
pub(super) fn name_of_room(world: &World, room: Entity) -> Option<String> {
    Filed::of(world, room).map(|room| format!("{}#{}", room.room, room.id))
}

/// The names of the components that an entity keeps. A body in another room keeps its place there.
fn kept_names(world: &World, entity: Entity) -> Vec<String> {
    let persistent = world.get::<Persistent>(entity);
    let mut names = persistent
        .map(|it| it.components.clone())
        .unwrap_or_default();
    let visits = &world.resource::<Memory>().visits;
    let is_away = |it: &Filed| visits.contains_key(&(it.room.clone(), it.id.clone()));
    if !visits.is_empty() && world.get(entity).is_some_and(is_away) {
        names.push("bevy.Transform".into());
    }
    names
}

impl Filed {
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let (authored, root) = (world.get::<Authored>(entity)?, root_of(world, entity)?);
        Some(Self {
            room: room_name(world, root)?,
            id: authored.id().to_string(),
            root,
        })
    }
}

#[derive(Resource)]
pub(super) struct Persistence;

impl Module for Persistence {
    const NAME: &'static str = "Persistence";

    fn manages(managed: &mut Managed) {
        managed.component::<Persistent>();
    }

    fn join(&mut self, world: &mut World) {
        super::replace::remove_leftovers(world.resource::<Saves>().folder());
    }

    fn added(&mut self, world: &mut World, entity: Entity) -> bool {
        if let Some(root) = root_of(world, entity) {
            spawned::give_number(world, root);
        }
        let Some(filed) = Filed::of(world, entity) else {
            return false;
        };
        if world.get::<Filed>(entity).is_none() {
            let fate = world
                .resource::<Memory>()
                .rooms
                .get(&filed.room)
                .and_then(|room| room.get(&filed.id))
                .cloned();
            world.entity_mut(entity).insert(filed);
            restore(world, entity, fate);
        }
        true
    }
}

/// Marks a player that was sent somewhere before its remembered position came back. It stays there.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(super) struct AlreadyPlaced;

pub(super) fn teleported(
    moved: On<Teleported>,
    unrestored: Query<(), (With<Persistent>, Without<Filed>)>,
    mut commands: Commands,
) {
    if unrestored.contains(moved.entity) {
        commands.entity(moved.entity).try_insert(AlreadyPlaced);
    }
}

/// The component that a saved game means by this key, found as a scene's would be.
pub(super) fn identify<'s>(schema: &'s Schema, key: &SmolStr) -> Option<&'s schema::Component> {
    schema.identify(&TypeEntry {
        key: key.clone(),
        version: 1,
        provider: None,
    })
}

fn restore(world: &mut World, entity: Entity, fate: Option<Fate>) {
    let schema = world.resource::<Properties>().schema.clone();
    let names = kept_names(world, entity);
    let wanted = names.iter().filter_map(|name| {
        schema
            .require(name)
            .inspect_err(|problem| warn!("Persistent.components: {problem}"))
            .ok()
    });
    let listed: Vec<_> = wanted.collect();
    let placed = world.entity_mut(entity).take::<AlreadyPlaced>();
    let placed = placed.and_then(|_| world.get::<Transform>(entity).copied());
    let components = match fate {
        None => return,
        Some(Fate::Gone) => {
            world.despawn(entity);
            return;
        }
        Some(Fate::Changed(components)) => components,
    };
    let is_listed = |path: &str| listed.iter().any(|component| component.path == path);
    let mut states = BTreeMap::new();
    for (key, kept) in &components {
        let Some(component) = identify(&schema, key) else {
            continue;
        };
        match kept {
            Kept::Removed if is_listed(&component.path) => state::remove(world, entity, component),
            Kept::Removed => {}
            Kept::Changed { patch, state, .. } => {
                states.extend(state.iter().map(|state| (component.path.as_str(), state)));
                if let Some(patch) = patch.as_ref().filter(|_| is_listed(&component.path))
                    && let Err(cause) = state::restore(world, entity, component, patch)
                {
                    warn!("the remembered {}{cause}", component.name());
                }
            }
        }
    }
    for keeper in world.resource::<StateKeepers>().0.clone() {
        if keeper.always || is_listed(keeper.type_path) {
            (keeper.restore)(world, entity, states.get(keeper.type_path).copied());
        }
    }
    if let Some((placed, mut transform)) = placed.zip(world.get_mut::<Transform>(entity)) {
        transform.translation = placed.translation;
    }
}

/// What the game has done to the components that an entity keeps.
fn changes(world: &World, schema: &Schema, entity: Entity) -> BTreeMap<SmolStr, Kept> {
    let keepers = &world.resource::<StateKeepers>().0;
    let always = keepers.iter().filter(|keeper| keeper.always);
    let always = always.filter_map(|keeper| Some((schema.component_at(keeper.type_path)?, false)));
    let names = kept_names(world, entity);
    let listed = names
        .iter()
        .filter_map(|name| Some((schema.component(name)?, true)));
    let kept = |component: &schema::Component, is_listed: bool| {
        if is_listed && state::is_removed(world, entity, component) {
            return Some(Kept::Removed);
        }
        let patch = is_listed.then(|| state::changes(world, entity, component));
        let keeper = keepers.iter().find(|it| it.type_path == component.path);
        let (patch, state) = (
            patch.flatten(),
            keeper.and_then(|keeper| (keeper.save)(world, entity)),
        );
        (patch.is_some() || state.is_some()).then_some(Kept::Changed {
            version: component.version,
            patch,
            state,
        })
    };
    // Of two entries for one component, a map keeps the later.
    let all = always.chain(listed).filter_map(|(component, is_listed)| {
        Some((component.identity().clone(), kept(component, is_listed)?))
    });
    all.collect()
}

/// Notes the persistent entities of the scene under one root, or else of every scene.
pub(crate) fn capture(world: &mut World, root: Option<Entity>) {
    spawned::capture(world, root);
    visitors::capture(world, root);
    let schema = world.resource::<Properties>().schema.clone();
    let mut query = world.query_filtered::<(Entity, &Filed), With<Persistent>>();
    let mut found = Vec::new();
    for (entity, filed) in query.iter(world) {
        if is_under(world, filed.root, root) {
            found.push((filed.clone(), changes(world, &schema, entity)));
        }
    }
    let mut memory = world.resource_mut::<Memory>();
    for (filed, mut components) in found {
        let room = memory.rooms.entry(filed.room).or_default();
        // The values of a type that this build lacks are kept for one that has it.
        if let Some(Fate::Changed(old)) = room.remove(&filed.id) {
            components.extend(
                old.into_iter()
                    .filter(|(key, _)| identify(&schema, key).is_none()),
            );
        }
        if !components.is_empty() {
            room.insert(filed.id, Fate::Changed(components));
        }
    }
    memory.rooms.retain(|_, room| !room.is_empty());
}

/// Whether an entity is `root` or under it, if there is one.
pub(super) fn is_under(world: &World, entity: Entity, root: Option<Entity>) -> bool {
    root.is_none_or(|root| upwards(world, entity).any(|above| above == root))
}

pub(super) fn unloading(room: On<RoomUnloaded>, mut commands: Commands) {
    let root = room.content;
    commands.queue(move |world: &mut World| {
        capture(world, Some(root));
        visitors::hand_over(world, root);
    });
}

/// An entity that goes with its scene, or by an edit, is no longer listed by that scene's root.
pub(super) fn despawned(event: On<Despawn, Filed>, mut world: DeferredWorld) {
    let is_listed = |filed: &&Filed| {
        let scene = world.get::<SceneEntities>(filed.root);
        // A prefab's root lists itself, and what becomes of that is noted with the spawned prefabs.
        let is_own = scene.is_some_and(|scene| scene.get(&filed.id) == Some(event.entity));
        filed.root != event.entity && (is_own || visitors::is_staying_visitor(&world, filed.root))
    };
    let persistent = world.get::<Persistent>(event.entity).is_some();
    if let Some(filed) = world
        .get::<Filed>(event.entity)
        .filter(is_listed)
        .filter(|_| persistent)
        .cloned()
    {
        let mut memory = world.resource_mut::<Memory>();
        memory
            .visits
            .remove(&(filed.room.clone(), filed.id.clone()));
        memory
            .rooms
            .entry(filed.room)
            .or_default()
            .insert(filed.id, Fate::Gone);
    }
}
