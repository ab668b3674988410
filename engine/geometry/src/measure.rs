//! Where a polygon is, how large it is, and what is near a point.

use glam::{DVec2, Vec2};

use crate::grid::counter_clockwise;
use crate::predicates::{in_box, turn};
use crate::ring::{distinct, segments};
use crate::{Edge, Polygon};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The bottom left corner.
    pub min: Vec2,
    /// The top right corner.
    pub max: Vec2,
}

impl Bounds {
    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The point halfway between the corners.
    pub fn center(self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }
}

impl Edge {
    /// The place on the edge that is nearest to `point`.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        self.project(point.as_dvec2()).as_vec2()
    }

    fn project(&self, point: DVec2) -> DVec2 {
        let (start, end) = (self.start.as_dvec2(), self.end.as_dvec2());
        let along = (point - start).dot(end - start) / start.distance_squared(end);
        start.lerp(end, along.clamp(0.0, 1.0))
    }
}

impl Polygon {
    /// The box around the outline, or `None` if that has no finite point.
    pub fn bounds(&self) -> Option<Bounds> {
        let finite = || self.outline.iter().copied().filter(|p| p.is_finite());
        Some(Bounds {
            min: finite().reduce(Vec2::min)?,
            max: finite().reduce(Vec2::max)?,
        })
    }

    /// The area that [`Self::triangles`] covers. It is never negative.
    pub fn area(&self) -> f64 {
        self.moments().0
    }

    /// The centre of mass, or `None` if the polygon covers nothing.
    pub fn centroid(&self) -> Option<Vec2> {
        let (area, moment) = self.moments();
        (area > 0.0).then(|| (moment / area).as_vec2())
    }

    /// The area and its first moment. Summing over the rings would be wrong where they cross.
    fn moments(&self) -> (f64, DVec2) {
        let (mut area, mut moment) = (0.0, DVec2::ZERO);
        for [a, b, c] in self.triangles().iter() {
            let weight = turn(a, b, c) / 2.0;
            area += weight;
            moment += (a.as_dvec2() + b.as_dvec2() + c.as_dvec2()) / 3.0 * weight;
        }
        (area, moment)
    }

    /// Whether the polygon covers `point`. The outline and the rim of a hole count as covered.
    pub fn contains(&self, point: Vec2) -> bool {
        if !point.is_finite() || winding(&distinct(&self.outline).1, point) == Some(0) {
            return false;
        }
        let holes = self.holes.iter().map(|hole| counter_clockwise(hole));
        let windings = holes.filter_map(|hole| winding(&hole, point));
        windings.sum::<isize>() == 0
    }

    /// The edge of any ring that is nearest to `point`, and the nearest place on it.
    ///
    /// The first of several equally near edges wins. `None` if there is no edge, or if `point` is
    /// not finite.
    pub fn nearest_edge(&self, point: Vec2) -> Option<(Edge, Vec2)> {
        let point = point.is_finite().then_some(point.as_dvec2())?;
        let project = |edge: Edge| {
            let place = edge.project(point);
            (place.distance_squared(point), edge, place.as_vec2())
        };
        let nearest = self.edges().map(project).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, edge, place)| (edge, place))
    }
}

/// How often a ring winds counter-clockwise around `point`, or `None` if it passes through it.
fn winding(ring: &[Vec2], point: Vec2) -> Option<isize> {
    let mut count = 0;
    for (a, b) in segments(ring) {
        let turn = turn(a, b, point);
        if turn == 0.0 && in_box(a, b, point) {
            return None;
        }
        match (a.y <= point.y, b.y <= point.y) {
            (true, false) if turn > 0.0 => count += 1,
            (false, true) if turn < 0.0 => count -= 1,
            _ => {}
        }
    }
    Some(count)
}
