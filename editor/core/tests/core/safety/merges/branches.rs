//! Two branches of one scene, made with commands and merged by the driver.

use serde_json::{Value as Json, json};

use super::merge;
use crate::support::{Fixture, MAIN, scene};

type Edits<'a> = &'a [(&'a str, Json)];

const LAMP: &str = r#""lamp": (name: "Lamp", components: {"Transform": (scale: (2, 2, 2))}),
    "bulb": (parent: "lamp", components: {"PointLight": (range: 3.0, intensity: 7.0)}),"#;
const LAYER: &str = r#""ground": (components: {"TileLayer": (), "TileSet": ()}),"#;
const BOX: &str = r#""box": (components: {"WorldShapeSolid": (),
    "WorldShape": (outline: [(0, 0), (10, 0), (10, 10), (0, 10)])}),"#;

fn project(main: &str) -> Fixture {
    let [lamp, room, block] = [LAMP, LAYER, BOX].map(scene);
    Fixture::new(&[
        (MAIN, main),
        ("lamp.scene.ron", &lamp),
        ("room.scene.ron", &room),
        ("box.scene.ron", &block),
    ])
}

fn edited(main: &str, edits: Edits<'_>) -> Fixture {
    let mut project = project(main);
    for (command, arguments) in edits {
        project.ok(command, arguments.clone());
    }
    project.saved();
    project
}

/// Two branches from a scene with these entities, after `start`.
struct Branches {
    base: String,
    sides: [Fixture; 2],
}

impl Branches {
    fn new(entities: &str, start: Edits<'_>, sides: [Edits<'_>; 2]) -> Self {
        let base = edited(&scene(entities), start).read(MAIN);
        let sides = sides.map(|edits| edited(&base, edits));
        Self { base, sides }
    }

    /// The merge into one of the sides, which must have so many conflicts.
    #[track_caller]
    fn merged_into(&self, ours: usize, conflicts: usize) -> Fixture {
        let [own, other] = [ours, 1 - ours].map(|side| self.sides[side].read(MAIN));
        let mut project = project(&own);
        for side in &self.sides {
            let made = std::fs::read_to_string(side.file("made.scene.ron"));
            (made.iter()).for_each(|text| project.write("made.scene.ron", text));
            let block = side.read("box.scene.ron");
            if block != scene(BOX) {
                project.write("box.scene.ron", &block);
            }
        }
        let found = merge(&mut project, [self.base.clone(), own, other]);
        assert_eq!(found, conflicts, "{}", project.read(MAIN));
        assert_eq!(project.codes(), vec!["merge_conflict"; conflicts]);
        project
    }

    /// The merge from either side, which must be clean.
    #[track_caller]
    fn merged(&self) -> [Fixture; 2] {
        [0, 1].map(|ours| self.merged_into(ours, 0))
    }

    /// There is one conflict, and choosing a side gives that side's scene.
    #[track_caller]
    fn conflict(mut self) {
        for (ours, chosen) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut project = self.merged_into(ours, 1);
            let side = if ours == chosen { "ours" } else { "theirs" };
            project.ok("document.resolve", json!({ "side": side }));
            assert_eq!(project.dump(), self.sides[chosen].dump(), "{side}");
            assert_eq!(project.codes(), [""; 0]);
        }
    }
}

fn paint(x: i32, y: i32, tile: &str) -> (&'static str, Json) {
    let brush = match tile {
        "" => json!("erase"),
        _ => json!({ "tiles": [tile] }),
    };
    let arguments = json!({"entity": "ground", "brush": brush, "cells": [[x, y]]});
    ("tiles.paint", arguments)
}

fn cells(project: &mut Fixture) -> Json {
    project.ok("tiles.get", json!({"entity": "ground"}))["rows"].take()
}

#[test]
fn tiles_merge_cell_by_cell() {
    let instance = r#""ground": (prefab: "room.scene.ron"),"#;
    for entities in [LAYER, instance] {
        for (start, ours, theirs, wanted) in [
            (None, paint(1, 0, "1"), paint(5, 0, "2"), "1 .*3 2"),
            (None, paint(1, 0, "1"), paint(1, 0, "1 2"), "1 2"),
            (Some("9"), paint(1, 0, "1"), paint(5, 0, "2"), "9 1 .*3 2"),
            (Some("9"), paint(0, 0, ""), paint(1, 0, "2"), "2"),
            (Some("9 8 7"), paint(0, 0, ""), paint(2, 0, "2h"), "8 2h"),
        ] {
            let start = Vec::from_iter(start.map(|tiles| paint(0, 0, tiles)));
            for mut merged in Branches::new(entities, &start, [&[ours], &[theirs]]).merged() {
                assert_eq!(cells(&mut merged), json!([wanted]));
                assert_eq!(merged.ids().len(), 2);
            }
        }
    }
}

#[test]
fn one_cell_painted_twice_is_a_conflict_that_keeps_the_other_cells() {
    let ours = [paint(1, 0, "1 1")];
    for (start, theirs, wanted) in [
        (vec![], vec![paint(2, 0, "2 2")], ["1*2 2", "1 2*2"]),
        (vec![paint(2, 0, "9")], vec![paint(2, 0, "")], ["1*2", "1"]),
    ] {
        let branches = Branches::new(LAYER, &start, [&ours, &theirs]);
        for (side, wanted) in ["ours", "theirs"].into_iter().zip(wanted) {
            let mut merged = branches.merged_into(0, 1);
            merged.ok("document.resolve", json!({ "side": side }));
            assert_eq!(cells(&mut merged), json!([wanted]));
        }
    }
}

#[test]
fn a_layer_that_is_kept_against_a_deletion_keeps_all_of_its_cells() {
    let start = [paint(31, 0, "1 2")];
    let delete = [("entity.delete", json!({"entities": ["ground"]}))];
    let branches = Branches::new(LAYER, &start, [&delete, &[paint(33, 0, "3")]]);
    let mut merged = branches.merged_into(0, 2);
    merged.ok("document.resolve", json!({"side": "theirs"}));
    assert_eq!(cells(&mut merged), json!(["1 2 3"]));
    let mut merged = branches.merged_into(0, 2);
    merged.ok("document.resolve", json!({"side": "ours"}));
    assert_eq!(merged.ids(), [""; 0]);
}

fn split(entity: &str, index: usize) -> (&'static str, Json) {
    let arguments = json!({"entity": entity, "edge": {"index": index}});
    ("shape.split_edge", arguments)
}

fn one_way(entity: &str, index: usize) -> (&'static str, Json) {
    let arguments = json!({"entity": entity, "edges": [{"index": index}], "one_way": true});
    ("shape.set_edges", arguments)
}

fn one_way_edges(project: &mut Fixture, entity: &str) -> Json {
    let edges = project.get(entity, "WorldShapeSolid")["edges"].take();
    let edges = edges.as_array().unwrap().iter();
    edges.map(|edge| edge["index"].clone()).collect()
}

#[test]
fn edge_data_follows_the_other_sides_vertices() {
    let delete = json!({"entity": "box", "vertices": [{"index": 1}]});
    let pivot = json!({"entity": "box", "to": [10, 0]});
    for (start, ours, wanted) in [
        (None, split("box", 0), json!([3])),
        (None, split("box", 2), json!([2, 3])),
        (None, one_way("box", 0), json!([0, 2])),
        (None, ("shape.delete_vertices", delete), json!([1])),
        (None, ("shape.move_pivot", pivot), json!([2])),
        (Some(one_way("box", 3)), split("box", 0), json!([3, 4])),
    ] {
        let sides = [&[ours][..], &[one_way("box", 2)]];
        for mut merged in Branches::new(BOX, start.as_slice(), sides).merged() {
            assert_eq!(one_way_edges(&mut merged, "box"), wanted);
        }
    }
    let clone = r#""twin": (components: {"WorldShapeClone": (source: "box")}),"#;
    let sides = [&[split("box", 0)][..], &[one_way("twin", 2)]];
    for mut merged in Branches::new(&[BOX, clone].concat(), &[], sides).merged() {
        assert_eq!(one_way_edges(&mut merged, "twin"), json!([3]));
    }
}

#[test]
fn edge_data_that_cannot_follow_is_one_conflict_with_the_vertices() {
    let delete = json!({"entity": "box", "edge": {"index": 2}});
    let instance = r#""box": (prefab: "box.scene.ron"),"#;
    let theirs = [one_way("box", 2)];
    Branches::new(BOX, &[], [&[("shape.delete_edge", delete)], &theirs]).conflict();
    Branches::new(instance, &[], [&[split("box", 0)], &theirs]).conflict();
    let both = [split("box", 3), one_way("box", 2)];
    Branches::new(BOX, &[], [&[split("box", 0)], &both]).conflict();
}

fn set(entity: &str, component: &str, field: &str, value: f32) -> (&'static str, Json) {
    let arguments =
        json!({"entities": [entity], "component": component, "field": field, "value": value});
    ("field.set", arguments)
}

fn on(command: &'static str, entity: &str) -> (&'static str, Json) {
    (command, json!({ "entities": [entity] }))
}

const PLACED: &str = r#""i": (prefab: "lamp.scene.ron"), "moth": (parent: "i/bulb"),"#;

#[test]
fn an_edit_inside_an_instance_against_unpacking_it_is_one_conflict() {
    let range = || set("i/bulb", "PointLight", "range", 9.0);
    let child = json!({"id": "fly", "name": "Fly", "parent": "i/bulb"});
    let remove = json!({"entities": ["i"], "component": "Transform"});
    let unpack = [on("prefab.unpack", "i")];
    for (start, edit) in [
        (None, range()),
        (None, on("entity.delete", "i/bulb")),
        (None, ("entity.create", child)),
        (None, ("component.remove", remove)),
        (Some(range()), on("prefab.revert", "i")),
    ] {
        Branches::new(PLACED, start.as_slice(), [&unpack, &[edit]]).conflict();
    }
    for mut merged in Branches::new(PLACED, &[], [&unpack, &unpack]).merged() {
        assert_eq!(merged.ids().len(), 3);
    }
    let moved = [set("i", "Transform", "translation.x", 4.0)];
    for mut merged in Branches::new(PLACED, &[], [&unpack, &moved]).merged() {
        let transform = merged.get("i", "Transform");
        assert_eq!(transform["translation"], json!([4.0, 0.0, 0.0]));
        assert_eq!(transform["scale"], json!([2.0, 2.0, 2.0]));
    }
}

#[test]
fn an_edit_of_an_entity_against_making_it_part_of_a_prefab_is_one_conflict() {
    let make = json!({"entities": ["lamp"], "file": "made.scene.ron"});
    let make = [("prefab.create", make)];
    let child = json!({"id": "fly", "name": "Fly", "parent": "bulb"});
    let remove = json!({"entities": ["lamp"], "component": "Transform"});
    for edit in [
        set("bulb", "PointLight", "range", 9.0),
        on("entity.delete", "bulb"),
        ("entity.create", child),
        ("component.remove", remove),
    ] {
        Branches::new(LAMP, &[], [&make, &[edit]]).conflict();
    }
}

#[test]
fn an_override_against_the_removal_of_its_component_is_a_conflict() {
    let remove = json!({"entities": ["i/bulb"], "component": "PointLight"});
    let range = [set("i/bulb", "PointLight", "range", 9.0)];
    let start = [set("i/bulb", "PointLight", "radius", 1.0)];
    for start in [&[][..], &start] {
        let remove = [("component.remove", remove.clone())];
        Branches::new(PLACED, start, [&remove, &range]).conflict();
    }
}

#[test]
fn one_conflict_that_two_branches_settled_differently_is_a_conflict_again() {
    let sides = [1.0, 2.0].map(|range| [set("bulb", "PointLight", "range", range)]);
    let first = Branches::new(LAMP, &[], [&sides[0], &sides[1]]);
    let base = first.merged_into(0, 1).read(MAIN);
    let choose = |side| edited(&base, &[("document.resolve", json!({ "side": side }))]);
    let sides = ["ours", "theirs"].map(choose);
    Branches { base, sides }.conflict();
}

const BOX_INSTANCE: &str = r#""box": (prefab: "box.scene.ron"),"#;

fn in_prefab((command, mut arguments): (&'static str, Json)) -> (&'static str, Json) {
    arguments["document"] = "box.scene.ron".into();
    (command, arguments)
}

/// One branch makes the instance's top edge one-way, and the other edits the prefab's file.
fn one_way_top_against(edit: (&'static str, Json)) -> Fixture {
    let sides = [&[one_way("box", 2)][..], &[in_prefab(edit)]];
    let [mut ours, theirs] = Branches::new(BOX_INSTANCE, &[], sides).sides;
    ours.write("box.scene.ron", &theirs.read("box.scene.ron"));
    ours.reopen();
    ours
}

#[test]
fn an_instances_edge_data_follows_a_split_that_another_branch_made_in_the_prefab() {
    let pivot = ("shape.move_pivot", json!({"entity": "box", "to": [3, 3]}));
    let make = json!({"entities": ["box"], "file": "made.scene.ron"});
    for (edits, wanted) in [
        (vec![], json!([3])),
        (vec![one_way("box", 0)], json!([0, 3])),
        (vec![split("box", 0)], json!([4])),
        (vec![pivot.clone()], json!([3])),
        (vec![on("prefab.unpack", "box")], json!([3])),
        (vec![("prefab.create", make)], json!([3])),
        (
            vec![
                in_prefab(split("box", 4)),
                in_prefab(pivot),
                in_prefab(split("box", 0)),
            ],
            json!([4]),
        ),
    ] {
        let mut project = one_way_top_against(split("box", 0));
        for (command, arguments) in edits {
            project.ok(command, arguments);
        }
        project.saved();
        project.reopen();
        assert_eq!(one_way_edges(&mut project, "box"), wanted);
        assert_eq!(project.codes(), [""; 0]);
    }
}

#[test]
fn an_instances_data_for_an_edge_that_another_branch_deleted_is_an_error() {
    let delete = json!({"entity": "box", "edge": {"index": 2}});
    let mut project = one_way_top_against(("shape.delete_edge", delete));
    assert_eq!(project.codes(), ["lost_edge"]);
    let (command, arguments) = one_way("box", 2);
    project.ok(command, arguments);
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn an_instances_edge_data_is_merged_with_the_outline_that_it_was_set_on() {
    let (start, theirs) = ([one_way("box", 0)], [one_way("box", 3)]);
    for (index, conflicts, wanted) in [(2, 0, json!([0, 4])), (0, 1, json!([0, 1, 4]))] {
        let ours = [in_prefab(split("box", index))];
        let branches = Branches::new(BOX_INSTANCE, &start, [&ours, &theirs]);
        for (into, side) in [(0, "theirs"), (1, "ours")] {
            let mut merged = branches.merged_into(into, conflicts);
            if conflicts > 0 {
                merged.ok("document.resolve", json!({ "side": side }));
            }
            assert_eq!(one_way_edges(&mut merged, "box"), wanted);
        }
    }
}

#[test]
fn an_edit_inside_an_instance_against_replacing_its_prefab_is_one_conflict() {
    let placed = r#""i": (prefab: "lamp.scene.ron"),"#;
    let replace = json!({"entities": ["i"], "prefab": "box.scene.ron"});
    let replace = [("prefab.replace", replace)];
    let child = json!({"id": "fly", "name": "Fly", "parent": "i/bulb"});
    for edit in [
        set("i/bulb", "PointLight", "range", 9.0),
        ("entity.create", child),
    ] {
        Branches::new(placed, &[], [&replace, &[edit]]).conflict();
    }
    let moved = [set("i", "Transform", "translation.x", 4.0)];
    for mut merged in Branches::new(placed, &[], [&replace, &moved]).merged() {
        assert_eq!(merged.get("i", "Transform")["translation"][0], 4.0);
        assert_eq!(merged.ids(), ["i"]);
    }
}

#[test]
fn two_branches_that_restructure_one_prefab_keep_the_former_ids_of_both() {
    let side = |former: &str| {
        let entities = scene(r#""root": ()"#);
        entities.replace("entities:", &format!("{former} entities:"))
    };
    let sides = [
        "",
        r#"former_ids: {"a": "x/a"},"#,
        r#"former_ids: {"b": "y/b"},"#,
    ];
    let mut project = project(&side(""));
    assert_eq!(merge(&mut project, sides.map(side)), 0);
    let text = project.read(MAIN);
    assert!(text.contains("x/a") && text.contains("y/b"), "{text}");
}
