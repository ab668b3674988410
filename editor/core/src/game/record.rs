//! What is remembered of a build, so that cargo need not be asked whether anything has changed.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use dunlin_data::{Diagnostic, GameSettings, Position};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use walkdir::WalkDir;

use super::{cargo, compile::COMPILER};
use crate::{Project, Result, disk};

/// Files, each with its length and time; or with neither if it is missing or changed during the build.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sources(BTreeMap<PathBuf, Option<(u64, SystemTime)>>);

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let about = fs::metadata(file).ok()?;
    Some((about.len(), about.modified().ok()?))
}

impl Sources {
    /// These files as they are now.
    pub(super) fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(
            files
                .into_iter()
                .map(|file| (file.clone(), stamp(&file)))
                .collect(),
        )
    }

    /// The Rust files and manifests in the game crate's folder.
    pub(super) fn in_crate(project: &Project) -> Self {
        let manifest = cargo::manifest(project);
        let elsewhere = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let beside_source =
                entry.depth() == 1 && ["assets", "plugins", "prebuilt"].contains(&&*name);
            entry.depth() > 0 && (name.starts_with('.') || name == "target" || beside_source)
        };
        let entries = WalkDir::new(manifest.parent().unwrap_or(project.root()))
            .into_iter()
            .filter_entry(|entry| !elsewhere(entry));
        let files = entries.flatten().map(walkdir::DirEntry::into_path);
        Self::of(files.filter(|file| {
            file.ends_with("Cargo.toml") || file.extension().is_some_and(|ending| ending == "rs")
        }))
    }

    /// The files that cargo lists beside an executable, and the manifests above them.
    pub(super) fn of_executable(executable: &Path, started: SystemTime) -> Option<Self> {
        let rule = fs::read_to_string(executable.with_extension("d")).ok()?;
        let listed = rule
            .lines()
            .next()?
            .split_once(": ")?
            .1
            .replace("\\ ", "\0");
        let mut files: Vec<_> = listed
            .split(' ')
            .map(|file| PathBuf::from(file.replace('\0', " ")))
            .collect();
        let folders: std::collections::BTreeSet<_> = files
            .iter()
            .flat_map(|file| file.ancestors().skip(1))
            .collect();
        let settings = folders
            .iter()
            .flat_map(|folder| [folder.join("Cargo.toml"), folder.join(".cargo/config.toml")]);
        let settings: Vec<_> = settings.filter(|file| file.exists()).collect();
        files.extend(settings);
        let mut sources = Self::of(files);
        let during = started..=SystemTime::now();
        sources
            .0
            .values_mut()
            .for_each(|stamp| *stamp = stamp.filter(|(_, time)| !during.contains(time)));
        Some(sources)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.0.keys().cloned()
    }

    pub(super) fn join(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    fn are_unchanged(&self) -> bool {
        self.0
            .iter()
            .all(|(file, then)| then.is_some() && stamp(file) == *then)
    }
}

/// A build that succeeded.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The project's own copy, which no other build replaces.
    pub executable: PathBuf,
    /// What it printed for `--schema`, if it runs on this system.
    pub schema: Option<String>,
    pub package: String,
    /// Its workspace, and the folders that it was built in.
    pub folders: Vec<PathBuf>,
    pub lock_file: PathBuf,
    pub settings: Option<GameSettings>,
    pub sources: Sources,
}

impl Record {
    const FILE: &str = "build.json";

    /// The folder for one kind of build.
    pub(super) fn folder(project: &Project, release: bool, target: Option<&str>) -> PathBuf {
        let profile = if release { "release" } else { "dev" };
        project
            .private()
            .join("game")
            .join(target.unwrap_or_default())
            .join(profile)
    }

    pub(super) fn read(folder: &Path) -> Option<Self> {
        read(&folder.join(Self::FILE))
    }

    /// The build in `folder`, if nothing that went into it has changed. A copy of a project has none.
    pub(super) fn fresh(project: &Project, folder: &Path) -> Option<Self> {
        Self::read(folder).filter(|record| {
            let is_here = record.executable.starts_with(folder) && record.executable.is_file();
            is_here && record.settings == project.settings().game && record.sources.are_unchanged()
        })
    }

    /// Whether a file has been replaced by one that is older than this build, which cargo does not notice.
    pub(super) fn source_went_back(&self) -> bool {
        let built = stamp(&self.executable).map(|(_, time)| time);
        self.sources.0.iter().any(|(file, then)| {
            let now = stamp(file);
            then.is_some() && now != *then && now.is_some_and(|(_, time)| Some(time) < built)
        })
    }

    /// The folders that the executable may name: those that it was built in, and those of its crates.
    pub(super) fn all_folders(&self) -> Vec<PathBuf> {
        let manifests = self
            .sources
            .files()
            .filter(|file| file.ends_with("Cargo.toml"));
        let crates: Vec<_> = manifests
            .filter_map(|file| Some(file.parent()?.to_owned()))
            .collect();
        // A crate's place in its workspace is nobody's secret, and tells where a panic was.
        let is_outermost = |folder: &&PathBuf| {
            !crates
                .iter()
                .any(|other| other != *folder && folder.starts_with(other))
        };
        let outermost = crates.iter().filter(is_outermost);
        outermost.chain(&self.folders).cloned().collect()
    }

    pub(super) fn write(&self, folder: &Path) -> Result {
        write(&folder.join(Self::FILE), self)
    }
}

/// The last build, if it failed.
#[derive(Serialize, Deserialize)]
pub(super) struct Failure {
    sources: Sources,
    errors: Vec<(String, Option<(String, usize, usize)>)>,
}

impl Failure {
    fn file(project: &Project) -> PathBuf {
        project.private().join("game/failure.json")
    }

    pub(super) fn note(project: &Project, sources: Sources, errors: &[Diagnostic]) -> Result {
        let place = |error: &Diagnostic| {
            Some((
                error.file.as_ref()?.name().to_owned(),
                error.position?.line,
                error.position?.column,
            ))
        };
        let errors = errors
            .iter()
            .map(|error| (error.message.clone(), place(error)))
            .collect();
        write(&Self::file(project), &Self { sources, errors })
    }

    pub(super) fn clear(project: &Project) {
        fs::remove_file(Self::file(project)).ok();
    }
}

/// After a failed build: that the schema is stale, and the errors for as long as the source is unchanged.
pub(crate) fn build_problems(project: &Project) -> Vec<Diagnostic> {
    let Some(failure) =
        read::<Failure>(&Failure::file(project)).filter(|_| cargo::has_crate(project))
    else {
        return Vec::new();
    };
    let message = "the schema is stale: the last build failed, so these are the components of the one before; run `dunlin build`";
    let mut found = vec![Diagnostic::warning("stale_schema", message).in_file(Project::SCHEMA)];
    if failure.sources == Sources::in_crate(project) {
        found.extend(failure.errors.into_iter().map(|(message, place)| {
            match place {
                Some((file, line, column)) => Diagnostic::error(COMPILER, message)
                    .in_file(file)
                    .at(Position { line, column }),
                None => Diagnostic::error(COMPILER, message).in_file("Cargo.toml"),
            }
        }));
    }
    found
}

fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn write(file: &Path, value: &impl Serialize) -> Result {
    disk::write(
        file,
        &serde_json::to_vec(value).map_err(|error| disk::io_error("write", file, &error.into()))?,
    )
}
