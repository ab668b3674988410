//! Rectangles on a world's map, and snapping them to each other.

use dunlin_core::commands::PlacedRoom;
use dunlin_data::EntityId;
use egui::Pos2;
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::viewport::{
    Bounds, Lens, Stage,
    geometry::{decade, round_to},
};

/// An edge that is this many points from another room's goes to it.
const PULL: f32 = 10.0;

/// Where the map lies in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plane {
    Upright,
    Ground,
}

impl Plane {
    pub(super) fn seen_by(lens: &Lens) -> Self {
        match lens.is_flat() {
            true => Self::Upright,
            false => Self::Ground,
        }
    }

    pub(super) fn lift(self, point: Vec2) -> Vec3 {
        match self {
            Self::Upright => point.extend(0.0),
            Self::Ground => Vec3::new(point.x, 0.0, point.y),
        }
    }

    pub(super) fn flatten(self, point: Vec3) -> Vec2 {
        match self {
            Self::Upright => point.xy(),
            Self::Ground => point.xz(),
        }
    }

    pub(super) fn normal(self) -> Vec3 {
        Vec3::ONE - self.lift(Vec2::ONE)
    }

    /// The point of the map at a point of the screen.
    pub(super) fn under(self, lens: &Lens, at: Pos2) -> Option<Vec2> {
        let met = match lens.is_flat() && self == Self::Upright {
            true => Some(lens.unproject(at)),
            false => lens.ray(at).meet_plane(Vec3::ZERO, self.normal()),
        };
        met.map(|point| self.flatten(point))
    }
}

/// A rectangle of the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub(super) plane: Plane,
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl Area {
    pub(super) fn of(room: &PlacedRoom) -> Self {
        let plane = match room.on_ground {
            true => Plane::Ground,
            false => Plane::Upright,
        };
        let [min, max] = [room.min, room.max].map(|corner| DVec2::from(corner).as_vec2());
        Self { plane, min, max }
    }

    pub(super) fn between(plane: Plane, a: Vec2, b: Vec2) -> Self {
        let (min, max) = (a.min(b), a.max(b));
        Self { plane, min, max }
    }

    pub(super) fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(super) fn center(self) -> Vec3 {
        self.plane.lift(self.min.midpoint(self.max))
    }

    pub(super) fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub(super) fn shared_with(self, other: Self) -> Self {
        Self::between(self.plane, self.min.max(other.min), self.max.min(other.max))
    }

    pub(super) fn corners(self) -> [Vec3; 4] {
        let (min, max) = (self.min, self.max);
        [min, min.with_x(max.x), max, max.with_x(min.x)].map(|corner| self.plane.lift(corner))
    }

    pub(super) fn bounds(self) -> Bounds {
        Bounds::around(self.center(), self.plane.lift(self.size() / 2.0))
    }
}

/// How far `points` go when they are dragged by `offset`: onto a near edge of a room that is not
/// `moving`, or else so that the first is on the grid. Shift ignores the edges, and Ctrl the grid.
pub(super) fn settle(
    stage: &Stage<'_>,
    plane: Plane,
    points: &[Vec2],
    offset: Vec2,
    moving: &[EntityId],
) -> Vec2 {
    let first = points.first().copied().unwrap_or_default();
    let place = plane.lift(first + offset);
    let reach = PULL * stage.lens.point_size(place);
    // A map is laid out from far away, where nobody could aim at a round number.
    let step = match stage.modifiers.command {
        true => decade(stage.lens.point_size(place)),
        false => stage.grid_step(),
    };
    let still = |room: &&PlacedRoom| !room.always_loaded && !moving.contains(&room.id);
    let others = stage.cx.rooms().iter().filter(still).map(Area::of);
    let edges: Vec<Vec2> = others.flat_map(|area| [area.min, area.max]).collect();
    Vec2::from([0, 1].map(|axis| {
        let miss = |way: &f32| (way - offset[axis]).abs();
        (edges.iter())
            .flat_map(|edge| points.iter().map(move |point| edge[axis] - point[axis]))
            .filter(|way| miss(way) <= reach && !stage.modifiers.shift)
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .unwrap_or_else(|| round_to(first[axis] + offset[axis], step) - first[axis])
    }))
}
