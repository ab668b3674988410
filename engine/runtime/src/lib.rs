//! Dunlin's game runtime: scenes as Bevy assets, made of ordinary Bevy components.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use dunlin_engine::prelude::*;
//!
//! /// Turns the entity about its own y axis.
//! #[derive(Component, Reflect, Default)]
//! #[reflect(Component, Default)]
//! struct Spin {
//!     speed: f32,
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, DunlinPlugin::default()))
//!     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
//!         commands.spawn(DunlinSceneRoot(assets.load("main.scene.ron")));
//!     })
//!     .run();
//! ```
//!
//! The pipeline, in order:
//!
//! 1. The schema describes the reflected components and their [`attributes`], for the editor and the resolver.
//! 2. A [`DunlinScene`] is loaded, with its prefabs and the project's properties.
//! 3. The resolver of [`dunlin_data`] works out each entity's components.
//! 4. A mirror makes the world agree with that, and again after each change.
//! 5. The built-in [`components`] derive their meshes, materials and sounds.
//!
//! The editor's viewport uses the last two steps as they are. This crate knows nothing of the editor.
//!
//! A game may rely on every item that these pages show. The hidden ones are there for Dunlin's own editor
//! and player, and may change in any release.
//!
//! The cargo feature `3d` brings Bevy's 3D renderer, and the components that need it.
#![cfg_attr(
    not(feature = "3d"),
    allow(dead_code, unused_imports, reason = "what only 3D uses")
)]

pub mod animation;
mod assets;
pub mod attributes;
pub mod components;
pub mod controllers;
pub mod flow;
mod guard;
mod headless;
pub mod input;
#[doc(hidden)]
pub mod live;
pub mod memory;
mod mirror;
mod modules;
pub mod parts;
pub mod physics;
mod plugin;
mod property;
mod reflect;
mod resources;
pub mod rooms;
mod scene;
#[doc(hidden)]
pub mod schema;
pub mod shapes;
pub mod sound;
mod stock;
pub mod tiles;
pub mod ui;
mod weak;

pub use assets::{AssetProblem, is_loading};
#[doc(hidden)]
pub use assets::{ImageFilters, Loaders, bevy_path, reload_asset};
pub use headless::{headless, lockstep};
#[doc(hidden)]
pub use mirror::Mirror;
pub use mirror::{Authored, dump};
pub use modules::{
    Activated, Deactivated, Managed, Module, Modules, ModulesAppExt, NextAppMode, Priorities,
};
pub use plugin::{AppMode, DunlinPlugin, DunlinSystems};
pub use property::{FromParameter, Parameters, Properties, PropertyComponents, PropertyLink};
#[doc(hidden)]
pub use resources::ProjectResources;
#[doc(hidden)]
pub use scene::scene_cut_short;
pub use scene::{
    DunlinScene, DunlinSceneRoot, PrefabInstance, SceneEntities, SceneFailed, SceneReady,
    SpawnBudget,
};
pub use weak::WeakEntity;

/// What game code uses.
pub mod prelude {
    pub use dunlin_data::{AssetKind, schema::Wider};

    pub use crate::{
        Activated, AppMode, Authored, Deactivated, DunlinPlugin, DunlinScene, DunlinSceneRoot,
        DunlinSystems, Managed, Module, Modules, ModulesAppExt, NextAppMode, Parameters,
        PrefabInstance, Priorities, Properties, PropertyComponents, PropertyLink, SceneEntities,
        SceneFailed, SceneReady, WeakEntity,
        attributes::{
            AssetOf, Dimension, FactoryKey, FieldHandle, FoldedField, FormerName, FormerNames,
            HiddenField, InputField, LinearImage, Migrations, MultilineText, OutputField,
            PropertyOf, ReadOnlyField, ValueRange,
        },
        controllers::{CharacterInput, CharacterState, FollowCamera},
        physics::{TriggerEntered, TriggerLeft},
        shapes::{ShapeChanged, ShapeGeometry, WorldShape},
    };
}
