//! The inside of a mesh, which is hollow to avian.

use avian3d::{
    parry::query::{Ray, RayCast},
    prelude::*,
};
use bevy::prelude::*;

/// Whether a collider is a mesh that is closed around `centre`, or has a face between that and `feet`.
pub(super) fn holds(
    collider: &Collider,
    position: &Position,
    rotation: &Rotation,
    centre: Vec3,
    feet: Option<Vec3>,
) -> bool {
    let Some(mesh) = collider.shape_scaled().as_trimesh() else {
        return false;
    };
    let local = |point: Vec3| rotation.0.inverse() * (point - position.0);
    let cast =
        |way, most| mesh.cast_local_ray_and_get_normal(&Ray::new(local(centre), way), most, false);
    let is_walled = |way| cast(way, f32::MAX).is_some_and(|hit| mesh.is_backface(hit.feature));
    (Vec3::AXES.into_iter()).all(|axis| is_walled(axis) && is_walled(-axis))
        || feet.is_some_and(|feet| cast(local(feet) - local(centre), 1.0).is_some())
}
