//! The stock characters and the camera that follows them.

use bevy::prelude::*;
use dunlin_engine::{
    input::{Actions, Replay},
    prelude::*,
    rooms::GoTo,
};

use crate::physics::{Level, highest, near, slab, thing};

/// Half the height of a 2D character.
const WAIST: f32 = 32.0;

fn hero(at: [f32; 2]) -> String {
    thing(
        "hero",
        [at[0], at[1] + WAIST],
        r#""CharacterController2d": ()"#,
    )
}

/// Holds some keys for some frames, and returns the hero's way.
fn hold(level: &mut Level, keys: &[KeyCode], frames: usize) -> Vec<Vec3> {
    let mut held = level
        .game
        .app
        .world_mut()
        .resource_mut::<ButtonInput<KeyCode>>();
    held.release_all();
    keys.iter().for_each(|key| held.press(*key));
    level.run(frames, "hero")
}

fn is_grounded(level: &Level) -> bool {
    level.get::<CharacterState>("hero").is_grounded()
}

#[test]
fn a_held_jump_reaches_its_height_and_a_tap_is_lower() {
    let mut level = Level::new(&[slab("ground", [-99.0, 99.0, 0.0], ""), hero([0.0; 2])]);
    hold(&mut level, &[], 5);
    near(
        highest(&hold(&mut level, &[KeyCode::Space], 60)) - WAIST,
        140.0,
        3.0,
    );
    assert!(is_grounded(&level), "holding the button jumps only once");
    hold(&mut level, &[], 1);
    hold(&mut level, &[KeyCode::Space], 3);
    near(highest(&hold(&mut level, &[], 30)) - WAIST, 60.0, 10.0);
}

#[test]
fn a_character_follows_a_replay_and_not_the_keys() {
    let mut level = Level::new(&[slab("ground", [-999.0, 999.0, 0.0], ""), hero([0.0; 2])]);
    let actions = level.game.app.world().resource::<Actions>();
    let replay = Replay::read(b"10 right", actions).unwrap();
    level.game.app.insert_resource(replay);
    assert!(hold(&mut level, &[KeyCode::KeyA], 10)[9].x > 20.0);
}

#[test]
fn a_character_with_no_focus_goes_to_a_spawn_point_at_rest_and_the_camera_cuts() {
    let mut level = Level::new(&[
        hero([0.0; 2]),
        r#""door": (name: "Door", components: {"SpawnPoint": (), "Transform": (translation: (900, 0, 0))})"#.into(),
        thing("eye", [0.0; 2], r#""Camera2d": (), "FollowCamera": ()"#),
    ]);
    assert!(hold(&mut level, &[], 30)[29].y < -200.0);
    level.game.app.insert_resource(GoTo("Door".into()));
    let arrived = hold(&mut level, &[], 1)[0];
    assert!(arrived.abs_diff_eq(Vec3::X * 900.0, 1.0), "{arrived}");
    assert!(level.at("eye").abs_diff_eq(arrived, 0.01));
}

#[test]
fn a_jump_counts_just_after_a_ledge_and_not_long_after() {
    for (late, jumps) in [(3, true), (10, false)] {
        let mut level = Level::new(&[slab("ground", [-99.0, 30.0, 0.0], ""), hero([0.0; 2])]);
        hold(&mut level, &[KeyCode::KeyD], 3);
        level.game.until(|game| {
            game.all::<CharacterState>()
                .iter()
                .all(|state| !state.is_grounded())
        });
        hold(&mut level, &[KeyCode::KeyD], late);
        assert_eq!(
            highest(&hold(&mut level, &[KeyCode::Space], 20)) > 100.0,
            jumps
        );
    }
}

#[test]
fn a_character_keeps_to_a_hill_stands_on_its_slope_and_cannot_climb_a_cliff() {
    let hill = "[(-99, 0), (50, 0), (200, 100), (250, 100), (400, 0), (500, 0), (560, 170), (560, -20), (-99, -20)]";
    let mut level = Level::new(&[
        thing(
            "hill",
            [0.0; 2],
            &format!(r#""WorldShape": (outline: {hill}), "WorldShapeSolid": ()"#),
        ),
        hero([0.0; 2]),
    ]);
    hold(&mut level, &[KeyCode::KeyD], 25);
    let stopped = hold(&mut level, &[], 40);
    assert!(
        stopped[15].y > WAIST + 20.0 && stopped[15].distance(stopped[39]) < 0.5,
        "{stopped:?}"
    );
    for _ in 0..110 {
        hold(&mut level, &[KeyCode::KeyD], 1);
        assert!(is_grounded(&level), "{}", level.at("hero"));
    }
    assert!(
        level
            .at("hero")
            .abs_diff_eq(Vec3::new(489.0, WAIST, 0.0), 3.0),
        "{}",
        level.at("hero")
    );
}

#[test]
fn a_character_runs_level_over_floors_that_meet() {
    let floor = |n: u8| {
        let left = f32::from(n) * 97.0 - 50.0;
        slab(&format!("floor{n}"), [left, left + 97.0, 0.0], "")
    };
    let mut level = Level::new(&Vec::from_iter((0..5).map(floor).chain([hero([0.0; 2])])));
    let way = hold(&mut level, &[KeyCode::KeyD], 70);
    assert!(highest(&way) < WAIST + 0.2 && way[69].x > 350.0, "{way:?}");
}

#[test]
fn a_character_jumps_up_through_a_platform_and_drops_down_again() {
    let mut level = Level::new(&[
        slab("ground", [-99.0, 99.0, 0.0], ""),
        slab("ledge", [-50.0, 50.0, 100.0], "(index: 2, one_way: true)"),
        hero([0.0; 2]),
    ]);
    hold(&mut level, &[], 5);
    for (keys, floor) in [
        (&[KeyCode::Space][..], 100.0),
        (&[], 100.0),
        (&[KeyCode::KeyS, KeyCode::Space], 0.0),
    ] {
        hold(&mut level, keys, 45);
        near(level.at("hero").y - WAIST, floor, 1.0);
    }
}

#[test]
fn a_character_skids_on_ice_and_bounces_on_rubber() {
    let skid = |edges| {
        let mut level = Level::new(&[slab("ground", [-99.0, 999.0, 0.0], edges), hero([0.0; 2])]);
        hold(&mut level, &[KeyCode::KeyD], 60);
        let way = hold(&mut level, &[], 60);
        way[59].x - way[0].x
    };
    assert!(skid(r#"(index: 2, surface: "ice")"#) > 3.0 * skid(""));
    let mut level = Level::new(&[
        slab(
            "ground",
            [-99.0, 99.0, 0.0],
            r#"(index: 2, surface: "bounce")"#,
        ),
        hero([0.0, 200.0]),
    ]);
    near(
        highest(&hold(&mut level, &[], 55)[30..]) - WAIST,
        162.0,
        25.0,
    );
}

/// The hero at rest on a one-way lift that has just been started on its way of 300 up.
fn on_a_lift(mover: &str) -> Level {
    let deck = format!(
        r#""WorldShape": (outline: [(-96, -20), (96, -20), (96, 0), (-96, 0)]),
        "WorldShapeSolid": (edges: [(index: 2, one_way: true)]), "RigidBody2d": (kind: Kinematic),
        "Mover": (path: [(0, 300, 0)], active: false, {mover})"#
    );
    let mut level = Level::new(&[thing("lift", [0.0; 2], &deck), hero([0.0; 2])]);
    hold(&mut level, &[], 10);
    let world = level.game.app.world_mut();
    let mut movers = world.query::<&mut dunlin_engine::parts::Mover>();
    movers.single_mut(world).unwrap().active = true;
    level
}

#[test]
fn a_one_way_lift_that_starts_to_rise_keeps_its_passenger() {
    for speed in [240, 400, 800, 1200] {
        let mut level = on_a_lift(&format!("speed: {speed}"));
        let way = hold(&mut level, &[], 100);
        assert!(
            (way[99].y - WAIST - 300.0).abs() <= 1.0 && is_grounded(&level),
            "{speed}: {way:?}"
        );
    }
}

#[test]
fn a_fast_one_way_lift_that_turns_round_catches_its_passenger() {
    for speed in [240, 400, 700] {
        let mut level = on_a_lift(&format!("speed: {speed}, mode: PingPong"));
        let way = hold(&mut level, &[], 200);
        assert!(way.iter().all(|at| at.y > -WAIST), "{speed}: {way:?}");
    }
}

#[test]
fn a_lift_carries_a_character_whichever_way_it_is_moved() {
    for motor in [
        r#""RigidBody2d": (kind: Kinematic, velocity: (80, 60))"#,
        r#""Mover": (path: [(800, 600, 0)], speed: 100)"#,
    ] {
        let mut level = Level::new(&[
            thing(
                "lift",
                [0.0, -50.0],
                &format!(r#""Collider2d": (), {motor}"#),
            ),
            hero([0.0; 2]),
        ]);
        hold(&mut level, &[], 90);
        let on_lift = level.at("hero") - level.at("lift");
        assert!(
            level.at("lift").x > 100.0 && on_lift.abs_diff_eq(Vec3::Y * (50.0 + WAIST), 10.0),
            "{motor} {on_lift}"
        );
    }
}

#[test]
fn a_3d_character_runs_as_the_camera_sees_it_and_the_camera_follows() {
    let mut level = Level::new(&[
        thing("floor", [0.0, -0.5], r#""Collider3d": (shape: Cuboid(size: (40, 1, 40)))"#),
        thing("hero", [0.0, 0.9], r#""CharacterController3d": ()"#),
        r#""eye": (components: {"Camera3d": (), "FollowCamera": (smoothing: 0), "Transform": (rotation: (0, 0.70710677, 0, 0.70710677))})"#.into(),
    ]);
    hold(&mut level, &[KeyCode::KeyW], 60);
    assert!(
        level
            .at("hero")
            .abs_diff_eq(Vec3::new(-4.75, 0.9, 0.0), 0.1),
        "{}",
        level.at("hero")
    );
    assert!(
        level
            .get::<Transform>("hero")
            .forward()
            .abs_diff_eq(Vec3::NEG_X, 0.01)
    );
    assert!((level.at("eye") - level.at("hero")).abs_diff_eq(Vec3::X * 8.0, 1e-3));
    near(highest(&hold(&mut level, &[KeyCode::Space], 40)), 2.2, 0.05);
}

fn see_200_by_100(level: &mut Level) {
    let view = OrthographicProjection {
        area: Rect::new(-100.0, -50.0, 100.0, 50.0),
        scaling_mode: bevy::camera::ScalingMode::Fixed {
            width: 200.0,
            height: 100.0,
        },
        ..OrthographicProjection::default_2d()
    };
    level.entity("eye").insert(Projection::Orthographic(view));
    level.run(2, "eye");
}

#[test]
fn a_2d_camera_keeps_to_the_room_that_its_target_is_in() {
    let room = r#""Room": (bounds: (min: (0, 0), max: (500, 300)))"#;
    let mut level = Level::new(&[
        thing("dot", [0.0; 2], ""),
        thing(
            "eye",
            [0.0; 2],
            r#""Camera2d": (), "FollowCamera": (target: "dot", smoothing: 0)"#,
        ),
        thing("always", [0.0; 2], r#""Room": (always_loaded: true)"#),
        thing("west", [0.0; 2], room),
        thing("east", [480.0, 0.0], room),
    ]);
    see_200_by_100(&mut level);
    // The rooms overlap from 480 to 500, and there is none beyond 980, where the picture holds on for a little.
    for (dot, eye) in [
        (10.0, [100.0, 50.0]),
        (490.0, [400.0, 50.0]),
        (510.0, [580.0, 50.0]),
        (490.0, [580.0, 50.0]),
        (990.0, [880.0, 50.0]),
        (1100.0, [1100.0, 10.0]),
    ] {
        level
            .entity("dot")
            .insert(Transform::from_xyz(dot, 10.0, 0.0));
        assert_eq!(level.run(1, "eye")[0].truncate(), eye.into(), "{dot}");
    }
}

#[test]
fn a_2d_camera_keeps_its_picture_within_its_bounds() {
    let camera = r#""Camera2d": (), "FollowCamera": (target: "dot", smoothing: 0, dead_zone: (40, 40), bounds: Some((min: (0, 0), max: (1000, 80))))"#;
    let mut level = Level::new(&[thing("dot", [0.0; 2], ""), thing("eye", [0.0; 2], camera)]);
    see_200_by_100(&mut level);
    for (dot, eye) in [
        (0.0, 100.0),
        (500.0, 480.0),
        (470.0, 480.0),
        (2000.0, 900.0),
    ] {
        level
            .entity("dot")
            .insert(Transform::from_xyz(dot, 0.0, 0.0));
        assert_eq!(level.run(1, "eye"), [Vec3::new(eye, 40.0, 0.0)]);
    }
}
