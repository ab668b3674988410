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
    table::{Goal, medians, time, times},
};

const FRAMES: usize = 601;

pub fn run() -> Result {
    let godot = godot::load("scn", LARGE)?;

    for layout in Layout::ALL {
        let sample = Sample::new(LARGE, layout)?;
        let cooked = sample.root().join("cooked");
        unpack(&exported(sample.root())?, &cooked)?;
        let [ours, batch, shown] = medians(5, || {
            Ok([
                in_new_app(&cooked, spawn)?,
                in_new_app(&cooked, spawn_bare)?,
                in_new_app(&cooked, spawn_shown)?,
            ])
        })?;
        let work = format!("Pack to spawned world ({})", layout.name());
        times(&work, ours, ("`spawn_batch`", batch), Goal::Within(4.0));
        if let Some(godot) = godot {
            times(&work, ours, ("Godot `.scn`", godot), Goal::Faster(2.0));
        }
        if layout == Layout::Flat {
            let peer = ("`spawn_batch` with a parent and `Visibility`", shown);
            times(&work, ours, peer, Goal::Within(4.0));
            let (mut ours, mut plain) = (scenes::app(&cooked), scenes::app(&cooked));
            spawn(&mut ours)?;
            let visible = (0..LARGE).map(|index| (scenes::by_hand(index), Visibility::default()));
            plain.world_mut().spawn_batch(visible);

            let [ours, theirs] = medians(FRAMES, || {
                Ok([time(|| update(&mut ours))?, time(|| update(&mut plain))?])
            })?;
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

fn in_new_app(assets: &Path, work: fn(&mut App) -> Result) -> Result<f64> {
    let mut app = scenes::app(assets);
    time(|| work(&mut app))
}

fn spawn_bare(app: &mut App) -> Result {
    app.world_mut().spawn_batch((0..LARGE).map(scenes::by_hand));
    update(app)
}

/// With what every entity of a scene also has: a parent, and so that it can be hidden, a visibility.
fn spawn_shown(app: &mut App) -> Result {
    let world = app.world_mut();
    let root = world
        .spawn((Transform::IDENTITY, Visibility::Inherited))
        .id();
    let shown = |index| (scenes::by_hand(index), Visibility::Inherited, ChildOf(root));
    world.spawn_batch((0..LARGE).map(shown));
    update(app)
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
    options.trusted = true;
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
