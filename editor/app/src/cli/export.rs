//! `dunlin export`.

use std::{fs, path::PathBuf, process::ExitCode};

use clap::Args;
use dunlin_core::{
    Project, Result,
    export::{self, ExportOptions, Report},
};
use dunlin_data::AssetPath;
use indicatif::HumanBytes;

use super::terminal::{self, counted};

/// Write the standalone game
///
/// Ships what the start scene reaches, and stops at any error in that. The last export stays whole
/// until the new one has started once. Prints what shipped and why, and last the executable's path.
/// The title, icon, version and extra files are set in dunlin.ron.
#[derive(Args)]
pub(super) struct Export {
    /// The project's folder
    project: PathBuf,
    /// The folder to write: a new one, an empty one or an earlier export
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Ship the development build, which is ready sooner and runs slower
    #[arg(long)]
    debug: bool,
    /// Also put a zip archive of the game in the folder
    #[arg(long)]
    zip: bool,
    /// Export for another system, such as x86_64-pc-windows-gnu
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Ship this executable, and build nothing
    #[arg(long, value_name = "FILE")]
    player: Option<PathBuf>,
    /// Do not start the result, for a game that cannot run headless
    #[arg(long)]
    skip_trial: bool,
}

impl Export {
    pub(super) fn run(self) -> Result<ExitCode> {
        let mut options = ExportOptions::new(self.out);
        (options.debug, options.zip, options.skip_trial) = (self.debug, self.zip, self.skip_trial);
        (options.target, options.player) = (self.target, self.player);
        let report = export::export(
            &Project::open(&self.project)?,
            &options,
            &terminal::progress(),
        )?;
        print(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn print(report: &Report) -> Result {
    let row = |bytes: u64, text: &str| {
        terminal::print(format_args!(
            "{:>11}  {text}",
            HumanBytes(bytes).to_string()
        ))
    };
    for file in &report.files {
        let chain: Vec<_> = ["dunlin.ron"]
            .into_iter()
            .chain(file.chain.iter().map(AssetPath::as_str))
            .collect();
        row(
            file.bytes,
            &format!("{}  (from {})", file.path, chain.join(" → ")),
        )?;
    }
    row(
        report.files.iter().map(|file| file.bytes).sum(),
        &format!("the pack: {}", counted(report.files.len(), "file")),
    )?;
    let size = |file| fs::metadata(file).map_or(0, |about| about.len());
    row(size(&report.executable), "the executable")?;
    if let Some(archive) = &report.archive {
        row(
            size(archive),
            &format!("the archive: {}", archive.display()),
        )?;
    }
    terminal::print(report.executable.display())
}
