//! A project may come from anybody, so none of its code runs until the user trusts it.
//!
//! That includes cargo, which runs whatever a project's toolchain file and configuration name.

use std::{
    env,
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};

use dunlin_data::Diagnostic;

use super::cargo;
use crate::{Project, Result};

/// The code of the error for work that would run the code of a project that is not trusted.
pub const NOT_TRUSTED: &str = "not_trusted";

/// The files beside a crate that name programs for cargo to run.
const CARGO_RUNS: [&str; 5] = [
    "build.rs",
    "rust-toolchain.toml",
    "rust-toolchain",
    ".cargo/config.toml",
    ".cargo/config",
];

/// Fails unless the project is `trusted`. `code` says what would have run.
pub fn require_trust(trusted: bool, code: impl Display) -> Result {
    if trusted {
        return Ok(());
    }
    let message = format!(
        "the project is not trusted, so Dunlin does not use {code}; trust it in the editor or with \
        `dunlin plugin trust PROJECT`, or pass --trust for one run"
    );
    Err(Diagnostic::error(NOT_TRUSTED, message))
}

/// What playing, building and exporting the project would run, each in a line for the user to read.
pub fn own_code(project: &Project) -> Vec<String> {
    let root = dunce::simplified(project.root());
    let folders = fs::read_dir(root.join("prebuilt")).into_iter().flatten();
    let mut players: Vec<_> = folders
        .flatten()
        .flat_map(|folder| ["player", "player.exe"].map(|name| folder.path().join(name)))
        .filter(|player| player.is_file())
        .map(|player| in_project(project, &player))
        .collect();
    players.sort();
    let mut code = players;
    if cargo::has_crate(project) {
        let manifest = cargo::manifest(project);
        code.push(format!(
            "The game's Rust crate ({})",
            in_project(project, &manifest)
        ));
        let folders = manifest.ancestors().skip(1);
        let files = folders
            .take_while(|folder| folder.starts_with(root))
            .flat_map(|folder| CARGO_RUNS.map(|name| folder.join(name)));
        let present = files.filter(|file| file.is_file());
        code.extend(present.map(|file| in_project(project, &file)));
    }
    let editor = project.settings().editor.iter();
    code.extend(editor.map(|name| format!("The custom editor {name}")));
    code
}

/// A file's path from the project's folder, for a message.
pub(super) fn in_project(project: &Project, file: &Path) -> String {
    let file = dunce::simplified(file);
    let within = file.strip_prefix(dunce::simplified(project.root()));
    within.unwrap_or(file).to_string_lossy().replace('\\', "/")
}

/// Whether a file came with the project: it lies there, or is named through a link that does.
pub(super) fn is_own_file(project: &Project, file: &Path) -> bool {
    let Ok(file) = std::path::absolute(file) else {
        return true;
    };
    // A path that enters the project only to leave it by `..` names nothing in it.
    let is_plain = |folder: &&Path| {
        let rest = file.strip_prefix(folder).unwrap_or(&file);
        !rest.starts_with("..")
    };
    let mut places = file.ancestors().filter(is_plain).flat_map(fs::canonicalize);
    places.any(|real| real.starts_with(project.root()))
}

/// A working folder in which no project can have put anything: the root of the file system.
///
/// Rustup, cargo and git take programs from files in their working folder and above it, and Windows
/// takes libraries from it.
pub fn neutral_folder() -> PathBuf {
    let own = env::current_exe().unwrap_or_else(|_| "/".into());
    own.ancestors().last().unwrap_or(&own).to_owned()
}
