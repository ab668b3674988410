//! The limits on painting, by every command.

use serde_json::json;

use super::{GROUND, stroke, tiles};
use crate::support::Fixture;

#[test]
fn nothing_paints_between_two_far_tiles() {
    for far in [[1_000_000, 0], [0, 1_000_000], [1_000_000, 1_000_000]] {
        let (mut project, near) = (Fixture::with(GROUND), far.map(|axis: i32| -axis));
        let ends = json!({ "cells": [near, far] });
        stroke(&mut project, "tiles.paint", tiles(&["1"]), ends);
        for (command, mut arguments) in [
            ("tiles.fill", json!({"at": [0, 0]})),
            ("tiles.line", json!({"from": near, "to": far})),
            ("tiles.rectangle", json!({"from": near, "to": far})),
        ] {
            (arguments["entity"], arguments["brush"]) = ("ground".into(), tiles(&["2"]));
            project.refused(command, arguments, "too_large");
        }
        assert_eq!(project.ids().len(), 3);
    }
}

#[test]
fn no_cell_lies_past_the_reach_of_a_layer() {
    let mut project = Fixture::with(GROUND);
    let past = json!({"entity": "ground", "brush": tiles(&["1 1"]), "cells": [[1_000_000, 0]]});
    project.refused("tiles.paint", past, "bad_arguments");
    for (row, codes) in [("1", &[][..]), ("1 1", &["bad_tiles"])] {
        let chunk = format!(r#""TileChunk": (at: (31250, 0), rows: {{0: "{row}"}})"#);
        let typed = format!(r#"{GROUND} "c": (parent: "ground", components: {{{chunk}}}),"#);
        assert_eq!(Fixture::with(&typed).codes(), codes);
    }
}
