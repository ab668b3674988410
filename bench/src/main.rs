//! The benchmark. Each row is a ratio of two medians that are measured in the same run.

mod edit;
mod frame;
mod game;
mod godot;
mod open;
mod scale;
mod scenes;
mod table;
mod tiles;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures Dunlin on large scenes, and prints a table.
#[derive(Parser)]
struct Arguments {
    /// The groups of rows to measure. With none, all of them.
    groups: Vec<Group>,
    /// Opens, saves and exports this project, in a process that has done nothing else.
    #[arg(long, hide = true)]
    probe: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Opening and saving a scene, and reopening a project.
    Open,
    /// Spawning a game, and its frames.
    Game,
    /// Edits, with the journal and the viewport's world.
    Edit,
    /// The editor's frames.
    Frame,
    /// Memory, and a million entities.
    Scale,
    /// A stroke on a tile layer.
    Tiles,
}

fn main() -> Result {
    let arguments = Arguments::parse();
    if let Some(project) = arguments.probe {
        return scale::probe(&project);
    }
    let groups = match &arguments.groups[..] {
        [] => Group::value_variants(),
        groups => groups,
    };
    table::head();
    for group in groups {
        match group {
            Group::Open => open::run()?,
            Group::Game => game::run()?,
            Group::Edit => edit::run()?,
            Group::Frame => frame::run()?,
            Group::Scale => scale::run()?,
            Group::Tiles => tiles::run()?,
        }
    }
    Ok(())
}
