//! The integer grid on which `i_overlay` and `i_triangle` compute.
//!
//! Their own float adapters move every point a little and refuse very large ones. This one scales
//! by a power of two, which loses nothing for most points, and remembers the rest.

use glam::Vec2;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::core::solver::Solver;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::i_shape::int::shape::IntShapes;

use crate::Polygon;
use crate::ring::{distinct, signed_area};

type Int = i64;
type Options = IntOverlayOptions<u128>;

/// The bits in the largest coordinate. The rest are headroom for the libraries' arithmetic.
const BITS: i32 = Int::BITS as i32 - 4;

/// The options that the triangulator needs: it must see a vertex wherever two rings touch.
pub(crate) fn for_triangles() -> Options {
    Options::keep_output_points()
}

/// Converts points to integers, and back to the very same bits.
pub(crate) struct Grid {
    step: f64,
    /// The points that scaling does not restore, sorted by where they land.
    rounded: Vec<(IntPoint<Int>, Vec2)>,
}

impl Grid {
    /// The finest grid that holds all of the polygons.
    pub(crate) fn around(polygons: &[&Polygon]) -> Self {
        let points = || {
            let rings = polygons.iter().flat_map(|polygon| polygon.rings());
            let points = rings.flat_map(|(_, points)| points.iter().copied());
            points.filter(|point| point.is_finite())
        };
        let mut grid = Self {
            step: step_for(points()),
            rounded: Vec::new(),
        };
        let bits = |point: Vec2| point.to_array().map(f32::to_bits);
        let mut rounded: Vec<_> = points()
            .map(|point| (grid.snap(point), point))
            .filter(|&(cell, point)| bits(grid.restore(cell)) != bits(point))
            .collect();
        rounded.sort_unstable_by_key(|&(cell, _)| cell);
        grid.rounded = rounded;
        grid
    }

    fn snap(&self, point: Vec2) -> IntPoint<Int> {
        let scaled = point.as_dvec2() / self.step;
        IntPoint::new(scaled.x as Int, scaled.y as Int)
    }

    /// The input point that landed on `cell`, or else the nearest `f32` point.
    pub(crate) fn restore(&self, cell: IntPoint<Int>) -> Vec2 {
        let scaled = |value: Int| (value as f64 * self.step) as f32;
        match self.rounded.binary_search_by_key(&cell, |&(cell, _)| cell) {
            Ok(found) => self.rounded[found].1,
            Err(_) => Vec2::new(scaled(cell.x), scaled(cell.y)),
        }
    }

    pub(crate) fn restore_ring(&self, cells: &[IntPoint<Int>]) -> Vec<Vec2> {
        cells.iter().map(|&cell| self.restore(cell)).collect()
    }

    /// What the polygon covers, as counter-clockwise outlines and clockwise holes that never cross.
    pub(crate) fn fill(&self, polygon: &Polygon, options: Options) -> IntShapes<Int> {
        let finite = polygon.outline.iter().filter(|point| point.is_finite());
        let outline: Vec<_> = finite.map(|&point| self.snap(point)).collect();
        if outline.len() < 3 {
            return Vec::new();
        }
        let mut overlay = Overlay::new_custom(outline.len(), options, Solver::AUTO);
        if polygon.holes.is_empty() {
            let mended = overlay.simplify_contour(&outline, FillRule::NonZero);
            return mended.unwrap_or_else(|| vec![vec![outline]]);
        }
        overlay.add_contour(&outline, ShapeType::Subject);
        for hole in &polygon.holes {
            let cells: Vec<_> = counter_clockwise(hole)
                .into_iter()
                .map(|point| self.snap(point))
                .collect();
            overlay.add_contour(&cells, ShapeType::Clip);
        }
        overlay.overlay(OverlayRule::Difference, FillRule::NonZero)
    }
}

/// The distance between the lines of a grid around these finite points.
pub(crate) fn step_for(points: impl Iterator<Item = Vec2>) -> f64 {
    let sizes = points.map(|point| point.abs().max_element());
    let largest = f64::from(sizes.fold(f32::MIN_POSITIVE, f32::max));
    // Built from bits, because `log2` and `powi` are not exact on every platform.
    let exponent = (largest.to_bits() >> 52) + 1 - BITS as u64;
    f64::from_bits(exponent << 52)
}

/// A hole in the winding that all holes share, so that two do not cancel where they overlap.
pub(crate) fn counter_clockwise(hole: &[Vec2]) -> Vec<Vec2> {
    let (_, mut points) = distinct(hole);
    if signed_area(&points) < 0.0 {
        points.reverse();
    }
    points
}
