//! Fields that take one part of a model.

use std::fs;

use serde_json::json;

use super::models::triangle;
use crate::support::{Fixture, MAIN, scene};

/// `Enemy` has a `Handle<Mesh>` and a `Handle<AnimationClip>`.
fn project(enemy: &str) -> Fixture {
    let mut project = Fixture::new(&[]);
    project.rebuild(&[(
        r#"(name: "icon", type: Asset(Image)),"#,
        r#"(name: "icon", type: Asset(Image)), (name: "mesh", type: Asset(Mesh)), (name: "clip", type: Asset(Animation)),"#,
    )]);
    fs::write(project.file("fox.gltf"), triangle(json!({}))).unwrap();
    fs::write(project.file("coin.ogg"), include_bytes!("sounds/tone.ogg")).unwrap();
    project.write(
        MAIN,
        &scene(&format!(r#""a": (components: {{"Enemy": ({enemy})}}),"#)),
    );
    project.reopen();
    project
}

#[test]
fn a_file_or_label_that_does_not_fit_is_refused_with_what_does() {
    let clips = r#"Animation0 ("Walk"), Animation1 ("Run")"#;
    let cases = [
        (
            "mesh",
            "coin.ogg",
            None,
            "wrong_asset_kind",
            ".glb or .gltf",
        ),
        (
            "mesh",
            "fox.gltf",
            Some("Mesh7/Primitive0"),
            "unknown_label",
            "it has Mesh0/Primitive0",
        ),
        (
            "mesh",
            "fox.gltf",
            Some("Mesh0"),
            "unknown_label",
            "it has Mesh0/Primitive0",
        ),
        ("clip", "fox.gltf", None, "unknown_label", clips),
        ("clip", "fox.gltf", Some("Scene0"), "unknown_label", clips),
        (
            "icon",
            "fox.gltf",
            Some("Texture0"),
            "unknown_label",
            "it has none",
        ),
        (
            "icon",
            "coin.ogg",
            Some("Texture0"),
            "wrong_asset_kind",
            "only a model",
        ),
    ];
    for (field, path, label, code, words) in cases {
        let found = project(&format!("{field}: (path: {path:?}, label: {label:?})"))
            .session
            .check();
        assert!(
            found.len() == 1 && found[0].code == code && found[0].message.contains(words),
            "{found:?}"
        );

        let value = label.map_or(json!(path), |label| json!({ "path": path, "label": label }));
        let mut project = project("");
        let set =
            json!({ "entities": ["a"], "component": "Enemy", "field": field, "value": value });
        assert!(project.refused("field.set", set, code).contains(words));
        project.refused(
            "entity.create",
            json!({ "name": "B", "components": { "Enemy": { field: value } } }),
            code,
        );
    }
}

#[test]
fn a_part_that_fits_is_taken_and_an_old_misfit_stops_no_other_edit() {
    let mut project = project(r#"mesh: "coin.ogg""#);
    project.set(
        "a",
        "Enemy",
        "clip",
        json!({ "path": "fox.gltf", "label": "Animation1" }),
    );
    project.set(
        "a",
        "Enemy",
        "mesh",
        json!({ "path": "fox.gltf", "label": "Mesh0/Primitive0" }),
    );
    assert_eq!(project.codes(), [""; 0]);
}
