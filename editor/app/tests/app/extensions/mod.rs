//! Extensions and MCP, through the real binary.

mod beacon;
mod command_line;
mod crashes;
mod mcp;
mod open_editor;
#[path = "../../../../host/tests/host/site.rs"]
#[allow(dead_code, reason = "the host's own tests use the rest")]
mod site;
mod tiled;

use std::fs;

use crate::support::{Project, Ran, repository, run};

/// `dunlin plugin VERB PROJECT FLAGS`.
fn plugin(project: &Project, verb: &str, flags: &[&str]) -> Ran {
    let mut command = project.command(env!("CARGO_BIN_EXE_dunlin"));
    run(
        command
            .args(["plugin", verb])
            .arg(project.path())
            .args(flags),
        "",
    )
}

/// Copies the C extension into the project, and builds it.
fn add_lighthouses(project: &Project) {
    let folder = project.path().join("plugins");
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir(repository("plugins/lighthouses"))
        .unwrap()
        .flatten()
    {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    plugin(project, "build", &[]).ok();
}
