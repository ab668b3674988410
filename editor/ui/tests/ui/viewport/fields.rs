//! The handles of annotated fields, and the outlines of colliders.

use dunlin_ui::viewport::colors;
use egui::{Key, Modifiers, Rect, Vec2, vec2};
use glam::Vec3;
use serde_json::{Value as Json, json};

use super::rig::{Rig, assert_near, at, entity};
use crate::user::User;

const SCHEMA: &str = r#"Schema(format: 1,
    components: [(path: "game::Guard", crate: "game", version: 1), (path: "game::Drone", crate: "game", version: 1)],
    types: {
        "game::Guard": (
            shape: Struct([
                (name: "home", type: Option(Vector(F32, 2)), handle: Point),
                (name: "sight", type: F32, max: 150.0, handle: Radius),
                (name: "hearing", type: Int(U32), handle: Radius),
                (name: "cell", type: Vector(F32, 2), handle: Box),
                (name: "beat", type: Named("bevy_math::rects::rect::Rect"), handle: Box),
                (name: "facing", type: Vector(F32, 2), handle: Direction),
                (name: "aim", type: F32, handle: Angle),
                (name: "patrol", type: List(Vector(F32, 2)), handle: Path),
                (name: "yard", type: List(Vector(F32, 2)), handle: Polygon),
                (name: "posts", type: List(Named("game::Post"))),
                (name: "motto", type: String, handle: Radius),
                (name: "fixed", type: F32, read_only: true, handle: Radius),
            ]),
            start: (
                home: Some((-150.0, 150.0)), sight: 60.0, hearing: 190, cell: (60.0, 60.0), facing: (0.0, -2.0), aim: 2.0,
                beat: (min: (120.0, 100.0), max: (220.0, 180.0)),
                patrol: [(-220.0, -60.0), (-220.0, -160.0)],
                yard: [(100.0, -100.0), (200.0, -100.0), (150.0, -180.0)],
                posts: [(spot: (-100.0, -100.0))],
            ),
        ),
        "game::Post": (shape: Struct([(name: "spot", type: Vector(F32, 2), handle: Point)])),
        "game::Drone": (
            shape: Struct([
                (name: "goal", type: Vector(F32, 3), handle: Point),
                (name: "thrust", type: Vector(F32, 3), handle: Direction),
                (name: "heading", type: F32, handle: Angle),
            ]),
            start: (goal: (-2.0, 1.0, 0.0), thrust: (0.0, 3.0, 0.0)),
        ),
    },
)"#;

fn selected(entities: &[String], view: &str) -> Rig {
    let mut rig = Rig::with_files(entities, &[("dunlin.schema.ron", SCHEMA)]);
    rig.select(&["a"]);
    rig.act(view);
    rig.act("tool.select");
    rig
}

fn field(rig: &mut Rig, component: &str, name: &str) -> Json {
    rig.execute("entity.get", json!({"entity": "a"}))["components"][component][name].take()
}

fn vector(rig: &mut Rig, component: &str, name: &str) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(field(rig, component, name))
        .expect("a vector")
        .into()
}

/// Drags a handle from one point of the world to another, as they are seen.
fn carry(rig: &mut Rig, title: &str, from: impl Into<Vec3>, to: impl Into<Vec3>) {
    rig.drag_handle(title, rig.screen(to) - rig.screen(from));
}

#[test]
fn each_kind_of_field_is_dragged_in_one_undo_step() {
    let mut rig = selected(&[at("a", "Guard", [0.0; 3])], "view.2d");
    let before = rig.dump();
    let drags: [(&str, Vec2, &str, Json); 11] = [
        ("Move home", vec2(10.0, 5.0), "home", json!([-140.0, 145.0])),
        ("Set sight -X", vec2(-15.0, 9.0), "sight", json!(75.0)),
        ("Set sight +Y", vec2(0.0, -200.0), "sight", json!(150.0)),
        ("Set hearing +X", vec2(7.0, 0.0), "hearing", json!(197)),
        (
            "Set cell +X -Y",
            vec2(10.0, -5.0),
            "cell",
            json!([80.0, 50.0]),
        ),
        (
            "Set beat -X",
            vec2(-20.0, 3.0),
            "beat",
            json!({"min": [100.0, 100.0], "max": [220.0, 180.0]}),
        ),
        (
            "Turn facing",
            vec2(-90.0, -132.0),
            "facing",
            json!([-2.0, 0.0]),
        ),
        (
            "Move patrol point 1",
            vec2(20.0, 0.0),
            "patrol",
            json!([[-220.0, -60.0], [-200.0, -160.0]]),
        ),
        (
            "Add patrol point 2",
            vec2(10.0, 0.0),
            "patrol",
            json!([[-220.0, -60.0], [-220.0, -160.0], [-210.0, -192.0]]),
        ),
        (
            "Add yard point 1",
            vec2(0.0, -30.0),
            "yard",
            json!([
                [100.0, -100.0],
                [150.0, -70.0],
                [200.0, -100.0],
                [150.0, -180.0]
            ]),
        ),
        (
            "Move spot",
            vec2(4.0, 0.0),
            "posts",
            json!([{"spot": [-96.0, -100.0]}]),
        ),
    ];
    for (title, by, name, expected) in drags {
        rig.drag_handle(title, by);
        assert_eq!(field(&mut rig, "Guard", name), expected, "{title}");
        rig.undo();
        assert_eq!(rig.dump(), before, "{title}");
    }
    assert!(!rig.window.shows("Set motto +X") && !rig.window.shows("Set fixed +X"));
}

#[test]
fn fields_snap_and_escape_cancels() {
    let mut rig = selected(&[at("a", "Guard", [0.0; 3])], "view.2d");
    rig.hold(Modifiers::COMMAND);
    rig.drag_handle("Move home", vec2(10.0, 0.0));
    rig.drag_handle("Set sight +X", vec2(17.0, 0.0));
    rig.drag_handle(
        "Turn aim",
        rig.flat(-100.0, 6.0) - rig.window.center_of("Turn aim"),
    );
    assert_eq!(
        (
            field(&mut rig, "Guard", "home"),
            field(&mut rig, "Guard", "sight")
        ),
        (json!([-144.0, 144.0]), json!(80.0))
    );
    assert_eq!(
        field(&mut rig, "Guard", "aim")
            .as_f64()
            .map(|aim| aim as f32),
        Some(std::f32::consts::PI)
    );
    let before = rig.dump();
    let pointer = rig.grab(rig.window.center_of("Add yard point 2"), vec2(30.0, 0.0));
    rig.key(Key::Escape);
    rig.release(pointer);
    assert_eq!((rig.dump(), rig.steps()), (before, 3));
}

#[test]
fn points_come_and_go_by_key_and_by_mouse_and_a_polygon_keeps_three() {
    let mut rig = selected(&[at("a", "Guard", [0.0; 3])], "view.2d");
    rig.move_to(rig.flat(-215.0, -85.0));
    rig.key(Key::S);
    rig.move_to(rig.flat(-220.0, -160.0));
    rig.key(Key::X);
    (0..2).for_each(|_| rig.click(rig.flat(-220.0, -60.0)));
    assert_eq!(field(&mut rig, "Guard", "patrol"), json!([[-220.0, -85.0]]));
    rig.move_to(rig.flat(200.0, -100.0));
    rig.key(Key::X);
    assert!(rig.says("at least three") && rig.steps() == 3);
}

#[test]
fn a_handle_follows_the_pointer_in_a_turned_and_mirrored_space() {
    let turned = "rotation: (0.0, 0.0, 0.70710677, 0.70710677), scale: (0.5, -1.0, 1.0)";
    let mut rig = selected(&[entity("a", None, "Guard", turned)], "view.2d");
    for (title, by) in [
        ("Move home", vec2(14.0, 8.0)),
        ("Move yard point 2", vec2(-9.0, 5.0)),
        ("Set beat +X", vec2(0.0, -12.0)),
    ] {
        let from = rig.window.center_of(title);
        rig.drag(from, by);
        assert!(
            rig.window.center_of(title).distance(from + by) < 0.1,
            "{title}"
        );
    }
}

#[test]
fn points_directions_and_angles_are_dragged_in_3d() {
    let mut rig = selected(&[at("a", "Drone", [0.0; 3])], "view.3d");
    rig.hold(Modifiers::COMMAND);
    carry(&mut rig, "Move goal", [-2.0, 1.0, 0.0], [-1.0, 1.0, 1.5]);
    rig.hold(Modifiers::COMMAND | Modifiers::SHIFT);
    carry(&mut rig, "Move goal", [-1.0, 1.0, 1.5], [-1.0, 2.0, 1.5]);
    assert_near(vector(&mut rig, "Drone", "goal"), [-1.0, 2.0, 1.5], 0.0);

    rig.hold(Modifiers::COMMAND);
    rig.drag_handle(
        "Turn heading",
        rig.screen([0.0, 0.0, -2.0]) - rig.window.center_of("Turn heading"),
    );
    assert_eq!(
        field(&mut rig, "Drone", "heading")
            .as_f64()
            .map(|angle| angle as f32),
        Some(std::f32::consts::FRAC_PI_2)
    );
    rig.act("view.front");
    rig.drag_handle(
        "Turn thrust",
        rig.screen([-2.0, 0.0, 0.0]) - rig.window.center_of("Turn thrust"),
    );
    assert_near(vector(&mut rig, "Drone", "thrust"), [-3.0, 0.0, 0.0], 1e-6);
}

#[test]
fn lights_colliders_and_movers_have_handles() {
    let scaled = |component| [entity("a", None, component, "scale: (2.0, 2.0, 2.0)")];
    for (light, title, way) in [
        ("PointLight", "Set range +X", Vec3::X),
        ("SpotLight", "Set range -Z", Vec3::NEG_Z),
    ] {
        let mut rig = selected(&scaled(light), "view.3d");
        rig.execute(
            "field.set",
            json!({"entities": ["a"], "component": light, "field": "range", "value": 2}),
        );
        rig.hold(Modifiers::COMMAND);
        carry(&mut rig, title, way * 2.0, way * 3.0);
        assert_eq!(field(&mut rig, light, "range"), json!(3.0));
    }

    let mut rig = selected(&scaled("Collider3d"), "view.3d");
    rig.hold(Modifiers::COMMAND);
    carry(&mut rig, "Set size +Y", Vec3::Y, Vec3::Y * 2.0);
    assert_eq!(
        (
            field(&mut rig, "Collider3d", "shape"),
            field(&mut rig, "Collider3d", "offset")
        ),
        (
            json!({"Cuboid": {"size": [1.0, 1.5, 1.0]}}),
            json!([0.0, 0.25, 0.0])
        )
    );

    let mut rig = selected(&scaled("CharacterController2d"), "view.2d");
    rig.drag_handle("Set height +Y", vec2(0.0, -10.0));
    rig.drag_handle("Set radius -X", vec2(-10.0, 0.0));
    assert_eq!(
        field(&mut rig, "Collider2d", "shape"),
        json!({"Capsule": {"radius": 21.0, "height": 74.0}})
    );

    let mut rig = selected(&scaled("Mover"), "view.2d");
    rig.execute(
        "field.set",
        json!({"entities": ["a"], "component": "Mover", "field": "path", "value": [[50, 0, 0]]}),
    );
    rig.window.settle();
    rig.drag_handle("Add path point 0", vec2(0.0, -40.0));
    assert_eq!(
        field(&mut rig, "Mover", "path"),
        json!([[25.0, 20.0, 0.0], [50.0, 0.0, 0.0]])
    );
}

#[test]
fn a_collider_is_outlined_where_it_is_until_that_is_switched_off() {
    let mut rig = Rig::new(&[
        entity("up", None, "", ""),
        entity("a", Some("up"), "Collider2d", "scale: (2.0, 1.0, 1.0)"),
    ]);
    let outlined = |rig: &Rig| {
        let color = egui::epaint::ColorMode::Solid(colors().success.gamma_multiply(0.6));
        rig.window
            .output()
            .shapes
            .iter()
            .find_map(|clipped| match &clipped.shape {
                egui::Shape::Path(path) if path.stroke.color == color => {
                    Some(Rect::from_points(&path.points))
                }
                _ => None,
            })
    };
    assert_eq!(
        outlined(&rig),
        Some(Rect::from_center_size(
            rig.flat(0.0, 0.0),
            vec2(200.0, 100.0)
        ))
    );
    rig.execute("field.set", json!({"entities": ["up"], "component": "Transform", "field": "translation.x", "value": 30}));
    rig.window.settle();
    assert_eq!(
        outlined(&rig).map(|rect| rect.center()),
        Some(rig.flat(30.0, 0.0))
    );
    rig.act("view.colliders");
    assert_eq!(outlined(&rig), None);
}
