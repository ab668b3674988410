//! The extensions in `plugins/`, as real libraries.

use std::{fs, path::Path};

use dunlin_core::{
    Session,
    extensions::{
        message::{Pointer, ToolEvent, ToolInput},
        workshop,
    },
};
use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{SCENE, Site, entities, open, run};

const BUNDLED: &[&str] = &[
    include_str!("../../../../../plugins/beacon/editor/beacon.plugin.ron"),
    include_str!("../../../../../plugins/scatter/scatter.plugin.ron"),
];

fn with_beacon_component() -> Site {
    let site = Site::new();
    let schema = r#"Schema(format: 1, components: [(path: "beacon::Beacon", version: 1)], types: {
        "beacon::Beacon": (shape: Struct([(name: "speed", type: F32), (name: "range", type: F32)])),
    })"#;
    fs::write(site.path("project/dunlin.schema.ron"), schema).unwrap();
    site
}

#[test]
fn a_beacon_is_one_undo_step_and_outlasts_its_extension() {
    let site = with_beacon_component();
    let mut session = open(&site, BUNDLED);
    run(&mut session, "example.beacon.create", json!({})).unwrap();
    let added = entities(&mut session);
    assert!(added[0]["components"]["Beacon"]["speed"].is_number());
    run(&mut session, "document.undo", json!({})).unwrap();
    assert_eq!(entities(&mut session).len(), 0);
    run(&mut session, "document.redo", json!({})).unwrap();
    run(&mut session, "document.save", json!({})).unwrap();
    session
        .execute(
            "plugin.enable",
            json!({"plugin": "example.beacon", "enabled": false}),
        )
        .unwrap();
    drop(session);

    let mut session = open(&site, BUNDLED);
    assert_eq!(
        run(&mut session, "example.beacon.create", json!({}))
            .unwrap_err()
            .code,
        "unknown_command"
    );
    assert_eq!(entities(&mut session), added);
}

#[test]
fn without_the_component_a_beacon_is_a_light_and_says_what_to_add() {
    let site = Site::new();
    let mut session = open(&site, BUNDLED);
    let created = run(&mut session, "example.beacon.create", json!({})).unwrap();
    assert!(
        created["warning"]
            .to_string()
            .contains("plugins/beacon/game")
    );
    assert!(entities(&mut session)[0]["components"]["SpotLight"].is_object());
}

#[test]
fn the_c_extension_calls_its_dependency_and_hears_from_it() {
    let site = with_beacon_component();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../plugins/lighthouses");
    for file in ["lighthouses.c", "lighthouses.plugin.ron"] {
        fs::copy(source.join(file), site.path("project/plugins").join(file)).unwrap();
    }
    let folders = super::site::folders(site.0.path());
    workshop::build_all(&folders).for_each(|built| drop(built.library.unwrap()));
    let mut session = open(&site, BUNDLED);
    run(&mut session, "example.lighthouses.ring", json!({})).unwrap();
    assert_eq!(entities(&mut session).len(), 6);
    let panel = session.with_extensions(|driver| driver.panel("example.lighthouses", "count"));
    assert_eq!(json!(panel.unwrap())["text"], "Beacons added: 6");
    run(&mut session, "document.undo", json!({})).unwrap();
    assert_eq!(entities(&mut session).len(), 0);
}

fn with_brush(site: &Site) -> Session {
    let tree = r#"Scene(format: 1, entities: {"tree": (name: "Tree", components: {"Transform": (scale: (2.0, 2.0, 2.0))})})"#;
    fs::write(site.path("project/assets/tree.scene.ron"), tree).unwrap();
    let mut session = open(site, BUNDLED);
    let brush = json!({"prefab": "tree.scene.ron", "radius": 5, "spacing": 1, "least_scale": 0.5, "greatest_scale": 1});
    session.execute("scatter.brush", brush).unwrap();
    session
}

fn transforms(session: &mut Session, field: &str) -> Vec<Vec3> {
    let read = |entity: &Json| {
        Vec3::from_slice(
            &serde_json::from_value::<Vec<f32>>(entity["components"]["Transform"][field].clone())
                .unwrap(),
        )
    };
    entities(session).iter().map(read).collect()
}

#[test]
fn scatter_keeps_its_spacing_and_varies_turn_and_scale() {
    let site = Site::new();
    let mut session = with_brush(&site);
    let paint = json!({"points": [[10, 0, 0], [11, 0, 0]], "seed": 1});
    run(&mut session, "scatter.paint", paint.clone()).unwrap();
    let places = transforms(&mut session, "translation");
    assert!(places.len() > 10);
    for (index, place) in places.iter().enumerate() {
        assert!(place.y == 0.0 && place.distance(Vec3::X * 10.5) <= 5.5);
        assert!(
            places[..index]
                .iter()
                .all(|other| other.distance(*place) >= 1.0)
        );
    }
    let (scales, turns) = (
        transforms(&mut session, "scale"),
        transforms(&mut session, "rotation"),
    );
    assert!(scales.iter().all(|scale| (1.0..=2.0).contains(&scale.x)) && scales[0] != scales[1]);
    assert!(turns.iter().all(|turn| turn.x == 0.0 && turn.z == 0.0) && turns[0] != turns[1]);

    run(&mut session, "document.undo", json!({})).unwrap();
    run(&mut session, "scatter.paint", paint).unwrap();
    assert_eq!(
        entities(&mut session).len(),
        places.len(),
        "undone instances take up no room"
    );
}

#[test]
fn scatter_erases_with_shift_what_an_earlier_run_painted() {
    let site = Site::new();
    let mut input = ToolInput::default();
    (input.event, input.document, input.pointer) =
        (ToolEvent::Press, SCENE.into(), Some(Pointer::default()));
    for shift in [false, true] {
        let mut session = with_brush(&site);
        input.modifiers.shift = shift;
        session
            .with_extensions(|driver| driver.tool("scatter", "paint", &input))
            .unwrap();
        assert_eq!(entities(&mut session).is_empty(), shift);
        run(&mut session, "document.save", json!({})).unwrap();
    }
}

#[test]
fn scatter_follows_its_prefab_and_overrides_only_what_it_varies() {
    let site = Site::new();
    let mut session = with_brush(&site);
    let plain = json!({"turn": 0, "least_scale": 1});
    session.execute("scatter.brush", plain).unwrap();
    let step = json!({"from": "tree.scene.ron", "to": "plants/tree.scene.ron"});
    session.execute("asset.move", step).unwrap();
    let painted = run(
        &mut session,
        "scatter.paint",
        json!({"points": [[0, 0, 0]]}),
    )
    .unwrap();
    let overrides = run(
        &mut session,
        "prefab.overrides",
        json!({"entity": painted["ids"][0]}),
    );
    let overrides = overrides.unwrap().to_string();
    assert!(
        !overrides.contains("rotation") && !overrides.contains("scale"),
        "{overrides}"
    );
}
