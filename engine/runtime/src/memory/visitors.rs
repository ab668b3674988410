//! Bodies that have left the room whose scene they come from. Such a body belongs to the room that it is
//! in, its host: it outlasts its own room, and a persistent one comes back with its host.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use dunlin_data::AssetPath;

use super::{
    Memory, Persistent,
    persistent::{self, Filed, is_under, root_of, upwards},
};
use crate::{
    Authored, DunlinScene, DunlinSceneRoot, PrefabInstance, SceneEntities, SceneReady,
    assets::{Pending, wait_for_files},
    bevy_path,
    physics::{BodyKind, RigidBody2d, RigidBody3d},
    rooms::{Content, Room, RoomState, room_at},
    scene,
    stock::{global_transform, position},
};

/// What the [`Memory`] calls a body's own room, and its id there.
pub(super) type Origin = (String, String);

/// Where a persistent body was left. Its components are remembered in its own room.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    /// The scene that it comes from.
    pub scene: AssetPath,
    /// What the [`Memory`] calls the room that it is in.
    pub host: String,
    /// Its parent's place in that room.
    pub space: Transform,
}

/// On the parent of a body that has outlasted its own room. It lies where the body's parent lay, so that
/// the body's transform stays as it is, and it stands in for the root of the body's scene.
#[derive(Component, Clone)]
pub(super) struct Visitor(pub Origin);

/// On a [`Visitor`] whose body is yet to be spawned from this scene.
#[derive(Component)]
pub(crate) struct Arriving(Handle<DunlinScene>);

type IsBody = Or<(With<RigidBody2d>, With<RigidBody3d>)>;

fn can_move(world: &World, entity: Entity) -> bool {
    let flat = world.get::<RigidBody2d>(entity).map(|body| body.kind);
    let kind = flat.or_else(|| Some(world.get::<RigidBody3d>(entity)?.kind));
    kind.is_some_and(|kind| kind != BodyKind::Static)
}

/// The room that an entity goes with, if that streams.
fn holding_room(world: &World, entity: Entity) -> Option<Entity> {
    let mut above = upwards(world, entity).skip(1);
    above.find(|it| {
        world
            .get::<Room>(*it)
            .is_some_and(|room| !room.always_loaded)
    })
}

/// The room that a body is in, if it goes with a room at all and is no part of another body.
pub(super) fn host_of(world: &World, body: Entity) -> Option<Entity> {
    let holder = holding_room(world, body)?;
    let is_part = upwards(world, body).skip(1).any(|it| can_move(world, it));
    (can_move(world, body) && !is_part)
        .then(|| room_at(world, position(world, body), Some(holder)).unwrap_or(holder))
}

/// Each body under `root`, or else each body, with the room that it is in.
fn bodies(world: &mut World, root: Option<Entity>) -> Vec<(Entity, Entity)> {
    let mut bodies = world.query_filtered::<Entity, IsBody>();
    let bodies = bodies.iter(world).filter(|it| is_under(world, *it, root));
    bodies
        .filter_map(|body| Some((body, host_of(world, body)?)))
        .collect()
}

/// A prefab that code has spawned has none, and is remembered with the other such prefabs.
fn origin(world: &World, body: Entity) -> Option<Origin> {
    let Filed { room, id, root } = Filed::of(world, body)?;
    world
        .get::<PrefabInstance>(root)
        .is_none()
        .then_some((room, id))
}

/// The place of a body's parent within a room.
fn space(world: &World, body: Entity, room: Entity) -> Option<Transform> {
    let parent = global_transform(world, world.get::<ChildOf>(body)?.parent());
    Some(parent.reparented_to(&global_transform(world, room))).filter(Transform::is_finite)
}

/// Notes which room each persistent body under `root` is in, or else each one.
pub(super) fn capture(world: &mut World, root: Option<Entity>) {
    for (body, host) in bodies(world, root) {
        let Some(origin) = origin(world, body).filter(|_| world.get::<Persistent>(body).is_some())
        else {
            continue;
        };
        let visit = || {
            Some(Visit {
                scene: world.get::<Authored>(body)?.scene().clone(),
                host: persistent::name_of_room(world, host).filter(|host| *host != origin.0)?,
                space: space(world, body, host)?,
            })
        };
        let visit = visit();
        let visits = &mut world.resource_mut::<Memory>().into_inner().visits;
        match visit {
            Some(visit) => visits.insert(origin, visit),
            None => visits.remove(&origin),
        };
    }
}

/// The root of a room that is spawned, unless that is about to go with `leaving`.
fn staying(world: &World, room: Entity, leaving: Entity) -> Option<Entity> {
    let root = world.get::<Content>(room)?.root;
    let is_there = matches!(world.get(room)?, RoomState::Loading | RoomState::Loaded);
    (is_there && !is_under(world, root, Some(leaving))).then_some(root)
}

/// Hands the bodies under `leaving`, the root of a room that unloads, to the loaded rooms that they are in.
pub(super) fn hand_over(world: &mut World, leaving: Entity) {
    for (body, host) in bodies(world, Some(leaving)) {
        let origin = origin(world, body);
        // A visitor whose own room is loaded waits there, since that room has spawned without it.
        let own_room = || {
            let mut rooms = world.try_query_filtered::<Entity, With<Content>>()?;
            let name = Some(&origin.as_ref()?.0);
            let own = rooms
                .iter(world)
                .find(|it| persistent::name_of_room(world, *it).as_ref() == name);
            staying(world, own?, leaving)
        };
        let root = staying(world, host, leaving).or_else(own_room);
        let Some((root, space)) = root.and_then(|root| Some((root, space(world, body, root)?)))
        else {
            continue;
        };
        let old_root = root_of(world, body);
        let holder = spawn_holder(world, root, space);
        world.entity_mut(body).insert(ChildOf(holder));
        let Some(origin) = origin else {
            super::spawned::capture(world, Some(holder));
            continue;
        };
        world.entity_mut(holder).insert(Visitor(origin));
        let mut open = vec![body];
        while let Some(entity) = open.pop() {
            open.extend(world.get::<Children>(entity).into_iter().flatten());
            if let Some(mut filed) = world
                .get_mut::<Filed>(entity)
                .filter(|it| Some(it.root) == old_root)
            {
                filed.root = holder;
            }
        }
    }
}

fn spawn_holder(world: &mut World, root: Entity, space: Transform) -> Entity {
    let place = global_transform(world, root) * space;
    let holder = (
        Name::new("Visitor"),
        ChildOf(root),
        space,
        place,
        Visibility::Inherited,
    );
    world.spawn(holder).id()
}

/// Whether the body with this origin is in the game, or on its way.
fn is_present(world: &mut World, origin: &Origin) -> bool {
    let mut visitors = world.query_filtered::<&Visitor, Or<(With<Children>, With<Arriving>)>>();
    let mut filed = world.query_filtered::<&Filed, IsBody>();
    visitors.iter(world).any(|visitor| visitor.0 == *origin)
        || filed
            .iter(world)
            .any(|it| it.room == origin.0 && it.id == origin.1)
}

/// Asks for the bodies that were left in a room which has just spawned.
pub(super) fn scene_ready(ready: On<SceneReady>, memory: Res<Memory>, mut commands: Commands) {
    if memory.visits.is_empty() {
        return;
    }
    let root = ready.entity;
    commands.queue(move |world: &mut World| {
        let name = world
            .get::<DunlinSceneRoot>(root)
            .and(persistent::room_name(world, root));
        let visits = world.resource::<Memory>().visits.iter();
        let here = visits.filter(|(_, visit)| Some(&visit.host) == name.as_ref());
        for (origin, visit) in Vec::from_iter(here.map(|(a, b)| (a.clone(), b.clone()))) {
            if !is_present(world, &origin) {
                let scene: Handle<DunlinScene> = world
                    .resource::<AssetServer>()
                    .load(bevy_path(&visit.scene));
                world
                    .resource_mut::<Pending>()
                    .0
                    .insert(scene.id().untyped());
                let holder = spawn_holder(world, root, visit.space);
                world
                    .entity_mut(holder)
                    .insert((Visitor(origin), Arriving(scene)));
            }
        }
    });
}

/// Spawns those bodies, once their scenes have been read.
pub(super) fn arrive(world: &mut World) {
    wait_for_files(world);
    let mut arriving = world.query::<(Entity, &Visitor, &Arriving)>();
    let arriving = arriving
        .iter(world)
        .map(|(holder, it, scene)| (holder, it.0.1.clone(), scene.0.id()));
    for (holder, id, scene) in Vec::from_iter(arriving) {
        match scene::spawn_one(world, scene, &id, holder) {
            Some(true) => drop(world.entity_mut(holder).remove::<Arriving>()),
            Some(false) => drop(world.despawn(holder)),
            None => {}
        }
    }
}

/// Takes out of a room that spawns the bodies that are elsewhere.
pub(super) fn leave_out(
    new: Query<Entity, (IsBody, Added<Authored>, Without<Filed>)>,
    (visitors, memory): (Query<(), With<Visitor>>, Res<Memory>),
    mut commands: Commands,
) {
    if visitors.is_empty() && memory.visits.is_empty() {
        return;
    }
    for body in &new {
        commands.queue(move |world: &mut World| {
            let is_visitor =
                root_of(world, body).is_some_and(|it| world.get::<Visitor>(it).is_some());
            if origin(world, body).is_some_and(|it| !is_visitor && is_elsewhere(world, &it)) {
                world.despawn(body);
            }
        });
    }
}

fn is_elsewhere(world: &mut World, origin: &Origin) -> bool {
    if is_present(world, origin) {
        return true;
    }
    let Some(host) = world
        .resource::<Memory>()
        .visits
        .get(origin)
        .map(|it| it.host.clone())
    else {
        return false;
    };
    let mut rooms = world.query::<(Entity, &Room, &RoomState)>();
    let exists = rooms.iter(world).any(|(room, _, state)| {
        let name = persistent::name_of_room(world, room).unwrap_or_default();
        name == host || (*state != RoomState::Loaded && host.starts_with(&format!("{name}#")))
    });
    if !exists {
        // The designer has taken its host away, so it starts afresh.
        let mut memory = world.resource_mut::<Memory>();
        memory.visits.remove(origin);
        memory
            .rooms
            .get_mut(&origin.0)
            .and_then(|room| room.remove(&origin.1));
    }
    exists
}

/// Whether `root` stands in for a scene's root, and is not going with its host.
pub(super) fn is_staying_visitor(world: &DeferredWorld, root: Entity) -> bool {
    let host = world.get::<Visitor>(root).and(world.get::<ChildOf>(root));
    host.is_some_and(|host| world.get::<SceneEntities>(host.parent()).is_some())
}
