//! A whole game of stock parts, exported and steered by recordings.

use std::{fs, path::Path};

use serde_json::{Value as Json, json};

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

fn coast(project: Project) -> Project {
    let scene = |entities: &str| format!("Scene(format: 1, entities: {{{entities}}})");
    project.write(MAIN, MENU);
    project.write("coast.world.ron", WORLD);
    project.write("beach.scene.ron", scene(&format!("{GROUND}, {COIN}")));
    project.write("dunes.scene.ron", scene(GROUND));
    project
}

#[test]
fn a_coin_stays_taken_through_rooms_saves_and_restarts_and_a_damaged_save_is_kept() {
    let project = coast(Project::new("coast", &[]));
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

const TAKE_AND_SAVE: &str = "5, 1 accept, 30, 60 right, 20, 1 interact, 5";
const LOAD: &str = "5, 1 down, 1 accept, 30";

/// Exports a project and plays it as a player whose data folder is `data`. Says whether the coin is taken.
#[cfg(target_os = "linux")]
fn has_taken_coin(project: &Project, data: &Path, lines: &str) -> bool {
    fs::write(project.beside("run.txt"), lines.replace(',', "\n")).unwrap();
    let mut game = project.command(project.export().path());
    let dump = project.dump_of(
        game.env("XDG_DATA_HOME", data)
            .args(["--replay", "run.txt"]),
        130,
    );
    let in_menu = dump.iter().any(|entity| entity["id"] == "menu");
    !in_menu && state(&dump) == (true, false, "Coins: 1".into())
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_outlives_moves_and_a_new_name_and_is_no_other_games() {
    let [project, namesake] = [(); 2].map(|()| coast(Project::new("coast", &[])));
    let data = project.beside("data");
    assert!(has_taken_coin(&project, &data, TAKE_AND_SAVE));
    assert!(!has_taken_coin(&namesake, &data, LOAD));

    let moved = |from: &str, to: &str| ("asset.move", json!({ "from": from, "to": to }));
    project.exec(&[
        moved("coast.world.ron", "levels/coast #1.world.ron"),
        moved("levels", "worlds"),
        moved("beach.scene.ron", "worlds/sand.scene.ron"),
    ]);
    // Another scene takes the old path.
    project.write("coast.world.ron", "Scene(format: 1, entities: {})");
    project.replace(
        "dunlin.ron",
        "name: \"coast\"",
        "export: (include: [\"coast.*\"]), name: \"Shore\"",
    );
    assert!(has_taken_coin(&project, &data, LOAD));

    // A save that is written now has seen those moves.
    assert!(has_taken_coin(
        &project,
        &data,
        &format!("{LOAD}, 1 interact, 5")
    ));
    project.exec(&[moved("worlds/coast #1.world.ron", "last.world.ron")]);
    assert!(has_taken_coin(&project, &data, LOAD));
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_that_saved_under_its_name_keeps_those_saves_when_it_is_renamed() {
    const OLD: &str = r#"Save(format: 1, scene: "coast.world.ron", entrance: "Start", checkpoint: None,
        position: Some((400.0, 32.0, 0.0)), flags: {"coins": 1}, rooms: {"coast.world.ron#beach": {"coin": Gone}})"#;
    let [by_command, by_hand] = [(); 2].map(|()| {
        let project = coast(Project::new("coast", &[]));
        let settings = r#"Project(format: 1, name: "Old Coast", start_scene: "main.scene.ron")"#;
        fs::write(project.path().join("dunlin.ron"), settings).unwrap();
        project
    });
    let data = by_hand.beside("data");
    let old = data.join("Old-Coast/1.save.ron");
    fs::create_dir_all(old.parent().unwrap()).unwrap();
    fs::write(&old, OLD).unwrap();

    by_command.exec(&[(
        "project.configure",
        json!({ "settings": { "name": "Shore" } }),
    )]);
    assert!(has_taken_coin(
        &by_command,
        &data,
        &format!("{LOAD}, 1 interact, 5")
    ));
    assert!(has_taken_coin(&by_hand, &data, LOAD));
    by_hand.replace("dunlin.ron", "name: \"Old Coast\"", "name: \"Shore\"");
    assert!(has_taken_coin(
        &by_hand,
        &data,
        &format!("{LOAD}, 1 interact, 5")
    ));
    assert_eq!(
        fs::read_dir(&data).unwrap().count(),
        3,
        "each game has a folder"
    );
    assert_eq!(fs::read_to_string(old).unwrap(), OLD);
    let newcomer = coast(Project::new("Old Coast", &[]));
    assert!(!has_taken_coin(&newcomer, &data, LOAD));
}
