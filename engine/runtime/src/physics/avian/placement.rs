//! Keeping colliders true under mirrored and sheared transforms, which avian does not expect.

use bevy::prelude::*;

use super::{
    super::{AXES, api::prelude::*, widen},
    Derived,
    unusable::Unusable,
};
use crate::physics::form::Form;

/// avian lets a rotation lag by a tenth of a degree, which must not count as shear.
const SLACK: f32 = 4e-3;

/// Remakes each collider whose entity is mirrored or sheared otherwise than it was.
pub(super) fn fit(
    mut colliders: Query<
        (
            &mut Form<Collider>,
            &mut Collider,
            &GlobalTransform,
            &ColliderOf,
            &ColliderTransform,
        ),
        Or<(Changed<GlobalTransform>, Changed<Collider>)>,
    >,
    bodies: Query<&Rotation>,
) {
    let (used, unused) = (Mat3::from_diagonal(AXES), Mat3::from_diagonal(1.0 - AXES));
    for (mut form, mut collider, place, of, on_body) in &mut colliders {
        let Ok(body) = bodies.get(of.body) else {
            continue;
        };
        let turn = Mat3::from_quat(Quat::from(*body) * Quat::from(on_body.rotation));
        let applied = turn * (Mat3::from_diagonal(widen(collider.scale().abs())) + unused);
        let wanted = used * Mat3::from(place.affine().matrix3) * used + unused;
        let missing = applied.inverse() * wanted;
        if missing.is_finite()
            && !missing.abs_diff_eq(form.fitted, SLACK)
            && let Some(made) = (form.make)(missing)
        {
            form.bypass_change_detection().fitted = missing;
            collider.set_shape(made.shape().clone());
        }
    }
}

/// The transforms that avian is about to spoil, each with whether its body can move.
#[derive(Resource, Default)]
pub(super) struct Held(Vec<(Entity, Transform, bool)>);

pub(super) fn hold(
    bodies: Query<
        (Entity, &Transform, &RigidBody, Has<Unusable>),
        (With<Derived>, Or<(Changed<Position>, Changed<Rotation>)>),
    >,
    mut held: ResMut<Held>,
) {
    let bodies = (bodies.iter())
        .map(|(entity, place, body, off)| (entity, *place, !body.is_static() && !off));
    held.0
        .extend(bodies.filter(|(_, place, moves)| !moves || place.scale.yz().min_element() < 0.0));
}

/// avian writes back a rotation that suits a mirror in x alone, and rounds the place of what never moved.
pub(super) fn restore(mut places: Query<&mut Transform>, mut held: ResMut<Held>) {
    for (entity, before, moves) in held.0.drain(..) {
        let Ok(mut place) = places.get_mut(entity) else {
            continue;
        };
        if moves {
            let signs = before.scale.signum();
            place.rotation *=
                Quat::from_mat3(&Mat3::from_diagonal(signs.with_x(signs.y * signs.z)));
        } else {
            *place = before;
        }
    }
}
