//! Playing the project in a child process.

use std::{
    ffi::OsString,
    fs,
    io::{self, BufWriter},
    process::{Command, Stdio},
};

use dunlin_data::{
    AssetPath, Diagnostic, ProjectFile, link,
    pack::{PackWriter, converted::EDITOR_VARIABLE},
};
use tempfile::TempPath;

use super::{
    BuildOptions, Link, Player, has_crate, neutral_folder,
    process::{self, Line, Process},
};
use crate::{
    Project, Result, Session, disk,
    job::{Event, Progress},
    media,
};

// The player is told these through its environment, which leaves the command line to the game.
pub(crate) const PROJECT_VARIABLE: &str = "DUNLIN_PROJECT";
const UNSAVED_VARIABLE: &str = "DUNLIN_UNSAVED";
const ATTACHED_VARIABLE: &str = "DUNLIN_ATTACHED";

/// How to play. The default plays the saved files, in this process's terminal and working folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlayOptions {
    /// The scene, in place of the start scene.
    pub scene: Option<AssetPath>,
    /// The player's flags, such as `--headless`.
    pub flags: Vec<OsString>,
    /// Whether a game that a session has linked waits before its first frame of gameplay.
    pub paused: bool,
    /// Whether the user lets the project run its own code. Without that, only the stock player plays it.
    pub trusted: bool,
    pub(super) link: Option<Link>,
    unsaved: Vec<(AssetPath, Vec<u8>)>,
    capture: bool,
}

impl PlayOptions {
    /// As [`Self::from_session`], given the text of each document that has unsaved edits.
    pub fn with_unsaved(unsaved: Vec<(AssetPath, Vec<u8>)>) -> Self {
        Self {
            unsaved,
            capture: true,
            ..Self::default()
        }
    }

    /// Plays the documents as they are in `session`, saved or not, and reports the game's output as events.
    pub fn from_session(session: &Session) -> Self {
        let dirty = session
            .documents()
            .filter(|(_, document)| document.is_dirty());
        let unsaved = dirty
            .filter_map(|(path, _)| Some((path.clone(), session.bytes(path).ok()?)))
            .collect();
        Self {
            trusted: session.extensions().is_trusted(),
            ..Self::with_unsaved(unsaved)
        }
    }
}

/// Runs the game until it ends or is cancelled, after building it if its source has changed.
///
/// The game ends with this process, even if that is killed. Its exit status 2 gives the code `usage`.
pub fn play(project: &Project, options: &PlayOptions, progress: &Progress) -> Result {
    options
        .link
        .iter()
        .for_each(|link| link.belongs_to(progress));
    let ending = run(project, options, progress);
    options.link.iter().for_each(|link| link.end(&ending));
    ending
}

fn run(project: &Project, options: &PlayOptions, progress: &Progress) -> Result {
    let names_no_scene = options.scene.is_none()
        && options.flags.is_empty()
        && project.settings().start_scene.is_none();
    if names_no_scene && !has_crate(project) {
        return Err(
            Diagnostic::error("no_start_scene", "there is no start_scene to play")
                .in_file(ProjectFile::NAME),
        );
    }
    let player = Player::find(project, &BuildOptions::for_play(options.trusted), progress)?;
    let mut game = Command::new(&player.executable);
    game.args(options.scene.iter().map(|scene| format!("--scene={scene}")))
        .args(&options.flags);
    game.env(PROJECT_VARIABLE, project.root())
        .env_remove(UNSAVED_VARIABLE);
    let unsaved = (!options.unsaved.is_empty())
        .then(|| pack_unsaved(project, &options.unsaved))
        .transpose()?;
    game.envs(unsaved.iter().map(|file| (UNSAVED_VARIABLE, file)));
    game.envs(media::converter().map(|editor| (EDITOR_VARIABLE, editor)));
    if options.capture {
        process::piped(&mut game).current_dir(match options.trusted {
            true => project.root().to_owned(),
            false => neutral_folder(),
        });
    }
    // The player ends when this pipe closes, which the system sees to however we end.
    game.stdin(Stdio::piped()).env(ATTACHED_VARIABLE, "1");

    match &options.link {
        Some(_) => game.env(
            link::VARIABLE,
            if options.paused { link::PAUSED } else { "1" },
        ),
        None => game.env_remove(link::VARIABLE),
    };

    progress.step("Playing", None)?;
    let mut running = Process::start(&mut game, progress)?;
    if let Some(link) = options.link.clone() {
        link.attach(running.id(), running.take_input());
        running.on_cancel(move || link.hang_up());
    }
    progress.report(Event::Playing);
    let (mut cause, mut panic, mut panicking) = (None, None, false);
    let status = running.wait(None, |(Line::Out(line) | Line::Err(line))| {
        let printed = match &options.link {
            Some(link) => link.hear(line),
            None => Some(line),
        };
        let Some(line) = printed else { return };
        // A player that fails says why in its last line, and a panic in the line after its first.
        if std::mem::replace(&mut panicking, line.contains(" panicked at ")) {
            panic.get_or_insert_with(|| format!(" after a panic: {line}"));
        }
        cause = line
            .strip_prefix("error: ")
            .map(|cause| format!(": {cause}"));
        progress.report(Event::Output(line));
    })?;
    progress.go_on()?;
    let code = if status.code() == Some(2) {
        "usage"
    } else {
        "game_failed"
    };
    let failure = || {
        Diagnostic::error(
            code,
            format!(
                "the game ended with {status}{}",
                cause.or(panic).unwrap_or_default()
            ),
        )
    };
    status.success().then_some(()).ok_or_else(failure)
}

fn pack_unsaved(project: &Project, documents: &[(AssetPath, Vec<u8>)]) -> Result<TempPath> {
    let folder = project.private();
    let write = || -> io::Result<TempPath> {
        fs::create_dir_all(&folder)?;
        let (file, path) = tempfile::Builder::new()
            .prefix("unsaved-")
            .suffix(".pack")
            .tempfile_in(&folder)?
            .into_parts();
        let mut pack = PackWriter::new(BufWriter::new(file), project.settings())?;
        for (path, bytes) in documents {
            pack.add(path, bytes.as_slice())?;
        }
        pack.finish().map(|_| path)
    };
    write().map_err(|error| disk::io_error("write the unsaved edits to", &folder, &error))
}
