//! `dunlin check`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{
    Result,
    commands::Report,
    extensions::{diagnostic, on_crash},
};
use dunlin_data::Diagnostic;

use super::terminal::{self, Output, counted};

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
        let (output, json) = (terminal::claim_stdout()?, self.json);
        let last_output = output.clone();
        let crash = on_crash(move |crash| {
            print(last_output.clone(), vec![diagnostic(crash.clone())], json).ok();
        });
        let found = match dunlin_core::Session::open_to_read(&self.project) {
            Ok(mut session) => {
                session.start_extensions(&crate::extensions::options(trust)?);
                session.check()
            }
            Err(problem) if problem.file.is_some() => vec![problem],
            Err(problem) if json => {
                terminal::problem(&problem);
                vec![problem]
            }
            Err(problem) => return Err(problem),
        };
        drop(crash);
        let passed = !found.iter().any(Diagnostic::is_error);
        print(output, found, json)?;
        Ok(super::status(passed))
    }
}

fn print(mut output: Output, found: Vec<Diagnostic>, json: bool) -> Result {
    if json {
        return terminal::print_to(&mut output, serde_json::json!(Report::from_iter(found)));
    }
    for problem in &found {
        terminal::print_to(
            &mut output,
            format_args!("{}: {problem} [{}]", problem.severity, problem.code),
        )?;
    }
    let errors = found.iter().filter(|problem| problem.is_error()).count();
    match found.len() {
        0 => terminal::note("No problems."),
        all => terminal::note(format_args!(
            "{} and {}.",
            counted(errors, "error"),
            counted(all - errors, "warning")
        )),
    }
    Ok(())
}
