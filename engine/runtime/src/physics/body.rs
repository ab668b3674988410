//! Rigid bodies, as they are authored.

use bevy::prelude::*;

use crate::attributes::{Dimension, FactoryKey, ValueRange};

/// What moves a body.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
pub enum BodyKind {
    /// Gravity, forces and whatever it hits.
    #[default]
    Dynamic,
    /// Only its own velocity. It pushes and carries dynamic bodies, as a lift does.
    Kinematic,
    /// Nothing.
    Static,
}

macro_rules! rigid_body {
    ($(#[$doc:meta])* $name:ident, $key:literal, $linear:ty, $angular:ty) => {
        $(#[$doc])*
        #[derive(Component, Reflect, Clone, Debug, PartialEq)]
        #[reflect(Component, Default, @FactoryKey::new($key).category("Physics"))]
        #[require(Transform)]
        pub struct $name {
            /// What moves it.
            pub kind: BodyKind,
            /// How hard it is to push.
            #[reflect(@Dimension::Mass, @ValueRange::at_least(0.001))]
            pub mass: f32,
            /// How strongly gravity pulls it: 0 floats.
            #[reflect(@Dimension::Scale)]
            pub gravity_scale: f32,
            /// The velocity that it starts with, and takes again whenever this changes.
            #[reflect(@Dimension::Speed)]
            pub velocity: $linear,
            /// The spin that it starts with, and takes again whenever this changes.
            #[reflect(@Dimension::AngularSpeed)]
            pub angular_velocity: $angular,
            /// How quickly it slows down by itself.
            #[reflect(@ValueRange::at_least(0))]
            pub linear_damping: f32,
            /// How quickly it stops spinning by itself.
            #[reflect(@ValueRange::at_least(0))]
            pub angular_damping: f32,
            /// Keeps collisions from turning it.
            pub lock_rotation: bool,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    kind: BodyKind::Dynamic,
                    mass: 1.0,
                    gravity_scale: 1.0,
                    velocity: default(),
                    angular_velocity: default(),
                    linear_damping: 0.0,
                    angular_damping: 0.0,
                    lock_rotation: false,
                }
            }
        }
    };
}

rigid_body! {
    /// Lets 2D physics move the entity. The colliders on it and under it give it its shape.
    RigidBody2d, "dunlin.RigidBody2d", Vec2, f32
}

rigid_body! {
    /// Lets 3D physics move the entity. The colliders on it and under it give it its shape.
    RigidBody3d, "dunlin.RigidBody3d", Vec3, Vec3
}
