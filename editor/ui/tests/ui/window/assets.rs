use std::{path::PathBuf, sync::Arc};

use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable as _;
use serde_json::json;

use super::CART;
use crate::{
    desk::{AtDesk, Desk, MAIN, launcher, path, png, scene},
    user::User,
};

pub fn studio() -> Desk {
    let main = scene(r#""hero": (name: "Hero", components: {"Sprite": (image: "sheet.png")}),"#);
    let mut desk = launcher(&[
        (MAIN, &main),
        ("cart.scene.ron", &scene(CART)),
        ("sounds/jump.ogg", ""),
    ]);
    desk.put("sheet.png", &png([64, 32]));
    for name in ["tile_10", "tile_2"] {
        desk.put(&format!("art/{name}.png"), &png([16, 16]));
    }
    desk.open_project();
    desk
}

#[test]
fn folders_are_entered_and_search_reaches_all_of_them() {
    let mut desk = studio();
    desk.click(MAIN);
    for key in [Key::ArrowUp, Key::Enter] {
        desk.press(key);
    }
    assert!(desk.center_of("tile_2.png").x < desk.center_of("tile_10.png").x);
    assert!(!desk.shows("sheet.png"));
    desk.enter("Search assets", "jmp");
    assert!(desk.shows("jump.ogg") && !desk.shows("tile_2.png"));
    desk.click("Go to assets");
    assert!(desk.shows("sheet.png"));
}

#[test]
fn thumbnails_of_images_are_read_and_those_of_scenes_are_asked_for() {
    let mut desk = studio();
    desk.wait_until(|desk| desk.cx().thumbnails.get(&path("sheet.png")).is_some());
    assert_eq!(
        desk.cx().thumbnails.pixels(&path("sheet.png")),
        Some([64, 32])
    );
    assert_eq!(
        desk.cx().thumbnails.take_wanted(),
        Some(path("cart.scene.ron"))
    );
}

#[test]
fn renaming_and_moving_rewrite_references_and_keep_unsaved_edits() {
    let mut desk = studio();
    desk.exec(
        "entity.rename",
        json!({"entity": "hero", "name": "Heroine"}),
    );
    desk.click("sheet.png");
    desk.press(Key::F2);
    desk.write("people");
    desk.press(Key::Enter);
    let folder = desk
        .query_all_by_label("art")
        .last()
        .expect("a folder")
        .rect()
        .center();
    desk.drag_by("people.png", folder - desk.center_of("people.png"));
    assert!(desk.read(MAIN).contains("art/people.png"));
    desk.click("Heroine");
    assert_eq!(desk.component("Sprite")["image"], "art/people.png");
}

#[test]
fn usages_lead_to_the_entity_and_delete_warns_of_them() {
    let mut desk = studio();
    desk.context_menu("sheet.png", "Find usages");
    desk.click("Hero, Sprite.image");
    assert_eq!(desk.selected(), ["hero"]);
    desk.click("sheet.png");
    desk.press(Key::Delete);
    assert!(desk.shows("main.scene.ron: Hero, Sprite.image"));
    desk.press(Key::Enter);
    desk.click("Cancel");
    assert!(desk.file("sheet.png").exists());
    assert_eq!(desk.tree(), "Hero", "Delete in Assets is not for entities");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_file_from_the_desktop_is_imported_into_the_present_folder() {
    let mut desk = studio();
    desk.click("New folder…");
    desk.write("props");
    desk.press(Key::Enter);
    desk.click("sheet.png");
    desk.act("panel.assets");
    let folder = desk
        .query_all_by_label("props")
        .next()
        .expect("a folder")
        .rect()
        .center();
    desk.button_at(folder, PointerButton::Primary, true);
    desk.release(folder);
    desk.put("../../barrel.png", &png([8, 8]));
    let dropped = Arc::new(Dropped(desk.file("../../barrel.png")));
    desk.input_mut().dropped_files.push(dropped);
    desk.settle();
    assert!(desk.file("props/barrel.png").exists() && desk.shows("barrel.png"));
}

#[test]
fn prefabs_are_placed_and_made_by_dragging() {
    let mut desk = studio();
    desk.drag_onto("cart.scene.ron", "Hero");
    assert_eq!(desk.tree(), "Hero(Cart(Wheel))");
    desk.drag_onto("Hero", "sheet.png");
    desk.press(Key::Enter);
    assert!(desk.read("hero.scene.ron").contains("cart.scene.ron"));
}

#[test]
fn a_sprite_takes_a_cell_or_a_block_of_a_sheet() {
    let mut desk = studio();
    desk.click("Hero");
    desk.click("Pick the sprite's cell…");
    desk.wait_until(|desk| desk.shows("Sheet"));
    desk.drag_by("Sheet", vec2(-40.0, -40.0));
    desk.click("Use for the selected sprite");
    assert_eq!(
        desk.component("Sprite")["rect"],
        json!({"min": [16.0, 0.0], "max": [48.0, 32.0]})
    );
    desk.chord(Modifiers::COMMAND, Key::Z);

    desk.double_click("sheet.png");
    desk.wait_until(|desk| desk.shows("Sheet"));
    desk.enter("Cell size X", "8");
    desk.click("Sheet");
    desk.click("Place a new sprite");
    assert_eq!(desk.tree(), "Hero sheet");
    assert_eq!(
        desk.component("Sprite")["rect"],
        json!({"min": [32.0, 16.0], "max": [40.0, 32.0]})
    );
}

#[test]
fn an_image_gets_a_filter_of_its_own() {
    let mut desk = studio();
    for (choice, kept) in [
        ("Nearest, for pixel art", true),
        ("As the project: Linear", false),
    ] {
        desk.context_menu("sheet.png", "Filter");
        desk.click(choice);
        assert_eq!(
            desk.read("../dunlin.ron")
                .contains("\"sheet.png\": Nearest"),
            kept
        );
    }
}

#[test]
fn the_keys_that_delete_on_a_mac_are_for_the_file_and_not_for_the_entity() {
    let mut desk = studio();
    desk.click("Hero");
    desk.click("sheet.png");
    desk.chord(Modifiers::COMMAND, Key::Backspace);
    assert!(desk.shows("Move to trash"));
    assert_eq!(desk.tree(), "Hero");
}

#[test]
fn a_double_click_that_cannot_place_a_file_says_why() {
    let mut desk = crate::desk::desk(&[("notes.txt", ""), ("title.ttf", "")]);
    desk.double_click("notes.txt");
    assert!(desk.mentions("notes.txt is not a kind of file"));
    desk.act("file.close");
    desk.double_click("title.ttf");
    assert!(desk.mentions("Open a scene first"));
}
