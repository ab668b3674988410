//! Finding the bodies in each trigger.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::super::api::prelude::*;
use crate::physics::{form::Form, trigger::Reporter};

/// The occupants of each trigger that has any.
type Occupancy = BTreeMap<Entity, Vec<Entity>>;

pub(super) fn watch(
    sensors: Query<(Entity, &Form<Collider>), With<Sensor>>,
    visitors: Query<&ColliderOf, Without<Sensor>>,
    bodies: Query<&RigidBody>,
    collisions: Collisions,
    mut reporter: Reporter,
    mut before: Local<Occupancy>,
) {
    let mut now = Occupancy::new();
    for (sensor, form) in &sensors {
        for pair in collisions.collisions_with(sensor) {
            let other = if pair.collider1 == sensor {
                pair.collider2
            } else {
                pair.collider1
            };
            let Ok(&ColliderOf { body }) = visitors.get(other) else {
                continue;
            };
            // avian has a contact a little before things overlap. That keeps a body in, and does not let it in.
            let overlaps = pair
                .find_deepest_contact()
                .is_some_and(|point| point.penetration >= 0.0);
            let was_in = before
                .get(&form.owner)
                .is_some_and(|inside| inside.contains(&body));
            if (overlaps || was_in) && bodies.get(body).is_ok_and(|kind| !kind.is_static()) {
                now.entry(form.owner).or_default().push(body);
            }
        }
    }
    for (trigger, inside) in &mut now {
        let earlier = before.remove(trigger).unwrap_or_default();
        inside.sort_by_key(|body| {
            (
                earlier
                    .iter()
                    .position(|old| old == body)
                    .unwrap_or(usize::MAX),
                *body,
            )
        });
        inside.dedup();
        reporter.report(*trigger, &earlier, inside);
    }
    for (trigger, earlier) in std::mem::replace(&mut *before, now) {
        reporter.report(trigger, &earlier, &[]);
    }
}
