use bevy::prelude::*;
use dunlin_engine::{
    flow::{Checkpoint, Flow, Pause},
    parts::{Counter, Timer},
};

use super::{Play, on, part};
use crate::support::MAIN;

fn level() -> Play {
    let door = on(
        "accept",
        "ChangeScene",
        r#"scene: "level.scene.ron", spawn_point: "gate""#,
        "trigger",
    );
    let flag = on("interact", "Checkpoint", "", "trigger").replace(
        "components: {",
        r#"components: {"Transform": (translation: (70, 8, -1)), "#,
    );
    let level = [
        part(
            "hero",
            r#""RoomFocus": (), "Transform": (translation: (z: 5))"#,
            &[],
        ),
        part(
            "gate",
            r#""SpawnPoint": (), "Transform": (translation: (30, 0, 5))"#,
            &[],
        ),
        part("clock", r#""Timer": (duration: 99, input: true)"#, &[]),
        flag,
        on("down", "Respawn", "", "trigger"),
        on("left", "Respawn", r#"spawn_point: "gate""#, "trigger"),
        on("up", "Restart", "", "trigger"),
        on("pause", "Pause", "", "toggle"),
        on("jump", "Counter", "", "up"),
        on("right", "Quit", "", "trigger"),
    ];
    let mut play = Play::new(&[(MAIN, &[door]), ("level.scene.ron", &level)]);
    play.tap("accept");
    play
}

fn hero(play: &Play) -> [f32; 3] {
    play.get::<Transform>("hero").translation.to_array()
}

#[test]
fn a_change_of_scene_arrives_at_its_spawn_point_and_one_that_fails_changes_nothing() {
    let mut play = level();
    assert!(!play.has("accept") && hero(&play) == [30.0, 0.0, 5.0]);
    play.game.write("broken.scene.ron", "Scene(");
    let before = play.all("hero");
    for scene in [
        "missing.scene.ron",
        "broken.scene.ron",
        "",
        "../up.scene.ron",
        "a.png",
    ] {
        play.world().resource_mut::<Flow>().change_scene(scene, "");
        play.run("3");
        assert_eq!(play.all("hero"), before, "{scene}");
    }
}

#[test]
fn respawning_and_restarting_go_to_the_checkpoint_or_else_to_the_entrance() {
    let mut play = level();
    play.get_mut::<Transform>("hero").translation.x = 500.0;
    play.tap("down");
    assert_eq!(hero(&play), [30.0, 0.0, 5.0]);

    play.tap("interact");
    play.tap("jump");
    play.tap("down");
    assert_eq!(
        (hero(&play), play.get::<Counter>("jump").count),
        ([70.0, 8.0, 5.0], 1)
    );
    play.tap("left");
    assert_eq!(hero(&play), [30.0, 0.0, 5.0]);
    play.tap("up");
    assert_eq!(
        (hero(&play), play.get::<Counter>("jump").count),
        ([70.0, 8.0, 5.0], 0)
    );
    assert!(play.get::<Checkpoint>("interact").current && play.all("hero").len() == 1);
}

#[test]
fn a_pause_stops_time_and_not_signals_and_a_restart_ends_it() {
    let mut play = level();
    let clock = |play: &Play| play.get::<Timer>("clock").elapsed;
    for ending in ["pause", "up"] {
        play.tap("pause");
        let (before, count) = (clock(&play), play.get::<Counter>("jump").count);
        play.tap("jump");
        assert!(play.get::<Pause>("pause").paused);
        assert_eq!(
            (clock(&play), play.get::<Counter>("jump").count),
            (before, count + 1)
        );
        play.tap(ending);
        let before = clock(&play);
        play.run("1");
        assert!(clock(&play) > before && !play.get::<Pause>("pause").paused);
    }
    play.run("1 right, 1");
    assert_eq!(play.game.app.should_exit(), Some(AppExit::Success));
}
