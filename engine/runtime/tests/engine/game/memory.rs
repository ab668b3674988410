use std::fs;

use bevy::prelude::*;
use dunlin_engine::{
    flow::Flow,
    memory::{Memory, SaveSlot, Saves},
    parts::Counter,
    prelude::*,
};

use super::{Play, on, part};
use crate::support::MAIN;

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("chest"))]
#[reflect(@Migrations::version(2).rename("coins", "gold").scale("gold", 10.0))]
struct Strongbox {
    gold: u32,
    weight: u32,
    opener: Option<Entity>,
}

/// Rooms `a` and `b` show one scene, 1000 apart, and `c` has a door.
fn scenes(weight: u32) -> [(&'static str, Vec<String>); 3] {
    let room = |id, x, scene| {
        let components = format!(
            r#""Room": (scene: "{scene}.scene.ron", bounds: (max: (100, 100))), "Transform": (translation: (x: {x}))"#
        );
        part(id, &components, &[])
    };
    let world = vec![
        room("a", 0, "cave"),
        room("b", 1000, "cave"),
        room("c", 2000, "hall"),
        part("hero", r#""RoomFocus": (distance: 50, margin: 10)"#, &[]),
        on("up", "SaveSlot", "", "save"),
        on("down", "SaveSlot", "", "load"),
        on("left", "SaveSlot", "", "erase"),
        on(
            "pause",
            "ChangeScene",
            r#"scene: "main.scene.ron", new_game: true"#,
            "trigger",
        ),
    ];
    let coin = r#""Persistent": (), "Despawner": (), "SetFlag": (flag: "score", operation: Add, value: 5)"#;
    let cave = vec![
        on("accept", "Not", "", "input"),
        part(
            "coin",
            coin,
            &[
                "Despawner.trigger < accept InputAction.pressed",
                "SetFlag.trigger < accept InputAction.pressed",
            ],
        ),
        part(
            "moth",
            r#""Despawner": ()"#,
            &["Despawner.trigger < accept InputAction.pressed"],
        ),
        part(
            "chest",
            &format!(
                r#""Persistent": (components: ["Strongbox", "Counter"]), "Strongbox": (weight: {weight}), "Counter": ()"#
            ),
            &["Counter.up < accept InputAction.pressed"],
        ),
        on(
            "interact",
            "SetFlag",
            r#"flag: "lever", operation: Toggle"#,
            "trigger",
        ),
    ];
    let hall = vec![part(
        "door",
        r#""ReadFlag": (flag: "lever"), "VisibilitySwitch": ()"#,
        &["VisibilitySwitch.visible < door ReadFlag.on"],
    )];
    [
        (MAIN, world),
        ("cave.scene.ron", cave),
        ("hall.scene.ron", hall),
    ]
}

fn start(before: Option<Play>, weight: u32) -> Play {
    let scenes = scenes(weight);
    let scenes = scenes
        .each_ref()
        .map(|(file, entities)| (*file, entities.as_slice()));
    match before {
        Some(before) => before.again(&scenes),
        None => Play::new(&scenes),
    }
}

fn go(play: &mut Play, x: f32) {
    play.get_mut::<Transform>("hero").translation.x = x;
    play.run("10");
}

fn score(play: &Play) -> i32 {
    play.resource::<Memory>().flag("score")
}

#[test]
fn a_room_remembers_what_is_persistent_and_its_twin_does_not() {
    let mut play = start(None, 1);
    play.tap("accept");
    let opener = play.all("interact").pop();
    *play.get_mut("chest") = Strongbox {
        gold: 7,
        weight: 1,
        opener,
    };
    play.get_mut::<Transform>("chest").translation.x = 9.0;
    go(&mut play, 1000.0);
    assert!(play.has("coin") && play.get::<Strongbox>("chest").gold == 0);

    go(&mut play, 0.0);
    assert!(!play.has("coin") && play.has("moth") && score(&play) == 5);
    let opener = play.all("interact").pop();
    assert_eq!(
        *play.get::<Strongbox>("chest"),
        Strongbox {
            gold: 7,
            weight: 1,
            opener
        }
    );
    assert_eq!(
        (
            play.get::<Counter>("chest").count,
            play.get::<Transform>("chest").translation.x
        ),
        (1, 0.0)
    );
    go(&mut play, 1000.0);
    assert!(play.has("coin"), "going with its room is no despawn");

    play.tap("pause");
    assert!(play.has("coin") && score(&play) == 0 && play.get::<Strongbox>("chest").gold == 0);
}

#[test]
fn a_lever_opens_a_door_in_another_room() {
    let mut play = start(None, 1);
    for shown in [Visibility::Inherited, Visibility::Hidden] {
        go(&mut play, 0.0);
        play.tap("interact");
        go(&mut play, 2000.0);
        assert_eq!(
            (*play.get::<Visibility>("door"), play.has("interact")),
            (shown, false)
        );
    }
}

#[test]
fn a_saved_game_comes_back_in_another_run_over_the_scene_as_it_is_then() {
    let mut play = start(None, 1);
    go(&mut play, 1020.0);
    play.tap("accept");
    play.get_mut::<Strongbox>("chest").gold = 7;
    assert!(!play.get::<SaveSlot>("down").exists);
    play.tap("up");
    assert_eq!(fs::read_dir(play.saves.path()).unwrap().count(), 1);

    let mut play = start(Some(play), 2);
    assert!(play.get::<SaveSlot>("down").exists);
    play.tap("accept");
    play.tap("down");
    assert_eq!(
        (
            play.get::<Transform>("hero").translation.x,
            score(&play),
            play.has("coin")
        ),
        (1020.0, 5, false)
    );
    assert_eq!(
        *play.get::<Strongbox>("chest"),
        Strongbox {
            gold: 7,
            weight: 2,
            opener: None
        }
    );
    go(&mut play, 0.0);
    assert!(
        play.has("coin"),
        "what was done since the save is forgotten"
    );
}

const OLD: &str = r#"Save(format: 1, scene: "main.scene.ron", entrance: "", checkpoint: None, position: None, flags: {"score": 3},
    rooms: {"main.scene.ron#a": {"chest": {"chest": (version: 1, value: (coins: 4)), "ghost": (version: 3, value: Locked(2))}}})"#;

#[test]
fn an_old_save_is_migrated_and_keeps_what_this_build_does_not_know() {
    let mut play = start(None, 1);
    let file = play.saves.path().join("1.save.ron");
    fs::write(&file, OLD).unwrap();
    play.tap("down");
    assert_eq!((play.get::<Strongbox>("chest").gold, score(&play)), (40, 3));
    play.tap("up");
    let text = fs::read_to_string(file).unwrap();
    assert!(
        ["version: 2", "gold: 40", "Locked(2)"]
            .iter()
            .all(|kept| text.contains(kept)),
        "{text}"
    );
}

#[test]
fn a_damaged_save_is_an_error_and_is_never_overwritten() {
    let mut play = start(None, 1);
    play.tap("accept");
    let file = play.saves.path().join("1.save.ron");
    for (text, cause) in [
        (OLD[..150].to_owned(), "1.save.ron:2:"),
        (String::new(), "damaged"),
        ("\0\0\0\0".into(), "damaged"),
        (OLD.replace("flags", "flogs"), r#""flags" is missing"#),
        (
            OLD.replace("coins: 4", r#"coins: "4""#),
            "Strongbox.gold takes",
        ),
        (OLD.replace("format: 1", "format: 2"), "newer version"),
        (
            OLD.replace("version: 1", "version: 3"),
            "Strongbox is from a newer version",
        ),
    ] {
        fs::write(&file, &text).unwrap();
        for action in ["down", "up"] {
            play.tap(action);
            let slot = play.get::<SaveSlot>("up");
            assert!(slot.failed && slot.error.contains(cause), "{}", slot.error);
        }
        assert_eq!(
            (fs::read_to_string(&file).unwrap(), score(&play)),
            (text, 5)
        );
    }
    play.tap("left");
    play.tap("up");
    assert!(!play.get::<SaveSlot>("up").failed && file.with_added_extension("erased").exists());

    fs::write(&file, OLD.replacen("main", "gone", 1)).unwrap();
    play.tap("down");
    assert!(play.get::<SaveSlot>("up").error.contains("gone.scene.ron") && score(&play) == 5);
    play.world().resource_mut::<Flow>().save("../1");
    play.run("1");
    assert!(
        play.resource::<Saves>()
            .error("../1")
            .unwrap()
            .contains("a slot's name")
    );
}
