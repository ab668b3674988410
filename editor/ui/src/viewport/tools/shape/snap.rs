//! Where a point lands: on another shape's vertex, at a round angle, on the grid, or at a round number.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{super::scenery, Placed};
use crate::viewport::{Stage, geometry::round_to};

/// How many points away a vertex or a corner attracts from.
pub(super) const REACH: f32 = 9.0;
/// Only so many of the vertices that move together are attracted, so that a frame's work has a limit.
const MOST_ATTRACTED: usize = 48;

/// The vertices that others snap to.
#[derive(Default)]
pub(super) struct Magnet(Vec<Vec3>);

impl Magnet {
    /// The vertices in view of the shapes that are `wanted`.
    pub fn gather(stage: &mut Stage<'_>, wanted: impl Fn(&Stage<'_>, &Placed) -> bool) -> Self {
        let shapes = scenery::shapes(stage);
        let shapes = shapes.iter().filter(|placed| wanted(stage, placed));
        let places =
            shapes.flat_map(|placed| placed.vertices().map(|(_, point)| placed.world(point)));
        let in_view = |place: &Vec3| {
            stage
                .lens
                .project(*place)
                .is_some_and(|at| stage.lens.rect.contains(at))
        };
        Self(places.filter(in_view).collect())
    }

    /// While snapping, the offset near `offset` that puts one of `moving` on a vertex, and that vertex.
    pub fn attract(
        &self,
        stage: &Stage<'_>,
        moving: &[Vec3],
        offset: Vec3,
    ) -> Option<(Vec3, Vec3)> {
        let moving = moving
            .iter()
            .take(if stage.snaps() { MOST_ATTRACTED } else { 0 });
        let pairs = moving.flat_map(|from| {
            self.0
                .iter()
                .map(move |to| ((*to - *from).with_z(0.0), *to))
        });
        let miss = |way: &Vec3| way.xy().distance(offset.xy());
        let nearest = pairs.min_by(|a, b| miss(&a.0).total_cmp(&miss(&b.0)))?;
        (miss(&nearest.0) <= REACH * stage.lens.point_size(nearest.1)).then_some(nearest)
    }
}

/// The offset that puts `start` on the grid while snapping, and that is otherwise a round number.
pub(super) fn rounded(stage: &Stage<'_>, start: Vec3, offset: Vec3) -> Vec3 {
    let origin = if stage.snaps() { start } else { Vec3::ZERO };
    let step = stage.step_at(start);
    ((origin + offset).map(|axis| round_to(axis, step)) - origin).with_z(0.0)
}

/// The place near `wanted` on the line through `from`, a round distance along it.
pub(super) fn along(stage: &Stage<'_>, from: Vec3, direction: Vec3, wanted: Vec3) -> Vec3 {
    let distance = (wanted - from).dot(direction);
    if direction.x.abs().min(direction.y.abs()) < 1e-6 {
        let direction = direction.round();
        return from + rounded(stage, from, direction * distance) * direction.abs();
    }
    from + direction * round_to(distance, stage.step_at(from))
}

/// The place near `wanted` that is seen at a round angle from one of `anchors`, or from two where their lines meet squarely.
pub(super) fn angled(stage: &Stage<'_>, anchors: &[Vec3], wanted: Vec3) -> Option<Vec3> {
    let step = stage.cx.preferences.snapping.degrees;
    let line = |anchor: &Vec3| {
        let degrees = round_to((wanted - *anchor).xy().to_angle().to_degrees(), step);
        let direction = DVec2::from_angle(f64::from(degrees).to_radians())
            .map(|axis| if axis.abs() < 1e-9 { 0.0 } else { axis });
        (anchor.with_z(wanted.z), direction.as_vec2().extend(0.0))
    };
    let lines: Vec<(Vec3, Vec3)> = anchors.iter().map(line).collect();
    if let [(a, u), (b, v)] = lines[..] {
        let corner = a + u * (b - a).xy().perp_dot(v.xy()) / u.xy().perp_dot(v.xy());
        if u.dot(v).abs() < 1e-3 && corner.distance(wanted) <= REACH * stage.lens.point_size(wanted)
        {
            return Some(corner);
        }
    }
    let miss = |(from, direction): &(Vec3, Vec3)| {
        (wanted - *from).reject_from_normalized(*direction).length()
    };
    let (from, direction) = lines
        .into_iter()
        .min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
    Some(along(stage, from, direction, wanted))
}
