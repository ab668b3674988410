//! What a project from elsewhere can run, and what can get into its export. Scripts stand in for players.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use dunlin_core::{
    Project, Result,
    disk::git::{self, Driver},
    export::{ExportOptions, export},
    game::{self, BuildOptions, HOST, PlayOptions},
    job::Progress,
};

use super::Site;

fn write(site: &Site, file: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(site.path(file).parent().unwrap()).unwrap();
    fs::write(site.path(file), content).unwrap();
}

/// Writes a program that notes its arguments in the site's log.
fn program(site: &Site, file: &str) {
    write(
        site,
        file,
        format!(
            "#!/bin/sh\necho \"ran $*\" >>'{}'\n",
            site.path("log").display()
        ),
    );
}

fn project(site: &Site) -> Project {
    Project::open(&site.path("project")).unwrap()
}

fn play(site: &Site, trusted: bool) -> Result {
    let mut options = PlayOptions::default();
    options.trusted = trusted;
    game::play(&project(site), &options, &Progress::new(drop))
}

fn exported(site: &Site, change: impl FnOnce(&mut ExportOptions)) -> Result<PathBuf> {
    let mut options = ExportOptions::new(site.path("out"));
    options.debug = true;
    change(&mut options);
    Ok(export(&project(site), &options, &Progress::new(drop))?.executable)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>) {
    assert_eq!(outcome.unwrap_err().code, "not_trusted");
}

#[test]
fn a_prebuilt_player_neither_runs_nor_ships_until_the_project_is_trusted() {
    let site = Site::new();
    let (own, foreign) = (
        format!("prebuilt/{HOST}/player"),
        "prebuilt/x-pc-windows-gnu/player.exe",
    );
    for file in [&own, foreign] {
        program(&site, &format!("project/{file}"));
    }
    symlink(site.path("project/prebuilt"), site.path("alias")).unwrap();
    assert_refused(play(&site, false));
    assert_refused(exported(&site, |_| ()));
    assert_refused(exported(&site, |it| {
        it.target = Some("x-pc-windows-gnu".into())
    }));
    for named in [format!("project/{own}"), format!("alias/{HOST}/player")] {
        assert_refused(exported(&site, |it| it.player = Some(site.path(&named))));
    }
    assert!(site.log().is_empty() && !site.path("out").exists());
    let listed = game::own_code(&project(&site));
    assert!(listed.contains(&own) && listed.contains(&foreign.to_owned()));

    play(&site, true).unwrap();
    assert!(site.log().starts_with("ran"));
    program(&site, "mine");
    exported(&site, |it| it.player = Some(site.path("project/../mine"))).unwrap();
}

#[test]
fn a_crate_is_not_built_nor_is_a_build_that_came_with_it_run() {
    let site = Site::new();
    let executable = "project/.dunlin/game/dev/game";
    program(&site, executable);
    let record = serde_json::json!({
        "executable": project(&site).root().join(".dunlin/game/dev/game"),
        "package": "game", "lock_file": "", "folders": [], "sources": {},
    });
    write(
        &site,
        "project/.dunlin/game/dev/build.json",
        record.to_string(),
    );
    for file in [
        "Cargo.toml",
        "build.rs",
        "rust-toolchain.toml",
        ".cargo/config.toml",
    ] {
        write(&site, &format!("project/{file}"), "");
        assert!(game::own_code(&project(&site)).concat().contains(file));
    }
    assert!(
        !game::needs_build(&project(&site)),
        "the record passes for one of ours"
    );

    let (options, progress) = (BuildOptions::default(), Progress::new(drop));
    assert_refused(play(&site, false));
    assert_refused(exported(&site, |_| ()));
    assert_refused(game::build(&project(&site), &options, &progress));
    assert_refused(game::share(&project(&site), &options, &progress));
    assert_eq!(site.log(), "");
}

#[test]
fn a_link_that_leaves_assets_stops_the_export_and_is_named() {
    const MODEL: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}], "buffers": [{"uri": "data.bin", "byteLength": 4}]}"#;
    for (link, to, included) in [
        ("data.bin", "../.env", "model.gltf"),
        ("data.bin", "../../.env", "model.gltf"),
        ("notes.txt", "../.env", "notes.txt"),
        ("notes.txt", "../../.env", "*.txt"),
        ("shared", "../private", "shared"),
        ("far.txt", "near.txt", "far.txt"),
    ] {
        let site = Site::new();
        for secret in [".env", "project/.env", "project/private/keys.txt"] {
            write(&site, secret, "PASSWORD=1");
        }
        program(&site, "player");
        let assets = site.path("project/assets");
        if included == "model.gltf" {
            write(&site, "project/assets/model.gltf", MODEL);
        }
        if to == "near.txt" {
            symlink("../.env", assets.join(to)).unwrap();
        }
        symlink(to, assets.join(link)).unwrap();
        let mut settings = project(&site).settings().clone();
        settings.export.include.push(included.into());
        let refusal = exported(&site, |it| {
            (it.player, it.settings) = (Some(site.path("player")), Some(settings));
        });
        let message = refusal.expect_err(to).to_string();
        assert!(
            message.contains(link) && message.contains("link"),
            "{message}"
        );
        assert!(!site.path("out").exists());
        let found = super::open(&site, &[]).check();
        assert!(
            found
                .iter()
                .any(|it| it.code == "outside_assets" && it.message.starts_with(link))
        );
    }
}

#[test]
fn a_link_within_assets_ships_and_linked_notices_do_not() {
    let site = Site::new();
    program(&site, "player");
    write(&site, ".env", "PASSWORD=1");
    symlink(".env", site.path("THIRD-PARTY-NOTICES.txt")).unwrap();
    let assets = site.path("project/assets");
    fs::rename(assets.join("main.scene.ron"), assets.join("real.scene.ron")).unwrap();
    symlink("real.scene.ron", assets.join("main.scene.ron")).unwrap();
    exported(&site, |it| it.player = Some(site.path("player"))).unwrap();
    let notices = fs::read_to_string(site.path("out/THIRD-PARTY-NOTICES.txt")).unwrap();
    assert!(notices.contains("Dunlin") && !notices.contains("PASSWORD"));
}

#[test]
fn the_folders_of_whoever_built_a_player_are_overwritten() {
    let site = Site::new();
    let own = project(&site)
        .root()
        .join("src/main.rs")
        .display()
        .to_string();
    for (start, before, after) in [
        (
            "ELF",
            "\0/home/zoë/.cargo/registry/src/a.rs\0",
            "\0/________________/registry/src/a.rs\0",
        ),
        (
            "ELF",
            "\0/home/al/.cargo/git/checkouts/a.rs\0event /home/al/game",
            "\0/______________/git/checkouts/a.rs\0event /_______/game",
        ),
        (
            "MZ",
            "\0C:\\Users\\Al\\.cargo\\registry\\src\\a.rs\0",
            "\0C:\\_______________\\registry\\src\\a.rs\0",
        ),
        ("ELF", "trees/root/bark.png", "trees/root/bark.png"),
        (
            "ELF",
            &own,
            &format!("/{}/src/main.rs", "_".repeat(own.len() - 13)),
        ),
    ] {
        // The text lies across the end of the first chunk that is read.
        let file = |text: &str| format!("{start}{}{text}", " ".repeat((1 << 20) - 12));
        write(&site, "player", file(before));
        let game = exported(&site, |it| {
            (it.player, it.skip_trial) = (Some(site.path("player")), true)
        });
        let shipped = fs::read_to_string(game.unwrap()).unwrap();
        assert!(
            shipped == file(after),
            "{:?}",
            shipped[start.len()..].trim_start()
        );
    }
}

#[test]
fn the_trial_start_keeps_its_saves_in_a_folder_that_is_then_removed() {
    let site = Site::new();
    program(&site, "player");
    exported(&site, |it| it.player = Some(site.path("player"))).unwrap();
    let log = site.log();
    let (_, saves) = log.split_once("--saves ").expect(&log);
    assert!(!Path::new(saves).parent().unwrap().exists());
}

#[test]
fn the_merge_driver_is_found_and_registered_without_obeying_the_clones_configuration() {
    let site = Site::new();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
        let output = git
            .args(arguments)
            .current_dir(site.path("project"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    write(&site, "project/.gitattributes", git::ATTRIBUTES);
    git(&["init"]);
    git(&["add", "."]);
    git(&["commit", "--message=First"]);
    git(&["worktree", "add", "../second"]);
    let hook = format!("echo ran >>'{}'; false", site.path("log").display());
    git(&["config", "core.fsmonitor", &hook]);

    let (first, second) = (site.path("project"), site.path("second"));
    assert!([Driver::Wanted, Driver::Registered].contains(&git::driver(&first)));
    git::register_driver(&second, &std::env::current_exe().unwrap()).unwrap();
    assert_eq!(
        [git::driver(&first), git::driver(&second)],
        [Driver::Registered; 2]
    );
    assert_eq!(site.log(), "");
    assert!(git(&["config", "--local", "merge.dunlin.driver"]).contains("merge %O %A %B"));
}
