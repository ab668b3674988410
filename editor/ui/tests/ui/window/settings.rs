use dunlin_ui::{
    Context,
    actions::{Action, Shortcut},
    panels::{Panel, Side},
};
use egui::{Event, Key, Modifiers, Theme};

use super::yard;
use crate::{
    desk::{AtDesk, launcher},
    user::User,
};

#[test]
fn the_theme_and_a_rebound_shortcut_outlast_the_editor() {
    let mut desk = yard();
    desk.chord(Modifiers::COMMAND, Key::Comma);
    desk.click("Theme");
    desk.click("Light");
    desk.click("Shortcuts");
    desk.enter("Filter by command or keys", "duplicate");
    desk.click("Edit: Duplicate");
    desk.chord(Modifiers::COMMAND, Key::G);
    assert!(desk.mentions("no longer the shortcut of Group"));
    desk.click("Done");

    desk.restart();
    desk.open_project();
    assert_eq!(desk.ctx.theme(), Theme::Light);
    desk.click("Wall");
    desk.chord(Modifiers::COMMAND, Key::D);
    desk.chord(Modifiers::COMMAND, Key::G);
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall Wall 2");
}

#[test]
fn shortcuts_are_read_as_they_are_written() {
    for text in ["F5", "Ctrl+Shift+Z", "Ctrl+Alt+Plus", "Alt+Delete"] {
        assert_eq!(
            text.parse::<Shortcut>().map(String::from).as_deref(),
            Ok(text)
        );
    }
    assert!("Hyper+Z".parse::<Shortcut>().is_err());
}

#[test]
fn damaged_preferences_and_layouts_are_set_aside() {
    let files = [
        ("../../home/preferences.ron", "(scale: "),
        ("../../home/layout.ron", "[]"),
    ];
    let mut desk = launcher(&files);
    desk.restart();
    desk.open_project();
    assert!(desk.shows("Hierarchy tab"));
    assert_eq!(
        desk.read("../../home/preferences.ron.unreadable"),
        "(scale: "
    );
}

#[test]
fn the_layout_is_remembered_and_reset() {
    let mut desk = yard();
    let usual = desk.center_of("Console tab");
    desk.drag_onto("Console tab", "History tab");
    desk.click("Hierarchy tab");
    desk.send(Event::PointerMoved(desk.center_of("Hierarchy tab")));
    desk.click("Close Hierarchy");
    desk.restart();
    desk.open_project();
    assert!(desk.center_of("Console tab").y < 100.0 && !desk.shows("Gate"));
    desk.act("panel.hierarchy");
    assert!(desk.shows("Gate"));
    desk.act("window.reset_layout");
    assert_eq!(desk.center_of("Console tab"), usual);
}

struct Notes;

impl Panel for Notes {
    fn id(&self) -> &str {
        "notes"
    }

    fn title(&self) -> &str {
        "Notes"
    }

    fn icon(&self) -> &'static str {
        dunlin_ui::theme::icons::NOTE
    }

    fn side(&self) -> Side {
        Side::Bottom
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut Context) {
        ui.label("Buy rope");
    }
}

#[test]
fn panels_and_actions_come_and_go_while_a_project_is_open() {
    let mut desk = yard();
    for _ in 0..3 {
        desk.cx().add_panel(Notes);
        let action = Action::new("notes.show", "Show notes", |cx| cx.show_panel("notes"));
        desk.cx().actions.add(action.menu("Tools", "notes"));
        desk.settle();
        desk.click("Tools");
        desk.click("Show notes");
        assert!(desk.shows("Buy rope") && desk.center_of("Notes tab").y > 400.0);
        desk.cx().remove_panel("notes");
        desk.cx().actions.remove("notes.show");
        desk.settle();
        assert!(!desk.shows("Notes tab") && !desk.shows("Tools"));
    }
}

#[test]
fn project_settings_change_only_their_own_lines() {
    let mut desk = yard();
    desk.act("project.settings");
    desk.enter("Width", "640");
    desk.click("Start scene");
    desk.write("cart");
    desk.press(Key::Enter);
    desk.click("Save settings");
    let expected = "// Ours.\nProject(\n    name: \"Harbour\",\n    start_scene: \"cart.scene.ron\",\n    window: (\n        width: 640,\n    ),\n)\n";
    assert_eq!(desk.read("../dunlin.ron"), expected);
    assert_eq!(desk.cx().session.project().settings().window.width, 640);
}

#[test]
fn undo_takes_back_edits_and_settings_in_the_order_in_which_they_were_made() {
    let mut desk = yard();
    let original = desk.read("../dunlin.ron");
    desk.click("Wall");
    desk.chord(Modifiers::COMMAND, Key::D);
    desk.act("project.settings");
    desk.enter("Width", "640");
    desk.click("Save settings");
    desk.act("edit.duplicate");
    let mut states = Vec::new();
    for key in [Key::Z, Key::Z, Key::Z, Key::Y, Key::Y, Key::Y] {
        desk.chord(Modifiers::COMMAND, key);
        let walls = desk.tree().matches("Wall").count();
        states.push((walls, desk.read("../dunlin.ron") != original));
    }
    let expected = [
        (2, true),
        (2, false),
        (1, false),
        (2, false),
        (2, true),
        (3, true),
    ];
    assert_eq!(states, expected);
    assert!(desk.mentions("Undone: change project settings"));
}

#[test]
fn undo_in_the_settings_dialog_takes_back_one_field_at_a_time() {
    let mut desk = yard();
    desk.act("project.settings");
    desk.enter("Width", "640");
    desk.enter("Height", "400");
    desk.click("Full screen");
    for key in [Key::Z, Key::Z, Key::Y] {
        desk.chord(Modifiers::COMMAND, key);
    }
    desk.click("Save settings");
    let window = desk.cx().session.project().settings().window.clone();
    assert_eq!(
        (window.width, window.height, window.fullscreen),
        (640, 400, false)
    );
}

#[test]
fn scale_to_fit_is_one_switch() {
    let mut desk = yard();
    desk.act("project.settings");
    desk.click("Scale to fit");
    desk.click("Save settings");
    assert!(desk.cx().session.project().settings().window.scale_to_fit);
}
