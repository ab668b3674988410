//! The benchmark. Each row is a ratio of two medians that are measured in the same run.

mod display;
mod drag;
mod edit;
mod editor;
mod export;
mod frame;
mod game;
mod godot;
mod open;
mod pick;
mod reload;
mod scale;
mod scenes;
mod start;
mod table;
mod tiles;
mod workshop;

use std::{
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    process::ExitCode,
    time::Instant,
};

use clap::{Parser, ValueEnum};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures Dunlin on large scenes, and prints a table.
#[derive(Parser)]
struct Arguments {
    /// The groups of rows to measure. With none, all of them.
    groups: Vec<Group>,
    /// The size of the large scene in the groups `frame` and `pick`.
    #[arg(long, default_value_t = scenes::LARGE, value_parser = at_least_small)]
    entities: usize,
    /// Takes fewer samples in the groups that run the editor, to try them out.
    #[arg(long)]
    quick: bool,
    /// Shows a window with nothing but Bevy and egui in it.
    #[arg(long, hide = true)]
    bare_window: bool,
    /// Opens, saves and exports this project, in a process that has done nothing else.
    #[arg(long, hide = true)]
    probe: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Group {
    /// Opening and saving a scene, and reopening a project.
    Open,
    /// Spawning a game, and its frames.
    Game,
    /// Edits, with the journal and the viewport's world.
    Edit,
    /// The editor's frames.
    Frame,
    /// Clicks in the viewport.
    Pick,
    /// Dragging a vertex of a large shape.
    Drag,
    /// Memory, and a million entities.
    Scale,
    /// A stroke on a tile layer.
    Tiles,
    /// The editor's start, and its rest.
    Start,
    /// Play, with no code changed.
    Play,
    /// An export after a change to content.
    Export,
    /// The size of an exported game.
    Size,
    /// Rebuilding and reloading an extension.
    Reload,
}

fn at_least_small(text: &str) -> std::result::Result<usize, &'static str> {
    let count = text.parse().ok().filter(|count| *count >= scenes::SMALL);
    count.ok_or("it takes a number of 1000 or more")
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    if let Some(project) = arguments.probe {
        return scale::probe(&project).map(|()| ExitCode::SUCCESS);
    }
    if arguments.bare_window {
        return Ok(start::bare_window());
    }
    let groups = match &arguments.groups[..] {
        [] => Group::value_variants(),
        groups => groups,
    };
    // For what takes a frame, and for what takes a process.
    let (many, few) = if arguments.quick { (11, 1) } else { (101, 5) };
    let (mut workshop, mut status) = (workshop::Workshop::new()?, ExitCode::SUCCESS);
    table::head();
    for group in groups {
        let run = || match group {
            Group::Open => open::run(),
            Group::Game => game::run(),
            Group::Edit => edit::run(),
            Group::Frame => frame::run(arguments.entities, many),
            Group::Pick => pick::run(arguments.entities, many / 3),
            Group::Drag => drag::run(many),
            Group::Scale => scale::run(),
            Group::Tiles => tiles::run(),
            Group::Start => start::editor(&workshop, few),
            Group::Play => start::play(&mut workshop, few),
            Group::Export => export::run(&mut workshop, few),
            Group::Size => export::size(&workshop),
            Group::Reload => reload::run(&mut workshop, few.min(3)),
        };
        let (name, start) = (format!("{group:?}").to_lowercase(), Instant::now());
        let outcome = panic::catch_unwind(AssertUnwindSafe(run));
        if let Err(cause) = outcome.unwrap_or_else(|_| Err("it panicked, as told above".into())) {
            table::skipped(&name, &cause.to_string());
            status = ExitCode::FAILURE;
        }
        eprintln!("The group {name} took {} s.", start.elapsed().as_secs());
    }
    Ok(status)
}
