//! An edge as the sweep line holds it.

use std::cmp::Ordering;

use glam::Vec2;

use crate::EdgeId;
use crate::predicates::{crossing, left_to_right, side};

/// An edge with its ends in sweep order. Segments sort from bottom to top.
///
/// That order is total only among segments that the sweep line meets at once, and only until the
/// line passes a crossing between them.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) edge: EdgeId,
    pub(super) left: Vec2,
    pub(super) right: Vec2,
    /// Whether the ring runs from `left` to `right`.
    pub(super) forward: bool,
}

impl Segment {
    pub(super) fn new(edge: EdgeId, start: Vec2, end: Vec2) -> Self {
        let forward = left_to_right(start, end).is_lt();
        let (left, right) = if forward { (start, end) } else { (end, start) };
        Self {
            edge,
            left,
            right,
            forward,
        }
    }

    pub(super) fn crossing(&self, other: &Self) -> Option<Vec2> {
        crossing([self.left, self.right], [other.left, other.right])
    }

    /// Whether a segment that starts no earlier than this one starts out above it or below it.
    fn side_of(&self, later: &Self) -> Ordering {
        side(self.left, self.right, later.left)
            .then_with(|| side(self.left, self.right, later.right))
    }
}

impl Ord for Segment {
    fn cmp(&self, other: &Self) -> Ordering {
        let height = if left_to_right(self.left, other.left).is_le() {
            self.side_of(other).reverse()
        } else {
            other.side_of(self)
        };
        height.then_with(|| self.edge.cmp(&other.edge))
    }
}

impl PartialOrd for Segment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Segment {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Segment {}
