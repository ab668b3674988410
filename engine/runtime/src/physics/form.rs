//! A collider's shape, before it is fitted to the entity's place.

use std::sync::Arc;

use bevy::prelude::*;

/// Makes a collider of type `C`.
///
/// avian turns and scales a collider, but can neither mirror nor shear one. What it leaves out is the
/// matrix that the maker is given to apply to the vertices.
#[derive(Component)]
pub(super) struct Form<C: 'static> {
    /// The authored entity whose settings it has: this one, or the model that this is a mesh of.
    pub owner: Entity,
    pub make: Arc<dyn Fn(Mat3) -> Option<C> + Send + Sync>,
    /// The matrix that the present collider was made with.
    pub fitted: Mat3,
}

impl<C> Form<C> {
    pub fn new(owner: Entity, make: impl Fn(Mat3) -> Option<C> + Send + Sync + 'static) -> Self {
        Self {
            owner,
            make: Arc::new(make),
            fitted: Mat3::IDENTITY,
        }
    }
}

/// The farthest that a collider may reach. avian squares lengths, and an infinite box breaks its trees.
pub(super) const REACH: f32 = 1e9;

/// A size that avian can work with, whatever a file or a script has put there.
pub(super) fn size(authored: f32) -> f32 {
    crate::components::usable(authored).clamp(1e-4, REACH)
}

/// A number that avian can work with, which is zero in place of one that it cannot.
pub(super) fn finite(authored: f32) -> f32 {
    if authored.abs() <= REACH {
        authored
    } else {
        0.0
    }
}
