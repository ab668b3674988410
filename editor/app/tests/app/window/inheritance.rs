//! Properties and prefabs, from their panels to the viewport's pixels.

use dunlin_core::Session;
use egui::{Rect, vec2};
use serde_json::json;

use super::harness::Window;
use crate::support::{Project, rectangle};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn sized(width: f32, height: f32) -> impl Fn(Rect) -> bool {
    move |rect| (rect.size() - vec2(width, height)).length() <= 6.0
}

fn manual(name: &str, [red, green, blue]: [u8; 3], side: u32) -> String {
    let [red, green, blue] = [red, green, blue].map(|part| f32::from(part) / 255.0);
    format!(
        "Property(format: 1, name: \"{name}\", manual: true, parent_name: \"Sprite\", values: (
            color: Srgba((red: {red}, green: {green}, blue: {blue}, alpha: 1.0)), custom_size: ({side}, {side})))"
    )
}

fn enter(window: &mut Window, field: &str, text: &str) {
    window.click(field);
    window.write(text);
    window.keys("Return");
}

/// Drags the lowest widget that is called `label` onto the highest that is called `target`.
fn drag_onto(window: &mut Window, label: &str, target: &str) {
    let from = window
        .find_all(label)
        .pop()
        .expect("it is on the screen")
        .center();
    window.drag(from, window.find(target).center() - from);
}

#[test]
fn a_property_is_inherited_overridden_reparented_by_dragging_and_reverted() {
    let project = Project::with(&[("crate", json!({ "Sprite": {} }))]);
    project.write("ember.prop.ron", manual("ember", RED, 60));
    project.write("frost.prop.ron", manual("frost", BLUE, 100));
    let mut window = Window::open(project.path());
    window.keys("g");
    window.click("Properties tab");
    window.click("ember");
    window.click("Inherit…");
    window.write("wide");
    window.keys("Return");
    drag_onto(&mut window, "wide", "crate");
    window.see(RED, sized(60.0, 60.0));

    enter(&mut window, "Custom size X", "200");
    window.see(RED, sized(200.0, 60.0));
    drag_onto(&mut window, "wide", "frost");
    window.see(BLUE, |rect| (rect.width() - 200.0).abs() <= 2.0);
    window.click("Revert Custom size");
    window.see(BLUE, sized(100.0, 100.0));

    window.keys("ctrl+shift+s");
    let mut session = Session::open(project.path()).expect("the project opens");
    let mut get = |name: &str| {
        session
            .execute("property.get", json!({ "property": name }))
            .expect("it is saved")
    };
    let (wide, frost) = (get("wide"), get("frost"));
    assert_eq!(
        (&wide["parent"], &wide["values"]),
        (&frost["guid"], &frost["values"])
    );
    assert_eq!(
        project.saved()[0]["components"]["Sprite"]["custom_size"],
        json!([100.0, 100.0])
    );
}

#[test]
fn a_prefab_is_made_placed_and_edited_and_its_instances_follow_before_it_is_saved() {
    let project = Project::with(&[("block", rectangle([0.0; 3], [40.0, 40.0], RED))]);
    let mut window = Window::open(project.path());
    let origin = window.see(RED, sized(40.0, 40.0)).center();
    window.click("block");
    window.run("Make prefab");
    window.keys("Return");
    let tile = window.find("block.scene.ron").center();
    window.drag(tile, origin + vec2(160.0, 0.0) - tile);
    window.see(RED, sized(200.0, 40.0));

    window.click("Open the prefab");
    window.click("block");
    enter(&mut window, "Scale Y", "3");
    window.click("main tab, unsaved");
    window.keys("Escape");
    window.see(RED, sized(200.0, 120.0));
    assert!(window.labels().contains(&"block tab, unsaved"));
}
