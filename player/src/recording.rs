//! `--record`, `--replay` and `--saves`.

use std::{
    fs,
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use dunlin_data::InputSettings;
use dunlin_engine::{
    input::{Actions, Recorder, Replay},
    memory::Saves,
};

use crate::{failure::fail, flags::Flags};

pub(crate) struct RecordingPlugin {
    replay: Option<Replay>,
    record: Option<PathBuf>,
    saves: Option<PathBuf>,
    headless: bool,
}

impl RecordingPlugin {
    /// Reads the replay before a window opens. A run that nobody watches is to end with it.
    pub(crate) fn new(flags: &mut Flags, settings: &InputSettings) -> Self {
        let replay = flags.replay.as_ref().map(|file| {
            let bytes = fs::read(file).unwrap_or_else(|error| {
                fail(format_args!("cannot read {}: {error}", file.display()))
            });
            Replay::read(&bytes, &Actions::new(settings))
                .unwrap_or_else(|problem| fail(problem.in_file(file.display().to_string())))
        });
        if flags.headless || flags.screenshot.is_some() {
            flags.frames = flags.frames.or(replay.as_ref().map(Replay::frames_left));
        }
        Self {
            replay,
            record: flags.record.clone(),
            saves: flags.saves.clone(),
            headless: flags.headless,
        }
    }
}

impl Plugin for RecordingPlugin {
    fn build(&self, app: &mut App) {
        if let Some(folder) = &self.saves {
            app.insert_resource(Saves::new(folder));
        }
        if let Some(replay) = &self.replay {
            app.insert_resource(replay.clone());
        }
        if let Some(file) = &self.record {
            let recorder = Recorder::create(file);
            app.insert_resource(recorder.unwrap_or_else(|error| {
                fail(format_args!("cannot write {}: {error}", file.display()))
            }));
        }
        if !self.headless && (self.replay.is_some() || self.record.is_some()) {
            dunlin_engine::lockstep(app);
            app.add_systems(Last, keep_pace);
        }
    }
}

/// Each frame counts as 1/60 s, so on a faster display it must not take less.
fn keep_pace(mut due: Local<Option<Instant>>) {
    let now = Instant::now();
    let end = due.map_or(now, |due| due.max(now));
    thread::sleep(end - now);
    *due = Some(end + Duration::from_secs(1) / 60);
}
