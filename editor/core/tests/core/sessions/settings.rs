//! Changes to the project's settings are undone and recovered as a scene's are.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, path};

const FILE: &str = "../dunlin.ron";
const TEXT: &str = "// Ours.\nProject(\n    name: \"Test\", // For now.\n    start_scene: \"main.scene.ron\",\n    resources: {\n        \"GlobalAmbientLight\": (brightness: 1e1), // Dim.\n    },\n)\n";

fn settings() -> Json {
    json!({"document": "dunlin.ron"})
}

fn width(width: u32) -> Json {
    json!({"settings": {"window": {"width": width}}})
}

/// One unsaved step has added an entity and changed the window's width.
fn batched() -> Fixture {
    let mut project = Fixture::new(&[(FILE, TEXT)]);
    let commands = json!([
        {"command": "entity.create", "args": {"name": "Wide"}},
        {"command": "project.configure", "args": width(640)},
    ]);
    project.ok("batch", json!({"commands": commands}));
    assert_eq!((project.width(), &*project.read(FILE)), (640, TEXT));
    project
}

impl Fixture {
    fn width(&self) -> u32 {
        self.session.project().settings().window.width
    }
}

#[test]
fn each_command_is_written_at_once_and_so_are_its_undo_and_redo() {
    let mut project = Fixture::new(&[(FILE, TEXT)]);
    let changes = [
        ("project.configure", width(640)),
        (
            "resource.set",
            json!({"resource": "GlobalAmbientLight", "field": "brightness", "value": 3}),
        ),
        (
            "resource.revert",
            json!({"resource": "GlobalAmbientLight", "field": ""}),
        ),
        (
            "module.enable",
            json!({"module": "Timers", "enabled": false}),
        ),
    ];
    let state = |it: &Fixture| (it.read(FILE), it.session.project().settings().clone());
    let mut states = vec![state(&project)];
    for (command, arguments) in changes {
        project.ok(command, arguments);
        assert!(states.iter().all(|(text, _)| *text != project.read(FILE)));
        states.push(state(&project));
    }
    for (command, order) in [
        ("document.undo", [3, 2, 1, 0]),
        ("document.redo", [1, 2, 3, 4]),
    ] {
        for at in order {
            project.ok(command, settings());
            assert_eq!(state(&project), states[at]);
        }
    }
    for document in [settings(), json!({})] {
        assert_eq!(project.ok("document.status", document)["dirty"], false);
    }
    project.reopen();
    assert_eq!(project.session.recoverable(), []);
}

#[test]
fn undo_keeps_what_another_program_set_and_follows_a_moved_file() {
    let mut project = Fixture::new(&[(FILE, TEXT)]);
    project.ok(
        "project.configure",
        json!({"settings": {"start_scene": null}}),
    );
    project.ok("project.configure", width(640));
    project.write(FILE, &project.read(FILE).replace("Test", "Pulled"));
    project.ok("asset.move", json!({"from": MAIN, "to": "level.scene.ron"}));
    for _ in 0..2 {
        project.ok("document.undo", settings());
    }
    let text = project.read(FILE);
    assert!(
        text.contains("Pulled") && text.contains("level.scene.ron") && !text.contains("640"),
        "{text}"
    );
    project.refused("document.undo", settings(), "nothing_to_undo");
}

#[test]
fn a_change_that_cannot_be_written_changes_nothing() {
    let mut project = Fixture::new(&[(FILE, TEXT)]);
    project.ok("project.configure", width(640));
    project.ok("project.configure", width(800));
    project.ok("document.undo", settings());
    let writable = project.file(FILE).metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(project.file(FILE), read_only).unwrap();
    project.refused("project.configure", width(320), "io");
    project.refused("document.undo", settings(), "io");
    assert_eq!(project.width(), 640);
    fs::set_permissions(project.file(FILE), writable).unwrap();
    project.ok("document.redo", settings());
    assert!(project.read(FILE).contains("800"));
}

#[test]
fn settings_that_cannot_be_read_are_reported_and_never_overwritten() {
    let mut project = Fixture::new(&[(FILE, TEXT)]);
    project.write(FILE, "Project(nmae: \"Typo\")");
    assert!(project.attempt("project.configure", width(640)).is_err());
    assert_eq!(project.problems(), ["unknown_field dunlin.ron:1"]);
    project.write(FILE, "Project(name: \"Fixed\")");
    project.ok("project.configure", width(640));
    assert!(project.read(FILE).contains("Fixed"));
}

#[test]
fn a_step_that_changes_a_scene_too_is_saved_recovered_and_dropped_with_it() {
    let endings: [(fn(&mut Fixture), bool); 7] = [
        (|_| {}, true),
        (Fixture::undo, false),
        (|it| drop(it.ok("document.reload", json!({}))), false),
        (|it| drop(it.ok("document.reload", settings())), false),
        (|it| it.session.close_document(&path(MAIN)), false),
        (
            |it| {
                it.reopen();
                assert_eq!(it.session.recoverable(), [path("dunlin.ron"), path(MAIN)]);
                it.ok("document.recover", settings());
            },
            true,
        ),
        (
            |it| {
                it.reopen();
                it.ok("document.discard_recovery", json!({}));
                assert_eq!(it.session.recoverable(), []);
            },
            false,
        ),
    ];
    for (at, (ending, is_kept)) in endings.into_iter().enumerate() {
        let mut project = batched();
        ending(&mut project);
        project.ok("document.save", json!({}));
        let found = [
            project.read(MAIN).contains("Wide"),
            project.read(FILE) != TEXT,
            project.width() == 640,
        ];
        assert_eq!(found, [is_kept; 3], "{at}");
    }
}

#[test]
fn unsaved_settings_that_the_file_contradicts_wait_for_a_choice() {
    for crashes in [false, true] {
        for (side, width) in [("ours", 640), ("theirs", 320)] {
            let mut project = batched();
            project.write(FILE, "Project(name: \"Test\", window: (width: 320))");
            if crashes {
                project.reopen();
                project.ok("document.recover", json!({}));
            }
            assert!(project.attempt("project.save", json!({})).is_err());
            project.ok(
                "document.resolve",
                json!({"document": "dunlin.ron", "side": side}),
            );
            assert_eq!(project.saved().contains("Wide"), side == "ours");
            project.reopen();
            assert_eq!(project.width(), width);
        }
    }
}

#[test]
fn a_conflict_that_git_left_in_the_settings_is_reported_and_can_be_settled() {
    for (side, width) in [("ours", 640), ("theirs", 320)] {
        let mut project = Fixture::with("");
        project.write(
            FILE,
            "Project(name: \"Test\", window: (width: 640), conflicts: [(at: (window, width), ours: 640, theirs: 320)])",
        );
        project.reopen();
        assert_eq!(project.codes(), ["merge_conflict"]);
        project.ok(
            "document.resolve",
            json!({"document": "dunlin.ron", "side": side}),
        );
        project.saved();
        project.reopen();
        assert_eq!((project.width(), project.codes()), (width, vec![]));
    }
}
