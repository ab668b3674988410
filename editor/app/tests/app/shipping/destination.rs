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

#[test]
fn a_windows_game_opens_no_console() {
    let project = Project::new("game", &[]);
    let mut player = vec![0; 256];
    player[..2].copy_from_slice(b"MZ");
    player[0x3c] = 128;
    player[128..130].copy_from_slice(b"PE");
    player[128 + 92] = 3;
    fs::write(project.beside("player.exe"), &player).unwrap();
    let flags = "--out out --player player.exe --target aarch64-pc-windows-gnullvm";
    let game = project.run("export", &flags.split(' ').collect::<Vec<_>>());
    player[128 + 92] = 2;
    assert_eq!(fs::read(game.path()).unwrap(), player);
}

#[test]
fn flags_take_the_place_of_the_settings() {
    let project = Project::new("game", &[]);
    project.paint("icon.png", 4, [1, 2, 3]);
    project.write("music/a.txt", "la");
    let before = fs::read(project.path().join("dunlin.ron")).unwrap();
    let flags = "--skip-trial --title Demo --icon icon.png --version 0.9 --size 640x360 --fullscreen --include music";
    let game = export(&project, "out", &flags.split(' ').collect::<Vec<_>>()).path();
    assert_eq!(game.file_stem().unwrap(), "Demo");
    let pack = dunlin_data::pack::Pack::open(&game.with_file_name("game.pack")).unwrap();
    let files: Vec<_> = pack.files().map(|(path, _)| path.as_str()).collect();
    assert_eq!(files, ["icon.png", "main.scene.ron", "music/a.txt"]);
    let (window, version) = (&pack.settings().window, &pack.settings().export.version);
    assert_eq!(
        (window.width, window.height, window.fullscreen),
        (640, 360, true)
    );
    assert_eq!(version.as_deref(), Some("0.9"));
    assert_eq!(fs::read(project.path().join("dunlin.ron")).unwrap(), before);
    let refused = export(&project, "out", &["--icon", "gone.png"]).ends(1, &["gone.png"]);
    assert!(
        !refused.stderr.contains("dunlin.ron:"),
        "{}",
        refused.stderr
    );
    export(&project, "out", &["--title", ""]).ends(2, &["--title"]);
    export(&project, "out", &["--size", "0x9"]).ends(2, &["1280x720"]);
}

#[cfg(unix)]
#[test]
fn a_component_that_the_game_is_built_without_stops_the_export() {
    let project = Project::with(&[("lamp", serde_json::json!({ "PointLight": {} }))]);
    project.write(
        &format!("../prebuilt/{}/player", dunlin_core::game::HOST),
        "#!/bin/sh\necho '// Generated from nothing'\necho 'Schema(format: 1)'\n",
    );
    let words = "\"lamp\" has \"PointLight\", and the game is built without";
    project.export().ends(1, &[words]);
}
