//! Values of a game's own types that Bevy does not take as they are typed.

use std::time::Duration;

use bevy::prelude::*;
use dunlin_data::{Diagnostic, Severity, Value, text};
use dunlin_engine::{
    input::{Actions, Replay},
    prelude::*,
};
use serde_json::json;

use crate::support::{Bench, MAIN, id, path};

#[derive(Component, Reflect)]
#[reflect(Component, Default)]
#[relationship(relationship_target = FollowedBy)]
struct Follows(Entity);

impl Default for Follows {
    fn default() -> Self {
        Self(Entity::PLACEHOLDER)
    }
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[relationship_target(relationship = Follows)]
struct FollowedBy(Vec<Entity>);

#[derive(Component, Reflect)]
#[reflect(Component, Default)]
struct Cannon {
    aim: Dir3,
    winds: Vec<Dir2>,
    turn: Rot2,
    reload: Timer,
    fuse: Duration,
}

impl Default for Cannon {
    fn default() -> Self {
        Self {
            aim: Dir3::Y,
            winds: Vec::new(),
            turn: Rot2::IDENTITY,
            reload: Timer::from_seconds(1.5, TimerMode::Once),
            fuse: Duration::ZERO,
        }
    }
}

fn problems(bench: &Bench) -> Vec<Diagnostic> {
    bench.library.check(&path(MAIN))
}

#[test]
fn a_relationship_with_no_target_is_left_out_and_reported() {
    let mut bench = Bench::new(r#""leader": ()"#, &[]);
    for (target, follows) in [("", false), (r#""leader""#, true), ("None", false)] {
        let dog = format!(r#"(name: "Rex", components: {{"Follows": ({target})}})"#);
        bench.store(MAIN, "dog", &dog);
        bench.apply();
        bench.app.update();
        assert_eq!(bench.entity("dog").contains::<Follows>(), follows);
        assert_eq!(bench.entity("leader").contains::<FollowedBy>(), follows);
        let found = problems(&bench);
        assert_eq!(found.len(), usize::from(!follows));
        for problem in found {
            assert_eq!(
                (problem.code, problem.severity),
                ("missing_target", Severity::Warning)
            );
            assert!(problem.message.contains("Rex") && problem.place.entity == Some(id("dog")));
        }
    }
    let sources = bench.library.schema().require("FollowedBy").unwrap();
    assert!(sources.refusal().unwrap().message.contains("other end"));
}

/// Sets a field of a cannon as `field.set` does.
fn set(bench: &mut Bench, field: &str, json: serde_json::Value) -> Result<(), String> {
    let schema = bench.library.schema().clone();
    let cannon = schema.require("Cannon").unwrap();
    let default = schema.default_of(cannon);
    let field = schema.field(cannon.ty(), &default, &field.parse().unwrap());
    let field = field.unwrap();
    let value = field.read_json(&json).map_err(|problem| problem.cause)?;
    let patch = field.set(Some(&Value::unit()), &value);
    bench.put("gun", &format!(r#"(components: {{"Cannon": {patch}}})"#));
    assert_eq!(problems(bench), []);
    Ok(())
}

#[test]
fn directions_and_rotations_have_length_one() {
    let mut bench = Bench::new("", &[]);
    set(&mut bench, "aim.x", json!(5)).unwrap();
    let aim = *bench.get::<Cannon>("gun").aim;
    assert!(aim.abs_diff_eq(Vec3::new(5.0, 1.0, 0.0).normalize(), 1e-6));
    set(&mut bench, "aim", json!([0, 0, -1e30])).unwrap();
    assert_eq!(bench.get::<Cannon>("gun").aim, Dir3::NEG_Z);
    let refusal = set(&mut bench, "aim", json!([0, 0, 0])).unwrap_err();
    assert!(refusal.contains("takes a direction"), "{refusal}");
    set(&mut bench, "winds[0]", json!({})).unwrap();
    assert_eq!(bench.get::<Cannon>("gun").winds, [Dir2::X]);
    set(&mut bench, "turn.sin", json!(3)).unwrap();
    assert!(bench.get::<Cannon>("gun").turn.is_normalized());

    bench.put(
        "gun",
        r#"(components: {"Transform": (rotation: (0, 0, 3, 4))})"#,
    );
    let rotation = bench.get::<Transform>("gun").rotation;
    assert_eq!(rotation, Quat::from_xyzw(0.0, 0.0, 0.6, 0.8));
}

#[test]
fn a_duration_takes_seconds_with_a_fraction() {
    let (mut bench, wanted) = (Bench::new("", &[]), Duration::from_millis(400));
    for (field, json) in [
        ("reload.duration.secs", json!(0.4)),
        ("reload.duration", json!(0.4)),
        ("reload", json!({"duration": {"secs": 0.4}})),
        ("reload.duration", json!({"secs": 0, "nanos": 400_000_000})),
    ] {
        set(&mut bench, field, json).unwrap();
        assert_eq!(bench.get::<Cannon>("gun").reload.duration(), wanted);
    }
    assert!(set(&mut bench, "fuse", json!(-0.4)).is_err());
    for typed in ["0.4", "(secs: 0.4)", "(secs: 0.4, nanos: 0)"] {
        bench.put(
            "gun",
            &format!(r#"(components: {{"Cannon": (fuse: {typed})}})"#),
        );
        assert_eq!(
            (bench.get::<Cannon>("gun").fuse, problems(&bench)),
            (wanted, vec![])
        );
    }
}

#[test]
fn lines_that_end_in_cr_alone_are_read_or_named() {
    let actions = Actions::new(&default());
    let replay = Replay::read(b"# A run.\r10\r5 right # Go.\r\n1 jump\r", &actions);
    assert_eq!(replay.unwrap().frames_left(), 16);
    let wrong = Replay::read(b"# A run.\r10\r5 rigth", &actions).unwrap_err();
    assert_eq!(wrong.position.unwrap().line, 3);
    let refusal = text::parse("// A level.\rScene(format: 1)\r").unwrap_err();
    assert!(refusal.message.contains("CR alone"), "{refusal}");
}

#[test]
fn a_game_that_adds_avian_first_keeps_one_way_edges() {
    use dunlin_engine::physics::avian2d::prelude::*;

    let mut app = App::new();
    app.add_plugins(PhysicsPlugins::default().with_length_unit(100.0))
        .add_plugins(dunlin_engine::headless(
            DefaultPlugins.build().disable::<bevy::log::LogPlugin>(),
        ))
        .add_plugins(DunlinPlugin::default());
    app.finish();
    app.cleanup();
    let mut bench = Bench::in_app(
        app,
        &[
            crate::physics::slab("ledge", [-100.0, 100.0, 100.0], "(index: 2, one_way: true)"),
            r#""ball": (components: {"RigidBody2d": (velocity: (0, 300)), "Collider2d": (shape: Circle(radius: 5))})"#.into(),
        ]
        .join(","),
        &[],
    );
    (0..60).for_each(|_| bench.app.update());
    assert!(bench.get::<Position>("ball").y > 200.0);
}
