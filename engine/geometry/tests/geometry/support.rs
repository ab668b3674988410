//! Builders, and checks that share no code with the crate.

use dunlin_geometry::{Polygon, Vec2};

pub type Points<'a> = &'a [(f64, f64)];

pub fn ring(points: Points) -> Vec<Vec2> {
    let point = |&(x, y): &(f64, f64)| Vec2::new(x as f32, y as f32);
    points.iter().map(point).collect()
}

pub fn polygon(outline: Points) -> Polygon {
    Polygon::new(ring(outline), Vec::new())
}

pub fn rectangle(left: f32, bottom: f32, right: f32, top: f32) -> Polygon {
    Polygon::rectangle(Vec2::new(left, bottom), Vec2::new(right, top))
}

/// The square from (0, 0) to (10, 10), with holes.
pub fn square_with(holes: &[Polygon]) -> Polygon {
    let holes = holes.iter().map(|hole| hole.outline.clone()).collect();
    Polygon::new(rectangle(0.0, 0.0, 10.0, 10.0).outline, holes)
}

pub fn bow_tie() -> Polygon {
    polygon(&[(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 2.0)])
}

/// A valid outline with one vertex at each of evenly spaced angles.
pub fn star(vertices: usize, mut radius: impl FnMut(usize) -> f32) -> Polygon {
    let angle = |index| std::f32::consts::TAU * index as f32 / vertices as f32;
    let outline = (0..vertices).map(|index| Vec2::from_angle(angle(index)) * radius(index));
    Polygon::new(outline.collect(), Vec::new())
}

pub fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let coord = |Vec2 { x, y }| robust::Coord { x, y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

pub fn ring_area(ring: &[Vec2]) -> f64 {
    let fan = ring.windows(2).map(|pair| turn(ring[0], pair[0], pair[1]));
    fan.sum::<f64>() / 2.0
}

/// The areas of the triangles and of the convex parts, each of which must be strictly convex.
#[track_caller]
pub fn covered_areas(polygon: &Polygon) -> [f64; 2] {
    let triangles = polygon.triangles().iter().map(Vec::from).collect();
    [triangles, polygon.convex_parts()].map(|pieces: Vec<Vec<Vec2>>| {
        for piece in &pieces {
            let count = piece.len();
            let turns_left =
                |i| turn(piece[i], piece[(i + 1) % count], piece[(i + 2) % count]) > 0.0;
            assert!(piece.iter().all(|point| point.is_finite()), "{piece:?}");
            assert!(count >= 3 && (0..count).all(turns_left), "{piece:?}");
        }
        pieces.iter().map(|piece| ring_area(piece)).sum()
    })
}

/// Checks that the triangles and the convex parts each cover `area` to 0.01%.
#[track_caller]
pub fn check_cover(polygon: &Polygon, area: f64) {
    for covered in covered_areas(polygon) {
        let close = (covered - area).abs() <= area * 1e-4;
        assert!(close, "{covered} is not {area} for {polygon:?}");
    }
}
