//! Showing physics each `Mover` where it is at the time of each step.
//!
//! A mover goes on once a frame, after the steps of that frame. Physics would see it late and in jerks, so for
//! the length of the fixed loop its transform is where the path will have it as each step ends.

use bevy::{ecs::query::QueryData, prelude::*, time::TimeUpdateStrategy};

use super::{
    Mover, Parts,
    mover::{Journey, along},
};
use crate::{
    AppMode, Authored, DunlinSystems, Modules,
    assets::WaitForFiles,
    physics::{AwaitingModels, BodyKind, RigidBody2d, RigidBody3d, frames_vary},
};

/// How much faster it goes for physics after a change to its inputs, which no step could foresee.
const CATCH_UP: f32 = 1.05;
/// It is put where it belongs if it would take longer than this many seconds to get there.
const LONGEST_CHASE: f32 = 0.5;

/// Where the movers are put back to where the last step had them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MoversRewind;

pub(super) fn plugin(app: &mut App) {
    let running =
        || resource_equals(AppMode::Playing).and_then(Modules::has_joined::<Parts<Mover>>);
    app.add_systems(
        RunFixedMainLoop,
        (
            rewind
                .in_set(MoversRewind)
                .after(DunlinSystems::Modules)
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            put_back.after(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
            .run_if(running()),
    )
    .add_systems(FixedPreUpdate, step.run_if(running()).run_if(not(is_held)));
}

/// Whether physics waits for a model while time goes on. A platform then waits too, or it would leave its rider.
pub(super) fn is_held(world: &World) -> bool {
    world.get_resource::<AwaitingModels>() == Some(&AwaitingModels(true))
        && !world.contains_resource::<WaitForFiles>()
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Moving {
    mover: &'static Mover,
    journey: &'static mut Journey,
    transform: &'static mut Transform,
    authored: Option<&'static Authored>,
    bodies: (Option<&'static RigidBody2d>, Option<&'static RigidBody3d>),
}

impl MovingItem<'_, '_> {
    /// A dynamic body has a velocity of its own, and its path goes along with it.
    fn is_dynamic(&self) -> bool {
        let (flat, spatial) = self.bodies;
        [flat.map(|body| body.kind), spatial.map(|body| body.kind)]
            .contains(&Some(BodyKind::Dynamic))
    }

    fn simulated(&self) -> Option<Vec3> {
        let way = self.journey.simulated.filter(|_| !self.is_dynamic())?;
        Some(self.transform.rotation * way).filter(|way| way.is_finite())
    }

    fn put(&mut self, way: Vec3) {
        self.journey.put(&mut self.transform, way, self.authored);
    }
}

fn rewind(mut movers: Query<Moving>) {
    for mut moving in &mut movers {
        if let Some(way) = moving.simulated() {
            moving.put(way);
        }
    }
}

fn step(
    mut movers: Query<Moving>,
    (frame, fixed): (Res<Time<Virtual>>, Res<Time<Fixed>>),
    clock: Option<Res<TimeUpdateStrategy>>,
) {
    let seconds = fixed.delta_secs();
    // An eased rider is drawn a step late, so the mover that carries it is a step early.
    let early = if frames_vary(clock.as_deref()) {
        seconds
    } else {
        0.0
    };
    let since_last_frame = frame.delta().saturating_sub(fixed.overstep()).as_secs_f32();
    for mut moving in movers.iter_mut().filter(|moving| !moving.is_dynamic()) {
        let (points, length) = moving.mover.route(&moving.transform);
        let mut ahead = *moving.journey;
        ahead.advance(moving.mover, length, since_last_frame + early);
        let [drawn, goal] = [moving.journey.distance, ahead.distance].map(|at| along(&points, at));
        let simulated = moving.simulated();
        if !goal.is_finite() || simulated.is_none() && goal == drawn {
            continue;
        }
        if moving.mover.speed > 0.0 {
            moving.journey.pace = moving.mover.speed;
        }
        let (from, pace) = (simulated.unwrap_or(drawn), moving.journey.pace);
        let way = if from.distance(goal) < pace * LONGEST_CHASE {
            from.move_towards(goal, pace * CATCH_UP * seconds)
        } else {
            goal
        };
        moving.put(way);
        let is_at_rest = way == drawn && goal == drawn;
        moving.journey.simulated = (!is_at_rest).then(|| moving.transform.rotation.inverse() * way);
    }
}

fn put_back(mut movers: Query<Moving>) {
    for mut moving in &mut movers {
        if moving.simulated().is_some() {
            let (points, _) = moving.mover.route(&moving.transform);
            let drawn = along(&points, moving.journey.distance);
            if drawn.is_finite() {
                moving.put(drawn);
            }
        }
    }
}
