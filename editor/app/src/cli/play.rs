//! `dunlin play`.

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{
    Project, Result,
    game::{self, PlayOptions},
};

use super::terminal;

const AFTER_HELP: &str = "\
Player flags, which exported games take too:
  --headless          No window, GPU or audio; each frame is 1/60 s and runs without waiting
  --frames N          Exit N frames after the scene has spawned; 0 runs no gameplay
  --dump FILE         On exit, write the entities as JSON
  --screenshot FILE   Save a picture of the last frame
  --scene PATH        Start in this scene, named by its path under assets/

Example:
  dunlin play my-game -- --headless --frames 60 --dump state.json";

/// Run the game from the project's files
///
/// A game crate is built first, if its source has changed.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Play {
    /// The project's folder
    project: PathBuf,
    /// Flags for the player
    #[arg(last = true, value_name = "PLAYER_FLAGS")]
    flags: Vec<OsString>,
}

impl Play {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let (project, mut options) = (Project::open(&self.project)?, PlayOptions::default());
        options.flags = self.flags;
        options.trusted = crate::extensions::is_trusted(&project, trust);
        game::play(&project, &options, &terminal::progress())?;
        Ok(ExitCode::SUCCESS)
    }
}
