//! Brushes, fills and terrain.

use dunlin_tiles::{Area, Brush, Canvas, Chunk, IVec2, Neighbours, Stamp, Terrain, line};

fn at(x: i32, y: i32) -> IVec2 {
    IVec2::new(x, y)
}

fn tiles(rows: &[&str]) -> Brush {
    Brush::Tiles(Stamp::parse(rows).unwrap())
}

fn blank() -> Canvas<impl FnMut(IVec2) -> Chunk> {
    Canvas::new(|_| Chunk::default())
}

fn rows(canvas: &mut Canvas<impl FnMut(IVec2) -> Chunk>, from: IVec2, to: IVec2) -> Vec<String> {
    Stamp::of(Area::between(from, to), |cell| canvas.get(cell)).rows()
}

/// The tiles 0 to 8 are a block of three by three, and 9 is an inner corner that opens to the north east.
fn grass() -> Vec<Terrain> {
    let block = Area::between(at(0, 0), at(2, 2));
    let own = block
        .cells()
        .map(|cell| Neighbours::of(|way| block.contains(cell + way)));
    vec![Terrain(
        (0..)
            .zip(own.chain(["n e se s sw w nw".parse().unwrap()]))
            .collect(),
    )]
}

#[test]
fn a_stamp_crosses_chunks_and_skips_its_empty_cells() {
    let mut canvas = blank();
    canvas.dab(&tiles(&["9*2", "9*2"]), &[at(-1, -1)]);
    canvas.dab(&tiles(&["1 .", "3 4"]), &[at(-1, -1)]);
    assert_eq!(rows(&mut canvas, at(-1, -1), at(0, 0)), ["1 9", "3 4"]);
    assert_eq!(canvas.into_changes().len(), 4);
}

#[test]
fn a_line_has_no_gaps_and_copies_of_a_stamp_lie_side_by_side() {
    assert_eq!(
        line(at(4, 2), at(0, 0)).collect::<Vec<_>>(),
        [at(4, 2), at(3, 2), at(2, 1), at(1, 1), at(0, 0)]
    );
    assert_eq!(line(at(1, 1), at(1, 1)).count(), 1);
    let wide = Stamp::parse(["1 2 3"]).unwrap();
    assert_eq!(
        wide.along(at(1, 0), at(1, 0), at(-3, 0)),
        [at(1, 0), at(-2, 0), at(-5, 0)]
    );
}

#[test]
fn a_region_stops_at_other_tiles_and_does_not_leak_through_corners() {
    let mut canvas = blank();
    canvas.dab(&tiles(&[". 1 1", "1 . . 1", ". 1 1"]), &[at(0, 0)]);
    let region = canvas.region(at(1, 1), Area::between(at(-9, -9), at(9, 9)), |cell| {
        cell.is_none()
    });
    assert_eq!(region, Some(vec![at(1, 1), at(2, 1)]));
}

#[test]
fn painting_reads_only_the_chunks_that_it_touches() {
    let mut read = Vec::new();
    let mut canvas = Canvas::new(|chunk| {
        read.push(chunk);
        Chunk::default()
    });
    canvas.spread(
        &Brush::Terrain(grass(), 0),
        at(0, 0),
        Area::between(at(40, 40), at(70, 44)).cells(),
    );
    assert_eq!(canvas.into_changes().len(), 2);
    assert_eq!(read, [at(1, 1), at(2, 1)]);
}

#[test]
fn terrain_chooses_edges_and_corners_and_mends_them_after_an_erasure() {
    let mut canvas = blank();
    let block = Area::between(at(-2, -2), at(2, 1));
    // One cell at a time, as a hand paints.
    block
        .cells()
        .for_each(|cell| canvas.dab(&Brush::Terrain(grass(), 0), &[cell]));
    assert_eq!(
        rows(&mut canvas, block.min, block.max),
        ["0 1*3 2", "3 4*3 5", "3 4*3 5", "6 7*3 8"]
    );
    canvas.dab(&Brush::EraseTerrain(grass()), &[at(1, -2), at(2, -2)]);
    assert_eq!(
        rows(&mut canvas, block.min, block.max),
        ["0 1 2 .*2", "3 4 9 1 2", "3 4*3 5", "6 7*3 8"]
    );
}

#[test]
fn equal_tiles_vary_and_stay_when_their_neighbours_are_painted() {
    let all = Neighbours::of(|_| true);
    let brush = Brush::Terrain(vec![Terrain([(1, all), (2, all)].into())], 0);
    let mut canvas = blank();
    canvas.spread(&brush, at(0, 0), Area::between(at(0, 0), at(15, 0)).cells());
    let row = rows(&mut canvas, at(0, 0), at(15, 0));
    assert!(row[0].split(' ').count() > 3, "{row:?}");
    canvas.dab(&tiles(&["1*16"]), &[at(0, 0)]);
    canvas.spread(&brush, at(0, 0), Area::between(at(0, 0), at(15, 1)).cells());
    assert_eq!(rows(&mut canvas, at(0, 0), at(15, 0)), ["1*16"]);
}

#[test]
fn neighbours_are_written_as_points_of_the_compass() {
    assert_eq!(
        "S  e se".parse::<Neighbours>().unwrap().to_string(),
        "e se s"
    );
    assert!("up".parse::<Neighbours>().unwrap_err().contains("\"up\""));
}

#[test]
fn a_region_across_chunks_is_the_one_that_is_found_cell_by_cell() {
    let within = Area::between(at(-40, -35), at(37, 33));
    for seed in 0..20 {
        let (mut random, mut canvas) = (fastrand::Rng::with_seed(seed), blank());
        let walls = within.cells().filter(|_| random.u8(..10) < 3);
        canvas.dab(&tiles(&["1"]), &Vec::from_iter(walls));
        let mut region = canvas
            .region(at(0, 0), within, |cell| cell.is_none())
            .unwrap();
        let (mut wanted, mut open) = (std::collections::BTreeSet::new(), vec![at(0, 0)]);
        while let Some(cell) = open.pop() {
            if within.contains(cell) && canvas.get(cell).is_none() && wanted.insert(cell.to_array())
            {
                open.extend([at(1, 0), at(-1, 0), at(0, 1), at(0, -1)].map(|way| cell + way));
            }
        }
        region.sort_by_key(|cell| cell.to_array());
        assert!(
            region.iter().map(|cell| cell.to_array()).eq(wanted),
            "{seed}"
        );
    }
}
