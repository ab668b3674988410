//! `dunlin build`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{
    Project, Result,
    game::{self, BuildOptions},
};

use super::terminal;

/// Build the game's crate and refresh dunlin.schema.ron
///
/// Prints the executable's path. If the build fails, the schema stays as it was.
#[derive(Args)]
pub(super) struct Build {
    /// The project's folder
    project: PathBuf,
    /// Also put the game under prebuilt/, for those who play and export without Rust
    #[arg(long)]
    share: bool,
    /// Optimise it, as a release export does
    #[arg(long)]
    release: bool,
    /// Build for another system, such as x86_64-pc-windows-gnu
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
}

impl Build {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let project = Project::open(&self.project)?;
        if !game::has_crate(&project) {
            terminal::note("The project has no game crate, so there is nothing to build.");
            return Ok(ExitCode::SUCCESS);
        }
        let mut options = BuildOptions::for_play(crate::extensions::is_trusted(&project, trust));
        (options.release, options.target) = (self.release, self.target);
        let build = if self.share { game::share } else { game::build };
        let executable = build(&project, &options, &terminal::progress())?;
        terminal::print(executable.display())?;
        Ok(ExitCode::SUCCESS)
    }
}
