//! The game's UI and animations in the viewport.

use egui::vec2;
use serde_json::json;

use super::{harness::Window, picture::difference};
use crate::support::{Project, color, rectangle};

const PANEL: [u8; 3] = [230, 20, 200];
const CELLS: [[u8; 3]; 2] = [[20, 220, 90], [240, 200, 10]];

#[test]
fn ui_is_drawn_picked_and_resized_and_a_selected_sprite_is_animated() {
    let node = |left: f32, top: f32| {
        let px = |pixels: f32| json!({ "Px": pixels });
        json!({"position_type": "Absolute", "left": px(left), "top": px(top), "width": px(100.0), "height": px(60.0)})
    };
    let half_white = json!({"Srgba": {"red": 1.0, "green": 1.0, "blue": 1.0, "alpha": 0.5}});
    let clips = json!({"blink": {"cells": [0, 1], "rate": 1.0, "looping": true}});
    let project = Project::with(&[
        (
            "panel",
            json!({"Node": node(680.0, 260.0), "BackgroundColor": color(PANEL)}),
        ),
        (
            "veil",
            json!({"Node": node(500.0, 260.0), "BackgroundColor": half_white}),
        ),
        (
            "night",
            rectangle([-90.0, 70.0, 0.0], [120.0, 80.0], [0; 3]),
        ),
        (
            "lamp",
            json!({
                "Sprite": {"image": "lamp.png"},
                "SpriteAnimation": {"clips": clips},
                "Transform": {"translation": [0, -60, 0]},
            }),
        ),
    ]);
    let sheet = image::RgbImage::from_fn(64, 32, |x, _| CELLS[x as usize / 32].into());
    sheet.save(project.asset("lamp.png")).unwrap();

    let mut window = Window::open(project.path());
    let middle = window.find("Scene").center();
    let sized = |size: egui::Vec2| move |rect: egui::Rect| (rect.size() - size).length() < 6.0;
    let panel = window.see(PANEL, sized(vec2(100.0, 60.0)));
    assert!(
        panel.min.distance(middle + vec2(40.0, -100.0)) < 3.0,
        "{panel:?}"
    );
    // Half of white over black is half the light, as in the game.
    let veil = window.picture().at(middle + vec2(-87.0, -71.0));
    assert!(difference(veil, [188; 3]) < 8, "{veil:?}");

    window.click_at(panel.center() + vec2(20.0, 10.0));
    window.drag(window.find("Set size").center(), vec2(50.0, 20.0));
    window.see(PANEL, sized(vec2(149.0, 79.0)));

    let lamp = window.see(CELLS[0], sized(vec2(32.0, 32.0)));
    window.keys("q");
    window.click_at(lamp.center());
    window.see(CELLS[1], |_| true);
    window.screenshot("game");
    window.keys("Escape");
    window.see(CELLS[0], sized(vec2(32.0, 32.0)));
}
