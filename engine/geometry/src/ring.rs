//! Rings, and the edges that they are made of.

use std::fmt;

use glam::Vec2;

use crate::Polygon;
use crate::predicates::turn;

/// One of a polygon's closed boundaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ring {
    /// [`Polygon::outline`].
    Outline,
    /// An index into [`Polygon::holes`].
    Hole(usize),
}

/// Names an edge by the vertex at which it starts. A ring's last edge ends at its first vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeId {
    /// The ring that holds the edge.
    pub ring: Ring,
    /// An index into the ring as it is stored, repeated points included.
    pub index: usize,
}

/// An edge that has a length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// Which edge this is.
    pub id: EdgeId,
    /// The vertex at `id.index`.
    pub start: Vec2,
    /// The next vertex.
    pub end: Vec2,
    /// The unit vector that points away from the filled side, whichever way the ring winds.
    pub normal: Vec2,
}

impl fmt::Display for Ring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outline => f.write_str("the outline"),
            Self::Hole(index) => write!(f, "hole {index}"),
        }
    }
}

impl fmt::Display for EdgeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "edge {} of {}", self.index, self.ring)
    }
}

impl Polygon {
    /// The edges of every ring, in order. A repeated point makes no edge.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.rings().flat_map(|(ring, points)| {
            let (indices, points) = distinct(points);
            let filled_on_left = (signed_area(&points) >= 0.0) == (ring == Ring::Outline);
            let outward = if filled_on_left { -1.0 } else { 1.0 };
            indices.into_iter().enumerate().map(move |(at, index)| {
                let (start, end) = (points[at], points[(at + 1) % points.len()]);
                let along = (end.as_dvec2() - start.as_dvec2()).normalize_or_zero();
                Edge {
                    id: EdgeId { ring, index },
                    start,
                    end,
                    normal: along.perp().as_vec2() * outward,
                }
            })
        })
    }
}

/// The indices and positions of the finite vertices at which an edge with a length starts.
pub(crate) fn distinct(points: &[Vec2]) -> (Vec<usize>, Vec<Vec2>) {
    let finite = || points.iter().enumerate().filter(|(_, p)| p.is_finite());
    let following = finite().skip(1).chain(finite().take(1));
    finite()
        .zip(following)
        .filter(|((_, point), (_, next))| point != next)
        .map(|((index, &point), _)| (index, point))
        .unzip()
}

/// Each point with the one after it, around the ring.
pub(crate) fn segments(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let following = points.iter().skip(1).chain(points.first());
    points.iter().copied().zip(following.copied())
}

/// Each point between the one before it and the one after it, around the ring.
pub(crate) fn corners(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 3]> {
    let preceding = points.last().into_iter().chain(points);
    preceding
        .zip(segments(points))
        .map(|(&before, (point, after))| [before, point, after])
}

/// The area within a ring of finite points: positive when it winds counter-clockwise.
pub(crate) fn signed_area(points: &[Vec2]) -> f64 {
    let fan = segments(points).map(|(a, b)| turn(points[0], a, b));
    fan.sum::<f64>() / 2.0
}
