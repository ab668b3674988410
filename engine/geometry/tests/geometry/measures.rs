//! Containment, size, mirroring and edges.

use dunlin_geometry::{Axis, EdgeId, Polygon, Ring, Vec2};

use crate::support::*;

#[test]
fn a_mirrored_triangle_is_filled_and_picked_on_the_other_side() {
    let triangle = polygon(&[(0.0, 0.0), (4.0, 0.0), (0.0, 4.0)]);
    let mirrored = triangle.flipped(Axis::X);
    let fill = Vec::from(mirrored.triangles().iter().next().unwrap());
    let collider = mirrored.convex_parts().remove(0);
    for outline in [mirrored.outline.clone(), fill, collider] {
        let shape = Polygon::new(outline, Vec::new());
        assert!(shape.contains(Vec2::new(-1.0, 1.0)) && !shape.contains(Vec2::new(1.0, 1.0)));
    }
    assert!(mirrored.outline[0].x.is_sign_positive());
    assert!(triangle.flipped(Axis::Y).contains(Vec2::new(1.0, -1.0)));
    assert_eq!(mirrored.flipped(Axis::X), triangle);
}

#[test]
fn boundaries_are_covered_and_holes_are_not() {
    let shape = square_with(&[rectangle(2.0, 2.0, 4.0, 4.0)]);
    for point in ring(&[(0.0, 0.0), (10.0, 5.0), (2.0, 3.0), (1.0, 4.0)]) {
        assert!(shape.contains(point), "{point}");
    }
    for point in ring(&[(3.0, 3.0), (-1.0, 0.0), (11.0, 10.0), (f64::NAN, 1.0)]) {
        assert!(!shape.contains(point), "{point}");
    }
}

#[test]
fn area_and_centroid_allow_for_holes_and_crossings() {
    let shape = square_with(&[rectangle(1.0, 1.0, 5.0, 6.0)]);
    assert_eq!(shape.area(), 80.0);
    assert_eq!(shape.centroid(), Some(Vec2::new(5.5, 5.375)));
    assert_eq!(bow_tie().area(), 2.0);
    assert_eq!(bow_tie().centroid(), Some(Vec2::ONE));
}

#[test]
fn bounds_skip_points_that_are_not_finite() {
    let shape = polygon(&[(1.0, 2.0), (f64::INFINITY, 50.0), (5.0, -4.0)]);
    let bounds = shape.bounds().unwrap();
    assert_eq!(bounds.size(), Vec2::new(4.0, 6.0));
    assert_eq!(bounds.center(), Vec2::new(3.0, -1.0));
}

#[test]
fn an_empty_polygon_has_no_measures() {
    let empty = Polygon::default();
    assert_eq!((empty.bounds(), empty.centroid()), (None, None));
    assert_eq!((empty.area(), empty.nearest_edge(Vec2::ZERO)), (0.0, None));
}

#[test]
fn the_nearest_edge_has_its_stored_index() {
    let mut shape = square_with(&[rectangle(2.0, 2.0, 4.0, 4.0)]);
    shape.outline.insert(0, Vec2::ZERO);
    for (from, ring, index, place) in [
        ([7.0, -1.0], Ring::Outline, 1, [7.0, 0.0]),
        ([-3.0, 8.0], Ring::Outline, 4, [0.0, 8.0]),
        ([12.0, 12.0], Ring::Outline, 2, [10.0, 10.0]),
        ([4.5, 3.0], Ring::Hole(0), 1, [4.0, 3.0]),
    ] {
        let (edge, found) = shape.nearest_edge(from.into()).unwrap();
        assert_eq!((edge.id, found), (EdgeId { ring, index }, place.into()));
    }
}

#[test]
fn normals_point_out_of_the_fill_in_either_winding() {
    let shape = square_with(&[rectangle(2.0, 2.0, 4.0, 4.0)]);
    for shape in [shape.flipped(Axis::X), shape] {
        assert_eq!(shape.edges().count(), 8);
        for edge in shape.edges() {
            let middle = edge.start.midpoint(edge.end);
            assert!(!shape.contains(middle + edge.normal) && shape.contains(middle - edge.normal));
        }
    }
}
