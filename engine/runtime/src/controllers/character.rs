//! The settings of the stock characters.

use bevy::prelude::*;

use super::{CharacterInput, CharacterState, motion::Gait};
use crate::{
    attributes::{Dimension, FactoryKey, ValueRange},
    physics::{Collider2d, Collider3d, ColliderShape2d, ColliderShape3d, RigidBody2d, RigidBody3d},
};

macro_rules! controller {
    (
        $(#[$doc:meta])* $name:ident, $key:literal, $body:ident, $collider:ident($shape:expr),
        speed: $speed:literal, acceleration: $acceleration:literal, air: $air:literal, jump: $jump:literal, fall: $fall:literal, step: $step:literal,
        $($(#[$($attribute:tt)*])* $extra:ident: $type:ty = $start:literal,)*
    ) => {
        $(#[$doc])*
        #[derive(Component, Reflect, Clone, Debug, PartialEq)]
        #[reflect(Component, Default, @FactoryKey::new($key).category("Controllers"))]
        #[require(
            CharacterInput,
            CharacterState,
            $body = $body { lock_rotation: true, gravity_scale: 2.5, ..default() },
            $collider = $collider { shape: $shape, ..default() }
        )]
        pub struct $name {
            /// How fast it runs.
            #[reflect(@Dimension::Speed, @ValueRange::at_least(0))]
            pub speed: f32,
            /// How quickly it starts and stops on plain ground. Ice lessens this.
            #[reflect(@Dimension::Acceleration, @ValueRange::at_least(0))]
            pub acceleration: f32,
            /// How quickly it steers in the air.
            #[reflect(@Dimension::Acceleration, @ValueRange::at_least(0))]
            pub air_acceleration: f32,
            /// The steepest ground that it can stand on.
            #[reflect(@Dimension::Angle, @ValueRange::new(0, 85f64.to_radians()))]
            pub max_slope: f32,
            /// The highest step that it walks up and down, but no more than a third of its own height.
            #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
            pub step_height: f32,
            /// How high it jumps if the button is held.
            #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
            pub jump_height: f32,
            /// The share of its rising speed that it keeps when the button is let go: 1 makes every jump full.
            #[reflect(@ValueRange::new(0, 1))]
            pub jump_cut: f32,
            /// How long after running off a ledge it can still jump.
            #[reflect(@Dimension::Time, @ValueRange::at_least(0))]
            pub coyote_time: f32,
            /// How long before landing a press of the button still counts.
            #[reflect(@Dimension::Time, @ValueRange::at_least(0))]
            pub jump_buffer: f32,
            /// The fastest that it falls.
            #[reflect(@Dimension::Speed, @ValueRange::at_least(0))]
            pub max_fall_speed: f32,
            $($(#[$($attribute)*])* pub $extra: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    speed: $speed,
                    acceleration: $acceleration,
                    air_acceleration: $air,
                    max_slope: 50f32.to_radians(),
                    step_height: $step,
                    jump_height: $jump,
                    jump_cut: 0.45,
                    coyote_time: 0.1,
                    jump_buffer: 0.1,
                    max_fall_speed: $fall,
                    $($extra: $start,)*
                }
            }
        }

        impl $name {
            pub(crate) fn gait(&self, metre: f32, height: f32) -> Gait {
                Gait {
                    metre,
                    speed: self.speed.max(0.0),
                    acceleration: self.acceleration.max(0.0),
                    air_acceleration: self.air_acceleration.max(0.0),
                    level: self.max_slope.cos().max(0.08),
                    step_height: self.step_height.max(0.0).min(height / 3.0),
                    jump_height: self.jump_height.max(0.0),
                    jump_cut: self.jump_cut,
                    coyote_time: self.coyote_time,
                    jump_buffer: self.jump_buffer,
                    max_fall_speed: self.max_fall_speed,
                }
            }
        }
    };
}

controller! {
    /// Runs and jumps in 2D, by the actions left, right and jump. Down with jump drops through a one-way edge.
    CharacterController2d, "dunlin.CharacterController2d", RigidBody2d, Collider2d(ColliderShape2d::PERSON),
    speed: 320.0, acceleration: 2800.0, air: 1800.0, jump: 140.0, fall: 1200.0, step: 20.0,
}

controller! {
    /// Runs and jumps in 3D, by the actions left, right, up and down as the camera sees them, and jump.
    CharacterController3d, "dunlin.CharacterController3d", RigidBody3d, Collider3d(ColliderShape3d::PERSON),
    speed: 5.0, acceleration: 45.0, air: 20.0, jump: 1.3, fall: 40.0, step: 0.3,
    /// How quickly it turns its front the way that it runs: 0 leaves its rotation alone.
    #[reflect(@Dimension::AngularSpeed, @ValueRange::at_least(0))]
    turn_speed: f32 = 12.0,
    /// Whether its front is +z, as a glTF model's is, and not -z, as a camera's is.
    use_model_front: bool = false,
}

impl CharacterController2d {
    pub(crate) fn wish(input: &CharacterInput) -> Vec3 {
        Vec3::X * input.movement.x.clamp(-1.0, 1.0)
    }

    pub(crate) fn ducks(input: &CharacterInput) -> bool {
        input.movement.y < -0.5
    }

    pub(crate) fn turn(&self, _: &CharacterInput, _: Quat, _: f32) -> f32 {
        0.0
    }
}

impl CharacterController3d {
    pub(crate) fn wish(input: &CharacterInput) -> Vec3 {
        Vec3::new(input.movement.x, 0.0, -input.movement.y).clamp_length_max(1.0)
    }

    pub(crate) fn ducks(_: &CharacterInput) -> bool {
        false
    }

    /// The angle about y by which it turns, in this time, towards the way that it runs.
    pub(crate) fn turn(&self, input: &CharacterInput, rotation: Quat, seconds: f32) -> f32 {
        let front = rotation
            * if self.use_model_front {
                Vec3::Z
            } else {
                Vec3::NEG_Z
            };
        let most = self.turn_speed.max(0.0) * seconds;
        let angle = (Self::wish(input).xz().try_normalize()).map(|wish| wish.angle_to(front.xz()));
        (angle.filter(|angle| angle.abs() > 1e-3)).map_or(0.0, |angle| angle.clamp(-most, most))
    }
}
