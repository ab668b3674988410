//! `dunlin completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use dunlin_core::Result;

use super::{Cli, terminal};

/// Print a shell's completions for dunlin
///
/// For bash: dunlin completions bash > ~/.local/share/bash-completion/completions/dunlin
#[derive(Args)]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "dunlin", &mut script);
        terminal::print(String::from_utf8_lossy(&script).trim_end())?;
        Ok(ExitCode::SUCCESS)
    }
}
