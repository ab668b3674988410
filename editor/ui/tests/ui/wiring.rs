//! Wiring in the inspector and the graph, and the project's modules and resources.

use egui::{Key, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable as _;
use serde_json::json;

use crate::{
    desk::{AtDesk, Desk, MAIN, desk, scene},
    user::User,
};

const PARTS: &str = r#"
    "plate": (name: "Plate", order: "a", components: {"Not": ()}),
    "hold": (name: "Hold", order: "b", components: {"Timer": (mode: Hold)},
        connections: {"Timer.input": (entity: "plate", output: "Not.output")}),
    "door": (name: "Door", order: "c", components: {"Mover": ()}),
"#;

fn parts() -> Desk {
    desk(&[(MAIN, &scene(PARTS))])
}

fn wires(desk: &mut Desk) -> Vec<String> {
    let listed = desk.exec("connection.list", json!({}));
    let wires = listed["connections"].as_array().expect("a list").iter();
    let text = wires.map(|wire| {
        let end = |end: &str| format!("{}.{}", wire[end]["entity"], wire[end]["field"]);
        let arrow = if wire["delayed"] == true { "~" } else { ">" };
        format!("{}{arrow}{}", end("from"), end("to")).replace('"', "")
    });
    text.collect()
}

fn pick(desk: &mut Desk, words: &str) {
    desk.write(words);
    desk.press(Key::Enter);
}

#[test]
fn the_inspector_connects_delays_and_disconnects() {
    let mut desk = parts();
    desk.click("Door");
    assert!(desk.shows("Managed by the module Movers"));
    desk.click("Connect Active");
    pick(&mut desk, "Hold Output");
    assert_eq!(
        wires(&mut desk),
        ["hold.output>door.active", "plate.output>hold.input"]
    );

    desk.click("Connect Arrived");
    pick(&mut desk, "Plate Input");
    assert!(desk.mentions("form a cycle"));
    desk.click("Delay it by a frame");
    assert_eq!(wires(&mut desk)[2], "door.arrived~plate.input");
    desk.click("Disconnect Plate · Input");
    desk.click("Delay by a frame");
    assert_eq!(
        wires(&mut desk),
        ["hold.output~door.active", "plate.output>hold.input"]
    );
    desk.click("from Hold · Output");
    assert_eq!(desk.selected(), ["hold"]);
}

/// Where the socket beside a pin's label is.
fn socket(desk: &Desk, label: &str, output: bool) -> Pos2 {
    let rect = desk.get_by_label(label).rect();
    if output {
        rect.right_center() + vec2(10.0, 0.0)
    } else {
        rect.left_center() - vec2(10.0, 0.0)
    }
}

fn drag(desk: &mut Desk, from: Pos2, to: Pos2) {
    desk.button_at(from, PointerButton::Primary, true);
    for step in 1..=4_u8 {
        desk.send(egui::Event::PointerMoved(
            from.lerp(to, f32::from(step) / 4.0),
        ));
    }
    desk.release(to);
}

#[test]
fn the_graph_connects_by_dragging_and_follows_undo() {
    let mut desk = parts();
    desk.cx().show_panel(dunlin_ui::panels::ids::CONNECTIONS);
    desk.run_steps(8);
    let (output, input) = (
        socket(&desk, "Output of Hold", true),
        socket(&desk, "Active of Door", false),
    );
    drag(&mut desk, output, input);
    assert_eq!(wires(&mut desk)[0], "hold.output>door.active");
    desk.act("edit.undo");
    assert_eq!(wires(&mut desk).len(), 1);

    let speed = socket(&desk, "Speed of Door", false);
    drag(&mut desk, output, speed);
    assert!(desk.mentions("gives Bool"));
    let progress = socket(&desk, "Progress of Door", true);
    drag(&mut desk, progress, progress + vec2(150.0, 20.0));
    pick(&mut desk, "Door Scale y");
    assert_eq!(wires(&mut desk)[0], "door.progress>door.scale.y");

    let input = socket(&desk, "Input of Hold", false);
    desk.button_at(input, PointerButton::Secondary, true);
    desk.button_at(input, PointerButton::Secondary, false);
    assert_eq!(wires(&mut desk).len(), 1);
    desk.click("Add a part");
    desk.click("Counter");
    assert!(desk.shows("Counter of Counter"));
}

#[test]
fn the_inspector_edits_the_projects_modules_and_resources() {
    let mut desk = parts();
    desk.act("project.resources");
    desk.enter("Brightness", "300");
    assert!(desk.read("../dunlin.ron").contains("brightness: 300.0"));
    desk.click("Reset Brightness");
    assert!(!desk.read("../dunlin.ron").contains("brightness"));
    desk.get_by_label("Movers").scroll_to_me();
    desk.run_steps(30);
    desk.click("Movers");
    desk.click("Door");
    assert!(desk.shows("Managed by the module Movers, which dunlin.ron switches off"));
}
