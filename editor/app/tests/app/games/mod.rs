//! Whole games, played from recorded input: the examples, the templates, the tutorial and format 1.

mod examples;
mod format_1;
mod late_floor;
mod templates;
mod window;
mod worlds;

use std::{fs, path::Path, process::Command};

use serde_json::Value as Json;

use crate::support::{Project, Ran, repository, run};

/// A project of this repository, copied to a temporary folder without what builds and the editor leave in it.
fn copy_of(folder: &str) -> Project {
    let (from, project) = (repository(folder), Project::at("game"));
    project.copy(&from.join("assets"), ".");
    for file in ["dunlin.ron", "dunlin.schema.ron", "Cargo.toml", "src"] {
        let from = from.join(file);
        if from.is_dir() {
            project.copy(&from, &format!("../{file}"));
        } else if from.is_file() {
            fs::copy(from, project.path().join(file)).unwrap();
        }
    }
    project
}

/// What an exported game dumps at the end of a recording, which it plays without a warning.
///
/// Its saved games are in the folder `saves` beside the project.
#[track_caller]
fn replay(project: &Project, game: &Path, recording: &str) -> Vec<Json> {
    let ran = play(project, project.command(game).arg("--headless"), recording);
    let complains = ["WARN", "ERROR"].map(|level| ran.stderr.contains(level));
    assert_eq!(complains, [false; 2], "{}", ran.stderr);
    last_dump(project)
}

/// The same in a window, on a display of its own.
#[track_caller]
fn replay_in_window(project: &Project, game: &Path, recording: &str) -> Vec<Json> {
    let lengths = recording
        .lines()
        .filter_map(|line| line.split(' ').next()?.parse::<u32>().ok());
    let frames = lengths.sum::<u32>().to_string();
    let mut player = project.command("xvfb-run");
    play(
        project,
        player.arg("-a").arg(game).args(["--frames", &frames]),
        recording,
    );
    last_dump(project)
}

#[track_caller]
fn play(project: &Project, player: &mut Command, recording: &str) -> Ran {
    fs::write(project.beside("recording.txt"), recording).unwrap();
    let flags = "--replay recording.txt --saves saves --dump end.json";
    run(player.args(flags.split(' ')), "").ok()
}

fn last_dump(project: &Project) -> Vec<Json> {
    let mut dump: Json =
        serde_json::from_slice(&fs::read(project.beside("end.json")).unwrap()).unwrap();
    serde_json::from_value(dump["entities"].take()).unwrap()
}

/// The entity with this id, in the main scene or else in a room, where a dump puts the room's name before it.
fn find<'a>(dump: &'a [Json], id: &str) -> Option<&'a Json> {
    let in_room = |entity: &&Json| {
        let parts = entity["id"].as_str().and_then(|id| id.split_once('/'));
        parts.is_some_and(|(_, rest)| rest == id)
    };
    let own = dump.iter().find(|entity| entity["id"] == id);
    own.or_else(|| dump.iter().find(in_room))
}

fn has(dump: &[Json], id: &str) -> bool {
    find(dump, id).is_some()
}

#[track_caller]
fn component<'a>(dump: &'a [Json], id: &str, name: &str) -> &'a Json {
    &find(dump, id).unwrap()["components"][name]
}

#[track_caller]
fn position(dump: &[Json], id: &str) -> [f64; 3] {
    serde_json::from_value(component(dump, id, "Transform")["translation"].clone()).unwrap()
}

#[track_caller]
fn near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}
