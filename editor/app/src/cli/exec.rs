//! `dunlin exec`.

use std::{io, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Result, Session, protocol};
use dunlin_data::Diagnostic;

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
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Exec {
    /// The project's folder
    project: PathBuf,
}

impl Exec {
    pub(super) fn run(self) -> Result<ExitCode> {
        let mut session = Session::open(&self.project)?;
        let succeeded = protocol::serve(&mut session, io::stdin().lock(), io::stdout().lock());
        session.close();
        let failed = |error| {
            Diagnostic::error(
                "io",
                format!("cannot read a request or write its reply: {error}"),
            )
        };
        succeeded.map(super::status).map_err(failed)
    }
}
