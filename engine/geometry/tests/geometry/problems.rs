//! Validation.

use dunlin_geometry::{EdgeId, Polygon, Problem, Ring, Vec2};

use crate::support::*;

#[track_caller]
fn check(shape: Polygon, expected: &[&str]) {
    let found: Vec<_> = shape.problems().iter().map(Problem::to_string).collect();
    assert_eq!(found, expected);
}

#[test]
fn a_bow_tie_names_its_edges_and_the_crossing() {
    let ring = Ring::Outline;
    let (edges, point) = ([0, 2].map(|index| EdgeId { ring, index }), Vec2::ONE);
    assert_eq!(bow_tie().problems(), [Problem::Crossing { edges, point }]);
}

#[test]
fn indices_count_repeated_points() {
    let mut shape = bow_tie();
    shape.outline.insert(0, Vec2::ZERO);
    shape.outline.push(Vec2::ZERO);
    let message = "edge 1 of the outline crosses or touches edge 3 of the outline at (1, 1)";
    check(shape, &[message]);
}

#[test]
fn a_crossing_at_a_vertex_is_found() {
    let mut shape = bow_tie();
    shape.outline.insert(1, Vec2::ONE);
    let message = "edge 1 of the outline crosses or touches edge 3 of the outline at (1, 1)";
    check(shape, &[message]);
}

#[test]
fn degenerate_rings_are_named() {
    let too_few = "the outline has fewer than three different vertices";
    check(Polygon::default(), &[too_few]);
    check(polygon(&[(0.0, 0.0), (1.0, 1.0), (1.0, 1.0)]), &[too_few]);
    check(
        square_with(&[polygon(&[(1.1, 1.3), (1.2, 1.6), (1.4, 2.2)])]),
        &["hole 0 has no area: its vertices are on one line"],
    );
    check(
        polygon(&[(0.0, 0.0), (1.0, f64::NAN), (0.0, 1.0)]),
        &["vertex 1 of the outline is not a finite point"],
    );
}

#[test]
fn misplaced_holes_are_named() {
    let (small, large) = (rectangle(3.0, 3.0, 4.0, 4.0), rectangle(1.0, 1.0, 5.0, 5.0));
    let outside = ["hole 0 is outside the outline"];
    check(square_with(&[rectangle(10.0, 10.0, 12.0, 12.0)]), &outside);
    check(square_with(&[rectangle(-1.0, -1.0, 12.0, 12.0)]), &outside);
    check(
        square_with(&[small, large.clone()]),
        &["hole 0 is inside hole 1"],
    );
    check(
        square_with(&[large, rectangle(4.0, 4.0, 6.0, 6.0)]),
        &[
            "edge 2 of hole 0 crosses or touches edge 3 of hole 1 at (4, 5)",
            "edge 1 of hole 0 crosses or touches edge 0 of hole 1 at (5, 4)",
        ],
    );
}

#[test]
fn a_hole_may_touch_the_outline_but_not_pass_through_or_along_it() {
    let count = |hole: Points| square_with(&[polygon(hole)]).problems().len();
    assert_eq!(count(&[(0.0, 5.0), (3.0, 4.0), (3.0, 6.0)]), 0);
    assert_eq!(count(&[(0.0, 0.0), (3.0, 4.0), (3.0, 6.0)]), 0);
    assert_eq!(count(&[(0.0, 4.0), (3.0, 5.0), (0.0, 6.0)]), 2);
    assert_eq!(count(&[(0.0, 4.0), (3.0, 5.0), (0.0, 6.0), (-3.0, 5.0)]), 2);
}

/// Nearly all of these edges have overlapping boxes, so testing them in pairs would take minutes.
#[test]
fn a_large_spiky_outline_is_valid() {
    let spiky = star(10_000, |index| [10.0, 1000.0][index % 2]);
    assert_eq!(spiky.problems(), []);
}

#[test]
fn a_large_scribble_gives_a_limited_report() {
    let mut rng = fastrand::Rng::with_seed(1);
    let outline = (0..20_000).map(|_| Vec2::new(rng.f32(), rng.f32()));
    let scribble = Polygon::new(outline.collect(), Vec::new());
    assert_eq!(scribble.problems().len(), 100);
}
