//! Spawn points that lead nowhere, and cameras that clash.

use dunlin_core::Problems;
use serde_json::json;

use crate::support::{Fixture, MAIN, path, scene};

const WORLD: &str = "map.world.ron";
const CAVE: &str = "cave.scene.ron";

fn project(main: &str, cave: &str) -> Fixture {
    let world = r#""cave": (components: {"Room": (scene: "cave.scene.ron")}), "top": (name: "Top", components: {"SpawnPoint": ()}),
        "eye": (name: "Eye", components: {"Camera2d": ()})"#;
    let cave = format!(
        r#""gate": (name: "Gate", components: {{"SpawnPoint": ()}}), "way": (name: "Door", prefab: "door.scene.ron"),
        "off": (enabled: false), "old": (name: "Old", parent: "off", components: {{"SpawnPoint": ()}}), {cave}"#
    );
    Fixture::new(&[
        (MAIN, &scene(main)),
        (WORLD, &scene(world)),
        (CAVE, &scene(&cave)),
        (
            "door.scene.ron",
            &scene(r#""door": (components: {"SpawnPoint": ()})"#),
        ),
        (
            "eye.scene.ron",
            &scene(r#""eye": (components: {"Camera2d": ()})"#),
        ),
    ])
}

fn exit(name: &str) -> String {
    format!(r#""exit": (components: {{"ChangeScene": (scene: "{WORLD}", spawn_point: "{name}")}})"#)
}

#[test]
fn check_reports_a_spawn_point_that_is_nowhere_in_the_world() {
    let respawn =
        |name: &str| format!(r#""pit": (components: {{"Respawn": (spawn_point: "{name}")}})"#);
    for name in ["Gate", "Door", "Top", CAVE, ""] {
        assert_eq!(
            project(&exit(name), &respawn(name)).codes(),
            [""; 0],
            "{name}"
        );
    }
    for name in ["Gaet", "Old"] {
        let expected = [
            format!("unknown_spawn_point {CAVE}:5"),
            format!("unknown_spawn_point {MAIN}:4"),
        ];
        assert_eq!(project(&exit(name), &respawn(name)).problems(), expected);
    }
    assert_eq!(
        project(&respawn("Gate"), "").codes(),
        ["unknown_spawn_point"]
    );
    let found = project(&exit("Gaet"), "").session.check();
    assert!(
        found[0].message.ends_with(r#"did you mean "Gate"?"#),
        "{}",
        found[0]
    );
}

#[test]
fn check_reports_cameras_that_clash() {
    let camera =
        |values: &str| format!(r#"(components: {{"Camera2d": (), "Camera": ({values})}})"#);
    let half = |x| {
        camera(&format!(
            "viewport: Some((physical_position: ({x}, 0), physical_size: (640, 720)))"
        ))
    };
    for (a, b, clashes) in [
        (camera(""), camera(""), true),
        (camera(""), r#"(prefab: "eye.scene.ron")"#.into(), true),
        (
            camera(""),
            r#"(components: {"Camera3d": (), "FollowCamera": ()})"#.into(),
            true,
        ),
        (
            camera(""),
            r#"(components: {"Room": (scene: "eye.scene.ron")})"#.into(),
            true,
        ),
        (camera(""), half(0), true),
        (half(0), half(640), false),
        (camera(""), camera("order: 1"), false),
        (camera(""), camera("is_active: false"), false),
        (
            camera(""),
            r#"(enabled: false, prefab: "eye.scene.ron")"#.into(),
            false,
        ),
    ] {
        let expected = Vec::from_iter(clashes.then_some("cameras_clash"));
        assert_eq!(
            project(&format!(r#""a": {a}, "b": {b}"#), "").codes(),
            expected,
            "{b}"
        );
    }
}

#[test]
fn the_problems_follow_edits_in_other_scenes() {
    let (mut project, mut live) = (project(&exit("Old"), ""), Problems::default());
    project.dump();
    let mut codes = |project: &mut Fixture| {
        let changes = project.session.take_changes();
        live.update(&project.session, &changes);
        Vec::from_iter(live.all().map(|problem| problem.code))
    };
    assert_eq!(codes(&mut project), ["unknown_spawn_point"]);
    assert!(project.session.library().scene(&path(CAVE)).is_none());
    project.session.open_document(&path(CAVE)).unwrap();
    assert_eq!(codes(&mut project), ["unknown_spawn_point"]);
    project.ok(
        "entity.enable",
        json!({"document": CAVE, "entities": ["off"], "enabled": true}),
    );
    assert_eq!(codes(&mut project), [""; 0]);
    project.session.close_document(&path(CAVE));
    assert_eq!(codes(&mut project), ["unknown_spawn_point"]);
    project.set("exit", "ChangeScene", "spawn_point", json!("Gate"));
    assert_eq!(codes(&mut project), [""; 0]);
    for (name, expected) in [("A", &[][..]), ("B", &["cameras_clash"])] {
        project.ok(
            "entity.create",
            json!({"name": name, "components": {"Camera2d": {}}}),
        );
        assert_eq!(codes(&mut project), expected);
    }
    project.undo();
    assert_eq!(codes(&mut project), [""; 0]);
}
