//! Carrying out the requests.

use bevy::prelude::*;
use dunlin_data::{AssetKind, AssetPath, Diagnostic, wording::quoted};

use super::{Flow, MainScene, Request};
use crate::{
    AppMode, DunlinScene, DunlinSceneRoot, SceneEntities,
    assets::{Pending, project_path, wait_for_files},
    bevy_path,
    input::Actions,
    memory::{self, Memory, SavedGame, Saves},
    rooms::{GoTo, GoToPoint, Location, RoomFocus},
    stock::position,
};

/// A change of scene that waits for its file.
pub(super) struct Change {
    path: AssetPath,
    scene: Handle<DunlinScene>,
    entrance: String,
    checkpoint: Option<Location>,
    /// Where the player goes, in place of the entrance.
    position: Option<Location>,
    /// What replaces the game's memory.
    memory: Option<Memory>,
    /// The slot that is being loaded.
    slot: Option<String>,
}

impl Change {
    fn to(world: &mut World, path: AssetPath, entrance: String) -> Self {
        let scene: Handle<DunlinScene> = world.resource::<AssetServer>().load(bevy_path(&path));
        world
            .resource_mut::<Pending>()
            .0
            .insert(scene.id().untyped());
        Self {
            path,
            scene,
            entrance,
            checkpoint: None,
            position: None,
            memory: None,
            slot: None,
        }
    }
}

pub(super) fn serve(world: &mut World) {
    let flow = world.resource::<Flow>();
    if flow.requests.is_empty() && flow.coming.is_none() {
        return;
    }
    for request in std::mem::take(&mut world.resource_mut::<Flow>().requests) {
        match answer(world, request) {
            Ok(None) => {}
            Ok(change) => world.resource_mut::<Flow>().coming = change,
            Err(cause) => error!("{cause}"),
        }
    }
    let Some(change) = world.resource_mut::<Flow>().coming.take() else {
        return;
    };
    wait_for_files(world);
    match DunlinScene::with_prefabs(change.scene.id(), world).map(|scenes| scenes.is_empty()) {
        None => world.resource_mut::<Flow>().coming = Some(change),
        Some(false) => swap(world, change),
        Some(true) => {
            let cause = format!(
                "the scene {} cannot be read, so the game stays where it is",
                change.path
            );
            match &change.slot {
                Some(slot) => world
                    .resource_mut::<Saves>()
                    .note(slot, Err(Diagnostic::error("bad_save", cause))),
                None => error!("{cause}"),
            }
        }
    }
}

fn answer(world: &mut World, request: Request) -> Result<Option<Change>, String> {
    let flow = world.resource::<Flow>();
    let (entrance, checkpoint) = (flow.entrance.clone(), flow.checkpoint.clone());
    match (request, checkpoint.clone()) {
        (
            Request::Change {
                scene,
                spawn_point,
                new_game,
            },
            _,
        ) => {
            let path = scene
                .parse()
                .ok()
                .filter(|path: &AssetPath| path.kind() == AssetKind::Scene);
            let path = path.ok_or_else(|| {
                format!("cannot change to {}, which names no scene", quoted(&scene))
            })?;
            let memory = new_game.then(Memory::default);
            return Ok(Some(Change {
                memory,
                ..Change::to(world, path, spawn_point)
            }));
        }
        (Request::GoTo(spawn_point), _) => world.insert_resource(GoTo(spawn_point)),
        (Request::Respawn, Some(point)) => world.insert_resource(GoToPoint::new(point)),
        (Request::Respawn | Request::Restart, _) => {
            let path = main_scene(world)
                .ok_or("cannot restart, because no scene is marked as the MainScene")?;
            return Ok(Some(Change {
                position: checkpoint.clone(),
                checkpoint,
                ..Change::to(world, path, entrance)
            }));
        }
        (Request::Save(slot), _) => {
            let scene = main_scene(world)
                .ok_or("cannot save, because no scene is marked as the MainScene")?;
            memory::capture(world, None);
            let player = world
                .query_filtered::<Entity, With<RoomFocus>>()
                .iter(world)
                .next();
            let position = player.map(|player| Location::at(position(world, player)));
            let [checkpoint, position] =
                [checkpoint, position].map(|place| Some(place?.with_rooms(world)));
            let game = SavedGame {
                scene,
                entrance,
                checkpoint,
                position,
                memory: world.resource::<Memory>().clone(),
            };
            let written = world.resource::<Saves>().write(&slot, &game, world);
            world.resource_mut::<Saves>().note(&slot, written);
        }
        (Request::Load(slot), _) => {
            let read = world.resource::<Saves>().read(&slot, world);
            world
                .resource_mut::<Saves>()
                .note(&slot, read.as_ref().map(drop).map_err(Clone::clone));
            return Ok(read.ok().map(|game| Change {
                checkpoint: game.checkpoint,
                position: game.position,
                memory: Some(game.memory),
                slot: Some(slot),
                ..Change::to(world, game.scene, game.entrance)
            }));
        }
        (Request::Quit, _) => {
            world.write_message(AppExit::Success);
        }
    }
    Ok(None)
}

fn main_scene(world: &mut World) -> Option<AssetPath> {
    let mut roots = world.query_filtered::<&DunlinSceneRoot, With<MainScene>>();
    project_path(roots.iter(world).next()?.0.path()?)
}

fn swap(world: &mut World, change: Change) {
    memory::capture(world, None);
    let mut roots = world.query_filtered::<Entity, With<MainScene>>();
    for root in Vec::from_iter(roots.iter(world)) {
        world.despawn(root);
    }
    if let Some(memory) = change.memory {
        memory::replace_memory(world, memory);
    }
    world.resource_mut::<Actions>().leave_scene();
    world.remove_resource::<GoTo>();
    world.remove_resource::<GoToPoint>();
    match change.position {
        Some(point) => world.insert_resource(GoToPoint::new(point)),
        None if change.entrance.is_empty() => {}
        None => world.insert_resource(GoTo(change.entrance.clone())),
    }
    let mut flow = world.resource_mut::<Flow>();
    (flow.entrance, flow.checkpoint, flow.paused) = (change.entrance, change.checkpoint, false);
    world.spawn((
        Name::new(change.path.to_string()),
        DunlinSceneRoot(change.scene),
        MainScene,
    ));
}

/// Takes a loaded game's checkpoint to where its room is now.
pub(super) fn place_checkpoint(world: &mut World) {
    let checkpoint = world.resource::<Flow>().checkpoint.as_ref();
    let Some(mut checkpoint) = checkpoint.filter(|it| !it.rooms.is_empty()).cloned() else {
        return;
    };
    let mut spawned = world.query_filtered::<(), (With<MainScene>, With<SceneEntities>)>();
    if spawned.iter(world).next().is_some() && checkpoint.follow_rooms(world) {
        checkpoint.rooms.clear();
    }
    world.resource_mut::<Flow>().checkpoint = Some(checkpoint);
}

/// `held` is whether the pause is ours, since the game's code and the editor stop the same clock.
pub(super) fn hold_time(
    flow: Res<Flow>,
    mode: Res<AppMode>,
    mut time: ResMut<Time<Virtual>>,
    mut held: Local<bool>,
) {
    if flow.paused {
        time.pause();
    } else if *held && *mode == AppMode::Playing {
        time.unpause();
    }
    *held = flow.paused;
}
