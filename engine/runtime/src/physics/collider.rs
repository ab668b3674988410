//! Simple colliders, as they are authored.

use bevy::prelude::*;
use dunlin_data::SURFACE_BASE;

use crate::{
    PropertyLink,
    attributes::{Dimension, FactoryKey, FieldHandle, PropertyOf, ValueRange},
};

/// What the entity's collider or trigger meets, and what its surface is like.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.CollisionSettings").category("Physics"))]
pub struct CollisionSettings {
    /// The layers that it is on. Any name will do, and a game can have 32.
    pub layers: Vec<String>,
    /// The layers that it meets, or all of them if there are none here. Two things meet if each accepts the other.
    pub mask: Vec<String>,
    /// Its friction and bounce.
    #[reflect(@PropertyOf(SURFACE_BASE))]
    pub surface: PropertyLink,
}

impl Default for CollisionSettings {
    fn default() -> Self {
        Self {
            layers: vec![super::PhysicsLayers::DEFAULT.into()],
            mask: Vec::new(),
            surface: PropertyLink::default(),
        }
    }
}

/// A simple solid in 2D. It stands still unless it is on or under a rigid body.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Collider2d").category("Physics"))]
#[require(Transform, CollisionSettings)]
pub struct Collider2d {
    /// Its outline.
    pub shape: ColliderShape2d,
    /// Where its middle is.
    #[reflect(@Dimension::Length, @FieldHandle::Center)]
    pub offset: Vec2,
}

/// The outline of a [`Collider2d`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum ColliderShape2d {
    /// Four square corners.
    Rectangle {
        /// Its width and height.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Box)]
        size: Vec2,
    },
    /// A disc.
    Circle {
        /// From its centre to its edge.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Radius)]
        radius: f32,
    },
    /// An upright bar with round ends.
    Capsule {
        /// Half its width.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Radius)]
        radius: f32,
        /// From its bottom to its top.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Height)]
        height: f32,
    },
}

impl Default for ColliderShape2d {
    fn default() -> Self {
        Self::Rectangle {
            size: Vec2::splat(100.0),
        }
    }
}

impl ColliderShape2d {
    pub(crate) const PERSON: Self = Self::Capsule {
        radius: 16.0,
        height: 64.0,
    };
    /// What choosing each of the other variants gives.
    pub(crate) const STARTS: [Self; 2] = [Self::Circle { radius: 50.0 }, Self::PERSON];
}

/// A solid in 3D. It stands still unless it is on or under a rigid body.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Collider3d").category("Physics"))]
#[require(Transform, CollisionSettings)]
pub struct Collider3d {
    /// Its form.
    pub shape: ColliderShape3d,
    /// Where its middle is. One that comes from a mesh lies where the mesh does.
    #[reflect(@Dimension::Length, @FieldHandle::Center)]
    pub offset: Vec3,
}

/// The form of a [`Collider3d`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum ColliderShape3d {
    /// A box.
    Cuboid {
        /// Its width, height and depth.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Box)]
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// From its centre to its surface.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Radius)]
        radius: f32,
    },
    /// An upright rod with round ends.
    Capsule {
        /// Half its width.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Radius)]
        radius: f32,
        /// From its bottom to its top.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Height)]
        height: f32,
    },
    /// An upright rod with flat ends.
    Cylinder {
        /// Half its width.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Radius)]
        radius: f32,
        /// From its bottom to its top.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0), @FieldHandle::Height)]
        height: f32,
    },
    /// The very triangles of the entity's model or mesh. It is hollow, so it suits what stands still.
    Mesh,
    /// A tight wrapping of each mesh of the entity's model, with no dents. It suits what moves.
    ConvexHull,
}

impl Default for ColliderShape3d {
    fn default() -> Self {
        Self::Cuboid { size: Vec3::ONE }
    }
}

impl ColliderShape3d {
    pub(crate) const PERSON: Self = Self::Capsule {
        radius: 0.4,
        height: 1.8,
    };
    /// What choosing each of the other variants gives.
    pub(crate) const STARTS: [Self; 3] = [
        Self::Sphere { radius: 0.5 },
        Self::PERSON,
        Self::Cylinder {
            radius: 0.5,
            height: 1.0,
        },
    ];
}
