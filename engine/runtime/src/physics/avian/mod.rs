//! What the 2D and the 3D simulation have in common.
//!
//! avian's two crates have the same names and share no types, so this module is compiled once under
//! each. Its parent says which crate `api` is, and supplies the little that differs.

mod attach;
mod bodies;
mod characters;
pub(super) mod hooks;
mod placement;
mod sleep;
mod triggers;
mod unusable;

use bevy::{prelude::*, time::TimeUpdateStrategy};
pub use hooks::add_collision_hooks;

use super::{
    Hooks, Pull, UNIT,
    api::{dynamics::solver::SolverConfig, physics_transform::PhysicsTransformSystems, prelude::*},
};
use crate::{AppMode, DunlinSystems, shapes::Reshape};

/// Where the parent module gives entities their forms.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Forming;

/// Marks a body that was derived, and not added by the game's own code.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
enum Derived {
    /// From an authored body.
    Body,
    /// For a collider that is under none, since avian lets things pass through such a collider.
    Anchor,
}

/// A collider that meets another.
#[derive(Clone, Copy)]
pub(super) struct Traveller<'a> {
    pub collider: &'a Collider,
    pub position: Position,
    pub rotation: Rotation,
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
        .init_resource::<placement::Held>()
        .add_observer(bodies::halt)
        .add_systems(
            SpawnScene,
            (bodies::derive, attach::anchor, attach::colliders)
                .chain()
                .after(Forming)
                .in_set(DunlinSystems::Derive),
        )
        .configure_sets(
            SpawnScene,
            Forming.after(Reshape).in_set(DunlinSystems::Derive),
        )
        .add_systems(
            FixedPostUpdate,
            (
                (unusable::switch_off, (characters::drive, sleep::wake))
                    .chain()
                    .in_set(PhysicsSystems::First),
                (
                    unusable::switch_off.before(PhysicsTransformSystems::TransformToPosition),
                    unusable::keep_at_origin.after(PhysicsTransformSystems::TransformToPosition),
                )
                    .after(PhysicsTransformSystems::Propagate)
                    .in_set(PhysicsSystems::Prepare),
                placement::fit
                    .after(PhysicsSystems::Prepare)
                    .before(PhysicsSystems::StepSimulation)
                    .run_if(resource_equals(AppMode::Playing)),
                placement::hold
                    .in_set(PhysicsSystems::Writeback)
                    .before(PhysicsTransformSystems::PositionToTransform),
                placement::restore
                    .in_set(PhysicsSystems::Writeback)
                    .after(PhysicsTransformSystems::PositionToTransform),
                triggers::watch
                    .in_set(PhysicsSystems::Last)
                    .run_if(resource_equals(AppMode::Playing)),
            ),
        );
}

fn pull(authored: Res<Pull>, mut gravity: ResMut<Gravity>) {
    gravity.0 = authored.acceleration.map(crate::physics::form::finite);
}

/// Whether frames fall between steps. With a fixed clock they do not, and easing would only show each step late.
fn frames_vary(clock: Option<&TimeUpdateStrategy>) -> bool {
    matches!(clock, None | Some(TimeUpdateStrategy::Automatic))
}
