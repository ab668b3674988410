//! `dunlin check`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Result, commands::Report};

use super::terminal::{self, counted};

/// Report every problem in a project
///
/// Exits 1 if there is an error; warnings alone leave the status 0. Nothing is built or changed.
#[derive(Args)]
pub(super) struct Check {
    /// The project's folder
    project: PathBuf,
    /// Print {"diagnostics": [{"severity", "code", "file", "line", "column", "message"}]}
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let mut output = terminal::claim_stdout()?;
        let found = match crate::extensions::open(&self.project, trust) {
            Ok(mut session) => session.check(),
            Err(problem) if problem.file.is_some() => vec![problem],
            Err(problem) if self.json => {
                terminal::problem(&problem);
                vec![problem]
            }
            Err(problem) => return Err(problem),
        };
        let errors = found.iter().filter(|problem| problem.is_error()).count();
        if self.json {
            terminal::print_to(&mut output, serde_json::json!(Report::from_iter(found)))?;
        } else {
            for problem in &found {
                terminal::print_to(
                    &mut output,
                    format_args!("{}: {problem} [{}]", problem.severity, problem.code),
                )?;
            }
            match found.len() {
                0 => terminal::note("No problems."),
                all => terminal::note(format_args!(
                    "{} and {}.",
                    counted(errors, "error"),
                    counted(all - errors, "warning")
                )),
            }
        }
        Ok(super::status(errors == 0))
    }
}
