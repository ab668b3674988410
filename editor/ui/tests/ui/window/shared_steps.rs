//! Tabs that close or vanish, and the steps that their documents share.

use std::fs;

use egui::{Key, Modifiers, PointerButton};
use serde_json::json;

use super::yard;
use crate::{
    desk::{AtDesk, Desk, MAIN, path},
    user::User,
};

const CAVE: &str = "cave.scene.ron";

/// The gate has been renamed and then moved to the cave, and that is not saved.
fn moved() -> Desk {
    let (mut desk, world) = (yard(), "map.world.ron");
    desk.exec("document.create", json!({"document": world}));
    for (room, x) in [(MAIN, 0), (CAVE, 100)] {
        let room = json!({"document": world, "scene": room, "position": [x, 0], "size": [100, 50]});
        desk.exec("room.create", room);
    }
    desk.act("file.save_all");
    desk.exec("entity.rename", json!({"entity": "gate", "name": "Door"}));
    let moving = json!({"world": world, "entities": ["gate"], "to": CAVE});
    desk.exec("room.transfer", moving);
    desk
}

#[test]
fn a_room_that_is_closed_unsaved_gives_back_what_was_moved_to_it() {
    let mut desk = moved();
    desk.click_with("cave tab, unsaved", PointerButton::Middle);
    assert!(desk.mentions("Some steps also changed these"));
    desk.click("Don't save");
    assert!(!desk.mentions("cave tab"));
    desk.chord(Modifiers::COMMAND, Key::S);
    assert!(desk.read(MAIN).contains("Door") && !desk.read(CAVE).contains("Door"));
}

#[test]
fn undo_goes_on_past_a_step_whose_other_tab_was_closed() {
    let mut desk = moved();
    desk.chord(Modifiers::COMMAND, Key::S);
    desk.click_with("cave tab", PointerButton::Middle);
    assert!(desk.cx().session.document(&path(CAVE)).is_none());
    desk.chord(Modifiers::COMMAND, Key::Z);
    desk.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall");
    assert!(desk.shows("cave tab, unsaved"));
    desk.chord(Modifiers::COMMAND, Key::S);
    assert!(!desk.read(CAVE).contains("Door"));
}

#[test]
fn a_scene_comes_back_with_its_folder_and_follows_its_file_again() {
    let mut desk = yard();
    let text = desk.read(MAIN);
    fs::remove_dir_all(desk.file("")).expect("a folder");
    desk.wait_until(|desk| desk.mentions("No scene is open"));
    for name in ["Gate", "Arch", "Portal"] {
        desk.put(MAIN, text.replace("Gate", name).as_bytes());
        desk.wait_until(|desk| desk.shows(name));
    }
    assert!(desk.shows("main tab"));
}
