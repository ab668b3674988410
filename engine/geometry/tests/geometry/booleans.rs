//! Union, subtraction and intersection.

use dunlin_geometry::{Polygon, Vec2};

use crate::support::*;

/// Checks each piece's area, outline vertex count and hole count, and that it is valid.
#[track_caller]
fn check(pieces: Vec<Polygon>, expected: &[(f64, usize, usize)]) {
    let summary = |piece: &Polygon| (piece.area(), piece.outline.len(), piece.holes.len());
    assert_eq!(pieces.iter().map(summary).collect::<Vec<_>>(), expected);
    for piece in pieces {
        assert_eq!(piece.problems(), []);
    }
}

#[test]
fn overlapping_squares_combine() {
    let (a, b) = (rectangle(0.0, 0.0, 4.0, 4.0), rectangle(2.0, 2.0, 6.0, 6.0));
    check(a.union(&b), &[(28.0, 8, 0)]);
    check(a.subtract(&b), &[(12.0, 6, 0)]);
    check(a.intersect(&b), &[(4.0, 4, 0)]);
}

#[test]
fn a_cut_makes_a_hole_or_pieces_or_nothing() {
    let square = square_with(&[]);
    let cut = |other| square.subtract(&other);
    check(cut(rectangle(1.0, 1.0, 2.0, 2.0)), &[(99.0, 4, 1)]);
    let halves = [(70.0, 4, 0), (20.0, 4, 0)];
    check(cut(rectangle(2.0, -1.0, 3.0, 11.0)), &halves);
    check(cut(square.clone()), &[]);
    check(cut(Polygon::default()), &[(100.0, 4, 0)]);
    let touching = polygon(&[(0.0, 5.0), (2.0, 4.0), (2.0, 6.0)]);
    check(cut(touching), &[(98.0, 4, 1)]);
}

#[test]
fn a_union_drops_buried_corners_and_keeps_splits() {
    let (mut a, b) = (rectangle(0.0, 0.0, 4.0, 4.0), rectangle(4.0, 0.0, 8.0, 4.0));
    check(a.union(&b), &[(32.0, 4, 0)]);
    a.outline.insert(1, Vec2::new(1.0, 0.0));
    check(a.union(&b), &[(32.0, 5, 0)]);
}

#[test]
fn a_bow_tie_comes_out_as_two_valid_pieces() {
    let pieces = bow_tie().union(&Polygon::default());
    check(pieces, &[(1.0, 3, 0), (1.0, 3, 0)]);
}

#[test]
fn untouched_vertices_keep_their_bits() {
    let shape = polygon(&[(1e-30, -0.0), (1e6 + 0.1, 0.3), (0.1, 777.7), (-0.7, 1e-9)]);
    let pieces = shape.subtract(&rectangle(500.1, -9.0, 600.7, 9.3));
    let bits = |point: &Vec2| point.to_array().map(f32::to_bits);
    let kept: Vec<_> = pieces[0].outline.iter().map(bits).collect();
    assert_eq!(kept.len(), 8);
    assert!(shape.outline.iter().all(|p| kept.contains(&bits(p))));
}

#[test]
fn putting_back_what_was_cut_leaves_no_slivers() {
    let shape = star(7, |_| 100.0);
    for step in 0..50 {
        let cutter = star(5, |_| 40.0).map(|point| point + Vec2::new(90.0, step as f32));
        let bitten = shape.subtract(&cutter).remove(0);
        assert_eq!(bitten.intersect(&cutter), []);
        let whole = bitten.union(&cutter);
        assert_eq!((whole.len(), whole[0].holes.len()), (1, 0));
        assert_eq!(whole[0].problems(), []);
    }
}
