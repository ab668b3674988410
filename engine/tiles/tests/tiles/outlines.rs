//! Merged ground.

use dunlin_geometry::Polygon;
use dunlin_tiles::{Area, Cell, Collision, IVec2, Side, Solid, Stamp, Vec2, solids};

/// 1 is stone, 2 ice, 3 a ledge, 4 a slope that rises to the right, and 5 the lower half of a cell.
fn merge(cell: impl Fn(IVec2) -> Option<Cell>) -> Vec<Solid<&'static str>> {
    let slope = [vec![Vec2::Y, Vec2::X, Vec2::ONE]];
    let half = [vec![
        Vec2::new(0.0, 0.5),
        Vec2::new(1.0, 0.5),
        Vec2::ONE,
        Vec2::Y,
    ]];
    solids(cell, |tile| match tile {
        1 => (Collision::Solid, "stone"),
        2 => (Collision::Solid, "ice"),
        3 => (Collision::OneWay, "wood"),
        4 => (Collision::Polygons(&slope), "stone"),
        5 => (Collision::Polygons(&half), "stone"),
        _ => (Collision::Empty, ""),
    })
}

fn ground(rows: &[&str]) -> Vec<Solid<&'static str>> {
    let stamp = Stamp::parse(rows).unwrap();
    merge(|at| {
        stamp
            .get(at)
            .filter(|_| Area::between(IVec2::ZERO, stamp.size() - 1).contains(at))
    })
}

fn polygon(solid: &Solid<&str>) -> Polygon {
    let mut rings = solid
        .rings
        .iter()
        .map(|ring| ring.iter().map(|(point, _)| *point).collect());
    Polygon::new(rings.next().unwrap(), rings.collect())
}

/// The ends of each edge that is `side`.
fn edges(solid: &Solid<&'static str>, side: Side<&'static str>) -> Vec<[[f32; 2]; 2]> {
    let ring = &solid.rings[0];
    let pairs = ring
        .iter()
        .zip(ring.iter().cycle().skip(1))
        .filter(|(start, _)| start.1 == side);
    pairs
        .map(|(start, end)| [start.0.to_array(), end.0.to_array()])
        .collect()
}

#[test]
fn a_room_is_one_outline_with_one_hole() {
    let room = ground(&["1*5", "1 0*3 1", "1*5"]);
    assert_eq!(room.len(), 1);
    assert_eq!(
        room[0].rings.iter().map(Vec::len).collect::<Vec<_>>(),
        [4, 4]
    );
    assert_eq!(polygon(&room[0]).area(), 12.0);
}

#[test]
fn slopes_follow_their_flips_and_join_into_one_edge() {
    let hill = ground(&[". 4 4h", "4 1 1 4h"]);
    assert_eq!((hill.len(), hill[0].rings[0].len()), (1, 3));
    assert_eq!(polygon(&hill[0]).area(), 4.0);
}

#[test]
fn an_edge_is_cut_where_its_surface_changes() {
    let floor = ground(&["1 1 2 2 1"]);
    let mut icy = edges(&floor[0], Side::Face("ice"));
    icy.sort_by(|a, b| a[0][1].total_cmp(&b[0][1]));
    assert_eq!(icy, [[[2.0, 0.0], [4.0, 0.0]], [[4.0, 1.0], [2.0, 1.0]]]);
}

#[test]
fn a_ledge_is_one_piece_whose_top_is_one_way() {
    let ledge = ground(&["", ". 3*3"]);
    assert_eq!(
        edges(&ledge[0], Side::OneWay("wood")),
        [[[1.0, 1.0], [4.0, 1.0]]]
    );
}

#[test]
fn only_what_the_next_chunk_covers_is_a_seam() {
    let step = ground(&[".*31 1", ".*31 1 5", ".*31 1 1"]);
    assert_eq!(edges(&step[0], Side::Seam), [[[32.0, 1.5], [32.0, 3.0]]]);
}

#[test]
fn random_ground_keeps_its_area() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..6 {
        let chunk = Area::between(IVec2::ZERO, IVec2::splat(31));
        let stamp = Stamp::of(chunk, |_| {
            Some(Cell::new([0, 0, 1, 2, 4, 5][random.usize(..6)]))
        });
        let expected: f64 = stamp
            .cells()
            .map(|(_, cell)| [0.0, 1.0, 1.0, 0.0, 0.5, 0.5][cell.tile as usize])
            .sum();
        let merged = merge(|at| stamp.get(at));
        assert_eq!(
            merged
                .iter()
                .map(|solid| polygon(solid).area())
                .sum::<f64>(),
            expected
        );
    }
}
