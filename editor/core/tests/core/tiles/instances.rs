//! Painting over the layer of a prefab.

use serde_json::{Value as Json, json};

use super::{GROUND, rows, tiles};
use crate::support::{Fixture, MAIN, scene};

const ROOM: &str = "room.scene.ron";
const VARIANT: &str = "variant.scene.ron";

fn paint(project: &mut Fixture, document: &str, x: i32, brush: Json) {
    let arguments =
        json!({"document": document, "entity": "ground", "brush": brush, "cells": [[x, 0]]});
    project.ok("tiles.paint", arguments);
}

/// A scene with an instance of a variant of a painted room.
fn nested() -> Fixture {
    let instance = |prefab| scene(&format!(r#""ground": (prefab: "{prefab}"),"#));
    let mut project = Fixture::new(&[
        (ROOM, &scene(GROUND)),
        (VARIANT, &instance(ROOM)),
        (MAIN, &instance(VARIANT)),
    ]);
    paint(&mut project, ROOM, 0, tiles(&["1 1 1 1"]));
    project
}

#[test]
fn an_instance_overrides_only_the_cells_that_it_changes() {
    let mut project = nested();
    paint(&mut project, MAIN, 1, tiles(&["5"]));
    paint(&mut project, MAIN, 2, json!("erase"));
    paint(&mut project, VARIANT, 1, tiles(&["6 6 6"]));
    paint(&mut project, ROOM, 0, tiles(&["2 2 2 2 2"]));
    let wanted = json!(["2 5 . 6 2"]);
    assert_eq!(rows(&mut project, "ground"), wanted);
    assert!(project.saved().contains(r#"0: ". 5 -""#));
    project.reopen();
    for _ in 0..2 {
        project.ok("prefab.unpack", json!({"entities": ["ground"]}));
        assert_eq!(rows(&mut project, "ground"), wanted);
    }
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn painting_the_prefabs_tile_back_leaves_no_override() {
    let mut project = nested();
    paint(&mut project, MAIN, 0, json!("erase"));
    assert_eq!(rows(&mut project, "ground"), json!(["1*3"]));
    paint(&mut project, MAIN, 0, tiles(&["1"]));
    assert_eq!(project.ids().len(), 2);
    assert!(!project.saved().contains("rows"));
}

#[test]
fn painted_cells_outlast_the_prefabs_chunk_and_can_be_applied() {
    let mut project = nested();
    paint(&mut project, MAIN, 1, tiles(&["5"]));
    let all = json!({"document": ROOM, "entity": "ground", "brush": "erase", "from": [0, 0], "to": [9, 0]});
    project.ok("tiles.rectangle", all);
    assert_eq!(rows(&mut project, "ground"), json!(["5"]));
    let layer = json!({"entity": "ground"});
    project.ok("tiles.apply", layer.clone());
    project.refused("tiles.apply", layer, "not_overridden");
    assert_eq!(rows(&mut project, "ground"), json!(["5"]));
    assert!(!project.saved().contains("rows") && project.read(VARIANT).contains(". 5"));
}

#[test]
fn an_override_of_a_whole_chunk_shows_as_it_did_and_shrinks_when_it_is_painted() {
    let chunk = r#""c": (parent: "ground", components: {"TileChunk": (rows: {0: "1 1 1"})}),"#;
    let instance = r#""ground": (prefab: "room.scene.ron",
        overrides: {"c": (components: {"TileChunk": (rows: {0: "1 . 7"})})}),"#;
    let room = scene(&[GROUND, chunk].concat());
    let mut project = Fixture::new(&[(ROOM, &room), (MAIN, &scene(instance))]);
    assert_eq!(rows(&mut project, "ground"), json!(["1 . 7"]));
    paint(&mut project, MAIN, 3, tiles(&["8"]));
    paint(&mut project, ROOM, 0, tiles(&["2"]));
    assert_eq!(rows(&mut project, "ground"), json!(["2 . 7 8"]));
}

#[test]
fn reverting_an_instance_shows_the_prefabs_cells() {
    let mut project = nested();
    paint(&mut project, MAIN, 3, tiles(&["5 5"]));
    project.ok("prefab.revert", json!({"entities": ["ground"]}));
    assert_eq!(rows(&mut project, "ground"), json!(["1*4"]));
}
