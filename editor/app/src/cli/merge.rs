//! `dunlin merge`.

use std::{env, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{Project, Result, disk};
use dunlin_data::merge::Sides;

use super::terminal;

const AFTER_HELP: &str = "To have git use it in a clone:
  dunlin merge --register PROJECT";

/// Merge two versions of a scene, property or world, as a git merge driver
///
/// Writes the result to OURS. On a conflict it names the entity and field and exits 1, and the file
/// lists both values for the editor to offer. If a side cannot be read, the file gets both between
/// conflict markers.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Merge {
    /// The common ancestor
    #[arg(required_unless_present = "register")]
    base: Option<PathBuf>,
    /// The version that is merged into, and that takes the result
    #[arg(required_unless_present = "register")]
    ours: Option<PathBuf>,
    /// The version that comes in
    #[arg(required_unless_present = "register")]
    theirs: Option<PathBuf>,
    /// Where the file lies in the working tree, for messages and to find its project
    #[arg(long, allow_hyphen_values = true)]
    path: Option<PathBuf>,
    /// Register this program as the merge driver of the clone that holds a project
    #[arg(long, value_name = "PROJECT", exclusive = true)]
    register: Option<PathBuf>,
}

impl Merge {
    pub(super) fn run(self) -> Result<ExitCode> {
        if let Some(project) = &self.register {
            let program = env::current_exe().unwrap_or_else(|_| "dunlin".into());
            disk::git::register_driver(Project::open(project)?.root(), &program)?;
            terminal::note("Git now merges this project's documents by entity and field.");
            return Ok(ExitCode::SUCCESS);
        }
        let Self {
            base, ours, theirs, ..
        } = self;
        let files = Sides { base, ours, theirs }.map(Option::unwrap_or_default);
        let conflicts =
            disk::merge_files(files.each_ref().map(|file| &**file), self.path.as_deref())?;
        conflicts.iter().for_each(terminal::problem);
        if !conflicts.is_empty() {
            terminal::note("Open the file in the editor to choose between the values.");
        }
        Ok(super::status(conflicts.is_empty()))
    }
}
