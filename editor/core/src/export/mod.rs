//! Export: check, build, cook, assemble in a temporary folder, start the result once, and swap it into place.
//!
//! Each stage fails closed, so the last export stays whole until the new one has run.

mod archive;
mod console;
mod cook;
mod destination;
mod left_out;
mod links;
mod memo;
mod reach;
mod saves_folder;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use destination::Destination;
use dunlin_data::{AssetPath, Diagnostic, ProjectFile, pack};
use left_out::LeftOut;
pub(crate) use links::link_warnings;
use memo::Memo;

use crate::{
    Project, Result, Session, disk,
    game::{self, Binary, BuildOptions, NOTICES, Player, process},
    job::Progress,
    scaffold::file_stem,
};

/// What to export, and where to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The folder: a new one, an empty one or an earlier export.
    pub out: PathBuf,
    /// Whether to ship the development build, which is ready sooner.
    pub debug: bool,
    /// Whether to put a zip archive of the game in the folder too.
    pub zip: bool,
    /// The target triple, for another system than this.
    pub target: Option<String>,
    /// The executable to ship, in place of one that is found or built.
    pub player: Option<PathBuf>,
    /// Whether to leave out the trial start, for a game that cannot run headless.
    pub skip_trial: bool,
    /// The settings for this export, in place of those in `dunlin.ron`.
    pub settings: Option<ProjectFile>,
    /// Whether the user lets the project run its own code. Without that, none of it runs or ships.
    pub trusted: bool,
}

impl ExportOptions {
    /// A release export for this system.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self {
            out: out.into(),
            debug: false,
            zip: false,
            target: None,
            player: None,
            skip_trial: false,
            settings: None,
            trusted: false,
        }
    }
}

/// What an export made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The game, as an absolute path.
    pub executable: PathBuf,
    /// The zip archive, if one was asked for.
    pub archive: Option<PathBuf>,
    /// The files in the pack, sorted.
    pub files: Vec<Shipped>,
    /// The other files under `assets/`, which nothing refers to.
    pub left_out: Vec<AssetPath>,
}

/// One file in the pack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shipped {
    /// Its name.
    pub path: AssetPath,
    /// Its size in the pack.
    pub bytes: u64,
    /// Why it ships: the files that lead to it, from one that `origin` names. It is not among them.
    pub chain: Vec<AssetPath>,
    /// `dunlin.ron`, or a file of the game's source.
    pub origin: String,
}

impl Shipped {
    /// Why it ships, in words: `from dunlin.ron → main.scene.ron`.
    pub fn reason(&self) -> String {
        let chain = self.chain.iter().map(AssetPath::as_str);
        let way: Vec<_> = [self.origin.as_str()].into_iter().chain(chain).collect();
        format!("from {}", way.join(" → "))
    }
}

/// The code of the error that sums up errors which were reported to the progress.
pub const REFUSED: &str = "export_refused";

/// Writes the standalone game, from the project's saved files.
///
/// Every problem in what would ship is reported to `progress`, and any error among them stops the export.
pub fn export(project: &Project, options: &ExportOptions, progress: &Progress) -> Result<Report> {
    let build = BuildOptions {
        release: !options.debug,
        target: options.target.clone(),
        trusted: options.trusted,
    };
    let target = build.foreign_target()?;
    let destination = Destination::check(project, &options.out)?;
    let mut session = Session::open_to_read(project.root())?;
    let stored = session.project().clone();
    let mut settings = options
        .settings
        .as_ref()
        .unwrap_or(stored.settings())
        .clone();
    settings.saves = stored.pinned_saves();
    session.use_settings(settings);
    let project = session.project().clone();

    let built_here = options.player.is_none() && Player::is_built_here(&project, &build)?;
    let examined = built_here && before_building(&mut session, &build, progress)?;
    let player = match &options.player {
        Some(file) => Player::chosen(&project, file, options.trusted)?,
        None => Player::find(&project, &build, progress)?,
    };
    let known = Memo::of(&project, &player);
    let mut memo = known.clone();
    if built_here && !examined && !memo.free_of_editor {
        game::refuse_editor_crates(&Binary::game(&project, &build, progress)?, target, progress)?;
    }
    memo.free_of_editor |= built_here;
    // What ships is judged by the types of the player that it ships with.
    match &player.schema {
        Some(schema) => session.use_schema(schema)?,
        None => session.reload_schema(),
    }
    if player.is_stock() && !options.debug && cfg!(debug_assertions) {
        let message = "the stock player here is a development build, which runs slower; build Dunlin with --release for a release export";
        progress.problem(Diagnostic::warning("development_player", message));
    }
    let left_out = match (&options.player, target) {
        (None, None) if !player.is_stock() => {
            let ask = || LeftOut::of(&player.executable, &session, progress);
            let left_out = memo.left_out.take().map_or_else(ask, Ok)?;
            memo.left_out.insert(left_out).clone()
        }
        // The same crate, as it was built for this system.
        (None, Some(_)) if built_here => {
            let own = Player::find(&project, &BuildOptions::for_play(build.trusted), progress)?;
            LeftOut::of(&own.executable, &session, progress)?
        }
        _ => LeftOut::default(),
    };
    let reached = reach::walk(&mut session, &left_out, progress)?;
    reached.verdict(progress, |_| true)?;
    links::refuse(&project, reached.files.keys())?;

    let staging = destination.stage()?;
    let name = file_stem(&project.settings().name);
    let executable = format!("{name}{}", game::suffix(target));
    let files = cook::write_pack(
        &session,
        &reached,
        &staging.path().join(pack::FILE_NAME),
        progress,
    )?;
    let left_out = reached.not_shipped(&session);
    drop(session);
    progress.step("Assembling", None)?;
    game::place_executable(&player.executable, &staging.path().join(&executable))?;
    console::hide(&staging.path().join(&executable))?;
    // Those that came with a player are in a file of their own, which may have changed.
    let gathered = !player.executable.with_file_name(NOTICES).exists();
    let notices = memo.notices.take().filter(|_| gathered);
    let notices = notices.map_or_else(|| player.notices(), Ok)?;
    let file = staging.path().join(NOTICES);
    fs::write(&file, &notices).map_err(|error| disk::io_error("write", &file, &error))?;
    memo.notices = gathered.then_some(notices);
    if target.is_none() && !options.debug && !memo.stripped {
        memo.stripped = strip(&staging.path().join(&executable), progress)?;
    }
    let folders = [&player.folders[..], &[project.root().to_owned()]].concat();
    game::scrub(&staging.path().join(&executable), &folders, progress)?;
    if memo != known {
        memo.keep(&project);
    }
    if target.is_none() && !options.skip_trial {
        trial(&staging.path().join(&executable), progress)?;
    }

    let shipped = fs::read_to_string(staging.path().join(NOTICES));
    if shipped.is_ok_and(|notices| game::lack_licences(&notices)) {
        let message = format!(
            "{NOTICES} lacks the texts of the licences, because cargo's downloads are gone; run `cargo fetch` in the game's crate, or install Dunlin again"
        );
        progress.problem(Diagnostic::warning("incomplete_notices", message));
    }

    let mut made = vec![executable.clone(), pack::FILE_NAME.into(), NOTICES.into()];
    let archive = options
        .zip
        .then(|| archive::name(&name, project.settings().export.version.as_deref()));
    if let Some(archive) = &archive {
        archive::write(
            &staging.path(),
            archive,
            &name,
            &made,
            &executable,
            progress,
        )?;
        made.push(archive.clone());
    }
    progress.go_on()?;
    let out = staging.commit(&made)?;
    saves_folder::record(&stored, progress);
    Ok(Report {
        executable: out.join(executable),
        archive: archive.map(|archive| out.join(archive)),
        files,
        left_out,
    })
}

/// A build may take half an hour, so whatever does not depend on it is checked first.
/// Returns whether one is due, and so whether that was done.
fn before_building(
    session: &mut Session,
    build: &BuildOptions,
    progress: &Progress,
) -> Result<bool> {
    let project = session.project().clone();
    let target = build.foreign_target()?;
    let is_due = !game::is_fresh(&project, build);
    if is_due {
        let of_files = [
            "missing_asset",
            "wrong_case",
            "damaged_asset",
            "unsupported_asset",
            "unsupported_gltf",
            "syntax",
            "merge_conflict",
            "no_start_scene",
        ];
        let reached = reach::walk(session, &LeftOut::default(), progress)?;
        links::refuse(&project, reached.files.keys())?;
        reached.verdict(progress, |problem| {
            problem.is_error() && of_files.contains(&problem.code)
        })?;
        game::refuse_editor_crates(&Binary::game(&project, build, progress)?, target, progress)?;
    }
    // A game for another system cannot be asked for its components.
    if target.is_some() && game::needs_build(&project) {
        game::build(&project, &BuildOptions::for_play(build.trusted), progress)?;
    }
    Ok(is_due)
}

/// Drops the symbols of a player that still has them. Without the tool, the game is only larger.
/// Returns whether it turned out to have none.
fn strip(executable: &Path, progress: &Progress) -> Result<bool> {
    if !cfg!(target_os = "linux") {
        return Ok(false);
    }
    let size = |file: &Path| file.metadata().map_or(0, |about| about.len());
    let (before, mut had_none) = (size(executable), false);
    let stripped = executable.with_file_name(".stripped");
    if process::capture(
        Command::new("strip")
            .arg("-o")
            .arg(&stripped)
            .arg(executable),
        None,
        progress,
    )
    .is_ok_and(|done| done.status.success())
    {
        // The tool also tidies the file's layout by a few bytes.
        had_none = size(&stripped) > before - before / 1000;
        if !had_none {
            fs::rename(&stripped, executable)
                .map_err(|error| disk::io_error("write", executable, &error))?;
        }
    }
    fs::remove_file(stripped).ok();
    progress.go_on().map(|()| had_none)
}

fn trial(executable: &Path, progress: &Progress) -> Result {
    progress.step("Starting the game once", None)?;
    // A folder of its own, so that nothing that the game writes ends up in the export or among a player's saves.
    let scratch = tempfile::tempdir()
        .map_err(|error| disk::io_error("make a folder in", &std::env::temp_dir(), &error))?;
    let mut game = Command::new(executable);
    game.args(["--headless", "--frames", "0", "--saves"])
        .arg(scratch.path().join("saves"))
        .current_dir(scratch.path());
    let ended = process::capture(&mut game, Some(Duration::from_secs(300)), progress)?;
    let failure = || {
        let message = format!("the exported game does not start: {}", ended.last_words());
        Diagnostic::error("trial_failed", message)
    };
    ended.status.success().then_some(()).ok_or_else(failure)
}
