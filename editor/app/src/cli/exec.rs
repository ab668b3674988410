//! `dunlin exec`.

use std::{io, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{
    Project, Result,
    extensions::{diagnostic, on_crash},
    protocol,
    remote::Connection,
};
use dunlin_data::Diagnostic;

use super::terminal;
use crate::extensions;

const AFTER_HELP: &str = r#"Example:
  > {"command": "entity.create", "args": {"document": "main.scene.ron", "name": "Lamp"}}
  < {"ok":true,"result":{"id":"k3v9x2m1q8ab"}}
  > {"command": "project.save"}
  < {"ok":true,"result":{}}

{"command": "command.list"} lists every command with its arguments."#;

/// Run commands from standard input, with no display
///
/// Reads one JSON request a line and writes one reply a line. It goes on after a failed request,
/// and exits 1 at the end if any failed. Edits that are not saved by then are dropped.
/// If an editor has the project open, the commands run in it and the edits stay there.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Exec {
    /// The project's folder
    project: PathBuf,
}

impl Exec {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let (input, output) = (io::stdin().lock(), terminal::claim_stdout()?);
        let (project, home) = (
            Project::open(&self.project)?,
            extensions::options(trust)?.home,
        );
        let succeeded = match Connection::find(&home, project.root()) {
            Some(mut editor) => editor.relay(input, output),
            None => {
                let last_output = output.clone();
                let crash = on_crash(move |crash| {
                    let reply = protocol::reply(Err(diagnostic(crash.clone())));
                    terminal::print_to(&mut last_output.clone(), reply).ok();
                });
                let mut session = extensions::open(project.root(), trust)?;
                let served = protocol::serve(&mut session, input, output);
                // No request waits while the extensions shut down.
                drop(crash);
                served
            }
        };
        let failed = |error| {
            Diagnostic::error(
                "io",
                format!("cannot read a request or write its reply: {error}"),
            )
        };
        succeeded.map(super::status).map_err(failed)
    }
}
