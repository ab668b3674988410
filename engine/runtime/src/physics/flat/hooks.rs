//! Has each shape judge the contacts with it.

use avian2d::prelude::*;
use bevy::{ecs::system::SystemParam, math::Affine2, prelude::*};

use super::{
    avian::{
        Traveller,
        hooks::{friction, restitution},
    },
    forms::FromShape,
    terrain::{Contact, Terrain},
};
use crate::physics::{DropThrough, form::Form, surface::Verdict};

#[derive(SystemParam)]
pub(super) struct Judge<'w, 's> {
    shapes: Query<
        'w,
        's,
        (
            &'static Terrain,
            (&'static Form<Collider>, &'static Collider),
            (&'static Position, &'static Rotation),
        ),
        With<FromShape>,
    >,
}

impl Judge<'_, '_> {
    /// What becomes of a contact whose `normal` points out of `collider`. A one-way edge holds
    /// what is up to `leeway` deep in it, where that is more than usual.
    pub fn contact(
        &self,
        collider: Entity,
        point: &ContactPoint,
        normal: Vec2,
        other: &Traveller,
        leeway: f32,
    ) -> Verdict {
        let Ok((terrain, (form, shape), (at, turn))) = self.shapes.get(collider) else {
            return Verdict::Block(None);
        };
        // The contact is with the shape where avian has it, which may trail its transform.
        let scaled = Mat2::from_diagonal(shape.scale().abs()) * Mat2::from_mat3(form.fitted);
        let place = Affine2::from_mat2_translation(Mat2::from(*turn) * scaled, at.0);
        let depth = point.penetration;
        // avian's point is halfway between the two surfaces.
        let contact = Contact {
            point: point.point + normal * depth / 2.0,
            normal,
            depth,
            leeway,
            dropping: other.dropping,
        };
        let lowest = |up: Vec2| {
            let upright = Rotation::radians(up.angle_to(Vec2::Y)) * other.rotation;
            other.collider.aabb(Vec2::ZERO, upright).min.y + other.position.0.dot(up)
        };
        if terrain.is_skimmed(place, &contact, other.velocity.0, lowest) {
            return Verdict::Pass;
        }
        terrain.judge(place, &contact)
    }
}

#[derive(SystemParam)]
pub(super) struct Contacts<'w, 's> {
    judge: Judge<'w, 's>,
    colliders: Query<'w, 's, (&'static Collider, &'static Position, &'static Rotation)>,
    finishes: Query<'w, 's, (Option<&'static Friction>, Option<&'static Restitution>)>,
    bodies: Query<'w, 's, (&'static LinearVelocity, Has<DropThrough>)>,
}

impl CollisionHooks for Contacts<'_, '_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        if !pair.generates_constraints() {
            return true;
        }
        let sides = [
            (
                pair.collider1,
                pair.collider2,
                [pair.body1, pair.body2],
                1.0,
            ),
            (
                pair.collider2,
                pair.collider1,
                [pair.body2, pair.body1],
                -1.0,
            ),
        ];
        for (shape, other, bodies, outwards) in sides {
            let [ground, body] = bodies.map(|body| self.bodies.get(body?).ok());
            let (Ok((collider, &position, &rotation)), Some((&velocity, dropping))) =
                (self.colliders.get(other), body)
            else {
                continue;
            };
            let traveller = Traveller {
                collider,
                position,
                rotation,
                velocity: LinearVelocity(velocity.0 - ground.map_or(Vec2::ZERO, |(own, _)| own.0)),
                dropping,
            };
            let (their_friction, their_restitution) = self.finishes.get(other).unwrap_or_default();
            pair.manifolds.retain_mut(|manifold| {
                let deepest = manifold.find_deepest_contact();
                let verdict = deepest.map(|point| {
                    self.judge
                        .contact(shape, point, manifold.normal * outwards, &traveller, 0.0)
                });
                if let Some(Verdict::Block(Some(finish))) = verdict {
                    manifold.friction = friction(finish.friction)
                        .combine(their_friction.copied().unwrap_or_default())
                        .dynamic_coefficient;
                    manifold.restitution = restitution(finish.restitution)
                        .combine(their_restitution.copied().unwrap_or_default())
                        .coefficient;
                }
                verdict != Some(Verdict::Pass)
            });
        }
        !pair.manifolds.is_empty()
    }
}
