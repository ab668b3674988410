//! Knowing whether everything that scenes use has arrived.

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::{
    asset::{UntypedAssetId, handle_internal_asset_events},
    platform::collections::HashSet,
    prelude::*,
};

use crate::{DunlinScene, scene};

/// The assets that authored components have asked for, until each has loaded or failed.
#[derive(Resource, Default)]
pub(crate) struct Pending(pub HashSet<UntypedAssetId>);

/// Marks an entity whose model or sky is not yet made from its file.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Preparing;

/// Makes a frame wait for files, where otherwise they would arrive in whichever frame they happen to.
#[derive(Resource)]
pub(crate) struct WaitForFiles;

/// Whether any scene, or anything that a spawned one uses, is still on its way.
///
/// What has failed to load is not on its way.
pub fn is_loading(world: &World) -> bool {
    let preparing = world
        .try_query::<&Preparing>()
        .is_some_and(|mut query| query.iter(world).next().is_some());
    preparing || scene::is_waiting(world) || files_pending(world)
}

fn files_pending(world: &World) -> bool {
    let pending = world.get_resource::<Pending>();
    pending.is_some_and(|pending| pending.0.iter().any(|id| is_pending(*id, world)))
        || scene::files_pending(world)
}

fn is_pending(id: UntypedAssetId, world: &World) -> bool {
    if let Ok(id) = id.try_typed::<DunlinScene>() {
        return DunlinScene::with_prefabs(id, world).is_none();
    }
    let states = world
        .get_resource::<AssetServer>()
        .and_then(|server| server.get_load_states(id));
    let Some((own, _, all)) = states else {
        return false;
    };
    // Bevy drops a texture that no material uses, and then has the whole file wait for it for ever.
    #[cfg(feature = "3d")]
    if let Ok(id) = id.try_typed::<Gltf>()
        && let Some(file) = world.resource::<Assets<Gltf>>().get(id)
        && own.is_loaded()
    {
        return (file.scenes.iter()).any(|scene| is_pending(scene.id().untyped(), world));
    }
    own.is_loading() || (own.is_loaded() && all.is_loading())
}

pub(super) fn forget_settled(world: &mut World) {
    world.try_resource_scope(|world, mut pending: Mut<Pending>| {
        pending.0.retain(|id| is_pending(*id, world))
    });
}

pub(crate) fn wait_for_files(world: &mut World) {
    /// A loader that never answers must not hang the game.
    const PATIENCE: Duration = Duration::from_secs(120);
    if !world.contains_resource::<WaitForFiles>() {
        return;
    }
    let start = Instant::now();
    while files_pending(world) {
        if start.elapsed() > PATIENCE {
            warn!(
                "some files have not loaded in {} s; frames no longer wait for them",
                PATIENCE.as_secs()
            );
            world.remove_resource::<WaitForFiles>();
            return;
        }
        thread::sleep(Duration::from_micros(200));
        scene::load_properties(world);
        handle_internal_asset_events(world);
    }
}
