//! Memory, and how a million entities compare with a hundred thousand.

use std::{env, fs, path::Path, process::Command};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Result, game,
    scenes::{self, LARGE, Layout, MAIN, Sample},
    table::{Goal, medians, sizes, time, times},
};

const RUNS: usize = 5;

/// What a process of its own found, in seconds and bytes.
#[derive(Serialize, Deserialize)]
struct Probe {
    open: f64,
    save: f64,
    export: f64,
    /// What the open document holds, and the most that the process held. Only Linux tells.
    memory: Option<(f64, f64)>,
}

pub fn run() -> Result {
    let mut flat = None;
    for layout in [Layout::Grouped, Layout::Flat] {
        let sample = Sample::new(LARGE, layout)?;
        let file = fs::metadata(sample.root().join("assets").join(MAIN))?.len() as f64;
        let found = flat.insert(measure(&sample)?);
        if let Some((held, _)) = found.memory {
            let work = format!("Memory of an open document ({})", layout.name());
            sizes(&work, held, ("its file", file), Goal::Within(6.0));
        }
    }
    let (large, huge) = (
        flat.ok_or("nothing was measured")?,
        measure(&Sample::new(LARGE * 10, Layout::Flat)?)?,
    );
    let medium = measure(&Sample::new(LARGE / 10, Layout::Flat)?)?;
    let peer = ("the same at 10,000", medium.open);
    times("Open 100,000", large.open, peer, Goal::Within(15.0));
    let peer = "the same at 100,000";
    for (verb, ours, theirs) in [
        ("Open", huge.open, large.open),
        ("Save", huge.save, large.save),
        ("Export", huge.export, large.export),
    ] {
        times(
            &format!("{verb} 1,000,000"),
            ours,
            (peer, theirs),
            Goal::Within(15.0),
        );
    }
    if let Some(((_, ours), (_, theirs))) = huge.memory.zip(large.memory) {
        sizes(
            "Peak memory for those three",
            ours,
            (peer, theirs),
            Goal::Within(12.0),
        );
    }
    Ok(())
}

/// The median of each figure, over processes of their own.
fn measure(sample: &Sample) -> Result<Probe> {
    let once = || -> Result<Probe> {
        let mut probe = Command::new(env::current_exe()?);
        let output = probe.arg("--probe").arg(sample.root()).output()?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
    };
    let [open, save, export, held, peak] = medians(RUNS, || {
        let run: Probe = once()?;
        let (held, peak) = run.memory.unwrap_or_default();
        Ok([run.open, run.save, run.export, held, peak])
    })?;
    Ok(Probe {
        open,
        save,
        export,
        memory: (peak > 0.0).then_some((held, peak)),
    })
}

pub fn probe(project: &Path) -> Result {
    let (before, mut opened) = (status("VmRSS:"), None);
    let open = time(|| Ok(opened.replace(scenes::open(project)?)))?;
    let held = status("VmRSS:")
        .zip(before)
        .map(|(after, before)| after - before);
    let (mut session, problems) = opened.ok_or("the scene is not open")?;
    session.execute("entity.create", json!({"document": MAIN, "name": "New"}))?;
    let save = time(|| Ok(session.execute("document.save", json!({"document": MAIN}))?))?;
    drop((session, problems));
    let export = time(|| game::exported(project))?;
    let memory = held.zip(status("VmHWM:"));
    println!(
        "{}",
        serde_json::to_string(&Probe {
            open,
            save,
            export,
            memory
        })?
    );
    Ok(())
}

/// A size in the kernel's account of this process, in bytes.
fn status(key: &str) -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}
