//! `dunlin [PROJECT]`.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use bevy::app::App;
use clap::CommandFactory;
use dunlin_core::{Project, Result, game};
use dunlin_data::{
    Diagnostic,
    wording::{did_you_mean, quoted},
};

use super::{Cli, terminal};
use crate::extensions::STOCK_EDITOR;

pub(super) fn run(
    project: Option<PathBuf>,
    trust: bool,
    edit_time: impl FnOnce(&mut App),
) -> Result<ExitCode> {
    if let Some(path) = &project {
        refuse_unknown_word(path)?;
        if let Some(editor) = custom_editor(&Project::open(path)?, trust) {
            let status = Command::new(&editor)
                .args(env::args_os().skip(1))
                .env(STOCK_EDITOR, env::current_exe().unwrap_or_default())
                .status();
            let failed = |error| dunlin_core::disk::io_error("start", &editor, &error);
            return status
                .map(|status| super::status(status.success()))
                .map_err(failed);
        }
    }
    let opened = crate::window::open(crate::window::Options { project, trust }, edit_time);
    opened
        .map(|()| ExitCode::SUCCESS)
        .map_err(|cause| Diagnostic::error("no_window", cause))
}

/// A bare word that names no folder is more likely a misspelt command than a project.
fn refuse_unknown_word(path: &Path) -> Result {
    let word = path.to_string_lossy();
    if path.exists() || word.contains(std::path::is_separator) {
        return Ok(());
    }
    let cli = Cli::command();
    let hint = did_you_mean(&word, cli.get_subcommands().map(clap::Command::get_name));
    Err(terminal::usage(format!(
        "{} is neither a command nor a project's folder{hint}\n\n`dunlin --help` lists the commands.",
        quoted(&word)
    )))
}

/// The project's own editor, unless this is it. If it cannot be built, the stock editor still opens the project.
fn custom_editor(project: &Project, trust: bool) -> Option<PathBuf> {
    let name = project.settings().editor.as_deref()?;
    let is_running = env::var_os(STOCK_EDITOR).is_some()
        || env::current_exe().is_ok_and(|own| own.file_stem().is_some_and(|own| own == name));
    if is_running {
        return None;
    }
    let trusted = crate::extensions::is_trusted(project, trust);
    let built = game::build_editor(project, trusted, &terminal::progress());
    built
        .inspect_err(|error| {
            terminal::note(format_args!(
                "warning: the stock editor opens in place of {name}: {error}"
            ))
        })
        .ok()?
}
