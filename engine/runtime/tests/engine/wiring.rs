//! Values travelling along connections, and the stock parts.

use bevy::prelude::*;
use dunlin_data::link::Edit;
use dunlin_engine::{
    live,
    parts::{Counter, Mover, Not, Timer},
    physics::avian2d::prelude::Sleeping,
    sound::SoundSource,
};

use crate::support::{Bench, id};

fn wired(id: &str, component: &str, values: &str, input: &str, from: &str) -> String {
    let (entity, output) = from.split_once(' ').expect("an entity and a port");
    let (output, delayed) = output
        .strip_suffix(" later")
        .map_or((output, false), |output| (output, true));
    let wire = format!(
        r#""{component}.{input}": (entity: "{entity}", output: "{output}", delayed: {delayed})"#
    );
    format!(r#""{id}": (components: {{"{component}": ({values})}}, connections: {{{wire}}}),"#)
}

/// Sets what the gate `plate` gives, and runs some frames.
fn press(bench: &mut Bench, on: bool, frames: usize) {
    let plate = bench.mirror.entity(&id("plate")).expect("a plate");
    bench
        .app
        .world_mut()
        .entity_mut(plate)
        .get_mut::<Not>()
        .expect("a gate")
        .input = !on;
    (0..frames).for_each(|_| bench.app.update());
}

const PLATE: &str = r#""plate": (components: {"Not": ()}),"#;

#[test]
fn a_shuffled_chain_settles_in_one_frame() {
    let mut names: Vec<String> = (0..1000).map(|number| format!("g{number}")).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut names);
    let sources = ["plate"]
        .into_iter()
        .chain(names.iter().map(String::as_str));
    let gates: String = names
        .iter()
        .zip(sources)
        .map(|(name, from)| wired(name, "Not", "", "input", &format!("{from} Not.output")))
        .collect();
    let mut bench = Bench::new(&(gates + PLATE), &[]);
    for on in [true, false, true] {
        press(&mut bench, on, 1);
        assert!(
            names
                .iter()
                .enumerate()
                .all(|(at, name)| bench.get::<Not>(name).output == (on == (at % 2 == 1)))
        );
    }
}

#[test]
fn a_delayed_connection_closes_a_loop() {
    let mut bench = Bench::new(
        &(wired("clock", "Not", "", "input", "clock Not.output later")
            + &wired("ticks", "Counter", "goal: 3", "up", "clock Not.output")),
        &[],
    );
    let states: Vec<_> = (0..6)
        .map(|_| {
            bench.app.update();
            (
                bench.get::<Not>("clock").output,
                bench.get::<Counter>("ticks").count,
            )
        })
        .collect();
    assert_eq!(
        states,
        [
            (true, 1),
            (false, 1),
            (true, 2),
            (false, 2),
            (true, 3),
            (false, 3)
        ]
    );
    assert!(bench.get::<Counter>("ticks").reached);
}

#[test]
fn a_plate_holds_a_door_open_for_a_while() {
    let timer = wired(
        "timer",
        "Timer",
        "mode: Hold, duration: 0.5",
        "input",
        "plate Not.output",
    );
    let door = wired(
        "door",
        "Mover",
        "path: [(0, 2, 0)], speed: 4",
        "active",
        "timer Timer.output",
    );
    let lamp = wired(
        "lamp",
        "VisibilitySwitch",
        "",
        "visible",
        "door Mover.arrived",
    );
    let gauge = wired("gauge", "Transform", "", "scale.x", "door Mover.progress");
    let mut bench = Bench::new(&[PLATE, &timer, &door, &lamp, &gauge].concat(), &[]);
    let steps = [
        (false, 5, 0.0),
        (true, 15, 1.0),
        (true, 30, 2.0),
        (false, 29, 2.0),
        (false, 15, 1.0),
        (false, 30, 0.0),
    ];
    for (on, frames, height) in steps {
        press(&mut bench, on, frames);
        assert!(
            (bench.get::<Transform>("door").translation.y - height).abs() < 1e-3,
            "{on} for {frames}: {:?}",
            bench.get::<Transform>("door")
        );
        assert!((bench.get::<Transform>("gauge").scale.x - height / 2.0).abs() < 1e-3);
        assert_eq!(
            *bench.get::<Visibility>("lamp") == Visibility::Hidden,
            height < 2.0
        );
    }
}

#[test]
fn tuning_a_moving_door_keeps_its_place_and_its_wire() {
    let door = |speed: u8| {
        wired(
            "door",
            "Mover",
            &format!("path: [(10, 0, 0)], speed: {speed}, active: false"),
            "active",
            "plate Not.output",
        )
    };
    let mut bench = Bench::new(&(door(1) + PLATE), &[]);
    press(&mut bench, true, 60);
    bench.store(
        crate::support::MAIN,
        "door",
        door(3)
            .trim_start_matches(r#""door": "#)
            .trim_end_matches(','),
    );
    bench.apply();
    press(&mut bench, true, 60);
    assert!((bench.get::<Mover>("door").progress - 0.4).abs() < 1e-3);
}

#[test]
fn a_wire_inside_a_prefab_is_its_instances_own() {
    let prefab = r#""root": (components: {"Not": ()}),"#.to_owned()
        + &wired(
            "clock",
            "Timer",
            "mode: Repeat, duration: 0.1",
            "input",
            "root Not.output",
        )
        .replace("(components", r#"(parent: "root", components"#);
    let level = r#""on": (prefab: "p.scene.ron"), "plate": (prefab: "p.scene.ron"),"#.to_owned()
        + &wired("count", "Counter", "", "up", "on/clock Timer.output");
    let mut bench = Bench::new(&level, &[("p.scene.ron", &prefab)]);
    press(&mut bench, false, 60);
    assert_eq!(
        (
            bench.get::<Counter>("count").count,
            bench.get::<Timer>("plate/clock").elapsed
        ),
        (10, 0.0)
    );
}

/// As in a game that the editor has changed.
fn tune(bench: &mut Bench, entity: &str, text: &str) {
    live::edit(bench.app.world_mut(), Edit::Settings(default()));
    bench.store(crate::support::MAIN, entity, text);
    bench.apply();
    bench.app.update();
}

#[test]
fn an_edit_sends_a_value_again_only_to_the_input_that_it_overwrote() {
    let sound = |values: &str| {
        let wire = r#""SoundSource.playing": (entity: "plate", output: "Not.output")"#;
        format!(r#"(components: {{"SoundSource": ({values})}}, connections: {{{wire}}})"#)
    };
    let mut bench = Bench::new(&format!(r#"{PLATE} "bell": {}"#, sound("")), &[]);
    press(&mut bench, true, 1);
    let bell = bench.entity("bell").id();
    let mut source = bench.app.world_mut().get_mut::<SoundSource>(bell).unwrap();
    assert!(std::mem::take(&mut source.playing));

    tune(&mut bench, "bell", &sound("volume: 0.5, looping: true"));
    assert!(!bench.get::<SoundSource>("bell").playing);
    tune(&mut bench, "bell", &sound("playing: false"));
    assert!(bench.get::<SoundSource>("bell").playing);
}

#[test]
fn a_mover_keeps_to_its_path_as_a_body_and_when_it_is_pushed_or_edited() {
    let room = r#""room": (components: {"Transform": (translation: (1234.5, -77.7, 0), rotation: (0, 0, 0.2955202, 0.9553365))}),"#;
    let lift = |x: u8| {
        format!(
            r#"(parent: "room", components: {{"Transform": (translation: ({x}, 0, 0)), "Collider2d": (),
            "RigidBody2d": (kind: Kinematic), "Mover": (path: [(0, 300, 0)], speed: 60)}})"#
        )
    };
    let mut bench = Bench::new(&format!(r#"{room} "lift": {}"#, lift(10)), &[]);
    let check = |bench: &Bench, expected: [f32; 2]| {
        let at = bench.get::<Transform>("lift").translation.xy();
        assert!(at.abs_diff_eq(expected.into(), 0.05), "{at}");
    };
    (0..30).for_each(|_| bench.app.update());
    check(&bench, [10.0, 30.0]);

    let entity = bench.entity("lift").id();
    let mut place = bench.app.world_mut().get_mut::<Transform>(entity).unwrap();
    place.translation.x += 5.0;
    bench.app.update();
    check(&bench, [15.0, 31.0]);
    tune(&mut bench, "lift", &lift(50));
    check(&bench, [50.0, 32.0]);
}

#[test]
fn a_resting_body_follows_its_ground_and_gravity_as_they_are_tuned() {
    let ground = |top: i16, lowering: bool| {
        format!(
            r#"(components: {{"WorldShape": (outline: [(-50, -200), (50, -200), (50, {top}), (-50, {top})]),
            "WorldShapeSolid": (), "Mover": (path: [(0, -40, 0)], speed: 80, active: {lowering})}})"#
        )
    };
    let block = r#""block": (components: {"Transform": (translation: (y: 10)), "RigidBody2d": (),
        "Collider2d": (shape: Rectangle(size: (20, 20)))})"#;
    let mut bench = Bench::new(&format!(r#"{block}, "ground": {}"#, ground(0, false)), &[]);
    let mut rests_at = |edit: &str, height: f32| {
        tune(&mut bench, "ground", edit);
        (0..120).for_each(|_| bench.app.update());
        let found = bench.get::<Transform>("block").translation.y;
        assert!((found - height).abs() < 0.5, "{found} is not {height}");
        assert!(bench.entity("block").contains::<Sleeping>());
    };
    rests_at(&ground(0, false), 10.0);
    rests_at(&ground(-30, false), -20.0);
    rests_at(&ground(-30, true), -60.0);
    rests_at(&ground(-30, false), -20.0);

    let upwards = r#"(components: {"Gravity2d": (acceleration: (0, 600))})"#;
    tune(&mut bench, "sky", upwards);
    (0..30).for_each(|_| bench.app.update());
    assert!(bench.get::<Transform>("block").translation.y > 10.0);
}
