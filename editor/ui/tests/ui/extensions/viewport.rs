//! Handles and tools.

use egui::{Key, Modifiers, vec2};
use serde_json::json;

use super::{count, history, open, site::Site};
use crate::{user::User, viewport::rig::at};

#[test]
fn the_beacon_handle_sets_the_range_in_the_entitys_own_space() {
    let site = Site::new();
    let mut rig = open(
        &site,
        &[
            at("cube", "Shape3d", [0.0; 3]),
            at("tower", "Beacon", [0.0, 0.0, 2.0]),
        ],
    );
    rig.select(&["tower"]);
    let (from, to) = (rig.screen([0.0, 0.0, -2.0]), rig.screen([0.0, 0.0, -1.0]));
    assert!(rig.window.center_of("Set beacon range").distance(from) < 1.0);
    rig.drag(from, to - from);
    let range = rig.dump()["entities"][1]["components"]["Beacon"]["range"].as_f64();
    assert!((range.expect("a range") - 3.0).abs() < 0.01, "{range:?}");
    assert_eq!(history(&mut rig), ["Set beacon range"]);
}

#[test]
fn a_stroke_of_scatter_is_one_undo_step_and_escape_takes_it_back() {
    let site = Site::new();
    let mut rig = open(&site, &[at("ground", "Sprite", [0.0; 3])]);
    let start = rig.screen([-150.0, 150.0, 0.0]);
    rig.move_to(start);
    rig.window.chord(Modifiers::SHIFT, Key::S);
    assert!(rig.window.shows("Spacing"), "the tool opens its panel");
    let brush = rig.cx().session.execute("scatter.brush", json!({}));
    assert_eq!(brush.expect("a brush")["radius"], 96.0, "2D is in pixels");
    rig.drag(start, vec2(200.0, 0.0));
    assert_eq!(
        rig.cx()
            .toasts
            .messages()
            .filter(|(_, text)| text.contains("Choose a prefab"))
            .count(),
        1
    );

    let brush = json!({"prefab": "cart.scene.ron", "radius": 10, "spacing": 30});
    rig.cx()
        .session
        .execute("scatter.brush", brush)
        .expect("a brush");
    rig.drag(start, vec2(200.0, 0.0));
    // Each cart is two entities, and the pointer stops at three places.
    assert_eq!(
        (count(&mut rig), history(&mut rig)),
        (7, vec!["Scatter".to_owned()])
    );

    let end = rig.grab(start + vec2(0.0, 100.0), vec2(200.0, 0.0));
    assert_eq!(count(&mut rig), 13);
    rig.key(Key::Escape);
    rig.release(end);
    assert_eq!((count(&mut rig), history(&mut rig).len()), (7, 1));
}
