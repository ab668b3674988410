//! What a character touches, where it is or somewhere near.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    super::{Character, Judge, UNIT, api::prelude::*, narrow, turn, widen, widen_spin},
    Traveller,
    pose::Pose,
};
use crate::{
    controllers::Touch,
    physics::surface::{Finish, Verdict},
};

/// How deep a character may be in something and still count as outside it.
const OVERLAP: f32 = 0.001 * UNIT;
/// How deep in a one-way edge a character that stood on it is still held, as when that is put a little higher.
const HELD_DEPTH: f32 = 0.5 * UNIT;

#[derive(SystemParam)]
pub(super) struct Space<'w, 's> {
    pub solids: MoveAndSlide<'w, 's>,
    judge: Judge<'w, 's>,
    obstacles: Query<
        'w,
        's,
        (
            &'static ColliderOf,
            &'static CollisionLayers,
            Option<&'static Friction>,
        ),
    >,
    bodies: Query<
        'w,
        's,
        (
            &'static RigidBody,
            (&'static Position, &'static Rotation),
            (&'static LinearVelocity, &'static AngularVelocity),
            &'static ComputedCenterOfMass,
        ),
        Without<Character>,
    >,
}

/// A touch, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub touch: Touch,
    /// On the collider's surface.
    pub point: Vec3,
}

/// One character in one step.
pub(super) struct Probe<'a, 'w, 's> {
    pub space: &'a Space<'w, 's>,
    pub entity: Entity,
    pub own: Traveller<'a>,
    pub layers: CollisionLayers,
    /// What it stood on in the last step.
    pub ground: Option<Touch>,
    /// Whether physics has only just found it, by when a lift under it may have risen.
    pub is_new: bool,
    pub seconds: f32,
}

impl Probe<'_, '_, '_> {
    /// The least and the greatest corner of its collider.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let bounds = (self.own.collider).aabb(self.own.position.0, self.own.rotation);
        (widen(bounds.min), widen(bounds.max))
    }

    /// Whether a collider is one that stops it.
    pub fn meets(&self, collider: Entity) -> bool {
        (self.space.obstacles.get(collider)).is_ok_and(|(of, layers, _)| {
            of.body != self.entity && self.layers.interacts_with(*layers)
        })
    }

    /// All that would be within `reach` if it were moved by `offset`.
    pub fn contacts(&self, offset: Vec3, reach: f32) -> Vec<Contact> {
        let position = Position(self.own.position.0 + narrow(offset));
        let mut contacts = Vec::new();
        self.space.solids.intersections(
            self.own.collider,
            position.0,
            turn(&self.own.rotation),
            reach,
            &SpatialQueryFilter::from_mask(self.layers.filters)
                .with_excluded_entities([self.entity]),
            |collider, point, normal| {
                if -point.penetration <= reach && self.meets(collider) {
                    contacts.extend(self.contact(position, collider, point, widen(*normal)));
                }
                true
            },
        );
        contacts
    }

    /// All that is within `reach` of it.
    pub fn surroundings(&self, reach: f32) -> Vec<Contact> {
        let mut contacts = self.contacts(Vec3::ZERO, reach);
        let is_underfoot =
            |contact: &Contact| contact.touch.normal.y > 0.5 && contact.touch.gap < OVERLAP;
        // parry may miss a face on which a box lies exactly.
        if self.ground.is_some() && !contacts.iter().any(is_underfoot) {
            let raised = self.contacts(Vec3::Y * OVERLAP, 2.0 * OVERLAP).into_iter();
            let lowered = raised.map(|mut contact| {
                contact.touch.gap -= OVERLAP * contact.touch.normal.y;
                contact
            });
            contacts.extend(lowered.filter(is_underfoot));
        }
        contacts
    }

    /// Whether it would be in nothing if it were moved by `offset`.
    pub fn is_free(&self, offset: Vec3) -> bool {
        let contacts = self.contacts(offset, 0.0);
        contacts.iter().all(|contact| contact.touch.gap > -OVERLAP)
    }

    fn contact(
        &self,
        position: Position,
        collider: Entity,
        point: &ContactPoint,
        normal: Vec3,
    ) -> Option<Contact> {
        let (&ColliderOf { body }, _, friction) = self.space.obstacles.get(collider).ok()?;
        // avian's point is halfway between the two surfaces.
        let surface = widen(point.point) + normal * point.penetration / 2.0;
        let (fixed, velocity, spin) = self.movement(body, surface);
        let leeway = if self
            .ground
            .is_some_and(|ground| ground.one_way && ground.collider == collider)
        {
            HELD_DEPTH
        } else if self.is_new {
            HELD_DEPTH / 2.0
        } else {
            0.0
        };
        let verdict = |dropping| {
            let own = Traveller {
                position,
                velocity: LinearVelocity(self.own.velocity.0 - narrow(velocity)),
                dropping,
                ..self.own
            };
            (self.space.judge).contact(collider, point, narrow(normal), &own, leeway)
        };
        let Verdict::Block(finish) = verdict(self.own.dropping) else {
            return None;
        };
        let plain = friction.map(|friction| friction.dynamic_coefficient);
        let friction = finish.map(|finish| finish.friction).or(plain);
        let touch = Touch {
            collider,
            normal,
            gap: -point.penetration,
            velocity,
            spin,
            grip: friction.map_or(1.0, |friction| friction / Finish::PLAIN.friction),
            one_way: verdict(true) == Verdict::Pass,
            is_step: false,
            fixed,
        };
        Some(Contact {
            touch,
            point: surface,
        })
    }

    /// Whether a body is fixed, the velocity of a point of it, and how fast it turns about y.
    fn movement(&self, body: Entity, point: Vec3) -> (bool, Vec3, f32) {
        let Ok((kind, (at, turn), (linear, angular), centre)) = self.space.bodies.get(body) else {
            return (false, Vec3::ZERO, 0.0);
        };
        let spin = widen_spin(*angular);
        // A crate that rocks underfoot would shake its rider off.
        let spin = if kind.is_dynamic() {
            spin * Vec3::Y
        } else {
            spin
        };
        let arm = point - Pose::new(at, turn).transform_point(widen(centre.0));
        // The chord and not the tangent, along which a rider would creep outwards.
        let swing = (Quat::from_scaled_axis(spin * self.seconds) * arm - arm) / self.seconds;
        (!kind.is_dynamic(), widen(linear.0) + swing, spin.y)
    }
}

/// The least number from 0 to `most` that `accepts`, which accepts `most`.
pub(super) fn least(most: f32, accepts: impl Fn(f32) -> bool) -> f32 {
    let (mut low, mut high) = (0.0, most);
    if accepts(low) {
        return low;
    }
    for _ in 0..24 {
        let middle = f32::midpoint(low, high);
        if high - low <= OVERLAP {
            break;
        } else if accepts(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}
