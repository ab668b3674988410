//! `dunlin init`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Result, game, scaffold};

use super::terminal;

/// Make a project of an existing Bevy game
///
/// Writes dunlin.ron and an empty start scene, and says what to add to the game's code.
/// It replaces no file, and changes neither the code nor Cargo.toml. The project is then trusted.
#[derive(Args)]
pub(super) struct Init {
    /// The folder of the game's crate or workspace, which holds assets/
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The binary that is the game, where there are several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
}

impl Init {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let project =
            scaffold::init_project(&self.dir, self.bin.as_deref(), trust, &terminal::progress())?;
        super::new::trust(&project);
        if game::has_crate(&project) {
            terminal::note(format_args!(
                "Wrote dunlin.ron, and trusted the project as your own; `dunlin plugin trust PROJECT --revoke` takes that back.\nIn the game's crate, {}.\nThen run `dunlin build PROJECT`.",
                scaffold::adoption_steps()?
            ));
        }
        terminal::print(project.root().display())?;
        Ok(ExitCode::SUCCESS)
    }
}
