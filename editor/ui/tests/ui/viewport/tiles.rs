//! The tile tool and the Tiles panel.

use std::fs;

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable as _;
use serde_json::{Value as Json, json};

use super::rig::{Rig, id};
use crate::{desk::png, user::User};

/// A layer that is selected, whose sheet has 8 by 4 tiles of 16 pixels.
fn studio() -> Rig {
    let mut rig = Rig::new(&[]);
    let assets = rig.cx().session.project().assets();
    fs::write(assets.join("cave.png"), png([128, 64])).unwrap();
    fs::write(
        assets.join("ice.prop.ron"),
        r#"Property(format: 1, name: "ice", manual: true, parent_name: "surface_base")"#,
    )
    .unwrap();
    rig.cx().session.rescan();
    let set = json!({"image": "cave.png", "tile_size": [16, 16]});
    rig.execute(
        "entity.create",
        json!({"id": "ground", "name": "Ground", "components": {"TileLayer": {}, "TileSet": set}}),
    );
    rig.select(&["ground"]);
    rig.key(Key::B);
    rig.window.wait_until(|window| window.shows("Tile sheet"));
    rig
}

/// A point of the sheet, in columns and rows.
fn on_sheet(rig: &Rig, x: f32, y: f32) -> Pos2 {
    rig.window
        .get_by_label("Tile sheet")
        .rect()
        .lerp_inside(vec2(x / 8.0, y / 4.0))
}

fn choose(rig: &mut Rig, from: [u8; 2], to: [u8; 2]) {
    let [from, to] = [from, to].map(|[x, y]| on_sheet(rig, f32::from(x) + 0.5, f32::from(y) + 0.5));
    rig.drag(from, to - from);
    rig.window.settle();
}

fn cell(rig: &Rig, [x, y]: [i8; 2]) -> Pos2 {
    rig.screen([f32::from(x) * 16.0 + 8.0, f32::from(y) * -16.0 - 8.0, 0.0])
}

fn stroke(rig: &mut Rig, from: [i8; 2], to: [i8; 2]) {
    let (from, to) = (cell(rig, from), cell(rig, to));
    rig.drag(from, to - from);
    rig.window.settle();
}

fn rows(rig: &mut Rig) -> Json {
    rig.execute("tiles.get", json!({"entity": "ground"}))["rows"].take()
}

fn tile_set(rig: &mut Rig) -> Json {
    rig.execute("entity.get", json!({"entity": "ground"}))["components"]["TileSet"].take()
}

fn pick_option(rig: &mut Rig, label: &str, option: &str) {
    let field = rig
        .window
        .query_all_by_label(label)
        .next()
        .unwrap()
        .rect()
        .center();
    rig.click(field);
    rig.window.settle();
    rig.window.click(option);
}

#[test]
fn the_sheet_stays_in_sight_while_its_changed_image_is_read() {
    let mut rig = studio();
    let assets = rig.cx().session.project().assets();
    fs::write(assets.join("new.tmp"), png([64, 64])).unwrap();
    fs::rename(assets.join("new.tmp"), assets.join("cave.png")).unwrap();
    rig.window
        .wait_until(|window| window.get_by_label("Tile sheet").rect().aspect_ratio() < 1.5);
}

#[test]
fn a_stroke_has_no_gaps_is_one_undo_step_and_can_be_cancelled() {
    let mut rig = studio();
    choose(&mut rig, [1, 0], [2, 1]);
    stroke(&mut rig, [-3, 0], [2, 0]);
    assert_eq!(rows(&mut rig), json!(["1 2 1 2 1 2", "9 10 9 10 9 10"]));
    let end = rig.grab(cell(&rig, [0, 4]), vec2(64.0, 0.0));
    rig.key(Key::Escape);
    rig.release(end);
    rig.hold(Modifiers::SHIFT);
    stroke(&mut rig, [-2, 0], [1, 0]);
    rig.hold(Modifiers::NONE);
    assert_eq!(rows(&mut rig), json!(["1 .*4 2", "9 10 9 10 9 10"]));
    for _ in 0..2 {
        rig.execute("document.undo", json!({}));
    }
    assert_eq!(rows(&mut rig), json!([]));
}

#[test]
fn the_keys_choose_rectangle_line_fill_and_pick_and_turn_the_brush() {
    let mut rig = studio();
    rig.key(Key::U);
    stroke(&mut rig, [3, 2], [0, 0]);
    choose(&mut rig, [5, 0], [5, 0]);
    rig.key(Key::L);
    stroke(&mut rig, [0, 0], [2, 2]);
    assert_eq!(rows(&mut rig), json!(["5 0*3", "0 5 0*2", "0*2 5 0"]));
    rig.key(Key::Z);
    rig.key(Key::K);
    stroke(&mut rig, [0, 2], [0, 2]);
    assert_eq!(rows(&mut rig), json!(["5 0*3", "5hd 5 0*2", "5hd*2 5 0"]));
    rig.key(Key::I);
    stroke(&mut rig, [0, 0], [1, 0]);
    rig.window.click("Flip the brush left to right");
    stroke(&mut rig, [0, 3], [0, 3]);
    assert_eq!(rows(&mut rig)[3], "0h 5h .*2");
}

#[test]
fn painting_follows_the_layers_transform_and_spares_a_locked_layer() {
    let mut rig = studio();
    let pose = json!({"translation": [64, 0, 0], "scale": [-2, 2, 0]});
    rig.execute(
        "component.add",
        json!({"entities": ["ground"], "component": "Transform"}),
    );
    rig.execute(
        "field.set",
        json!({"entities": ["ground"], "component": "Transform", "field": "", "value": pose}),
    );
    rig.window.settle();
    stroke(&mut rig, [0, -1], [0, -1]);
    assert_eq!(
        rig.execute("tiles.get", json!({"entity": "ground"}))["at"],
        json!([1, -1])
    );
    rig.cx()
        .documents
        .state_mut()
        .unwrap()
        .locked
        .insert(id("ground"));
    stroke(&mut rig, [4, 4], [8, 4]);
    assert_eq!(rows(&mut rig), json!(["0"]));
}

#[test]
fn a_terrain_is_made_from_a_block_mended_by_clicks_and_painted() {
    let mut rig = studio();
    rig.window.click("Terrains");
    choose(&mut rig, [0, 0], [2, 2]);
    rig.window.click("New terrain");
    rig.window.enter("Terrain name", "Moss");
    choose(&mut rig, [4, 0], [4, 0]);
    rig.window.click("Add selected tiles");
    rig.click(on_sheet(&rig, 4.85, 0.5));
    rig.window.settle();
    let terrain = tile_set(&mut rig)["terrains"][0].take();
    assert_eq!(
        [
            &terrain["name"],
            &terrain["tiles"]["0"],
            &terrain["tiles"]["4"]
        ],
        ["Moss", "e se s", "e"]
    );

    rig.window.click("Paint");
    rig.window.click("Moss");
    rig.key(Key::U);
    stroke(&mut rig, [0, 0], [3, 2]);
    assert_eq!(rows(&mut rig), json!(["0 1*2 2", "8 9*2 10", "16 17*2 18"]));
}

#[test]
fn the_selected_tiles_get_collision_a_surface_and_frames() {
    let mut rig = studio();
    rig.window.click("Details");
    choose(&mut rig, [1, 1], [3, 1]);
    pick_option(&mut rig, "Collision", "Slope up");
    pick_option(&mut rig, "Surface", "ice");
    rig.window.click("Animate");
    let tiles = tile_set(&mut rig)["tiles"].take();
    assert_eq!(
        tiles["11"]["collision"],
        json!({"Polygons": [[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]]})
    );
    assert_eq!(
        (&tiles["10"]["surface"], &tiles["9"]["frames"][2]["tile"]),
        (&json!("ice"), &json!(11))
    );

    pick_option(&mut rig, "Collision", "None");
    pick_option(&mut rig, "Surface", "The layer's");
    rig.window.click("Remove the animation");
    assert_eq!(tile_set(&mut rig)["tiles"], json!({}));
}

#[test]
fn a_tile_set_that_a_property_gives_is_edited_in_the_property() {
    let mut rig = studio();
    let mut run = |command, args| rig.cx().session.execute(command, args).unwrap();
    run(
        "property.create",
        json!({"file": "cave.prop.ron", "name": "cave", "parent": "TileSet"}),
    );
    rig.execute(
        "property.assign",
        json!({"entities": ["ground"], "property": "cave"}),
    );
    rig.window.click("Details");
    pick_option(&mut rig, "Collision", "Solid");
    let property = rig
        .cx()
        .session
        .execute("property.get", json!({"property": "cave"}))
        .unwrap();
    assert_eq!(property["values"]["tiles"]["0"]["collision"], "Solid");
}

#[test]
fn a_new_layer_asks_for_its_image_and_its_chunks_stay_out_of_sight() {
    let mut rig = studio();
    stroke(&mut rig, [-1, 0], [1, 0]);
    rig.act("edit.select_all");
    assert_eq!(rig.selected(), ["ground"]);
    rig.window.click("Add a layer with this tile set");
    let entity = rig.selected().remove(0);
    let added = rig.execute("entity.get", json!({ "entity": entity }))["components"].take();
    assert_eq!(
        (
            &added["TileLayer"]["tile_set"],
            &added["Transform"]["translation"][2]
        ),
        (&json!("ground"), &json!(1.0))
    );

    rig.act("create.tile_layer");
    rig.window.settle();
    rig.window.click("Choose an image…");
    rig.window.write("cave");
    rig.key(Key::Enter);
    rig.window.wait_until(|window| window.shows("Tile sheet"));
    let entity = rig.selected().remove(0);
    assert_eq!(
        rig.execute("entity.get", json!({ "entity": entity }))["components"]["TileSet"]["tile_size"],
        json!([32, 32])
    );
}
