//! Making a scene with the mouse and the keyboard.

use egui::{Rect, Vec2, vec2};
use serde_json::json;

use super::harness::Window;
use crate::support::{Project, rectangle};

const RED: [u8; 3] = [200, 30, 40];
const BLUE: [u8; 3] = [20, 60, 220];
const WHITE: [u8; 3] = [255; 3];

fn centered_on(center: egui::Pos2) -> impl Fn(Rect) -> bool {
    move |rect| rect.center().distance(center) <= 2.0
}

#[test]
fn an_entity_is_added_dragged_typed_at_undone_redone_and_saved() {
    let project = Project::with(&[]);
    let mut window = Window::open(project.path());
    let origin = window.find("Scene").center();
    for item in ["Create", "2D shape", "Rectangle"] {
        window.click(item);
    }
    window.see(WHITE, centered_on(origin));

    window.drag(origin + vec2(-20.0, 20.0), vec2(120.0, -60.0));
    window.see(WHITE, centered_on(origin + vec2(120.0, -60.0)));

    window.click("Translation X");
    window.write("-2*75");
    window.keys("Return");
    window.see(WHITE, centered_on(origin + vec2(-150.0, -60.0)));

    window.keys("ctrl+z");
    window.see(WHITE, centered_on(origin + vec2(120.0, -60.0)));
    window.keys("ctrl+z");
    window.see(WHITE, centered_on(origin));
    window.keys("ctrl+shift+z ctrl+shift+z");
    window.see(WHITE, centered_on(origin + vec2(-150.0, -60.0)));

    assert!(project.saved().is_empty());
    window.keys("ctrl+s");
    let saved = project.saved();
    assert_eq!((saved.len(), &saved[0]["name"]), (1, &json!("Rectangle")));
    assert_eq!(
        saved[0]["components"]["Transform"]["translation"],
        json!([-150.0, 60.0, 0.0])
    );

    // Nothing that is typed during a slow frame is lost on a dialog that has yet to appear.
    window.act_during_a_stall("key ctrl+p h e x a g o n Return");
    assert_eq!(window.value("Entity name"), Some("Hexagon"));
    assert!(!window.log().contains("ERROR"));
}

#[test]
fn clicks_pick_by_shape_and_by_depth() {
    let sprite =
        json!({ "Sprite": { "image": "ring.png" }, "Transform": { "translation": [0, 0, 2] } });
    let disc = json!({ "Shape2d": { "shape": { "Circle": { "radius": 50 } } }, "Transform": { "translation": [150, 0, 0] } });
    let project = Project::with(&[
        ("back", rectangle([0.0; 3], [80.0, 80.0], RED)),
        ("front", rectangle([0.0, 0.0, 1.0], [60.0, 60.0], BLUE)),
        ("ring", sprite),
        ("disc", disc),
    ]);
    let hollow = |x: u32, y: u32| {
        image::Rgba([
            0,
            200,
            0,
            if x.min(y) < 10 || x.max(y) >= 110 {
                255
            } else {
                0
            },
        ])
    };
    image::RgbaImage::from_fn(120, 120, hollow)
        .save(project.asset("ring.png"))
        .expect("the image is written");
    let mut window = Window::open(project.path());
    let origin = window.see(BLUE, |_| true).center();
    window.keys("q");
    let clicks = [
        (Vec2::ZERO, Some("front")),
        (Vec2::ZERO, Some("back")),
        (vec2(55.0, 0.0), Some("ring")),
        (vec2(150.0, 45.0), Some("disc")),
        (vec2(195.0, 45.0), None),
    ];
    for (offset, expected) in clicks {
        window.click_at(origin + offset);
        assert_eq!(window.value("Entity name"), expected, "at {offset}");
    }

    window.drag(origin - vec2(50.0, 70.0), vec2(100.0, 140.0));
    window.keys("Delete ctrl+s");
    let left: Vec<_> = project
        .saved()
        .iter()
        .map(|entity| entity["id"].clone())
        .collect();
    assert_eq!(left, ["disc", "ring"]);
}

#[test]
fn an_image_is_dragged_in_and_reloads_when_its_file_changes() {
    let project = Project::with(&[]);
    project.paint("crate.png", 64, RED);
    let mut window = Window::open(project.path());
    let (from, origin) = (
        window.find("crate.png").center().round(),
        window.find("Scene").center(),
    );
    let to = (origin + vec2(-110.0, 40.0)).round();
    window.drag(from, to - from);
    window.see(RED, centered_on(to));
    window.keys("ctrl+s");
    assert_eq!(
        project.saved()[0]["components"]["Sprite"]["image"],
        "crate.png"
    );

    project.paint("crate.png", 96, BLUE);
    window.see(BLUE, |rect| rect.width() > 90.0 && centered_on(to)(rect));
}
