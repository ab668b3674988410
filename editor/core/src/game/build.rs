//! Building the game, and taking its schema from it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, SystemTime},
};

use dunlin_data::{Diagnostic, schema::SchemaFile};

use super::{
    Binary, HOST,
    build_folder::BuildFolder,
    cargo,
    compile::{Compiled, compile},
    play::PROJECT_VARIABLE,
    player::suffix,
    process,
    record::{Failure, Record, Sources},
    require_trust,
};
use crate::{Project, Result, disk, job::Progress};

/// Which build of the game is wanted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Whether it is optimised.
    pub release: bool,
    /// The target triple, for another system than this.
    pub target: Option<String>,
    /// Whether the user lets the project run its own code. Without that, nothing is built or taken from it.
    pub trusted: bool,
}

impl BuildOptions {
    /// The build that Play runs.
    pub fn for_play(trusted: bool) -> Self {
        Self {
            trusted,
            ..Self::default()
        }
    }

    /// Fails unless the project's crate may be built and run.
    pub(super) fn require_trust(&self) -> Result {
        require_trust(self.trusted, "its Rust crate")
    }

    /// The target, unless that is this system.
    pub(crate) fn foreign_target(&self) -> Result<Option<&str>> {
        let target = self.target.as_deref().filter(|target| *target != HOST);
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
        };
        match target {
            Some(target) if !target.contains('-') || !target.split('-').all(is_word) => {
                let message = format!(
                    "{} is not a target triple, such as x86_64-pc-windows-gnu",
                    dunlin_data::wording::quoted(target)
                );
                Err(Diagnostic::error("bad_target", message))
            }
            _ => Ok(target),
        }
    }

    fn folder(&self, project: &Project) -> Result<PathBuf> {
        Ok(Record::folder(
            project,
            self.release,
            self.foreign_target()?,
        ))
    }
}

/// Whether the game's source has changed since it was built for Play. It runs no cargo.
pub fn needs_build(project: &Project) -> bool {
    cargo::has_crate(project) && !is_fresh(project, &BuildOptions::default())
}

/// Whether this build is there, and nothing that went into it has changed.
pub(crate) fn is_fresh(project: &Project, options: &BuildOptions) -> bool {
    options
        .folder(project)
        .is_ok_and(|folder| Record::fresh(project, &folder).is_some())
}

/// Builds the game's crate and refreshes `dunlin.schema.ron`. Returns the executable.
///
/// After a failure the schema stays as it was, and the project's check reports it as stale.
pub fn build(project: &Project, options: &BuildOptions, progress: &Progress) -> Result<PathBuf> {
    Ok(rebuild(project, options, progress)?.executable)
}

/// The build that is current, for which cargo runs only if something has changed.
pub(super) fn current(
    project: &Project,
    options: &BuildOptions,
    progress: &Progress,
) -> Result<Record> {
    // The record of a build can come with the project too.
    options.require_trust()?;
    match Record::fresh(project, &options.folder(project)?) {
        Some(record) => publish_schema(project, &record).map(|()| record),
        None => rebuild(project, options, progress),
    }
}

fn rebuild(project: &Project, options: &BuildOptions, progress: &Progress) -> Result<Record> {
    options.require_trust()?;
    let (sources, mut errors) = (Sources::in_crate(project), Vec::new());
    let outcome = attempt(project, options, &mut errors, progress);
    match &outcome {
        Ok(record) => publish_schema(project, record)?,
        // Neither says that anything is wrong with the source.
        Err(error)
            if ["cancelled", "no_cargo"].contains(&error.code) || options.target.is_some() => {}
        Err(error) => Failure::note(
            project,
            sources,
            if errors.is_empty() {
                std::slice::from_ref(error)
            } else {
                &errors
            },
        )?,
    }
    outcome
}

fn attempt(
    project: &Project,
    options: &BuildOptions,
    errors: &mut Vec<Diagnostic>,
    progress: &Progress,
) -> Result<Record> {
    let (target, home, started) = (
        options.foreign_target()?,
        options.folder(project)?,
        SystemTime::now(),
    );
    progress.step("Reading the game's crate", None)?;
    let game = Binary::game(project, options, progress)?;
    if !cargo::depends_on(&game.package, "dunlin_player")
        && game
            .dependencies(target, progress)?
            .iter()
            .all(|(_, name)| name != "dunlin_player")
    {
        let message = format!(
            "{} does not use Dunlin yet: {}",
            game.package.name,
            crate::scaffold::adoption_steps()?
        );
        return Err(Diagnostic::error("not_adopted", message));
    }
    let folder = BuildFolder::claim(&game, progress)?;
    let profile = if options.release || folder.has_only_release() {
        "release"
    } else {
        "dev"
    };
    if Record::read(&home).is_some_and(|last| last.source_went_back()) {
        folder.disown(&game, profile, target)?;
    }
    let Compiled {
        executable,
        errors: found,
    } = compile(project, &game, &folder, profile, target, progress)?;
    *errors = found;
    let built = executable?;

    let executable = home.join(format!("{}{}", game.name, suffix(target)));
    keep(&built, &executable)?;
    // Without cargo's list, the build counts as stale at once.
    let sources =
        Sources::of_executable(&built, started).unwrap_or_else(|| Sources::of([PathBuf::new()]));
    let folders = folder.all_of(&game);
    drop(folder);
    let record = Record {
        schema: target
            .is_none()
            .then(|| read_schema(project, &executable, progress))
            .transpose()?,
        executable,
        package: game.package.name.to_string(),
        folders,
        lock_file: game.lock_file(),
        settings: project.settings().game.clone(),
        sources: sources.join(Sources::of([game.lock_file()])),
    };
    record.write(&home)?;
    Ok(record)
}

/// Builds the custom editor that `dunlin.ron` names, if it names one, and returns its executable.
pub fn build_editor(
    project: &Project,
    trusted: bool,
    progress: &Progress,
) -> Result<Option<PathBuf>> {
    let Some(name) = &project.settings().editor else {
        return Ok(None);
    };
    require_trust(trusted, "its custom editor")?;
    let editor = Binary::named(project, name, progress)?;
    let folder = BuildFolder::claim(&editor, progress)?;
    let profile = if folder.has_only_release() {
        "release"
    } else {
        "dev"
    };
    compile(project, &editor, &folder, profile, None, progress)?
        .executable
        .map(Some)
}

/// Gives the project its own name for an executable, since another game's may take the first.
fn keep(built: &Path, kept: &Path) -> Result {
    let attempt = || {
        fs::create_dir_all(kept.parent().unwrap_or(kept))?;
        // A running game keeps its file; Windows lets that be renamed, though not removed.
        if kept.exists() && fs::remove_file(kept).is_err() {
            fs::rename(kept, kept.with_extension("old"))?;
        }
        fs::hard_link(built, kept).or_else(|_| fs::copy(built, kept).map(drop))
    };
    attempt().map_err(|error| disk::io_error("write", kept, &error))
}

fn read_schema(project: &Project, executable: &Path, progress: &Progress) -> Result<String> {
    progress.step("Reading the game's components", None)?;
    let mut game = Command::new(executable);
    game.arg("--schema")
        .env(PROJECT_VARIABLE, project.root())
        .current_dir(project.root());
    let failed = |cause: &str| {
        Diagnostic::error(
            "schema_failed",
            format!("the game was built, but did not print its components: {cause}"),
        )
    };
    let answer = match process::capture(&mut game, Some(Duration::from_secs(120)), progress) {
        Err(error) if error.code == "timed_out" => {
            return Err(failed(
                "it ran on; does it call dunlin_player::run or dunlin_player::plugins?",
            ));
        }
        answer => answer?,
    };
    // The game's own code may have printed something first.
    let start = answer
        .stdout
        .find("// Generated from")
        .filter(|_| answer.status.success());
    let schema = answer
        .stdout
        .split_at(start.ok_or_else(|| failed(&answer.last_words()))?)
        .1;
    let parsed =
        SchemaFile::read(schema.as_bytes()).map_err(|problem| failed(&problem.to_string()))?;
    match Project::schema_with(&parsed)?
        .diagnostics()
        .into_iter()
        .find(Diagnostic::is_error)
    {
        Some(fault) => Err(fault),
        None => Ok(schema.to_owned()),
    }
}

fn publish_schema(project: &Project, record: &Record) -> Result {
    let Some(schema) = &record.schema else {
        return Ok(());
    };
    let file = project.root().join(Project::SCHEMA);
    if !fs::read_to_string(&file).is_ok_and(|old| old.lines().eq(schema.lines())) {
        disk::write(&file, schema.as_bytes())?;
    }
    Failure::clear(project);
    Ok(())
}
