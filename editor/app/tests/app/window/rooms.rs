//! A room among its neighbours.

use serde_json::json;

use super::harness::Window;
use crate::support::{MAIN, Project, color};

const PINK: [u8; 3] = [230, 20, 200];
const DIMMED: [u8; 3] = [96, 3, 83];

#[test]
fn a_neighbour_is_dimmed_in_3d_though_it_shares_a_material_with_the_room() {
    let cube = |x: f32| {
        let material = json!({ "base_color": color(PINK), "unlit": true });
        json!({ "Shape3d": {}, "PbrMaterial": material, "Transform": { "translation": [x, 0, 2] } })
    };
    let eye = json!({ "Camera3d": {}, "Tonemapping": "None" });
    let project = Project::with(&[("cube", cube(2.0)), ("eye", eye)]);
    let room = |scene: &str, x: i32| {
        let (position, size) = ([x, 0], [4, 4]);
        let args = json!({ "document": "a.world.ron", "scene": scene, "position": position, "size": size, "on_ground": true });
        ("room.create", args)
    };
    project.exec(&[
        ("document.create", json!({ "document": "a.world.ron" })),
        room(MAIN, 0),
        room("next.scene.ron", 4),
    ]);
    project.add("next.scene.ron", &[("cube", cube(0.5))]);

    let mut window = Window::open(project.path());
    let own = window.see(PINK, |_| true);
    window.see(DIMMED, |other| other.center().x > own.right());
    window.screenshot("rooms");
}
