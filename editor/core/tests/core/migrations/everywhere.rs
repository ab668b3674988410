//! Migrations reach a value wherever it is stored, and however it was written.

use dunlin_core::{
    disk,
    scaffold::{Template, new_project},
};
use dunlin_data::merge::{Conflict, Sides};
use serde_json::json;

use super::{ENEMY, RENAMED, versioned};
use crate::support::{Fixture, MAIN, SCHEMA, scene};

const SCALE: &str = r#"(to: 2, changes: [Scale(field: "speed", by: 10.0)])"#;

#[test]
fn values_that_were_typed_with_no_version_are_migrated_once() {
    let main = r#""own": (components: {"Enemy": (speed: 2)}), "user": (properties: {"Enemy": "quick"}),
        "orc": (prefab: "orc.scene.ron", overrides: {"pet": (components: {"Enemy": (speed: 4)})}),"#;
    let orc = r#""root": (components: {"game::Enemy": (speed: 3)}), "pet": (parent: "root"),"#;
    let quick =
        r#"Property(name: "quick", manual: true, parent_name: "Enemy", values: (speed: 5))"#;
    let mut project = Fixture::new(&[
        (MAIN, &scene(main)),
        ("orc.scene.ron", &scene(orc)),
        ("quick.prop.ron", quick),
    ]);
    let speeds = |project: &mut Fixture| {
        ["own", "orc", "orc/pet", "user"].map(|id| project.get(id, "Enemy")["speed"].take())
    };
    project.rebuild(&[(ENEMY, &versioned(2, SCALE))]);
    assert_eq!(speeds(&mut project), [20.0, 30.0, 40.0, 50.0]);
    assert_eq!(project.codes(), ["assumed_version"; 4]);
    project.ok("project.migrate", json!({}));
    project.saved();
    project.reopen();
    assert_eq!(speeds(&mut project), [20.0, 30.0, 40.0, 50.0]);
    assert_eq!(project.codes(), [""; 0]);
    assert_eq!(
        project.ok("project.migrate", json!({}))["documents"],
        json!([])
    );
}

#[test]
fn both_sides_of_a_conflict_are_migrated_with_their_file() {
    let changes =
        r#"(to: 2, changes: [Move(from: "hp", to: "health"), Scale(field: "health", by: 10.0)])"#;
    let main = r#"Scene(types: {"Enemy": (key: "game::Enemy")},
        conflicts: [
            (at: (entities, "a", components, "Enemy", hp), ours: 1, theirs: 2, also: [
                (at: (entities, "b"), theirs: (components: {"Enemy": (hp: 3)})),
            ]),
        ],
        entities: {"a": (components: {"Enemy": (hp: 1, speed: 9)}), "c": (properties: {"Enemy": "tough"})})"#;
    let tough = r#"Property(name: "tough", manual: true, parent_name: "Enemy", type: (key: "game::Enemy"), values: (hp: 4),
        conflicts: [(at: (values, hp), ours: 4, theirs: 5)])"#;
    let mut project = Fixture::new(&[(MAIN, main), ("tough.prop.ron", tough)]);
    project.rebuild(&[RENAMED[0], RENAMED[1], (ENEMY, &versioned(2, changes))]);
    project.ok("project.migrate", json!({}));
    project.set("a", "Enemy", "speed", json!(8));
    project.saved();
    project.reopen();
    for document in [MAIN, "tough.prop.ron"] {
        project.ok(
            "document.resolve",
            json!({"document": document, "side": "theirs"}),
        );
    }
    let health = ["a", "b", "c"].map(|id| project.get(id, "Enemy")["health"].take());
    assert_eq!(
        (health, project.codes()),
        ([20, 30, 50].map(Into::into), vec![])
    );
    assert_eq!(project.get("a", "Enemy")["speed"], 8.0);
}

#[test]
fn a_starter_scene_records_which_types_it_means_and_their_versions() {
    for template in [Template::TwoD, Template::ThreeD] {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("game");
        new_project(&root, template, true).unwrap();
        let starter = std::fs::read_to_string(root.join("assets").join(MAIN)).unwrap();
        let typed = starter
            .replace(r#""Twirl": ()"#, r#""Twirl": (speed: 2)"#)
            .replace("\"Twirl\": (\n", "\"Twirl\": (speed: 2,\n");
        let schema = format!(
            r#"Schema(format: 1, components: [(path: "game::Twirl", version: 2, migrations: [{SCALE}]), (path: "game::FollowCamera", version: 1)], types: {{
                "game::FollowCamera": (shape: Struct([])),
                "game::Twirl": (shape: Struct([(name: "speed", type: F32), (name: "axis", type: Vector(F32, 3))])),
            }})"#
        );
        let mut project = Fixture::new(&[(MAIN, &typed), ("../dunlin.schema.ron", &schema)]);
        assert_eq!(project.get("gem", "Twirl")["speed"], 20.0);
        assert!(project.get("camera", "FollowCamera").is_null());
        assert_eq!(project.codes(), [""; 0]);
    }
}

#[test]
fn a_typed_edit_is_migrated_when_it_is_merged_with_a_migrated_file() {
    let typed = |more: &str| {
        scene(&format!(
            r#""a": (components: {{"Enemy": (speed: 2)}}), {more}"#
        ))
    };
    let mut project = Fixture::new(&[(MAIN, &typed("")), ("../base", &typed(""))]);
    project.write(
        "../theirs",
        &typed(r#""b": (components: {"Enemy": (speed: 3)}),"#),
    );
    project.rebuild(&[(ENEMY, &versioned(2, SCALE))]);
    project.ok("project.migrate", json!({}));
    project.saved();
    let files = Sides {
        base: "../base",
        ours: MAIN,
        theirs: "../theirs",
    }
    .map(|name| project.file(name));
    let conflicts = disk::merge_files(files.each_ref().map(|file| &**file), None).unwrap();
    let speeds = ["a", "b"].map(|id| project.get(id, "Enemy")["speed"].take());
    assert_eq!((conflicts.len(), speeds), (0, [20.0, 30.0].map(Into::into)));
}

#[test]
fn pasted_text_is_migrated() {
    let mut project = Fixture::with(r#""a": (components: {"Enemy": (speed: 2)}),"#);
    let copied = project.ok("entity.copy", json!({"entities": ["a"]}))["text"].take();
    let typed = project.read(MAIN);
    project.rebuild(&[(ENEMY, &versioned(2, SCALE))]);
    for text in [copied, typed.into()] {
        let id = project.ok("entity.paste", json!({"text": text}))["ids"][0].take();
        assert_eq!(project.get(id.as_str().unwrap(), "Enemy")["speed"], 20.0);
    }
}

#[test]
fn work_that_a_crash_left_is_migrated_as_it_is_recovered() {
    for file_is_migrated in [false, true] {
        let mut project = Fixture::with(
            r#""a": (components: {"Enemy": (speed: 2)}), "b": (components: {"Enemy": (speed: 4)}),"#,
        );
        project.set("a", "Enemy", "speed", json!(3));
        project.reopen();
        project.rebuild(&[(ENEMY, &versioned(2, SCALE))]);
        if file_is_migrated {
            project.ok("project.migrate", json!({}));
            project.saved();
        }
        project.ok("document.recover", json!({}));
        let speeds = ["a", "b"].map(|id| project.get(id, "Enemy")["speed"].take());
        assert_eq!(speeds, [30.0, 40.0]);
    }
}

const SETTINGS: &str = "../dunlin.ron";

/// Swaps in a schema where `Enemy` is a resource, whose version 2 scales its speed.
fn with_resource(project: &mut Fixture, version: u32) {
    let resource = versioned(version, if version == 2 { SCALE } else { "" });
    let resource = resource.replace("crate:", "resource: true, crate:");
    project.write("../dunlin.schema.ron", &SCHEMA.replace(ENEMY, &resource));
}

fn resource_speed(project: &mut Fixture) -> serde_json::Value {
    project.ok("resource.list", json!({}))["resources"]["Enemy"]["speed"].take()
}

#[test]
fn a_resource_is_migrated_whether_it_was_typed_or_set() {
    for typed in [true, false] {
        let mut project = Fixture::new(&[]);
        with_resource(&mut project, 1);
        let set = |field, value| json!({"resource": "Enemy", "field": field, "value": value});
        if typed {
            project.write(SETTINGS, r#"Project(resources: {"Enemy": (speed: 2)})"#);
        } else {
            project.ok("resource.set", set("speed", 2));
        }
        with_resource(&mut project, 2);
        assert_eq!(resource_speed(&mut project), 20.0);
        assert_eq!(
            project.codes(),
            Vec::from_iter(typed.then_some("assumed_version"))
        );
        if typed {
            let migrated = project.ok("project.migrate", json!({}));
            assert_eq!(migrated["documents"][0]["document"], "dunlin.ron");
            project.saved();
        } else {
            project.ok("resource.set", set("hp", 1));
        }
        project.reopen();
        assert!(project.read(SETTINGS).contains("speed: 20"));
        assert_eq!(
            (resource_speed(&mut project), project.codes()),
            (json!(20.0), vec![])
        );

        with_resource(&mut project, 1);
        project.refused("resource.set", set("hp", 3), "newer_version");
    }
}

#[test]
fn a_resource_stays_the_built_in_when_the_game_takes_its_name() {
    let mut project = Fixture::new(&[]);
    let set =
        |field, value| json!({"resource": "GlobalAmbientLight", "field": field, "value": value});
    project.ok("resource.set", set("brightness", 7));
    let resource = ENEMY.replace("crate:", "resource: true, crate:");
    project.rebuild(&[
        (ENEMY, &resource),
        ("game::Enemy", "game::GlobalAmbientLight"),
    ]);
    project.ok("resource.set", set("hp", 8));
    let listed = project.ok("resource.list", json!({}))["resources"].take();
    assert_eq!(listed["GlobalAmbientLight"]["hp"], 8);
    assert_eq!(
        listed["bevy_light::ambient_light::GlobalAmbientLight"]["brightness"],
        7.0
    );
}

#[test]
fn an_edit_of_a_resource_against_its_migration_is_a_conflict_with_both_versions() {
    let settings = |values: &str, version: u32| {
        format!(
            r#"Project(resources: {{"Enemy": ({values})}}, types: {{"Enemy": (key: "game::Enemy", version: {version})}})"#
        )
    };
    let mut project = Fixture::new(&[
        (SETTINGS, &settings("hp: 1", 2)),
        ("../base", &settings("hp: 1", 1)),
    ]);
    project.write("../theirs", &settings("hp: 1, speed: 3", 1));
    with_resource(&mut project, 2);
    let files = Sides {
        base: "../base",
        ours: SETTINGS,
        theirs: "../theirs",
    }
    .map(|name| project.file(name));
    let conflicts = disk::merge_files(files.each_ref().map(|file| &**file), None).unwrap();
    let merged = project.read(SETTINGS).parse().unwrap();
    let listed = Conflict::listed_in(&merged).unwrap();
    let parts = listed.iter().flat_map(Conflict::parts);
    let theirs = parts.map(|part| part.theirs.as_ref().unwrap().to_string());
    assert_eq!(
        (conflicts.len(), Vec::from_iter(theirs).join(" ")),
        (
            1,
            r#"(hp: 1, speed: 3) (key: "game::Enemy", version: 1)"#.into()
        )
    );
}
