//! Making menus, triggers and input actions out of stock parts.

use egui::Key;
use serde_json::json;

use crate::{
    desk::{AtDesk, MAIN, desk, id, scene},
    user::User,
};

#[test]
fn ui_is_created_inside_the_selected_container() {
    let mut desk = desk(&[]);
    for entry in ["screen", "label", "panel", "button", "button"] {
        desk.act(&format!("create.ui_{entry}"));
    }
    assert_eq!(
        desk.tree(),
        "Screen(Label Panel(Button(Label) Button 2(Label)))"
    );
    assert_eq!(desk.component("Transform"), json!(null));
    assert_eq!(desk.component("Node")["width"], json!({"Px": 220.0}));
}

#[test]
fn a_length_of_a_node_shares_a_row_with_its_unit() {
    let entities = r#""box": (components: {"Node": (width: Percent(50.0))})"#;
    let mut desk = desk(&[(MAIN, &scene(entities))]);
    desk.cx().documents.select().set([id("box")]);
    desk.settle();
    assert_eq!(
        desk.center_of("Width").y,
        desk.center_of("Width in Percent").y
    );
    desk.enter("Width in Percent", "75");
    assert_eq!(desk.component("Node")["width"], json!({"Percent": 75.0}));
}

#[test]
fn an_exit_asks_for_its_scene_and_comes_wired() {
    let mut desk = desk(&[("cave.scene.ron", &scene(""))]);
    desk.act("create.exit");
    desk.write("cave");
    desk.press(Key::Enter);
    assert_eq!(desk.component("ChangeScene")["scene"], "cave.scene.ron");
    assert!(desk.component("Collider2d").is_object());
    let wires = desk.exec("connection.list", json!({})).to_string();
    assert!(
        wires.contains("occupied") && wires.contains("trigger"),
        "{wires}"
    );
}

#[test]
fn clips_and_actions_are_chosen_from_those_that_exist() {
    let entities = r#"
        "hero": (components: {"SpriteAnimation": (clips: {"idle": (), "wave": ()})}),
        "cue": (parent: "hero", components: {"InputAction": (), "PlayClip": ()}),"#;
    let mut desk = desk(&[(MAIN, &scene(entities))]);
    desk.cx().documents.select().set([id("cue")]);
    desk.settle();
    for (component, field, name) in [
        ("PlayClip", "clip", "wave"),
        ("InputAction", "action", "pause"),
    ] {
        desk.click(&format!("Choose the {field}"));
        desk.click(name);
        assert_eq!(desk.component(component)[field], name);
    }
}

#[test]
fn the_project_settings_add_bind_reset_and_delete_actions() {
    let mut desk = desk(&[]);
    let saved = |desk: &mut crate::desk::Desk| {
        desk.click("Save settings");
        json!(desk.cx().session.project().settings().input.actions)
    };
    desk.act("project.settings");
    desk.click("Input");
    desk.enter("New action", "air dash");
    assert!(desk.mentions("is made of letters"));
    desk.enter("New action", "dash");
    desk.click("Bind dash");
    desk.write("ShiftLeft");
    desk.press(Key::Enter);
    desk.click("Escape");
    assert_eq!(
        saved(&mut desk),
        json!({"dash": ["ShiftLeft"], "pause": ["PadStart"]})
    );
    assert!(desk.read("../dunlin.ron").starts_with("// Ours."));

    desk.act("project.settings");
    for label in ["Input", "Reset pause", "Delete dash"] {
        desk.click(label);
    }
    assert_eq!(saved(&mut desk), json!({}));
}

#[test]
fn long_labels_are_whole_in_the_smallest_usual_window() {
    let mut desk = desk(&[]);
    desk.act("create.point_light");
    let labels = desk
        .output()
        .shapes
        .iter()
        .filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) if text.galley.text().contains("hadow") => Some(&text.galley),
            _ => None,
        });
    let (wrapped, cut): (Vec<_>, Vec<_>) = labels
        .map(|label| (label.rows.len() == 2, label.elided))
        .unzip();
    assert!(
        wrapped.contains(&true) && !cut.contains(&true),
        "{wrapped:?} {cut:?}"
    );
}
