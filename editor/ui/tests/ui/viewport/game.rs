//! The game's UI, its animations and its sounds, as the viewport and its backend share them.

use dunlin_ui::viewport::UiNode;
use egui::{Key, Modifiers, Rect, pos2, vec2};
use serde_json::{Value as Json, json};

use super::rig::{Rig, at, id};
use crate::user::User;

/// A sprite at the origin under a button, and a badge that hangs from the top right corner.
fn menu() -> Rig {
    let nodes = r#"
        "menu": (components: {"Node": ()}),
        "play": (parent: "menu", components: {"Button": ()}),
        "badge": (parent: "menu", components: {"Node": (position_type: Absolute, right: Px(400.0))}),"#;
    let mut rig = Rig::new(&[at("rock", "Sprite", [0.0; 3]), nodes.into()]);
    let node = |entity, [x, y, width, height]: [f32; 4], draws| UiNode {
        entity: id(entity),
        rect: Rect::from_min_size(pos2(x, y), vec2(width, height)),
        draws,
    };
    rig.boxes.0.borrow_mut().interface.nodes = vec![
        node("menu", [0.0, 0.0, 1280.0, 720.0], false),
        node("play", [540.0, 335.0, 200.0, 50.0], true),
        node("badge", [820.0, 240.0, 60.0, 40.0], true),
    ];
    rig.window.settle();
    rig
}

fn node(rig: &mut Rig, entity: &str) -> Json {
    rig.execute("entity.get", json!({ "entity": entity }))["components"]["Node"].take()
}

#[test]
fn a_node_is_picked_before_the_scene_and_has_no_transform_handles() {
    let mut rig = menu();
    let corners = [[-640.0, 360.0, 0.0], [640.0, -360.0, 0.0]].map(|corner| rig.screen(corner));
    assert_eq!(
        rig.boxes.0.borrow().screen,
        Some(Rect::from_points(&corners))
    );
    let middle = rig.screen([0.0; 3]);
    rig.click(middle);
    assert_eq!(rig.selected(), ["play"]);
    assert!(rig.window.shows("Set size") && !rig.window.shows("Move X"));
    rig.click(middle);
    assert_eq!(rig.selected(), ["rock"]);
    rig.click(rig.screen([-200.0, -100.0, 0.0]));
    assert!(rig.selected().is_empty(), "a bare container is not picked");

    rig.act("view.interface");
    rig.click(middle);
    assert_eq!(rig.selected(), ["rock"]);
    assert_eq!(rig.boxes.0.borrow().screen, None);
}

#[test]
fn in_3d_the_ui_is_shown_for_a_selected_node() {
    let mut rig = menu();
    rig.act("view.3d");
    assert_eq!(rig.boxes.0.borrow().screen, None);
    rig.select(&["play"]);
    let screen = rig.boxes.0.borrow().screen.expect("the UI is shown");
    assert!(rig.lens().rect.contains_rect(screen));
    assert!((screen.aspect_ratio() - 1280.0 / 720.0).abs() < 1e-3);
}

#[test]
fn handles_size_and_move_a_node_in_one_step_each() {
    let mut rig = menu();
    let px = |pixels: f32| json!({ "Px": pixels });
    rig.select(&["play"]);
    assert!(!rig.window.shows("Move node"));
    rig.drag_handle("Set width", vec2(30.0, 30.0));
    let play = node(&mut rig, "play");
    assert_eq!(
        (&play["width"], &play["height"]),
        (&px(230.0), &json!("Auto"))
    );

    rig.select(&["badge"]);
    let before = rig.dump();
    rig.drag_handle("Move node", vec2(-20.0, 10.0));
    rig.drag_handle("Set size", vec2(-5.0, 8.0));
    let badge = node(&mut rig, "badge");
    assert_eq!(
        ["left", "right", "top", "width", "height"].map(|field| badge[field].clone()),
        [json!("Auto"), px(420.0), px(250.0), px(65.0), px(48.0)]
    );
    (0..2).for_each(|_| rig.window.chord(Modifiers::COMMAND, Key::Z));
    assert_eq!(rig.dump(), before);
}

#[test]
fn the_selection_is_animated_until_that_is_switched_off() {
    let mut rig = menu();
    rig.select(&["rock"]);
    assert_eq!(rig.boxes.0.borrow().animated, [id("rock")]);
    rig.act("view.animations");
    assert!(rig.boxes.0.borrow().animated.is_empty());
}

#[test]
fn the_asset_browser_plays_and_stops_a_sound_and_refuses_a_damaged_one() {
    let files = [
        (
            "assets/horn.wav",
            "RIFF(\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\0\x10\0\0\0\x10\0\0\x01\0\x08\0data\x04\0\0\0horn",
        ),
        ("assets/junk.ogg", "junk"),
    ];
    let mut rig = Rig::with_files(&[], &files);
    let heard = |rig: &Rig| rig.boxes.0.borrow().heard.as_ref().map(ToString::to_string);
    (0..2).for_each(|_| rig.window.click("horn.wav"));
    assert_eq!(heard(&rig).as_deref(), Some("horn.wav"));
    rig.key(Key::Space);
    assert_eq!(heard(&rig), None);
    rig.window.context_menu("junk.ogg", "Listen to the sound");
    assert_eq!(heard(&rig), None);
    let mut toasts = egui_kittest::kittest::Queryable::query_all_by_label_contains(
        &rig.window,
        "junk.ogg is damaged",
    );
    assert!(toasts.next().is_some());
}
