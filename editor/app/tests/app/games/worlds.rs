//! Spawn points and bodies in other rooms, in a project and in its export.

use std::fs;

use super::{has, near, position, replay};
use crate::support::{MAIN, Project};

fn scene(entities: &str) -> String {
    format!("Scene(format: 1, entities: {{{entities}}})")
}

/// A part that acts when an action is pressed.
fn on(action: &str, part: &str, values: &str, input: &str) -> String {
    format!(
        r#""{action}": (components: {{"InputAction": (action: "{action}"), "{part}": ({values})}},
            connections: {{"{part}.{input}": (entity: "{action}", output: "InputAction.just_pressed")}}),"#
    )
}

#[test]
fn the_player_starts_in_any_room_and_finds_a_crate_where_it_was_left() {
    let project = Project::new("game", &[]);
    let rooms: String = (0..8)
        .map(|n| {
            let room = format!(r#"scene: "{n}.scene.ron", bounds: (min: (0, -99), max: (1000, 500))"#);
            format!(r#""r{n}": (components: {{"Room": ({room}), "Transform": (translation: (x: {n}000))}}),"#)
        })
        .collect();
    let hero = r#""hero": (components: {"CharacterController2d": (), "RoomFocus": (distance: 300, margin: 50), "Transform": (translation: (700, 42, 0))}),"#;
    let parts = [
        on("interact", "Respawn", r#"spawn_point: "Gate""#, "trigger"),
        on("up", "SaveSlot", "", "save"),
        on("down", "SaveSlot", "", "load"),
        on("pause", "Respawn", r#"spawn_point: "Yard""#, "trigger"),
    ];
    project.write(MAIN, scene(&format!("{rooms}{hero}{}", parts.concat())));
    for n in 0..8 {
        let point = |name| {
            format!(
                r#""point": (name: "{name}", components: {{"SpawnPoint": (), "Transform": (translation: (800, 42, 0))}}),"#
            )
        };
        let more = match n {
            0 => r#""crate": (components: {"RigidBody2d": (lock_rotation: true), "Collider2d": (shape: Rectangle(size: (60, 60))),
                "Persistent": (components: ["Transform"]), "Transform": (translation: (800, 40, 0))}), "label": (parent: "crate"),"#.into(),
            2 => point("Yard"),
            6 => point("Gate"),
            _ => String::new(),
        };
        let floor = r#""Collider2d": (shape: Rectangle(size: (1000, 20))), "Transform": (translation: (x: 500))"#;
        project.write(
            &format!("{n}.scene.ron"),
            scene(&format!(r#""floor{n}": (components: {{{floor}}}), {more}"#)),
        );
    }
    let game = project.export().path();
    for mut player in [project.dunlin("play", &["--"]), project.command(&game)] {
        let end = project.dump_of(player.args(["--spawn", "Gate"]), 30);
        near(position(&end, "hero")[0], 6800.0, 0.5);
        assert!(has(&end, "floor6") && !has(&end, "floor0") && !has(&end, "floor2"));
    }

    let pushed = replay(&project, &game, "10\n330 right\n60");
    assert!(!has(&pushed, "floor0") && position(&pushed, "crate")[0] > 2000.0);
    fs::remove_dir_all(project.beside("saves")).ok();
    replay(
        &project,
        &game,
        "10\n330 right\n60\n1 interact\n20\n1 up\n5",
    );
    let found = replay(&project, &game, "10\n1 down\n20\n1 pause\n20");
    assert!(!has(&found, "floor0") && has(&found, "label"));
    near(
        position(&found, "crate")[0],
        position(&pushed, "crate")[0],
        1.0,
    );
}
