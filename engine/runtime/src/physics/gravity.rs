//! Gravity, as it is authored.

use bevy::prelude::*;

use crate::attributes::{Dimension, FactoryKey, InputField};

/// How things fall in 2D.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default, @FactoryKey::new("dunlin.Gravity2d").category("Physics"))]
pub struct Gravity2d {
    /// In pixels a second, each second.
    #[reflect(@InputField, @Dimension::Acceleration)]
    pub acceleration: Vec2,
}

impl Default for Gravity2d {
    fn default() -> Self {
        Self {
            acceleration: Vec2::NEG_Y * 980.0,
        }
    }
}

/// How things fall in 3D.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default, @FactoryKey::new("dunlin.Gravity3d").category("Physics"))]
pub struct Gravity3d {
    /// In metres a second, each second.
    #[reflect(@InputField, @Dimension::Acceleration)]
    pub acceleration: Vec3,
}

impl Default for Gravity3d {
    fn default() -> Self {
        Self {
            acceleration: Vec3::NEG_Y * 9.8,
        }
    }
}
