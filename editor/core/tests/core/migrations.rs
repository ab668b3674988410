//! Stored values while the code changes.

mod everywhere;

use dunlin_core::ImpactKind;
use serde_json::json;

use crate::support::{Fixture, MAIN, scene};

const ENEMY: &str = r#"(path: "game::Enemy", crate: "game", version: 1)"#;
const RENAMED: [(&str, &str); 2] = [
    (r#"(name: "hp","#, r#"(name: "health","#),
    ("(hp: 10,", "(health: 10,"),
];

/// `hp` is stored on an entity, in a prefab, in an override and in a property.
fn project() -> Fixture {
    let mut project = Fixture::new(&[(
        "orc.scene.ron",
        &scene(
            r#""root": (components: {"Enemy": ()}), "pet": (parent: "root", components: {"Enemy": ()}),"#,
        ),
    )]);
    project.set_in("orc.scene.ron", "root", "Enemy", "hp", json!(1));
    project.ok(
        "prefab.instantiate",
        json!({"prefab": "orc.scene.ron", "id": "orc"}),
    );
    project.set("orc/pet", "Enemy", "hp", json!(2));
    project.ok(
        "entity.create",
        json!({"id": "own", "name": "", "components": {"Enemy": {"hp": 3}}}),
    );
    project.ok("entity.create", json!({"id": "user", "name": ""}));
    project.ok(
        "property.create",
        json!({"file": "heavy.prop.ron", "name": "heavy", "parent": "Enemy"}),
    );
    project.ok(
        "property.set",
        json!({"property": "heavy", "field": "hp", "value": 4}),
    );
    project.ok(
        "property.assign",
        json!({"entities": ["user"], "property": "heavy"}),
    );
    project.saved();
    project
}

fn all(project: &mut Fixture, component: &str, field: &str) -> serde_json::Value {
    ["orc", "orc/pet", "own", "user"]
        .map(|id| project.get(id, component)[field].take())
        .into_iter()
        .collect()
}

fn versioned(version: u32, migrations: &str) -> String {
    format!(
        r#"(path: "game::Enemy", crate: "game", version: {version}, migrations: [{migrations}])"#
    )
}

#[test]
fn a_migration_reaches_every_stored_value() {
    let mut project = project();
    let original = project.read(MAIN);
    project.rebuild(&[
        RENAMED[0],
        RENAMED[1],
        (
            ENEMY,
            &versioned(2, r#"(to: 2, changes: [Move(from: "hp", to: "health")])"#),
        ),
    ]);
    assert_eq!(
        (all(&mut project, "Enemy", "health"), project.codes()),
        (json!([1, 2, 3, 4]), vec![])
    );

    project.ok("entity.rename", json!({"entity": "own", "name": "x"}));
    assert!(project.saved().contains("version: 2") && !project.read(MAIN).contains("hp"));
    project.undo();
    assert_eq!(project.saved(), original);

    let listed = project.ok("project.migrate", json!({"dry_run": true}));
    assert_eq!(
        (
            listed["documents"].as_array().unwrap().len(),
            project.saved()
        ),
        (3, original)
    );
    project.ok("project.migrate", json!({}));
    project.saved();
    project.reopen();
    assert!(
        [MAIN, "orc.scene.ron", "heavy.prop.ron"]
            .iter()
            .all(|file| !project.read(file).contains("hp"))
    );
    assert_eq!(all(&mut project, "Enemy", "health"), json!([1, 2, 3, 4]));
    assert_eq!(
        project.ok("project.migrate", json!({}))["documents"],
        json!([])
    );
}

#[test]
fn a_former_name_needs_no_version() {
    let mut project = project();
    project.rebuild(&[
        (RENAMED[0].0, r#"(name: "health", former: ["hp"],"#),
        RENAMED[1],
    ]);
    assert_eq!(
        (all(&mut project, "Enemy", "health"), project.codes()),
        (json!([1, 2, 3, 4]), vec![])
    );
    project.ok("project.migrate", json!({}));
    project.rebuild(&RENAMED);
    assert_eq!(all(&mut project, "Enemy", "health"), json!([1, 2, 3, 4]));
}

#[test]
fn without_a_migration_the_old_field_is_kept_and_can_be_carried_over() {
    let mut project = project();
    let old = project.session.schema().clone();
    project.rebuild(&RENAMED);
    assert_eq!(project.codes(), ["unknown_field"; 4]);
    let impact = project.session.impact_since(&old);
    let vanished = ImpactKind::FieldVanished {
        field: "hp".parse().unwrap(),
        heirs: vec!["health".parse().unwrap()],
    };
    assert!(
        matches!(impact.as_slice(), [only] if only.kind == vanished && only.values == 4),
        "{impact:?}"
    );
    project.ok(
        "field.carry",
        json!({"component": "Enemy", "from": "hp", "to": "health"}),
    );
    assert_eq!(
        (all(&mut project, "Enemy", "health"), project.codes()),
        (json!([1, 2, 3, 4]), vec![])
    );
    project.undo();
    assert_eq!(project.codes(), ["unknown_field"; 4]);
}

#[test]
fn a_type_is_followed_to_another_module_and_by_its_key_to_another_name() {
    let mut project = project();
    project.rebuild(&[("game::Enemy", "game::actors::Enemy")]);
    assert_eq!(
        (all(&mut project, "Enemy", "hp"), project.codes()),
        (json!([1, 2, 3, 4]), vec![])
    );

    let keyed = ENEMY.replace(
        "crate:",
        r#"key: "7b0c5a52-3f0e-4a53-9d4e-0d1f3a5c7e91", crate:"#,
    );
    project.rebuild(&[(ENEMY, &keyed)]);
    project.ok("project.migrate", json!({}));
    project.rebuild(&[(ENEMY, &keyed), ("game::Enemy", "foes::Foe")]);
    assert_eq!(
        (all(&mut project, "Foe", "hp"), project.codes()),
        (json!([1, 2, 3, 4]), vec![])
    );
    project.set("own", "Foe", "hp", json!(9));
    assert_eq!(project.get("own", "Foe")["hp"], 9);
}

#[test]
fn an_old_default_is_filled_in_only_where_nothing_is_inherited() {
    let mut project = project();
    project.set_in("orc.scene.ron", "pet", "Enemy", "speed", json!(6));
    project.rebuild(&[
        ("speed: 1.0)", "speed: 2.0)"),
        (
            ENEMY,
            &versioned(2, r#"(to: 2, changes: [Fill(field: "speed", value: 1.0)])"#),
        ),
    ]);
    assert_eq!(
        all(&mut project, "Enemy", "speed"),
        json!([1.0, 6.0, 1.0, 1.0])
    );
    project.ok("project.migrate", json!({}));
    assert_eq!(
        all(&mut project, "Enemy", "speed"),
        json!([1.0, 6.0, 1.0, 1.0])
    );
}

#[test]
fn a_missing_or_older_type_loses_nothing() {
    let mut project = project();
    project.rebuild(&[(ENEMY, &versioned(2, "(to: 2, changes: [])"))]);
    project.ok("project.migrate", json!({}));
    project.saved();
    for (replacement, code, cause) in [
        (ENEMY, "newer_version", "version 2"),
        (
            r#"(path: "game::Other", version: 1)"#,
            "unknown_component",
            "the crate game",
        ),
    ] {
        project.rebuild(&[(ENEMY, replacement)]);
        let found = project.session.check();
        assert!(
            found
                .iter()
                .any(|problem| problem.code == code && problem.message.contains(cause)),
            "{found:?}"
        );
        project.refused(
            "field.set",
            json!({"entities": ["own"], "component": "Enemy", "field": "hp", "value": 1}),
            code,
        );
        project.ok("entity.duplicate", json!({"entities": ["own", "orc"]}));
        project.saved();
    }
    project.rebuild(&[(ENEMY, &versioned(2, "(to: 2, changes: [])"))]);
    assert_eq!(
        (all(&mut project, "Enemy", "hp"), project.codes()),
        (json!([1, 2, 3, 4]), vec![])
    );
}

#[test]
fn older_code_with_the_type_in_another_module_migrates_nothing_away() {
    let mut project = project();
    let newer = versioned(2, "(to: 2, changes: [])");
    let later = [(ENEMY, &*newer), ("game::Enemy", "game::foes::Enemy")];
    project.rebuild(&later);
    project.ok("project.migrate", json!({}));
    project.saved();
    let stored = project.read("heavy.prop.ron");

    project.rebuild(&[]);
    let migrated = project.ok("project.migrate", json!({}));
    assert_eq!(migrated["documents"], json!([]));
    project.saved();
    assert_eq!(project.read("heavy.prop.ron"), stored);

    project.rebuild(&later);
    assert_eq!(all(&mut project, "Enemy", "hp"), json!([1, 2, 3, 4]));
}

#[test]
fn two_types_with_one_short_name_both_stay_usable() {
    let mut project = project();
    project.rebuild(&[("game::Health", "other::Enemy")]);
    project.refused(
        "component.add",
        json!({"entities": ["own"], "component": "Enemy"}),
        "ambiguous_component",
    );
    project.ok(
        "component.add",
        json!({"entities": ["own"], "component": "other::Enemy"}),
    );
    project.saved();
    project.reopen();
    assert_eq!(
        (
            project.get("own", "game::Enemy")["hp"].take(),
            project.get("own", "other::Enemy")
        ),
        (json!(3), json!(100.0))
    );
}

#[test]
fn two_types_with_one_key_are_both_named() {
    let mut project = Fixture::new(&[]);
    project.write("../dunlin.schema.ron", r#"Schema(format: 1, components: [(path: "a::A", key: "k", version: 1), (path: "b::B", key: "k", version: 1)])"#);
    project.reopen();
    assert!(project.session.check()[0].message.contains("a::A and b::B"));
}
