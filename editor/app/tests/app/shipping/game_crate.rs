//! Projects with Rust. Each build links Bevy, so a test here is one long story.

use std::{
    f64::consts::FRAC_PI_2,
    fs::{self, File},
    time::SystemTime,
};

use dunlin_core::game::{self, SourceWatcher};
use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project, color, component, run, screenshot};

#[track_caller]
fn assert_near(value: &Json, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 1e-4,
        "{value} is not {expected}"
    );
}

fn schema(project: &Project) -> String {
    fs::read_to_string(project.path().join("dunlin.schema.ron")).unwrap()
}

#[test]
fn a_new_game_is_authored_played_shared_and_exported() {
    let project = Project::new("Документы/My Game", &["--rust"]);
    let bar = json!({ "Transform": {}, "Twirl": { "speed": FRAC_PI_2 }, "Sprite": { "color": color([255, 0, 0]), "custom_size": [200, 200] } });
    project.add(MAIN, &[("camera", json!({ "Camera2d": {} })), ("bar", bar)]);
    let committed = schema(&project);
    let built = project.run("build", &[]).ok();
    assert!(
        !built.stderr.contains("Compiling bevy") && !built.stderr.contains(" --> "),
        "{}",
        built.stderr
    );
    assert_eq!(schema(&project), committed);

    // Nothing has changed, so cargo is not wanted.
    let without_cargo = |project: &Project, verb, flags: &[&str]| {
        let mut command = project.dunlin(verb, flags);
        command.env("PATH", "");
        command
    };
    assert_eq!(
        project.dump_of(&mut without_cargo(&project, "play", &["--"]), 0),
        project.saved()
    );

    // Nor is it for a second export, in which only the content differs.
    let notices = |game: std::path::PathBuf| {
        fs::read(game.with_file_name("THIRD-PARTY-NOTICES.txt")).unwrap()
    };
    let export = ["--out", "out", "--debug", "--skip-trial"];
    let first = notices(project.run("export", &export).path());
    project.add(MAIN, &[("more", json!({ "Transform": {} }))]);
    let second = run(&mut without_cargo(&project, "export", &export), "").path();
    assert_eq!(notices(second), first);

    // A designer has the committed files and the shared player.
    project.run("build", &["--share"]).ok();
    fs::remove_dir_all(project.path().join(".dunlin")).unwrap();
    let quarter_turn = project.dump_of(&mut without_cargo(&project, "play", &["--"]), 60);
    assert_near(
        &component(&quarter_turn, "bar", "Transform")["rotation"][2],
        0.5_f64.sqrt(),
    );
    project.replace(
        "dunlin.schema.ron",
        "Radians a second",
        "Radians each second",
    );
    let game = run(
        &mut without_cargo(&project, "export", &["--out", "out", "--debug"]),
        "",
    )
    .ends(0, &["is stale"])
    .path();
    fs::remove_dir_all(project.path().join("prebuilt")).unwrap();
    run(&mut without_cargo(&project, "play", &[]), "").ends(1, &["rustup.rs", "--share"]);

    fs::rename(project.beside("out"), project.beside("moved")).unwrap();
    fs::remove_dir_all(project.path()).unwrap();
    let game = project.beside("moved").join(game.file_name().unwrap());
    assert_eq!(
        project.dump_of(&mut project.command(&game), 60),
        quarter_turn
    );
    let picture = screenshot(&game, 3);
    let [middle, corner] = [
        picture[(picture.width() / 2, picture.height() / 2)].0,
        picture[(0, 0)].0,
    ];
    assert!(
        middle[0] > 200 && middle[1] < 60 && corner[0] < 100,
        "{middle:?} {corner:?}"
    );
}

#[test]
fn no_value_is_lost_as_the_code_changes() {
    // The package has the name of the other test's, and source that is older than any build of that.
    let project = Project::new("My Game", &["--rust"]);
    let main = project.path().join("src/main.rs");
    let generated = fs::read_to_string(&main).unwrap();
    let write_source = |more: &str| fs::write(&main, format!("{generated}\n{more}")).unwrap();
    let write_old_source = |more: &str| {
        write_source(more);
        let file = File::options().write(true).open(&main).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    };
    write_old_source(include_str!("games/first.rs"));
    project.run("build", &[]).ok();

    project.paint("a#b.png", 2, [1, 2, 3]);
    let everything = json!({
        "numbers": [-128, u64::MAX, i64::MIN, 0.1, 0.1], "truth": true, "letter": "é", "text": "\"a\"\n\\ ❤",
        "vector": [1.5, -2.0, 1e-5], "turn": [0.0, 1.0, 0.0, 0.0], "tint": color([255, 0, 255]),
        "modes": ["Idle", { "Pair": [7, "x"] }, { "Chase": { "speed": 2.5 } }], "array": [-1, 1], "maybe": 3.0,
        "table": { "gold coin": [1.0, 2.0] }, "set": [1, 5], "friend": "guard", "picture": "a#b.png",
    });
    project.add(
        MAIN,
        &[
            (
                "guard",
                json!({ "Guard": { "hp": 70, "facing": 90.0, "team": 2 } }),
            ),
            ("all", json!({ "Everything": everything })),
        ],
    );
    let exported = project.dump_of(&mut project.command(project.export().path()), 0);
    assert_eq!(component(&exported, "all", "Everything"), &everything);
    assert_eq!(exported, project.saved());

    // A failed build keeps the schema, and says where the error is.
    let opened = dunlin_core::Project::open(project.path()).unwrap();
    let (wake, woken) = std::sync::mpsc::channel();
    let watcher = SourceWatcher::new(&opened, move || wake.send(()).unwrap_or_default());
    assert!(!game::needs_build(&opened));
    let (last_schema, line) = (schema(&project), generated.lines().count() + 2);
    write_source("const WRONG: u8 = \"text\";");
    woken.recv().unwrap();
    assert!(watcher.take_changed() && game::needs_build(&opened));
    project
        .run("build", &[])
        .ends(1, &[&format!("src/main.rs:{line}:")]);
    assert_eq!(schema(&project), last_schema);
    let found: Vec<_> = project
        .diagnostics()
        .iter()
        .map(|problem| json!([problem["code"], problem["file"], problem["line"]]))
        .collect();
    assert_eq!(
        found,
        [
            json!(["stale_schema", "dunlin.schema.ron", null]),
            json!(["compiler", "src/main.rs", line])
        ]
    );

    // With the code gone, the scene can still be edited, and cannot be exported.
    write_source("");
    project
        .export()
        .ends(1, &["\"Guard\" is unknown", "my_game"]);
    project.exec(&[
        (
            "entity.delete",
            json!({ "document": MAIN, "entities": ["all"] }),
        ),
        (
            "entity.rename",
            json!({ "document": MAIN, "entity": "guard", "name": "Renamed" }),
        ),
    ]);

    // It comes back as from a backup, older than the last build.
    write_old_source(include_str!("games/last.rs"));
    let exported = project.dump_of(&mut project.command(project.export().path()), 0);
    assert_eq!(
        component(&exported, "guard", "Guard")["stats"],
        json!({ "health": 70 })
    );
    assert_near(&component(&exported, "guard", "Guard")["facing"], FRAC_PI_2);
    assert_eq!(project.played(0), exported);

    let old = fs::read_to_string(project.asset(MAIN)).unwrap();
    assert!(
        project
            .run("migrate", &["--dry-run"])
            .ok()
            .stdout
            .contains("from version 1 to 4")
    );
    assert_eq!(fs::read_to_string(project.asset(MAIN)).unwrap(), old);
    project.run("migrate", &[]).ok();
    assert!(
        !fs::read_to_string(project.asset(MAIN))
            .unwrap()
            .contains("hp")
    );
    assert_eq!(project.saved(), exported);
    assert_eq!(project.run("migrate", &[]).ok().stdout, "");
}
