//! Spawning the scenes that are asked for, and keeping them up to date.

use bevy::{
    asset::LoadState,
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use dunlin_data::{
    AssetPath,
    resolve::{Affected, Library},
};

use super::{
    DunlinScene, DunlinSceneRoot, PrefabInstance, SceneEntities, SceneFailed, SceneReady,
    SpawnBudget, asset::Content, load_properties, properties::PropertyFiles, shelf::Shelf,
};
use crate::{
    Mirror, Properties,
    assets::{failure_cause, project_path, wait_for_files},
    mirror::Root,
};

/// The roots whose scenes are not yet spawned, in the order in which they asked.
#[derive(Resource, Default)]
pub(super) struct Requests {
    waiting: Vec<Entity>,
    /// Those that have been told of a failure. They spawn if their file is mended.
    failed: Vec<Entity>,
}

/// A scene that is partly spawned.
#[derive(Component)]
struct Spawning(SceneEntities);

pub(super) fn requested(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut requests) = world.get_resource_mut::<Requests>() {
        requests.waiting.push(context.entity);
    }
}

pub(super) fn withdrawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        let spawned = world.get_entity_mut(entity).ok().and_then(|mut root| {
            root.take::<SceneEntities>()
                .or_else(|| Some(root.take::<Spawning>()?.0))
        });
        if let Some(spawned) = spawned {
            spawned.despawn(world);
        }
    });
}

/// What a root asks for, unless it has that already.
fn wanted(world: &World, root: Entity) -> Option<AssetId<DunlinScene>> {
    let root = world
        .get_entity(root)
        .ok()
        .filter(|root| !root.contains::<SceneEntities>() && !root.contains::<Spawning>())?;
    root.get::<PrefabInstance>()
        .map(|prefab| prefab.0.id())
        .or_else(|| Some(root.get::<DunlinSceneRoot>()?.0.id()))
}

fn waiting(world: &World) -> impl Iterator<Item = AssetId<DunlinScene>> {
    let requests = world.get_resource::<Requests>().into_iter();
    requests
        .flat_map(|requests| &requests.waiting)
        .filter_map(|root| wanted(world, *root))
}

pub(crate) fn is_waiting(world: &World) -> bool {
    waiting(world).next().is_some()
}

pub(crate) fn files_pending(world: &World) -> bool {
    world
        .get_resource::<PropertyFiles>()
        .is_some_and(|files| files.is_loading(world))
        || waiting(world).any(|id| DunlinScene::with_prefabs(id, world).is_none())
}

pub(crate) fn run(world: &mut World) {
    if !world.contains_resource::<Shelf>() && is_waiting(world) {
        PropertyFiles::search(world);
        world.init_resource::<Shelf>();
    }
    wait_for_files(world);
    load_properties(world);
    world.try_resource_scope(|world, mut shelf: Mut<Shelf>| {
        shelf.follow(world);
        if !shelf.take_properties(world) {
            return;
        }
        let ready = sort_requests(world, &mut shelf);
        shelf.check(world);
        Properties::publish(&shelf.library, world);
        let changes = shelf.library.take_changes();
        let spawning: Vec<_> = world
            .query::<(Entity, &Spawning)>()
            .iter(world)
            .map(|(root, partial)| (root, partial.0.path.clone()))
            .collect();
        for (root, path) in spawning {
            // What has changed can only be applied to a scene that is whole.
            let changed = !changes.is_empty()
                && shelf.library.affected(&path, &changes) != Affected::Entities(default());
            if let Some(Spawning(partial)) = world
                .get_entity_mut(root)
                .ok()
                .and_then(|mut root| root.take())
            {
                let budget = if changed {
                    usize::MAX
                } else {
                    budget(world, root)
                };
                advance(world, &shelf.library, root, partial, budget);
            }
        }
        if !changes.is_empty() {
            let roots: Vec<_> = world
                .query::<(Entity, &SceneEntities)>()
                .iter(world)
                .map(|(root, spawned)| (root, spawned.path.clone()))
                .collect();
            for (root, path) in roots {
                refresh(
                    world,
                    &shelf.library,
                    root,
                    &path,
                    &shelf.library.affected(&path, &changes),
                );
            }
        }
        for (root, (path, content)) in ready {
            spawn(world, &shelf.library, root, path, content);
        }
    });
}

/// Shelves the scenes that have loaded, and returns the roots that they are for.
fn sort_requests(world: &mut World, shelf: &mut Shelf) -> Vec<(Entity, (AssetPath, Content))> {
    let Requests { waiting, failed } = std::mem::take(&mut *world.resource_mut::<Requests>());
    let mut ready = Vec::new();
    for (root, told) in failed
        .into_iter()
        .map(|root| (root, true))
        .chain(waiting.into_iter().map(|root| (root, false)))
    {
        let Some(id) = wanted(world, root) else {
            continue;
        };
        let outcome = DunlinScene::with_prefabs(id, world).map(|scenes| {
            scenes
                .iter()
                .for_each(|(id, asset)| shelf.shelve(*id, asset));
            match scenes.first() {
                Some((_, asset))
                    if world.get::<PrefabInstance>(root).is_some() && !asset.is_prefab() =>
                {
                    Err(format!(
                        "assets/{} is not a prefab, since it does not have exactly one top entity",
                        asset.path
                    ))
                }
                Some((_, asset)) => Ok((asset.path.clone(), asset.content.clone())),
                None => Err(failure(world.resource(), id)),
            }
        });
        let mut requests = world.resource_mut::<Requests>();
        match outcome {
            Some(Ok(scene)) => ready.push((root, scene)),
            None if !told => requests.waiting.push(root),
            Some(Err(message)) if !told => {
                requests.failed.push(root);
                error!("{message}");
                world.trigger(SceneFailed {
                    entity: root,
                    message,
                });
            }
            _ => requests.failed.push(root),
        }
    }
    ready
}

fn failure(server: &AssetServer, id: AssetId<DunlinScene>) -> String {
    match (
        server.load_state(id),
        server.get_path(id).and_then(|path| project_path(&path)),
    ) {
        (LoadState::Failed(error), Some(path)) => failure_cause(&error).in_asset(&path).to_string(),
        _ => "a scene was asked for with a handle that names no file".to_owned(),
    }
}

fn spawn(world: &mut World, library: &Library, root: Entity, path: AssetPath, content: Content) {
    if wanted(world, root).is_none() {
        return;
    }
    let entity = world.entity(root);
    let place = if entity.contains::<PrefabInstance>() {
        Root::adopting(entity)
    } else {
        Root::above(root)
    };
    if let Some(scene) = SceneEntities::reserve(world, library, place, path, content) {
        advance(world, library, root, scene, budget(world, root));
    }
}

/// Spawning runs twice in a frame, so each run takes half.
fn budget(world: &World, root: Entity) -> usize {
    world
        .get::<SpawnBudget>(root)
        .map_or(usize::MAX, |budget| budget.0.div_ceil(2).max(1))
}

fn advance(
    world: &mut World,
    library: &Library,
    root: Entity,
    mut scene: SceneEntities,
    budget: usize,
) {
    let asked = wanted(world, root);
    let done = scene.resume(world, library, budget);
    // An observer of one of the scene's components may have changed its mind about the root.
    if asked.is_none() || wanted(world, root) != asked {
        scene.despawn(world);
    } else if done {
        world.entity_mut(root).insert(scene);
        world.trigger(SceneReady { entity: root });
        world.flush();
    } else {
        world.entity_mut(root).insert(Spawning(scene));
    }
}

fn refresh(
    world: &mut World,
    library: &Library,
    root: Entity,
    path: &AssetPath,
    affected: &Affected,
) {
    if matches!(affected, Affected::Entities(ids) if ids.is_empty()) {
        return;
    }
    fn mirror(world: &mut World, root: Entity) -> Option<&mut Mirror> {
        world.get_mut::<SceneEntities>(root)?.into_inner().mirror()
    }
    let (Some(view), Some(place)) = (library.view(path), mirror(world, root)) else {
        return;
    };
    let mut taken = std::mem::replace(place, Mirror::new(root));
    taken.sync(world, view, affected);
    match mirror(world, root) {
        Some(place) => *place = taken,
        None => taken.despawn(world),
    }
}
