//! `dunlin merge`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Result, disk};
use dunlin_data::merge::Sides;

use super::terminal;

const AFTER_HELP: &str = r#"To have git use it in a clone:
  git config merge.dunlin.driver "dunlin merge %O %A %B --path %P""#;

/// Merge two versions of a scene, property or world, as a git merge driver
///
/// Writes the result to OURS. On a conflict it names the entity and field and exits 1, and the file
/// lists both values for the editor to offer.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Merge {
    /// The common ancestor
    base: PathBuf,
    /// The version that is merged into, and that takes the result
    ours: PathBuf,
    /// The version that comes in
    theirs: PathBuf,
    /// Where the file lies in the working tree, for messages and to find its project
    #[arg(long, allow_hyphen_values = true)]
    path: Option<PathBuf>,
}

impl Merge {
    pub(super) fn run(self) -> Result<ExitCode> {
        let files = Sides {
            base: &*self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        };
        let conflicts = disk::merge_files(files, self.path.as_deref())?;
        conflicts.iter().for_each(terminal::problem);
        if !conflicts.is_empty() {
            terminal::note("Open the file in the editor to choose between the values.");
        }
        Ok(super::status(conflicts.is_empty()))
    }
}
