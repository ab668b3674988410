//! Judges rings that meet exactly at a vertex, as they often do on a snapping grid.

use glam::Vec2;

use crate::EdgeId;
use crate::predicates::{left_to_right, side, turn};

/// A ring on its way through a point, which is one of its vertices or within one of its edges.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// The edge on which the ring leaves the point.
    pub(super) edge: EdgeId,
    pub(super) from: Vec2,
    pub(super) point: Vec2,
    pub(super) to: Vec2,
}

impl Pass {
    pub(super) fn new((edge, [from, point, to]): (EdgeId, [Vec2; 3])) -> Self {
        Self {
            edge,
            from,
            point,
            to,
        }
    }

    /// Whether two passes through one point are a fault. Different rings may touch and turn back.
    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        self.edge.ring == other.edge.ring
            || self.runs_towards(other.from)
            || self.runs_towards(other.to)
            || self.has_on_left(other.from) != self.has_on_left(other.to)
    }

    fn runs_towards(&self, target: Vec2) -> bool {
        [self.from, self.to].into_iter().any(|end| {
            side(self.point, end, target).is_eq()
                && left_to_right(self.point, end) == left_to_right(self.point, target)
        })
    }

    fn has_on_left(&self, target: Vec2) -> bool {
        let of_arrival = turn(self.from, self.point, target) > 0.0;
        let of_departure = turn(self.point, self.to, target) > 0.0;
        if turn(self.from, self.point, self.to) > 0.0 {
            of_arrival && of_departure
        } else {
            of_arrival || of_departure
        }
    }
}
