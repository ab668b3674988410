//! Exit statuses, streams, and the projects that `new` makes.

use std::{fs, io, process::Stdio};

use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project, repository, run};

#[test]
fn wrong_usage_exits_2_and_a_failure_1() {
    let project = Project::new("game", &[]);
    let cases: [(&[&str], i32, &str); 13] = [
        (&["chekc"], 2, "did you mean \"check\""),
        (&["chekc", "game"], 2, "Usage"),
        (&["game", "check", "game"], 2, "the command comes first"),
        (&["check"], 2, "<PROJECT>"),
        (&["export", "game"], 2, "--out"),
        (&["new", "other", "--template", "4d"], 2, "2d"),
        (&["play", "game", "--", "--frames", "many"], 2, "--frames"),
        (&["check", "nowhere"], 1, "nowhere"),
        (&["exec", "."], 1, "dunlin.ron"),
        (&["./nowhere"], 1, "nowhere"),
        (&["new", "game"], 1, "already exists"),
        (
            &["export", "game", "--out", "out", "--target", "../up"],
            1,
            "not a target triple",
        ),
        (
            &[
                "export",
                "game",
                "--out",
                "out",
                "--target",
                "wasm32-wasip2",
            ],
            1,
            "--player",
        ),
    ];
    for (arguments, status, words) in cases {
        let ran = run(
            project
                .command(env!("CARGO_BIN_EXE_dunlin"))
                .args(arguments),
            "",
        )
        .ends(status, &[words]);
        assert_eq!(ran.stdout, "", "{arguments:?}");
    }
}

#[test]
fn every_template_checks_clean_and_plays_as_the_editor_sees_it() {
    for (template, is_empty) in [("empty", true), ("2d", false), ("3d", false)] {
        let project = Project::new("game", &["--template", template]);
        assert_eq!(project.diagnostics(), [] as [Json; 0]);
        assert_eq!(project.saved().is_empty(), is_empty);
        assert_eq!(project.played(0), project.saved());
        assert_eq!(
            Project::new("game", &["--template", template, "--rust"]).diagnostics(),
            [] as [Json; 0]
        );
    }
}

#[test]
fn every_example_checks_clean() {
    let project = Project::at("unused");
    let examples = fs::read_dir(repository("examples"))
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    for example in examples {
        assert_eq!(
            run(
                project
                    .command(env!("CARGO_BIN_EXE_dunlin"))
                    .arg("check")
                    .arg(example.path()),
                ""
            )
            .ok()
            .stdout,
            ""
        );
    }
}

#[test]
fn any_folder_name_stays_text() {
    let names = [
        ("2248 Merge & Slash", "game_2248_merge_slash"),
        ("Документы", "game"),
        ("bevy", "bevy_game"),
        ("test", "test_game"),
        ("{{engine}}", "engine"),
        #[cfg(unix)]
        ("a\"b\\c\n$(d)", "a_b_c_d"),
    ];
    for (name, package) in names {
        let project = Project::new(name, &["--rust"]);
        assert_eq!(
            dunlin_core::Project::open(project.path())
                .unwrap()
                .settings()
                .name,
            name
        );
        let manifest = cargo_metadata::MetadataCommand::new()
            .current_dir(project.path())
            .no_deps()
            .exec()
            .unwrap();
        assert_eq!(manifest.packages[0].name.as_str(), package);
    }
}

#[test]
fn new_overwrites_nothing() {
    let project = Project::at("game");
    project.write(MAIN, "precious");
    project.run("new", &[]).ends(1, &["not empty"]);
    assert_eq!(fs::read_to_string(project.asset(MAIN)).unwrap(), "precious");
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), 1);
}

#[test]
fn exec_goes_on_after_a_failure_and_drops_what_is_not_saved() {
    let project = Project::new("game", &[]);
    let create =
        json!({ "command": "entity.create", "args": { "document": MAIN, "name": "Lamp" } });
    let ran = run(
        &mut project.dunlin("exec", &[]),
        &format!("nonsense\n{create}\n"),
    )
    .ends(1, &["unsaved"]);
    let replies: Vec<Json> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        replies.iter().map(|reply| &reply["ok"]).collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(
        project.exec(&[("document.status", json!({ "document": MAIN }))])[0]["recoverable"],
        false
    );
    assert!(project.saved().is_empty());
}

#[test]
fn check_reports_the_settings_with_their_lines() {
    for (old, new, code, line) in [
        ("main.scene", "gone.scene", "missing_asset", 4),
        ("main.scene.ron", "a.png", "wrong_asset_kind", 4),
        ("width", "wdith", "unknown_field", 6),
    ] {
        let project = Project::new("game", &[]);
        project.replace("dunlin.ron", old, new);
        let found = project.diagnostics();
        assert_eq!(
            json!([found[0]["file"], found[0]["code"], found[0]["line"]]),
            json!(["dunlin.ron", code, line])
        );
        assert!(project.run("check", &[]).ends(1, &[]).stdout.contains(code));
    }
}

#[test]
fn closed_streams_cause_no_panic() {
    let project = Project::with(&[("a", json!({ "Sprite": { "image": "gone.png" } }))]);
    for (verb, status) in [("check", 1), ("migrate", 0), ("build", 0)] {
        let closed = || Stdio::from(io::pipe().unwrap().1);
        assert_eq!(
            project
                .dunlin(verb, &[])
                .stdout(closed())
                .stderr(closed())
                .status()
                .unwrap()
                .code(),
            Some(status)
        );
    }
}

#[test]
fn doctor_and_completions_answer() {
    let project = Project::with(&[("a", json!({ "Sprite": { "image": "gone.png" } }))]);
    let report = run(project.dunlin("doctor", &[]).env("PATH", ""), "")
        .ends(1, &[])
        .stdout;
    assert!(
        report.contains("rustup.rs") && report.contains("1 error; `dunlin check`"),
        "{report}"
    );
    let script = run(
        project
            .command(env!("CARGO_BIN_EXE_dunlin"))
            .args(["completions", "bash"]),
        "",
    )
    .ok()
    .stdout;
    assert!(script.contains("--template"));
}
