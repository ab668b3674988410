//! Union, subtraction and intersection.

use glam::Vec2;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::core::solver::Solver;

use crate::Polygon;
use crate::grid::Grid;
use crate::predicates::{left_to_right, rounding_slack, turn};
use crate::ring::{corners, distinct, segments, signed_area};
use crate::validate::is_flat;

impl Polygon {
    /// The pieces that either polygon covers, largest first.
    ///
    /// Outlines wind counter-clockwise and holes clockwise. A vertex that survives keeps its exact
    /// bits, even one that splits a straight edge, but not its index. A corner that ends up in the
    /// middle of a straight edge is dropped, and so is a piece or hole no wider than `f32` rounding.
    pub fn union(&self, other: &Self) -> Vec<Self> {
        combine(&[self], other, OverlayRule::Union)
    }

    /// The pieces that any of the polygons cover, in the form of [`Self::union`].
    pub fn union_all(polygons: &[Self]) -> Vec<Self> {
        combine(
            &polygons.iter().collect::<Vec<_>>(),
            &Self::default(),
            OverlayRule::Union,
        )
    }

    /// The pieces that this polygon covers and `other` does not, in the form of [`Self::union`].
    pub fn subtract(&self, other: &Self) -> Vec<Self> {
        combine(&[self], other, OverlayRule::Difference)
    }

    /// The pieces that both polygons cover, in the form of [`Self::union`].
    pub fn intersect(&self, other: &Self) -> Vec<Self> {
        combine(&[self], other, OverlayRule::Intersect)
    }
}

fn combine(a: &[&Polygon], b: &Polygon, rule: OverlayRule) -> Vec<Polygon> {
    // Rounding a crossing to `f32` can push it over an edge that it all but touched.
    let mended = |piece: Polygon| match piece.problems()[..] {
        [] => vec![piece],
        _ => overlay(&[&piece], &Polygon::default(), OverlayRule::Union),
    };
    overlay(a, b, rule).into_iter().flat_map(mended).collect()
}

fn overlay(a: &[&Polygon], b: &Polygon, rule: OverlayRule) -> Vec<Polygon> {
    let all = [a, &[b]].concat();
    let grid = Grid::around(&all);
    let fill = |polygon: &Polygon| grid.fill(polygon, IntOverlayOptions::keep_all_points());
    let subject: Vec<_> = a.iter().flat_map(|polygon| fill(polygon)).collect();
    let clip = fill(b);
    let options = IntOverlayOptions {
        // Splits a ring that would touch itself, which `problems` reports.
        ogc: true,
        ..IntOverlayOptions::keep_all_points()
    };
    let shapes = Overlay::from_subj_and_clip_custom(&subject, &clip, options, Solver::AUTO)
        .overlay(rule, FillRule::NonZero);

    let splits = splits(&all);
    let mut pieces: Vec<_> = shapes
        .iter()
        .filter_map(|rings| {
            let mut rings = rings.iter().map(|r| tidy(&grid.restore_ring(r), &splits));
            let outline = rings.next()??;
            let piece = Polygon::new(outline, rings.flatten().collect());
            let area: f64 = piece.rings().map(|(_, ring)| signed_area(ring)).sum();
            Some((area, piece))
        })
        .collect();
    pieces.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    pieces.into_iter().map(|(_, piece)| piece).collect()
}

/// The vertices that someone put on a straight edge, sorted from left to right.
fn splits(polygons: &[&Polygon]) -> Vec<Vec2> {
    let mut splits = Vec::new();
    for (_, ring) in polygons.iter().flat_map(|polygon| polygon.rings()) {
        let (_, points) = distinct(ring);
        let straight = corners(&points).filter(|&[a, b, c]| turn(a, b, c) == 0.0);
        splits.extend(straight.map(|[_, point, _]| point));
    }
    splits.sort_unstable_by(|&a, &b| left_to_right(a, b));
    splits
}

/// The ring without the vertices that the operation left idle, unless it is only a sliver.
fn tidy(ring: &[Vec2], splits: &[Vec2]) -> Option<Vec<Vec2>> {
    let is_split = |point| {
        splits
            .binary_search_by(|&s| left_to_right(s, point))
            .is_ok()
    };
    let apart =
        |&(a, b): &(Vec2, Vec2)| !a.abs_diff_eq(b, 4.0 * f32::EPSILON * a.abs().max_element());
    let points: Vec<_> = segments(ring)
        .filter(apart)
        .map(|(point, _)| point)
        .collect();
    let kept: Vec<_> = corners(&points)
        .filter(|&[before, point, after]| turn(before, point, after) != 0.0 || is_split(point))
        .map(|[_, point, _]| point)
        .collect();
    let (_, kept) = distinct(&kept);
    let slack: f64 = segments(&kept).map(|(a, b)| rounding_slack(a, b)).sum();
    (signed_area(&kept).abs() > slack / 4.0 && !is_flat(&kept)).then_some(kept)
}
