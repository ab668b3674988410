use dunlin_ui::viewport::Projection;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use glam::Vec3;

use super::rig::{Rig, assert_near, at, id};
use crate::user::User;

fn one(component: &str) -> Rig {
    Rig::new(&[at("a", component, [0.0; 3])])
}

fn drag_with(rig: &mut Rig, button: PointerButton, by: egui::Vec2) {
    let from = rig.lens().rect.center();
    rig.button(from, button, true);
    rig.button(from + by, button, false);
}

#[test]
fn a_scene_opens_in_the_view_that_suits_it_and_follows_the_selection() {
    assert!(one("Sprite").lens().is_flat());
    let mut rig = Rig::new(&[
        at("a", "Shape3d", [0.0; 3]),
        at("b", "PointLight", [0.0; 3]),
        at("c", "Sprite", [0.0; 3]),
    ]);
    assert_eq!(rig.lens().projection, Projection::Perspective);
    rig.select(&["c"]);
    assert!(rig.lens().is_flat());
    rig.window.click("3D");
    assert!(!rig.lens().is_flat());
}

#[test]
fn the_wheel_zooms_about_the_pointer() {
    for component in ["Sprite", "Shape3d"] {
        let mut rig = one(component);
        let before = rig.lens();
        let pointer = before.rect.center() + vec2(120.0, 70.0);
        rig.move_to(pointer);
        let (unit, phase) = (MouseWheelUnit::Line, TouchPhase::Move);
        rig.window.send(Event::MouseWheel {
            unit,
            delta: vec2(0.0, 4.0),
            phase,
            modifiers: Modifiers::NONE,
        });
        assert!((before.height / rig.lens().height - 2.0).abs() < 1e-3);
        assert!(rig.screen(before.unproject(pointer)).distance(pointer) < 0.01);
    }
}

#[test]
fn panning_keeps_the_scene_under_the_pointer() {
    for (component, modifiers, button) in [
        ("Sprite", Modifiers::NONE, PointerButton::Middle),
        ("Sprite", Modifiers::NONE, PointerButton::Secondary),
        ("Shape3d", Modifiers::SHIFT, PointerButton::Middle),
        (
            "Shape3d",
            Modifiers::SHIFT | Modifiers::ALT,
            PointerButton::Primary,
        ),
    ] {
        let mut rig = one(component);
        let before = rig.screen(Vec3::ZERO);
        rig.hold(modifiers);
        drag_with(&mut rig, button, vec2(40.0, -25.0));
        assert!(rig.screen(Vec3::ZERO).distance(before + vec2(40.0, -25.0)) < 0.01);
        assert_eq!(rig.position("a"), Vec3::ZERO);
    }
}

#[test]
fn orbiting_keeps_the_focus_and_looking_keeps_the_eye() {
    let mut rig = one("Shape3d");
    let start = rig.lens();
    drag_with(&mut rig, PointerButton::Middle, vec2(80.0, 20.0));
    let orbited = rig.lens();
    assert_near(orbited.focus(), start.focus(), 1e-4);
    assert!(orbited.eye.distance(start.eye) > 1.0);
    drag_with(&mut rig, PointerButton::Secondary, vec2(80.0, 20.0));
    assert_near(rig.lens().eye, orbited.eye, 1e-4);
    assert!(rig.lens().focus().distance(start.focus()) > 1.0);
}

#[test]
fn flying_takes_the_keys_from_the_tools() {
    let mut rig = one("Shape3d");
    rig.key(Key::R);
    let start = rig.lens();
    rig.button(start.rect.center(), PointerButton::Secondary, true);
    rig.window.send(Event::Key {
        key: Key::W,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    rig.window.settle();
    assert_near(
        (rig.lens().eye - start.eye).normalize(),
        start.forward(),
        1e-3,
    );
    assert_eq!(rig.cx().tool(), "tool.scale");
}

#[test]
fn an_axis_view_is_orthographic_until_the_user_orbits() {
    let mut rig = one("Shape3d");
    rig.window.click("Top view");
    assert_near(rig.lens().forward(), Vec3::NEG_Y, 1e-5);
    assert_eq!(rig.lens().projection, Projection::Orthographic);
    rig.window.click("Top view");
    assert_near(rig.lens().forward(), Vec3::Y, 1e-5);
    rig.key(Key::Num3);
    assert_near(rig.lens().forward(), Vec3::NEG_X, 1e-5);
    drag_with(&mut rig, PointerButton::Middle, vec2(30.0, 0.0));
    assert_eq!(rig.lens().projection, Projection::Perspective);
    rig.key(Key::Num5);
    assert_eq!(rig.lens().projection, Projection::Orthographic);
}

#[test]
fn framing_fills_the_view_with_the_selection() {
    for (component, half) in [("Sprite", 16.0), ("Shape3d", 0.5)] {
        let mut rig = Rig::new(&[
            at("a", component, [0.0; 3]),
            at("far", component, [900.0, 40.0, 0.0]),
        ]);
        rig.select(&["far"]);
        rig.key(Key::F);
        let (rect, center) = (rig.lens().rect, Vec3::new(900.0, 40.0, 0.0));
        assert!(rig.screen(center).distance(rect.center()) < 0.1);
        let top = rig.screen(center + Vec3::Y * half);
        assert!(rect.contains(top) && top.distance(rect.center()) > rect.height() / 8.0);
        rig.act("view.frame_all");
        assert!(rect.contains(rig.screen(Vec3::ZERO)) && rect.contains(rig.screen(center)));
    }
}

#[test]
fn a_selected_camera_is_previewed_and_can_take_the_editors_view() {
    let mut rig = one("Camera3d");
    assert_eq!(rig.boxes.0.borrow().previewed, None);
    rig.select(&["a"]);
    assert_eq!(rig.boxes.0.borrow().previewed, Some(id("a")));
    rig.act("place.align");
    assert_near(rig.position("a"), rig.lens().eye, 1e-4);
    assert_near(
        rig.pose("a").rotation * Vec3::NEG_Z,
        rig.lens().forward(),
        1e-4,
    );
}

#[test]
fn a_right_button_that_has_flown_or_cancelled_a_drag_opens_no_menu() {
    let mut rig = one("Shape3d");
    let center = rig.lens().rect.center();
    let pointer = rig.grab(center, vec2(40.0, 0.0));
    rig.button(pointer, PointerButton::Secondary, true);
    rig.button(pointer, PointerButton::Secondary, false);
    assert_eq!(rig.position("a"), Vec3::ZERO);
    rig.window.settle();
    assert!(!rig.window.shows("Duplicate"));
    rig.release(pointer);

    for flies in [true, false] {
        rig.button(center, PointerButton::Secondary, true);
        if flies {
            rig.key(Key::W);
        }
        rig.button(center, PointerButton::Secondary, false);
        rig.window.settle();
        assert_eq!(rig.window.shows("Duplicate"), !flies);
    }
}

#[test]
fn a_level_first_opens_with_its_content_in_sight() {
    let rig = Rig::new(&[at("eye", "Camera2d", [2000.0, 0.0, 0.0])]);
    for corner in [[1360.0, -360.0, 0.0], [2640.0, 360.0, 0.0]] {
        assert!(rig.lens().rect.contains(rig.screen(corner)));
    }
    let far = [[40.0, 0.0, 0.0], [70.0, 5.0, -20.0]];
    let rig = Rig::new(&[
        at("eye", "Camera3d", [0.0; 3]),
        at("a", "Shape3d", far[0]),
        at("b", "Shape3d", far[1]),
    ]);
    assert!(
        far.iter()
            .all(|at| rig.lens().rect.contains(rig.screen(*at)))
    );
}
