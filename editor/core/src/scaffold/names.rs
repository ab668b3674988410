//! The names that files and crates take from a game's title, which may be any text.

use std::{io, path::Path};

use crate::{
    game::{package_names, toolkit},
    project::names::is_device,
};

/// Names that Rust, cargo or Windows keep for themselves.
const RESERVED: &str = "abstract alloc as async aux await become box break build con const continue core crate deps do dyn else \
    enum examples extern false final fn for gen if impl in incremental let loop macro match mod move mut nul override priv prn \
    proc_macro pub ref return self static std struct super test trait true try type typeof unsafe unsized use virtual where while yield";

/// The runs of characters that `keep`, joined by `separator` and cut to a length that any system takes.
fn words(title: &str, keep: impl Fn(char) -> bool, separator: char) -> String {
    let words: Vec<_> = title
        .split(|c| !keep(c))
        .filter(|word| !word.is_empty())
        .collect();
    let joined: String = words
        .join(&separator.to_string())
        .chars()
        .take(48)
        .collect();
    joined.trim_end_matches(separator).to_owned()
}

/// The title of a project in this folder, which need not exist.
pub(super) fn title(folder: &Path) -> io::Result<String> {
    let folder = folder
        .canonicalize()
        .or_else(|_| std::path::absolute(folder))?;
    Ok(folder
        .file_name()
        .map_or("Game".into(), |name| name.to_string_lossy().into_owned()))
}

/// A file's name that is valid on every system and needs no quotes in a shell: `2248-Merge-Slash`.
pub(crate) fn file_stem(title: &str) -> String {
    match words(title, |c| c.is_alphanumeric() || c == '_', '-') {
        name if name.is_empty() => "game".into(),
        name if is_device(&name) => name + "-game",
        name => name,
    }
}

/// A package's name that is also a Rust identifier, and is not that of any of its dependencies.
pub(super) fn package(title: &str) -> String {
    let name = words(title, |c| c.is_ascii_alphanumeric(), '_').to_ascii_lowercase();
    let taken = is_device(&name)
        || RESERVED.split(' ').any(|word| word == name)
        || package_names(toolkit::LOCK_FILE).any(|package| package.replace('-', "_") == name);
    match name.chars().next() {
        None => "game".into(),
        Some('0'..='9') => format!("game_{name}"),
        Some(_) if taken => name + "_game",
        Some(_) => name,
    }
}
