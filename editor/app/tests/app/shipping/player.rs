//! The player's flags and failures, and Play as the editor starts it.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::Stdio,
};

use dunlin_core::{
    Session,
    game::{self, PlayOptions},
    job::{Event, Job},
};
use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project, run};

#[test]
fn each_failure_has_its_status_and_its_cause() {
    let project = Project::new("game", &[]);
    project.write("broken.scene.ron", "Scene(format: 1,\n entities: {");
    let cases: [(&[&str], i32, &str); 7] = [
        (
            &["--headless", "--scene", "gone.scene.ron"],
            1,
            "gone.scene.ron is missing",
        ),
        (
            &["--headless", "--scene", "broken.scene.ron"],
            1,
            "broken.scene.ron:2:",
        ),
        (
            &["--headless", "--scene", "../dunlin.ron"],
            2,
            "outside assets/",
        ),
        (
            &["--headless", "--dump", "no/folder.json"],
            1,
            "no/folder.json",
        ),
        (&["--headless", "--screenshot", "a.png"], 2, "needs a GPU"),
        (&["--fast"], 2, "--fast"),
        (&["--frames", "-1"], 2, "-1"),
    ];
    for (flags, status, words) in cases {
        project
            .run("play", &[&["--"], flags].concat())
            .ends(status, &[words]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_start_scene_with_a_cycle_of_prefabs_or_past_a_limit_is_refused() {
    let project = Project::new("game", &[]);
    let scene = |entities: &str| format!("Scene(format: 1, entities: {{{entities}}})");
    let holding = |prefab: &str| scene(&format!(r#""top": (prefab: "{prefab}.scene.ron")"#));
    project.write("loop.scene.ron", holding("loop"));
    for level in 0..70 {
        project.write(
            &format!("{level}.scene.ron"),
            holding(&(level + 1).to_string()),
        );
    }
    let link = |n: u32| format!(r#""e{n}": (parent: "e{}"),"#, n + 1);
    project.write(
        "chain.scene.ron",
        scene(&(0..1100).map(link).collect::<String>()),
    );
    for (start, cause) in [
        ("loop.scene.ron", "loop.scene.ron → loop.scene.ron"),
        ("0.scene.ron", "nested more than 64 deep"),
        ("chain.scene.ron", "more than 1024 deep"),
    ] {
        let flags = ["--", "--headless", "--frames", "1", "--scene", start];
        project.run("play", &flags).ends(1, &[cause]);
    }
}

#[test]
fn a_missing_display_is_named() {
    let ran = Project::new("game", &[])
        .run("play", &[])
        .ends(1, &["there is no display", "--headless"]);
    assert!(!ran.stderr.contains("panicked"));
}

#[test]
fn a_sprite_and_a_shape_on_one_entity_hide_nothing_else() {
    let project = Project::new("game", &[]);
    let scene = r##"Scene(format: 1, entities: {
        "eye": (components: {"Camera2d": ()}),
        "both": (components: {
            "Shape2d": (color: "#0f0", shape: Rectangle(size: (200, 20))),
            "Sprite": (color: "#f00", custom_size: (20, 200)),
        }),
        "next": (components: {"Shape2d": (color: "#00f"), "Transform": (translation: (300, 0, 1))}),
    })"##;
    project.write(MAIN, scene);
    let file = project.beside("shot.png");
    project
        .run(
            "play",
            &["--", "--offscreen", "--screenshot", file.to_str().unwrap()],
        )
        .ok();
    let picture = image::open(file).unwrap().to_rgb8();
    let seen = [(640, 300), (700, 360), (940, 360)].map(|(x, y)| picture[(x, y)].0);
    assert_eq!(seen, [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
}

#[test]
fn another_scene_can_be_started() {
    let project = Project::new("game", &["--template", "2d"]);
    project.write(
        "levels/b #2.scene.ron",
        r#"Scene(format: 1, entities: {"only": (name: "Only")})"#,
    );
    let dump = project.dump_of(
        &mut project.dunlin("play", &["--", "--scene", "levels/b #2.scene.ron"]),
        3,
    );
    assert_eq!(
        dump,
        [json!({ "id": "only", "name": "Only", "parent": null, "components": {} })]
    );
}

#[test]
fn an_export_says_when_its_pack_is_damaged_or_gone() {
    let project = Project::new("game", &["--template", "2d"]);
    let game = project.export().path();
    let start = || {
        run(
            project.command(&game).current_dir(project.path()).args([
                "--headless",
                "--frames",
                "0",
            ]),
            "",
        )
    };
    run(project.command(&game).arg("--schema"), "").ends(2, &["development player"]);
    let file = game.with_file_name("game.pack");
    let mut bytes = fs::read(&file).unwrap();
    bytes[100] ^= 1;
    fs::write(&file, &bytes).unwrap();
    start().ends(1, &["game.pack is damaged"]);
    fs::remove_file(file).unwrap();
    start().ends(1, &["data is missing", "game.pack"]);
}

#[test]
fn the_game_ends_when_what_started_it_is_killed() {
    let project = Project::with(&[("a", json!({ "Sprite": { "image": "gone.png" } }))]);
    let mut play = project
        .dunlin("play", &["--", "--headless"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(play.stderr.take().unwrap());
    assert!(
        log.by_ref()
            .lines()
            .any(|line| line.unwrap().contains("gone.png"))
    );
    play.kill().unwrap();
    play.wait().unwrap();
    // The game has the other end of this pipe, so the end of the log is the end of the game.
    log.read_to_end(&mut Vec::new()).unwrap();
}

/// Waits for a job's outcome, giving it each event.
fn finish(
    project: &dunlin_core::Project,
    options: PlayOptions,
    on_event: impl Fn(&Job<()>, Event),
) -> dunlin_core::Result {
    let (project, (wake, woken)) = (project.clone(), std::sync::mpsc::channel());
    let job = Job::spawn(
        move || wake.send(()).unwrap_or_default(),
        move |progress| game::play(&project, &options, progress),
    );
    loop {
        woken.recv().unwrap();
        job.events().for_each(|event| on_event(&job, event));
        if let Some(outcome) = job.finished() {
            return outcome;
        }
    }
}

#[test]
fn play_takes_unsaved_edits_and_can_be_stopped() {
    let project = Project::new("game", &[]);
    let before = fs::read(project.asset(MAIN)).unwrap();
    let mut session = Session::open(project.path()).unwrap();
    for (command, arguments) in [
        (
            "property.create",
            json!({ "file": "new/far.prop.ron", "name": "far", "parent": "PointLight" }),
        ),
        (
            "property.set",
            json!({ "property": "far", "field": "range", "value": 99.0 }),
        ),
        (
            "entity.create",
            json!({ "document": MAIN, "id": "lamp", "name": "Lamp" }),
        ),
        (
            "property.assign",
            json!({ "document": MAIN, "entities": ["lamp"], "property": "far" }),
        ),
    ] {
        session.execute(command, arguments).unwrap();
    }
    let mut options = PlayOptions::from_session(&session);
    options.flags = vec!["--headless".into()];
    let stopped = finish(session.project(), options.clone(), |job, event| {
        if event == Event::Playing {
            job.cancel();
        }
    });
    assert_eq!(stopped.unwrap_err().code, "cancelled");

    options.flags.extend([
        "--frames=0".into(),
        "--dump".into(),
        project.beside("dump.json").into(),
    ]);
    finish(session.project(), options, |_, _| {}).unwrap();
    let dump: Json =
        serde_json::from_slice(&fs::read(project.beside("dump.json")).unwrap()).unwrap();
    assert_eq!(
        dump["entities"][0]["components"]["PointLight"]["range"],
        99.0
    );
    assert_eq!(fs::read(project.asset(MAIN)).unwrap(), before);
}
