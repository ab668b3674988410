//! The faults that a polygon can have.

use std::fmt;

use glam::Vec2;

use crate::{EdgeId, Ring};

/// A fault and its place. `Display` gives a message for the user.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// A ring has fewer than three vertices, not counting repeats.
    TooFewVertices {
        /// The ring at fault.
        ring: Ring,
    },
    /// A coordinate is NaN or infinite.
    NonFinite {
        /// The ring at fault.
        ring: Ring,
        /// The index of the vertex in its ring.
        vertex: usize,
    },
    /// All of a ring's vertices are on one line, to within `f32` rounding.
    ZeroArea {
        /// The ring at fault.
        ring: Ring,
    },
    /// Two edges cross or run along each other, or a ring touches itself.
    Crossing {
        /// The two edges, lower first. They may be of different rings.
        edges: [EdgeId; 2],
        /// Where they meet.
        point: Vec2,
    },
    /// A hole is not within the outline.
    HoleOutside {
        /// An index into [`Polygon::holes`](crate::Polygon::holes).
        hole: usize,
    },
    /// A hole lies within another. Holes that overlap in part give a [`Self::Crossing`].
    HoleInHole {
        /// The inner hole.
        hole: usize,
        /// The hole around it.
        outer: usize,
    },
}

impl Problem {
    /// The ring to mark or select. Of two rings it is the later, which is a hole.
    pub fn ring(&self) -> Ring {
        match *self {
            Self::TooFewVertices { ring }
            | Self::NonFinite { ring, .. }
            | Self::ZeroArea { ring } => ring,
            Self::Crossing { edges, .. } => edges[1].ring,
            Self::HoleOutside { hole } | Self::HoleInHole { hole, .. } => Ring::Hole(hole),
        }
    }

    pub(super) fn crossing(a: EdgeId, b: EdgeId, point: Vec2) -> Self {
        let edges = [a.min(b), a.max(b)];
        Self::Crossing { edges, point }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooFewVertices { ring } => {
                write!(f, "{ring} has fewer than three different vertices")
            }
            Self::NonFinite { ring, vertex } => {
                write!(f, "vertex {vertex} of {ring} is not a finite point")
            }
            Self::ZeroArea { ring } => {
                write!(f, "{ring} has no area: its vertices are on one line")
            }
            Self::Crossing {
                edges: [a, b],
                point: Vec2 { x, y },
            } => write!(f, "{a} crosses or touches {b} at ({x}, {y})"),
            Self::HoleOutside { hole } => write!(f, "hole {hole} is outside the outline"),
            Self::HoleInHole { hole, outer } => write!(f, "hole {hole} is inside hole {outer}"),
        }
    }
}
