//! Live play, against a real child process.

mod commands;
mod game_crate;
mod window;

use std::{
    thread,
    time::{Duration, Instant},
};

use dunlin_core::Session;
use dunlin_data::Diagnostic;
use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project};

/// A switch, which holds a timer on, which opens a door 10 high at 1 a second.
fn doorway() -> Project {
    let project = Project::with(&[
        ("switch", json!({ "Not": { "input": true } })),
        (
            "timer",
            json!({ "Timer": { "mode": "Hold", "duration": 1.0 } }),
        ),
        (
            "door",
            json!({ "Mover": { "path": [[0, 10, 0]], "active": false } }),
        ),
    ]);
    project.exec(&[
        wire("switch Not output", "timer Timer input"),
        wire("timer Timer output", "door Mover active"),
    ]);
    project
}

/// `entity component field`, as arguments.
fn at(place: &str) -> Json {
    let words: Vec<_> = place.split(' ').collect();
    json!({ "entity": words[0], "component": words[1], "field": words[2] })
}

fn wire(from: &str, to: &str) -> (&'static str, Json) {
    (
        "connection.add",
        json!({ "document": MAIN, "from": at(from), "to": at(to) }),
    )
}

#[track_caller]
fn until(mut state: impl FnMut() -> bool) {
    let start = Instant::now();
    while !state() {
        assert!(
            start.elapsed().as_secs() < 180,
            "the state was never reached"
        );
        thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn assert_near(value: &Json, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 1e-3,
        "{value} is not {expected}"
    );
}

/// A session that answers requests as `dunlin exec` does.
struct Script(Session);

impl Script {
    fn new(project: &Project) -> Self {
        let mut session = Session::open(project.path()).unwrap();
        // That is where `dunlin new` has recorded its trust.
        session.start_extensions(&dunlin_core::extensions::Options {
            home: project.beside("home"),
            ..Default::default()
        });
        Self(session)
    }

    fn attempt(&mut self, command: &str, args: Json) -> Result<Json, Diagnostic> {
        let outcome = self.0.execute(command, args);
        self.0.take_changes();
        outcome
    }

    #[track_caller]
    fn ok(&mut self, command: &str, args: Json) -> Json {
        self.attempt(command, args).unwrap()
    }

    #[track_caller]
    fn start_paused(&mut self) -> Json {
        self.ok("game.start", json!({ "headless": true, "paused": true }))
    }

    #[track_caller]
    fn step(&mut self, frames: u32) -> Json {
        self.ok("game.step", json!({ "frames": frames }))
    }

    #[track_caller]
    fn live(&mut self, entity: &str) -> Json {
        self.ok("game.get", json!({ "entity": entity }))["components"].take()
    }

    fn tune(&mut self, place: &str, value: Json) -> Result<Json, Diagnostic> {
        let mut args = at(place);
        args["value"] = value;
        self.attempt("game.set", args)
    }

    #[track_caller]
    fn edit(&mut self, document: &str, place: &str, value: Json) {
        let place = at(place);
        let args = json!({
            "document": document, "entities": [place["entity"]],
            "component": place["component"], "field": place["field"], "value": value,
        });
        self.ok("field.set", args);
    }

    #[track_caller]
    fn stored(&mut self, entity: &str) -> Json {
        self.ok("entity.get", json!({ "document": MAIN, "entity": entity }))["components"].take()
    }
}
