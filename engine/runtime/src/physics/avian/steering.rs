//! Turning the movement of a transform into a velocity.
//!
//! A transform may move once a frame or once a step, and frames fall anywhere between steps. So a body
//! trails its transform by the time that the steps have yet to cover, and its speed is even at any frame rate.

use bevy::prelude::*;

use super::{super::UNIT, pose::Pose};

/// What leaves rest faster than this, in lengths and in radians a second, has been teleported.
const FASTEST_START: Vec2 = Vec2::new(10.0 * UNIT, 15.0);
/// How much faster a body goes while a long frame has left it behind.
const CATCH_UP: f32 = 1.1;
/// The longest that a body trails its transform, in seconds.
const LONGEST_LAG: f32 = 0.5;

/// A linear and an angular velocity.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

/// When a transform is looked at.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The time that its movement since the last look took.
    pub seconds: f32,
    /// The start of this frame, and its length.
    pub now: f64,
    pub frame: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Movement {
    None,
    Smooth,
    Teleport,
}

/// Where a body's transform is, and how it has been moving.
#[derive(Default)]
pub(super) struct Track {
    pub drawn: Pose,
    /// Its linear and angular speed when it last moved, and when that was.
    speed: Vec2,
    moved_at: f64,
    /// The time in which the body is to reach `drawn`.
    lag: f32,
}

impl Track {
    pub fn at(drawn: Pose) -> Self {
        Self { drawn, ..default() }
    }

    /// Notes where the transform is now. `expected` is a speed that is no teleport even from rest.
    pub fn observe(
        &mut self,
        drawn: Pose,
        sample: Sample,
        expected: impl FnOnce() -> f32,
    ) -> Movement {
        let distance = drawn.translation.distance(self.drawn.translation);
        let way = Vec2::new(distance, self.drawn.turn_to(&drawn).length());
        let rounding = Vec2::new(1e-5 * UNIT + 4e-7 * drawn.translation.length(), 1e-5);
        if way.cmple(rounding).all() {
            return Movement::None;
        }
        let seconds = sample.seconds.max(1.0 / 60.0);
        let was_moving = sample.now - self.moved_at <= 2.5 * f64::from(seconds.max(sample.frame));
        let before = if was_moving { self.speed } else { Vec2::ZERO };
        // A long frame does not make a long jump smooth.
        let most = FASTEST_START * seconds.min(0.05) + 2.0 * before * seconds;
        (self.drawn, self.speed, self.moved_at) = (drawn, way / seconds, sample.now);
        if way.y <= most.y && (way.x <= most.x || way.x <= most.x + expected() * seconds) {
            Movement::Smooth
        } else {
            self.lag = 0.0;
            Movement::Teleport
        }
    }

    /// The last movement took a frame of this length, which the steps have yet to cover.
    pub fn trail(&mut self, seconds: f32) {
        self.lag = (self.lag + seconds).min(LONGEST_LAG);
    }

    /// Where a body that is at `pose` is to be after a step. The steps of this frame cover `left` after it.
    pub fn advance(&mut self, pose: &Pose, step: f32, left: f32) -> Pose {
        let is_behind = self.lag > 2.0 * step + left;
        let covered = if is_behind { step * CATCH_UP } else { step };
        let share = covered / self.lag.max(covered);
        self.lag = (self.lag - covered).max(0.0);
        pose.lerp(&self.drawn, if share > 0.999 { 1.0 } else { share })
    }
}

impl Velocity {
    /// What takes a body from one pose to another. avian turns it about its centre of mass.
    pub fn between(from: &Pose, to: &Pose, centre: Vec3, seconds: f32) -> Self {
        let swing = to.rotation * centre - from.rotation * centre;
        Self {
            linear: (to.translation - from.translation + swing) / seconds,
            angular: from.turn_to(to) / seconds,
        }
    }

    /// The parts of `self` that differ from `before`, and the others from `unchanged`.
    pub fn changed_or(self, before: Self, unchanged: Self) -> Self {
        let pick = |now: Vec3, before, unchanged| Vec3::select(now.cmpeq(before), unchanged, now);
        Self {
            linear: pick(self.linear, before.linear, unchanged.linear),
            angular: pick(self.angular, before.angular, unchanged.angular),
        }
    }
}
