use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value as Json, json};

use super::{Script, assert_near, at, doorway, until, wire};
use crate::support::{MAIN, Project, component, run};

fn height(script: &mut Script) -> Json {
    script.live("door")["Transform"]["translation"][1].take()
}

#[test]
fn a_door_is_tuned_while_it_moves_and_the_value_is_kept() {
    let project = doorway();
    let mut script = Script::new(&project);
    assert_eq!(
        script.attempt("game.pause", json!({})).unwrap_err().code,
        "not_playing"
    );
    script.edit(MAIN, "door Mover speed", json!(2.0));
    let started = script.start_paused();
    assert_eq!(
        (&started["state"], &started["frame"]),
        (&json!("paused"), &json!(0))
    );
    assert_eq!(
        script.attempt("game.start", json!({})).unwrap_err().code,
        "already_playing"
    );

    script.tune("switch Not input", json!(false)).unwrap();
    assert_eq!(script.step(30)["frame"], 30);
    assert_near(&height(&mut script), 1.0);
    assert_eq!(script.live("timer")["Timer"]["output"], true);

    let revision = script.ok("document.status", json!({ "document": MAIN }));
    script.tune("door Mover speed", json!(6.0)).unwrap();
    assert_eq!(script.ok("game.step", json!({}))["frame"], 31);
    assert_near(&height(&mut script), 1.1);
    assert_eq!(
        script.ok("document.status", json!({ "document": MAIN })),
        revision
    );
    for (place, value, code) in [
        ("door Mover progress", json!(0.5), "not_an_input"),
        ("door Mover path[0].y", json!(1.0), "not_an_input"),
        ("door Mover speed", json!("fast"), "type_mismatch"),
        ("door Timer input", json!(true), "missing_component"),
        ("gate Mover speed", json!(1.0), "unknown_entity"),
        ("#0 Mover speed", json!(1.0), "unknown_entity"),
    ] {
        assert_eq!(script.tune(place, value).unwrap_err().code, code, "{place}");
    }

    script.ok("game.keep", at("door Mover speed"));
    assert_eq!(script.stored("door")["Mover"]["speed"], 6.0);
    assert_near(&script.live("door")["Mover"]["progress"], 0.11);
    script.ok("document.undo", json!({ "document": MAIN }));
    assert_eq!(script.stored("door")["Mover"]["speed"], 2.0);
    assert_eq!(script.live("door")["Mover"]["speed"], 2.0);

    assert_eq!(script.ok("game.resume", json!({}))["state"], "playing");
    until(|| script.live("door")["Mover"]["arrived"] == true);
    let paused = script.ok("game.pause", json!({}));
    script.tune("switch Not input", json!(true)).unwrap();
    assert_eq!(script.live("switch")["Not"]["output"], true);
    assert_eq!(
        script.ok("game.status", json!({}))["frame"],
        paused["frame"]
    );

    let stopped = script.ok("game.stop", json!({}));
    assert_eq!(
        (&stopped["state"], &stopped["error"]),
        (&json!("stopped"), &Json::Null)
    );
    assert_eq!(script.start_paused()["frame"], 0);
}

#[test]
fn every_kind_of_edit_reaches_the_game_with_no_restart() {
    let project = doorway();
    project.write(
        "lamp.scene.ron",
        r#"Scene(format: 1, entities: {"root": (components: {"PointLight": (range: 7)})})"#,
    );
    let mut script = Script::new(&project);
    let pid = script.start_paused()["pid"].take();
    let key =
        |script: &mut Script| script.ok("game.get", json!({ "entity": "door" }))["key"].take();
    let door = key(&mut script);
    script.tune("switch Not input", json!(false)).unwrap();
    script.step(60);

    // A parameter changes, and what the game has done to the other fields stays.
    script.edit(MAIN, "door Mover path[0].y", json!(4.0));
    assert_eq!(script.live("door")["Mover"]["active"], true);
    script.edit(MAIN, "door Transform scale.x", json!(3.0));
    assert_near(&height(&mut script), 1.0);
    script.step(60);
    assert_near(&script.live("door")["Mover"]["progress"], 0.5);
    assert_eq!(key(&mut script), door);

    // A prefab that the game had not loaded, and then an edit to that.
    let instance = json!({ "document": MAIN, "prefab": "lamp.scene.ron", "id": "lamp" });
    script.ok("prefab.instantiate", instance);
    until(|| script.live("lamp")["PointLight"]["range"] == 7.0);
    script.edit("lamp.scene.ron", "root PointLight range", json!(8.0));
    assert_eq!(script.live("lamp")["PointLight"]["range"], 8.0);

    // A property that has no file yet.
    script.ok(
        "property.create",
        json!({ "file": "dim.prop.ron", "name": "dim", "parent": "PointLight" }),
    );
    script.ok(
        "property.assign",
        json!({ "document": MAIN, "entities": ["lamp"], "property": "dim" }),
    );
    script.ok(
        "property.set",
        json!({ "property": "dim", "field": "intensity", "value": 5.0 }),
    );
    assert_eq!(script.live("lamp")["PointLight"]["intensity"], 5.0);

    // A wire, and a module that is switched off.
    let (command, args) = wire("door Mover progress", "lamp Transform scale.y");
    script.ok(command, args);
    script.ok(
        "module.enable",
        json!({ "module": "Movers", "enabled": false }),
    );
    script.step(10);
    assert_near(&script.live("lamp")["Transform"]["scale"][1], 0.5);

    // Giving up a document's edits takes them out of the game too.
    script.0.close_document(&"lamp.scene.ron".parse().unwrap());
    assert_eq!(script.live("lamp")["PointLight"]["range"], 7.0);
    script.ok(
        "entity.delete",
        json!({ "document": MAIN, "entities": ["timer"] }),
    );
    let listed = script.ok("game.entities", json!({}));
    let mut ids: Vec<_> = (listed["entities"].as_array().unwrap().iter())
        .filter_map(|entity| entity["id"].as_str())
        .collect();
    ids.sort_unstable();
    assert_eq!(ids, ["door", "lamp", "switch"]);
    assert_eq!(script.ok("game.status", json!({}))["pid"], pid);
}

#[test]
fn a_game_that_cannot_start_says_why() {
    let project = doorway();
    fs::write(project.asset(MAIN), "Scene(").unwrap();
    let failure = Script::new(&project).attempt("game.start", json!({ "headless": true }));
    assert!(failure.unwrap_err().to_string().contains(MAIN));
}

#[cfg(target_os = "linux")]
#[test]
fn the_game_ends_when_its_editor_is_killed() {
    let project = doorway();
    let mut exec = project.dunlin("exec", &[]);
    let mut editor = exec
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let start = json!({ "command": "game.start", "args": { "headless": true, "paused": true } });
    writeln!(editor.stdin.as_ref().unwrap(), "{start}").unwrap();
    let reply = BufReader::new(editor.stdout.take().unwrap()).lines().next();
    let reply: Json = serde_json::from_str(&reply.unwrap().unwrap()).unwrap();
    let status = format!("/proc/{}/status", reply["result"]["pid"]);
    let lives = || fs::read_to_string(&status).is_ok_and(|text| !text.contains("(zombie)"));
    assert!(lives());
    editor.kill().unwrap();
    editor.wait().unwrap();
    until(|| !lives());
}

#[test]
fn a_plate_opens_a_door_in_an_export_which_answers_no_editor() {
    let square = json!({ "shape": { "Rectangle": { "size": [20, 20] } } });
    // The crate slides over the plate from frame 30 to frame 70.
    let project = Project::with(&[
        (
            "plate",
            json!({ "TriggerVolume": {}, "Collider2d": square }),
        ),
        (
            "crate",
            json!({
                "Transform": { "translation": [-50, 0, 0] }, "Collider2d": square,
                "RigidBody2d": { "velocity": [60, 0], "gravity_scale": 0 },
            }),
        ),
        (
            "timer",
            json!({ "Timer": { "mode": "Hold", "duration": 1 } }),
        ),
        (
            "door",
            json!({ "Transform": {}, "Mover": { "path": [[0, 10, 0]], "speed": 20 } }),
        ),
    ]);
    project.exec(&[
        wire("plate TriggerVolume occupied", "timer Timer input"),
        wire("timer Timer output", "door Mover active"),
    ]);
    let executable = project.export().path();
    for (frames, occupied, height) in [
        (20, false, 0.0),
        (65, true, 10.0),
        (120, false, 10.0),
        (180, false, 0.0),
    ] {
        let mut game = project.command(&executable);
        game.args([
            "--headless",
            "--dump=dump.json",
            &format!("--frames={frames}"),
        ]);
        game.env(dunlin_data::link::VARIABLE, dunlin_data::link::PAUSED)
            .env("DUNLIN_ATTACHED", "1");
        let ran = run(&mut game, "{\"Ask\":[1,\"Status\"]}\n").ok();
        assert_eq!(ran.stdout, "");
        let dump = fs::read(project.beside("dump.json")).unwrap();
        let dump: Json = serde_json::from_slice(&dump).unwrap();
        let of = |id, name| component(dump["entities"].as_array().unwrap(), id, name);
        assert_eq!(
            of("plate", "TriggerVolume")["occupied"],
            occupied,
            "at {frames}"
        );
        assert_near(&of("door", "Transform")["translation"][1], height);
    }
}
