//! Fields of every type, from a request to the file and back.

use dunlin_data::json;
use serde_json::json;

use crate::support::{Fixture, MAIN};

fn everything() -> Fixture {
    Fixture::with(
        r#""e": (components: {"Everything": (), "Health": (), "Mode": (), "Enemy": ()}),"#,
    )
}

#[test]
fn every_kind_of_field_survives_the_file() {
    let text = r#"{"flag":true,"byte":255,"long":-9223372036854775808,"wide":340282366920938463463374607431768211455,"single":0.1,"double":0.30000000000000004,"letter":"ß","text":"a \"b\"\n\\ 語","cell":[-1,2],"maybe":null,"points":[[1.0,2.5]],"pair":[7,"x"],"three":[1,2,3],"tags":["a","b"],"prices":{"gold coin":3},"by_level":{"2":{"power":5,"reach":2.0}},"mode":{"Timed":{"delay":0.25,"repeat":true}},"stats":{"power":-4,"reach":1e-5},"waves":[{"power":1,"reach":2.0}]}"#;
    let value = json::parse(text).unwrap();
    let mut project = everything();
    project.set("e", "Everything", "", value.clone());
    ron::from_str::<ron::Value>(&project.saved()).unwrap();
    project.reopen();
    assert_eq!(project.get("e", "Everything"), value);
    assert!(
        json::print(&project.get("e", "Everything"))
            .contains(":340282366920938463463374607431768211455,")
    );
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn a_path_reaches_into_any_container() {
    let cases = [
        ("cell.y", json!(4), "cell", json!([0, 4])),
        ("pair.1", json!("x"), "pair", json!([0, "x"])),
        ("three[2]", json!(9), "three", json!([0, 0, 9])),
        ("points[0]", json!([1, 2]), "points", json!([[1.0, 2.0]])),
        ("points[0].y", json!(5), "points", json!([[1.0, 5.0]])),
        ("prices[\"a.b\"]", json!(2), "prices", json!({"a.b": 2})),
        (
            "by_level[3].power",
            json!(8),
            "by_level",
            json!({"3": {"power": 8, "reach": 2.0}}),
        ),
        (
            "mode.Timed.repeat",
            json!(true),
            "mode",
            json!({"Timed": {"delay": 1.5, "repeat": true}}),
        ),
        (
            "mode.delay",
            json!(3),
            "mode",
            json!({"Timed": {"delay": 3.0, "repeat": true}}),
        ),
        ("mode", json!({"Locked": 2}), "mode", json!({"Locked": 2})),
        ("mode.0", json!(3), "mode", json!({"Locked": 3})),
        ("mode", json!("Open"), "mode", json!("Open")),
        (
            "stats",
            json!({"reach": 9}),
            "stats",
            json!({"power": 1, "reach": 9.0}),
        ),
        ("tags", json!(["b", "a", "b"]), "tags", json!(["a", "b"])),
        ("single", json!("inf"), "single", json!("inf")),
    ];
    let mut project = everything();
    for (path, value, field, expected) in cases {
        project.set("e", "Everything", path, value);
        project.saved();
        project.reopen();
        assert_eq!(project.get("e", "Everything")[field], expected, "{path}");
    }
}

#[test]
fn a_whole_component_can_be_a_number_or_a_variant() {
    let mut project = everything();
    assert_eq!(
        (project.get("e", "Health"), project.get("e", "Mode")),
        (json!(100.0), json!("Open"))
    );
    for (field, value) in [
        ("0", json!(5.0)),
        ("", json!(6.0)),
        ("", json!([7.0])),
        ("", json!({"0": 8.0})),
    ] {
        project.set("e", "Health", field, value);
    }
    project.set("e", "Mode", "", json!({"Locked": 2}));
    let text = project.saved();
    assert!(
        text.contains(r#""Health": (8.0)"#) && text.contains(r#""Mode": Locked(2)"#),
        "{text}"
    );
    project.ok(
        "field.revert",
        json!({"entities": ["e"], "component": "Mode", "field": ""}),
    );
    assert_eq!(project.get("e", "Mode"), json!("Open"));
}

#[test]
fn a_value_that_does_not_fit_is_refused_with_its_cause() {
    let cases = [
        (
            "Enemy",
            "speed",
            json!("far"),
            "type_mismatch",
            r#"Enemy.speed takes a number, not "far""#,
        ),
        (
            "Enemy",
            "sped",
            json!(1),
            "unknown_field",
            r#"did you mean "speed"?"#,
        ),
        ("Enemy", "aim", json!(0.2), "out_of_range", "at most 0.1"),
        (
            "Enemy",
            "kills",
            json!(1),
            "read_only",
            "Enemy.kills is read-only",
        ),
        (
            "Enemy",
            "icon",
            json!("../a.png"),
            "type_mismatch",
            "outside assets/",
        ),
        ("Enemy", "icon", json!("a.ogg"), "type_mismatch", ".png"),
        (
            "enemy",
            "hp",
            json!(1),
            "unknown_component",
            r#"did you mean "Enemy"?"#,
        ),
        (
            "Link",
            "near",
            json!(null),
            "missing_component",
            "has no Link",
        ),
        (
            "Everything",
            "byte",
            json!(256),
            "out_of_range",
            "from 0 to 255",
        ),
        (
            "Everything",
            "byte",
            json!(1.5),
            "type_mismatch",
            "a whole number",
        ),
        (
            "Everything",
            "single",
            json!(1e39),
            "out_of_range",
            "too large",
        ),
        (
            "Everything",
            "single",
            json!(null),
            "type_mismatch",
            "a number",
        ),
        (
            "Everything",
            "cell",
            json!([1, 2, 3]),
            "type_mismatch",
            "2 numbers",
        ),
        (
            "Everything",
            "three",
            json!([1]),
            "type_mismatch",
            "3 items",
        ),
        (
            "Everything",
            "points[4].x",
            json!(1),
            "no_such_item",
            "0 items",
        ),
        (
            "Everything",
            "mode",
            json!("open"),
            "unknown_variant",
            r#"did you mean "Open"?"#,
        ),
        (
            "Everything",
            "waves",
            json!([{"powr": 1}]),
            "unknown_field",
            "Everything.waves[0].powr",
        ),
    ];
    let mut project = everything();
    for (component, field, value, code, cause) in cases {
        let message = project.refused(
            "field.set",
            json!({"entities": ["e"], "component": component, "field": field, "value": value}),
            code,
        );
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(
        project.ok("document.status", json!({})),
        json!({"revision": 0, "dirty": false, "recoverable": false})
    );
    project.set("e", "Enemy", "aim", json!(0.1));
}

#[test]
fn none_is_stored_over_a_default_of_some() {
    let mut project = everything();
    project.set("e", "Everything", "maybe", json!(null));
    project.saved();
    project.reopen();
    assert_eq!(project.get("e", "Everything")["maybe"], json!(null));
}

#[test]
fn floats_keep_their_bits_in_the_shortest_spelling() {
    let mut project = Fixture::with(r#""e": (components: {"Transform": ()}),"#);
    project.set(
        "e",
        "Transform",
        "translation",
        json!([0.1, 1e-5, 12345678.0]),
    );
    let first = project.saved();
    assert!(first.contains("(0.1, 1e-5, 12345678.0)"), "{first}");
    for round in 0..10 {
        project.reopen();
        let read = project.get("e", "Transform")["translation"].take();
        assert_eq!(read, json!([0.1, 1e-5, 12345678.0]));
        project.set("e", "Transform", "translation", read);
        assert_eq!(project.saved(), first, "round {round}");
    }
}

#[test]
fn only_the_fields_that_were_set_are_stored() {
    let mut project = Fixture::with(r#""e": (components: {"Transform": ()}),"#);
    let stored = |project: &mut Fixture| project.saved().split_whitespace().collect::<String>();
    project.set("e", "Transform", "translation.y", json!(4));
    assert!(stored(&mut project).contains("translation:(y:4.0"));
    project.set("e", "Transform", "translation", json!([0, 4, 0]));
    assert!(stored(&mut project).contains("translation:(0.0,4.0,0.0)"));
    project.ok(
        "field.revert",
        json!({"entities": ["e"], "component": "Transform", "field": "translation.y"}),
    );
    assert!(
        stored(&mut project)
            .replace(",)", ")")
            .contains("translation:(x:0.0,z:0.0)")
    );
    project.set("e", "Transform", "rotation.y", json!(1));
    assert!(stored(&mut project).contains("rotation:(0.0,1.0,0.0,1.0)"));
}

#[test]
fn a_required_component_is_stored_only_once_it_is_edited() {
    let mut project = Fixture::with(r#""e": (components: {"Marker": ()}),"#);
    assert_eq!(project.dump()[0]["components"], json!({"Marker": {}}));
    let speed = project.ok(
        "field.get",
        json!({"entity": "e", "component": "Enemy", "field": "speed"}),
    );
    assert_eq!(
        speed,
        json!({"value": 7.0, "origin": "required", "from": "Marker"})
    );
    project.refused(
        "component.remove",
        json!({"entities": ["e"], "component": "Enemy"}),
        "required_component",
    );
    project.set("e", "Enemy", "hp", json!(3));
    assert_eq!(
        (
            project.get("e", "Enemy")["speed"].take(),
            project.get("e", "Enemy")["hp"].take()
        ),
        (json!(7.0), json!(3))
    );
    assert!(!project.saved().contains("speed"));
}

#[test]
fn what_is_not_understood_is_kept_and_reported() {
    let entities = r#"        // The way in.
        "door": (
            components: {
                "Door": (key: "red", mode: Locked(2)),
                "Enemy": (hp: "many", shield: 3),
                "Everything": (waves: [(power: 1, colour: Red)]),
                "Socket": (),
                "Transform": (),
            },
            layer: 2,
        ),"#;
    let mut project = Fixture::with(entities);
    let expected = [
        "unknown_component:7",
        "type_mismatch:8",
        "unknown_field:8",
        "unknown_field:9",
        "not_authorable:10",
        "unknown_key:13",
    ];
    let found: Vec<_> = project
        .problems()
        .iter()
        .map(|line| line.replace(&format!(" {MAIN}"), ""))
        .collect();
    assert_eq!(found, expected);

    project.set("door", "Transform", "translation.x", json!(1));
    project.set("door", "Enemy", "speed", json!(2));
    project.set("door", "Everything", "waves[0].power", json!(2));
    let text = project.saved();
    for kept in [
        "// The way in.",
        r#""Door": (key: "red", mode: Locked(2)),"#,
        r#"hp: "many""#,
        "shield: 3",
        "(power: 2, colour: Red)",
        "layer: 2",
    ] {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }

    for (component, field) in [
        ("Enemy", "hp"),
        ("Enemy", "shield"),
        ("Everything", "waves"),
    ] {
        project.ok(
            "field.revert",
            json!({"entities": ["door"], "component": component, "field": field}),
        );
    }
    for component in ["Door", "Socket"] {
        project.ok(
            "component.remove",
            json!({"entities": ["door"], "component": component}),
        );
    }
    assert_eq!(project.codes(), ["unknown_key"]);
}

#[test]
fn editing_one_field_changes_one_line() {
    let mut project = Fixture::new(&[]);
    for name in ["a", "b", "c"] {
        project.ok("entity.create", json!({"id": name, "name": name, "components": {"Enemy": {"hp": 1, "speed": 2}, "Transform": {}}}));
    }
    let before = project.saved();
    project.reopen();
    project.set("b", "Enemy", "speed", json!(3));
    let after = project.saved();
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(
        before
            .lines()
            .zip(after.lines())
            .filter(|(a, b)| a != b)
            .count(),
        1
    );
}
