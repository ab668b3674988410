//! Waking the bodies that avian would leave asleep in the air.

use bevy::prelude::*;

use super::super::api::prelude::*;
use crate::physics::form::Form;

/// How many solids a body touched when it fell asleep.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(super) struct Supports(usize);

fn count_supports(colliders: &RigidBodyColliders, contacts: &ContactGraph) -> usize {
    let pairs = (colliders.into_iter()).flat_map(|own| contacts.contact_pairs_with(own));
    pairs
        .filter(|pair| pair.is_touching() && pair.generates_constraints())
        .count()
}

pub(super) fn note_supports(
    asleep: On<Add, Sleeping>,
    bodies: Query<&RigidBodyColliders>,
    contacts: Res<ContactGraph>,
    mut commands: Commands,
) {
    if let Ok(colliders) = bodies.get(asleep.entity) {
        (commands.entity(asleep.entity)).try_insert(Supports(count_supports(colliders, &contacts)));
    }
}

/// Wakes a body when gravity changes, or a collider beside it goes, changes, or is moved by its transform.
pub(super) fn wake(
    sleepers: Query<(Entity, &RigidBody, &RigidBodyColliders, &Supports), With<Sleeping>>,
    changed: Query<
        (),
        (
            Or<(
                Changed<Collider>,
                Changed<Form<Collider>>,
                Changed<CollisionLayers>,
                Changed<Friction>,
            )>,
            Without<Sensor>,
        ),
    >,
    moved: Query<&ColliderOf, (Changed<GlobalTransform>, Without<Sensor>)>,
    bodies: Query<&RigidBody>,
    (contacts, gravity): (Res<ContactGraph>, Res<Gravity>),
    mut commands: Commands,
) {
    let is_steered = |of: &ColliderOf| bodies.get(of.body).is_ok_and(|kind| !kind.is_dynamic());
    let disturbs =
        |collider| changed.contains(collider) || moved.get(collider).is_ok_and(is_steered);
    let is_disturbed =
        |own: Entity| disturbs(own) || contacts.entities_colliding_with(own).any(disturbs);
    for (body, kind, own, supports) in &sleepers {
        if kind.is_dynamic()
            && (gravity.is_changed()
                || count_supports(own, &contacts) < supports.0
                || own.into_iter().any(is_disturbed))
        {
            commands.entity(body).try_remove::<Sleeping>();
        }
    }
}
