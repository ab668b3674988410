//! Real windows: the time to the editor's first picture and to a game's, and the editor at rest.

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Command, ExitCode, Stdio},
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use serde_json::{Value as Json, json};

use crate::{
    Result,
    display::{Display, Owned, wait_until},
    table::{Goal, median, medians, never, time, times},
    workshop::Workshop,
};

const SECOND: Duration = Duration::from_secs(1);

/// The least that a program can do to show egui in Bevy.
pub fn bare_window() -> ExitCode {
    let greet = |mut contexts: EguiContexts| -> bevy::prelude::Result {
        egui::Window::new("Bare").show(contexts.ctx_mut()?, |ui| ui.heading("Bevy and egui"));
        Ok(())
    };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, EguiPlugin::default()))
        // Without it, whatever the window's memory held could count as a picture.
        .add_plugins(dunlin_player::FirstFramesPlugin)
        .add_systems(EguiPrimaryContextPass, greet);
    app.world_mut().spawn(Camera2d);
    ExitCode::from(u8::from(app.run().is_error()))
}

/// The seconds from starting a command to its first picture.
fn first_picture(display: &mut Display, command: &mut Command) -> Result<f64> {
    display.await_blank()?;
    time(|| {
        let mut process = display.show(command)?;
        display.await_picture(&mut process)?;
        Ok(process)
    })
}

pub fn editor(workshop: &Workshop, runs: usize) -> Result {
    let (mut display, example) = (Display::start()?, workshop.example("start")?);
    let (mut editor, mut bare) = (workshop.dunlin()?, Command::new(env::current_exe()?));
    editor.arg(&example);
    bare.arg("--bare-window");
    let mut both = || {
        let ours = first_picture(&mut display, &mut editor)?;
        Ok([ours, first_picture(&mut display, &mut bare)?])
    };
    // The first of each fills the caches of the disk and of the shader compiler.
    both()?;
    let [ours, theirs] = medians(runs, both)?;
    let peer = ("a bare Bevy and egui window", theirs);
    times("Start to first frame", ours, peer, Goal::Within(1.5));

    let probe = example.with_file_name("probe.json");
    let mut editor = display.show(editor.env("DUNLIN_PROBE", &probe))?;
    let mut last = (None, Instant::now());
    wait_until("the editor's coming to rest", &mut editor, || {
        let now = frames_until_idle(&probe);
        if now != last.0 {
            last = (now, Instant::now());
        }
        Ok(now.is_some() && last.1.elapsed() > SECOND)
    })?;
    let busy = median(runs, || {
        let before = processor_seconds(&editor)?;
        thread::sleep(SECOND);
        Ok(processor_seconds(&editor)? - before)
    })?;
    let frames = state(&probe)["frame"].as_u64().zip(last.0);
    let (after, before) = frames.ok_or("the editor does not say what it draws")?;
    never("An idle editor: frames drawn", after - before);
    let work = "An idle editor: processor time in a second";
    times(work, busy, ("one core", 1.0), Goal::Within(0.02));
    Ok(())
}

fn state(probe: &Path) -> Json {
    serde_json::from_slice(&fs::read(probe).unwrap_or_default()).unwrap_or_default()
}

fn frames_until_idle(probe: &Path) -> Option<u64> {
    thread::sleep(Duration::from_millis(50));
    let state = state(probe);
    state["frame"].as_u64().filter(|_| state["idle"] == true)
}

/// What all of a process's threads have had, as Linux's scheduler counts it.
fn processor_seconds(process: &Owned) -> Result<f64> {
    let mut nanoseconds = 0.0;
    for thread in fs::read_dir(format!("/proc/{}/task", process.0.id()))? {
        let counts = fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += counts
            .split(' ')
            .next()
            .unwrap_or_default()
            .parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

pub fn play(workshop: &mut Workshop, runs: usize) -> Result {
    let (mut display, game) = (Display::start()?, workshop.game()?);
    let mut direct = Command::new(&game.executable);
    direct.env("DUNLIN_PROJECT", game.project.root());
    direct.env("DUNLIN_HOME", workshop.home());
    let mut exec = workshop.dunlin()?;
    exec.arg("exec").arg(game.project.root());
    let cargo_runs = workshop.cargo_runs();
    let mut session = display.show(exec.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
    let pipes = session.0.stdin.take().zip(session.0.stdout.take());
    let (mut requests, replies) = pipes.ok_or("the editor has no pipes")?;
    let mut replies = BufReader::new(replies).lines();
    let mut ask = |command: &str| writeln!(requests, "{}", json!({"command": command}));
    let mut answered = || -> Result {
        let reply: Json = serde_json::from_str(&replies.next().ok_or("the editor ended")??)?;
        let error = reply["error"]["message"].as_str();
        error.map_or(Ok(()), |error| Err(error.into()))
    };
    first_picture(&mut display, &mut direct)?;
    let [ours, theirs] = medians(runs, || {
        display.await_blank()?;
        let seen = time(|| {
            ask("game.start")?;
            display.await_picture(&mut session)
        });
        answered()?;
        ask("game.stop")?;
        answered()?;
        Ok([seen?, first_picture(&mut display, &mut direct)?])
    })?;
    let peer = ("the player, started directly", theirs);
    times("Play to first frame", ours, peer, Goal::Within(1.5));
    never("Play: runs of cargo", workshop.cargo_runs() - cargo_runs);
    Ok(())
}
