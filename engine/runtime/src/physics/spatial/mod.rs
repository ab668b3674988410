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
mod hooks;
mod shell;
mod skin;

use api::prelude::*;
pub use avian::add_collision_hooks;
use avian3d as api;
use bevy::{app::SceneSpawnerSystems, prelude::*};
use hooks::Judge;

use super::{AwaitingModels, Gravity3d as Pull, RigidBody3d as Body, form::finite};
use crate::controllers::CharacterController3d as Character;

type Hooks = hooks::Contacts<'static, 'static>;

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

fn to_quat(rotation: &Rotation) -> Quat {
    rotation.0
}

fn from_quat(turn: Quat) -> Rotation {
    Rotation(turn)
}

fn widen_spin(spin: AngularVelocity) -> Vec3 {
    spin.0
}

fn narrow_spin(spin: Vec3) -> AngularVelocity {
    AngularVelocity(spin)
}

fn spin(body: &Body) -> AngularVelocity {
    AngularVelocity(body.angular_velocity.map(finite))
}

pub(super) fn add(app: &mut App) {
    avian::add(app, |awaiting: Res<AwaitingModels>| !awaiting.0);
    // A model has its colliders in the frame in which it appears. A long frame later, its rider is in it.
    app.configure_sets(
        SpawnScene,
        avian::Deriving.after(SceneSpawnerSystems::WorldInstanceSpawn),
    )
    .add_systems(SpawnScene, forms::derive.in_set(avian::Forming))
    .add_systems(
        RunFixedMainLoop,
        forms::await_models.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
    );
}
