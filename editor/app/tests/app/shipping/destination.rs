//! The output folder. These exports ship a small stand-in for the player, since only the files matter.

use std::fs;

use crate::support::{Project, Ran};

fn export(project: &Project, out: &str, flags: &[&str]) -> Ran {
    fs::write(
        project.beside("player"),
        "#!/bin/sh\necho no start >&2\nexit 1\n",
    )
    .unwrap();
    project.run(
        "export",
        &[&["--debug", "--player", "player", "--out", out], flags].concat(),
    )
}

fn listing(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.beside(folder)).unwrap().flatten();
    let mut names: Vec<_> = entries
        .map(|entry| entry.file_name().into_string().unwrap().replace(".exe", ""))
        .collect();
    names.retain(|name| name != "home");
    names.sort();
    names
}

#[test]
fn a_folder_that_no_export_made_is_refused() {
    let project = Project::new("game", &[]);
    fs::create_dir(project.beside("mine")).unwrap();
    fs::write(project.beside("mine/thesis"), "precious").unwrap();
    for (out, words) in [
        ("mine", "not empty"),
        ("mine/thesis", "a file"),
        ("game", "not empty"),
        (".", "not empty"),
        ("new/../mine", "not empty"),
        ("game/assets/out", "assets"),
    ] {
        export(&project, out, &["--skip-trial"]).ends(1, &[words]);
    }
    assert_eq!(listing(&project, "mine"), ["thesis"]);
}

#[test]
fn another_export_replaces_only_what_the_last_one_made() {
    let project = Project::new("first", &[]);
    fs::create_dir(project.beside("out")).unwrap();
    export(&project, "out", &["--skip-trial"]).ok();
    project.replace("dunlin.ron", "first", "second");
    export(&project, "out", &["--skip-trial"]).ok();
    assert_eq!(
        listing(&project, "out"),
        [
            ".dunlin-export",
            "THIRD-PARTY-NOTICES.txt",
            "game.pack",
            "second"
        ]
    );

    fs::write(project.beside("out/save"), "precious").unwrap();
    project.replace("dunlin.ron", "second", "third");
    export(&project, "out", &["--skip-trial"]).ok();
    assert_eq!(
        listing(&project, "out"),
        [
            ".dunlin-export",
            "THIRD-PARTY-NOTICES.txt",
            "game.pack",
            "save",
            "third"
        ]
    );
    assert_eq!(listing(&project, "."), ["first", "out", "player"]);
}

#[cfg(unix)]
#[test]
fn a_game_that_does_not_start_leaves_the_last_export_whole() {
    let project = Project::new("first", &[]);
    export(&project, "out", &["--skip-trial"]).ok();
    let before = listing(&project, "out");
    project.replace("dunlin.ron", "first", "second");
    export(&project, "out", &[]).ends(1, &["does not start: no start"]);
    assert_eq!(listing(&project, "out"), before);
    assert_eq!(listing(&project, "."), ["first", "out", "player"]);
}

#[test]
fn what_a_killed_export_left_is_swept_away() {
    let project = Project::new("game", &[]);
    fs::create_dir_all(project.beside(".dunlin-staging-old/game")).unwrap();
    fs::write(
        project.beside(".dunlin-staging-old/dunlin-staging.lock"),
        "",
    )
    .unwrap();
    fs::create_dir(project.beside(".dunlin-staging-mine")).unwrap();
    export(&project, "out", &["--skip-trial"]).ok();
    assert_eq!(
        listing(&project, "."),
        [".dunlin-staging-mine", "game", "out", "player"]
    );
}

#[test]
fn an_archive_for_another_system_keeps_the_execute_bit() {
    let project = Project::new("game", &[]);
    project.replace(
        "dunlin.ron",
        "window:",
        r#"export: (version: "1.2/.."), window:"#,
    );
    let game = export(
        &project,
        "out",
        &["--zip", "--target", "aarch64-pc-windows-gnullvm"],
    )
    .path();
    assert!(game.ends_with("out/game.exe"));
    let mut archive =
        zip::ZipArchive::new(fs::File::open(project.beside("out/game-1.2.zip")).unwrap()).unwrap();
    let modes = ["game/game.exe", "game/game.pack"]
        .map(|name| archive.by_name(name).unwrap().unix_mode().unwrap() & 0o777);
    assert_eq!(modes, [0o755, 0o644]);
}
