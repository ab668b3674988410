//! The outlines of objects.

use std::f32::consts::{FRAC_PI_2, TAU};

use tiled::ObjectShape;

/// How many edges stand for a quarter of a circle.
const QUARTER: u8 = 8;

/// The outline of a shape that has an area, from the object's position, with y down.
pub fn outline(shape: &ObjectShape) -> Option<Vec<[f32; 2]>> {
    let has_area = |width: f32, height: f32| width != 0.0 && height != 0.0;
    match *shape {
        ObjectShape::Rect { width, height } if has_area(width, height) => Some(vec![
            [0.0, 0.0],
            [0.0, height],
            [width, height],
            [width, 0.0],
        ]),
        ObjectShape::Ellipse { width, height } if has_area(width, height) => {
            Some(rounded([width, height], [width / 2.0, height / 2.0]))
        }
        ObjectShape::Capsule { width, height } if has_area(width, height) => {
            Some(rounded([width, height], [width.min(height) / 2.0; 2]))
        }
        ObjectShape::Polygon { ref points } => {
            Some(points.iter().map(|point| (*point).into()).collect())
        }
        _ => None,
    }
}

/// A box whose corners are quarters of an ellipse.
fn rounded([width, height]: [f32; 2], [across, down]: [f32; 2]) -> Vec<[f32; 2]> {
    let centres = [
        [width - across, height - down],
        [across, height - down],
        [across, down],
        [width - across, down],
    ];
    let mut points: Vec<[f32; 2]> = Vec::new();
    for (corner, [x, y]) in (0_u8..).zip(centres) {
        points.extend((0..=QUARTER).map(|step| {
            let (sine, cosine) =
                ((f32::from(corner) + f32::from(step) / f32::from(QUARTER)) * FRAC_PI_2 % TAU)
                    .sin_cos();
            [x + cosine * across, y + sine * down].map(|axis| (axis * 100.0).round() / 100.0)
        }));
    }
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    points
}

/// A point after Tiled's rotation, which is in degrees and clockwise.
pub fn turned([x, y]: [f32; 2], degrees: f32) -> [f32; 2] {
    let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
    let (x, y) = (f64::from(x), f64::from(y));
    [x * cosine - y * sine, x * sine + y * cosine].map(|axis| ((axis * 1e6).round() / 1e6) as f32)
}
