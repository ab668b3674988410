//! What the inspector shows of clones and of painted instances.

use serde_json::json;

use super::{Desk, MAIN, scene};
use crate::user::User;

#[test]
fn a_clone_shows_the_outline_of_its_source() {
    let mut desk = Desk::new(
        r#""a": (components: {"WorldShapeClone": (source: "b"), "WorldShape": ()}),
        "b": (components: {"WorldShape": (outline: [(0, 0), (224, 0), (224, 32)])})"#,
    );
    assert!(desk.shows("3 items") && !desk.shows("4 items"));
    let split = json!({"document": MAIN, "entity": "b", "edge": {"index": 0}});
    desk.ask("shape.split_edge", split);
    desk.settle();
    assert!(desk.shows("4 items"));
}

#[test]
fn painted_tiles_are_one_override_that_is_applied_or_reverted() {
    const ROOM: &str = "room.scene.ron";
    for (button, count) in [("Apply: Painted tiles", 2), ("Revert: Painted tiles", 0)] {
        let room = scene(r#""root": (components: {"TileLayer": (), "TileSet": ()})"#);
        let mut desk = Desk::with_files(r#""a": (prefab: "room.scene.ron")"#, &[(ROOM, room)]);
        let brush = json!({"tiles": ["1 2"]});
        let stroke = json!({"document": MAIN, "entity": "a", "brush": brush, "cells": [[-1, 0]]});
        desk.ask("tiles.paint", stroke);
        desk.settle();
        desk.click("Overrides");
        desk.click(button);
        let left = desk.ask("prefab.overrides", json!({"document": MAIN, "entity": "a"}));
        assert_eq!(left["overrides"], json!([]));
        let cells = desk.ask("tiles.get", json!({"document": ROOM, "entity": "root"}));
        assert_eq!(cells["count"], count);
    }
}
