//! The editor's interface, with no display, on a game that runs headless.

use dunlin_ui::{Context, Editor, Options};
use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable as _};
use serde_json::json;

use super::{doorway, until};
use crate::support::MAIN;

type Window = Harness<'static, Editor>;

fn cx(window: &mut Window) -> &mut Context {
    window.state_mut().context_mut().unwrap()
}

#[track_caller]
fn wait(window: &mut Window, state: impl Fn(&Window) -> bool) {
    until(|| {
        window.step();
        state(window)
    });
    window.run_steps(3);
}

#[track_caller]
fn wait_for(window: &mut Window, label: &str) {
    wait(window, |window| {
        window.query_all_by_label(label).next().is_some()
    });
}

#[track_caller]
fn click(window: &mut Window, label: &str) {
    wait_for(window, label);
    window.get_by_label(label).click();
    window.run_steps(3);
}

fn enter(window: &mut Window, label: &str, text: &str) {
    click(window, label);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(egui::Event::Text(text.to_owned()));
    window.run_steps(3);
    window.key_press(Key::Enter);
    window.run_steps(3);
}

#[test]
fn the_panels_show_the_running_game_and_keep_a_value_from_it() {
    let project = doorway();
    let mut editor = Editor::new(Options::default());
    editor.open(project.path());
    let builder = Harness::builder()
        .with_size([1280.0, 900.0])
        .with_step_dt(0.02);
    let mut window = builder.build_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor);
    window.run_steps(3);
    let start = json!({ "headless": true, "paused": true });
    cx(&mut window)
        .session
        .execute("game.start", start)
        .unwrap();
    let stored_speed = |window: &mut Window| {
        let door = cx(window)
            .session
            .execute("entity.get", json!({ "document": MAIN, "entity": "door" }));
        door.unwrap()["components"]["Mover"]["speed"].take()
    };

    click(&mut window, "Running game");
    click(&mut window, "switch");
    click(&mut window, "Input");
    click(&mut window, "door");
    enter(&mut window, "Speed", "60");
    click(&mut window, "Step one frame");
    wait_for(&mut window, "Paused at frame 1");
    wait(&mut window, |window| {
        window
            .get_by_label("Progress")
            .value()
            .is_some_and(|text| text.starts_with("0.1"))
    });
    wait_for(&mut window, "from timer · Output");
    assert_eq!(stored_speed(&mut window), 1.0);

    window.get_by_label("Speed:").click_secondary();
    window.run_steps(3);
    window
        .get_all_by_label("Keep this value")
        .last()
        .unwrap()
        .click();
    window.run_steps(3);
    assert_eq!(stored_speed(&mut window), 60.0);
    cx(&mut window).act("edit.undo");
    assert_eq!(stored_speed(&mut window), 1.0);

    enter(&mut window, "Speed", "7");
    wait_for(&mut window, "Keep this value");
    window.get_by_label("Speed:").click_secondary();
    window.run_steps(3);
    click(&mut window, "Back to the scene's value");
    wait(&mut window, |window| {
        (window.get_by_label("Speed").value()).is_some_and(|text| text.starts_with('1'))
    });

    click(&mut window, "Pause");
    wait_for(&mut window, "Playing");
    click(&mut window, "Stop");
    wait(&mut window, |window| {
        window.query_by_label("Running game").is_none()
    });
    assert_eq!(
        window.get_by_label("Progress").value().as_deref(),
        Some("0")
    );
}
