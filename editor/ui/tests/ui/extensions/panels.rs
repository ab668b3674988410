//! Panels, actions and inspectors.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::{Value as Json, json};

use super::{
    choose, count, history, open,
    site::{Site, registering},
};
use crate::{user::User, viewport::rig::at};

/// A probe with a command `take`, and these parts.
fn probe(parts: &[(&str, Json)]) -> Site {
    let site = Site::new();
    let take = (
        "command",
        json!({"name": "a.take", "arguments": [{"name": "value", "type": "any"}]}),
    );
    site.add_in(
        "home/plugins",
        "a",
        &[],
        &[&registering(&[&[take], parts].concat())],
    );
    site.script("command.a.take", "null");
    site
}

fn take(value: impl Into<Json>) -> Json {
    json!({"command": "take", "args": {"value": value.into()}})
}

fn text(text: &str) -> Json {
    json!({"type": "text", "text": text})
}

#[test]
fn switching_off_and_on_three_times_leaves_one_panel_and_undo_whole() {
    let site = Site::new();
    let mut rig = open(&site, &[]);
    choose(&mut rig, "Window", "Beacon tools");
    rig.window.click("Add Beacon");
    assert_eq!(json!(rig.selected()[0]), rig.dump()["entities"][0]["id"]);
    for _ in 0..3 {
        for (enabled, panels) in [(false, 0), (true, 1)] {
            rig.cx()
                .session
                .execute(
                    "plugin.enable",
                    json!({"plugin": "example.beacon", "enabled": enabled}),
                )
                .expect("a switch");
            rig.window.settle();
            assert_eq!(rig.window.query_all_by_label("Add Beacon").count(), panels);
            assert_eq!(count(&mut rig), 1);
        }
    }
    rig.window.click("Add Beacon");
    assert_eq!(history(&mut rig), ["Add Beacon"; 2]);
    rig.window.chord(Modifiers::COMMAND, Key::Z);
    rig.window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(count(&mut rig), 0);
}

#[test]
fn every_widget_is_drawn_and_runs_its_action() {
    let site = probe(&[(
        "panel",
        json!({"name": "all", "title": "Gallery", "dock": "window"}),
    )]);
    let field = |label, kind, value| json!({"type": "field", "label": label, "kind": kind, "value": value, "action": take("$value")});
    let button = |label, value| json!({"type": "button", "label": label, "action": take(value)});
    let members = json!([{"name": "rows", "type": "int"}, {"name": "filled", "type": "bool"}]);
    let tree = json!({"type": "column", "children": [
        {"type": "text", "text": "Level tools", "style": "heading"},
        {"type": "row", "children": [button("Here", "$document"), button("These", "$selection"),
            {"type": "button", "label": "Bake", "action": take(0), "disabled": "Nothing to bake"}]},
        {"type": "group", "title": "Settings", "children": [
            field("Turn", json!({"type": "float", "dimension": "angle"}), json!(0)),
            field("Mode", json!({"type": "choice", "options": ["fast", "fine"]}), json!("fast")),
            field("Tint", json!({"type": "color"}), Json::Null),
            field("Image", json!({"type": "asset", "of": "image"}), json!("rock.png")),
            field("Grid", json!({"type": "struct", "members": members}), json!({"rows": 2, "filled": false})),
        ]},
        {"type": "separator"},
        {"type": "list", "items": ["Oak", "Pine"], "selected": 0, "action": take("$value")},
        {"type": "table", "columns": ["Layer", "Tiles"], "rows": [[text("Ground"), text("120")], [text("Trees"), button("Count", "trees")]]},
        {"type": "progress", "fraction": 0.4, "text": "Baking"},
    ]});
    site.script("panel.all", tree);
    let mut rig = open(&site, &[at("rock", "Sprite", [0.0; 3])]);
    rig.select(&["rock"]);
    choose(&mut rig, "Window", "Gallery");
    let taken = || site.heard("command.a.take")["value"].take();

    for (label, value) in [
        ("Here", json!("main.scene.ron")),
        ("These", json!(["rock"])),
        ("Pine", json!(1)),
        ("Count", json!("trees")),
        ("Bake", json!("trees")),
        ("Filled", json!({"rows": 2, "filled": true})),
    ] {
        rig.window.click(label);
        assert_eq!(taken(), value, "{label}");
    }
    rig.window.enter("Turn", "180");
    assert!((taken().as_f64().expect("radians") - std::f64::consts::PI).abs() < 1e-6);
    choose(&mut rig, "Mode", "Fine");
    assert_eq!(taken(), "fine");
    assert!(
        ["Tint", "Image", "Ground", "Baking"]
            .iter()
            .all(|label| rig.window.shows(label))
    );
}

#[test]
fn an_item_is_in_its_menu_on_the_toolbar_and_on_its_keys_until_the_extension_stops() {
    let item = |label, shortcut| json!({"label": label, "action": take(label), "menu": "Tools", "shortcut": shortcut});
    let mut button = item("Bake lights", "Ctrl+Alt+L");
    button["toolbar"] = "paint-brush".into();
    let site = probe(&[("item", button), ("item", item("Greedy", "Ctrl+Z"))]);
    let mut rig = open(&site, &[]);
    let taken = || site.heard("command.a.take")["value"].take();
    rig.window.click("Bake lights");
    assert_eq!(taken(), "Bake lights");
    choose(&mut rig, "Tools", "Greedy");
    assert_eq!(taken(), "Greedy");
    rig.window
        .chord(Modifiers::COMMAND | Modifiers::ALT, Key::L);
    rig.window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(taken(), "Bake lights", "the editor keeps its own shortcut");

    rig.cx()
        .session
        .execute("a.panic", json!({}))
        .expect_err("a panic");
    rig.window.settle();
    assert!(!rig.window.shows("Bake lights") && !rig.window.shows("Tools"));
}

#[test]
fn the_beacon_inspector_adds_to_the_rows_and_a_scrub_is_one_undo_step() {
    let site = Site::new();
    let mut rig = open(&site, &[at("tower", "Beacon", [0.0; 3])]);
    rig.select(&["tower"]);
    assert!(rig.window.shows("Speed"));
    rig.window.click("Fast");
    assert_eq!(
        rig.dump()["entities"][0]["components"]["Beacon"]["speed"]
            .as_f64()
            .map(|speed| speed as f32),
        Some(std::f32::consts::TAU)
    );
    rig.window.drag_by("Turns a minute", vec2(-60.0, 0.0));
    assert_eq!(history(&mut rig), ["Set beacon speed", "Turns a minute"]);
}

#[test]
fn an_inspector_replaces_a_component_or_a_field_type_and_can_reuse_its_rows() {
    let site = probe(&[
        ("inspector", json!({"name": "whole", "replace": "Beacon"})),
        ("inspector", json!({"name": "pulse", "field_type": "Pulse"})),
    ]);
    let own = |component, field| json!({"type": "component_field", "component": component, "field": field});
    site.script("inspector.whole", own("Beacon", "range"));
    site.script(
        "inspector.pulse",
        json!({"type": "column", "children": [text("Throb"), own("Siren", "pulse")]}),
    );
    let mut rig = open(
        &site,
        &[
            at("tower", "Beacon", [0.0; 3]),
            at("horn", "Siren", [0.0; 3]),
        ],
    );
    rig.select(&["tower"]);
    assert!(!rig.window.shows("Speed"));
    rig.window.enter("Range", "9");
    rig.window.settle();
    assert_eq!(site.heard("inspector.whole")["value"]["range"], 9.0);

    rig.select(&["horn"]);
    assert!(
        ["Loudness", "Throb", "Off"]
            .iter()
            .all(|label| rig.window.shows(label))
    );
    let subject = json!({"document": "main.scene.ron", "entities": ["horn"], "component": "Siren", "field": "pulse", "value": {"on": 0.0, "off": 0.0}});
    assert_eq!(site.heard("inspector.pulse"), subject);

    site.script("inspector.whole", "{");
    rig.select(&["tower"]);
    assert!(
        rig.window.shows("Speed"),
        "a broken replacement gives the rows back"
    );
}

#[test]
fn a_rebuilt_library_is_reloaded_with_its_panel_open_and_validators_report() {
    let site = probe(&[]);
    site.script("panel.panel", text("Before"));
    let mut rig = open(&site, &[]);
    rig.execute("entity.create", json!({"name": "Lamp", "id": "lamp"}));
    choose(&mut rig, "Window", "Probe");
    site.script("panel.panel", text("After"));
    rig.window.settle();
    assert!(
        rig.window.shows("Before"),
        "a panel is not asked in every frame"
    );

    site.add_in(
        "home/plugins",
        "a",
        &[],
        &[&registering(&[("validator", json!({"name": "light"}))])],
    );
    rig.window.wait_until(|window| window.shows("After"));
    rig.window.wait_until(|window| {
        window
            .state()
            .context()
            .unwrap()
            .problems
            .all()
            .any(|problem| problem.message == "too dark (a)")
    });
    rig.window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(count(&mut rig), 0);
}
