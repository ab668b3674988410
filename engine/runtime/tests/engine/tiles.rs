//! Tile layers in a headless game.

use std::io::Cursor;

use bevy::prelude::*;
use dunlin_engine::{
    shapes::WorldShapeSolid,
    tiles::{Cell, TileGrid},
};

use crate::{
    physics::{Level, near, thing},
    support::*,
};

/// Cells of 20. The tile 1 is stone, 2 is ice and 3 is a ledge.
const SOLIDS: &str = r#""TileLayer": (), "TileSet": (tile_size: (20, 20), tiles: {1: (collision: Solid), 2: (collision: Solid, surface: "ice"), 3: (collision: OneWay)})"#;

fn chunk(id: &str, [x, y]: [i32; 2], rows: &str) -> String {
    format!(
        r#""{id}": (parent: "ground", components: {{"TileChunk": (at: ({x}, {y}), rows: {{{rows}}})}})"#
    )
}

fn crate_at(at: [f32; 2], [x, y]: [f32; 2]) -> String {
    thing(
        "box",
        at,
        &format!(
            r#""RigidBody2d": (velocity: ({x}, {y})), "Collider2d": (shape: Rectangle(size: (18, 18)))"#
        ),
    )
}

fn floor(tile: u32, from: f32, speed: f32) -> Level {
    let row = format!(r#"0: "{tile}*32""#);
    let chunks = [-1, 0, 1].map(|x| chunk(&format!("c{x}"), [x, 0], &row));
    Level::new(
        &[
            &[
                thing("ground", [0.0; 2], SOLIDS),
                crate_at([from, 9.0], [speed, 0.0]),
            ],
            &chunks[..],
        ]
        .concat(),
    )
}

#[test]
fn a_box_slides_over_ice_from_chunk_to_chunk_without_catching() {
    for (from, speed) in [(-100.0, 900.0), (740.0, -900.0)] {
        let mut level = floor(2, from, speed);
        assert_eq!(level.game.all::<WorldShapeSolid>().len(), 3);
        let way = level.run(70, "box");
        assert!((way[69].x - from).abs() > 800.0, "{way:?}");
        way.iter().for_each(|at| near(at.y, 9.0, 0.3));
    }
    let mut stone = floor(1, -100.0, 400.0);
    let mut ice = floor(2, -100.0, 400.0);
    assert!(stone.run(60, "box")[59].x + 50.0 < ice.run(60, "box")[59].x);
}

#[test]
fn a_ledge_is_passed_from_below_and_landed_on() {
    let mut level = Level::new(&[
        thing("ground", [0.0; 2], SOLIDS),
        chunk("c", [0, 0], r#"0: "3*5", 5: "1*5""#),
        crate_at([50.0, -90.0], [0.0, 600.0]),
    ]);
    level.run(110, "box");
    near(level.at("box").y, 9.0, 0.5);
}

#[test]
fn a_box_slides_from_a_ledge_onto_ice_and_stops_at_a_wall() {
    let ground = SOLIDS.replace(
        "3: (collision: OneWay)",
        r#"3: (collision: OneWay, surface: "ice")"#,
    );
    let mut level = Level::new(&[
        thing("ground", [0.0; 2], &ground),
        chunk("floor", [0, 0], r#"0: "3*5 2*5 3*5 2*5""#),
        chunk("wall", [0, -1], r#"31: ".*18 1""#),
        crate_at([30.0, 9.0], [450.0, 0.0]),
    ]);
    level
        .run(100, "box")
        .iter()
        .for_each(|at| near(at.y, 9.0, 0.5));
    near(level.at("box").x, 351.0, 3.0);
}

#[test]
fn a_character_runs_over_chunks_and_up_a_slope_that_is_flipped() {
    let slope = "4: (collision: Polygons([[(0, 0), (0, 1), (1, 1)]])), 3:";
    let mut level = Level::new(&[
        thing("ground", [0.0; 2], &SOLIDS.replace("3:", slope)),
        chunk("left", [-1, 0], r#"0: "1*32""#),
        chunk("right", [0, 0], r#"0: "1*32""#),
        chunk("hill", [0, -1], r#"31: ".*3 4h 1*28""#),
        thing("hero", [-80.0, 33.0], r#""CharacterController2d": ()"#),
    ]);
    level.run(5, "hero");
    level
        .game
        .app
        .world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(KeyCode::ArrowRight);
    let way = level.run(70, "hero");
    assert!(
        way[69].x > 120.0 && way[5..].windows(2).all(|step| step[1].x > step[0].x),
        "{way:?}"
    );
    near(way[69].y, 52.0, 1.0);
}

#[test]
fn gameplay_reads_cells_and_digs_a_hole() {
    let mut level = floor(1, 30.0, 0.0);
    level.run(5, "box");
    let mut ground = level.entity("ground");
    let mut grid = ground.get_mut::<TileGrid>().unwrap();
    let under = grid.cell_at(Vec2::new(30.0, -5.0));
    assert_eq!(
        (under, grid.center_of(under)),
        (IVec2::X, Vec2::new(30.0, -10.0))
    );
    assert_eq!(
        (grid.get(under), grid.cells().count()),
        (Some(Cell::new(1)), 96)
    );
    (0..3).for_each(|x| grid.set(IVec2::new(x, 0), None));
    assert!(level.run(40, "box")[39].y < -50.0);
}

/// A game whose tile set has two tiles of 4 by 4, with a margin and a spacing of 1.
fn drawn(layer: &str, rows: &str) -> (Game, Entity) {
    let set = r#""TileSet": (image: "set.png", tile_size: (4, 4), margin: 1, spacing: 1, tiles: {1: (frames: [(tile: 1, seconds: 1000), (tile: 0, seconds: 1000)])})"#;
    let entities = [
        thing("ground", [0.0; 2], &format!("{set}, {layer}")),
        chunk("c", [0, 0], rows),
        thing("eye", [100.0, 40.0], r#""Camera2d": ()"#),
    ];
    let mut game = Game::new(&[(MAIN, &scene(&entities.join(",")))]);
    let mut png = Cursor::new(Vec::new());
    let sheet = image::RgbaImage::from_fn(11, 6, |x, y| image::Rgba([x as u8, y as u8, 0, 255]));
    sheet.write_to(&mut png, image::ImageFormat::Png).unwrap();
    game.write("set.png", png.into_inner());
    let root = game.start(MAIN);
    game.until(|game| !game.all::<Mesh2d>().is_empty());
    (game, root)
}

/// The pixel of the tile set's image that the only mesh shows beside each corner, with that corner.
fn corners(game: &Game) -> Vec<([f32; 2], [u8; 2])> {
    let world = game.app.world();
    let mesh = world
        .resource::<Assets<Mesh>>()
        .get(game.all::<Mesh2d>()[0])
        .unwrap();
    let material = world
        .resource::<Assets<ColorMaterial>>()
        .get(game.all::<MeshMaterial2d<ColorMaterial>>()[0])
        .unwrap();
    let image = world
        .resource::<Assets<Image>>()
        .get(material.texture.as_ref().unwrap())
        .unwrap();
    let Some(bevy::mesh::VertexAttributeValues::Float32x2(uvs)) =
        mesh.attribute(Mesh::ATTRIBUTE_UV_0)
    else {
        panic!("the mesh has no texture coordinates");
    };
    let positions = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .unwrap()
        .as_float3()
        .unwrap();
    let pixel = |uv: &[f32; 2]| {
        let at = (material.uv_transform.transform_point2((*uv).into()) * image.size_f32())
            .round()
            .as_uvec2();
        let start = (at.y * image.width() + at.x) as usize * 4;
        image.data.as_ref().unwrap()[start..start + 2]
            .try_into()
            .unwrap()
    };
    positions
        .iter()
        .zip(uvs)
        .map(|(at, uv)| ([at[0], at[1]], pixel(uv)))
        .collect()
}

#[test]
fn a_turned_tile_is_drawn_in_its_cell_and_no_pixel_beside_it_shows() {
    let (game, _) = drawn(r#""TileLayer": ()"#, r#"1: ".*2 0hd 99""#);
    let turned = [
        ([12.0, -4.0], [1, 1]),
        ([8.0, -4.0], [1, 4]),
        ([8.0, -8.0], [4, 4]),
        ([12.0, -8.0], [4, 1]),
    ];
    assert_eq!(corners(&game), turned);
}

#[test]
fn an_animated_tile_shows_its_frames_in_turn_on_the_same_mesh() {
    let (mut game, _) = drawn(r#""TileLayer": ()"#, r#"0: "1""#);
    let mesh = game.all::<Mesh2d>()[0].clone();
    for left in [6, 1, 6] {
        game.app.update();
        assert_eq!(corners(&game)[0].1, [left, 1]);
        game.app
            .world_mut()
            .resource_mut::<Time<Virtual>>()
            .advance_by(std::time::Duration::from_secs(1000));
    }
    assert_eq!(game.all::<Mesh2d>(), [&mesh]);
}

#[test]
fn parallax_moves_the_picture_and_not_the_entity() {
    let (mut game, root) = drawn(
        r#""TileLayer": (), "Parallax": (factor: (0.25, 1), origin: (20, 0))"#,
        r#"0: "0""#,
    );
    (0..3).for_each(|_| game.app.update());
    assert_eq!(
        game.get::<Transform>(root, "ground").translation,
        Vec3::ZERO
    );
    let world = game.app.world_mut();
    let picture = world
        .query_filtered::<&GlobalTransform, With<Mesh2d>>()
        .single(world)
        .unwrap();
    assert_eq!(picture.translation().truncate(), Vec2::X * 60.0);
}

#[test]
fn the_grid_follows_chunks_that_change_overlap_and_go() {
    let mut bench = Bench::new(
        &[
            thing("ground", [0.0; 2], SOLIDS),
            chunk("a", [-1, 0], r#"0: "1 1""#),
            chunk("b", [-1, 0], r#"0: ". 2 2""#),
        ]
        .join(","),
        &[],
    );
    let row = |bench: &mut Bench| {
        bench.app.update();
        [-32, -31, -30].map(|x| {
            bench
                .get::<TileGrid>("ground")
                .get(IVec2::new(x, 0))
                .map(|cell| cell.tile)
        })
    };
    assert_eq!(row(&mut bench), [Some(1), Some(2), Some(2)]);
    bench.put("b", "");
    assert_eq!(row(&mut bench), [Some(1), Some(1), None]);
    bench.put("ground", "()");
    bench.app.update();
    assert_eq!(
        bench
            .app
            .world_mut()
            .query::<&WorldShapeSolid>()
            .iter(bench.app.world())
            .count(),
        0
    );
    bench.put("ground", r#"(components: {"TileLayer": ()})"#);
    assert_eq!(row(&mut bench), [Some(1), Some(1), None]);
}
