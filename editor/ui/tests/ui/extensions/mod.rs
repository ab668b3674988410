//! Real extensions in the window.

mod manager;
mod panels;
#[path = "../../../../host/tests/host/site.rs"]
#[allow(
    dead_code,
    clippy::unwrap_used,
    reason = "the host's own tests use the rest"
)]
mod site;
mod viewport;

use std::{env, fs};

use dunlin_core::extensions::Options;
use site::Site;

use crate::{user::User, viewport::rig::Rig};

const BUNDLED: &[&str] = &[
    include_str!("../../../../../plugins/beacon/editor/beacon.plugin.ron"),
    include_str!("../../../../../plugins/scatter/scatter.plugin.ron"),
];

const SCHEMA: &str = r#"Schema(format: 1, components: [(path: "beacon::Beacon", version: 1), (path: "game::Siren", version: 1)], types: {
    "beacon::Beacon": (shape: Struct([(name: "speed", type: F32), (name: "range", type: F32)]), start: (speed: 1.0, range: 4.0)),
    "game::Siren": (shape: Struct([(name: "loudness", type: F32), (name: "pulse", type: Named("game::Pulse"))])),
    "game::Pulse": (shape: Struct([(name: "on", type: F32), (name: "off", type: F32)])),
})"#;

/// The window on a scene of these entities, with the bundled extensions and those of the site's user.
fn open(site: &Site, entities: &[String]) -> Rig {
    let mut rig = Rig::new(entities);
    install(site, &mut rig);
    rig
}

fn install(site: &Site, rig: &mut Rig) {
    let cx = rig.cx();
    fs::write(
        cx.session.project().root().join("dunlin.schema.ron"),
        SCHEMA,
    )
    .expect("a schema");
    cx.session.reload_schema();
    let executable = env::current_exe().expect("a path");
    let installed = executable.parent().map(Into::into);
    dunlin_ui::extensions::install(
        cx,
        &Options {
            home: site.path("home"),
            installed,
            bundled: BUNDLED,
            trust: false,
        },
    );
    rig.window.settle();
}

/// Picks an item from a menu of the menu bar.
fn choose(rig: &mut Rig, menu: &str, item: &str) {
    rig.window.click(menu);
    rig.window.click(item);
}

fn count(rig: &mut Rig) -> usize {
    rig.dump()["entities"].as_array().map_or(0, Vec::len)
}

/// The titles of the scene's undo steps.
fn history(rig: &mut Rig) -> Vec<String> {
    let cx = rig.cx();
    let document = cx
        .documents
        .active()
        .and_then(|scene| cx.session.document(scene));
    document
        .expect("a scene")
        .done()
        .map(str::to_owned)
        .collect()
}
