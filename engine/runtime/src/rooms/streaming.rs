//! Loading the rooms near a focus, and unloading the far ones.

use std::time::Duration;

use bevy::{prelude::*, transform::helper::TransformHelper};

use super::{Room, RoomFocus, RoomLoaded, RoomState, RoomUnloaded};
use crate::{AppMode, DunlinSceneRoot, SceneEntities, SceneFailed, SpawnBudget, bevy_path};

/// Entities that one room spawns in a frame, while nothing waits for it.
const BUDGET: SpawnBudget = SpawnBudget(256);
/// The part of a focus's distance within which the game waits for a room.
const WAIT_WITHIN: f32 = 0.25;

/// The child that holds a room's entities.
#[derive(Component)]
pub(super) struct Content {
    root: Entity,
    scene: String,
    /// Whether it was whole in the last frame. Colliders are made after the frame's physics step.
    spawned: bool,
}

pub(super) fn stream(
    mut rooms: Query<(Entity, &Room, &mut RoomState, Option<&mut Content>)>,
    focuses: Query<(Entity, &RoomFocus)>,
    whole: Query<(), With<SceneEntities>>,
    (places, server, mode): (TransformHelper, Res<AssetServer>, Res<AppMode>),
    (mut virtual_time, mut time): (ResMut<Time<Virtual>>, ResMut<Time>),
    mut commands: Commands,
) {
    if *mode == AppMode::Editing {
        return;
    }
    // Worked out afresh, since global transforms are a frame old and a focus may have been put anywhere.
    let place = |entity| places.compute_global_transform(entity).ok();
    let focuses: Vec<_> = focuses
        .iter()
        .filter_map(|(entity, focus)| Some((place(entity)?.translation(), focus)))
        .collect();
    let mut wait = false;
    for (entity, room, mut state, content) in &mut rooms {
        let world_from_room = place(entity).unwrap_or_default();
        let within = |reach: fn(&RoomFocus) -> f32| {
            room.always_loaded
                || focuses
                    .iter()
                    .any(|(point, focus)| room.distance(&world_from_room, *point) <= reach(focus))
        };
        let needed = within(|focus| focus.distance * WAIT_WITHIN);
        match content {
            Some(content)
                if content.scene != room.scene
                    || !within(|focus| focus.distance + focus.margin) =>
            {
                if std::mem::take(&mut *state) == RoomState::Loaded {
                    commands.trigger(RoomUnloaded {
                        entity,
                        content: content.root,
                    });
                }
                commands.entity(content.root).try_despawn();
                commands.entity(entity).try_remove::<Content>();
            }
            Some(mut content) if *state != RoomState::Loaded => {
                if content.spawned {
                    *state = RoomState::Loaded;
                    commands.trigger(RoomLoaded {
                        entity,
                        content: content.root,
                    });
                } else if needed {
                    commands.entity(content.root).try_remove::<SpawnBudget>();
                }
                content.spawned = whole.contains(content.root);
            }
            None if within(|focus| focus.distance) => {
                let Ok(scene) = room.scene.parse() else {
                    continue;
                };
                let root = (
                    Name::new(room.scene.clone()),
                    ChildOf(entity),
                    DunlinSceneRoot(server.load(bevy_path(&scene))),
                    BUDGET,
                );
                let root = commands.spawn(root).id();
                commands.entity(entity).try_insert(Content {
                    root,
                    scene: room.scene.clone(),
                    spawned: false,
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
