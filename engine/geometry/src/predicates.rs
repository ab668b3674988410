//! Questions about a few points. Signs are exact, and no finite `f32` overflows them.

use std::cmp::Ordering;

use glam::{DVec2, Vec2};

/// Twice the area of a triangle: positive when `c` is left of the line from `a` to `b`.
pub(crate) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let coord = |Vec2 { x, y }| robust::Coord { x, y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// The sign of [`turn`].
pub(crate) fn side(a: Vec2, b: Vec2, c: Vec2) -> Ordering {
    turn(a, b, c).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// Orders finite points by x, then by y. Unlike `total_cmp`, it holds both zeros equal.
pub(crate) fn left_to_right(a: Vec2, b: Vec2) -> Ordering {
    let order = (a.x, a.y).partial_cmp(&(b.x, b.y));
    order.unwrap_or(Ordering::Equal)
}

/// How much [`turn`] can change when a point near the segment is rounded to `f32`.
pub(crate) fn rounding_slack(a: Vec2, b: Vec2) -> f64 {
    let (a, b) = (a.as_dvec2(), b.as_dvec2());
    let (size, span) = (a.abs().max(b.abs()), (b - a).abs());
    f64::from(f32::EPSILON) * (size.x * span.y + size.y * span.x)
}

/// Whether `point` is within the box that has `a` and `b` as opposite corners.
pub(crate) fn in_box(a: Vec2, b: Vec2, point: Vec2) -> bool {
    point.cmpge(a.min(b)).all() && point.cmple(a.max(b)).all()
}

/// Where two segments cross, if that is at the end of neither.
pub(crate) fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<Vec2> {
    let opposite = |p: f64, q: f64| (p < 0.0 && q > 0.0) || (p > 0.0 && q < 0.0);
    let (from_a, from_b) = (turn(c, d, a), turn(c, d, b));
    (opposite(from_a, from_b) && opposite(turn(a, b, c), turn(a, b, d)))
        .then(|| DVec2::lerp(a.into(), b.into(), from_a / (from_a - from_b)).as_vec2())
}
