//! What the 2D and the 3D simulation have in common.
//!
//! avian's two crates have the same names and share no types, so this module is compiled once under
//! each. Its parent says which crate `api` is, and supplies the little that differs.

mod attach;
mod bodies;
mod characters;
mod escape;
mod fitting;
mod footing;
pub(super) mod hooks;
mod placement;
mod pose;
mod probe;
mod sleep;
mod steering;
mod triggers;
mod unusable;

use bevy::prelude::*;
pub use hooks::add_collision_hooks;

use super::{
    Hooks, Pull, UNIT,
    api::{
        collider_tree::ColliderTreeSystems, dynamics::solver::SolverConfig,
        physics_transform::PhysicsTransformSystems, prelude::*,
    },
};
use crate::{AppMode, parts::MoversRewind, shapes::Reshape};

/// Where the parent module gives entities their forms.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Forming;

/// Where all of avian's components are derived. The parent module says when that is.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Deriving;

/// Marks a body that was derived, and not added by the game's own code.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
enum Derived {
    /// From an authored body.
    Body,
    /// For a collider that is under none, since avian lets things pass through such a collider, or that
    /// moves on the one that it is under.
    Anchor,
}

/// A collider that meets another.
#[derive(Clone, Copy)]
pub(super) struct Traveller<'a> {
    pub collider: &'a Collider,
    pub position: Position,
    pub rotation: Rotation,
    /// Relative to the other.
    pub velocity: LinearVelocity,
    /// Whether it ignores one-way edges.
    pub dropping: bool,
}

/// Adds the simulation, which steps only while `ready` holds.
pub(super) fn add<M>(app: &mut App, ready: impl SystemCondition<M> + Clone) {
    // A game that has set avian up by itself keeps its own settings.
    if !app.is_plugin_added::<PhysicsSchedulePlugin>() {
        let mut plugins = PhysicsPlugins::default()
            .with_length_unit(UNIT)
            .with_collision_hooks::<Hooks>()
            .build();
        // Both of avian's crates add this plugin of a third, and Bevy refuses a plugin twice.
        // Neither names it, so it is known by a component that comes with it.
        if app
            .world()
            .component_id::<TranslationHermiteEasing>()
            .is_some()
        {
            plugins = plugins.disable::<PhysicsInterpolationPlugin>();
        }
        // With one pass, a box that lands flat bounces askew and too low.
        let solver = SolverConfig {
            restitution_iterations: 4,
            ..default()
        };
        app.add_plugins(plugins)
            .insert_resource(solver)
            .add_systems(FixedFirst, pull.run_if(resource_exists_and_changed::<Pull>));
    } else if app.is_plugin_added::<NarrowPhasePlugin<Collider>>() {
        // It has no hooks of its own, and one-way edges need ours.
        add_collision_hooks::<()>(app);
    }
    crate::memory::keep_state::<super::Body>(app);
    for set in [
        PhysicsSystems::First,
        PhysicsSystems::Prepare,
        PhysicsSystems::StepSimulation,
        PhysicsSystems::Writeback,
    ] {
        let set = set
            .run_if(resource_equals(AppMode::Playing))
            .run_if(any_with_component::<Position>);
        app.configure_sets(FixedPostUpdate, set.run_if(ready.clone()));
    }
    app.init_resource::<Pull>()
        .init_resource::<characters::Strides>()
        .init_resource::<triggers::Starts>()
        .add_observer(bodies::halt)
        .add_observer(sleep::note_supports)
        .add_systems(
            SpawnScene,
            (bodies::derive, attach::anchor, attach::colliders)
                .chain()
                .after(Forming)
                .in_set(Deriving),
        )
        .configure_sets(SpawnScene, Forming.after(Reshape).in_set(Deriving));
    add_steps(app, ready);
}

/// Adds what runs around and within each step.
fn add_steps<M>(app: &mut App, ready: impl SystemCondition<M>) {
    use PhysicsTransformSystems::{PositionToTransform, Propagate, TransformToPosition};
    let playing = || resource_equals(AppMode::Playing);
    app.add_systems(
        RunFixedMainLoop,
        placement::follow_frame
            .after(MoversRewind)
            .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .run_if(playing()),
    )
    .add_systems(
        FixedPostUpdate,
        (
            unusable::switch_off.in_set(PhysicsSystems::First),
            (
                (
                    unusable::switch_off,
                    placement::read_transforms,
                    fitting::fit,
                )
                    .chain()
                    .after(Propagate)
                    .before(TransformToPosition),
                (
                    unusable::keep_at_origin,
                    placement::keep_poses,
                    sleep::wake,
                    triggers::note_starts,
                )
                    .chain()
                    .after(TransformToPosition),
            )
                .in_set(PhysicsSystems::Prepare),
            placement::write_transforms
                .in_set(PhysicsSystems::Writeback)
                .after(PositionToTransform),
            triggers::watch
                .in_set(PhysicsSystems::Last)
                .run_if(playing())
                .run_if(ready),
        ),
    )
    .add_systems(
        PhysicsSchedule,
        (
            // Only here are all colliders, and the trees that find them, as the solver will see them.
            (characters::drive, characters::begin_strides)
                .chain()
                .after(ColliderTreeSystems::UpdateAabbs)
                .before(BroadPhaseSystems::CollectCollisions),
            (characters::end_strides, fitting::carry)
                .chain()
                .after(PhysicsStepSystems::Solver)
                .before(PhysicsStepSystems::Sleeping),
        )
            .ambiguous_with_all(),
    );
}

fn pull(authored: Res<Pull>, mut gravity: ResMut<Gravity>) {
    gravity.0 = authored.acceleration.map(crate::physics::form::finite);
}
