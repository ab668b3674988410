//! `dunlin plugin`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, Subcommand};
use dunlin_core::{
    Project, Result,
    commands::PluginList,
    extensions::{Folders, diagnostic, workshop},
    game,
};
use dunlin_data::Diagnostic;

use super::terminal;
use crate::extensions;

/// Make, build and list editor extensions
#[derive(Args)]
pub(super) struct Plugin {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Make an extension in Rust under the project's plugins folder, and print its folder
    New {
        /// The project's folder
        project: PathBuf,
        /// What commands and dependencies know it by, such as studio.level_tools
        id: String,
    },
    /// Build the project's extensions, and put each library beside its manifest
    ///
    /// An editor that has the project open reloads them. After `cargo install`, the first run also
    /// builds the extensions that come with Dunlin.
    Build {
        /// The project's folder
        project: PathBuf,
    },
    /// List the extensions in load order, with their state and any error
    List {
        /// The project's folder
        project: PathBuf,
        /// Print what the command plugin.list gives
        #[arg(long)]
        json: bool,
    },
    /// Let a project run its own code from now on: its extensions, its crate and its prebuilt players
    Trust {
        /// The project's folder
        project: PathBuf,
        /// Stop trusting it
        #[arg(long)]
        revoke: bool,
    },
}

impl Plugin {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        match self.verb {
            Verb::New { project, id } => {
                let source = workshop::scaffold(&folders(&project)?, &id).map_err(diagnostic)?;
                terminal::note("Made the extension. `dunlin plugin build PROJECT` builds it.");
                terminal::print(source.display())?;
            }
            Verb::Build { project } => return build(&project, trust),
            Verb::List { project, json } => list(&project, trust, json)?,
            Verb::Trust { project, revoke } => {
                extensions::set_trusted(&Project::open(&project)?, !revoke)?
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn folders(project: &Path) -> Result<Folders> {
    Ok(extensions::options(false)?.folders(&Project::open(project)?))
}

/// One that fails does not keep the others from being built.
fn build(project: &Path, trust: bool) -> Result<ExitCode> {
    let folders = folders(project)?;
    for workshop::Built { id, library } in workshop::build_bundled(&folders, extensions::source()) {
        match library {
            Ok(_) => terminal::note(format_args!("Built {id}, which comes with Dunlin.")),
            Err(error) => terminal::note(format_args!("warning: cannot build {id}: {error}")),
        }
    }
    let trusted = extensions::is_trusted(&Project::open(project)?, trust);
    if !workshop::has_own(&folders) {
        terminal::note("The project has no extensions. `dunlin plugin new PROJECT ID` makes one.");
        return Ok(ExitCode::SUCCESS);
    }
    game::require_trust(trusted, "the source of its extensions")?;
    let mut succeeded = true;
    for workshop::Built { id, library } in workshop::build_all(&folders) {
        match library {
            Ok(Some(library)) => terminal::print(library.display())?,
            Ok(None) => terminal::note(format_args!(
                "{id} has no source here, and is left as it is."
            )),
            Err(error) => {
                succeeded = false;
                terminal::problem(&Diagnostic::error(
                    "build_failed",
                    format!("cannot build {id}: {error}"),
                ));
            }
        }
    }
    Ok(super::status(succeeded))
}

fn list(project: &Path, trust: bool, json: bool) -> Result {
    let mut output = terminal::claim_stdout()?;
    let listed = extensions::open(project, trust)?.run(PluginList {})?;
    if json {
        return terminal::print_to(&mut output, listed);
    }
    let rows = listed["plugins"].as_array().into_iter().flatten();
    let rows: Vec<_> = rows
        .map(|plugin| {
            ["id", "version", "state", "error"].map(|key| plugin[key].as_str().unwrap_or_default())
        })
        .collect();
    let [ids, versions] = [0, 1].map(|column| {
        rows.iter()
            .map(|row| row[column].len().min(60))
            .max()
            .unwrap_or_default()
    });
    rows.iter().try_for_each(|[id, version, state, error]| {
        terminal::print_to(
            &mut output,
            format!("{id:ids$}  {version:versions$}  {state:8}  {error}").trim_end(),
        )
    })
}
