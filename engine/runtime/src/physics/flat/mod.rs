//! The 2D simulation.

#[path = "../avian/mod.rs"]
mod avian;
mod forms;
mod hooks;
mod terrain;

use api::prelude::*;
pub use avian::add_collision_hooks;
use avian2d as api;
use bevy::prelude::*;
use hooks::Judge;

use super::{Gravity2d as Pull, RigidBody2d as Body, form::finite};
use crate::controllers::CharacterController2d as Character;

type Hooks = hooks::Contacts<'static, 'static>;

/// The length of a metre.
const UNIT: f32 = 100.0;
/// The axes that are simulated.
const AXES: Vec3 = Vec3::new(1.0, 1.0, 0.0);

fn widen(vector: Vec2) -> Vec3 {
    vector.extend(0.0)
}

fn narrow(vector: Vec3) -> Vec2 {
    vector.truncate()
}

fn turn(rotation: &Rotation) -> f32 {
    rotation.as_radians()
}

fn to_quat(rotation: &Rotation) -> Quat {
    Quat::from_rotation_z(rotation.as_radians())
}

fn from_quat(turn: Quat) -> Rotation {
    Rotation::radians(2.0 * ops::atan2(turn.z, turn.w))
}

fn widen_spin(spin: AngularVelocity) -> Vec3 {
    Vec3::Z * spin.0
}

fn narrow_spin(spin: Vec3) -> AngularVelocity {
    AngularVelocity(spin.z)
}

/// In 2D no collider is hollow.
mod shell {
    use super::*;

    pub(super) fn holds(
        _: &Collider,
        _: &Position,
        _: &Rotation,
        _: Vec3,
        _: Option<Vec3>,
    ) -> bool {
        false
    }
}

fn spin(body: &Body) -> AngularVelocity {
    AngularVelocity(finite(body.angular_velocity))
}

pub(super) fn add(app: &mut App) {
    avian::add(app, || true);
    app.configure_sets(
        SpawnScene,
        avian::Deriving.in_set(crate::DunlinSystems::Derive),
    )
    .add_systems(
        SpawnScene,
        (forms::derive, terrain::derive)
            .in_set(avian::Forming)
            .run_if(not(resource_exists::<super::CollidersWait>)),
    );
}
