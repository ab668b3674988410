//! Has each shape judge the contacts with it.

use avian2d::prelude::*;
use bevy::{ecs::system::SystemParam, math::Affine2, prelude::*};

use super::{
    avian::hooks::{friction, restitution},
    forms::FromShape,
    terrain::{Contact, Terrain},
};
use crate::physics::{DropThrough, surface::Verdict};

#[derive(SystemParam)]
pub(super) struct Judge<'w, 's> {
    shapes: Query<'w, 's, (&'static Terrain, &'static GlobalTransform), With<FromShape>>,
    finishes: Query<'w, 's, (Option<&'static Friction>, Option<&'static Restitution>)>,
    dropping: Query<'w, 's, (), With<DropThrough>>,
}

impl Judge<'_, '_> {
    /// What becomes of a contact whose `normal` points out of `collider`.
    pub fn contact(
        &self,
        collider: Entity,
        point: &ContactPoint,
        normal: Vec2,
        dropping: bool,
    ) -> Verdict {
        let Ok((terrain, place)) = self.shapes.get(collider) else {
            return Verdict::Block(None);
        };
        let (axes, depth) = (place.affine(), point.penetration);
        let place = Affine2::from_cols(axes.x_axis.xy(), axes.y_axis.xy(), axes.translation.xy());
        // avian's point is halfway between the two surfaces.
        terrain.judge(
            place,
            &Contact {
                point: point.point + normal * depth / 2.0,
                normal,
                depth,
                dropping,
            },
        )
    }
}

impl CollisionHooks for Judge<'_, '_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        if !pair.generates_constraints() {
            return true;
        }
        let sides = [
            (pair.collider1, pair.collider2, pair.body2, 1.0),
            (pair.collider2, pair.collider1, pair.body1, -1.0),
        ];
        for (shape, other, body, outwards) in sides {
            let dropping = body.is_some_and(|body| self.dropping.contains(body));
            let (their_friction, their_restitution) = self.finishes.get(other).unwrap_or_default();
            pair.manifolds.retain_mut(|manifold| {
                let deepest = manifold.find_deepest_contact();
                let verdict = deepest
                    .map(|point| self.contact(shape, point, manifold.normal * outwards, dropping));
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
