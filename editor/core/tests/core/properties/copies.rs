//! A property's file, copied by another program.

use serde_json::json;

use crate::support::Fixture;

/// An entity that takes `hp: 4` from a property in this file.
fn project(file: &str) -> Fixture {
    let mut project = Fixture::with(r#""orc": (), "troll": (),"#);
    project.ok(
        "property.create",
        json!({"file": file, "name": "heavy", "parent": "Enemy"}),
    );
    project.ok(
        "property.set",
        json!({"property": "heavy", "field": "hp", "value": 4}),
    );
    project.ok(
        "property.assign",
        json!({"entities": ["orc"], "property": "heavy"}),
    );
    project.saved();
    project
}

#[test]
fn a_file_that_is_only_moved_keeps_its_identity() {
    let mut project = project("heavy.prop.ron");
    let text = project.read("heavy.prop.ron");
    std::fs::rename(project.file("heavy.prop.ron"), project.file("big.prop.ron")).unwrap();
    assert_eq!(project.get("orc", "Enemy")["hp"], 4);
    assert_eq!(project.read("big.prop.ron"), text);
}

#[test]
fn users_stay_on_a_manual_property_whose_copy_has_yet_to_be_renamed() {
    let manual = |hp| {
        format!(
            r#"Property(name: "heavy", manual: true, parent_name: "Enemy", values: (hp: {hp}))"#
        )
    };
    let mut project = Fixture::new(&[
        ("heavy.prop.ron", &manual(4)),
        ("heavy copy.prop.ron", &manual(9)),
    ]);
    project.write(
        "main.scene.ron",
        &crate::support::scene(r#""orc": (properties: {"Enemy": "heavy"}),"#),
    );
    assert_eq!(project.get("orc", "Enemy")["hp"], 4);
    assert_eq!(project.codes(), ["duplicate_name"; 2]);
}

#[test]
fn users_stay_on_the_original_and_the_copy_gets_its_own_identity() {
    for (original, copy, while_open) in [
        ("heavy.prop.ron", "heavy copy.prop.ron", false),
        ("heavy.prop.ron", "Copy of heavy.prop.ron", false),
        ("heavy.prop.ron", "big.prop.ron", false),
        ("heavy copy.prop.ron", "heavy.prop.ron", true),
    ] {
        let mut project = project(original);
        let text = project.read(original);
        project.write(copy, &text.replace("hp: 4", "hp: 9 /* changed */"));
        if !while_open {
            project.reopen();
        }
        assert_eq!(project.get("orc", "Enemy")["hp"], 4, "{copy}");
        project.ok(
            "property.assign",
            json!({"entities": ["troll"], "property": copy}),
        );
        project.saved();
        project.reopen();
        let hp = ["orc", "troll"].map(|id| project.get(id, "Enemy")["hp"].take());
        assert_eq!((hp, project.codes()), ([4, 9].map(Into::into), vec![]));
        assert!(project.read(original) == text && project.read(copy).contains("/* changed */"));
    }
}

#[test]
fn a_check_tells_a_copy_apart_and_leaves_its_file() {
    let project = project("heavy.prop.ron");
    let copy = project.read("heavy.prop.ron").replace("hp: 4", "hp: 9");
    project.write("heavy copy.prop.ron", &copy);
    let mut reader = dunlin_core::Session::open_to_read(project.session.project().root()).unwrap();
    assert_eq!(reader.check(), []);
    assert_eq!(project.read("heavy copy.prop.ron"), copy);
}
