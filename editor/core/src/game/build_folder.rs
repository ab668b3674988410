//! Where cargo builds a game, so that Bevy is compiled once and no game gets another's code.

use std::{
    env,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use super::{Binary, cargo, toolkit};
use crate::{Result, disk, job::Progress};

/// Holds a note for each package, of the workspace that last built one of that name.
const OWNERS: &str = "dunlin-owners";

/// A build folder that is this game's for as long as the value lives.
pub(super) struct BuildFolder {
    path: PathBuf,
    /// Whether it is the editor's own, and not the one that cargo would take.
    borrowed: bool,
    _claim: File,
}

impl BuildFolder {
    /// Takes the editor's build folder, where Bevy is compiled already, unless the user has chosen one.
    pub(super) fn claim(game: &Binary, progress: &Progress) -> Result<Self> {
        let workspace = &game.workspace;
        let configured = workspace
            .build_directory
            .as_ref()
            .unwrap_or(&workspace.target_directory);
        let chosen = *configured != workspace.workspace_root.join("target")
            || ["CARGO_BUILD_BUILD_DIR", "CARGO_TARGET_DIR"]
                .iter()
                .any(|name| env::var_os(name).is_some());
        // A game that came before Dunlin has a compiled Bevy of its own, with its own features.
        let has_own = ["debug", "release"]
            .iter()
            .any(|profile| has_bevy(configured.as_std_path(), profile));
        let borrowed = toolkit::own_build_folder().filter(|_| !chosen && !has_own);
        let path = borrowed.unwrap_or(configured.as_std_path()).to_owned();

        let file = path.join(OWNERS).join("lock");
        let failed = |error| disk::io_error("lock", &file, &error);
        fs::create_dir_all(path.join(OWNERS)).map_err(failed)?;
        let claim = File::create(&file).map_err(failed)?;
        while let Err(TryLockError::WouldBlock) = claim.try_lock() {
            progress.step("Waiting for another build", None)?;
            thread::sleep(Duration::from_millis(100));
        }
        Ok(Self {
            path,
            borrowed: borrowed.is_some(),
            _claim: claim,
        })
    }

    /// This folder, and the others that a build of the game works in.
    pub(super) fn all_of(&self, game: &Binary) -> Vec<PathBuf> {
        let workspace = &game.workspace;
        let others = [&workspace.workspace_root, &workspace.target_directory];
        let others = others.map(|folder| folder.as_std_path().to_owned());
        others.into_iter().chain([self.path.clone()]).collect()
    }

    /// Has a cargo command use this folder.
    pub(super) fn apply<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        if self.borrowed {
            command.env("CARGO_BUILD_BUILD_DIR", &self.path);
        }
        command
    }

    /// Whether a release build is the quick one here, as after `cargo build --release` of the editor.
    pub(super) fn has_only_release(&self) -> bool {
        self.borrowed && !has_bevy(&self.path, "debug") && has_bevy(&self.path, "release")
    }

    fn note(&self, package: &str, profile: &str, target: Option<&str>) -> PathBuf {
        let notes = self.path.join(OWNERS).join(target.unwrap_or_default());
        notes.join(profile).join(format!("{package}.txt"))
    }

    /// Has the next build compile the game's own packages anew, whatever the age of their files.
    pub(super) fn disown(&self, game: &Binary, profile: &str, target: Option<&str>) -> Result {
        let mut packages = game.workspace.packages.iter();
        packages
            .try_for_each(|package| disk::write(&self.note(&package.name, profile, target), b""))
    }

    /// Cargo tells packages apart by their name and their path within their workspace, and then goes
    /// by the age of files. So it takes one game's output for another's, unless that is cleaned away.
    pub(super) fn evict_namesakes(
        &self,
        game: &Binary,
        profile: &str,
        target: Option<&str>,
        progress: &Progress,
    ) -> Result {
        let is_private = self.path.starts_with(&game.workspace.workspace_root);
        for package in &game.workspace.packages {
            let (note, owner) = (
                self.note(&package.name, profile, target),
                package.manifest_path.as_str(),
            );
            let last = fs::read_to_string(&note).ok();
            if last.as_deref() == Some(owner) {
                continue;
            }
            if last.is_some() || !is_private {
                let mut clean = cargo::cargo();
                clean
                    .arg("clean")
                    .arg(format!("--package={}", package.id))
                    .arg(format!("--profile={profile}"));
                clean.args(target.map(|target| format!("--target={target}")));
                cargo::ask(
                    self.apply(&mut clean)
                        .current_dir(&game.workspace.workspace_root),
                    progress,
                )?;
            }
            disk::write(&note, owner.as_bytes())?;
        }
        Ok(())
    }
}

fn has_bevy(folder: &Path, profile: &str) -> bool {
    let files = fs::read_dir(folder.join(profile).join("deps"))
        .into_iter()
        .flatten()
        .flatten();
    files.map(|file| file.file_name()).any(|name| {
        name.to_str()
            .is_some_and(|name| name.starts_with("libbevy-") && name.ends_with(".rlib"))
    })
}
