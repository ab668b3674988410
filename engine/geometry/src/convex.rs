//! Convex parts for colliders.

use glam::Vec2;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;

use crate::Polygon;
use crate::grid::{Grid, for_triangles};
use crate::predicates::{in_box, left_to_right, rounding_slack, turn};
use crate::ring::distinct;

/// The share of the area that merging nearly collinear vertices may add or remove in all.
const AREA_TOLERANCE: f64 = 2e-5;

impl Polygon {
    /// Convex polygons that together cover this one. A convex outline gives one.
    ///
    /// Each winds counter-clockwise, has an area and turns left at every vertex. A vertex that is
    /// on a straight edge to within `f32` rounding is merged away, so a split edge leaves no seam
    /// for a body to catch on.
    pub fn convex_parts(&self) -> Vec<Vec<Vec2>> {
        let mut budget = self.area() * AREA_TOLERANCE;
        let mut straight = |ring: &Vec<Vec2>| straighten(distinct(ring).1, &mut budget);
        let outline = straight(&self.outline);
        let polygon = Self::new(outline, self.holes.iter().map(straight).collect());

        let grid = Grid::around(&[&polygon]);
        let mesh = grid.fill(&polygon, for_triangles()).uncheck_triangulate();
        // Delaunay triangles merge into fatter parts, which collide more steadily.
        let parts = mesh.into_delaunay().to_convex_polygons();
        parts
            .iter()
            // A part is convex on the grid, but rounding a crossing to `f32` can dent it.
            .map(|part| straighten(hull(grid.restore_ring(part)), &mut budget))
            .filter(|part| part.len() >= 3)
            .collect()
    }
}

/// Drops the vertices that only rounding keeps off a straight line, and charges `budget` for the
/// area that this moves.
fn straighten(ring: Vec<Vec2>, budget: &mut f64) -> Vec<Vec2> {
    let mut merges = |before: Vec2, point: Vec2, after: Vec2| {
        let bend = turn(before, point, after).abs();
        let merges = bend <= rounding_slack(before, after)
            && bend / 2.0 <= *budget
            && in_box(before, after, point);
        if merges {
            *budget -= bend / 2.0;
        }
        merges
    };
    let mut kept = Vec::with_capacity(ring.len());
    for next in ring {
        while matches!(kept[..], [.., before, last] if merges(before, last, next)) {
            kept.pop();
        }
        kept.push(next);
    }
    // The two vertices at which the ring closes have yet to be judged.
    let mut rest = kept.as_slice();
    while let (&[first, second, _, ..], &[.., before, last]) = (rest, rest) {
        if merges(before, last, first) {
            rest = &rest[..rest.len() - 1];
        } else if merges(last, first, second) {
            rest = &rest[1..];
        } else {
            break;
        }
    }
    rest.to_vec()
}

/// The counter-clockwise convex hull, with no collinear vertices.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_unstable_by(|&a, &b| left_to_right(a, b));
    let mut hull = half_hull(points.iter().copied());
    hull.extend(half_hull(points.iter().copied().rev()));
    hull
}

/// The chain of left turns through sorted points, less its end, at which the other half starts.
fn half_hull(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    let mut chain = Vec::new();
    for next in points {
        while matches!(chain[..], [.., before, last] if turn(before, last, next) <= 0.0) {
            chain.pop();
        }
        chain.push(next);
    }
    chain.pop();
    chain
}
