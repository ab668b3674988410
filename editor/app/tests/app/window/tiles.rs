//! Painting tiles.

use egui::vec2;
use serde_json::json;

use super::{harness::Window, picture::difference};
use crate::support::{MAIN, Project, screenshot};

const EDGE: [u8; 3] = [230, 20, 200];
const MIDDLE: [u8; 3] = [20, 220, 90];

#[test]
fn terrain_is_painted_undone_and_painted_again() {
    let joins = [
        "e se s",
        "e se s sw w",
        "s sw w",
        "n ne e se s",
        "n ne e se s sw w nw",
        "n s sw w nw",
        "n ne e",
        "n ne e w nw",
        "n w nw",
    ];
    let tiles: serde_json::Map<_, _> = joins
        .iter()
        .enumerate()
        .map(|(tile, joins)| (tile.to_string(), json!(joins)))
        .collect();
    let set = json!({"image": "moss.png", "tile_size": [16, 16], "terrains": [{"name": "Moss", "tiles": tiles}]});
    let project = Project::with(&[("ground", json!({"TileLayer": {}, "TileSet": set}))]);
    let sheet = image::RgbImage::from_fn(48, 48, |x, y| {
        image::Rgb(if (x / 16, y / 16) == (1, 1) {
            MIDDLE
        } else {
            EDGE
        })
    });
    sheet
        .save(project.asset("moss.png"))
        .expect("the image is written");

    let mut window = Window::open(project.path());
    window.click_at(window.find_all("ground")[0].center());
    window.click("Tile tool");
    window.wait_until("the palette", |window| window.find_all("Moss").pop());
    window.click("Moss");
    window.keys("u");
    let view = window.find("Scene");
    let start = view.center() + vec2(8.0, 8.0);
    let painted = |window: &Window, color| window.picture().find(view, color);
    let paint = |window: &mut Window, cells: egui::Vec2| {
        window.drag(start, (cells - vec2(1.0, 1.0)) * 16.0);
        window.move_to(view.min + vec2(40.0, 40.0));
        let inner = (cells - vec2(2.0, 2.0)) * 16.0;
        window.wait_until("the middle of the terrain", |window| {
            painted(window, MIDDLE).filter(|rect| (rect.size() - inner).length() < 4.0)
        });
        assert!(
            painted(window, EDGE).is_some_and(|rect| (rect.size() - cells * 16.0).length() < 8.0)
        );
    };
    paint(&mut window, vec2(6.0, 4.0));
    window.screenshot("tiles");
    window.keys("ctrl+z");
    window.wait_until("an empty layer", |window| {
        painted(window, EDGE).is_none().then_some(())
    });
    paint(&mut window, vec2(4.0, 3.0));
    window.keys("ctrl+s");
    let saved = project.saved();
    let rows: Vec<_> = saved
        .iter()
        .filter_map(|entity| entity["components"].get("TileChunk"))
        .map(|chunk| &chunk["rows"])
        .collect();
    assert_eq!(
        rows,
        [&json!({"0": "0 1*2 2", "1": "3 4*2 5", "2": "6 7*2 8"})]
    );
}

#[test]
fn an_instance_shows_its_cells_over_its_prefabs_when_the_sheet_has_grown() {
    const ROOM: &str = "room.scene.ron";
    let project = Project::with(&[("camera", json!({"Camera2d": {}}))]);
    // The tile 2 is at the start of the second row, and the tile 3 beside it.
    let draw = |columns: u32| {
        let sheet = image::RgbImage::from_fn(columns * 32, 64, |x, y| match (x / 32, y / 32) {
            (0, 1) => EDGE.into(),
            (1, 1) => MIDDLE.into(),
            _ => [0; 3].into(),
        });
        sheet.save(project.asset("sheet.png")).unwrap();
    };
    draw(2);
    project.write(ROOM, r#"Scene(entities: {"ground": (components: {"TileLayer": (), "TileSet": (image: "sheet.png")})})"#);
    let paint = |document, brush, x| {
        let stroke =
            json!({"document": document, "entity": "ground", "brush": brush, "cells": [[x, 0]]});
        ("tiles.paint", stroke)
    };
    project.exec(&[
        paint(ROOM, json!({"tiles": ["2 2"]}), 0),
        (
            "prefab.instantiate",
            json!({"document": MAIN, "prefab": ROOM, "id": "ground"}),
        ),
        paint(MAIN, json!("erase"), 0),
        paint(MAIN, json!({"tiles": ["3"]}), 1),
        paint(ROOM, json!({"tiles": ["2*3"]}), 2),
    ]);
    draw(3);

    let mut window = Window::open(project.path());
    let own = window.see(MIDDLE, |rect| (rect.aspect_ratio() - 1.0).abs() < 0.2);
    window.see(EDGE, |rect| {
        (rect.left() - own.right()).abs() < 4.0 && (rect.aspect_ratio() - 3.0).abs() < 0.5
    });
    window.click_at(window.find_all("ground")[0].center());
    window.click("Overrides");
    window.find("Painted tiles");
    window.screenshot("painted_instance");
    drop(window);

    let picture = screenshot(&project.export().path(), 1);
    let cells = [0, 1, 2, 4].map(|x| {
        let shown = picture.get_pixel(picture.width() / 2 + x * 32 + 16, picture.height() / 2 + 16);
        [EDGE, MIDDLE]
            .into_iter()
            .find(|color| difference(*color, shown.0) < 8)
    });
    assert_eq!(cells, [None, Some(MIDDLE), Some(EDGE), Some(EDGE)]);
}
