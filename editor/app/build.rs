//! Tells the crate which commit it is built from, for `--version`.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

fn main() {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let root = package.ancestors().nth(2).unwrap_or(&package);
    let commit = git(root, &["rev-parse", "HEAD"]);
    // In cargo's own checkout, a script that names no file runs again for each commit.
    let commit = if root.join(".cargo-ok").exists() {
        // Cargo needs no git, and names the folder after the commit.
        commit.or_else(|| Some(root.file_name()?.to_str()?.to_owned()))
    } else {
        println!("cargo::rerun-if-changed=build.rs");
        // Git appends to this log whenever the checkout comes to another commit.
        let log = git(root, &["rev-parse", "--git-path", "logs/HEAD"]);
        let log = log.map(|log| root.join(log)).filter(|log| log.exists());
        log.and_then(|log| {
            println!("cargo::rerun-if-changed={}", log.display());
            commit
        })
    };
    let version = env::var("CARGO_PKG_VERSION").unwrap_or_default();
    let commit = commit.map(|commit| format!(" ({commit})"));
    println!(
        "cargo::rustc-env=DUNLIN_VERSION={version}{}",
        commit.unwrap_or_default()
    );
}

/// What git answers, if `root` is a repository itself and not a folder in somebody else's.
fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    root.join(".git").exists().then_some(())?;
    let output = Command::new("git")
        .args(arguments)
        .current_dir(root)
        .output()
        .ok()?;
    let answer = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| answer.trim().to_owned())
}
