//! The three transform handles, in 2D and in 3D.

use egui::vec2;
use serde_json::json;

use super::harness::Window;
use crate::support::{Project, color, rectangle};

const PINK: [u8; 3] = [230, 20, 200];

/// Drags a ring anticlockwise by about a right angle, snapping.
fn quarter_turn(window: &mut Window, ring: &str, center: egui::Pos2) {
    let from = window.find(ring).center();
    let arm = from - center;
    window.grab(from, vec2(arm.y, -arm.x) - arm);
    window.act("keydown ctrl mouseup 1 keyup ctrl");
}

#[test]
fn the_handles_move_rotate_and_scale_in_2d() {
    let project = Project::with(&[("bar", rectangle([0.0; 3], [60.0, 20.0], PINK))]);
    let mut window = Window::open(project.path());
    let start = window.see(PINK, |_| true).center();
    window.click_at(start);
    window.drag(window.find("Move X").center(), vec2(-80.0, 30.0));
    window.grab(window.find("Move Y").center(), vec2(0.0, -50.0));
    window.keys("Escape");
    window.release();

    let center = start - vec2(80.0, 0.0);
    window.keys("r");
    let tip = window.find("Scale along X").center();
    window.drag(tip, tip - center);
    window.keys("e");
    quarter_turn(&mut window, "Rotate Z", center);
    window.keys("ctrl+s");
    assert_eq!(
        project.saved_transform("bar", "translation"),
        [-80.0, 0.0, 0.0]
    );
    assert!((project.saved_transform("bar", "scale")[0] - 2.0).abs() < 0.03);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    assert_eq!(
        project.saved_transform("bar", "rotation"),
        [0.0, 0.0, half, half]
    );
    window.see(PINK, |rect| {
        rect.center().distance(center) < 2.0 && rect.height() > 110.0 && rect.width() < 22.0
    });
}

#[test]
fn the_handles_move_rotate_and_scale_in_3d() {
    let material = json!({ "base_color": color(PINK), "unlit": true });
    let project = Project::with(&[
        ("cube", json!({ "Shape3d": {}, "PbrMaterial": material })),
        (
            "eye",
            json!({ "Camera3d": {}, "Tonemapping": "None", "Transform": { "translation": [0, 0, 40] } }),
        ),
    ]);
    let mut window = Window::open(project.path());
    let before = window.see(PINK, |_| true);
    let center = window.find("Scene").center();
    window.click_at(center);
    window.keys("r");
    let tip = window.find("Scale along Y").center();
    window.drag(tip, tip - center);
    window.see(PINK, |rect| rect.height() > before.height() * 1.4);

    window.keys("e 7");
    quarter_turn(&mut window, "Rotate Y", center);
    window.keys("w");
    window.drag(window.find("Move Z").center(), vec2(25.0, 70.0));
    window.see(PINK, |rect| {
        rect.center().distance(center + vec2(0.0, 70.0)) < 3.0
    });

    window.keys("ctrl+s");
    let half = std::f32::consts::FRAC_1_SQRT_2;
    assert_eq!(
        project.saved_transform("cube", "rotation"),
        [0.0, half, 0.0, half]
    );
    let [scale, moved] =
        ["scale", "translation"].map(|field| project.saved_transform("cube", field));
    assert!(
        scale[0] == 1.0 && scale[1] > 1.7 && scale[2] == 1.0,
        "{scale:?}"
    );
    assert!(
        moved[0] == 0.0 && moved[1] == 0.0 && moved[2] > 1.0,
        "{moved:?}"
    );
}
