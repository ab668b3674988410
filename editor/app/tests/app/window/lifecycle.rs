//! Starting, idling and closing.

use std::time::Instant;

use egui::{pos2, vec2};

use super::harness::{Display, Owned, PATIENCE, Window};
use crate::support::{Project, rectangle};

#[test]
fn with_no_display_or_no_gpu_the_editor_says_what_is_missing() {
    let (project, display) = (Project::with(&[]), Display::start());
    for (variable, value, missing) in [("DISPLAY", "", "display"), ("WGPU_BACKEND", "metal", "GPU")]
    {
        let mut command = display.command(env!("CARGO_BIN_EXE_dunlin"));
        let output = command
            .arg(project.path())
            .env(variable, value)
            .output()
            .expect("it starts");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(
            message.contains(missing) && !message.contains("panicked"),
            "{message}"
        );
    }
}

#[test]
fn the_window_is_black_until_it_shows_the_interface() {
    let (project, display) = (Project::with(&[]), Display::start());
    let mut command = display.command(env!("CARGO_BIN_EXE_dunlin"));
    // With this, memory that nothing has written to is a light grey.
    command.arg(project.path()).env("MALLOC_PERTURB_", "85");
    let (_editor, start) = (Owned(command.spawn().expect("it starts")), Instant::now());
    let first = loop {
        assert!(start.elapsed() < PATIENCE, "nothing was drawn");
        let in_the_menu_bar = display.picture().at(pos2(640.0, 8.0));
        if in_the_menu_bar != [0; 3] {
            break in_the_menu_bar;
        }
    };
    assert!(first.iter().all(|channel| *channel < 64), "{first:?}");
}

#[test]
fn a_larger_window_shows_more_of_the_scene_at_the_same_size_and_colour() {
    let project = Project::with(&[("box", rectangle([0.0; 3], [80.0, 40.0], [200, 30, 40]))]);
    let mut window = Window::open(project.path());
    assert_eq!(window.display.icon_size(), [128, 128]);
    window.keys("g");
    window.resize(1701, 951);
    let scene = window.find("Scene");
    assert!(scene.width() > 800.0);
    let shown = window.see([200, 30, 40], |rect| {
        rect.center().distance(scene.center()) < 1.0
    });
    assert_eq!(shown.size(), vec2(80.0, 40.0));
    assert_eq!(window.picture().at(shown.center()), [200, 30, 40]);
}

#[test]
fn an_idle_editor_draws_nothing_and_asks_before_losing_work() {
    let project = Project::with(&[("box", rectangle([0.0; 3], [80.0, 80.0], [200, 30, 40]))]);
    let mut window = Window::open(project.path());
    let center = window.see([200, 30, 40], |_| true).center();
    // The probe calls the editor idle only when it has asked for no further frame, so to settle is to stop.
    window.drag(center, vec2(40.0, 0.0));

    window.keys("ctrl+q");
    window.click("Cancel");
    window.keys("ctrl+q");
    let save = window.find("Save changes").center();
    window.send(&[
        "mousemove",
        &save.x.round().to_string(),
        &save.y.round().to_string(),
        "click",
        "1",
    ]);
    assert!(window.exit_status().success());
    let size = std::fs::read_to_string(window.display.file("home/window.json"));
    assert_eq!(size.ok().as_deref(), Some("[1280, 720]\n"));
    assert_eq!(
        project.saved_transform("box", "translation"),
        [40.0, 0.0, 0.0]
    );
}
