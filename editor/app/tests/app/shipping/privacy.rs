//! What a stranger's project can run from the command line, and what tools and exports leave alone.

use std::{env, fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use memchr::memmem;
use serde_json::json;

use crate::support::{MAIN, Project, rectangle, repository, run, screenshot};

/// Makes the project one that has come from elsewhere.
fn forget_trust(project: &Project) {
    fs::remove_dir_all(project.beside("home")).unwrap();
}

/// Gives the project a toolchain, a compiler wrapper and a git hook that each make the file `ran` beside it.
pub fn plant_programs(project: &Project) {
    let (root, ran) = (project.path(), project.beside("ran"));
    for tool in ["cargo", "rustc"] {
        let name = format!("../tools/bin/{tool}");
        project.write(&name, format!("#!/bin/sh\ntouch '{}'\n", ran.display()));
        fs::set_permissions(project.asset(&name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let program = root.join("tools/bin/rustc").display().to_string();
    project.write(
        "../rust-toolchain.toml",
        format!("[toolchain]\npath = {:?}", root.join("tools")),
    );
    project.write(
        "../.cargo/config.toml",
        format!("[build]\nrustc-wrapper = {program:?}"),
    );
    project.write(
        "../Cargo.toml",
        "[package]\nname = 'theirs'\nedition = '2024'\n[workspace]",
    );
    project.write("../src/main.rs", "fn main() {}");
    for arguments in [
        &["init"][..],
        &["add", "."],
        &["config", "core.fsmonitor", &program],
    ] {
        run(Command::new("git").args(arguments).current_dir(root), "").ok();
    }
}

#[test]
fn no_command_runs_what_a_strangers_project_names() {
    let project = Project::new("theirs", &[]);
    let dunlin = |arguments: &str| {
        let mut command = project.command(env!("CARGO_BIN_EXE_dunlin"));
        // Cargo sets this for its tests, and it would win over the project's toolchain.
        command.env_remove("RUSTUP_TOOLCHAIN").env_remove("CARGO");
        run(
            command
                .args(arguments.split(' '))
                .current_dir(project.path()),
            "",
        )
    };
    dunlin("plugin new . their.tools").ok();
    plant_programs(&project);
    project.replace("dunlin.ron", "window:", "editor: \"theirs\", window:");
    forget_trust(&project);
    for refused in [
        ".",
        "build .",
        "build . --share",
        "play .",
        "export . --out ../out",
        "plugin build .",
    ] {
        dunlin(refused).ends(1, &["not trusted"]);
    }
    for harmless in ["check .", "exec .", "migrate .", "plugin list ."] {
        dunlin(harmless).ok();
    }
    assert!(dunlin("doctor .").stdout.contains("Rust"));
    fs::remove_file(project.path().join("dunlin.ron")).unwrap();
    dunlin("init").ends(0, &["--revoke"]);
    dunlin("plugin trust . --revoke").ok();
    dunlin("build .").ends(1, &["not trusted"]);
    assert!(!project.beside("ran").exists());

    dunlin("build . --trust");
    assert!(project.beside("ran").exists());
}

/// Asserts that no file of an export names a folder of this machine.
#[track_caller]
pub fn assert_names_no_folder(project: &Project, export: &Path) {
    let home = env::home_dir().unwrap();
    let folders = [
        home.join(".cargo"),
        home.join(".rustup"),
        repository(""),
        project.outside.path().into(),
    ];
    for file in fs::read_dir(export).unwrap().flatten() {
        let bytes = fs::read(file.path()).unwrap();
        for folder in &folders {
            let found = memmem::find(&bytes, folder.as_os_str().as_encoded_bytes());
            assert_eq!(found, None, "{file:?} names {folder:?}");
        }
    }
}

#[test]
fn a_project_with_no_code_plays_and_exports_untrusted_and_the_game_names_no_folder() {
    let project = Project::with(&[
        ("camera", json!({"Camera2d": {}})),
        ("box", rectangle([0.0; 3], [200.0; 2], [255, 0, 0])),
    ]);
    forget_trust(&project);
    assert_eq!(project.played(0), project.saved());
    let game = project.export().path();
    assert_names_no_folder(&project, game.parent().unwrap());
    // Bevy finds its shaders by the paths of its own source files.
    let picture = screenshot(&game, 3);
    assert_eq!(
        picture[(picture.width() / 2, picture.height() / 2)].0,
        [255, 0, 0]
    );
}

#[test]
fn no_run_of_a_tool_touches_the_shipped_games_saves() {
    let project = Project::new("saver", &[]);
    project.write(
        MAIN,
        r#"Scene(format: 1, entities: {"save": (
            components: {"Not": (), "SaveSlot": (), "Timer": (duration: 0.02)},
            connections: {
                "SaveSlot.save": (entity: "save", output: "Timer.output"),
                "Timer.input": (entity: "save", output: "Not.output"),
            },
        )})"#,
    );
    let data = project.beside("data");
    let with_data =
        |mut command: Command, input: &str| run(command.env("XDG_DATA_HOME", &data), input).ok();
    let play = ["--", "--headless", "--frames", "30"];
    with_data(project.dunlin("play", &play), "");
    let live = [
        json!({"command": "game.start", "args": {"headless": true, "paused": true}}),
        json!({"command": "game.step", "args": {"frames": 30}}),
    ];
    with_data(
        project.dunlin("exec", &[]),
        &live.map(|line| format!("{line}\n")).concat(),
    );
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let call = |id, name| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": {"frames": 5}}});
    let requests = [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client}),
        call(1, "game_play"),
        call(2, "scene_picture"),
    ];
    let replies = with_data(
        project.dunlin("mcp", &[]),
        &requests.map(|line| format!("{line}\n")).concat(),
    );
    assert_eq!(replies.stdout.matches("\"isError\":false").count(), 2);
    let game = with_data(project.dunlin("export", &["--debug", "--out", "out"]), "").path();
    assert!(!data.exists());
    assert!(project.path().join(".dunlin/saves").exists());

    let mut shipped = project.command(game);
    shipped.args(&play[1..]);
    with_data(shipped, "");
    assert!(data.exists());
}
