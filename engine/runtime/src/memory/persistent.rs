//! Entities that come back as they were left.

use std::collections::BTreeMap;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use dunlin_data::{
    SmolStr, TypeEntry,
    schema::{self, Schema},
};

use super::{Fate, Memory};
use crate::{
    Authored, DunlinSceneRoot, Managed, Module, PrefabInstance, Properties, SceneEntities,
    attributes::FactoryKey,
    mirror::state,
    rooms::{Room, RoomUnloaded},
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
    room: String,
    id: String,
    /// The root of its scene.
    root: Entity,
}

impl Filed {
    /// A prefab that the game has spawned is in no room's file, so nothing could bring it back.
    fn of(world: &World, entity: Entity) -> Option<Self> {
        let authored = world.get::<Authored>(entity)?;
        let mut upwards =
            std::iter::successors(Some(entity), |entity| scene_parent(world, *entity));
        let root = upwards.find(|above| {
            world.get::<DunlinSceneRoot>(*above).is_some()
                || world.get::<PrefabInstance>(*above).is_some()
        })?;
        world.get::<DunlinSceneRoot>(root)?;
        // Two rooms may show one scene, so a room goes by its own place in its world.
        let placed = scene_parent(world, root).filter(|above| world.get::<Room>(*above).is_some());
        let room = match placed.and_then(|room| Self::of(world, room)) {
            Some(room) => format!("{}#{}", room.room, room.id),
            None => authored.scene().to_string(),
        };
        Some(Self {
            room,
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

    fn added(&mut self, world: &mut World, entity: Entity) -> bool {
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
    let names = world
        .get::<Persistent>(entity)
        .map(|persistent| persistent.components.clone())
        .unwrap_or_default();
    let wanted = names.iter().filter_map(|name| {
        schema
            .require(name)
            .inspect_err(|problem| warn!("Persistent.components: {problem}"))
            .ok()
    });
    let wanted: Vec<_> = wanted.map(schema::Component::identity).collect();
    match fate {
        None => {}
        Some(Fate::Gone) => {
            world.despawn(entity);
        }
        Some(Fate::Changed(components)) => {
            for (key, (version, patch)) in components {
                if let Some(component) =
                    identify(&schema, &key).filter(|found| wanted.contains(&found.identity()))
                    && let Err(cause) = state::restore(
                        world,
                        entity,
                        component,
                        &component.migrate(&patch, version, false),
                    )
                {
                    warn!("the remembered {}{cause}", component.name());
                }
            }
        }
    }
}

/// Notes the persistent components of the scene under one root, or else of every scene.
pub(crate) fn capture(world: &mut World, root: Option<Entity>) {
    let schema = world.resource::<Properties>().schema.clone();
    let mut query = world.query::<(Entity, &Persistent, &Filed)>();
    let mut found = Vec::new();
    for (entity, persistent, filed) in query.iter(world) {
        if root.is_some_and(|root| !is_under(world, filed.root, root)) {
            continue;
        }
        let changed = persistent.components.iter().filter_map(|name| {
            let component = schema.component(name)?;
            Some((
                component.identity().clone(),
                (component.version, state::changes(world, entity, component)?),
            ))
        });
        found.push((filed.clone(), BTreeMap::from_iter(changed)));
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

fn is_under(world: &World, entity: Entity, root: Entity) -> bool {
    std::iter::successors(Some(entity), |entity| scene_parent(world, *entity))
        .any(|above| above == root)
}

pub(super) fn unloading(room: On<RoomUnloaded>, mut commands: Commands) {
    let root = room.content;
    commands.queue(move |world: &mut World| capture(world, Some(root)));
}

/// An entity that goes with its scene, or by an edit, is no longer listed by that scene's root.
pub(super) fn despawned(event: On<Despawn, Filed>, mut world: DeferredWorld) {
    let is_listed = |filed: &&Filed| {
        world
            .get::<SceneEntities>(filed.root)
            .is_some_and(|scene| scene.get(&filed.id) == Some(event.entity))
    };
    let persistent = world.get::<Persistent>(event.entity).is_some();
    if let Some(filed) = world
        .get::<Filed>(event.entity)
        .filter(is_listed)
        .filter(|_| persistent)
        .cloned()
    {
        world
            .resource_mut::<Memory>()
            .rooms
            .entry(filed.room)
            .or_default()
            .insert(filed.id, Fate::Gone);
    }
}
