//! Keeping out of physics what is scaled to nothing, or is too large or too far to work with.

use bevy::prelude::*;

use super::super::{AXES, api::prelude::*, narrow};
use crate::physics::form::REACH;

/// The least and the greatest scale of a collider. Beyond them, avian's collision tests panic.
const SCALES: std::ops::RangeInclusive<f32> = 1e-5..=1e6;

/// Marks a body or a collider that is switched off until its transform can be used again.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(super) struct Unusable;

fn is_usable(place: &GlobalTransform) -> bool {
    let matrix = Mat3::from(place.affine().matrix3);
    let lengths = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::length);
    lengths.iter().all(|length| SCALES.contains(length))
        && matrix.determinant().abs() > 1e-6 * lengths.iter().product::<f32>()
        && place.translation().abs().cmple(Vec3::splat(REACH)).all()
}

pub(super) fn switch_off(
    mut moved: Query<
        (
            Entity,
            &GlobalTransform,
            &mut Position,
            &mut Rotation,
            Has<Unusable>,
        ),
        Or<(Changed<GlobalTransform>, Added<Position>)>,
    >,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
    mut commands: Commands,
) {
    for (entity, place, mut position, mut rotation, is_off) in &mut moved {
        if is_usable(place) {
            if is_off {
                (position.0, *rotation) = (narrow(place.translation()), place.rotation().into());
                (commands.entity(entity))
                    .try_remove::<(Unusable, ColliderDisabled, RigidBodyDisabled)>();
            }
            continue;
        }
        (*position, *rotation) = default();
        if !is_off {
            (commands.entity(entity)).try_insert((Unusable, ColliderDisabled, RigidBodyDisabled));
        }
        // In 2D a z scale of 0 looks like any other, and only keeps avian from reading the rotation.
        for above in [entity].into_iter().chain(parents.iter_ancestors(entity)) {
            if let Ok(mut transform) = transforms.get_mut(above)
                && AXES.z == 0.0
                && transform.scale.z == 0.0
            {
                transform.scale.z = 0.01;
            }
        }
    }
}

/// avian reads every transform, switched off or not.
pub(super) fn keep_at_origin(mut off: Query<(&mut Position, &mut Rotation), With<Unusable>>) {
    for (mut position, mut rotation) in &mut off {
        position.set_if_neq(default());
        rotation.set_if_neq(default());
    }
}
