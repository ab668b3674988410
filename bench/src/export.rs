//! `dunlin export`: its time after a change to content alone, and the size of its executable.

use std::{env, fs, path::Path};

use dunlin_core::Session;
use serde_json::json;

use crate::{
    Result,
    table::{Goal, medians, never, sizes, time, times},
    workshop::{Workshop, copy, succeed},
};

pub fn run(workshop: &mut Workshop, runs: usize) -> Result {
    let example = workshop.example("exported")?;
    exports(workshop, "the platformer", &example, &[], runs)?;
    // The build that Play has made, since another might need a Bevy of its own.
    let game = workshop.game()?;
    let cargo_runs = exports(
        workshop,
        "a game with a crate",
        game.project.root(),
        &["--debug"],
        runs,
    )?;
    never(
        "Export after a change to content: runs of cargo",
        cargo_runs,
    );
    Ok(())
}

pub fn size(workshop: &Workshop) -> Result {
    let (example, out) = (workshop.example("sized")?, workshop.path("sized-out"));
    let mut export = workshop.dunlin()?;
    let printed = succeed(export.arg("export").arg(example).arg("--out").arg(out))?;
    let game = printed.lines().last().ok_or("the export named no game")?;
    let plain = env::current_exe()?.with_file_name("dunlin-bench-plain");
    let [ours, theirs] = [fs::metadata(game)?, fs::metadata(plain)?].map(|it| it.len() as f64);
    let peer = ("plain Bevy with the same features", theirs);
    sizes("An exported executable", ours, peer, Goal::Within(1.1));
    Ok(())
}

/// Returns how often cargo ran after the first export.
fn exports(
    workshop: &Workshop,
    name: &str,
    project: &Path,
    flags: &[&str],
    runs: usize,
) -> Result<u64> {
    let (out, copied) = (workshop.path("out"), workshop.path("copied"));
    let mut export = workshop.dunlin()?;
    export.arg("export").arg(project).arg("--out").arg(&out);
    succeed(export.arg("--skip-trial").args(flags))?;
    let (mut session, cargo_runs) = (Session::open(project)?, workshop.cargo_runs());
    let document = session.project().settings().start_scene.clone();
    let [ours, theirs] = medians(runs, || {
        session.execute(
            "entity.create",
            json!({"document": document, "name": "New"}),
        )?;
        session.execute("project.save", json!({}))?;
        let both = [
            time(|| succeed(&mut export))?,
            time(|| copy(&out, &copied))?,
        ];
        fs::remove_dir_all(&copied)?;
        Ok(both)
    })?;
    fs::remove_dir_all(out)?;
    let work = format!("Export after a change to content ({name})");
    times(
        &work,
        ours,
        ("copying the result", theirs),
        Goal::Within(3.0),
    );
    Ok(workshop.cargo_runs() - cargo_runs)
}
