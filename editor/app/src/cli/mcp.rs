//! `dunlin mcp`.

use std::{io, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Project, Result};

use super::terminal;
use crate::extensions;

/// Serve the commands over the Model Context Protocol, on standard input and output
///
/// While an editor has the project open the commands run in it, so each edit shows there and can be undone.
#[derive(Args)]
pub(super) struct Mcp {
    /// The project's folder
    project: PathBuf,
}

impl Mcp {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let (project, options) = (Project::open(&self.project)?, extensions::options(trust)?);
        dunlin_mcp::serve(project, options, io::stdin(), terminal::claim_stdout()?)?;
        Ok(ExitCode::SUCCESS)
    }
}
