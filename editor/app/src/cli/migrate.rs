//! `dunlin migrate`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{
    Result, Session,
    commands::{ProjectMigrate, ProjectSave},
};

use super::terminal::{self, counted};

/// Bring every file up to the current component versions
///
/// The versions are those in dunlin.schema.ron, so run `dunlin build` first. Prints each change.
#[derive(Args)]
pub(super) struct Migrate {
    /// The project's folder
    project: PathBuf,
    /// List what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Migrate {
    pub(super) fn run(self) -> Result<ExitCode> {
        let mut session = Session::open(&self.project)?;
        session.project().game_schema()?;
        let migrated = session.run(ProjectMigrate {
            dry_run: Some(self.dry_run),
        })?;
        let saved = if self.dry_run {
            Ok(())
        } else {
            session.run(ProjectSave {}).map(drop)
        };
        session.close();
        saved?;
        for document in &migrated.documents {
            for change in &document.changes {
                terminal::print(format_args!("{}: {change}", document.document))?;
            }
        }
        for cause in &migrated.unreadable {
            terminal::note(format_args!("error: {cause}"));
        }
        let files = counted(migrated.documents.len(), "file");
        terminal::note(format_args!(
            "{files} {}.",
            if self.dry_run {
                "would change"
            } else {
                "changed"
            }
        ));
        Ok(super::status(migrated.unreadable.is_empty()))
    }
}
