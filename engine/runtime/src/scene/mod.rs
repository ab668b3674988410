//! Scenes as Bevy assets, and the components that spawn them.

mod asset;
mod contents;
mod edits;
mod entities;
mod faults;
mod properties;
mod safe_values;
mod shelf;
mod spawn;

pub use asset::DunlinScene;
use bevy::prelude::*;
pub(crate) use contents::{places, spawn_one};
pub(crate) use edits::{put_entities, put_property, replace_scene};
pub use entities::SceneEntities;
pub use faults::scene_cut_short;
pub(crate) use properties::load_properties;
pub(crate) use spawn::{files_pending, is_waiting, run as spawn_now};

use crate::{DunlinSystems, Properties};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(safe_values::plugin)
        .init_asset::<DunlinScene>()
        .register_asset_loader(asset::SceneLoader)
        .init_asset::<properties::PropertyAsset>()
        .register_asset_loader(properties::PropertyLoader)
        .init_resource::<Properties>()
        .init_resource::<spawn::Requests>()
        .add_systems(PreUpdate, spawn::run.in_set(DunlinSystems::Spawn))
        .add_systems(SpawnScene, spawn::run.in_set(DunlinSystems::Spawn));
}

/// Spawns a scene's entities as children of this one, once it has loaded.
///
/// They go when this entity is despawned, and when the component is removed or replaced. If Bevy watches
/// for changes, an edit to the scene, a prefab or a property changes just the components that it reaches.
#[derive(Component, Clone, Debug, Default)]
#[component(immutable, on_insert = spawn::requested, on_discard = spawn::withdrawn)]
#[require(Transform, Visibility)]
pub struct DunlinSceneRoot(pub Handle<DunlinScene>);

/// Beside a [`DunlinSceneRoot`], spreads its spawning over frames: about this many entities in each.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpawnBudget(pub usize);

/// Makes this entity the root of a prefab, once that has loaded.
///
/// The components that the entity has by then are kept in place of the prefab's.
///
/// ```
/// # use bevy::prelude::*;
/// # use dunlin_engine::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// #[reflect(Component, Default)]
/// struct Gun {
///     bullet: Handle<DunlinScene>,
/// }
///
/// fn fire(guns: Query<(&Gun, &Transform)>, mut commands: Commands) {
///     for (gun, place) in &guns {
///         commands.spawn((PrefabInstance(gun.bullet.clone()), *place));
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default)]
#[component(immutable, on_insert = spawn::requested, on_discard = spawn::withdrawn)]
pub struct PrefabInstance(pub Handle<DunlinScene>);

/// Every entity of a scene or prefab has been spawned. Images and models may still be loading.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SceneReady {
    /// The root.
    pub entity: Entity,
}

/// A scene or prefab cannot be spawned. It still spawns if its file is mended and reloaded.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SceneFailed {
    /// The root.
    pub entity: Entity,
    /// The file and the cause.
    pub message: String,
}
