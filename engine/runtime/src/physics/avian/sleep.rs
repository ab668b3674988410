//! Waking the bodies that avian would leave asleep in the air.

use bevy::prelude::*;

use super::super::api::prelude::*;

/// Wakes a body when gravity changes, or a collider beside it is reshaped, or is moved by its transform.
pub(super) fn wake(
    sleepers: Query<(Entity, &RigidBodyColliders), With<Sleeping>>,
    colliders: Query<(Ref<Collider>, Ref<GlobalTransform>, &ColliderOf)>,
    bodies: Query<&RigidBody>,
    (contacts, gravity): (Res<ContactGraph>, Res<Gravity>),
    mut commands: Commands,
) {
    let disturbs = |collider: Entity| {
        colliders.get(collider).is_ok_and(|(shape, place, of)| {
            let is_steered = || bodies.get(of.body).is_ok_and(|kind| !kind.is_dynamic());
            shape.is_changed() || place.is_changed() && is_steered()
        })
    };
    let is_disturbed =
        |own: Entity| disturbs(own) || contacts.entities_colliding_with(own).any(disturbs);
    for (body, own) in &sleepers {
        if gravity.is_changed() || own.into_iter().any(is_disturbed) {
            commands.entity(body).try_remove::<Sleeping>();
        }
    }
}
