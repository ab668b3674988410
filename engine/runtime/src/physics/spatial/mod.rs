//! The 3D simulation.

#[cfg_attr(
    feature = "physics_2d",
    expect(
        clippy::duplicate_mod,
        reason = "it is compiled against each of avian's crates"
    )
)]
#[path = "../avian/mod.rs"]
mod avian;
mod forms;

use api::prelude::*;
pub use avian::add_collision_hooks;
use avian3d as api;
use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Gravity3d as Pull, RigidBody3d as Body, form::finite, surface::Verdict};
use crate::controllers::CharacterController3d as Character;

type Hooks = ();

/// The length of a metre.
const UNIT: f32 = 1.0;
/// The axes that are simulated.
const AXES: Vec3 = Vec3::ONE;

fn widen(vector: Vec3) -> Vec3 {
    vector
}

fn narrow(vector: Vec3) -> Vec3 {
    vector
}

fn turn(rotation: &Rotation) -> Quat {
    rotation.0
}

fn spin(body: &Body) -> AngularVelocity {
    AngularVelocity(body.angular_velocity.map(finite))
}

/// In 3D a collider is the same all over, so every contact counts.
#[derive(SystemParam)]
struct Judge {}

impl Judge {
    fn contact(
        &self,
        _: Entity,
        _: &ContactPoint,
        _: Vec3,
        _: &avian::Traveller,
        _: f32,
    ) -> Verdict {
        Verdict::Block(None)
    }
}

pub(super) fn add(app: &mut App) {
    avian::add(app, forms::have_meshes);
    app.add_systems(
        SpawnScene,
        forms::derive
            .in_set(avian::Forming)
            .after(crate::components::Meshing),
    );
}
