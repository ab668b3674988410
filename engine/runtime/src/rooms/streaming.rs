//! Loading the rooms that are near a focus or in view, and unloading the others.

use std::time::Duration;

use bevy::{
    camera::primitives::Frustum, ecs::system::SystemParam, prelude::*,
    transform::helper::TransformHelper,
};

use super::{
    GoTo, Room, RoomFocus, RoomLoaded, RoomState, RoomUnloaded, SpawnPoint, search::Search,
    view::View,
};
use crate::{
    DunlinSceneRoot, SceneEntities, SceneFailed, SpawnBudget, bevy_path, controllers::Following,
    memory::Arriving, parts::Mover,
};

/// Entities that one room spawns in a frame, while nothing waits for it.
const BUDGET: SpawnBudget = SpawnBudget(256);
/// The part of a focus's distance within which the game waits for a room.
const WAIT_WITHIN: f32 = 0.25;

/// The child that holds a room's entities.
#[derive(Component)]
pub(crate) struct Content {
    pub root: Entity,
    scene: String,
    /// Whether it was whole in the last frame. Colliders are made after the frame's physics step.
    spawned: bool,
    /// Whether it was loaded because the world had no focus.
    is_opening: bool,
}

/// Whether a room is whole, or never will be.
fn has_come(state: &RoomState, content: Option<&Content>) -> bool {
    *state == RoomState::Failed || content.is_some_and(|content| content.spawned)
}

/// [`has_come`], for a room's entity.
pub(super) fn has_arrived(world: &World, room: Entity) -> bool {
    (world.get::<RoomState>(room)).is_none_or(|state| has_come(state, world.get(room)))
}

/// Which rooms there is no more waiting for.
#[derive(SystemParam)]
pub(super) struct Progress<'w, 's> {
    rooms: Query<'w, 's, (&'static Room, &'static RoomState, Option<&'static Content>)>,
}

impl Progress<'_, '_> {
    pub fn has(&self, room: Entity) -> bool {
        let found = self.rooms.get(room);
        found.is_ok_and(|(_, state, content)| has_come(state, content))
    }

    /// The rooms that are always loaded, which bring the player and perhaps spawn points.
    pub fn has_lasting_rooms(&self) -> bool {
        let mut rooms = self.rooms.iter();
        rooms.all(|(room, state, content)| !room.always_loaded || has_come(state, content))
    }
}

/// Finds the room that a world with no focus starts with, since the player may be in that.
#[derive(SystemParam)]
pub(super) struct Opening<'w, 's> {
    request: Option<Res<'w, GoTo>>,
    points: Query<'w, 's, (Entity, &'static Name), With<SpawnPoint>>,
    rooms: Query<'w, 's, (Entity, &'static Room)>,
}

impl Opening<'_, '_> {
    /// The room that is asked for, or else the one nearest to the spawn point that is, or to the origin.
    fn room(&self, places: &TransformHelper, searched: &[Entity]) -> Option<Entity> {
        let place = |entity| places.compute_global_transform(entity).unwrap_or_default();
        let is_wanted = |name: &str| self.request.as_ref().is_some_and(|go| go.0 == name);
        let point = self
            .points
            .iter()
            // A room that was loaded for its spawn point has turned out to have no player.
            .find(|(_, name)| is_wanted(name.as_str()) && searched.is_empty());
        let point = point.map_or(Vec3::ZERO, |(entity, _)| place(entity).translation());
        let streamed = self.rooms.iter().filter(|(_, room)| !room.always_loaded);
        let best = streamed.min_by_key(|(entity, room)| {
            let distance = room.distance(&place(*entity), point);
            (
                !is_wanted(&room.scene),
                distance.to_bits(),
                room.scene.as_str(),
            )
        });
        best.map(|(entity, _)| entity)
    }
}

pub(super) fn stream(
    mut rooms: Query<(Entity, &Room, &mut RoomState, Option<&mut Content>)>,
    (focuses, opening, search): (Query<(Entity, &RoomFocus)>, Opening, Option<Res<Search>>),
    (whole, arriving): (
        Query<(), With<SceneEntities>>,
        Query<&ChildOf, With<Arriving>>,
    ),
    (parents, roots): (Query<&ChildOf>, Query<&DunlinSceneRoot>),
    cameras: Query<(
        Entity,
        &Camera,
        &Projection,
        &Frustum,
        &GlobalTransform,
        Option<&Following>,
    )>,
    movers: Query<(Entity, &GlobalTransform), With<Mover>>,
    (places, server): (TransformHelper, Res<AssetServer>),
    (mut virtual_time, mut time): (ResMut<Time<Virtual>>, ResMut<Time>),
    mut commands: Commands,
) {
    // Until the player's place is known, the rooms around where it is now are of no use.
    let searching = search.as_ref().is_some_and(|search| !search.is_over);
    let searched = search.as_ref().map_or(&[][..], |search| &search.rooms);
    // A focus that came with a room would go with it.
    let mut pinned: Vec<Entity> = focuses
        .iter()
        .flat_map(|(entity, _)| parents.iter_ancestors(entity))
        .collect();
    let (mut first, mut has_begun) = (None, true);
    if focuses.is_empty() {
        let opened = rooms
            .iter()
            .filter(|(.., it)| it.is_some_and(|it| it.is_opening));
        pinned.extend(opened.map(|(entity, ..)| entity));
        let awaited = |(entity, room, ..): &(Entity, &Room, _, _)| {
            room.always_loaded || pinned.contains(entity) || searched.contains(entity)
        };
        has_begun = rooms
            .iter()
            .filter(awaited)
            .all(|(.., state, content)| has_come(state, content));
        if pinned.is_empty() && has_begun && !searching {
            first = opening.room(&places, searched);
            has_begun = first.is_none();
        }
    }
    pinned.extend(searched.iter().chain(&first));
    // A camera that came with a room that streams would keep that loaded, and its neighbours.
    let streams = |above: Entity| {
        rooms
            .get(above)
            .is_ok_and(|(_, room, ..)| !room.always_loaded)
            && !pinned.contains(&above)
    };
    // Each with whether it is current. One that is about to cut keeps its rooms, and loads none.
    let views: Vec<(View, bool)> = cameras
        .iter()
        .filter(|(entity, ..)| has_begun && !parents.iter_ancestors(*entity).any(streams))
        .filter_map(|(_, camera, projection, frustum, place, following)| {
            Some((
                View::of(camera, projection, frustum, place)?,
                !following.is_some_and(|it| it.is_behind),
            ))
        })
        .collect();
    // Worked out afresh, since global transforms are a frame old and a focus may have been put anywhere.
    let place = |entity| places.compute_global_transform(entity).ok();
    let focuses: Vec<_> = focuses
        .iter()
        .filter_map(|(entity, focus)| Some((place(entity)?.translation(), focus)))
        .collect();
    // A raft that carries the player away from its room must not go with that.
    let carries = |room: Entity| {
        let is_near = |place: &GlobalTransform| {
            focuses
                .iter()
                .any(|(point, focus)| point.distance(place.translation()) <= focus.distance)
        };
        let mut near = movers.iter().filter(|(_, place)| is_near(place));
        near.any(|(mover, _)| parents.iter_ancestors(mover).any(|above| above == room))
    };
    let mut wait = searching;
    for (entity, room, mut state, content) in &mut rooms {
        let world_from_room = place(entity).unwrap_or_default();
        let is_kept = room.always_loaded || pinned.contains(&entity);
        let within = |reach: fn(&RoomFocus) -> f32| {
            is_kept
                || focuses.iter().any(|(point, focus)| {
                    room.distance(&world_from_room, *point) <= reach(focus).max(0.0)
                })
        };
        let gap = |view: &View| view.gap(room, &world_from_room);
        let current = views
            .iter()
            .filter(|(_, is_current)| *is_current)
            .map(|(view, _)| view);
        let needed = within(|focus| focus.distance * WAIT_WITHIN)
            || current
                .clone()
                .any(|view| view.is_waited_for() && gap(view) < 0.0);
        match content {
            Some(content)
                if content.scene != room.scene
                    || !(within(|focus| focus.distance + focus.margin.max(0.0))
                        || views.iter().any(|(view, _)| gap(view) < 2.0)
                        || carries(entity)) =>
            {
                if std::mem::take(&mut *state) == RoomState::Loaded {
                    commands.trigger(RoomUnloaded {
                        entity,
                        content: content.root,
                    });
                }
                commands.entity(content.root).try_despawn();
                commands.entity(entity).try_remove::<Content>();
                wait |= needed;
            }
            Some(mut content) if first == Some(entity) => content.is_opening = true,
            Some(mut content) if *state != RoomState::Loaded => {
                if content.spawned {
                    *state = RoomState::Loaded;
                    if focuses.is_empty() && content.is_opening {
                        warn!(
                            "the world has no character and no RoomFocus, so only {} and the rooms in view are loaded",
                            room.scene
                        );
                    }
                    commands.trigger(RoomLoaded {
                        entity,
                        content: content.root,
                    });
                } else if needed {
                    commands.entity(content.root).try_remove::<SpawnBudget>();
                }
                content.spawned = whole.contains(content.root)
                    && arriving.iter().all(|it| it.parent() != content.root);
            }
            None if is_kept
                || (!searching
                    && (within(|focus| focus.distance)
                        || current.clone().any(|view| gap(view) < 1.0))) =>
            {
                let Ok(scene) = room.scene.parse() else {
                    state.set_if_neq(RoomState::Failed);
                    continue;
                };
                let scene = bevy_path(&scene);
                let mut around = roots.iter_many(parents.iter_ancestors(entity));
                if around.any(|root| root.0.path() == Some(&scene)) {
                    if state.set_if_neq(RoomState::Failed) {
                        error!(
                            "the room {} is left out, because it lies within itself",
                            room.scene
                        );
                    }
                    continue;
                }
                let root = (
                    Name::new(room.scene.clone()),
                    ChildOf(entity),
                    DunlinSceneRoot(server.load(scene)),
                    BUDGET,
                );
                let root = commands.spawn(root).id();
                commands.entity(entity).try_insert(Content {
                    root,
                    scene: room.scene.clone(),
                    spawned: false,
                    is_opening: first == Some(entity),
                });
                *state = RoomState::Loading;
            }
            _ => {}
        }
        wait |= needed && *state == RoomState::Loading;
    }
    if wait {
        virtual_time.advance_by(Duration::ZERO);
        *time = virtual_time.as_generic();
    }
}

/// The game must not wait for ever for a room that cannot come.
pub(super) fn failed(
    event: On<SceneFailed>,
    parents: Query<&ChildOf>,
    mut rooms: Query<(&Content, &mut RoomState)>,
) {
    let room = parents
        .get(event.entity)
        .ok()
        .and_then(|child| rooms.get_mut(child.parent()).ok());
    if let Some((_, mut state)) = room.filter(|(content, _)| content.root == event.entity) {
        *state = RoomState::Failed;
    }
}
