//! Sheets whose images grow.

use dunlin_core::tiles::TileSet;
use glam::UVec2;
use serde_json::json;

use super::{stroke, tiles};
use crate::support::{Fixture, MAIN, path};

/// Writes an image of so many cells of 32 pixels.
fn draw(project: &Fixture, name: &str, [columns, rows]: [u32; 2]) {
    let image = image::RgbaImage::new(columns * 32, rows * 32);
    image.save(project.file(name)).unwrap();
}

fn layer(rest: &str) -> Fixture {
    let set = r#""TileLayer": (), "TileSet": (image: "sheet.png")"#;
    let project = Fixture::with(&format!(r#""ground": (components: {{{set}}}), {rest}"#));
    draw(&project, "sheet.png", [4, 2]);
    project
}

fn paint(project: &mut Fixture) {
    let cells = json!({"cells": [[0, 0]]});
    stroke(project, "tiles.paint", tiles(&["5"]), cells);
}

/// Where the tile 5 lies in an image of six cells by three, in which every cell can be painted with.
fn place_in_grown_sheet(project: &mut Fixture) -> [u32; 2] {
    let view = project.session.scene(&path(MAIN)).unwrap();
    let set = TileSet::of(view, &"ground".parse().unwrap()).unwrap();
    let sheet = set.sheet(UVec2::new(6, 3) * 32);
    assert_eq!(sheet.counts(), UVec2::new(6, 3));
    for place in (0..18).map(|at| UVec2::new(at % 6, at / 6)) {
        assert_eq!(sheet.place(sheet.number(place)), Some(place));
    }
    sheet.place(5).unwrap().into()
}

#[test]
fn a_cell_keeps_its_picture_when_another_program_widens_the_image() {
    let mut project = layer("");
    paint(&mut project);
    project.saved();
    draw(&project, "sheet.png", [6, 3]);
    project.reopen();
    paint(&mut project);
    assert_eq!(place_in_grown_sheet(&mut project), [1, 1]);
}

#[test]
fn a_shared_tile_set_keeps_its_numbers_in_its_property() {
    let mut project = layer("");
    let extract =
        json!({"entity": "ground", "component": "TileSet", "file": "set.prop.ron", "name": "set"});
    project.ok("property.extract", extract);
    paint(&mut project);
    assert!(!project.saved().contains("columns"));
    assert!(project.read("set.prop.ron").contains("columns: 4"));
}

#[test]
fn a_layer_that_was_stored_without_columns_keeps_its_pictures_with_a_wider_file() {
    let chunk = r#""c": (parent: "ground", components: {"TileChunk": (rows: {0: "5"})}),"#;
    let mut project = layer(chunk);
    draw(&project, "wider.png", [6, 3]);
    project.set("ground", "TileSet", "image", json!("wider.png"));
    assert_eq!(place_in_grown_sheet(&mut project), [1, 1]);
}

#[test]
fn the_columns_follow_a_new_tile_size_and_are_not_set_before_they_matter() {
    let mut project = layer("");
    let columns = |project: &mut Fixture| project.get("ground", "TileSet")["columns"].take();
    project.set("ground", "TileSet", "tile_size", json!([16, 16]));
    assert_eq!(columns(&mut project), 0);
    let solid = json!({"9": {"collision": "Solid"}});
    project.set("ground", "TileSet", "tiles", solid);
    assert_eq!(columns(&mut project), 8);
    project.set("ground", "TileSet", "tile_size", json!([32, 32]));
    assert_eq!(columns(&mut project), 4);
}

#[test]
fn migrating_gives_columns_to_a_layer_that_was_stored_without_them() {
    let mut project = layer("");
    for changed in [1, 0] {
        let migrated = project.ok("project.migrate", json!({}));
        assert_eq!(migrated["documents"].as_array().unwrap().len(), changed);
    }
    assert_eq!(place_in_grown_sheet(&mut project), [1, 1]);
}

#[test]
fn an_animation_gets_columns_once_a_clip_leaves_the_first_row() {
    let mut project = layer("");
    let components = json!({"Sprite": {"image": "sheet.png"}, "SpriteAnimation": {"clips": {"run": {"cells": [0, 3]}}}});
    project.ok(
        "entity.create",
        json!({"id": "hero", "name": "Hero", "components": components}),
    );
    assert_eq!(project.get("hero", "SpriteAnimation")["columns"], 0);
    project.set(
        "hero",
        "SpriteAnimation",
        "clips",
        json!({"run": {"cells": [3, 4]}}),
    );
    assert_eq!(project.get("hero", "SpriteAnimation")["columns"], 4);
}
