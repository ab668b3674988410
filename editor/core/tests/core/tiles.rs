//! Painting tile layers with commands.

mod instances;
mod limits;
mod sheets;

use dunlin_core::{
    Session,
    tiles::{Area, Layer, listed},
};
use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, path, scene};

const GROUND: &str = r#""ground": (components: {"TileLayer": (), "TileSet": (terrains: [(name: "grass", tiles: {
    0: "e se s", 1: "e se s sw w", 2: "s sw w", 3: "n ne e se s", 4: "n ne e se s sw w nw", 5: "n s sw w nw", 6: "n ne e", 7: "n ne e w nw", 8: "n w nw",
})])}),"#;

fn stroke(project: &mut Fixture, command: &str, brush: Json, mut args: Json) {
    if args.get("entity").is_none() {
        args["entity"] = "ground".into();
    }
    args["brush"] = brush;
    project.ok(command, args);
}

fn block(project: &mut Fixture, brush: Json, from: [i32; 2], to: [i32; 2]) {
    stroke(
        project,
        "tiles.rectangle",
        brush,
        json!({"from": from, "to": to}),
    );
}

fn tiles(rows: &[&str]) -> Json {
    json!({ "tiles": rows })
}

fn rows(project: &mut Fixture, entity: &str) -> Json {
    project.ok("tiles.get", json!({ "entity": entity }))["rows"].take()
}

#[test]
fn each_stroke_is_one_undo_step_and_an_emptied_chunk_goes() {
    let mut project = Fixture::with(GROUND);
    let before = project.saved();
    stroke(
        &mut project,
        "tiles.line",
        tiles(&["5h"]),
        json!({"from": [-2, -1], "to": [1, 2]}),
    );
    stroke(
        &mut project,
        "tiles.paint",
        tiles(&["1 2", ". 3"]),
        json!({"cells": [[0, -1]]}),
    );
    let painted = project.ok("tiles.get", json!({"entity": "ground"}));
    assert_eq!(
        painted,
        json!({"at": [-2, -1], "rows": ["5h . 1 2", ". 5h . 3", ".*2 5h .", ".*3 5h"], "count": 7})
    );
    assert_eq!(project.ids().len(), 5);
    block(&mut project, json!("erase"), [9, 9], [-9, -9]);
    assert_eq!(project.ids(), ["ground"]);
    project.undo();
    project.saved();
    project.reopen();
    assert_eq!(
        project.ok("tiles.get", json!({"entity": "ground"})),
        painted
    );
    assert_eq!(project.problems(), [""; 0]);

    let mut project = Fixture::with(GROUND);
    block(&mut project, tiles(&["1"]), [0, 0], [40, 40]);
    project.undo();
    assert_eq!(project.saved(), before);
}

#[test]
fn a_changed_cell_changes_one_line_of_the_file() {
    let mut project = Fixture::with(GROUND);
    block(&mut project, tiles(&["1"]), [0, 0], [63, 63]);
    let before = project.saved();
    block(&mut project, tiles(&["2v"]), [40, 7], [40, 7]);
    let after = project.saved();
    let changed = before
        .lines()
        .zip(after.lines())
        .filter(|(old, new)| old != new);
    assert_eq!(
        changed.map(|(_, new)| new.trim()).collect::<Vec<_>>(),
        [r#"7: "1*8 2v 1*23","#]
    );
    assert_eq!(before.lines().count(), after.lines().count());
}

#[test]
fn a_fill_keeps_to_like_cells_and_to_the_layer() {
    let mut project = Fixture::with(GROUND);
    stroke(
        &mut project,
        "tiles.paint",
        tiles(&["9 9 9", "9 . 9 . 9", "9 9 9"]),
        json!({"cells": [[30, 30]]}),
    );
    stroke(
        &mut project,
        "tiles.fill",
        tiles(&["10"]),
        json!({"at": [31, 31]}),
    );
    stroke(
        &mut project,
        "tiles.fill",
        tiles(&["11"]),
        json!({"at": [33, 31]}),
    );
    stroke(
        &mut project,
        "tiles.fill",
        json!("erase"),
        json!({"at": [30, 30]}),
    );
    assert_eq!(
        rows(&mut project, "ground"),
        json!([".*2 11*2", "10 . 11 9", ".*2 11*2"])
    );
    project.refused(
        "tiles.fill",
        json!({"entity": "ground", "brush": tiles(&["1"]), "at": [0, 0]}),
        "not_enclosed",
    );
}

#[test]
fn terrain_is_fitted_across_chunks_and_erased_as_a_whole() {
    let mut project = Fixture::with(GROUND);
    block(&mut project, json!({"terrain": "grass"}), [-2, -1], [-1, 1]);
    block(&mut project, json!({"terrain": "grass"}), [0, -1], [2, 1]);
    assert_eq!(
        rows(&mut project, "ground"),
        json!(["0 1*3 2", "3 4*3 5", "6 7*3 8"])
    );
    block(&mut project, json!("erase_terrain"), [0, -1], [0, 1]);
    assert_eq!(
        rows(&mut project, "ground"),
        json!(["0 2 . 0 2", "3 5 . 3 5", "6 8 . 6 8"])
    );
    stroke(
        &mut project,
        "tiles.fill",
        json!("erase_terrain"),
        json!({"at": [1, 0]}),
    );
    assert_eq!(rows(&mut project, "ground"), json!(["0 2", "3 5", "6 8"]));
}

#[test]
fn a_copy_and_an_instance_are_painted_apart_from_their_source() {
    let mut project = Fixture::new(&[("room.scene.ron", &scene(GROUND))]);
    stroke(
        &mut project,
        "tiles.paint",
        tiles(&["1 2"]),
        json!({"document": "room.scene.ron", "cells": [[0, 0]]}),
    );
    project.ok(
        "prefab.instantiate",
        json!({"prefab": "room.scene.ron", "id": "ground"}),
    );
    block(&mut project, tiles(&["3"]), [-1, 0], [0, 0]);
    assert_eq!(rows(&mut project, "ground"), json!(["3*2 2"]));
    let source = project.ok(
        "tiles.get",
        json!({"document": "room.scene.ron", "entity": "ground"}),
    );
    assert_eq!(source["rows"], json!(["1 2"]));

    let copy = project.ok("entity.duplicate", json!({"entities": ["ground"]}))["ids"][0].take();
    stroke(
        &mut project,
        "tiles.rectangle",
        json!("erase"),
        json!({"entity": copy, "from": [0, 0], "to": [5, 5]}),
    );
    assert_eq!(rows(&mut project, copy.as_str().unwrap()), json!(["3"]));
    assert_eq!(rows(&mut project, "ground"), json!(["3*2 2"]));
}

#[test]
fn ungrouping_and_unpacking_leave_a_layer_its_cells() {
    let mut project = Fixture::new(&[("room.scene.ron", &scene(GROUND))]);
    stroke(
        &mut project,
        "tiles.paint",
        tiles(&["1 2"]),
        json!({"document": "room.scene.ron", "cells": [[-1, 0]]}),
    );
    project.ok(
        "prefab.instantiate",
        json!({"prefab": "room.scene.ron", "id": "ground"}),
    );
    project.ok("prefab.unpack", json!({"entities": ["ground"]}));
    project.ok(
        "entity.create",
        json!({"name": "Flag", "id": "flag", "parent": "ground"}),
    );
    assert_eq!(
        project.ok("entity.ungroup", json!({"entities": ["ground"]}))["ids"],
        json!(["flag"])
    );
    assert_eq!(rows(&mut project, "ground"), json!(["1 2"]));
    assert_eq!(
        listed(project.session.view(&path(MAIN)).unwrap()).count(),
        2
    );
}

#[test]
fn solid_tiles_have_one_outline_across_chunks() {
    let mut project = Fixture::with(GROUND);
    project.set(
        "ground",
        "TileSet",
        "tiles",
        json!({"1": {"collision": "Solid"}, "2": {"collision": "OneWay"}}),
    );
    stroke(
        &mut project,
        "tiles.paint",
        tiles(&["1*4 . 2*3 7", "1*4"]),
        json!({"cells": [[-2, -1]]}),
    );
    let view = project.session.view(&path(MAIN)).unwrap();
    let layer = Layer::of(view, &"ground".parse().unwrap()).unwrap();
    let edges = layer
        .edges(
            &layer.tile_set().unwrap(),
            Area::between([-1, -1].into(), [0, 0].into()),
        )
        .unwrap();
    let length = |one_way| {
        edges
            .iter()
            .filter(|edge| edge.one_way == one_way)
            .map(|edge| edge.ends[0].distance(edge.ends[1]))
            .sum::<f32>()
    };
    assert_eq!((length(false), length(true)), (12.0, 3.0));
}

#[test]
fn two_peoples_strokes_merge_even_in_a_chunk_that_both_made() {
    let mut base = Fixture::with(GROUND);
    block(&mut base, tiles(&["1"]), [30, 0], [31, 2]);
    let text = base.saved();
    let side = |row, tile| {
        let mut side = Fixture::new(&[(MAIN, &text)]);
        block(&mut side, tiles(&[tile]), [31, row], [33, row]);
        side
    };
    let (mut ours, theirs) = (side(0, "2").saved(), side(2, "3").saved());
    let read = |text: &str| dunlin_data::SceneFile::read(text.into()).unwrap();
    let sides = [&text, &ours, &theirs].map(|text| read(text).0);
    let sides = dunlin_data::merge::Sides {
        base: &sides[0],
        ours: &sides[1],
        theirs: &sides[2],
    };
    let merged = dunlin_data::merge::scenes(sides, base.session.schema()).unwrap();
    assert!(merged.conflicts.is_empty());
    let all = merged
        .document
        .entities()
        .chain(sides.ours.entities())
        .map(|(id, _)| id.clone())
        .collect();
    ours = String::from_utf8(read(&ours).1.write(&merged.document, &all)).unwrap();

    let mut project = Fixture::new(&[(MAIN, &ours)]);
    assert_eq!(
        (rows(&mut project, "ground"), project.ids().len()),
        (json!(["1 2*3", "1*2 .*2", "1 3*3"]), 3)
    );
    block(&mut project, tiles(&["4"]), [33, 1], [33, 1]);
    assert_eq!(
        (rows(&mut project, "ground"), project.ids().len()),
        (json!(["1 2*3", "1*2 . 4", "1 3*3"]), 3)
    );
}

#[test]
fn a_stroke_stores_and_journals_as_much_on_a_large_layer_as_on_a_small_one() {
    let journal = |project: &Fixture| {
        let files = walkdir::WalkDir::new(project.folder.path().join(".dunlin")).into_iter();
        files
            .map(|entry| entry.unwrap().metadata().unwrap())
            .filter(|it| it.is_file())
            .map(|it| it.len())
            .sum::<u64>()
    };
    let touched = |session: &mut Session| session.take_changes().entities[&path(MAIN)].len();
    let costs = [99, 499].map(|last| {
        let mut project = Fixture::with(GROUND);
        block(&mut project, tiles(&["4"]), [0, 0], [last, last]);
        project.saved();
        project.reopen();
        block(&mut project, tiles(&["9"]), [0, 0], [0, 0]);
        touched(&mut project.session);
        let before = journal(&project);
        stroke(
            &mut project,
            "tiles.line",
            tiles(&["9"]),
            json!({"from": [10, 10], "to": [50, 20]}),
        );
        (touched(&mut project.session), journal(&project) - before)
    });
    assert_eq!(costs[0], costs[1]);
    assert!(costs[0].0 == 2 && costs[0].1 > 0);
}

#[test]
fn a_typed_chunk_is_painted_and_a_damaged_one_is_reported_and_kept() {
    let chunk = |id, at, row| {
        format!(
            r#""{id}": (parent: "ground", components: {{"TileChunk": (at: {at}, rows: {{0: "{row}"}})}}),"#
        )
    };
    let mut project = Fixture::with(
        &[
            GROUND.to_owned(),
            chunk("good", "(0, 0)", "1 2"),
            chunk("bad", "(1, 0)", "1 oops"),
        ]
        .join("\n"),
    );
    block(&mut project, tiles(&["7"]), [1, 0], [1, 0]);
    assert_eq!(
        project.get("good", "TileChunk")["rows"],
        json!({"0": "1 7"})
    );
    assert_eq!(project.codes(), ["bad_tiles"]);
    let over = json!({"entity": "ground", "brush": "erase", "from": [0, 0], "to": [40, 0]});
    assert!(
        project
            .refused("tiles.rectangle", over, "bad_tiles")
            .contains("\"oops\"")
    );
    assert!(project.saved().contains("1 oops"));
    project.set("ground", "TileSet", "terrains[0].tiles[0]", json!("up"));
    assert!(project.codes().contains(&"bad_terrain"));
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let mut project = Fixture::with(&format!(r#"{GROUND} "rock": (),"#));
    let cases = [
        (
            "rock",
            tiles(&["1"]),
            [1, 1],
            "missing_component",
            "TileLayer",
        ),
        ("ground", tiles(&["1 x"]), [1, 1], "bad_arguments", "\"x\""),
        (
            "ground",
            json!({"terrain": "gras"}),
            [1, 1],
            "unknown_terrain",
            "grass",
        ),
        (
            "ground",
            tiles(&["1"]),
            [i32::MIN, 0],
            "bad_arguments",
            "1000000",
        ),
        (
            "ground",
            tiles(&["1"]),
            [900_000, 900_000],
            "too_large",
            "cells",
        ),
    ];
    for (entity, brush, to, code, cause) in cases {
        let message = project.refused(
            "tiles.rectangle",
            json!({"entity": entity, "brush": brush, "from": [0, 0], "to": to}),
            code,
        );
        assert!(message.contains(cause), "{message}");
    }
    let far = json!({"entity": "ground", "brush": tiles(&["1*200"]), "cells": [[1_000_000, 0]]});
    project.refused("tiles.paint", far, "bad_arguments");
    assert_eq!(project.ids().len(), 2);
}
