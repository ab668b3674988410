//! Laying each collider where its entity is drawn.
//!
//! avian multiplies scales axis by axis, whatever turns or mirrors lie between them. So it is given only a
//! rigid offset and an even scale, and the rest is made into the collider's shape.

use bevy::prelude::*;

use super::{
    super::{AXES, UNIT, api::prelude::*, narrow, widen},
    Derived, bodies,
    placement::Placement,
    pose::{Pose, simulated_axes},
    unusable::Unusable,
};
use crate::physics::form::Form;

/// The share by which rounding may change a length.
const ROUNDING: f32 = 1e-4;

/// Where on which body a collider was first seen.
#[derive(Component, Default)]
pub(super) struct Mount(Option<(Entity, Pose)>);

impl Mount {
    /// Whether the collider has left that place. `distance` is how far it is from the world's origin.
    fn has_moved(&mut self, body: Entity, now: Pose, distance: f32) -> bool {
        let first = self.0.filter(|(old, _)| *old == body);
        let (_, first) = *self.0.insert(first.unwrap_or((body, now)));
        first.translation.distance(now.translation) > 1e-3 * UNIT + 1e-5 * distance
            || first.turn_to(&now).length() > 1e-3
    }
}

pub(super) fn fit(
    mut colliders: Query<
        (
            (Entity, &Transform, &GlobalTransform, Has<ChildOf>),
            (&mut Form<Collider>, &mut Collider),
            (&ColliderOf, &mut ColliderTransform, &mut Mount),
        ),
        (
            Or<(
                Changed<GlobalTransform>,
                Changed<Collider>,
                Changed<ColliderTransform>,
            )>,
            Without<Unusable>,
        ),
    >,
    bodies: Query<(&RigidBody, &GlobalTransform, Option<&Placement>)>,
    mut commands: Commands,
) {
    for (
        (entity, local, global, has_parent),
        (mut form, mut collider),
        (of, mut on_body, mut mount),
    ) in &mut colliders
    {
        let Ok((kind, body, placement)) = bodies.get(of.body) else {
            continue;
        };
        let frame = placement.map_or_else(|| Pose::of(body), |placement| placement.frame);
        let mut offset = Pose::default();
        if entity != of.body {
            offset = Pose::of(global).relative_to(&frame);
            // One that moves on its body needs a velocity of its own.
            if !kind.is_dynamic() && mount.has_moved(of.body, offset, frame.translation.length()) {
                (commands.entity(entity))
                    .try_insert((Derived::Anchor, bodies::fresh(RigidBody::Static)))
                    .try_insert(Placement::within_step(*local));
                mount.0 = None;
                continue;
            }
        }
        let turn = frame.rotation * offset.rotation;
        let axes = Mat3::from_quat(turn.inverse()) * simulated_axes(global);
        // avian gives a collider with no parent the scale of its transform.
        let scale = if has_parent {
            narrow(Vec3::splat(even_scale(axes, collider.scale().x)))
        } else {
            narrow(local.scale)
        };
        on_body.set_if_neq(ColliderTransform {
            translation: offset.position().0,
            rotation: offset.rotation(),
            scale,
        });
        let rest = Mat3::from_diagonal((widen(scale.abs()) + (1.0 - AXES)).recip()) * axes;
        let is_kept = |axis| {
            let (old, new) = (form.fitted.col(axis), rest.col(axis));
            old.distance(new) <= ROUNDING * new.length()
        };
        if rest.is_finite()
            && !(0..3).all(is_kept)
            && let Some(made) = (form.make)(rest)
        {
            form.bypass_change_detection().fitted = rest;
            *collider = made;
        }
        if collider.scale() != scale {
            collider.set_scale(scale, 10);
        }
    }
}

/// The length of the axes if they all have one, and else 1. Rounding does not change it from `present`.
fn even_scale(axes: Mat3, present: f32) -> f32 {
    let lengths = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3::length);
    let lengths = narrow(Vec3::from(lengths));
    let fits = |scale: &f32| (lengths - *scale).abs().max_element() <= ROUNDING * scale;
    [1.0, present, lengths.x]
        .into_iter()
        .find(fits)
        .unwrap_or(1.0)
}

/// Moves the colliders under a body with it. avian leaves them a step behind, where fast bodies miss them.
pub(super) fn carry(
    mut colliders: Query<
        (
            &ColliderOf,
            &ColliderTransform,
            &mut Position,
            &mut Rotation,
        ),
        Without<RigidBody>,
    >,
    bodies: Query<(&Position, &Rotation), (With<RigidBody>, With<Children>, Changed<Position>)>,
) {
    for (of, on_body, mut position, mut rotation) in &mut colliders {
        if let Ok((at, turn)) = bodies.get(of.body) {
            let pose = Pose::new(at, turn).of_collider(on_body);
            (*position, *rotation) = (pose.position(), pose.rotation());
        }
    }
}
