//! Spawning an exported scene, and the frames of the game that results.

use std::{fs, path::Path};

use bevy::prelude::*;
use dunlin_core::{
    Project,
    export::{ExportOptions, export},
    job::Progress,
};
use dunlin_data::pack::{self, Pack};
use dunlin_engine::{DunlinSceneRoot, SceneEntities};

use crate::{
    Result, godot,
    scenes::{self, LARGE, Layout, MAIN, Sample},
    table::{Goal, median, time, times},
};

const FRAMES: usize = 601;

pub fn run() -> Result {
    let godot = godot::load("scn", LARGE)?;
    let batch = median(5, || {
        let mut app = scenes::app(Path::new("."));
        time(|| {
            app.world_mut().spawn_batch((0..LARGE).map(scenes::by_hand));
            update(&mut app)
        })
    })?;
    for layout in Layout::ALL {
        let sample = Sample::new(LARGE, layout)?;
        let cooked = sample.root().join("cooked");
        unpack(&exported(sample.root())?, &cooked)?;
        let ours = median(5, || {
            let mut app = scenes::app(&cooked);
            time(|| spawn(&mut app))
        })?;
        let work = format!("Pack to spawned world ({})", layout.name());
        times(&work, ours, ("`spawn_batch`", batch), Goal::Within(4.0));
        if let Some(godot) = godot {
            times(&work, ours, ("Godot `.scn`", godot), Goal::Faster(2.0));
        }
        if layout == Layout::Flat {
            let (mut ours, mut plain) = (scenes::app(&cooked), scenes::app(&cooked));
            spawn(&mut ours)?;
            let visible = (0..LARGE).map(|index| (scenes::by_hand(index), Visibility::default()));
            plain.world_mut().spawn_batch(visible);
            // In turns, so that whatever else the machine does slows both alike.
            let mut others = Vec::new();
            let ours = median(FRAMES, || {
                others.push(time(|| update(&mut plain))?);
                time(|| update(&mut ours))
            })?;
            let theirs = median(FRAMES, || Ok(others.pop().unwrap_or_default()))?;
            let peer = ("the same, spawned by hand", theirs);
            times(
                "A headless frame of the game",
                ours,
                peer,
                Goal::Within(1.05),
            );
        }
    }
    Ok(())
}

fn update(app: &mut App) -> Result {
    app.update();
    app.should_exit()
        .map_or(Ok(()), |_| Err("the game stopped".into()))
}

/// Exports a project, with an empty file standing in for the player, and opens the pack.
pub fn exported(project: &Path) -> Result<Pack> {
    let player = project.join("player");
    fs::write(&player, "")?;
    let mut options = ExportOptions::new(project.join("out"));
    (options.debug, options.skip_trial, options.player) = (true, true, Some(player));
    let report = export(&Project::open(project)?, &options, &Progress::new(drop))?;
    Ok(Pack::open(
        &report.executable.with_file_name(pack::FILE_NAME),
    )?)
}

/// Lays out a pack's cooked files for Bevy's file source, which stands in for the player's.
fn unpack(pack: &Pack, folder: &Path) -> Result {
    fs::create_dir_all(folder)?;
    for (path, _) in pack.files() {
        fs::write(path.to_path(folder), pack.read(path)?.unwrap_or_default())?;
    }
    Ok(())
}

fn spawn(app: &mut App) -> Result {
    let scene = app.world().resource::<AssetServer>().load(MAIN);
    let root = app.world_mut().spawn(DunlinSceneRoot(scene)).id();
    for _ in 0..100 {
        app.update();
        if app.world().get::<SceneEntities>(root).is_some() {
            return Ok(());
        }
    }
    Err("the scene did not spawn".into())
}
