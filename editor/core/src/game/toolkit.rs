//! What this copy of Dunlin came with: the stock player, the engine's source and its lock file.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use dunlin_data::Diagnostic;

use super::cargo;
use crate::{Result, job::Progress};

/// The target triple of the system that this editor runs on.
pub const HOST: &str = env!("DUNLIN_HOST");

/// The versions that the engine is tested with, and that a checkout has compiled already.
pub(crate) const LOCK_FILE: &str = include_str!("../../../../Cargo.lock");

/// The folder of the running executable.
fn own_folder() -> Option<PathBuf> {
    let folder = dunce::canonicalize(env::current_exe().ok()?)
        .ok()?
        .parent()?
        .to_owned();
    // Cargo runs tests and examples from a folder below its binaries.
    let below = folder.ends_with("deps") || folder.ends_with("examples");
    Some(if below {
        folder.parent()?.to_owned()
    } else {
        folder
    })
}

/// The checkout that this editor was compiled from, if it is still there.
fn checkout() -> Option<&'static Path> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?.parent()?;
    root.join("player/Cargo.toml").is_file().then_some(root)
}

/// Cargo's build folder for this editor, if it is still there.
pub(crate) fn own_build_folder() -> Option<&'static Path> {
    let folder = Path::new(env!("DUNLIN_BUILD_DIR"));
    (checkout().is_some() && folder.is_dir()).then_some(folder)
}

/// The folders that this editor, and so its stock player, was compiled from and in. They may be gone.
pub(super) fn folders_built_in() -> impl Iterator<Item = PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    let folders = source
        .into_iter()
        .chain([Path::new(env!("DUNLIN_BUILD_DIR"))]);
    folders.map(Path::to_owned)
}

/// The player for projects with no Rust, which is installed beside the editor.
pub fn stock_player() -> Result<PathBuf> {
    let file = own_folder()
        .unwrap_or_default()
        .join(format!("dunlin-player{}", env::consts::EXE_SUFFIX));
    if file.is_file() {
        return Ok(file);
    }
    let remedy = match own_build_folder() {
        Some(_) => "run `cargo build --workspace` in Dunlin's checkout",
        None => "install the package dunlin_player as you installed dunlin",
    };
    Err(Diagnostic::error(
        "no_player",
        format!("the stock player {} is missing; {remedy}", file.display()),
    ))
}

/// Builds the stock player in a checkout where only the editor was built. Elsewhere it stays `missing`.
pub(super) fn build_stock_player(missing: Diagnostic, progress: &Progress) -> Result<PathBuf> {
    let beside =
        own_folder().filter(|folder| folder.join(".cargo-lock").exists() && cargo::can_build());
    let (Some(checkout), Some(build_folder), Some(target_folder)) = (
        checkout(),
        own_build_folder(),
        beside.as_deref().and_then(Path::parent),
    ) else {
        return Err(missing);
    };
    progress.step("Building the stock player", None)?;
    let mut command = cargo::cargo();
    command
        .args(["build", "--package=dunlin_player", "--target-dir"])
        .arg(target_folder);
    command.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo::ask(
        command
            .current_dir(checkout)
            .env("CARGO_BUILD_BUILD_DIR", build_folder),
        progress,
    )?;
    stock_player()
}

/// A TOML string.
fn toml_string(text: &str) -> String {
    // TOML has JSON's escapes, and also wants one for the delete character.
    serde_json::Value::from(text)
        .to_string()
        .replace('\x7f', "\\u007f")
}

/// The lines of a `Cargo.toml` that depend on the engine and the player that match this editor.
pub(crate) fn engine_dependencies() -> Result<String> {
    let bundled = own_folder()
        .map(|folder| folder.join("source"))
        .filter(|root| root.join("player/Cargo.toml").is_file());
    let source = |folder: &str| {
        let by_path = || {
            let path = bundled.as_deref().or(checkout())?.join(folder);
            Some(format!("path = {}", toml_string(path.to_str()?)))
        };
        let by_git = installed_from_git().map(|(address, commit)| {
            format!(
                "git = {}, rev = {}",
                toml_string(&address),
                toml_string(&commit)
            )
        });
        by_git.or_else(by_path).ok_or_else(|| {
            let message = "the engine's source is no longer where this editor was built; \
                install Dunlin with `cargo install --git` or from its archive";
            Diagnostic::error("no_engine_source", message)
        })
    };
    // The player's features decide the engine's, so that one line leaves a part out.
    Ok(format!(
        "dunlin_engine = {{ {}, default-features = false }}\ndunlin_player = {{ {} }}",
        source("engine/runtime")?,
        source("player")?
    ))
}

/// The lock file that a game starts with.
///
/// After `cargo install --git` it locks Dunlin's own crates to that commit. Cargo then takes them from the
/// copy that it has, and does not ask the repository, which may be gone or out of reach.
pub(crate) fn game_lock_file() -> String {
    let Some((address, commit)) = installed_from_git() else {
        return LOCK_FILE.into();
    };
    let source = toml_string(&format!("git+{address}?rev={commit}#{commit}"));
    let entries = LOCK_FILE.split("[[package]]").map(|entry| {
        match entry.contains("\nname = ") && !entry.contains("\nsource = ") {
            true => entry.replacen(
                "\nversion = ",
                &format!("\nsource = {source}\nversion = "),
                1,
            ),
            false => entry.to_owned(),
        }
    });
    entries.collect::<Vec<_>>().join("[[package]]")
}

/// The address and commit that `cargo install --git` has noted for this editor.
fn installed_from_git() -> Option<(String, String)> {
    let installed = fs::read_to_string(own_folder()?.parent()?.join(".crates.toml")).ok()?;
    let entry = concat!("\"dunlin ", env!("CARGO_PKG_VERSION"), " (git+");
    let source = installed
        .lines()
        .find_map(|line| line.strip_prefix(entry))?
        .split_once(")\"")?
        .0;
    let (address, commit) = source.rsplit_once('#')?;
    let address = address.split('?').next()?;
    Some((address.into(), commit.into()))
}
