//! Rows, pickers, buttons and messages.

use dunlin_ui::{theme::Tone, widgets::*};
use egui::Key;
use egui_kittest::Harness;

use crate::user::{User, harness};

fn picker() -> Harness<'static, Vec<u32>> {
    harness([320.0, 400.0], Vec::new(), |ui, picked| {
        let choices = || {
            let named = [
                Choice::new(1, "Point light").group("Lights"),
                Choice::new(2, "Spot light").group("Lights"),
                Choice::new(3, "Socket")
                    .group("Game")
                    .disabled_because(Some("No default".into())),
            ];
            let many = (100..10_000).map(|n| Choice::new(n, format!("Item {n}")).group("Items"));
            named.into_iter().chain(many).collect()
        };
        picked.extend(Picker::new("Search").popup(&ui.add(Button::new("Add")), choices));
    })
}

#[test]
fn a_picker_is_searched_and_steered_by_keyboard() {
    let mut window = picker();
    window.click("Add");
    window.write("sptl");
    window.press(Key::Enter);
    assert!(!window.shows("Search"));
    window.click("Add");
    assert!(!window.shows("Item 130"), "rows out of sight are not drawn");
    for _ in 0..3 {
        window.press(Key::PageDown);
    }
    window.press(Key::ArrowUp);
    window.run_steps(20);
    assert!(window.shows("Item 132"));
    window.press(Key::Enter);
    assert_eq!(*window.state(), [2, 132]);
}

#[test]
fn a_disabled_choice_cannot_be_picked() {
    let mut window = picker();
    window.click("Add");
    window.click("Socket");
    window.click("Point light");
    assert_eq!(*window.state(), [1]);
}

#[test]
fn a_row_is_renamed_in_place() {
    for (key, edit) in [
        (Key::Enter, Edit::Committed("Torch".to_owned())),
        (Key::Escape, Edit::Cancelled),
    ] {
        let mut window = harness([200.0, 60.0], None, |ui, ended| {
            let row = ListRow::new(0, "Lamp").renaming(ended.is_none()).show(ui);
            *ended = ended.take().or(row.rename);
        });
        window.write("Torch");
        window.press(key);
        assert_eq!(*window.state(), Some(edit));
    }
}

#[test]
fn the_parts_of_a_row_take_their_own_clicks() {
    let mut window = harness([200.0, 60.0], Vec::new(), |ui, clicks| {
        let eye = RowIcon::new(dunlin_ui::theme::icons::EYE, "Hide");
        let row = ListRow::new(0, "Lamp").fold(false).trailing(eye).show(ui);
        let parts = [
            ("row", row.response.clicked()),
            ("fold", row.toggled),
            ("eye", row.trailing == Some(0)),
        ];
        clicks.extend(parts.into_iter().filter(|part| part.1).map(|part| part.0));
    });
    for label in ["Expand Lamp", "Hide", "Lamp"] {
        window.click(label);
    }
    assert_eq!(*window.state(), ["fold", "eye", "row"]);
}

#[test]
fn a_disabled_button_says_why() {
    let mut window = harness([300.0, 100.0], false, |ui, clicked| {
        *clicked |= ui
            .add(Button::new("Apply").disabled_because("Nothing is overridden"))
            .clicked();
    });
    window.hover_at(window.center_of("Apply"));
    window.run_steps(40);
    assert!(window.shows("Nothing is overridden"));
    window.click("Apply");
    assert!(!*window.state());
}

#[test]
fn a_toast_goes_by_itself() {
    let mut window = harness([400.0, 200.0], Toasts::default(), |ui, toasts| {
        toasts.show(ui.ctx())
    });
    window.state_mut().push(Tone::Success, "Saved");
    window.settle();
    assert!(window.shows("Saved"));
    window.run_steps(210);
    assert!(!window.shows("Saved"));
}

#[test]
fn a_script_that_the_editor_lacks_comes_from_a_system_font() {
    const HEBREW: char = 'ש';
    let draws = |font: &[u8], index| {
        use skrifa::MetadataProvider as _;
        skrifa::FontRef::from_index(font, index)
            .is_ok_and(|font| font.charmap().map(HEBREW).is_some())
    };
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    if !system
        .faces()
        .any(|face| system.with_face_data(face.id, draws) == Some(true))
    {
        eprintln!("skipped: this system has no Hebrew font");
        return;
    }
    let mut window = harness([100.0, 40.0], String::new(), |ui, text| {
        drop(ui.label(&*text))
    });
    let covered = |window: &Harness<'_, String>| {
        window.ctx.fonts(|fonts| {
            fonts
                .definitions()
                .font_data
                .values()
                .any(|data| draws(&data.font, data.index))
        })
    };
    assert!(!covered(&window));
    window.state_mut().push(HEBREW);
    window.wait_until(|window| covered(window));
}
