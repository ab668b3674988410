//! `dunlin new`.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, ValueEnum};
use dunlin_core::{Result, scaffold};

use super::terminal;

/// Make a project
///
/// The project is named after its folder, which must be new or empty. Its path is printed.
#[derive(Args)]
pub(super) struct New {
    /// The folder to make it in
    dir: PathBuf,
    /// What the start scene holds
    #[arg(long, value_enum, default_value = "empty")]
    template: Template,
    /// Add a game crate, with one sample component
    #[arg(long)]
    rust: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// Nothing
    Empty,
    /// A character to run and jump with, in a small landscape
    #[value(name = "2d")]
    TwoD,
    /// A character to walk with, a sun, and some shapes to push about
    #[value(name = "3d")]
    ThreeD,
}

impl New {
    pub(super) fn run(self) -> Result<ExitCode> {
        let template = match self.template {
            Template::Empty => scaffold::Template::Empty,
            Template::TwoD => scaffold::Template::TwoD,
            Template::ThreeD => scaffold::Template::ThreeD,
        };
        let project = scaffold::new_project(&self.dir, template, self.rust)?;
        trust(&project);
        terminal::note(
            "Made the project. Give its folder to `dunlin` to open it, or to `dunlin play` to play it.",
        );
        terminal::print(project.root().display())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Trusts a project that the user has just made.
pub(super) fn trust(project: &dunlin_core::Project) {
    if let Err(problem) = crate::extensions::set_trusted(project, true) {
        terminal::note(format_args!(
            "warning: the project is not trusted: {problem}"
        ));
    }
}
