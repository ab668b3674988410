//! Seeded bad input: it gets an error, and never a panic or a file that cannot be read back.

use std::fs;

use dunlin_core::{Session, protocol};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::TWO;
use crate::{
    seeded::{damaged, for_seeds, pick},
    support::{Fixture, MAIN, scene},
};

/// The commands that touch nothing outside the project, by how their names start.
const CONTAINED: [&str; 12] = [
    "asset.mov",
    "asset.relink",
    "batch",
    "component.",
    "connection.",
    "document.",
    "entity.",
    "field.",
    "prefab.",
    "project.save",
    "property.",
    "shape.",
];

#[test]
fn a_damaged_journal_gives_what_is_whole_in_it() {
    let mut project = Fixture::with(TWO);
    for hp in 2..5 {
        project.set("a", "Enemy", "hp", json!(hp));
    }
    let journal = project.journal().unwrap();
    let records = fs::read(&journal).unwrap();
    project.reopen();
    let project = std::cell::RefCell::new(project);
    for_seeds(60, |rng| {
        let project = &mut *project.borrow_mut();
        let mut bytes = damaged(rng, &records);
        // With its checksums made good, the damage reaches the reader of the records.
        let forged = rng.bool();
        if forged {
            let bodies = bytes
                .split(|byte| *byte == b'\n')
                .filter_map(|line| line.get(9..));
            let line = |body| {
                [
                    format!("{:08x} ", crc32fast::hash(body)).as_bytes(),
                    body,
                    b"\n",
                ]
                .concat()
            };
            bytes = bodies.flat_map(line).collect();
        }
        fs::write(&journal, bytes).unwrap();
        let recovered = project
            .session
            .execute("document.recover", json!({"document": MAIN}));
        if !forged {
            let range = if recovered.is_ok() { 2..5 } else { 1..2 };
            assert!(range.contains(&project.hp().as_u64().unwrap()));
        }
        project.session.close_document(&MAIN.parse().unwrap());
    });
}

fn anything(rng: &mut Rng, depth: usize) -> Json {
    let leaves = json!([
        null, true, 0, -1, 1, 0.5, 255, 1e30, 1e308, u64::MAX, i64::MIN, "", "a", "Open", "é\u{0}\"\n", "../x",
        [0, 0], [1, 2, 3], [0, 0, 0, 0], {"Locked": 2}, {"hp": 3}, {"Enemy": {}}, {"Transform": {"scale": [0, 0, 0]}},
    ]);
    match rng.usize(..if depth == 0 { 1 } else { 6 }) {
        4 => (0..rng.usize(..4))
            .map(|_| anything(rng, depth - 1))
            .collect(),
        5 => json!({ pick(rng, &["x", "hp", "0", "", "a b", "Enemy"]): anything(rng, depth - 1) }),
        _ => leaves[rng.usize(..leaves.as_array().unwrap().len())].clone(),
    }
}

/// Mostly what an argument of this name could be, so that commands get past their first check.
fn argument(rng: &mut Rng, name: &str) -> Json {
    let entities = ["a", "b", "i", "i/pet", "i/none", "new"];
    let scenes = [MAIN, "p.scene.ron", "new.scene.ron", "q.prop.ron", "sub"];
    let options: &[&str] = match name {
        _ if rng.usize(..12) == 0 => return anything(rng, 2),
        "entities" => {
            return (0..rng.usize(..3) + 1)
                .map(|_| pick(rng, &entities))
                .collect();
        }
        "document" => &[MAIN, MAIN, MAIN, MAIN, "p.scene.ron", "q.prop.ron"],
        "prefab" | "file" | "from" | "to" => &scenes,
        "entity" | "id" | "before" => &entities,
        "parent" => &["a", "b", "i/pet", "Enemy", "q"],
        "name" | "property" => &["q", "Enemy", "r \"\n"],
        "component" => &[
            "Enemy",
            "Everything",
            "Transform",
            "Link",
            "Health",
            "Mode",
            "Lost",
        ],
        "field" => &[
            "",
            "hp",
            "0",
            "translation.y",
            "scale",
            "points[9]",
            "prices[\"a\"]",
            "mode",
            "maybe",
            "near",
            "waves",
        ],
        "side" => &["ours", "theirs"],
        _ => return anything(rng, 2),
    };
    pick(rng, options).into()
}

#[test]
fn no_request_panics_or_spoils_a_file() {
    for_seeds(12, |rng| {
        let main = scene(&format!("{TWO} \"i\": (prefab: \"p.scene.ron\"),"));
        let prefab =
            scene(r#""root": (), "pet": (parent: "root", components: {"Everything": ()}),"#);
        let mut project = Fixture::new(&[(MAIN, &main), ("p.scene.ron", &prefab)]);
        let commands = project.session.commands();
        let commands =
            commands.filter(|info| CONTAINED.iter().any(|start| info.name.starts_with(start)));
        let commands: Vec<_> = commands
            .map(|info| (info.name.clone(), info.arguments()))
            .collect();
        let mut input = Vec::new();
        for _ in 0..400 {
            let (command, schema) = &commands[rng.usize(..commands.len())];
            let mut args = json!({});
            for name in schema["properties"].as_object().unwrap().keys() {
                if rng.bool()
                    || schema["required"]
                        .as_array()
                        .is_some_and(|all| all.contains(&json!(name)))
                {
                    args[name] = argument(rng, name);
                }
            }
            let line = json!({"command": command, "args": args})
                .to_string()
                .into_bytes();
            input.extend(if rng.usize(..10) == 0 {
                damaged(rng, &line)
            } else {
                line
            });
            input.push(b'\n');
        }
        let mut replies = Vec::new();
        protocol::serve(&mut project.session, &input[..], &mut replies).unwrap();
        assert_eq!(replies.iter().filter(|byte| **byte == b'\n').count(), 400);
        project.ok("project.save", json!({}));
        let mut reopened = Session::open(project.folder.path()).unwrap();
        for scene in project.session.open_scenes() {
            let dump = |session: &mut Session| session.scene(&scene).unwrap().dump();
            assert_eq!(dump(&mut reopened), dump(&mut project.session));
        }
    });
}
