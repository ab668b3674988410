use std::any::Any;

use dunlin_ui::context::{DraggedAssets, DraggedProperty};
use egui::{DragAndDrop, Key, Modifiers, PointerButton, Pos2, vec2};
use glam::Vec3;
use serde_json::json;

use super::rig::{Rig, assert_near, at};
use crate::user::User;

fn asset(path: &str) -> DraggedAssets {
    DraggedAssets(vec![path.parse().expect("a path")])
}

/// Carries something from below the viewport to `to`, and keeps hold of it.
fn carry(rig: &mut Rig, payload: impl Any + Send + Sync, to: Pos2) {
    rig.button(
        rig.lens().rect.center_bottom() + vec2(0.0, 150.0),
        PointerButton::Primary,
        true,
    );
    DragAndDrop::set_payload(&rig.window.ctx, payload);
    rig.move_to(to + vec2(30.0, 30.0));
    rig.move_to(to);
    rig.window.step();
}

fn drop_at(rig: &mut Rig, payload: impl Any + Send + Sync, point: impl Into<Vec3>) {
    let to = rig.screen(point);
    carry(rig, payload, to);
    rig.release(to);
}

#[test]
fn an_image_or_a_prefab_lands_under_the_pointer_in_one_undo_step() {
    for path in ["rock.png", "cart.scene.ron"] {
        let mut rig = Rig::new(&[]);
        drop_at(&mut rig, asset(path), [70.0, -30.0, 0.0]);
        let placed = rig.selected().pop().expect("it is selected");
        assert_eq!(rig.position(&placed), Vec3::new(70.0, -30.0, 0.0));
        rig.window.chord(Modifiers::COMMAND, Key::Z);
        assert_eq!(rig.dump()["entities"], json!([]));
    }
}

#[test]
fn in_3d_a_drop_lands_on_the_surface_under_the_pointer() {
    let mut rig = Rig::new(&[at("table", "Shape3d", [0.0, 1.0, 0.0])]);
    drop_at(&mut rig, asset("cart.scene.ron"), [0.2, 1.5, 0.1]);
    let placed = rig.selected().pop().expect("it is selected");
    assert_near(rig.position(&placed), [0.2, 1.5, 0.1], 0.011);
}

#[test]
fn a_model_that_is_dropped_on_a_character_takes_the_place_of_its_capsule() {
    let hero = r#""hero": (components: {"CharacterController3d": (), "Shape3d": (shape: Capsule(radius: 0.4, length: 1.0))})"#;
    let model = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}]}"#;
    let mut rig = Rig::with_files(&[hero.into()], &[("figure.gltf", model)]);
    let before = rig.dump();
    drop_at(&mut rig, asset("figure.gltf"), Vec3::ZERO);
    let figure = rig.selected().pop().expect("it is selected");
    assert_near(rig.position(&figure), [0.0, -0.9, 0.0], 1e-4);
    assert_near(rig.pose(&figure).rotation * Vec3::Z, Vec3::NEG_Z, 1e-4);
    assert!(!rig.dump().to_string().contains("Shape3d"));
    rig.window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(rig.dump(), before);
}

#[test]
fn a_drag_that_passes_through_or_is_cancelled_leaves_nothing() {
    let mut rig = Rig::new(&[at("a", "Sprite", [0.0; 3])]);
    rig.select(&["a"]);
    let (before, inside) = (rig.dump(), rig.screen([-90.0, 50.0, 0.0]));
    for escape in [false, true] {
        carry(&mut rig, asset("rock.png"), inside);
        assert_ne!(rig.dump(), before, "it shows where it would land");
        if escape {
            rig.key(Key::Escape);
        }
        rig.release(if escape {
            inside
        } else {
            rig.lens().rect.center_top() - vec2(0.0, 10.0)
        });
        assert_eq!(rig.dump(), before);
        assert_eq!(rig.selected(), ["a"]);
    }
}

#[test]
fn an_image_or_a_property_is_assigned_to_the_entity_under_the_pointer() {
    let mut rig = Rig::new(&[at("cube", "Shape3d", [0.0; 3])]);
    drop_at(&mut rig, asset("rock.png"), Vec3::ZERO);
    let lamp = rig
        .cx()
        .session
        .library()
        .properties()
        .require("lamp")
        .expect("the property")
        .guid;
    drop_at(&mut rig, DraggedProperty(lamp), Vec3::ZERO);
    let dump = rig.dump();
    assert_eq!(dump["entities"].as_array().map(Vec::len), Some(1));
    assert_eq!(
        dump["entities"][0]["components"]["PbrMaterial"]["base_color_texture"],
        "rock.png"
    );
    assert_eq!(
        dump["entities"][0]["components"]["PointLight"]["range"],
        3.0
    );

    let mut rig = Rig::new(&[at("a", "Sprite", [0.0; 3])]);
    rig.hold(Modifiers::ALT);
    drop_at(&mut rig, asset("rock.png"), Vec3::ZERO);
    assert_eq!(
        rig.dump()["entities"][0]["components"]["Sprite"]["image"],
        "rock.png"
    );
}

#[test]
fn an_image_lands_in_front_of_what_is_under_the_pointer() {
    let mut rig = Rig::new(&[at("wall", "Sprite", [0.0, 0.0, 3.0])]);
    drop_at(&mut rig, asset("rock.png"), [5.0, 0.0, 0.0]);
    let placed = rig.selected().pop().expect("it is selected");
    assert_eq!(rig.position(&placed), Vec3::new(5.0, 0.0, 4.0));
}

#[test]
fn after_a_drop_the_keys_act_on_the_entity_and_not_on_its_file() {
    let mut rig = Rig::new(&[]);
    let from = rig.window.center_of("rock.png");
    rig.drag(from, rig.screen(Vec3::ZERO) - from);
    assert_eq!(rig.selected().len(), 1);
    rig.key(Key::Delete);
    assert_eq!(rig.dump()["entities"], json!([]));
}

#[test]
fn what_is_created_from_the_scenes_menu_goes_where_that_was_opened() {
    let mut rig = Rig::new(&[]);
    for (point, items) in [
        ([-120.0, 90.0, 0.0], &["Text"][..]),
        ([-250.0, 140.0, 0.0], &["Create here", "Empty"]),
    ] {
        for pressed in [true, false] {
            rig.button(rig.screen(point), PointerButton::Secondary, pressed);
        }
        rig.window.settle();
        items.iter().for_each(|item| rig.window.click(item));
        let made = rig.selected().pop().expect("it is selected");
        assert_eq!(rig.position(&made), Vec3::from(point));
    }
    rig.act("create.empty");
    let made = rig.selected().pop().expect("it is selected");
    assert_eq!(rig.position(&made), Vec3::ZERO);
}
