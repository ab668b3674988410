//! The flags that every player takes.

use std::{env, ffi::OsString, path::PathBuf};

use clap::{CommandFactory, Parser, error::ErrorKind};
use dunlin_data::AssetPath;

use crate::failure::fail;

/// Runs the game.
#[derive(Parser)]
#[command(name = "dunlin-player", args_override_self = true)]
pub(crate) struct Flags {
    /// No window, GPU or audio; each frame is exactly 1/60 s and runs without waiting
    #[arg(long)]
    pub headless: bool,
    /// Exit N frames after the scene has spawned; 0 runs no gameplay
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// On exit, write the entities of the live world as JSON
    #[arg(long, value_name = "FILE")]
    pub dump: Option<PathBuf>,
    /// Save a picture of the last frame, once everything in it has loaded; without --frames or --replay, of the first
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Take the screenshot with no window or display; a scene without a camera is shown whole
    #[arg(long, requires = "screenshot")]
    pub offscreen: bool,
    /// Start in this scene, named by its path under assets/
    #[arg(long, value_name = "PATH")]
    pub scene: Option<AssetPath>,
    /// In a world, start at the spawn point with this name, or in the room with this scene
    #[arg(long, value_name = "NAME")]
    pub spawn: Option<String>,
    /// Write the input actions of each frame to this file; frames are then exactly 1/60 s
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Take the input actions from this file; with --headless and no --frames, exit at its end
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Keep saved games and the player's choices in this folder, in place of the user's data folder
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// Print the game's components and exit; an exported game does not take this
    #[arg(long)]
    pub schema: bool,
    /// Print the game's name and version
    #[arg(long, short = 'V')]
    pub version: bool,
}

impl Flags {
    /// Reads the command line, where anything else is wrong usage.
    pub(crate) fn all() -> Self {
        Self::parse().checked()
    }

    /// Picks our flags out of a command line that also holds the game's own.
    pub(crate) fn among_others() -> Self {
        let (command, mut given) = (Self::command(), env::args_os());
        let mut ours: Vec<OsString> = given.next().into_iter().collect();
        while let Some(argument) = given.next().filter(|argument| argument != "--") {
            let text = argument.to_string_lossy();
            let name = text
                .strip_prefix("--")
                .and_then(|flag| flag.split('=').next())
                .filter(|name| *name != "version");
            if let Some(flag) = command
                .get_arguments()
                .find(|flag| name.is_some() && flag.get_long() == name)
            {
                let value =
                    (flag.get_action().takes_values() && !text.contains('=')).then(|| given.next());
                ours.extend([argument].into_iter().chain(value.flatten()));
            }
        }
        Self::parse_from(ours).checked()
    }

    fn checked(mut self) -> Self {
        if self.headless && self.screenshot.is_some() {
            Self::refuse(
                "--screenshot needs a GPU, and --headless uses none; on a server, use --offscreen or xvfb-run",
            );
        }
        let at_once = self.screenshot.is_some() && self.replay.is_none();
        self.frames = self.frames.or(at_once.then_some(0));
        // Said now, and not after a long run.
        for file in self.dump.iter().chain(&self.screenshot) {
            if let Some(folder) = file
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
            {
                fail(format_args!(
                    "cannot write {}: there is no folder {}",
                    file.display(),
                    folder.display()
                ));
            }
        }
        self
    }

    /// Ends the process for wrong usage.
    pub(crate) fn refuse(cause: &str) -> ! {
        Self::command()
            .error(ErrorKind::ArgumentConflict, cause)
            .exit()
    }
}
