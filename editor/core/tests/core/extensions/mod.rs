//! Real extensions in a session.

mod bundled;
mod commands;
mod remote;
#[path = "../../../../host/tests/host/site.rs"]
#[allow(dead_code, reason = "the host's own tests use the rest")]
mod site;
mod tiled;
#[cfg(unix)]
mod trust;

use std::env;

use dunlin_core::{Result, Session, extensions::Options};
use serde_json::{Value as Json, json};
use site::Site;

const SCENE: &str = "main.scene.ron";

fn open(site: &Site, bundled: &'static [&'static str]) -> Session {
    let mut session = Session::open(&site.path("project")).unwrap();
    session.start_extensions(&Options {
        home: site.path("home"),
        installed: env::current_exe().unwrap().parent().map(Into::into),
        bundled,
        trust: true,
    });
    session
}

/// Runs a command on the scene.
fn run(session: &mut Session, command: &str, mut args: Json) -> Result<Json> {
    args["document"] = SCENE.into();
    session.execute(command, args)
}

fn entities(session: &mut Session) -> Vec<Json> {
    let mut dump = run(session, "document.dump", json!({})).unwrap();
    serde_json::from_value(dump["entities"].take()).unwrap()
}
