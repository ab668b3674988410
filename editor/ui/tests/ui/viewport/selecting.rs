use egui::{Id, Modifiers, vec2};
use glam::Vec3;

use super::rig::{Rig, at, entity, id};
use crate::user::User;

fn row() -> Rig {
    Rig::new(&[
        at("a", "Sprite", [-100.0, 0.0, 0.0]),
        at("b", "Sprite", [0.0; 3]),
        at("c", "Sprite", [150.0, 0.0, 0.0]),
    ])
}

#[test]
fn a_click_selects_and_shift_adds() {
    let mut rig = row();
    rig.click(rig.screen([150.0, 0.0, 0.0]));
    assert_eq!(rig.selected(), ["c"]);
    rig.hold(Modifiers::SHIFT);
    rig.click(rig.screen([-100.0, 0.0, 0.0]));
    assert_eq!(rig.selected(), ["c", "a"]);
    rig.click(rig.screen([150.0, 0.0, 0.0]));
    assert_eq!(rig.selected(), ["a"]);
    rig.hold(Modifiers::NONE);
    rig.click(rig.screen([60.0, -80.0, 0.0]));
    assert!(rig.selected().is_empty());
}

#[test]
fn repeated_clicks_reach_what_is_behind() {
    let mut flat = Rig::new(&[
        at("back", "Sprite", [0.0; 3]),
        at("front", "Sprite", [0.0, 0.0, 1.0]),
    ]);
    let mut deep = Rig::new(&[
        at("back", "Shape3d", [0.0; 3]),
        at("front", "Shape3d", [0.0, 0.0, 2.0]),
    ]);
    deep.act("view.front");
    for rig in [&mut flat, &mut deep] {
        for expected in ["front", "back", "front"] {
            rig.click(rig.screen(Vec3::ZERO));
            assert_eq!(rig.selected(), [expected]);
        }
    }
}

#[test]
fn an_instance_is_selected_whole_and_then_by_its_part() {
    let mut rig = Rig::new(&[r#""cart": (prefab: "cart.scene.ron"),"#.into()]);
    for expected in ["cart", "cart/wheel"] {
        rig.click(rig.screen([105.0, -11.0, 0.0]));
        assert_eq!(rig.selected(), [expected]);
    }
}

#[test]
fn a_box_selects_what_is_wholly_inside() {
    let mut rig = row();
    rig.drag(rig.screen([-130.0, 40.0, 0.0]), vec2(285.0, 80.0));
    assert_eq!(rig.selected(), ["a", "b"]);

    let mut rig = Rig::new(&[
        at("cube", "Shape3d", [0.0; 3]),
        at("lamp", "PointLight", [0.0, 1.0, 0.0]),
        at("out", "Shape3d", [5.0, 0.0, -3.0]),
    ]);
    rig.drag(
        rig.screen(Vec3::ZERO) - vec2(90.0, 110.0),
        vec2(180.0, 200.0),
    );
    assert_eq!(rig.selected(), ["cube", "lamp"]);
}

#[test]
fn a_drag_on_a_backdrop_draws_a_box() {
    let mut rig = Rig::new(&[
        entity("sky", None, "Sprite", "scale: (99.0, 99.0, 1.0)"),
        at("bird", "Sprite", [0.0, 0.0, 1.0]),
    ]);
    rig.drag(rig.screen([-40.0, 40.0, 0.0]), vec2(80.0, 80.0));
    assert_eq!(rig.selected(), ["bird"]);
    assert_eq!(rig.position("sky"), Vec3::ZERO);
}

#[test]
fn hidden_and_locked_entities_are_not_picked_or_moved() {
    let mut rig = Rig::new(&[
        at("free", "Sprite", [0.0; 3]),
        at("group", "", [300.0, 0.0, 1.0]),
        entity(
            "locked",
            Some("group"),
            "Sprite",
            "translation: (-300.0, 0.0, 0.0)",
        ),
        at("hidden", "Sprite", [0.0, 0.0, 2.0]),
    ]);
    let state = rig.cx().documents.state_mut().expect("a scene");
    state.locked.insert(id("group"));
    state.hidden.insert(id("hidden"));
    rig.click(rig.screen(Vec3::ZERO));
    assert_eq!(rig.selected(), ["free"]);
    rig.drag(rig.screen([-60.0, -60.0, 0.0]), vec2(120.0, -120.0));
    assert_eq!(rig.selected(), ["free"]);
    rig.select(&["locked"]);
    assert!(!rig.window.shows("Move X"));
}

#[test]
fn icons_are_picked_and_the_eyedropper_takes_the_click() {
    let mut rig = Rig::new(&[
        at("lamp", "PointLight", [0.0, 2.0, 0.0]),
        at("point", "", [2.0, 0.0, 0.0]),
    ]);
    rig.click(rig.screen([0.0, 2.0, 0.0]) + vec2(8.0, 0.0));
    assert_eq!(rig.selected(), ["lamp"]);
    let field = Id::new("field");
    rig.cx().eyedropper.start(field);
    rig.click(rig.screen([2.0, 0.0, 0.0]));
    assert_eq!(rig.cx().eyedropper.take(field), Some(id("point")));
    assert_eq!(rig.selected(), ["lamp"]);
}

#[test]
fn escape_selects_nothing() {
    let mut rig = row();
    rig.click(rig.screen(Vec3::ZERO));
    assert_eq!(rig.selected(), ["b"]);
    rig.key(egui::Key::Escape);
    assert!(rig.selected().is_empty());
}
