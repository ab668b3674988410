//! A shape where it lies in the world.

use dunlin_core::{
    shapes::{EdgeId, SHAPE, Shape},
    spatial,
};
use dunlin_data::{EntityId, resolve::View};
use egui::Pos2;
use glam::{DAffine2, Vec2, Vec3, Vec3Swizzles};

use super::super::motion::tidy;
use crate::{
    Context,
    viewport::{Lens, stage::can_pick},
};

/// A shape as the 2D view sees it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placed {
    pub id: EntityId,
    pub shape: Shape,
    world_from_local: DAffine2,
    depth: f32,
}

pub(super) fn has_shape(view: View<'_>, id: &EntityId) -> bool {
    let component = view.library().schema().component(SHAPE);
    view.node(id)
        .zip(component)
        .is_some_and(|(node, shape)| node.component(shape).is_some())
}

impl Placed {
    pub fn of(view: View<'_>, id: &EntityId) -> Option<Self> {
        let shape = has_shape(view, id).then(|| Shape::of(view, id).ok())??;
        let space = spatial::world_from_local(view, Some(id));
        Some(Self {
            id: id.clone(),
            shape,
            world_from_local: DAffine2::from_cols(
                space.x_axis.xy(),
                space.y_axis.xy(),
                space.translation.xy(),
            ),
            depth: space.translation.z as f32,
        })
    }

    /// The shape that has handles: the only selected entity, in the 2D view.
    pub fn edited(cx: &Context) -> Option<Self> {
        let selection = cx.documents.selection();
        let id = selection
            .primary()
            .filter(|id| selection.len() == 1 && can_pick(cx, id))?;
        let placed = cx.camera()?.flat.then(|| Self::of(cx.view()?, id))??;
        placed
            .world_from_local
            .inverse()
            .is_finite()
            .then_some(placed)
    }

    pub fn world(&self, point: Vec2) -> Vec3 {
        self.world_from_local
            .transform_point2(point.as_dvec2())
            .as_vec2()
            .extend(self.depth)
    }

    pub fn local(&self, point: Vec3) -> Vec2 {
        self.shifted(Vec2::ZERO, point - self.world(Vec2::ZERO))
    }

    /// Where a point of the shape's own space is after going `offset` through the world.
    pub fn shifted(&self, point: Vec2, offset: Vec3) -> Vec2 {
        let inverse = self.world_from_local.matrix2.inverse();
        let local = inverse * offset.xy().as_dvec2();
        // The offset is a difference of places in the world, and has their rounding in it.
        let far = (inverse * self.world(point).xy().as_dvec2()).length();
        Vec2::from(std::array::from_fn(|axis| {
            let old = f64::from(point[axis]);
            if local[axis].abs() > local.length() * 1e-5 {
                tidy(old + local[axis], old.abs().max(local.length()).max(far))
            } else {
                point[axis]
            }
        }))
    }

    /// The direction in the world that an edge with this normal faces.
    pub fn facing(&self, normal: Vec2) -> Vec3 {
        let facing = self.world_from_local.matrix2.inverse().transpose() * normal.as_dvec2();
        facing.as_vec2().normalize_or_zero().extend(0.0)
    }

    /// The directions in the world of its own axes.
    pub fn axes(&self) -> [Vec3; 3] {
        let [x, y] = [self.world_from_local.x_axis, self.world_from_local.y_axis]
            .map(|axis| axis.normalize_or_zero().as_vec2().extend(0.0));
        [x, y, Vec3::Z]
    }

    /// Its width and height along its own axes, in the world's units.
    pub fn size(&self) -> Option<Vec2> {
        let scale = glam::dvec2(
            self.world_from_local.x_axis.length(),
            self.world_from_local.y_axis.length(),
        );
        Some(self.shape.polygon.bounds()?.size() * scale.as_vec2())
    }

    /// Each vertex that is a place, in the shape's own space.
    pub fn vertices(&self) -> impl Iterator<Item = (EdgeId, Vec2)> {
        let rings = self.shape.polygon.rings();
        let all = rings.flat_map(|(ring, points)| {
            points
                .iter()
                .enumerate()
                .map(move |(index, point)| (EdgeId { ring, index }, *point))
        });
        all.filter(|(_, point)| point.is_finite())
    }

    pub fn vertex(&self, id: EdgeId) -> Option<Vec2> {
        self.shape.polygon.ring(id.ring)?.get(id.index).copied()
    }

    /// The vertices before and after one.
    pub fn neighbours(&self, id: EdgeId) -> [EdgeId; 2] {
        let count = self
            .shape
            .polygon
            .ring(id.ring)
            .map_or(0, <[_]>::len)
            .max(1);
        [count - 1, 1].map(|step| EdgeId {
            index: (id.index + step) % count,
            ..id
        })
    }

    /// Where an edge starts and ends in the world.
    pub fn ends(&self, edge: EdgeId) -> Option<[Vec3; 2]> {
        Some(
            [self.vertex(edge)?, self.vertex(self.neighbours(edge)[1])?].map(|end| self.world(end)),
        )
    }

    /// The vertex nearest to a point of the screen, if it is within `reach` points.
    pub fn vertex_near(&self, lens: &Lens, at: Pos2, reach: f32) -> Option<EdgeId> {
        let measured = self
            .vertices()
            .filter_map(|(id, point)| Some((lens.project(self.world(point))?.distance(at), id)));
        let nearest = measured.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (nearest.0 <= reach).then_some(nearest.1)
    }

    /// The edge nearest to a point of the screen, if it is within `reach` points, and the place on it in the world.
    pub fn edge_near(&self, lens: &Lens, at: Pos2, reach: f32) -> Option<(EdgeId, Vec3)> {
        let seen = self.shape.polygon.map(|point| self.world(point).xy());
        let (edge, place) = seen.nearest_edge(lens.unproject(at).xy())?;
        let place = place.extend(self.depth);
        (lens.project(place)?.distance(at) <= reach).then_some((edge.id, place))
    }
}
