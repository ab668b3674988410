//! Wiring in the inspector and the graph, and the project's modules and resources.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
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

#[test]
fn an_input_is_offered_the_outputs_of_its_own_entity_first() {
    let twins = r#"
        "first": (name: "Label", order: "a", components: {"ReadFlag": ()}),
        "second": (name: "Banner", order: "b", components: {"ReadFlag": (), "VisibilitySwitch": ()}),"#;
    let mut desk = desk(&[(MAIN, &scene(twins))]);
    desk.click("Banner");
    desk.click("Connect Visible");
    desk.press(Key::Enter);
    assert_eq!(wires(&mut desk), ["second.on>second.visible"]);
}

/// Where a label of the graph is on the screen. Its layer is the only one that is moved or scaled.
fn in_graph(desk: &Desk, label: &str, point: impl Fn(Rect) -> Pos2) -> Pos2 {
    let screen_from_graph = desk
        .ctx
        .memory(|memory| memory.to_global.values().next().copied());
    screen_from_graph.unwrap_or_default() * point(desk.get_by_label(label).rect())
}

fn output(desk: &Desk, label: &str) -> Pos2 {
    in_graph(desk, label, |rect| rect.right_center() + vec2(10.0, 0.0))
}

fn input(desk: &Desk, label: &str) -> Pos2 {
    in_graph(desk, label, |rect| rect.left_center() - vec2(10.0, 0.0))
}

fn right_click(desk: &mut Desk, at: Pos2) {
    desk.button_at(at, PointerButton::Secondary, true);
    desk.button_at(at, PointerButton::Secondary, false);
    desk.settle();
}

fn graph() -> Desk {
    let mut desk = parts();
    desk.cx().show_panel(dunlin_ui::panels::ids::CONNECTIONS);
    desk.run_steps(8);
    desk
}

fn drag(desk: &mut Desk, from: Pos2, to: Pos2) {
    desk.button_at(from, PointerButton::Primary, true);
    for step in 1..=4_u8 {
        desk.send(Event::PointerMoved(from.lerp(to, f32::from(step) / 4.0)));
    }
    desk.release(to);
}

#[test]
fn the_graph_connects_by_dragging_and_follows_undo() {
    let mut desk = graph();
    let (hold, active) = (
        output(&desk, "Output of Hold"),
        input(&desk, "Active of Door"),
    );
    drag(&mut desk, hold, active);
    assert_eq!(wires(&mut desk)[0], "hold.output>door.active");
    desk.act("edit.undo");
    assert_eq!(wires(&mut desk).len(), 1);

    let speed = input(&desk, "Speed of Door");
    drag(&mut desk, hold, speed);
    assert!(desk.mentions("gives Bool"));
    let progress = output(&desk, "Progress of Door");
    drag(&mut desk, progress, progress + vec2(50.0, 0.0));
    pick(&mut desk, "Door Scale y");
    assert_eq!(wires(&mut desk)[0], "door.progress>door.scale.y");

    let timer = input(&desk, "Input of Hold");
    right_click(&mut desk, timer);
    assert_eq!(wires(&mut desk).len(), 1);
}

#[test]
fn the_graph_moves_and_delays_a_wire_and_adds_a_part() {
    let mut desk = graph();
    let (timer, active) = (
        input(&desk, "Input of Hold"),
        input(&desk, "Active of Door"),
    );
    desk.send(Event::ModifiersChanged(Modifiers::COMMAND));
    drag(&mut desk, timer, active);
    desk.send(Event::ModifiersChanged(Modifiers::NONE));
    assert_eq!(wires(&mut desk), ["plate.output>door.active"]);
    desk.act("edit.undo");
    assert_eq!(wires(&mut desk), ["plate.output>hold.input"]);

    let header = in_graph(&desk, "Timer of Hold", |rect| rect.center());
    right_click(&mut desk, header);
    desk.click("Delay Input by a frame");
    assert_eq!(wires(&mut desk), ["plate.output~hold.input"]);

    for _ in 0..2 {
        desk.click("Add a part");
        pick(&mut desk, "Counter");
    }
    assert!(desk.shows("Up of Counter") && desk.shows("Up of Counter 2"));
    desk.click("Add a part");
    pick(&mut desk, "Mover");
    assert_eq!(desk.component("Mover")["speed"], 128.0, "in pixels");
}

#[test]
fn a_large_graph_opens_legibly_on_the_selection_and_what_feeds_it() {
    let pair = |n: u8| {
        let other = 40 - n;
        format!(
            r#""a{other}": (name: "Lever {n}", components: {{"Not": ()}}),
            "b{n}": (name: "Gate {n}", components: {{"Not": ()}},
                connections: {{"Not.input": (entity: "a{other}", output: "Not.output")}}),"#
        )
    };
    let pairs: Vec<_> = (10..30).map(pair).collect();
    let mut desk = desk(&[(MAIN, &scene(&pairs.concat()))]);
    desk.click("Lever 29");
    desk.cx().show_panel(dunlin_ui::panels::ids::CONNECTIONS);
    desk.run_steps(8);
    let scale = |desk: &Desk| {
        let view = desk.ctx.memory(|it| it.to_global.values().next().copied());
        view.expect("the graph's layer").scaling
    };
    assert!(scale(&desk) > 0.6);
    let (from, to) = (
        output(&desk, "Output of Lever 29"),
        input(&desk, "Input of Gate 29"),
    );
    assert!(
        desk.ctx.content_rect().contains(from) && from.distance(to) < 100.0,
        "{from} {to}"
    );
    desk.click("Frame the nodes");
    assert!(scale(&desk) < 0.6);
}

#[test]
fn the_inspector_edits_the_projects_modules_and_resources() {
    let mut desk = parts();
    desk.act("project.resources");
    assert!(desk.shows("Gravity 2D") && desk.shows("Gravity 3D"));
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
