//! Public models and art, in the editor and in the player.

use std::{fs, path::Path};

use dunlin_core::Session;
use dunlin_ui::viewport::Lens;
use egui::{Rect, Vec2, pos2, vec2};
use serde_json::{Value as Json, json};

use super::{
    harness::{Display, Window},
    picture::{Picture, difference},
};
use crate::{
    shipping::{
        media::{gallery, ktx, sprite},
        models::scale,
    },
    support::{MAIN, Project, test_data},
};

/// The scene's pixels that are not its background, without the controls in the corners.
fn drawn(window: &Window) -> usize {
    let (picture, scene) = (window.picture(), window.find("Scene"));
    let background = picture.at(scene.left_top() + Vec2::splat(2.0));
    let middle = Rect::from_center_size(scene.center(), Vec2::splat(scene.height()));
    picture
        .matching(middle, |color| difference(color, background) > 12)
        .count()
}

#[test]
fn every_sample_model_is_drawn_or_reported() {
    let Some(folder) = test_data("gltf") else {
        return;
    };
    let index = fs::read_to_string(folder.join("index.tsv")).expect("the index is read");
    let rows = index.lines().skip(1);
    let models: Vec<_> = rows.filter_map(|row| row.split('\t').next()).collect();
    // Cells of two metres, six across and four down, fit the first view from the front.
    let cell = |number: usize| vec2((number % 6) as f32 - 2.5, (number / 6) as f32 - 1.5) * 2.0;
    let entity = |(number, model): (usize, &str)| {
        let (at, scale) = (cell(number), [scale(model); 3]);
        json!({
            "Model": { "path": format!("models/{model}") },
            "Transform": { "translation": [at.x, -at.y, 0.0], "scale": scale },
        })
    };
    let names: Vec<_> = (0..models.len()).map(|n| format!("m{n}")).collect();
    let entities = models.iter().copied().enumerate().map(entity);
    let entities: Vec<_> = names.iter().map(String::as_str).zip(entities).collect();
    let project = Project::with(&entities);
    project.copy(&folder, "models");
    let problems = Session::open(project.path())
        .expect("the project opens")
        .check();

    let mut window = Window::open(project.path());
    window.keys("1 g");
    window.run("Show icons");
    let (picture, scene) = (window.picture(), window.find("Scene"));
    let background = picture.at(scene.left_top() + Vec2::splat(2.0));
    let metre = scene.height() / (20.0 * (Lens::FIELD_OF_VIEW / 2.0).tan());
    for (number, model) in models.iter().enumerate() {
        let middle = scene.center() + cell(number) * metre;
        let area = Rect::from_center_size(middle, Vec2::splat(2.0 * metre));
        let drawn = picture.matching(area, |color| difference(color, background) > 12);
        let refused = problems
            .iter()
            .any(|problem| problem.is_error() && problem.message.contains(model));
        // It is refused because only one of its instances is drawn.
        let in_part = model.starts_with("SimpleInstancing");
        assert_eq!(
            drawn.count() > 20 && !in_part,
            !refused,
            "{model} is either drawn or reported: {problems:?}"
        );
    }
}

/// Compares the middle of the viewport with the middle of the player's window.
fn assert_same_in_the_player(project: &Project, prepare: impl FnOnce(&mut Window)) {
    let mut window = Window::open(project.path());
    window.keys("g");
    window.run("Show icons");
    prepare(&mut window);
    let (editor, area) = (window.picture(), window.find("Scene"));
    assert!(drawn(&window) > 5000, "the scene shows");
    drop(window);

    let size = (area.size() / 2.0).ceil() * 2.0;
    let settings = format!(
        "Project(start_scene: Some(\"main.scene.ron\"), window: (width: {}, height: {}))",
        size.x, size.y
    );
    fs::write(project.path().join("dunlin.ron"), settings).expect("the settings are written");
    let display = Display::start();
    let file = display.file("game.png");
    let mut play = display.command(Path::new(env!("CARGO_BIN_EXE_dunlin")));
    let played = play
        .arg("play")
        .arg(project.path())
        .args(["--", "--frames", "2", "--screenshot"])
        .arg(&file)
        .output();
    assert!(
        played.as_ref().is_ok_and(|output| output.status.success()),
        "{played:?}"
    );
    let game = Picture(
        image::open(file)
            .expect("the screenshot is read")
            .into_rgb8(),
    );

    let middle = Rect::from_center_size(pos2(size.x, size.y) / 2.0, Vec2::splat(size.y - 4.0));
    let differs =
        |at: &egui::Pos2| difference(game.at(*at), editor.at(*at + area.min.to_vec2())) > 3;
    let different = game.matching(middle, |_| true).filter(differs).count();
    assert!(
        (different as f32) < middle.area() * 0.002,
        "{different} pixels differ"
    );
}

fn placed(component: &str, value: Json, at: [f32; 3]) -> Json {
    json!({ component: value, "Transform": { "translation": at } })
}

#[test]
fn sprites_look_the_same_in_the_editor_and_in_the_player() {
    let Some(art) = test_data("art/kenney-simplified-platformer/PNG") else {
        return;
    };
    let sprite =
        |file: &str, at| placed("Sprite", json!({ "image": format!("art/{file}.png") }), at);
    let project = Project::with(&[
        ("camera", json!({ "Camera2d": {} })),
        (
            "hero",
            sprite("Characters/platformChar_walk1", [-20.0, 16.0, 1.0]),
        ),
        (
            "left",
            sprite("Tiles/platformPack_tile001", [-32.0, -64.0, 0.0]),
        ),
        (
            "right",
            sprite("Tiles/platformPack_tile001", [32.0, -64.0, 0.0]),
        ),
        (
            "gem",
            sprite("Items/platformPack_item007", [24.0, 10.0, 2.0]),
        ),
    ]);
    project.copy(&art, "art");
    assert_same_in_the_player(&project, |window| window.keys("0"));
}

#[test]
fn models_sky_and_fog_look_the_same_in_the_editor_and_in_the_player() {
    let Some(art) = test_data("art/kenney-3d-platformer/models") else {
        return;
    };
    let model = |file: &str, at| placed("Model", json!({ "path": format!("art/{file}.glb") }), at);
    let projection = json!({ "Perspective": { "fov": 50_f32.to_radians() } });
    let fog = json!({ "falloff": { "Linear": { "start": 5, "end": 30 } } });
    let project = Project::with(&[
        (
            "camera",
            json!({ "Camera3d": {}, "Projection": projection, "Sky": {}, "DistanceFog": fog, "Bloom": {} }),
        ),
        (
            "sun",
            json!({ "DirectionalLight": {}, "Transform": { "rotation": [-0.5, 0.0, 0.0, 0.866] } }),
        ),
        ("ground", model("platform-large", [0.0; 3])),
        ("hero", model("character", [0.0, 0.5, 0.0])),
        ("flag", model("flag", [1.5, 0.5, -1.0])),
    ]);
    project.copy(&art, "art");
    assert_same_in_the_player(&project, |window| {
        window.click("camera");
        window.run("Align to view");
        window.keys("ctrl+s");
        window.click_at(window.find("Scene").left_top() + Vec2::splat(20.0));
    });
}

#[test]
fn converted_images_are_drawn_and_no_image_ends_the_editor() {
    let (project, _) = gallery();
    project.write("cube.ktx2", ktx(6));
    let wide = image::RgbImage::new(20_000, 1);
    wide.save(project.asset("wide.png")).expect("an image");
    let refused = [
        ("cube", sprite("cube.ktx2", -100.0)),
        ("wide", sprite("wide.png", -200.0)),
    ];
    project.add(MAIN, &refused);

    let mut window = Window::open(project.path());
    let grey = window.see([100; 3], |rect| rect.width() > 10.0);
    // The five green ones reach from 60 to 540.
    window.see([0, 200, 0], |rect| {
        (rect.width() / rect.height() - 6.0).abs() < 0.3
    });
    assert!(grey.height() > 10.0);
    window.screenshot("converted-images");

    project.write("flat.ktx2", ktx(6));
    project.paint("a.tga", 4, [200, 0, 200]);
    window.see([200, 0, 200], |rect| rect.width() > 10.0);
}
