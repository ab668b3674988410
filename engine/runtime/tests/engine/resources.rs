//! Resources that the project and scenes give values to.

use bevy::prelude::*;
use dunlin_engine::{ProjectResources, prelude::*};

use crate::support::{Bench, schema_of};

#[derive(Resource, Reflect, Default, Debug, PartialEq)]
#[reflect(Resource, Default)]
struct Weather {
    #[reflect(@InputField)]
    raining: bool,
    wind: f32,
    #[reflect(ignore)]
    secret: u8,
}

impl Module for Weather {
    const NAME: &str = "Weather";
}

fn weather(bench: &mut Bench) -> Option<(bool, f32, u8)> {
    bench.app.update();
    let weather = bench.app.world().get_resource::<Weather>()?;
    Some((weather.raining, weather.wind, weather.secret))
}

fn configure(bench: &mut Bench, patch: &str) {
    let resources = [("Weather".into(), patch.parse().unwrap())];
    bench
        .app
        .insert_resource(ProjectResources(resources.into()));
}

#[test]
fn the_latest_entity_counts_and_the_project_comes_back_after_the_last() {
    let mut bench = Bench::new("", &[]);
    bench.app.insert_resource(Weather {
        raining: true,
        wind: 0.0,
        secret: 7,
    });
    configure(&mut bench, "(wind: 1)");
    assert_eq!(weather(&mut bench), Some((true, 1.0, 7)));

    bench.put("level", r#"(components: {"Weather": (wind: 2)})"#);
    assert_eq!(weather(&mut bench), Some((false, 2.0, 7)));
    bench.put("cave", r#"(components: {"Weather": (wind: 3)})"#);
    bench.put("level", r#"(components: {"Weather": (wind: 4)})"#);
    configure(&mut bench, "(wind: 5)");
    assert_eq!(weather(&mut bench), Some((false, 3.0, 7)));

    bench.put("cave", "");
    assert_eq!(weather(&mut bench), Some((false, 4.0, 7)));
    bench.put("level", "()");
    assert_eq!(weather(&mut bench), Some((true, 5.0, 7)));
}

#[test]
fn a_resource_that_only_a_scene_gives_takes_a_wire_and_goes_with_the_scene() {
    let entities = r#"
        "gate": (components: {"Not": ()}),
        "sky": (components: {"Weather": ()}, connections: {"Weather.raining": (entity: "gate", output: "Not.output")}),
    "#;
    let mut bench = Bench::new(entities, &[]);
    assert_eq!(weather(&mut bench), Some((true, 0.0, 0)));
    bench.mirror.despawn(bench.app.world_mut());
    assert_eq!(weather(&mut bench), None);
}

#[test]
fn the_schema_lists_a_module_that_manages_nothing() {
    let mut bench = Bench::new("", &[]);
    let schema = schema_of(bench.app.add_module(Weather::default()));
    assert!(
        schema
            .modules()
            .iter()
            .any(|module| module.name == "Weather")
    );
    assert!(schema.require_resource("Weather").is_ok());
}

#[test]
fn gravity_comes_from_the_project_and_from_a_scene_over_that() {
    let body = r#""body": (components: {"RigidBody2d": (), "Collider2d": ()})"#;
    let mut bench = Bench::new(body, &[]);
    let resources = [(
        "Gravity2d".into(),
        "(acceleration: (600, 0))".parse().unwrap(),
    )];
    bench
        .app
        .insert_resource(ProjectResources(resources.into()));
    let place = |bench: &mut Bench| {
        (0..20).for_each(|_| bench.app.update());
        bench.get::<Transform>("body").translation
    };
    let blown = place(&mut bench);
    assert!(blown.x > 10.0 && blown.y == 0.0, "{blown}");
    bench.put(
        "sky",
        r#"(components: {"Gravity2d": (acceleration: (0, 600))})"#,
    );
    assert!(place(&mut bench).y > 10.0);
}

#[derive(Resource, Reflect, Default)]
#[reflect(Resource, Default, @Migrations::version(2).scale("speed", 10.0))]
struct Tide {
    speed: f32,
}

#[test]
fn a_projects_resource_is_migrated_from_the_version_that_it_was_written_for() {
    let entry = format!(r#""Tide": (key: "{}", version: 2)"#, Tide::type_path());
    for (types, speed) in [("", 20.0), (&*entry, 2.0)] {
        let settings = format!(r#"Project(resources: {{"Tide": (speed: 2)}}, types: {{{types}}})"#);
        let settings = dunlin_data::ProjectFile::read(settings.as_bytes()).unwrap();
        let mut app = crate::support::unfinished(default(), DunlinPlugin::new(&settings));
        app.finish();
        app.update();
        assert_eq!(app.world().resource::<Tide>().speed, speed);
    }
}
