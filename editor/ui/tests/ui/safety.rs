//! What the window asks after a crash, a merge, or a change by another program.

use std::{fs, path::PathBuf, process::Command};

use dunlin_core::{Session, disk::git};
use dunlin_ui::{Context, Editor, Options};
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use serde_json::json;
use tempfile::TempDir;

use crate::user::{User, harness};

const MAIN: &str = "main.scene.ron";
const SCENE: &str =
    r#"Scene(entities: {"a": (name: "Old", components: {"Sprite": (image: "a.png")})})"#;

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().expect("a folder"));
        fs::create_dir(project.file("")).expect("a folder");
        project.write("../dunlin.ron", "Project()");
        project.write(MAIN, SCENE);
        project.write("a.png", "image");
        project
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.file(name), text).expect("a file");
    }

    fn session(&self) -> Session {
        Session::open(self.0.path()).expect("a project")
    }

    fn open(&self) -> Window {
        let mut editor = Editor::new(Options::default());
        editor.open(self.0.path());
        let mut window = harness([1280.0, 720.0], editor, |ui, editor| editor.show(ui));
        window.settle();
        window
    }

    /// Presses Ctrl+S, and reads the main scene.
    fn saved(&self, window: &mut Window) -> String {
        window.chord(Modifiers::COMMAND, Key::S);
        fs::read_to_string(self.file(MAIN)).expect("a file")
    }
}

type Window = Harness<'static, Editor>;

fn context(window: &mut Window) -> &mut Context {
    window.state_mut().context_mut().expect("an open project")
}

fn rename(session: &mut Session, name: &str) {
    let arguments = json!({"document": MAIN, "entity": "a", "name": name});
    session
        .execute("entity.rename", arguments)
        .expect("a new name");
}

#[test]
fn work_is_offered_after_a_crash_and_not_after_quitting() {
    let project = Project::new();
    rename(&mut project.session(), "Rescued");
    let mut window = project.open();
    window.click("Recover");
    assert!(project.saved(&mut window).contains("Rescued"));

    rename(&mut context(&mut window).session, "Given up");
    window.state_mut().request_close();
    window.settle();
    window.click("Don't save");
    assert!(window.state().wants_exit());
    assert_eq!(project.session().recoverable(), []);
}

#[test]
fn work_is_discarded_only_after_a_second_question() {
    let project = Project::new();
    rename(&mut project.session(), "Unwanted");
    let mut window = project.open();
    window.click("Discard…");
    assert_eq!(project.session().recoverable().len(), 1);
    window.click("Discard");
    assert_eq!(project.session().recoverable(), []);
}

#[test]
fn a_change_under_unsaved_edits_offers_both_values() {
    for (button, name) in [("Use mine", "Mine"), ("Use the file's for all", "Pulled")] {
        let project = Project::new();
        let mut window = project.open();
        rename(&mut context(&mut window).session, "Mine");
        project.write(MAIN, &SCENE.replace("Old", "Pulled"));
        window.wait_until(|window| window.shows(button));
        assert!(window.shows("\"Mine\"") && window.shows("\"Pulled\""));
        assert!(window.shows("Name of entity \"Mine\""));
        window.click(button);
        window.settle();
        assert!(project.saved(&mut window).contains(name));
    }
}

#[test]
fn a_reload_keeps_the_selection_and_a_tab_follows_its_file() {
    let project = Project::new();
    let mut window = project.open();
    context(&mut window)
        .documents
        .select()
        .set("a".parse().ok());
    project.write(MAIN, &SCENE.replace("Old", "Pulled"));
    window.wait_until(|window| {
        let view = window.state().context().and_then(Context::view);
        view.is_some_and(|view| view.dump().to_string().contains("Pulled"))
    });
    let arguments = json!({"from": MAIN, "to": "moved.scene.ron"});
    context(&mut window)
        .session
        .execute("asset.move", arguments)
        .unwrap();
    window.settle();
    let documents = &context(&mut window).documents;
    assert_eq!(documents.active().unwrap().as_str(), "moved.scene.ron");
    assert!(!documents.selection().is_empty());
}

#[test]
fn a_merged_file_opens_with_its_conflict() {
    let project = Project::new();
    let conflict =
        r#"conflicts: [(at: (entities, "a", name), ours: "Old", theirs: "New")], entities"#;
    project.write(MAIN, &SCENE.replace("entities", conflict));
    let mut window = project.open();
    window.click("Use theirs");
    window.settle();
    assert_eq!(project.saved(&mut window), SCENE.replace("Old", "New"));
}

#[test]
fn an_image_that_was_moved_outside_is_offered_for_relinking() {
    let project = Project::new();
    let mut window = project.open();
    window.wait_until(|_| project.file("../.dunlin/assets.json").exists());
    fs::rename(project.file("a.png"), project.file("b.png")).unwrap();
    window.wait_until(|window| window.shows("Relink"));
    window.click("Relink");
    assert_eq!(project.saved(&mut window), SCENE.replace("a.png", "b.png"));
}

#[test]
fn a_second_editor_is_told() {
    let project = Project::new();
    let (first, mut second) = (project.open(), project.open());
    assert!(!first.shows("Close this one"));
    second.click("Close this one");
    assert!(second.state().wants_exit());
}

#[test]
fn a_clone_that_lacks_the_merge_driver_is_offered_it() {
    let project = Project::new();
    project.write("../.gitattributes", git::ATTRIBUTES);
    let mut init = Command::new("git");
    assert!(
        init.arg("init")
            .arg(project.0.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    if git::driver(project.0.path()) == git::Driver::Registered {
        return println!("skipped: this user's git has the driver for every clone");
    }
    let mut window = project.open();
    window.wait_until(|window| window.shows("Register"));
    window.click("Register");
    assert_eq!(git::driver(project.0.path()), git::Driver::Registered);
    drop(window);

    git::register_driver(project.0.path(), &project.0.path().join("moved")).unwrap();
    let mut window = project.open();
    window.wait_until(|window| window.shows("Register the merge driver again?"));
    window.click("Register");
    assert_eq!(git::driver(project.0.path()), git::Driver::Registered);
}

#[test]
fn an_edit_that_cannot_be_journalled_stands_with_a_warning() {
    let project = Project::new();
    let mut window = project.open();
    project.write("../.dunlin/journal", "a file in the folder's place");
    rename(&mut context(&mut window).session, "Exposed");
    window.settle();
    let warns = |(_, text): (_, &str)| text.contains("would not survive a crash");
    assert!(context(&mut window).toasts.messages().any(warns));
    assert!(project.saved(&mut window).contains("Exposed"));
}
