//! A project in format 1, which every later Dunlin must open, play and export.
//!
//! Its files are frozen. If a test here fails, the product needs a migration: never edit the fixture.

use std::fs;

use serde_json::{Value as Json, json};

use super::{component, copy_of, has, near, position, replay};
use crate::support::{Project, repository};

const FIXTURE: &str = "editor/app/tests/format_1";
const WORLD: &str = "main.world.ron";
const YARD: &str = "yard.scene.ron";

fn opened(project: &Project, document: &str) -> Vec<Json> {
    let mut results = project.exec(&[("document.dump", json!({ "document": document }))]);
    serde_json::from_value(results[0]["entities"].take()).unwrap()
}

#[test]
fn it_opens_with_no_problem_and_means_what_it_meant() {
    let project = copy_of(FIXTURE);
    assert_eq!(project.diagnostics(), [] as [Json; 0]);
    let yard = opened(&project, YARD);
    for (id, name, field, wanted) in [
        ("plain", "loot", "gold", json!(50)),
        ("grand", "loot", "gold", json!(500)),
        ("grand", "loot", "label", json!("Сундук \"A\"")),
        ("grand/lid", "Mover", "speed", json!(24.0)),
        ("plain/lid", "Mover", "speed", json!(12.0)),
        ("grand/lamp/glow", "PointLight", "range", json!(7.5)),
        ("plain/lamp/glow", "PointLight", "range", json!(3.0)),
    ] {
        assert_eq!(component(&yard, id, name)[field], wanted, "{id}");
    }
    assert_eq!(position(&yard, "grand/lid"), [2.0, 20.0, 0.0]);
    assert!(component(&yard, "grand/lid", "Sprite").is_null());
    assert!(component(&yard, "plain/lid", "Sprite").is_object());

    let typed = opened(&project, "typed.scene.ron");
    assert_eq!(position(&typed, "lamp"), [31.0, 1000.0, 2.5]);
    let tiles = json!({ "document": YARD, "entity": "tiles" });
    let tiles = project.exec(&[("tiles.get", tiles)]).remove(0);
    assert_eq!(tiles["rows"][0], "0*8 1h 2v 1hd");
}

#[test]
fn its_export_spawns_what_the_editor_shows_and_is_played_from_a_new_and_a_saved_game() {
    let project = copy_of(FIXTURE);
    let game = project.export().path();
    for scene in [YARD, "typed.scene.ron", "components.scene.ron"] {
        let spawned = project.dump_of(project.command(&game).args(["--scene", scene]), 0);
        let shown = opened(&project, scene);
        for entity in &spawned {
            let same = shown.iter().find(|other| other["id"] == entity["id"]);
            assert_eq!(Some(entity), same, "{scene}");
        }
        assert_eq!(spawned.len(), shown.len(), "{scene}");
    }
    assert!(has(&opened(&project, WORLD), "hero"));

    let recording = fs::read_to_string(repository(FIXTURE).join("recording.txt")).unwrap();
    let end = replay(&project, &game, &recording);
    assert_eq!(component(&end, "score", "ReadFlag")["value"], 1);
    assert_eq!(component(&end, "plain/lid", "Mover")["arrived"], true);
    assert_eq!(component(&end, "grand/lid", "Mover")["progress"], 0.0);
    assert!(!has(&end, "coin") && !has(&end, "unused"));
    near(position(&end, "hero")[1], 32.0, 2.0);

    let save = "old.save.ron";
    fs::create_dir_all(project.beside("saves")).unwrap();
    let slot = project.beside("saves").join(save);
    fs::copy(repository(FIXTURE).join(save), slot).unwrap();
    let loaded = replay(&project, &game, "5\n1 load\n20");
    assert_eq!(component(&loaded, "score", "ReadFlag")["value"], 1);
    assert_eq!(component(&loaded, "visits", "Counter")["count"], 1);
    assert!(!has(&loaded, "coin"));
    assert!(position(&loaded, "hero")[0] > 300.0);
}
