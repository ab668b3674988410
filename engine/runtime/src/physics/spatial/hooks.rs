//! Has each mesh judge the contacts with it.
//!
//! Each triangle collides by itself, so a box would trip on the edges between those of a flat floor. parry's
//! own remedy, `FIX_INTERNAL_EDGES`, also drops true contacts beside ridges, and a character sinks into those.

use avian3d::{
    parry::{bounding_volume::Aabb, query::PointQuery, shape::TriMesh},
    prelude::*,
};
use bevy::{ecs::system::SystemParam, prelude::*};

use super::avian::Traveller;
use crate::physics::surface::Verdict;

/// How near a triangle a contact must be to be on it.
const ON_TRIANGLE: f32 = 0.002;
/// A body that is deeper than this in a seam is stuck, and needs the push.
const SEAM_DEPTH: f32 = 0.02;
/// The sine of the angle by which rounding may turn a contact's normal.
const WOBBLE: f32 = 0.02;

#[derive(SystemParam)]
pub(super) struct Judge<'w, 's> {
    colliders: Query<'w, 's, (&'static Collider, &'static Position, &'static Rotation)>,
}

impl Judge<'_, '_> {
    /// What becomes of a contact whose `normal` points out of `collider`.
    pub fn contact(
        &self,
        collider: Entity,
        point: &ContactPoint,
        normal: Vec3,
        _: &Traveller,
        _: f32,
    ) -> Verdict {
        if self.is_on_seam(collider, point, normal) {
            Verdict::Pass
        } else {
            Verdict::Block(None)
        }
    }

    fn is_on_seam(&self, collider: Entity, point: &ContactPoint, normal: Vec3) -> bool {
        let Ok((collider, position, rotation)) = self.colliders.get(collider) else {
            return false;
        };
        // avian's point is halfway between the two surfaces.
        let surface = point.point + normal * point.penetration / 2.0;
        let [surface, normal] = [surface - position.0, normal].map(|it| rotation.0.inverse() * it);
        point.penetration < SEAM_DEPTH
            && (collider.shape_scaled().as_trimesh())
                .is_some_and(|mesh| !faces(mesh, surface, normal))
    }
}

/// Whether a mesh has this normal at this point: that of a face, or one that leans over none that meet there.
fn faces(mesh: &TriMesh, point: Vec3, normal: Vec3) -> bool {
    const ASIDE: f32 = 0.01;
    let around = Aabb::from_half_extents(point, Vec3::splat(ON_TRIANGLE));
    let mut leans = false;
    for triangle in mesh
        .bvh()
        .intersect_aabb(&around)
        .map(|at| mesh.triangle(at))
    {
        let nearest = triangle.project_local_point(point, true).point;
        let is_near = nearest.distance(point) <= ON_TRIANGLE;
        let Some(own) = triangle.normal().filter(|_| is_near) else {
            continue;
        };
        let (along, tilt) = normal.reject_from_normalized(own).normalize_and_length();
        if tilt > WOBBLE {
            leans |= triangle.distance_to_local_point(nearest + along * ASIDE, true) < 0.9 * ASIDE;
        } else if own.dot(normal) > 0.0 {
            return true;
        }
    }
    !leans
}

#[derive(SystemParam)]
pub(super) struct Contacts<'w, 's> {
    judge: Judge<'w, 's>,
}

impl CollisionHooks for Contacts<'_, '_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        let sides = [(pair.collider1, 1.0), (pair.collider2, -1.0)];
        pair.manifolds.retain(|manifold| {
            !manifold.find_deepest_contact().is_some_and(|point| {
                (sides.iter()).any(|&(mesh, outwards)| {
                    self.judge
                        .is_on_seam(mesh, point, manifold.normal * outwards)
                })
            })
        });
        !pair.manifolds.is_empty()
    }
}
