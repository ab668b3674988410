//! The command line. A subcommand is one file, with its arguments and a `run`, and one line in each list here.

mod build;
mod check;
mod completions;
mod convert;
mod doctor;
mod exec;
mod export;
mod init;
mod mcp;
mod merge;
mod migrate;
mod new;
mod open;
mod play;
mod plugin;
mod terminal;

use std::{path::PathBuf, process::ExitCode};

use bevy::app::App;
use clap::{Parser, Subcommand};
use dunlin_core::Result;

const AFTER_HELP: &str = "\
Getting started:
  dunlin new my-game --template 2d     make a project
  dunlin my-game                       edit it
  dunlin play my-game                  play it
  dunlin export my-game --out dist     write the standalone game

The exit status is 0 for success, 1 for a failure and 2 for wrong usage.
Results go to standard output; logs and progress go to standard error.";

/// A scene editor and game runtime for Bevy.
#[derive(Parser)]
#[command(name = "dunlin", version = env!("DUNLIN_VERSION"), after_help = AFTER_HELP)]
#[command(override_usage = "dunlin [PROJECT]\n       dunlin <COMMAND> [ARGUMENTS]")]
struct Cli {
    /// The project to open in the editor. Without one, the launcher opens
    project: Option<PathBuf>,
    /// Let the project run its own code for this run, though it is not yet trusted
    #[arg(long, global = true)]
    trust: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Init(init::Init),
    Exec(exec::Exec),
    Mcp(mcp::Mcp),
    Check(check::Check),
    Build(build::Build),
    Play(play::Play),
    Export(export::Export),
    Migrate(migrate::Migrate),
    Plugin(plugin::Plugin),
    Merge(merge::Merge),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
    #[command(hide = true)]
    Convert(convert::Convert),
}

/// Does what the arguments say. `edit_time` adds a custom editor's plugins, if the window opens.
pub(crate) fn main(edit_time: impl FnOnce(&mut App)) -> ExitCode {
    let Cli {
        project,
        trust,
        command,
    } = Cli::parse();
    // A write past a limit on the size of files then fails, and does not end the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ)
        .thread_block()
        .ok();
    dunlin_core::media::offer_to_convert();
    let outcome = match (project, command) {
        (project, None) => open::run(project, trust, edit_time),
        (None, Some(command)) => run(command, trust),
        (Some(_), Some(_)) => Err(terminal::usage(
            "the command comes first: dunlin COMMAND PROJECT",
        )),
    };
    outcome.unwrap_or_else(|error| {
        terminal::problem(&error);
        ExitCode::from(if error.code == terminal::USAGE { 2 } else { 1 })
    })
}

/// An error is printed; a failure that has said all there is to say is an exit status.
fn run(command: Command, trust: bool) -> Result<ExitCode> {
    terminal::log_to_stderr();
    match command {
        Command::New(new) => new.run(),
        Command::Init(init) => init.run(trust),
        Command::Exec(exec) => exec.run(trust),
        Command::Mcp(mcp) => mcp.run(trust),
        Command::Check(check) => check.run(trust),
        Command::Build(build) => build.run(trust),
        Command::Play(play) => play.run(trust),
        Command::Export(export) => export.run(trust),
        Command::Migrate(migrate) => migrate.run(),
        Command::Plugin(plugin) => plugin.run(trust),
        Command::Merge(merge) => merge.run(),
        Command::Doctor(doctor) => doctor.run(),
        Command::Completions(completions) => completions.run(),
        Command::Convert(convert) => convert.run(),
    }
}

fn status(succeeded: bool) -> ExitCode {
    if succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
