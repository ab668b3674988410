//! How near a room is to being seen.

use bevy::{
    camera::primitives::{Aabb, Frustum},
    math::primitives::ViewFrustum,
    prelude::*,
};

use super::Room;

/// What one camera saw in the last frame.
pub(super) struct View {
    frustum: Frustum,
    /// The longer side of the picture, unless it is in perspective.
    size: Option<f32>,
}

impl View {
    /// The view of a camera that draws, once it knows the size of its picture.
    pub fn of(
        camera: &Camera,
        projection: &Projection,
        frustum: &Frustum,
        place: &GlobalTransform,
    ) -> Option<Self> {
        let size = match projection {
            Projection::Orthographic(view) => {
                Some((view.area.size() * place.scale().xy()).abs().max_element())
            }
            _ => None,
        };
        let is_sound = frustum.half_spaces[0].normal_d().is_finite();
        (camera.is_active && is_sound && camera.physical_target_size().is_some()).then_some(Self {
            frustum: *frustum,
            size,
        })
    }

    /// Whether the game waits for a room in this view. One in perspective reaches too far for that.
    pub fn is_waited_for(&self) -> bool {
        self.size.is_some()
    }

    /// How far a room is out of view: up to 0 it is seen, and up to 1 it soon may be.
    pub fn gap(&self, room: &Room, world_from_room: &GlobalTransform) -> f32 {
        let bounds = Rect::from_corners(room.bounds.min, room.bounds.max);
        // A room has no height, and what stands in one shows before its floor does.
        let height = bounds.size().min_element() / 4.0;
        let area = Aabb::from_min_max(
            room.lift(bounds.min, Vec3::splat(-height)),
            room.lift(bounds.max, Vec3::splat(height)),
        );
        let space = world_from_room.affine();
        let centre = space.transform_point3a(area.center).extend(1.0);
        // In a 2D world, z is only the order of drawing.
        let is_flat = self.size.is_some() && !room.on_ground;
        let sides = if is_flat {
            ViewFrustum::NEAR_PLANE_IDX
        } else {
            6
        };
        let outside = self.frustum.half_spaces[..sides].iter().map(|side| {
            -side.normal_d().dot(centre) - area.relative_radius(&side.normal(), &space.matrix3)
        });
        let ahead = self.size.map_or(height, |size| size / 8.0);
        outside.fold(f32::NEG_INFINITY, f32::max) / ahead.max(f32::EPSILON)
    }
}
