//! The handles of shapes and of fields.

use std::fs;

use egui::{Rect, vec2};
use serde_json::{Value as Json, json};

use super::harness::Window;
use crate::support::{MAIN, Project, color, screenshot};

/// A tint that the light squares of the checkerboard show as it is.
const PINK: [u8; 3] = [230, 20, 200];

const SCHEMA: &str = r#"Schema(format: 1, components: [(path: "game::Guard", crate: "game", version: 1)], types: {"game::Guard": (
    shape: Struct([
        (name: "home", type: Vector(F32, 2), handle: Point),
        (name: "sight", type: F32, handle: Radius),
        (name: "cell", type: Vector(F32, 2), handle: Box),
        (name: "facing", type: Vector(F32, 2), handle: Direction),
        (name: "aim", type: F32, handle: Angle),
        (name: "patrol", type: List(Vector(F32, 2)), handle: Path),
        (name: "yard", type: List(Vector(F32, 2)), handle: Polygon),
    ]),
    start: (
        home: (-150.0, 100.0), sight: 70.0, cell: (60.0, 60.0), facing: (-1.0, 0.0),
        patrol: [(-220.0, -40.0), (-160.0, -110.0)], yard: [(120.0, -40.0), (220.0, -40.0), (170.0, -110.0)],
    ),
)})"#;

fn saved(project: &Project, component: &str) -> Json {
    project
        .saved()
        .iter()
        .find_map(|entity| entity["components"].get(component).cloned())
        .unwrap_or_default()
}

#[test]
fn each_kind_of_handle_is_dragged() {
    let project = Project::with(&[]);
    fs::write(project.path().join("dunlin.schema.ron"), SCHEMA).unwrap();
    let [red, green, blue] = PINK.map(|part| f32::from(part) / 255.0);
    project.write(MAIN, format!(r#"Scene(format: 1, entities: {{
        "a": (name: "Floor", components: {{"WorldShape": (tint: Srgba((red: {red}, green: {green}, blue: {blue}, alpha: 1.0)))}}),
        "b": (name: "Sentry", components: {{"Guard": ()}}),
    }})"#));
    let mut window = Window::open(project.path());
    let center = window.see(PINK, |_| true).center();
    window.click_at(center + vec2(-30.0, 30.0));
    window.keys("v");
    let drag = |window: &mut Window, title: &str, x, y| {
        window.drag(window.find(title).center(), vec2(x, y))
    };
    drag(&mut window, "Move edge 1", 64.0, 0.0);
    drag(&mut window, "Move vertex 3", -40.0, 0.0);
    drag(&mut window, "Move pivot", 0.0, 20.0);
    window.act("keydown shift");
    drag(&mut window, "Move pivot", 10.0, 0.0);
    window.act("keyup shift");
    let is_redrawn = |rect: Rect| {
        (rect.right() - center.x - 128.0).abs() < 6.0
            && (rect.bottom() - center.y - 84.0).abs() < 6.0
    };
    window.see(PINK, is_redrawn);
    // What has grown can be picked.
    window.keys("ctrl+shift+a");
    window.click_at(center + vec2(100.0, 40.0));
    window.find("Move vertex 0");
    window.screenshot("shape_handles");

    window.click("Sentry");
    for (title, x, y) in [
        ("Move home", 10.0, 0.0),
        ("Set sight +Y", 0.0, -10.0),
        ("Set cell -X", -10.0, 0.0),
        ("Move patrol point 1", 0.0, 10.0),
        ("Move yard point 0", 0.0, -10.0),
    ] {
        drag(&mut window, title, x, y);
    }
    window.act("keydown ctrl");
    drag(&mut window, "Turn facing", 132.0, 132.0);
    drag(&mut window, "Turn aim", -108.0, -108.0);
    window.act("keyup ctrl");
    window.keys("ctrl+s");
    window.screenshot("field_handles");

    assert_eq!(
        saved(&project, "WorldShape")["outline"],
        json!([
            [-74.0, -64.0],
            [118.0, -64.0],
            [118.0, 64.0],
            [-114.0, 64.0]
        ])
    );
    assert_eq!(
        project.saved_transform("a", "translation"),
        [10.0, -20.0, 0.0]
    );
    let mut guard = saved(&project, "Guard");
    assert_eq!(
        guard["aim"].take().as_f64().map(|aim| aim as f32),
        Some(std::f32::consts::FRAC_PI_2)
    );
    let expected = json!({
        "home": [-140.0, 100.0], "sight": 80.0, "cell": [80.0, 60.0], "facing": [0.0, -1.0], "aim": null,
        "patrol": [[-220.0, -40.0], [-160.0, -120.0]], "yard": [[120.0, -30.0], [220.0, -40.0], [170.0, -110.0]],
    });
    assert_eq!(guard, expected);
}

#[test]
fn a_clone_is_drawn_with_its_source_switched_off_or_deleted() {
    let outline = json!([[-112, -16], [112, -16], [112, 16], [-112, 16]]);
    let source =
        json!({"WorldShape": {"outline": outline}, "Transform": {"translation": [0, 100, 0]}});
    let clone =
        json!({"WorldShapeClone": {"source": "ledge"}, "WorldShape": {"tint": color(PINK)}});
    let project = Project::with(&[
        ("camera", json!({"Camera2d": {}})),
        ("ledge", source),
        ("twin", clone),
    ]);
    let off = json!({"document": MAIN, "entities": ["ledge"], "enabled": false});
    project.exec(&[("entity.enable", off)]);
    let picture = screenshot(&project.export().path(), 1);
    let is_pink = |x, y| {
        let [red, green, _] = picture
            .get_pixel(picture.width() / 2 + x, picture.height() / 2 + y)
            .0;
        red > green.saturating_add(100)
    };
    assert!(is_pink(100, 8) && !is_pink(8, 40));

    let mut window = Window::open(project.path());
    let is_ledge = |rect: Rect| rect.width() > 4.0 * rect.height();
    window.see(PINK, is_ledge);
    window.click_at(window.find_all("twin")[0].center());
    window.screenshot("clone");
    window.click_at(window.find_all("ledge")[0].center());
    window.keys("Delete");
    window.keys("ctrl+s");
    window.see(PINK, is_ledge);
    assert_eq!(
        saved(&project, "WorldShape")["outline"][1],
        json!([112.0, -16.0])
    );
    assert_eq!(project.diagnostics(), [Json::Null; 0]);
}
