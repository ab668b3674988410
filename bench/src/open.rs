//! Opening and saving a scene, and reopening a project.

use std::{
    fs::{self, File},
    hint::black_box,
    io::Write,
    path::Path,
};

use bevy::{prelude::*, world_serialization::serde::WorldDeserializer};
use dunlin_core::Session;
use serde::de::DeserializeSeed;
use serde_json::json;

use crate::{
    Result, godot,
    scenes::{self, LARGE, Layout, MAIN, Sample},
    table::{Goal, median, medians, time, times},
};

const ASSETS: usize = 20_000;

pub fn run() -> Result {
    let (load_bevy, godot) = (bevy_scene()?, godot::load("tscn", LARGE)?);
    for layout in Layout::ALL {
        let sample = Sample::new(LARGE, layout)?;
        let [ours, bevy] = medians(5, || Ok([time(|| open(sample.root()))?, load_bevy()?]))?;
        let work = format!("Open: read, check, resolve ({})", layout.name());
        times(&work, ours, ("Bevy `.scn.ron`", bevy), Goal::Faster(5.0));
        if let Some(godot) = godot {
            times(&work, ours, ("Godot `.tscn`", godot), Goal::Faster(4.0));
        }
    }
    save()?;
    reopen()
}

fn open(project: &Path) -> Result<impl Sized + use<>> {
    let opened = scenes::open(project)?;
    opened.0.view(&scenes::main())?.map_active(|node| {
        for slot in node.components() {
            black_box(slot.value());
        }
    });
    Ok(opened)
}

/// What times a reading of Bevy's own format into a world.
fn bevy_scene() -> Result<impl Fn() -> Result<f64>> {
    let app = scenes::app(Path::new("."));
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let mut source = World::new();
    source.spawn_batch((0..LARGE).map(scenes::by_hand));
    let text =
        DynamicWorld::from_world_with(&source, &registry.read()).serialize(&registry.read())?;
    let load = move || -> Result<_> {
        let types = registry.read();
        let seed = WorldDeserializer {
            type_registry: &types,
            load_from_path: &mut app.world().resource::<AssetServer>(),
        };
        let scene = seed.deserialize(&mut ron::Deserializer::from_str(&text)?)?;
        let mut world = World::new();
        scene.write_to_world_with(&mut world, &mut default(), &types)?;
        Ok((scene, world))
    };
    Ok(move || time(&load))
}

fn save() -> Result {
    let sample = Sample::new(LARGE, Layout::Flat)?;
    let (mut session, _) = scenes::open(sample.root())?;
    let (file, copy) = (
        sample.root().join("assets").join(MAIN),
        sample.root().join("copy"),
    );
    let mut round = 0;
    let ours = median(7, || {
        round += 1;
        let edit = json!({"document": MAIN, "entity": sample.ids[5], "name": round.to_string()});
        session.execute("entity.rename", edit)?;
        time(|| Ok(session.execute("document.save", json!({"document": MAIN}))?))
    })?;
    let plain = || {
        let (bytes, mut out) = (fs::read(&file)?, File::create(&copy)?);
        out.write_all(&bytes)?;
        out.sync_all()?;
        Ok(fs::rename(&copy, &file)?)
    };
    let peer = ("read, write, sync, rename", median(7, || time(plain))?);
    times("Save after one edit", ours, peer, Goal::Within(2.0));
    Ok(())
}

fn reopen() -> Result {
    let sample = Sample::new(10, Layout::Flat)?;
    let name = |index| format!("assets/art{}/image{index}.png", index / 100);
    let files: Vec<_> = (0..ASSETS)
        .map(|index| sample.root().join(name(index)))
        .collect();
    for file in &files {
        fs::create_dir_all(file.parent().ok_or("a file has a folder")?)?;
        File::create(file)?;
    }
    let ours = median(7, || time(|| Ok(Session::open(sample.root())?)))?;
    let stat = || {
        Ok(files
            .iter()
            .try_for_each(|file| fs::metadata(file).map(drop))?)
    };
    let peer = ("`stat` on each", median(7, || time(stat))?);
    times(
        "Reopen a project of 20,000 assets",
        ours,
        peer,
        Goal::Within(3.0),
    );
    Ok(())
}
