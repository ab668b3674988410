//! Bodies belong to the rooms that they are in, rooms in view are loaded, and spawn points are found in any room.

use bevy::prelude::*;
use dunlin_engine::{
    flow::Flow,
    memory::Persistent,
    parts::Counter,
    physics::avian2d::prelude::LinearVelocity,
    prelude::*,
    rooms::{RoomLoaded, RoomState},
};

use super::{Play, part, under};
use crate::support::MAIN;

fn at([x, y]: [f32; 2]) -> String {
    format!(r#""Transform": (translation: ({x}, {y}, 0))"#)
}

fn room(id: &str, scene: &str, place: [f32; 2], width: f32) -> String {
    let room = format!(
        r#""Room": (scene: "{scene}.scene.ron", bounds: (max: ({width}, 648))), {}"#,
        at(place)
    );
    part(id, &room, &[])
}

fn floor() -> String {
    part(
        "floor",
        &format!(
            r#""Collider2d": (shape: Rectangle(size: (1000, 20))), {}"#,
            at([500.0, 10.0])
        ),
        &[],
    )
}

fn body(id: &str, x: f32, more: &str) -> String {
    let components = format!(
        r#""RigidBody2d": (), "Collider2d": (shape: Rectangle(size: (20, 20))), {}, {more}"#,
        at([x, 30.0])
    );
    part(id, &components, &[])
}

/// Six rooms of 1000 in a row, of which the first has these things.
fn row(things: &[String], check: impl FnOnce(Play, &[(&str, &[String])])) {
    let hero = part(
        "hero",
        &format!(
            r#""RoomFocus": (distance: 300, margin: 50), {}"#,
            at([500.0, 99.0])
        ),
        &[],
    );
    let rooms = (0..6).map(|n| {
        room(
            &format!("r{n}"),
            if n == 0 { "home" } else { "hall" },
            [n as f32 * 1000.0, 0.0],
            1000.0,
        )
    });
    let (world, home) = (
        Vec::from_iter(rooms.chain([hero])),
        [things, &[floor()]].concat(),
    );
    let prefab = [body("keg", 0.0, r#""Persistent": ()"#)];
    let scenes = [
        (MAIN, &world[..]),
        ("home.scene.ron", &home),
        ("hall.scene.ron", &[floor()]),
        ("keg.scene.ron", &prefab),
    ];
    check(Play::new(&scenes), &scenes);
}

impl Play {
    fn go(&mut self, x: f32) {
        self.get_mut::<Transform>("hero").translation.x = x;
        self.run("12");
    }

    /// Takes the hero along, and these bodies with it.
    fn push(&mut self, ids: &[&str], distance: f32) {
        let step = 50.0 * distance.signum();
        for _ in 0..(distance / step) as usize {
            for id in ids.iter().chain(&["hero"]) {
                self.get_mut::<Transform>(id).translation.x += step;
            }
            self.run("2");
        }
    }

    /// Where the entities with this id are, to the nearest pixel.
    fn places(&self, id: &str) -> Vec<[f32; 2]> {
        let place = |entity| {
            self.game
                .app
                .world()
                .get::<GlobalTransform>(entity)
                .unwrap()
        };
        (self.all(id).into_iter())
            .map(|it| place(it).translation().xy().round().to_array())
            .collect()
    }

    fn is_loaded(&self, room: &str) -> bool {
        *self.get::<RoomState>(room) == RoomState::Loaded
    }

    fn request(&mut self, request: impl FnOnce(&mut Flow)) {
        request(&mut self.world().resource_mut());
        self.run("15");
    }
}

#[test]
fn a_body_that_is_pushed_two_rooms_on_stays_where_it_was_left() {
    let things = [
        part("group", &at([100.0, 0.0]), &[]),
        under(
            "group",
            &body(
                "crate",
                300.0,
                r#""Persistent": (components: ["Transform"])"#,
            ),
        ),
        under(
            "crate",
            &part(
                "tally",
                r#""Persistent": (components: ["Counter"]), "Counter": ()"#,
                &[],
            ),
        ),
        under("crate", &part("lid", r#""Persistent": ()"#, &[])),
        body("bare", 500.0, r#""Persistent": ()"#),
        body("plain", 200.0, ""),
    ];
    row(&things, |mut play, scenes| {
        let (home, prefab) = (
            play.all("floor")[0],
            PrefabInstance(play.game.load("keg.scene.ron")),
        );
        let home = play.world().get::<ChildOf>(home).unwrap().clone();
        play.world()
            .spawn((prefab, Transform::from_xyz(450.0, 30.0, 0.0), home));
        play.run("3");
        let (ids, pushed) = (["crate", "bare", "plain", "keg"], play.all("crate"));
        play.push(&ids, 2000.0);
        assert!(!play.is_loaded("r0") && play.all("crate") == pushed);
        assert_eq!(play.places("plain"), [[2200.0, 30.0]]);
        play.get_mut::<Counter>("tally").count = 7;
        let lid = play.all("lid")[0];
        play.world().despawn(lid);
        let left_there = |play: &mut Play| {
            play.go(500.0);
            assert_eq!(ids.map(|id| play.places(id).len()), [0, 0, 1, 0]);
            play.go(2500.0);
            let places = ["crate", "bare", "keg"].map(|id| play.places(id));
            assert_eq!(
                places,
                [[[2400.0, 30.0]], [[2500.0, 30.0]], [[2450.0, 30.0]]]
            );
            assert_eq!(
                (
                    play.count("tally"),
                    play.has("lid"),
                    play.all("floor").len()
                ),
                (7, false, 1)
            );
        };
        left_there(&mut play);
        play.request(Flow::restart);
        left_there(&mut play);
        play.go(5500.0);
        play.request(|flow| flow.save("1"));
        let mut play = play.again(scenes);
        play.request(|flow| flow.load("1"));
        left_there(&mut play);

        // One goes home again, and one is destroyed where it is.
        let bare = play.all("bare")[0];
        play.world().despawn(bare);
        play.push(&["crate"], -2000.0);
        for x in [500.0, 5500.0, 2500.0, 500.0] {
            play.go(x);
            let home = Vec::from_iter((x == 500.0).then_some([400.0, 30.0]));
            assert_eq!(
                (play.places("crate"), play.has("bare")),
                (home, false),
                "{x}"
            );
        }
        assert!(play.get::<Persistent>("tally").components.len() == 1 && play.count("tally") == 7);
    });
}

#[test]
fn a_body_waits_for_its_floor_and_is_never_there_twice() {
    row(
        &[body(
            "crate",
            900.0,
            r#""Persistent": (components: ["Transform"])"#,
        )],
        |mut play, scenes| {
            play.get_mut::<LinearVelocity>("crate").x = 900.0;
            play.run("120");
            let waiting = play.places("crate")[0];
            assert!(
                (1000.0..1040.0).contains(&waiting[0]) && waiting[1] > 28.0,
                "{waiting:?}"
            );
            play.go(900.0);
            play.run("300");
            let rested = play.places("crate");
            assert!(
                rested[0][0] > 1200.0 && (29.0..35.0).contains(&rested[0][1]),
                "{rested:?}"
            );
            // Its floor goes and comes while it sleeps and its own room stays.
            play.request(|flow| flow.save("1"));
            for x in [500.0, 900.0, 500.0] {
                play.go(x);
                play.run("60");
                assert_eq!(play.places("crate"), rested, "{x}");
            }

            // The designer takes that room away.
            let world = Vec::from_iter(
                scenes[0]
                    .1
                    .iter()
                    .filter(|it| !it.starts_with("\"r1\""))
                    .cloned(),
            );
            let mut play = play.again(&[&[(MAIN, &world[..])], &scenes[1..]].concat());
            play.request(|flow| flow.load("1"));
            play.go(500.0);
            assert_eq!(play.places("crate"), [[900.0, 30.0]]);
        },
    );
}

#[test]
fn a_raft_outlasts_the_room_that_it_set_out_from() {
    let raft = format!(
        r#""Mover": (path: [(2500, 0, 0)], speed: 1500, mode: Once, active: true), {}"#,
        at([500.0, 99.0])
    );
    row(&[part("raft", &raft, &[])], |mut play, _| {
        for _ in 0..150 {
            play.get_mut::<Transform>("hero").translation.x = play.places("raft")[0][0];
            play.run("1");
        }
        assert_eq!(play.places("raft"), [[3000.0, 99.0]]);
        play.go(5500.0);
        assert!(!play.has("raft"));
    });
}

#[test]
fn no_room_in_view_is_missing() {
    let hero = part(
        "hero",
        &format!(r#""RoomFocus": (), {}"#, at([1200.0, 300.0])),
        &[],
    );
    let rooms = (0..8).map(|n| room(&format!("r{n}"), "hall", [n as f32 * 1152.0, 0.0], 1152.0));
    let eye = part(
        "eye",
        r#""Camera2d": (), "FollowCamera": (target: "hero")"#,
        &[],
    );
    let world = Vec::from_iter(rooms.chain([hero, eye]));
    let mut play = Play::new(&[(MAIN, &world), ("hall.scene.ron", &[floor()])]);
    for width in [1280, 3000] {
        play.window().resolution.set_physical_resolution(width, 720);
        play.run("8");
        for _ in 0..220 {
            play.get_mut::<Transform>("hero").translation.x += 10.0;
            play.run("1");
            assert!(play.resource::<Time>().delta_secs() > 0.0);
            let eye = play.places("eye")[0][0];
            let [first, last] =
                [-0.5, 0.5].map(|side| ((eye + side * width as f32) / 1152.0) as usize);
            assert!(
                (first..=last).all(|n| play.is_loaded(&format!("r{n}"))),
                "{eye} in {width}"
            );
        }
    }
    assert!(!play.is_loaded("r0") && !play.is_loaded("r7"));
}

#[test]
fn a_3d_camera_loads_the_rooms_before_it_as_far_as_it_sees() {
    let ground = |id: &str, z: i32| {
        let room = format!(
            r#""Room": (scene: "hall.scene.ron", on_ground: true, bounds: (min: (-16, -16), max: (16, 16))), "Transform": (translation: (z: {z}))"#
        );
        part(id, &room, &[])
    };
    let eye = r#""Camera3d": (), "Projection": Perspective((far: 300)), "RoomFocus": (distance: 48, margin: 12), "Transform": (translation: (y: 2))"#;
    let world = [
        ground("ahead", -200),
        ground("behind", 200),
        ground("far", -400),
        part("eye", eye, &[]),
    ];
    let play = Play::new(&[(MAIN, &world), ("hall.scene.ron", &[])]);
    assert_eq!(
        ["ahead", "behind", "far"].map(|id| play.is_loaded(id)),
        [true, false, false]
    );
}

#[test]
fn a_spawn_point_is_found_in_any_room_and_no_other_room_is_spawned() {
    #[derive(Resource, Default)]
    struct Loaded(usize);
    let point = |id: &str| {
        part(
            id,
            &format!(r#""SpawnPoint": (), {}"#, at([500.0, 200.0])),
            &[],
        )
    };
    let hero = part(
        "hero",
        &format!(
            r#""RoomFocus": (distance: 300, margin: 50), {}"#,
            at([500.0, 200.0])
        ),
        &[],
    );
    let rooms = (0..40).map(|n| {
        room(
            &format!("r{n}"),
            &n.to_string(),
            [n as f32 * 1000.0, 0.0],
            1000.0,
        )
    });
    let world = Vec::from_iter(rooms.chain([hero]));
    let door = r#""way": (name: "Door", prefab: "door.scene.ron"),"#.to_owned();
    let mut play = Play::with(&[
        (MAIN, &[]),
        ("map.world.ron", &world),
        ("9.scene.ron", &[point("Gate")]),
        ("20.scene.ron", &[door]),
        (
            "30.scene.ron",
            &[room("inner", "cellar", [0.0, -5000.0], 1000.0)],
        ),
        ("cellar.scene.ron", &[point("Cellar")]),
        ("door.scene.ron", &[point("Mat")]),
    ]);
    for n in (0..40).filter(|n| ![9, 20, 30].contains(n)) {
        let text = if n == 3 {
            "damaged".into()
        } else {
            crate::support::scene(&floor())
        };
        play.game.write(&format!("{n}.scene.ron"), text);
    }
    play.game.app.init_resource::<Loaded>();
    play.game
        .app
        .add_observer(|_: On<RoomLoaded>, mut loaded: ResMut<Loaded>| loaded.0 += 1);
    let mut play = play.start();
    play.request(|flow| flow.change_scene("map.world.ron", "Gate"));
    assert_eq!(
        (play.places("hero"), play.resource::<Loaded>().0),
        (vec![[9500.0, 200.0]], 1)
    );
    for (name, place, loaded) in [
        ("Door", [20500.0, 200.0], 2),
        ("Mat", [20500.0, 200.0], 2),
        ("Cellar", [30500.0, -4800.0], 4),
    ] {
        play.request(|flow| flow.go_to(name));
        assert_eq!(
            (play.places("hero"), play.resource::<Loaded>().0),
            (vec![place], loaded),
            "{name}"
        );
        assert!(play.resource::<Time>().delta_secs() > 0.0);
    }
    play.request(Flow::restart);
    assert_eq!(play.places("hero"), [[9500.0, 200.0]]);
}

#[test]
fn a_3d_body_and_a_character_wait_above_a_room_that_is_not_loaded() {
    let far = |y: f32, x: f32| format!(r#""Transform": (translation: ({x}, {y}, 0))"#);
    let ground = r#""Room": (scene: "hall.scene.ron", on_ground: true, bounds: (min: (-16, -16), max: (16, 16)))"#;
    let walker = r#""CharacterController3d": (), "CharacterInput": (from_player: false)"#;
    let world = [
        part("hero", r#""RoomFocus": (distance: 48, margin: 12)"#, &[]),
        part("r0", &format!("{ground}, {}", far(0.0, 200.0)), &[]),
        part(
            "crate",
            &format!(
                r#""RigidBody3d": (), "Collider3d": (), {}"#,
                far(2.0, 200.0)
            ),
            &[],
        ),
        part("walker", &format!("{walker}, {}", far(2.0, 205.0)), &[]),
    ];
    let floor = r#""Collider3d": (shape: Cuboid(size: (32, 1, 32))), "Transform": (translation: (y: -0.5))"#;
    let mut play = Play::new(&[
        (MAIN, &world),
        ("hall.scene.ron", &[part("floor", floor, &[])]),
    ]);
    for (x, heights) in [
        (0.0, [2.0, 2.0]),
        (180.0, [0.5, 0.9]),
        (0.0, [0.5, 0.9]),
        (180.0, [0.5, 0.9]),
    ] {
        play.go(x);
        play.run("60");
        for (id, height) in ["crate", "walker"].into_iter().zip(heights) {
            let y = play.get::<Transform>(id).translation.y;
            assert!(
                (y - height).abs() < 0.05,
                "{id} is at {y} with the hero at {x}"
            );
        }
    }
}
