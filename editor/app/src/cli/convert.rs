//! `dunlin convert`.

use std::{io, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Project, Result, media};

/// Convert files for a game that plays the project
///
/// The game starts this by itself. Each line of standard input names a file under assets/, and is
/// answered with that file's entry in the cache.
#[derive(Args)]
pub(super) struct Convert {
    /// The project's folder
    project: PathBuf,
}

impl Convert {
    pub(super) fn run(self) -> Result<ExitCode> {
        let project = Project::open(&self.project)?;
        // The pipes fail only when the game has ended, and then nobody is left to tell.
        let served = media::serve(&project, io::stdin().lock(), &mut io::stdout().lock());
        Ok(super::status(served.is_ok()))
    }
}
