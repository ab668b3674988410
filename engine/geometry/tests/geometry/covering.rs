//! Triangles and convex parts.

use dunlin_geometry::{Polygon, Vec2};

use crate::support::*;

#[test]
fn a_nearly_straight_run_far_from_the_origin_is_covered() {
    let shape = polygon(&[
        (-1003.706177, 977.725403),
        (-1002.706177, 978.509827),
        (-1001.706177, 979.294678),
        (-1000.706177, 980.079651),
        (-999.706177, 980.864563),
        (-999.706177, 1080.0),
    ]);
    check_cover(&shape, 198.27);
    assert_eq!(shape.problems(), []);
}

#[test]
fn a_repeated_vertex_makes_no_empty_part() {
    let shape = polygon(&[
        (-3.0, 15.0),
        (8.0, -5.0),
        (28.0, 0.0),
        (36.0, 1.0),
        (23.0, 28.0),
        (23.0, 28.0),
    ]);
    check_cover(&shape, 738.5);
    assert_eq!(shape.convex_parts().len(), 2);
    assert_eq!(shape.problems(), []);
}

#[test]
fn both_halves_of_a_bow_tie_are_filled() {
    check_cover(&bow_tie(), 2.0);
    assert!(bow_tie().contains(Vec2::new(0.2, 1.0)) && bow_tie().contains(Vec2::new(1.8, 1.0)));
}

#[test]
fn a_split_floor_is_one_part_and_keeps_its_five_edges() {
    let floor = polygon(&[
        (64.0, 384.0),
        (554.0, 384.0),
        (832.0, 384.0),
        (832.0, 448.0),
        (64.0, 448.0),
    ]);
    let corners = rectangle(64.0, 384.0, 832.0, 448.0).outline;
    assert_eq!(floor.convex_parts(), [corners]);
    assert_eq!(floor.edges().count(), 5);
}

#[test]
fn a_split_slope_is_one_part_whichever_way_it_rounds() {
    let corners = ring(&[(100.3, 7.1), (977.7, 333.3), (20.0, 500.0)]);
    for step in 1..100 {
        let mut outline = corners.clone();
        outline.insert(1, corners[0].lerp(corners[1], step as f32 / 100.0));
        outline.rotate_left(step % 4);
        let parts = Polygon::new(outline, Vec::new()).convex_parts();
        assert_eq!(parts.iter().map(Vec::len).collect::<Vec<_>>(), [3]);
    }
}

#[test]
fn parts_are_few() {
    let square = rectangle(0.0, 0.0, 10.0, 10.0);
    let parts = |cut| square.subtract(&cut)[0].convex_parts().len();
    // Each corner that turns inwards costs at most two more parts.
    assert!(parts(rectangle(5.0, 5.0, 10.0, 10.0)) <= 3);
    assert!(parts(rectangle(3.0, 3.0, 7.0, 10.0)) <= 5);
    assert_eq!(star(200, |_| 50.0).convex_parts().len(), 1);
}

#[test]
fn misplaced_holes_only_ever_remove_area() {
    let hole = rectangle(1.0, 1.0, 5.0, 5.0);
    let mut overlapping = rectangle(3.0, 3.0, 7.0, 7.0);
    overlapping.outline.reverse();
    check_cover(&square_with(&[hole, overlapping]), 72.0);
    check_cover(&square_with(&[rectangle(20.0, 0.0, 30.0, 5.0)]), 100.0);
    check_cover(&square_with(&[rectangle(8.0, 0.0, 30.0, 5.0)]), 90.0);
}

#[test]
fn points_that_are_not_finite_are_skipped() {
    let mut shape = square_with(&[polygon(&[(f64::NAN, 0.0)])]);
    shape.outline.insert(2, Vec2::INFINITY);
    check_cover(&shape, 100.0);
}

#[test]
fn the_extremes_of_f32_are_covered() {
    for half in [f32::MAX, f32::MIN_POSITIVE, f32::from_bits(1)] {
        let square = rectangle(-half, -half, half, half);
        check_cover(&square, 4.0 * f64::from(half).powi(2));
        assert_eq!(square.problems(), []);
    }
}
