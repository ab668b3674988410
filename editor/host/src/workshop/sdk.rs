//! The editor carries the SDK's source, and unpacks it into a project that builds extensions.
//!
//! So an extension's `Cargo.toml` names a path inside its own project, which holds on every machine
//! and always matches the editor that builds it.

use std::path::{Path, PathBuf};

use crate::{Result, files};

pub(crate) const HEADER: &str = include_str!("../../../sdk/include/dunlin.h");

macro_rules! sources {
    ($($path:literal),* $(,)?) => {
        &[$((concat!("src/", $path), include_str!(concat!("../../../sdk/src/", $path)))),*]
    };
}

const SOURCES: &[(&str, &str)] = sources![
    "abi.rs",
    "editor.rs",
    "error.rs",
    "glue.rs",
    "lib.rs",
    "message/command.rs",
    "message/context.rs",
    "message/kind.rs",
    "message/mod.rs",
    "message/tool.rs",
    "message/view.rs",
    "message/viewport.rs",
    "message/widget.rs",
    "setup.rs",
];

const MANIFEST: &str = concat!(
    "[package]\nname = \"dunlin_sdk\"\nversion = \"",
    env!("CARGO_PKG_VERSION"),
    "\"\nedition = \"2024\"\n\n[dependencies]\n",
    "serde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"\n",
);

/// Writes the SDK into `project`, and returns its folder.
pub(super) fn unpack(project: &Path) -> Result<PathBuf> {
    let folder = project.join(".dunlin/sdk");
    let others = [("Cargo.toml", MANIFEST), ("include/dunlin.h", HEADER)];
    for (path, text) in SOURCES.iter().chain(&others) {
        files::replace(&folder.join(path), text.as_bytes())?;
    }
    Ok(folder)
}
