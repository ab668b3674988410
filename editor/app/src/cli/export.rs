//! `dunlin export`.

use std::{fs, path::PathBuf, process::ExitCode};

use clap::{Args, builder::NonEmptyStringValueParser};
use dunlin_core::{
    Project, Result,
    export::{self, ExportOptions, Report},
};
use dunlin_data::{AssetPath, ProjectFile};
use indicatif::DecimalBytes;

use super::terminal::{self, counted};

/// Write the standalone game
///
/// Ships what the start scene reaches, and stops at any error in that. The last export stays whole
/// until the new one has started once. Prints what shipped and why, and last the executable's path.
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
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
#[command(next_help_heading = "In place of what dunlin.ron says")]
struct Settings {
    /// The name of the game, of its window and of its executable
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    title: Option<String>,
    /// The window's icon, named by its path under assets/
    #[arg(long, value_name = "IMAGE")]
    icon: Option<AssetPath>,
    /// The game's version
    #[arg(long, value_name = "TEXT")]
    version: Option<String>,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<(u32, u32)>,
    /// Whether the window fills the screen
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    fullscreen: Option<bool>,
    /// Also ship the files under assets/ that match, such as 'music/*.ogg'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
}

fn size(text: &str) -> std::result::Result<(u32, u32), &'static str> {
    let side = |side: &str| side.parse().ok().filter(|pixels| *pixels > 0);
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or("write it as 1280x720")
}

impl Settings {
    fn over(self, mut file: ProjectFile) -> ProjectFile {
        let window = &mut file.window;
        if let Some(title) = self.title {
            (file.name, window.title) = (title, None);
        }
        window.icon = self.icon.or(window.icon.take());
        (window.width, window.height) = self.size.unwrap_or((window.width, window.height));
        window.fullscreen = self.fullscreen.unwrap_or(window.fullscreen);
        file.export.version = self.version.or(file.export.version);
        file.export.include.extend(self.include);
        file
    }
}

impl Export {
    pub(super) fn run(self, trust: bool) -> Result<ExitCode> {
        let mut options = ExportOptions::new(self.out);
        (options.debug, options.zip, options.skip_trial) = (self.debug, self.zip, self.skip_trial);
        (options.target, options.player) = (self.target, self.player);
        let project = Project::open(&self.project)?;
        options.trusted = crate::extensions::is_trusted(&project, trust);
        options.settings = Some(self.settings.over(project.settings().clone()));
        match export::export(&project, &options, &terminal::progress()) {
            // The errors that it sums up have been printed.
            Err(error) if error.code == export::REFUSED => {
                terminal::note("Nothing was exported.");
                Ok(ExitCode::FAILURE)
            }
            report => print(&report?).map(|()| ExitCode::SUCCESS),
        }
    }
}

fn print(report: &Report) -> Result {
    let row = |bytes: u64, text: &str| {
        terminal::print(format_args!(
            "{:>11}  {text}",
            DecimalBytes(bytes).to_string()
        ))
    };
    for file in &report.left_out {
        terminal::note(format_args!("left out: {file}"));
    }
    if !report.left_out.is_empty() {
        terminal::note(
            "No scene and no code names those files. If the game needs one, add it to export.include.",
        );
    }
    for file in &report.files {
        row(file.bytes, &format!("{}  ({})", file.path, file.reason()))?;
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
