//! Whole games, played from recorded input: the examples, the templates, the tutorial and format 1.

mod examples;
mod format_1;
mod templates;

use std::{fs, path::Path};

use serde_json::Value as Json;

use crate::support::{Project, component, repository, run};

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
    fs::write(project.beside("recording.txt"), recording).unwrap();
    let flags = "--headless --replay recording.txt --saves saves --dump end.json";
    let ran = run(project.command(game).args(flags.split(' ')), "").ok();
    let complains = ["WARN", "ERROR"].map(|level| ran.stderr.contains(level));
    assert_eq!(complains, [false; 2], "{}", ran.stderr);
    let mut dump: Json =
        serde_json::from_slice(&fs::read(project.beside("end.json")).unwrap()).unwrap();
    serde_json::from_value(dump["entities"].take()).unwrap()
}

fn has(dump: &[Json], id: &str) -> bool {
    dump.iter().any(|entity| entity["id"] == id)
}

#[track_caller]
fn position(dump: &[Json], id: &str) -> [f64; 3] {
    serde_json::from_value(component(dump, id, "Transform")["translation"].clone()).unwrap()
}

#[track_caller]
fn near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}
