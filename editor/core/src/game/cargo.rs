//! What cargo knows about the game's crate.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use dunlin_data::{Diagnostic, GameSettings, ProjectFile, wording::quoted};

use super::{BuildOptions, neutral_folder, process, toolkit};
use crate::{Project, Result, disk, job::Progress};

/// The crates that must never ship.
const EDITOR_CRATES: [&str; 5] = [
    "dunlin",
    "dunlin_core",
    "dunlin_host",
    "dunlin_sdk",
    "dunlin_ui",
];

fn settings(project: &Project) -> GameSettings {
    project.settings().game.clone().unwrap_or_default()
}

pub(super) fn manifest(project: &Project) -> PathBuf {
    dunce::simplified(project.root()).join(settings(project).manifest)
}

/// Whether the project has Rust code of its own.
pub fn has_crate(project: &Project) -> bool {
    project.settings().game.is_some() || manifest(project).is_file()
}

/// Whether this machine has a cargo that runs.
pub fn can_build() -> bool {
    process::piped(&mut cargo())
        .arg("--version")
        .current_dir(neutral_folder())
        .output()
        .is_ok_and(|output| output.status.success())
}

pub(super) fn cargo() -> Command {
    let mut cargo = Command::new("cargo");
    // `cargo run` leaves these behind, and a build script that watches one would run again.
    let stale = |name: &str| {
        name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR"
    };
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(stale)) {
        cargo.env_remove(name);
    }
    cargo
        .env("CARGO_TERM_COLOR", "never")
        .env("CARGO_TERM_PROGRESS_WHEN", "never");
    cargo
}

/// Runs a cargo command that only answers a question.
pub(super) fn ask(command: &mut Command, progress: &Progress) -> Result<String> {
    match process::capture(command, None, progress) {
        Ok(answer) if answer.status.success() => Ok(answer.stdout),
        Ok(answer) => Err(Diagnostic::error(
            "build_failed",
            format!("cargo failed: {}", answer.last_words()),
        )),
        Err(error) if error.code == "not_found" => Err(Diagnostic::error(
            "no_cargo",
            "this project has Rust code, and cargo is not installed; install Rust from https://rustup.rs, \
            or have a programmer run `dunlin build --share` and hand over the folder prebuilt",
        )),
        Err(error) => Err(error),
    }
}

/// One binary of the game's workspace.
pub(crate) struct Binary {
    pub(super) workspace: Metadata,
    pub(crate) package: Package,
    pub(crate) name: String,
    features: Vec<String>,
}

impl Binary {
    /// The binary that is the game.
    pub(crate) fn game(
        project: &Project,
        options: &BuildOptions,
        progress: &Progress,
    ) -> Result<Self> {
        options.require_trust()?;
        let settings = project.settings();
        Self::find(
            &manifest(project),
            settings.game.as_ref(),
            settings.editor.as_deref(),
            true,
            progress,
        )
    }

    /// The binary with this name, in a project that is trusted.
    pub(super) fn named(project: &Project, name: &str, progress: &Progress) -> Result<Self> {
        let mut wanted = settings(project);
        wanted.bin = Some(name.into());
        Self::find(&manifest(project), Some(&wanted), None, true, progress)
    }

    /// The binary that `wanted` names, or else the only one besides the `editor` that could be the game.
    ///
    /// Unless the crate is `trusted`, cargo reads only its manifests, and not its toolchain file or configuration.
    pub(crate) fn find(
        manifest: &Path,
        wanted: Option<&GameSettings>,
        editor: Option<&str>,
        trusted: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let manifest = dunce::canonicalize(manifest)
            .map_err(|error| disk::io_error("find the game's crate", manifest, &error))?;
        let mut command = cargo();
        command
            .args([
                "metadata",
                "--no-deps",
                "--format-version=1",
                "--manifest-path",
            ])
            .arg(&manifest);
        let folder = manifest.parent().filter(|_| trusted);
        command.current_dir(folder.map_or_else(neutral_folder, Path::to_owned));
        let answer = ask(&mut command, progress)?;
        let workspace = MetadataCommand::parse(answer).map_err(|error| {
            Diagnostic::error(
                "build_failed",
                format!("cargo's answer cannot be read: {error}"),
            )
        })?;

        let name = wanted.and_then(|wanted| wanted.bin.as_deref());
        let all = workspace
            .packages
            .iter()
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let allowed = |target: &Target| {
            target.is_bin()
                && Some(&*target.name) != editor
                && name.is_none_or(|name| name == target.name)
        };
        let mut found: Vec<_> = all.filter(|(_, target)| allowed(target)).collect();
        let preferences: [&dyn Fn(&(&Package, &Target)) -> bool; 4] = [
            &|(package, _)| package.manifest_path == manifest,
            &|(package, _)| depends_on(package, "dunlin_player"),
            &|(package, _)| depends_on(package, "bevy"),
            &|(package, target)| package.default_run.as_ref() == Some(&target.name),
        ];
        for prefer in preferences {
            if found.iter().any(prefer) {
                found.retain(prefer);
            }
        }
        let [(package, target)] = found[..] else {
            let names: Vec<_> = found
                .iter()
                .map(|(_, target)| quoted(&target.name))
                .collect();
            let message = match (name, names.is_empty()) {
                (Some(name), true) => format!(
                    "{} has no binary called {}",
                    manifest.display(),
                    quoted(name)
                ),
                (None, true) => format!("{} has no binary to be the game", manifest.display()),
                (_, false) => format!(
                    "the game could be {}; choose with `game: (bin: \"NAME\")`",
                    names.join(" or ")
                ),
            };
            return Err(Diagnostic::error("no_game_binary", message).in_file(ProjectFile::NAME));
        };
        let features = wanted
            .iter()
            .flat_map(|wanted| &wanted.features)
            .chain(&target.required_features)
            .cloned()
            .collect();
        Ok(Self {
            package: package.clone(),
            name: target.name.clone(),
            features,
            workspace,
        })
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.workspace.workspace_root.join("Cargo.lock").into()
    }

    /// Gives a crate that has no lock file the editor's, since the newest versions may not fit together.
    pub(super) fn ensure_lock_file(&self) -> Result {
        match self.lock_file() {
            file if file.exists() => Ok(()),
            file => disk::write(&file, toolkit::game_lock_file().as_bytes()),
        }
    }

    /// A cargo command about this binary's package.
    pub(super) fn command(&self, verb: &str, target: Option<&str>) -> Command {
        let mut command = cargo();
        command
            .arg(verb)
            .arg("--manifest-path")
            .arg(&self.package.manifest_path)
            .arg(format!("--package={}", self.package.id));
        command.args(
            self.features
                .iter()
                .map(|feature| format!("--features={feature}")),
        );
        command.args(target.map(|target| format!("--target={target}")));
        command.current_dir(
            self.package
                .manifest_path
                .parent()
                .unwrap_or(&self.workspace.workspace_root),
        );
        command
    }

    /// Each crate that it links, with its depth, as a walk down the tree meets them.
    pub(super) fn dependencies(
        &self,
        target: Option<&str>,
        progress: &Progress,
    ) -> Result<Vec<(usize, String)>> {
        self.ensure_lock_file()?;
        let tree = ask(
            self.command("tree", target).args([
                "--edges=normal",
                "--prefix=depth",
                "--format= {p}",
            ]),
            progress,
        )?;
        let entry = |line: &str| {
            let mut words = line.split(' ');
            Some((words.next()?.parse().ok()?, words.next()?.to_owned()))
        };
        Ok(tree.lines().filter_map(entry).collect())
    }
}

pub(super) fn depends_on(package: &Package, name: &str) -> bool {
    package
        .dependencies
        .iter()
        .any(|dependency| dependency.name == name)
}

/// Fails if the game links any of the editor, naming the way there.
pub(crate) fn refuse_editor_crates(
    game: &Binary,
    target: Option<&str>,
    progress: &Progress,
) -> Result {
    let mut way = Vec::new();
    for (depth, name) in game.dependencies(target, progress)? {
        let is_editor = depth > 0 && EDITOR_CRATES.contains(&name.as_str());
        way.truncate(depth);
        way.push(name);
        if is_editor {
            let message = format!(
                "the game depends on the editor, which must not ship: {}; make that dependency optional, or give it a crate of its own",
                way.join(" → ")
            );
            return Err(Diagnostic::error("editor_dependency", message));
        }
    }
    Ok(())
}
