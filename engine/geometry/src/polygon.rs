//! The polygon itself, and the ways to make one.

use glam::Vec2;

use crate::Ring;

/// An outline with holes.
///
/// Each ring closes by itself, may wind either way, and may repeat a point, its first included.
/// The polygon covers whatever the outline winds around and the holes do not, so both halves of a
/// bow tie are filled and a hole outside the outline adds nothing. Points that are not finite are
/// skipped.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    /// The outer boundary.
    pub outline: Vec<Vec2>,
    /// The boundaries of the areas that are cut out.
    pub holes: Vec<Vec<Vec2>>,
}

/// The coordinate that [`Polygon::flipped`] negates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Left and right change places.
    X,
    /// Top and bottom change places.
    Y,
}

impl Polygon {
    /// A polygon with the given rings, kept exactly as they are.
    pub fn new(outline: Vec<Vec2>, holes: Vec<Vec<Vec2>>) -> Self {
        Self { outline, holes }
    }

    /// The counter-clockwise rectangle between any two opposite corners.
    pub fn rectangle(a: Vec2, b: Vec2) -> Self {
        let (min, max) = (a.min(b), a.max(b));
        let outline = vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        Self::new(outline, Vec::new())
    }

    /// The outline, then each hole.
    pub fn rings(&self) -> impl Iterator<Item = (Ring, &[Vec2])> {
        let holes = self.holes.iter().enumerate();
        std::iter::once((Ring::Outline, self.outline.as_slice()))
            .chain(holes.map(|(index, hole)| (Ring::Hole(index), hole.as_slice())))
    }

    /// The points of one ring, if there is such a ring.
    pub fn ring(&self, ring: Ring) -> Option<&[Vec2]> {
        match ring {
            Ring::Outline => Some(&self.outline),
            Ring::Hole(index) => self.holes.get(index).map(Vec::as_slice),
        }
    }

    /// A copy with every point moved, as into another space. Vertices keep their indices.
    pub fn map(&self, mut moved: impl FnMut(Vec2) -> Vec2) -> Self {
        let mut ring = |points: &Vec<Vec2>| points.iter().map(|&point| moved(point)).collect();
        Self::new(ring(&self.outline), self.holes.iter().map(ring).collect())
    }

    /// The mirror image about the origin. Vertices and edges keep their indices.
    pub fn flipped(&self, axis: Axis) -> Self {
        // Negation would turn 0.0 into -0.0, which shows in saved files.
        self.map(|point| match axis {
            Axis::X => Vec2::new(0.0 - point.x, point.y),
            Axis::Y => Vec2::new(point.x, 0.0 - point.y),
        })
    }
}
