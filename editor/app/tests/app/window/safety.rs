//! The window against a checkout, a step that spans documents, and a change to the settings.

use std::fs;

use dunlin_core::Session;
use serde_json::json;

use super::harness::Window;
use crate::support::{MAIN, Project, rectangle};

const RED: [u8; 3] = [200, 30, 40];
const GREEN: [u8; 3] = [30, 200, 40];

#[test]
fn the_viewport_follows_a_scene_after_assets_was_removed_and_came_back() {
    let [project, branch] =
        [RED, GREEN].map(|it| Project::with(&[("box", rectangle([0.0; 3], [80.0, 80.0], it))]));
    let file = |project: &Project| project.path().join("assets").join(MAIN);
    let [red, green] = [&project, &branch].map(|it| fs::read(file(it)).unwrap());
    let mut window = Window::open(project.path());
    window.see(RED, |_| true);
    fs::remove_dir_all(project.path().join("assets")).unwrap();
    window.wait_until("the tab to close", |window| {
        window.find_all("main tab").is_empty().then_some(())
    });
    fs::create_dir(project.path().join("assets")).unwrap();
    for (text, color) in [(red, RED), (green, GREEN)] {
        fs::write(file(&project), text).unwrap();
        window.wait_until("the scene", |window| window.find_all("Scene").pop());
        window.see(color, |_| true);
    }
}

#[test]
fn ctrl_z_takes_back_a_change_to_the_settings() {
    let project = Project::with(&[]);
    let settings = || fs::read_to_string(project.path().join("dunlin.ron")).unwrap();
    let (original, mut window) = (settings(), Window::open(project.path()));
    window.run("Project settings");
    window.click("Full screen");
    window.click("Resizable");
    window.keys("ctrl+z");
    window.click("Save settings");
    assert!(settings().contains("fullscreen: true") && !settings().contains("resizable: false"));
    window.keys("ctrl+z");
    assert_eq!(settings(), original);
    window.screenshot("settings-undone");
}

#[test]
fn closing_a_room_without_saving_gives_back_what_was_moved_to_it() {
    let project = Project::with(&[("box", rectangle([0.0; 3], [80.0, 80.0], RED))]);
    let (world, cave) = ("a.world.ron", "cave.scene.ron");
    let room = |scene: &str, x: i32| {
        let args =
            json!({ "document": world, "scene": scene, "position": [x, 0], "size": [90, 90] });
        ("room.create", args)
    };
    let create = ("document.create", json!({ "document": world }));
    project.exec(&[create, room(MAIN, 0), room(cave, 90)]);
    let moving = json!({ "world": world, "document": MAIN, "entities": ["box"], "to": cave });
    let mut crashed = Session::open(project.path()).unwrap();
    crashed.execute("room.transfer", moving).unwrap();
    drop(crashed);

    let mut window = Window::open(project.path());
    window.click("Recover");
    window.click("cave tab, unsaved");
    window.keys("ctrl+w");
    window.screenshot("shared-step");
    window.click("Don't save");
    window.find("main tab");
    window.see(RED, |_| true);
}
