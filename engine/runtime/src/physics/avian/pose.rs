//! Positions and rotations in one form for both dimensions.

use bevy::prelude::*;

use super::super::{AXES, api::prelude::*, from_quat, narrow, to_quat, widen};

/// Where something is and how it is turned. In 2D, z is zero and the turn is about z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pose {
    pub translation: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn new(position: &Position, rotation: &Rotation) -> Self {
        Self {
            translation: widen(position.0),
            rotation: to_quat(rotation),
        }
    }

    /// A transform without its scale and shear. A mirror counts as one in x, as it does for Bevy.
    pub fn of(transform: &GlobalTransform) -> Self {
        let axes = orthonormal(simulated_axes(transform));
        let unmirrored = Mat3::from_cols(axes.y_axis.cross(axes.z_axis), axes.y_axis, axes.z_axis);
        Self {
            translation: transform.translation() * AXES,
            rotation: Quat::from_mat3(&unmirrored).normalize(),
        }
    }

    pub fn position(&self) -> Position {
        Position(narrow(self.translation))
    }

    pub fn rotation(&self) -> Rotation {
        from_quat(self.rotation)
    }

    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation * point
    }

    /// The pose of a collider of the body that is here.
    pub fn of_collider(&self, on_body: &ColliderTransform) -> Self {
        Self {
            translation: self.transform_point(widen(on_body.translation)),
            rotation: self.rotation * to_quat(&on_body.rotation),
        }
    }

    /// This pose in the space of `frame`.
    pub fn relative_to(&self, frame: &Self) -> Self {
        let inverse = frame.rotation.inverse();
        Self {
            translation: inverse * (self.translation - frame.translation),
            rotation: inverse * self.rotation,
        }
    }

    /// The shortest turn from here to `other`, as an axis whose length is the angle.
    pub fn turn_to(&self, other: &Self) -> Vec3 {
        let turn = other.rotation * self.rotation.inverse();
        if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
    }

    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return *other;
        }
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: Quat::from_scaled_axis(self.turn_to(other) * share) * self.rotation,
        }
    }
}

/// The axes of a transform as the simulation sees them. In 2D, z is left as it is.
pub(super) fn simulated_axes(transform: &GlobalTransform) -> Mat3 {
    let (used, unused) = (Mat3::from_diagonal(AXES), Mat3::from_diagonal(1.0 - AXES));
    used * Mat3::from(transform.affine().matrix3) * used + unused
}

/// Axes without their scale and shear. They keep the direction of y, and any mirror.
pub(super) fn orthonormal(axes: Mat3) -> Mat3 {
    let y = axes.y_axis.normalize_or(Vec3::Y);
    let z = (axes.z_axis.reject_from_normalized(y)).normalize_or(y.any_orthonormal_vector());
    Mat3::from_cols(y.cross(z) * axes.determinant().signum(), y, z)
}
