use dunlin_core::extensions::Memory;
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::{NodeT as _, Queryable as _};
use serde_json::json;

use super::yard;
use crate::{
    desk::{AtDesk, Desk, MAIN, desk, launcher, path},
    user::User,
};

fn edit(desk: &mut Desk) {
    desk.exec("entity.create", json!({"name": "Well"}));
}

fn ask_to_close(desk: &mut Desk) {
    desk.state_mut().editor.request_close();
    desk.run_steps(4);
}

#[test]
fn each_tab_has_its_own_selection_history_and_mark() {
    let mut desk = yard();
    desk.click("Gate");
    edit(&mut desk);
    desk.double_click("cart.scene.ron");
    assert!(desk.selected().is_empty());
    desk.chord(Modifiers::COMMAND, Key::Z);
    assert!(desk.shows("cart tab"));
    desk.click("main tab, unsaved");
    assert_eq!(desk.selected(), ["gate"]);
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall Well");
}

#[test]
fn closing_with_unsaved_work_asks_once_and_does_what_is_chosen() {
    for (answer, exits, saved) in [
        ("Cancel", false, false),
        ("Don't save", true, false),
        ("Save changes", true, true),
    ] {
        let mut desk = yard();
        edit(&mut desk);
        ask_to_close(&mut desk);
        ask_to_close(&mut desk);
        assert!(!desk.state().editor.wants_exit());
        desk.click(answer);
        assert_eq!(desk.state().editor.wants_exit(), exits, "{answer}");
        assert_eq!(desk.read(MAIN).contains("Well"), saved, "{answer}");
        assert!(!desk.shows("Don't save"));
    }
}

#[test]
fn closing_during_an_export_asks_once_and_then_about_unsaved_work() {
    let mut desk = yard();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let work = move |_: &_| Ok(released.recv().is_ok());
    (desk.cx().jobs).start("game.export", "Exporting", work, |_, _| ());
    ask_to_close(&mut desk);
    ask_to_close(&mut desk);
    desk.click("Cancel");
    assert!(!desk.shows("Stop and leave") && !desk.state().editor.wants_exit());

    edit(&mut desk);
    ask_to_close(&mut desk);
    desk.click("Stop and leave");
    ask_to_close(&mut desk);
    assert!(!desk.shows("Stop and leave") && !desk.state().editor.wants_exit());
    drop(release);
    desk.click("Don't save");
    assert!(desk.state().editor.wants_exit());
}

#[test]
fn a_save_that_fails_keeps_the_editor_open() {
    let mut desk = yard();
    edit(&mut desk);
    std::fs::remove_file(desk.file(MAIN)).expect("a file");
    std::fs::create_dir_all(desk.file(MAIN).join("in the way")).expect("a folder");
    ask_to_close(&mut desk);
    desk.click("Save changes");
    assert!(!desk.state().editor.wants_exit());
    assert!(desk.cx().is_dirty(&path(MAIN)));
}

#[test]
fn closing_a_property_leaves_a_scene_unsaved_and_able_to_undo() {
    let loot = r#"Property(format: 1, name: "loot", manual: true, parameters: {"gold": (type: Int, default: 5)})"#;
    let mut desk = desk(&[("loot.prop.ron", loot)]);
    edit(&mut desk);
    desk.double_click("loot.prop.ron");
    assert_eq!(desk.cx().edited_document(), Some(&path("loot.prop.ron")));
    desk.chord(Modifiers::COMMAND, Key::W);
    assert!(!desk.shows("loot tab"));
    ask_to_close(&mut desk);
    assert!(desk.mentions("main.scene.ron has changes"));
    desk.click("Cancel");
    desk.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.tree(), "");
}

#[test]
fn a_tab_that_is_closed_unsaved_opens_as_its_file() {
    let mut desk = yard();
    edit(&mut desk);
    desk.click_with("main tab, unsaved", PointerButton::Middle);
    desk.click("Don't save");
    assert!(desk.mentions("No scene is open"));
    desk.double_click(MAIN);
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall");
}

#[test]
fn a_document_that_is_edited_from_elsewhere_gets_a_tab() {
    let mut desk = yard();
    desk.exec(
        "entity.rename",
        json!({"document": "cart.scene.ron", "entity": "cart", "name": "Wagon"}),
    );
    assert!(desk.shows("cart tab, unsaved"));
    assert_eq!(desk.cx().documents.active(), Some(&path(MAIN)));
}

#[test]
fn a_new_scene_refuses_a_taken_name_and_starts_with_a_camera() {
    let mut desk = yard();
    desk.chord(Modifiers::COMMAND, Key::N);
    desk.write("Main");
    desk.press(Key::Enter);
    assert!(desk.mentions("exists already"));
    desk.chord(Modifiers::COMMAND, Key::A);
    desk.write("levels/cave");
    desk.press(Key::Enter);
    assert!(desk.read("levels/cave.scene.ron").contains("Camera2d"));
    assert!(desk.shows("cave tab"));
}

#[test]
fn the_launcher_reopens_a_recent_project_with_its_tabs() {
    let mut desk = yard();
    desk.double_click("cart.scene.ron");
    desk.restart();
    desk.click("harbour");
    desk.settle();
    assert!(desk.shows("main tab"));
    assert_eq!(desk.tree(), "Cart(Wheel)");
}

#[test]
fn the_launcher_makes_a_project_from_a_template() {
    let mut desk = launcher(&[]);
    let location = desk.file("../..");
    desk.enter("Project location", location.to_str().expect("a plain path"));
    desk.click("3D");
    desk.enter("Project name", "harbour");
    assert!(
        desk.state().editor.context().is_none(),
        "that folder is taken"
    );
    desk.enter("Project name", "Моя игра");
    desk.settle();
    assert_eq!(desk.state().editor.title(), "main - Моя игра - Dunlin");
    assert!(
        desk.read("../../Моя игра/assets/main.scene.ron")
            .contains("Camera3d")
    );
}

#[test]
fn the_launcher_says_why_a_project_does_not_open() {
    let mut desk = launcher(&[("../dunlin.ron", "Project(nmae: 1)")]);
    desk.open_project();
    assert!(desk.mentions("dunlin.ron:1"));
}

#[test]
fn the_windows_cross_takes_in_what_is_being_typed() {
    let mut desk = yard();
    desk.click("Gate");
    desk.click("Translation X");
    desk.write("77");
    ask_to_close(&mut desk);
    desk.click("Save changes");
    assert!(desk.read(MAIN).contains("77"));
}

#[test]
fn what_a_script_edits_while_the_editor_asks_is_saved_too() {
    let mut desk = yard();
    edit(&mut desk);
    ask_to_close(&mut desk);
    desk.exec(
        "entity.rename",
        json!({"document": "cart.scene.ron", "entity": "cart", "name": "Wagon"}),
    );
    desk.click("Save changes");
    assert!(desk.state().editor.wants_exit());
    assert!(desk.read("cart.scene.ron").contains("Wagon"));
}

#[test]
fn a_search_still_has_its_choices_after_another_dialog_has_covered_it() {
    let mut desk = yard();
    edit(&mut desk);
    desk.chord(Modifiers::COMMAND, Key::O);
    ask_to_close(&mut desk);
    desk.click("Cancel");
    desk.write("cart");
    desk.press(Key::Enter);
    assert_eq!(desk.tree(), "Cart(Wheel)");
}

#[test]
fn the_launcher_wants_a_whole_path_and_trusts_what_it_makes() {
    let mut desk = launcher(&[]);
    desk.enter("Project location", "games");
    assert!(
        desk.get_by_label("Create project")
            .accesskit_node()
            .is_disabled()
    );
    desk.enter("Project location", "~/games");
    assert!(
        !desk
            .get_by_label("Create project")
            .accesskit_node()
            .is_disabled()
    );

    let beside = desk.file("../..");
    desk.enter("Project location", beside.to_str().expect("a plain path"));
    desk.enter("Project name", "ours");
    assert!(Memory::of(&beside.join("home"), &beside.join("ours")).is_trusted());
}
