//! Bodies, colliders and triggers in 2D and 3D, simulated by avian.
//!
//! The components here hold what a person authors. avian's own are derived from them on the same
//! entity, so game code reads velocities, applies forces and casts rays as avian documents. The cargo
//! features `physics_2d` and `physics_3d` each bring one simulation; without it, its components do nothing.
#![cfg_attr(
    not(all(feature = "physics_2d", feature = "physics_3d")),
    allow(dead_code, unused, reason = "what only the missing simulation reads")
)]

mod body;
mod collider;
#[cfg(feature = "physics_2d")]
mod flat;
mod form;
mod gravity;
mod layers;
#[cfg(feature = "physics_3d")]
mod spatial;
mod surface;
mod trigger;

#[cfg(feature = "physics_2d")]
pub use avian2d;
#[cfg(feature = "physics_3d")]
pub use avian3d;
use bevy::{prelude::*, time::TimeUpdateStrategy};
pub use body::{BodyKind, RigidBody2d, RigidBody3d};
pub use collider::{Collider2d, Collider3d, ColliderShape2d, ColliderShape3d, CollisionSettings};
#[cfg(feature = "physics_2d")]
pub use flat::add_collision_hooks as add_collision_hooks_2d;
pub use gravity::{Gravity2d, Gravity3d};
pub use layers::PhysicsLayers;
#[cfg(feature = "physics_3d")]
pub use spatial::add_collision_hooks as add_collision_hooks_3d;
pub use trigger::{Occupants, TriggerEntered, TriggerLeft, TriggerVolume};

use crate::AppMode;

/// Lets a body fall through one-way edges for as long as it has this.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(storage = "SparseSet")]
pub struct DropThrough;

/// While this exists, 2D colliders stay as they are. They catch up with their shapes when it is removed.
#[derive(Resource)]
#[doc(hidden)]
pub struct CollidersWait;

/// Whether a collider waits for its model. Until it has that, nothing moves, or it would fall through the floor.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct AwaitingModels(pub bool);

/// Whether frames fall between steps. With a fixed clock they do not, and easing would only show each step late.
pub(crate) fn frames_vary(clock: Option<&TimeUpdateStrategy>) -> bool {
    matches!(clock, None | Some(TimeUpdateStrategy::Automatic))
}

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(60.0))
        .init_resource::<PhysicsLayers>()
        .init_resource::<AwaitingModels>()
        .init_resource::<trigger::Signals>()
        .add_message::<TriggerEntered>()
        .add_message::<TriggerLeft>()
        .add_systems(
            RunFixedMainLoop,
            trigger::show_occupied
                .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
                .run_if(resource_equals(AppMode::Playing)),
        );
    crate::memory::keep_state::<TriggerVolume>(app);
    crate::memory::keep_state::<crate::shapes::WorldShapeTrigger>(app);
    #[cfg(feature = "physics_2d")]
    flat::add(app);
    #[cfg(feature = "physics_3d")]
    spatial::add(app);
}
