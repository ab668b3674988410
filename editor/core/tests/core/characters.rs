//! A character's collider and front fit what it is added to.

use std::{fs, path::Path};

use serde_json::{Value as Json, json};

use crate::support::Fixture;

/// A model 2 m high whose feet are 0.5 m under its origin.
const FIGURE: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"children": [1], "translation": [0, -0.5, 0]}, {"mesh": 0, "scale": [2, 2, 2]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-0.2, 0, -0.1], "max": [0.2, 1, 0.1]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}]}"#;

fn project(entities: &str) -> Fixture {
    let scene = crate::support::scene(entities);
    Fixture::new(&[("figure.gltf", FIGURE), (crate::support::MAIN, &scene)])
}

fn add(project: &mut Fixture, entity: &str, component: &str) {
    project.ok(
        "component.add",
        json!({"entities": [entity], "component": component}),
    );
}

fn capsule(radius: f64, height: f64) -> Json {
    json!({"Capsule": {"radius": radius, "height": height}})
}

#[test]
fn a_new_2d_character_stands_on_the_feet_of_what_it_draws() {
    let sprite = r#""Sprite": (custom_size: Some((40.0, 96.0)))"#;
    let mut project = project(&format!(
        r#""plain": (components: {{{sprite}}}),
        "anchored": (components: {{{sprite}, "Anchor": ((0.0, -0.5))}}),
        "group": (), "look": (parent: "group", components: {{{sprite}, "Transform": (scale: (2.0, 2.0, 1.0))}}),
        "ball": (components: {{"Shape2d": (shape: Circle(radius: 10.0))}}),
        "chosen": (components: {{{sprite}, "Collider2d": (shape: Circle(radius: 3.0))}}),
        "usual": (components: {{"Shape2d": (shape: Capsule(radius: 16.0, length: 32.0))}}),"#
    ));
    for (entity, shape, y) in [
        ("plain", capsule(20.0, 96.0), 0.0),
        ("anchored", capsule(20.0, 96.0), 48.0),
        ("group", capsule(40.0, 192.0), 0.0),
        ("ball", capsule(10.0, 20.0), 0.0),
        ("chosen", json!({"Circle": {"radius": 3.0}}), 0.0),
    ] {
        let before = project.dump();
        add(&mut project, entity, "CharacterController2d");
        let collider = project.get(entity, "Collider2d");
        assert_eq!(
            collider,
            json!({"shape": shape, "offset": [0.0, y]}),
            "{entity}"
        );
        project.undo();
        assert_eq!(project.dump(), before);
    }
    // Where the default fits, nothing is stored.
    add(&mut project, "usual", "CharacterController2d");
    assert_eq!(project.get("usual", "Collider2d"), Json::Null);
}

#[test]
fn a_model_that_becomes_a_character_walks_on_its_feet_and_faces_forwards() {
    let model = r#""Model": (path: "figure.gltf")"#;
    let mut project = project(&format!(
        r#""own": (components: {{{model}}}),
        "hull": (components: {{{model}, "Collider3d": (shape: Mesh)}}),
        "group": (), "look": (parent: "group", components: {{{model}}}),"#
    ));
    for entity in ["own", "hull", "group"] {
        add(&mut project, entity, "CharacterController3d");
        let fitted = json!({"shape": capsule(0.4, 2.0), "offset": [0.0, 0.5, 0.0]});
        assert_eq!(
            project.get(entity, "Collider3d").to_string(),
            fitted.to_string(),
            "{entity}"
        );
        assert_eq!(
            project.get(entity, "CharacterController3d")["use_model_front"],
            true
        );
    }
}

#[test]
fn the_first_model_under_a_character_is_stood_on_its_feet_and_turned_its_way() {
    let mut project = project(r#""hero": (components: {"CharacterController3d": ()}),"#);
    for id in ["figure", "hat"] {
        let components = json!({"Model": {"path": "figure.gltf"}});
        project.ok(
            "entity.create",
            json!({"name": id, "id": id, "parent": "hero", "components": components}),
        );
    }
    let number = |json: &Json| (json.as_f64().unwrap() * 1e3).round();
    let figure = project.get("figure", "Transform");
    assert_eq!(number(&figure["translation"][1]), -400.0);
    assert_eq!(figure["rotation"], json!([0.0, 1.0, 0.0, 0.0]));
    let collider = project.get("hero", "Collider3d");
    assert_eq!(number(&collider["shape"]["Capsule"]["height"]), 2000.0);
    assert_eq!(number(&collider["offset"][1]), 100.0);
    assert_eq!(project.get("hat", "Transform"), Json::Null);
}

#[test]
fn published_characters_are_measured_as_they_are_drawn() {
    let Some(data) = std::env::var_os("DUNLIN_TEST_DATA") else {
        return eprintln!("skipped: DUNLIN_TEST_DATA is not set");
    };
    // The second is skinned, and its vertices lie along z until its joints stand them up.
    for (file, heights) in [
        ("art/kenney-3d-platformer/models/character.glb", 0.5..1.5),
        ("gltf/RiggedFigure/glTF-Binary/RiggedFigure.glb", 1.4..1.5),
    ] {
        let mut project = project(r#""hero": (components: {"Model": (path: "hero.glb")}),"#);
        fs::copy(Path::new(&data).join(file), project.file("hero.glb")).unwrap();
        project.reopen();
        add(&mut project, "hero", "CharacterController3d");
        let collider = project.get("hero", "Collider3d");
        let height = collider["shape"]["Capsule"]["height"].as_f64().unwrap();
        let feet = collider["offset"][1].as_f64().unwrap() - height / 2.0;
        assert!(
            heights.contains(&height) && feet.abs() < 0.05,
            "{file}: {collider}"
        );
    }
}
