use dunlin_data::Value;
use egui::{Key, Modifiers, Pos2, emath::Rot2, vec2};
use glam::{Quat, Vec3};
use serde_json::json;

use super::rig::{Rig, assert_near, at, entity, id};
use crate::user::User;

/// Parents that are turned, scaled evenly and unevenly, and mirrored.
const PARENTS: [&str; 5] = [
    "translation: (0.0, 0.0, 0.0)",
    "rotation: (0.0, 0.0, 0.38268343, 0.9238795), scale: (2.0, 2.0, 2.0)",
    "scale: (-1.0, 1.0, 1.0)",
    "rotation: (0.0, 0.0, 0.25881904, 0.9659258), scale: (3.0, -0.5, 1.0)",
    "rotation: (0.0, 1.0, 0.0, 0.0)",
];

fn child_of(parent: &str, component: &str) -> Rig {
    let mut rig = Rig::new(&[
        entity("parent", None, "", parent),
        entity("a", Some("parent"), component, ""),
    ]);
    rig.select(&["a"]);
    rig
}

/// Drags a ring anticlockwise on the screen about `center`.
fn turn(rig: &mut Rig, ring: &str, center: Pos2, degrees: f32) {
    let from = rig.window.center_of(ring);
    let on_ring =
        |share: f32| center + Rot2::from_angle(-degrees.to_radians() * share) * (from - center);
    rig.grab(from, on_ring(0.25) - from);
    rig.move_to(on_ring(0.6));
    rig.release(on_ring(1.0));
}

#[test]
fn dragging_an_entity_moves_it_as_far_as_the_pointer_in_one_undo_step() {
    let mut rig = Rig::new(&[at("a", "Sprite", [0.1, 0.0, 3.0])]);
    rig.execute("entity.rename", json!({ "entity": "a", "name": "Renamed" }));
    let before = rig.dump();
    let mut pointer = rig.grab(rig.screen(Vec3::ZERO) + vec2(3.0, 3.0), vec2(10.0, 0.0));
    for _ in 0..20 {
        pointer += vec2(1.0, -1.0);
        rig.move_to(pointer);
    }
    rig.release(pointer);
    assert_eq!(rig.pose("a").translation, Vec3::new(30.1, 20.0, 3.0));
    rig.window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(rig.dump(), before);
}

#[test]
fn keys_cannot_break_into_a_drag_and_escape_cancels_it() {
    for handle in [None, Some("Move X")] {
        let mut rig = Rig::new(&[at("a", "Sprite", [0.0; 3])]);
        rig.execute("entity.rename", json!({ "entity": "a", "name": "Renamed" }));
        rig.select(&["a"]);
        let before = rig.dump();
        let from = handle.map_or(rig.screen(Vec3::ZERO), |handle| {
            rig.window.center_of(handle)
        });
        let pointer = rig.grab(from, vec2(50.0, 0.0));
        rig.window.chord(Modifiers::COMMAND, Key::Z);
        rig.key(Key::Delete);
        assert_eq!(rig.position("a"), Vec3::X * 50.0);
        rig.key(Key::Escape);
        rig.release(pointer + vec2(20.0, 0.0));
        assert_eq!(rig.dump(), before);
        assert_eq!(rig.selected(), ["a"]);
        assert!(!rig.cx().session.in_gesture());
    }
}

#[test]
fn moves_and_turns_follow_the_pointer_under_any_parent() {
    for parent in PARENTS {
        let mut rig = child_of(parent, "Sprite");
        rig.drag_handle("Move X", vec2(40.0, 25.0));
        rig.drag_handle("Move XY", vec2(-10.0, -20.0));
        assert_near(rig.position("a"), [30.0, 20.0, 0.0], 1e-3);

        rig.key(Key::E);
        let hand = rig.world("a").transform_vector3(Vec3::X).normalize();
        let center = rig.screen([30.0, 20.0, 0.0]);
        turn(&mut rig, "Rotate Z", center, 200.0);
        let expected = Quat::from_rotation_z(200_f32.to_radians()) * hand;
        assert_near(
            rig.world("a").transform_vector3(Vec3::X).normalize(),
            expected,
            5e-3,
        );
        assert_near(rig.position("a"), [30.0, 20.0, 0.0], 1e-3);
    }
}

#[test]
fn each_3d_handle_keeps_to_its_axis_or_plane() {
    for parent in [PARENTS[0], PARENTS[3]] {
        for (handle, free) in [
            ("X", Vec3::X),
            ("Y", Vec3::Y),
            ("Z", Vec3::Z),
            ("XZ", Vec3::new(1.0, 0.0, 1.0)),
        ] {
            let mut rig = child_of(parent, "Shape3d");
            rig.drag_handle(&format!("Move {handle}"), vec2(35.0, -30.0));
            let moved = rig.position("a");
            assert_near(moved * free, moved, 1e-4);
            assert!(moved.length() > 0.1, "{handle} moves it");
        }
    }
}

#[test]
fn a_3d_ring_turns_about_its_axis_even_when_seen_edge_on() {
    let mut rig = child_of(PARENTS[0], "Shape3d");
    rig.key(Key::E);
    rig.act("view.front");
    let center = rig.screen(Vec3::ZERO);
    rig.hold(Modifiers::COMMAND);
    // The ring's near side goes right for a quarter of a turn, which takes z to x.
    rig.drag(center + vec2(-20.0, 0.0), vec2(113.0, 0.0));
    assert_near(rig.pose("a").rotation * Vec3::Z, Vec3::X, 1e-5);
}

#[test]
fn scaling_is_along_the_entitys_own_axes() {
    let mut rig = Rig::new(&[entity(
        "a",
        None,
        "Sprite",
        "rotation: (0.0, 0.0, 0.70710677, 0.70710677)",
    )]);
    rig.select(&["a"]);
    rig.key(Key::R);
    let arm = rig.window.center_of("Scale along X") - rig.screen(Vec3::ZERO);
    assert!(arm.y < -50.0);
    rig.drag_handle("Scale along X", arm);
    assert_eq!(rig.pose("a").scale, Vec3::new(2.0, 1.0, 1.0));
    rig.drag_handle("Scale evenly", vec2(-88.0, 0.0));
    assert_eq!(rig.pose("a").scale, Vec3::new(1.0, 0.5, 1.0));
}

#[test]
fn local_handles_follow_the_entity() {
    let mut rig = child_of(PARENTS[1], "Sprite");
    rig.key(Key::T);
    rig.drag_handle("Move X", vec2(60.0, 0.0));
    assert_near(rig.position("a"), [30.0, 30.0, 0.0], 0.5);
    assert_eq!(rig.pose("a").translation.y, 0.0);
}

#[test]
fn several_entities_turn_and_scale_about_their_middle_and_a_child_moves_once() {
    let mut rig = Rig::new(&[
        at("a", "Sprite", [-20.0, 0.0, 0.0]),
        at("b", "Sprite", [20.0, 0.0, 0.0]),
        entity("child", Some("b"), "Sprite", ""),
    ]);
    rig.select(&["a", "child", "b"]);
    rig.key(Key::R);
    rig.drag_handle("Scale evenly", vec2(88.0, 0.0));
    rig.key(Key::E);
    rig.hold(Modifiers::COMMAND);
    let center = rig.screen(Vec3::ZERO);
    turn(&mut rig, "Rotate Z", center, 86.0);
    assert_eq!(rig.pose("a").translation, Vec3::new(0.0, -40.0, 0.0));
    assert_near(rig.position("child"), [0.0, 40.0, 0.0], 1e-4);
    assert_eq!(rig.pose("child").scale, Vec3::ONE);
}

#[test]
fn snapping_lands_on_the_grid_and_ctrl_reverses_it() {
    let mut rig = Rig::new(&[at("a", "Sprite", [3.0, 5.0, 0.0])]);
    rig.select(&["a"]);
    rig.key(Key::Y);
    rig.drag_handle("Move X", vec2(33.0, 0.0));
    assert_eq!(rig.pose("a").translation, Vec3::new(32.0, 5.0, 0.0));
    rig.hold(Modifiers::COMMAND);
    rig.drag_handle("Move X", vec2(7.0, 0.0));
    assert_eq!(rig.pose("a").translation.x, 39.0);
}

#[test]
fn a_move_inside_an_instance_overrides_only_the_axis_that_changed() {
    let mut rig = Rig::new(&[r#""cart": (prefab: "cart.scene.ron"),"#.into()]);
    rig.select(&["cart/wheel"]);
    rig.drag_handle("Move Y", vec2(9.0, -12.0));
    let view = rig.cx().view().expect("a scene");
    let node = view.node(&id("cart/wheel")).expect("the wheel");
    let expected = Value::structure([("translation", Value::structure([("y", Value::F32(12.0))]))]);
    assert_eq!(
        node.frames()[0].layer.components.get("Transform"),
        Some(&expected)
    );
}

#[test]
fn an_entity_with_no_transform_gets_one_and_one_under_a_flat_parent_stays() {
    let mut rig = Rig::new(&[
        r#""bare": (),"#.into(),
        entity("flat", None, "", "scale: (0.0, 1.0, 1.0)"),
        entity("stuck", Some("flat"), "Sprite", ""),
    ]);
    rig.select(&["bare"]);
    rig.drag_handle("Move X", vec2(15.0, 0.0));
    assert_eq!(rig.position("bare"), Vec3::X * 15.0);
    rig.select(&["stuck"]);
    rig.act("place.up");
    assert_eq!(rig.pose("stuck").translation, Vec3::ZERO);
}

#[test]
fn arrow_keys_nudge_and_end_drops_onto_what_is_below() {
    let mut rig = Rig::new(&[
        at("floor", "Sprite", [0.0, -100.0, 0.0]),
        at("a", "Sprite", [0.0; 3]),
    ]);
    rig.click(rig.screen(Vec3::ZERO));
    rig.key(Key::ArrowRight);
    rig.key(Key::End);
    assert_eq!(rig.position("a"), Vec3::new(1.0, -68.0, 0.0));

    let mut rig = Rig::new(&[
        at("table", "Shape3d", [0.0, 1.0, 0.0]),
        at("a", "Shape3d", [0.7, 4.0, 0.0]),
        at("b", "Shape3d", [3.0, 4.0, 0.0]),
    ]);
    rig.select(&["a", "b"]);
    rig.act("place.drop");
    assert_near(rig.position("a"), [0.7, 2.0, 0.0], 1e-5);
    assert_near(rig.position("b"), [3.0, 0.5, 0.0], 1e-5);
}

#[test]
fn the_selection_goes_in_front_of_what_it_overlaps_or_behind_that() {
    let mut rig = Rig::new(&[
        at("a", "Sprite", [0.0; 3]),
        at("over", "Sprite", [10.0, 0.0, 4.0]),
        at("under", "Sprite", [-10.0, 0.0, -2.0]),
        at("apart", "Sprite", [90.0, 0.0, 50.0]),
    ]);
    rig.select(&["a"]);
    for (key, z) in [
        (Key::CloseBracket, 5.0),
        (Key::CloseBracket, 5.0),
        (Key::OpenBracket, -3.0),
    ] {
        rig.window.chord(Modifiers::COMMAND, key);
        assert_eq!(rig.position("a"), Vec3::Z * z);
    }
}

#[test]
fn the_snapping_step_is_set_from_the_toolbar() {
    let mut rig = Rig::new(&[at("a", "Sprite", [0.0; 3])]);
    rig.select(&["a"]);
    rig.window.click("16 px");
    rig.window.enter("Move in 2D", "64");
    rig.window.click("Snap");
    rig.drag_handle("Move X", vec2(50.0, 0.0));
    assert_eq!(rig.position("a"), Vec3::X * 64.0);
}

#[test]
fn undo_and_save_follow_a_drag_that_is_made_while_a_property_is_inspected() {
    let mut rig = Rig::new(&[at("a", "Sprite", [0.0; 3])]);
    let lamp = crate::desk::path("lamp.prop.ron");
    rig.select(&["a"]);
    rig.cx().open(&lamp);
    rig.window.settle();
    rig.drag_handle("Move X", vec2(40.0, 0.0));
    rig.window.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.cx().unsaved().count(), 0);
    rig.undo();
    assert_eq!(rig.position("a"), Vec3::ZERO);
    rig.window.click("lamp tab");
    assert_eq!(rig.cx().edited_document(), Some(&lamp));
}

#[test]
fn hints_name_the_keys_of_a_mac_on_a_mac() {
    let mut rig = Rig::new(&[at("a", "Sprite", [0.0; 3])]);
    let names = |rig: &Rig| ["Ctrl", "Cmd"].map(|key| rig.painted().contains(&key.to_owned()));
    rig.grab(rig.screen(Vec3::ZERO), vec2(40.0, 0.0));
    assert_eq!(names(&rig), [true, false]);
    rig.window.ctx.set_os(egui::os::OperatingSystem::Mac);
    rig.window.settle();
    assert_eq!(names(&rig), [false, true]);
}
