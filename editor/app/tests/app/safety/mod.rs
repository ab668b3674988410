//! The real binary against kills, a full disk, and git.

mod git;
mod kills;

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

const DUNLIN: &str = env!("CARGO_BIN_EXE_dunlin");
const MAIN: &str = "main.scene.ron";

/// A project with these files under `assets/`.
fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("assets")).unwrap();
    for (name, text) in [("../dunlin.ron", "Project()")].iter().chain(files) {
        fs::write(folder.path().join("assets").join(name), text).unwrap();
    }
    folder
}

/// A running `dunlin exec`, which is killed when this is dropped.
struct Exec {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Exec {
    fn start(project: &Path) -> Self {
        Self::through(Command::new(DUNLIN), project)
    }

    fn through(mut dunlin: Command, project: &Path) -> Self {
        dunlin.arg("exec").arg(project);
        for variable in ["DUNLIN_HOME", "XDG_DATA_HOME"] {
            dunlin.env(variable, project.join(".home"));
        }
        let dunlin = dunlin.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = dunlin.stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self { child, replies }
    }

    fn send(&mut self, command: &str, args: &Json) {
        let line = format!("{}\n", json!({"command": command, "args": args}));
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(line.as_bytes()).unwrap();
    }

    fn ask(&mut self, command: &str, args: Json) -> Json {
        self.send(command, &args);
        self.reply()
    }

    fn reply(&mut self) -> Json {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    #[track_caller]
    fn ok(&mut self, command: &str, args: Json) -> Json {
        let mut reply = self.ask(command, args);
        assert_eq!(reply["ok"], true, "{command}: {reply}");
        reply["result"].take()
    }
}

impl Drop for Exec {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_during_a_save_leaves_the_old_file_and_a_dirty_document() {
    let original = "Scene(format: 1, entities: {})";
    let project = project(&[(MAIN, original)]);
    let mut limited = Command::new("prlimit");
    limited.args(["--fsize=100", DUNLIN]);
    let mut exec = Exec::through(limited, project.path());
    exec.ok(
        "entity.create",
        json!({"document": MAIN, "name": "long ".repeat(50)}),
    );
    let refusal = exec.ask("document.save", json!({"document": MAIN}));
    let message = refusal["error"]["message"].as_str().unwrap();
    assert!(
        message.contains(MAIN) && message.contains("disk is full"),
        "{message}"
    );
    assert_eq!(
        exec.ok("document.status", json!({"document": MAIN}))["dirty"],
        true
    );
    let assets = project.path().join("assets");
    assert_eq!(fs::read_to_string(assets.join(MAIN)).unwrap(), original);
    assert_eq!(fs::read_dir(assets).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_deleted_asset_is_in_the_trash() {
    let project = project(&[("a.png", "image")]);
    Exec::start(project.path()).ok("asset.delete", json!({"assets": ["a.png"]}));
    assert!(!project.path().join("assets/a.png").exists());
    let trashed = project.path().join(".home/Trash/files/a.png");
    assert_eq!(fs::read_to_string(trashed).unwrap(), "image");
}

#[cfg(unix)]
#[test]
fn a_second_script_is_told_of_the_first() {
    let project = project(&[]);
    let second = || {
        let mut dunlin = Command::new(DUNLIN);
        dunlin.env("DUNLIN_HOME", project.path().join(".home"));
        crate::support::run(dunlin.arg("exec").arg(project.path()), "").ok()
    };
    let mut first = Exec::start(project.path());
    first.ok("project.save", json!({}));
    assert!(second().stderr.contains("already open"));
    drop(first);
    assert!(!second().stderr.contains("already open"));
}

#[test]
fn scripts_that_save_one_scene_at_once_lose_nothing() {
    let project = project(&[(MAIN, "Scene(format: 1, entities: {})")]);
    let mut scripts = [(); 3].map(|()| Exec::start(project.path()));
    for _ in 0..10 {
        for script in &mut scripts {
            script.ok("entity.create", json!({"document": MAIN, "name": "Thing"}));
        }
        for script in &mut scripts {
            script.send("project.save", &json!({}));
        }
        for script in &mut scripts {
            assert_eq!(script.reply()["ok"], true);
        }
    }
    let text = fs::read_to_string(project.path().join("assets").join(MAIN)).unwrap();
    assert_eq!(text.matches("Thing").count(), 30);
}
