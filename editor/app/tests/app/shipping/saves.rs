//! A whole game of stock parts, exported and steered by recordings.

use std::fs;

use serde_json::Value as Json;

use crate::support::{MAIN, Project, component, run};

const MENU: &str = r#"Scene(format: 1, entities: {
    "menu": (name: "Menu", components: {"Node": (flex_direction: Column)}),
    "play": (
        parent: "menu", order: "a",
        components: {"Button": (), "ChangeScene": (scene: "coast.world.ron", spawn_point: "Start", new_game: true)},
        connections: {"ChangeScene.trigger": (entity: "play", output: "ButtonControl.pressed")},
    ),
    "resume": (
        parent: "menu", order: "b",
        components: {"Button": (), "SaveSlot": ()},
        connections: {"SaveSlot.load": (entity: "resume", output: "ButtonControl.pressed")},
    ),
})"#;

const WORLD: &str = r#"Scene(format: 1, entities: {
    "beach": (components: {"Room": (scene: "beach.scene.ron", bounds: (min: (0.0, -100.0), max: (600.0, 400.0)))}),
    "dunes": (components: {
        "Room": (scene: "dunes.scene.ron", bounds: (min: (0.0, -100.0), max: (600.0, 400.0))),
        "Transform": (translation: (600.0, 0.0, 0.0)),
    }),
    "hero": (components: {"CharacterController2d": (), "Transform": (), "RoomFocus": (distance: 100.0, margin: 20.0)}),
    "start": (name: "Start", components: {"SpawnPoint": (), "Transform": (translation: (100.0, 40.0, 0.0))}),
    "score": (
        components: {"ReadFlag": (flag: "coins"), "Text": (), "TextValue": (template: "Coins: {value}")},
        connections: {"TextValue.value": (entity: "score", output: "ReadFlag.value")},
    ),
    "save": (
        components: {"InputAction": (action: "interact"), "SaveSlot": ()},
        connections: {"SaveSlot.save": (entity: "save", output: "InputAction.pressed")},
    ),
    "restart": (
        components: {"InputAction": (action: "pause"), "Restart": ()},
        connections: {"Restart.trigger": (entity: "restart", output: "InputAction.just_pressed")},
    ),
})"#;

const GROUND: &str = r#""ground": (components: {
    "WorldShape": (outline: [(0.0, -50.0), (600.0, -50.0), (600.0, 0.0), (0.0, 0.0)]),
    "WorldShapeSolid": (),
})"#;

const COIN: &str = r#"
    "shell": (name: "Shell"),
    "coin": (
        name: "Coin",
        components: {
            "Collider2d": (shape: Rectangle(size: (20.0, 20.0))),
            "Despawner": (),
            "Persistent": (),
            "SetFlag": (flag: "coins", operation: Add),
            "Transform": (translation: (300.0, 30.0, 0.0)),
            "TriggerVolume": (),
        },
        connections: {
            "Despawner.trigger": (entity: "coin", output: "TriggerVolume.occupied"),
            "SetFlag.trigger": (entity: "coin", output: "TriggerVolume.occupied"),
        },
    )"#;

/// Whether the first room is there, whether its coin is, and what the HUD says.
fn state(dump: &[Json]) -> (bool, bool, String) {
    let has = |name: &str| dump.iter().any(|entity| entity["name"] == name);
    let text = component(dump, "score", "Text").as_str().unwrap();
    (has("Shell"), has("Coin"), text.to_owned())
}

#[test]
fn a_coin_stays_taken_through_rooms_saves_and_restarts_and_a_damaged_save_is_kept() {
    let project = Project::new("coast", &[]);
    let scene = |entities: &str| format!("Scene(format: 1, entities: {{{entities}}})");
    project.write(MAIN, MENU);
    project.write("coast.world.ron", WORLD);
    project.write("beach.scene.ron", scene(&format!("{GROUND}, {COIN}")));
    project.write("dunes.scene.ron", scene(GROUND));
    let game = project.export().path();
    fs::remove_dir_all(project.path()).unwrap();

    let replay = |lines: &str| {
        fs::write(project.beside("run.txt"), lines.replace(',', "\n")).unwrap();
        let flags = "--headless --replay run.txt --saves saves --dump dump.json";
        let log = run(project.command(&game).args(flags.split(' ')), "").ok();
        let dump: Json =
            serde_json::from_slice(&fs::read(project.beside("dump.json")).unwrap()).unwrap();
        (dump["entities"].as_array().unwrap().clone(), log.stderr)
    };
    let (enter, resume) = ("5, 1 accept, 30", "5, 1 down, 1 accept, 30");
    assert_eq!(state(&replay(enter).0), (true, true, "Coins: 0".into()));
    let away = format!("{enter}, 150 right, 20");
    assert_eq!(state(&replay(&away).0), (false, false, "Coins: 1".into()));

    let taken = (true, false, "Coins: 1".to_owned());
    let whole = format!("{away}, 90 left, 20, 1 interact, 5, 1 pause, 30");
    let (end, log) = replay(&whole);
    assert_eq!((state(&end), log.as_str()), (taken.clone(), ""));
    let file = project.beside("saves/1.save.ron");
    let saved = fs::read_to_string(&file).unwrap();
    fs::remove_file(&file).unwrap();
    assert_eq!(replay(&whole).0, end, "a replay gives the same result");
    assert_eq!(fs::read_to_string(&file).unwrap(), saved);

    let (loaded, _) = replay(resume);
    let x = |dump: &[Json]| component(dump, "hero", "Transform")["translation"][0].as_f64();
    assert_eq!(state(&loaded), taken);
    assert!(x(&end) < Some(110.0) && x(&loaded) > Some(350.0), "{saved}");

    let damaged = &saved[..saved.len() / 2];
    fs::write(&file, damaged).unwrap();
    let (dump, log) = replay(&format!("{resume}, 1 @play, 30, 1 interact, 5"));
    let refusals = log
        .lines()
        .filter(|line| line.contains("1.save.ron") && line.contains("damaged"));
    assert_eq!(refusals.count(), 2, "{log}");
    assert_eq!(component(&dump, "save", "SaveSlot")["failed"], true);
    assert_eq!(fs::read_to_string(&file).unwrap(), damaged);
}
