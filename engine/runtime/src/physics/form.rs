//! A collider's shape, before it is fitted to the entity's place.

use std::sync::Arc;

use bevy::prelude::*;

/// Makes a collider of type `C`.
///
/// avian is trusted only to turn a collider and to scale it evenly. The rest of its transform is the matrix
/// that the maker is given to apply to the vertices.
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

/// How much a matrix stretches each axis, if it turns and shears none.
pub(super) fn stretch(fit: Mat3) -> Option<Vec3> {
    let along = fit.diagonal().abs();
    let lengths =
        Vec3::from([fit.x_axis, fit.y_axis, fit.z_axis].map(|axis| axis.abs().element_sum()));
    (lengths - along).cmple(along * 1e-4).all().then_some(along)
}

/// Whether two factors differ by no more than rounding.
pub(super) fn is_even(first: f32, second: f32) -> bool {
    (first - second).abs() <= 1e-4 * first
}

/// A number that avian can work with, which is zero in place of one that it cannot.
pub(super) fn finite(authored: f32) -> f32 {
    if authored.abs() <= REACH {
        authored
    } else {
        0.0
    }
}
