//! What a persistent entity keeps besides its fields, and saves that outlive edits to the level.

use std::fs;

use bevy::prelude::*;
use dunlin_engine::{
    animation::SpriteAnimation,
    flow::{Checkpoint, Flow},
    input::Actions,
    memory::{Memory, Persistent},
    parts::{Counter, Mover},
    physics::{TriggerVolume, avian2d::prelude::LinearVelocity},
    prelude::*,
    sound::Volumes,
    tiles::{Cell, TileGrid},
};

use super::{Play, part, under};
use crate::support::MAIN;

const AWAY: &str = "away.scene.ron";
const CRATE: &str = "crate.scene.ron";

impl Play {
    fn flow(&mut self, request: impl FnOnce(&mut Flow)) {
        request(&mut self.world().resource_mut());
        self.run("3");
    }

    fn at(&self, id: &str) -> Vec3 {
        self.get::<GlobalTransform>(id).translation()
    }
}

/// Plays `main`, and checks what is there after each way of coming back to it.
fn comes_back(main: &[String], change: impl Fn(&mut Play), check: impl Fn(&mut Play)) {
    let prefab = [
        part(
            "box",
            r#""Persistent": (components: ["Counter"]), "Counter": ()"#,
            &[],
        ),
        under("box", &part("lid", r#""Persistent": ()"#, &[])),
    ];
    let scenes = [(MAIN, main), (AWAY, &[]), (CRATE, &prefab)];
    let mut play = Play::new(&scenes);
    change(&mut play);
    for _ in 0..2 {
        play.flow(|flow| flow.change_scene(AWAY, ""));
        play.flow(|flow| flow.change_scene(MAIN, ""));
        check(&mut play);
    }
    play.flow(|flow| flow.save("1"));
    let mut play = play.again(&scenes);
    for _ in 0..2 {
        play.flow(|flow| flow.load("1"));
        check(&mut play);
    }
}

fn door(listed: &str, y: f32) -> String {
    let components = format!(
        r#""Persistent": (components: [{listed}]), "Transform": (translation: (y: {y})),
        "Mover": (path: [(0, 100, 0)], speed: 200, mode: Once, active: false)"#
    );
    part("door", &components, &[])
}

fn open(play: &mut Play) {
    play.get_mut::<Mover>("door").active = true;
    play.run("60");
}

#[test]
fn a_door_that_has_slid_up_is_still_up() {
    for listed in [
        "",
        r#""Transform""#,
        r#""Mover""#,
        r#""Transform", "Mover""#,
    ] {
        comes_back(&[door(listed, 0.0)], open, |play| {
            assert_eq!(play.at("door").y, 100.0, "{listed}");
            play.run("60");
            assert_eq!(play.at("door").y, 100.0, "{listed}");
            assert!(play.get::<Mover>("door").arrived);
        });
    }
}

#[test]
fn an_open_door_goes_with_the_designers_move_and_is_read_from_its_fields_alone() {
    let listed = r#""Transform", "Mover""#;
    let mut play = Play::new(&[(MAIN, &[door(listed, 0.0)])]);
    open(&mut play);
    play.flow(|flow| flow.save("1"));
    let mut play = play.again(&[(MAIN, &[door(listed, 7.0)])]);
    play.flow(|flow| flow.load("1"));
    assert_eq!(play.at("door").y, 107.0);

    let old = r#"Save(format: 1, scene: "main.scene.ron", entrance: "", checkpoint: None, position: None, flags: {},
        rooms: {"main.scene.ron": {"door": {
            "bevy.Transform": (version: 1, value: (translation: (0.0, 107.0, 0.0))),
            "dunlin.Mover": (version: 1, value: (active: true)),
        }}})"#;
    fs::write(play.saves.path().join("1.save.ron"), old).unwrap();
    play.flow(|flow| flow.load("1"));
    play.run("60");
    assert_eq!(play.at("door").y, 107.0);
}

#[test]
fn a_signal_that_is_still_on_is_not_acted_on_again() {
    let chest = part(
        "chest",
        r#""Persistent": (components: ["Counter"]), "ReadFlag": (flag: "key"), "Counter": (),
        "SetFlag": (flag: "gold", operation: Add)"#,
        &[
            "Counter.up < chest ReadFlag.on",
            "SetFlag.trigger < chest Counter.reached",
        ],
    );
    let unlock = |play: &mut Play| {
        play.world().resource_mut::<Memory>().set_flag("key", 1);
        play.run("3");
    };
    comes_back(&[chest], unlock, |play| {
        let gold = play.resource::<Memory>().flag("gold");
        assert_eq!((play.get::<Counter>("chest").count, gold), (1, 1));
    });
}

#[test]
fn a_clip_a_velocity_a_count_and_a_removal_are_kept() {
    let main = [
        part(
            "chest",
            r#""Persistent": (components: ["SpriteAnimation", "Counter"]), "Counter": (),
            "SpriteAnimation": (clips: {"open": (cells: [0, 1, 2], rate: 4, looping: false)})"#,
            &[],
        ),
        part(
            "ball",
            r#""Persistent": (components: ["RigidBody2d"]), "RigidBody2d": (gravity_scale: 0), "Collider2d": ()"#,
            &[],
        ),
        part(
            "gate",
            r#""Persistent": (components: ["TriggerVolume"]), "TriggerVolume": (), "Collider2d": (),
            "Transform": (translation: (y: 900))"#,
            &[],
        ),
    ];
    let change = |play: &mut Play| {
        let chest = play.all("chest")[0];
        play.world().entity_mut(chest).remove::<Counter>();
        play.run("60");
        play.get_mut::<LinearVelocity>("ball").x = 30.0;
        let mut gate = play.get_mut::<TriggerVolume>("gate");
        (gate.occupied, gate.entries) = (true, 2);
    };
    comes_back(&main, change, |play| {
        let chest = play.all("chest")[0];
        assert!(play.world().get::<Counter>(chest).is_none());
        let animation = play.get::<SpriteAnimation>("chest");
        assert_eq!((animation.cell, animation.finished), (2, true));
        assert_eq!(play.get::<LinearVelocity>("ball").x, 30.0);
        let gate = play.get::<TriggerVolume>("gate");
        assert_eq!((gate.occupied, gate.entries), (false, 2));
    });
}

#[test]
fn tiles_that_the_game_has_set_are_kept() {
    let main = [
        part(
            "ground",
            r#""Persistent": (), "TileLayer": (), "TileSet": ()"#,
            &[],
        ),
        under(
            "ground",
            &part("chunk", r#""TileChunk": (rows: {0: "1*3"})"#, &[]),
        ),
    ];
    let dig = |play: &mut Play| {
        let mut grid = play.get_mut::<TileGrid>("ground");
        grid.set(IVec2::new(1, 0), None);
        grid.set(IVec2::new(-40, 70), Some(Cell::new(5)));
    };
    comes_back(&main, dig, |play| {
        let cells = play.get::<TileGrid>("ground").cells();
        let mut cells = Vec::from_iter(cells.map(|(at, cell)| (at.x, at.y, cell.tile)));
        cells.sort();
        assert_eq!(cells, [(-40, 70, 5), (0, 0, 1), (2, 0, 1)]);
    });
}

#[test]
fn prefabs_that_code_has_spawned_are_kept_until_it_despawns_them() {
    let main = [part("shelf", r#""Transform": (translation: (y: 5))"#, &[])];
    let spawn = |play: &mut Play| {
        let shelf = play.all("shelf")[0];
        let [loose, shelved, broken] = [1.0, 2.0, 3.0].map(|x| {
            let prefab = PrefabInstance(play.game.load(CRATE));
            let place = Transform::from_xyz(x, 0.0, 0.0);
            play.world().spawn((prefab, place)).id()
        });
        play.world().entity_mut(shelved).insert(ChildOf(shelf));
        play.run("3");
        play.flow(|flow| flow.save("1"));
        let world = play.world();
        world.get_mut::<Counter>(loose).unwrap().count = 4;
        let lid = world.get::<SceneEntities>(shelved).unwrap().get("lid");
        world.despawn(lid.unwrap());
        world.despawn(broken);
    };
    let crates = |play: &mut Play| {
        let world = play.world();
        let mut all = world.query::<(&GlobalTransform, &Counter, Has<Children>)>();
        let all = all.iter(world);
        let mut all = Vec::from_iter(all.map(|(at, it, lid)| (it.count, at.translation(), lid)));
        all.sort_by_key(|(count, ..)| *count);
        all
    };
    comes_back(&main, spawn, |play| {
        assert_eq!(
            crates(play),
            [(0, Vec3::new(2.0, 5.0, 0.0), false), (4, Vec3::X, true)]
        );
    });

    // Code may make any prefab persistent, and a new game forgets it.
    let scenes = [
        (MAIN, &main[..]),
        (CRATE, &[part("box", r#""Counter": ()"#, &[])]),
    ];
    let mut play = Play::new(&scenes);
    let (prefab, components) = (play.game.load(CRATE), vec!["Counter".into()]);
    (play.world()).spawn((PrefabInstance(prefab), Persistent { components }));
    play.run("3");
    play.get_mut::<Counter>("box").count = 9;
    play.flow(|flow| flow.save("1"));
    let mut play = play.again(&scenes);
    play.flow(|flow| flow.load("1"));
    assert_eq!(crates(&mut play), [(9, Vec3::ZERO, false)]);
    play.flow(|flow| flow.new_game(MAIN, ""));
    assert_eq!(crates(&mut play), []);
}

#[test]
fn the_player_and_the_checkpoint_go_with_a_room_that_the_designer_has_moved() {
    let room = |id: &str, scene: &str, [x, y]: [f32; 2]| {
        let components = format!(
            r#""Room": (scene: "{scene}.scene.ron", bounds: (max: (600, 400))), "Transform": (translation: ({x}, {y}, 0))"#
        );
        part(id, &components, &[])
    };
    let hero = part(
        "hero",
        r#""RoomFocus": (distance: 50, margin: 10), "Persistent": (components: ["Transform"])"#,
        &[],
    );
    let flag = [part(
        "flag",
        r#""Checkpoint": (), "Transform": (translation: (30.1, 20, 0))"#,
        &[],
    )];
    // The cave lies in a region, which lies in the world.
    for (region_y, cave_y) in [(256.0, 0.0), (0.0, 256.0), (-4000.0, 100.0)] {
        let world = |y| [hero.clone(), room("region", "region", [1000.0, y])];
        let region = |y| [room("cave", "cave", [10.0, y])];
        let files = ["region.scene.ron", "cave.scene.ron"];
        let mut play = Play::new(&[
            (MAIN, &world(0.0)),
            (files[0], &region(0.0)),
            (files[1], &flag),
        ]);
        play.get_mut::<Transform>("hero").translation = Vec3::new(1110.0, 32.0, 0.0);
        play.run("15");
        play.get_mut::<Checkpoint>("flag").trigger = true;
        play.run("1");
        play.flow(|flow| flow.save("1"));

        let (world, region) = (world(region_y), region(cave_y));
        let mut play = play.again(&[(MAIN, &world), (files[0], &region), (files[1], &flag)]);
        play.flow(|flow| flow.load("1"));
        play.run("15");
        assert_eq!(
            play.at("hero"),
            Vec3::new(1110.0, 32.0 + region_y + cave_y, 0.0)
        );
        assert!(play.get::<Checkpoint>("flag").current);
        play.flow(Flow::respawn);
        assert!(play.at("hero").distance(play.at("flag")) < 0.01);
    }
}

#[test]
fn a_damaged_file_of_choices_is_set_aside_and_the_new_choices_last() {
    for damaged in ["", "{\"music\": ", "\0\0\0\0"] {
        let play = Play::with(&[(MAIN, &[])]);
        let files = ["volumes.ron", "controls.ron"].map(|name| play.saves.path().join(name));
        for file in &files {
            fs::write(file, damaged).unwrap();
        }
        let mut play = play.start();
        play.world().resource_mut::<Volumes>().set("music", 0.3);
        (play.world().resource_mut::<Actions>()).rebind("jump", Vec::new());
        play.run("1");

        let mut play = play.again(&[(MAIN, &[])]);
        assert_eq!(play.resource::<Volumes>().get("music"), 0.3);
        play.key(KeyCode::Space, true);
        assert!(!play.resource::<Actions>().pressed("jump"));
        for file in files {
            let kept = fs::read_to_string(file.with_added_extension("damaged"));
            assert_eq!(kept.unwrap(), damaged);
        }
    }
}

#[test]
fn what_a_killed_run_was_writing_is_cleared_away() {
    let play = Play::with(&[(MAIN, &[])]);
    let folder = play.saves.path().to_owned();
    for name in ["1.save.ron.77.tmp", "volumes.ron.78.tmp", "notes.1.tmp"] {
        fs::write(folder.join(name), "Save(").unwrap();
    }
    let mut play = play.start();
    play.flow(|flow| flow.save("2"));
    let left = fs::read_dir(&folder).unwrap();
    let mut left = Vec::from_iter(left.map(|entry| entry.unwrap().file_name()));
    left.sort();
    assert_eq!(left, ["2.save.ron", "notes.1.tmp"]);
}

#[test]
fn a_save_that_names_no_room_does_not_leave_the_player_under_one() {
    const OLD: &str = r#"Save(format: 1, scene: "main.scene.ron", entrance: "", checkpoint: None,
        position: Some((50.0, 32.0, 0.0)), flags: {}, rooms: {})"#;
    for (raised, wanted) in [
        (0, Vec3::new(50.0, 32.0, 0.0)),
        (256, Vec3::new(300.0, 456.0, 0.0)),
    ] {
        let cave = format!(
            r#""Room": (scene: "{AWAY}", bounds: (max: (600, 400))), "Transform": (translation: (y: {raised}))"#
        );
        let world = [
            part("cave", &cave, &[]),
            part("hero", r#""RoomFocus": ()"#, &[]),
        ];
        let mut play = Play::new(&[(MAIN, &world), (AWAY, &[])]);
        fs::write(play.saves.path().join("1.save.ron"), OLD).unwrap();
        play.flow(|flow| flow.load("1"));
        play.run("10");
        assert_eq!(play.at("hero"), wanted);
    }
}
