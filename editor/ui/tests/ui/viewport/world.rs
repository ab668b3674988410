//! The World editor.

use dunlin_core::commands::PlacedRoom;

use egui::{Key, Vec2};
use glam::Vec3;
use serde_json::json;

use super::rig::{MAIN, Rig, at};
use crate::{desk::path, user::User};

const WORLD: &str = "land.world.ron";

/// A world of three rooms of 200 by 100: `main` at x = -200, `hall` at 100, and `far` at 5000.
fn world() -> Rig {
    let mut rig = Rig::new(&[
        at("rock", "Sprite", [50.0, 50.0, 0.0]),
        at("b", "", [0.0; 3]),
    ]);
    let session = &mut rig.cx().session;
    let made = session.execute("document.create", json!({"document": WORLD}));
    made.expect("the world is made");
    rig.cx().open(&path(WORLD));
    rig.window.settle();
    assert!(rig.painted().iter().any(|text| text.contains("first room")));
    assert!(rig.lens().rect.contains(rig.flat(1280.0, 720.0)));
    rig.act("view.actual_size");
    let session = &mut rig.cx().session;
    for (scene, x) in [
        (MAIN, -200),
        ("hall.scene.ron", 100),
        ("far.scene.ron", 5000),
    ] {
        let room =
            json!({"document": WORLD, "scene": scene, "position": [x, 0], "size": [200, 100]});
        session
            .execute("room.create", room)
            .expect("the room is made");
    }
    rig.window.settle();
    rig
}

fn rooms(rig: &mut Rig) -> Vec<PlacedRoom> {
    PlacedRoom::all(
        rig.cx()
            .session
            .view(&path(WORLD))
            .expect("the world is open"),
    )
}

fn way(rig: &Rig, x: f32, y: f32) -> Vec2 {
    rig.screen([x, y, 0.0]) - rig.screen(Vec3::ZERO)
}

fn backdrops(rig: &mut Rig) -> Vec<(String, f32)> {
    let shown = rig.cx().backdrops().iter();
    let mut shown: Vec<_> = shown
        .map(|it| (it.scene.stem().to_owned(), it.place.translation.x))
        .collect();
    shown.sort_by(|a, b| a.1.total_cmp(&b.1));
    shown
}

#[test]
fn a_dragged_room_snaps_to_its_neighbour_in_one_undo_step() {
    let mut rig = world();
    rig.drag(rig.screen([200.0, 50.0, 0.0]), way(&rig, -96.0, 3.0));
    let hall = rooms(&mut rig).remove(1);
    assert_eq!((hall.min, hall.overlaps.len()), ([0.0, 0.0], 0));

    rig.drag(rig.screen([120.0, 50.0, 0.0]), way(&rig, -50.0, 0.0));
    assert_eq!(rooms(&mut rig)[1].overlaps.len(), 1);
    rig.act("edit.undo");
    assert_eq!(rooms(&mut rig)[1].min, [0.0, 0.0]);
}

#[test]
fn resizing_a_room_leaves_its_content_in_place() {
    let mut rig = world();
    rig.click(rig.screen([200.0, 50.0, 0.0]));
    rig.drag_handle("Resize room: left edge", way(&rig, -97.0, 30.0));
    let hall = rooms(&mut rig).remove(1);
    assert_eq!((hall.min, hall.max), ([0.0, 0.0], [300.0, 100.0]));
    assert_eq!(backdrops(&mut rig)[1], ("hall".into(), 100.0));
}

#[test]
fn a_rectangle_drawn_on_the_map_becomes_a_room_with_a_scene() {
    let mut rig = world();
    rig.drag(rig.screen([-197.0, -3.0, 0.0]), way(&rig, 195.0, -77.0));
    rig.window.settle();
    rig.window.write("cellar");
    rig.key(Key::Enter);
    rig.window.settle();
    let cellar = rooms(&mut rig).remove(3);
    assert_eq!(cellar.scene, Some(path("cellar.scene.ron")));
    assert_eq!((cellar.min, cellar.max), ([-200.0, -80.0], [0.0, 0.0]));
}

#[test]
fn a_double_click_opens_a_room_among_its_neighbours() {
    let mut rig = world();
    assert_eq!(backdrops(&mut rig).len(), 3);
    assert_eq!(rig.cx().tool(), "tool.room");
    let inside = rig.screen([-100.0, 50.0, 0.0]);
    rig.click(inside);
    rig.click(inside);
    rig.window.settle();
    assert_eq!(rig.cx().documents.active(), Some(&path(MAIN)));
    assert_eq!(rig.cx().tool(), "tool.move");
    assert_eq!(backdrops(&mut rig), [("hall".into(), 300.0)]);

    rig.select(&["rock"]);
    rig.act("world.transfer");
    rig.window.write("hall");
    rig.key(Key::Enter);
    rig.window.settle();
    let hall = rig
        .cx()
        .session
        .execute("document.dump", json!({"document": "hall.scene.ron"}));
    let moved = &hall.expect("a dump")["entities"][0];
    assert_eq!(
        moved["components"]["Transform"]["translation"],
        json!([-250.0, 50.0, 0.0])
    );

    rig.act("world.open");
    assert_eq!(rig.cx().documents.active(), Some(&path(WORLD)));
}

#[test]
fn a_room_that_is_opened_for_the_first_time_fills_the_view() {
    let mut rig = world();
    rig.cx().open(&path("far.scene.ron"));
    rig.window.settle();
    let rect = rig.lens().rect;
    let seen = egui::Rect::from_two_pos(rig.flat(0.0, 0.0), rig.flat(200.0, 100.0));
    assert!(rect.contains_rect(seen) && seen.width() > rect.width() / 2.0);
}

#[test]
fn a_spawn_point_shows_its_name_on_the_map() {
    let mut rig = world();
    let signs = |rig: &Rig| {
        rig.painted()
            .iter()
            .filter(|it| *it == "Spawn point")
            .count()
    };
    rig.act("create.spawn_point");
    rig.select(&[]);
    let with_icons = signs(&rig);
    rig.act("view.icons");
    assert_eq!(with_icons, signs(&rig) + 1);
}

#[test]
fn names_on_the_map_give_way_to_a_room_and_to_the_selection() {
    let mut rig = world();
    let hall = rooms(&mut rig).remove(1).id;
    let mut run = |command, mut args: serde_json::Value| {
        args["document"] = WORLD.into();
        rig.cx().session.execute(command, args).unwrap();
    };
    run(
        "entity.rename",
        json!({"entity": hall, "name": "Great hall"}),
    );
    for (name, x, y) in [("near", 130, 75), ("one", 0, -50), ("two", 4, -50)] {
        let components = json!({"SpawnPoint": {}, "Transform": {"translation": [x, y, 0]}});
        run(
            "entity.create",
            json!({"id": name, "name": name, "components": components}),
        );
    }
    let on_map = |rig: &Rig| {
        let shapes = rig.window.output().shapes.iter();
        let texts = shapes.filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) if rig.lens().rect.contains(text.pos) => {
                Some(text.galley.text())
            }
            _ => None,
        });
        let texts: Vec<_> = texts.collect();
        ["Great hall", "near", "one", "two"].map(|name| texts.contains(&name))
    };
    rig.select(&[]);
    assert_eq!(on_map(&rig), [true, false, true, false]);
    rig.select(&["near", "two"]);
    assert_eq!(on_map(&rig), [false, true, false, true]);
}
