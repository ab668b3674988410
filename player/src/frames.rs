//! The course of a run: wait for the start scene, play, and stop.

use std::{
    fs, io,
    path::PathBuf,
    process,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use bevy::{
    app::MainScheduleOrder,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
    window::PrimaryWindow,
};
use dunlin_data::{AssetPath, json};
use dunlin_engine::{
    AppMode, DunlinSceneRoot, DunlinSystems, SceneEntities, SceneFailed, bevy_path, is_loading,
    scene_cut_short,
};

use crate::{failure::fail, flags::Flags};

static EDITOR_IS_GONE: AtomicBool = AtomicBool::new(false);

/// The editor holds our standard input open for as long as it lives.
pub(crate) fn end_with_editor() {
    /// How long the game has to finish its frame and write its dump.
    const GRACE: Duration = Duration::from_secs(2);
    io::copy(&mut io::stdin(), &mut io::sink()).ok();
    EDITOR_IS_GONE.store(true, Ordering::Relaxed);
    thread::sleep(GRACE);
    process::exit(1);
}

pub(crate) struct FramesPlugin {
    pub start: Option<AssetPath>,
    pub flags: Flags,
}

#[derive(Resource)]
pub(crate) struct Run {
    phase: Phase,
    root: Option<Entity>,
    frames: Option<u64>,
    dump: Option<PathBuf>,
    wants_screenshot: bool,
    /// Whether the editor has paused the game, so that this frame has no gameplay and does not count.
    pub held: bool,
}

#[derive(Clone, PartialEq)]
enum Phase {
    Loading,
    /// With the number of frames that are complete.
    Playing(u64),
    /// Gameplay is over. The app ends in this way once the screenshot is saved.
    Stopped(AppExit),
}

/// Runs the schedule in it only while the game plays.
///
/// Game code is plain Bevy and knows nothing of our phases, so holding back its schedules is the one
/// way to give it exactly the frames that were asked for, each with the scene there.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct WhilePlaying(InternedScheduleLabel);

/// After `Last`, where it sees every request to exit.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct EndOfFrame;

impl Plugin for FramesPlugin {
    fn build(&self, app: &mut App) {
        let Flags {
            frames,
            dump,
            screenshot,
            ..
        } = &self.flags;
        let run = Run {
            phase: Phase::Loading,
            root: None,
            frames: *frames,
            dump: dump.clone(),
            wants_screenshot: screenshot.is_some(),
            held: false,
        };
        app.insert_resource(run).insert_resource(AppMode::Paused);
        app.add_systems(PreUpdate, begin.after(DunlinSystems::Spawn));
        if let Some(place) = &self.flags.spawn {
            app.insert_resource(dunlin_engine::rooms::GoTo(place.clone()));
        }
        if let Some(scene) = self.start.as_ref().map(bevy_path) {
            app.add_systems(
                PreStartup,
                move |mut commands: Commands, server: Res<AssetServer>, mut run: ResMut<Run>| {
                    let mut root = commands.spawn((
                        Name::new("Start scene"),
                        dunlin_engine::flow::MainScene,
                        DunlinSceneRoot(server.load(scene.clone())),
                    ));
                    run.root = Some(root.observe(start_scene_failed).id());
                },
            );
        }
    }

    /// By now every plugin has put its own schedules beside the ones that this replaces.
    fn cleanup(&self, app: &mut App) {
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        let gameplay = [RunFixedMainLoop.intern(), Update.intern()];
        for label in order
            .labels
            .iter_mut()
            .filter(|label| gameplay.contains(label))
        {
            *label = WhilePlaying(*label).intern();
        }
        order.labels.push(EndOfFrame.intern());
        for inner in gameplay {
            add_schedule(app, WhilePlaying(inner), move |world| {
                let run = world.resource::<Run>();
                if run.frame().is_some() && !run.held {
                    world.try_run_schedule(inner).ok();
                }
            });
        }
        add_schedule(app, EndOfFrame, end_frame);
    }
}

pub(crate) fn add_schedule(
    app: &mut App,
    label: impl ScheduleLabel,
    system: impl Fn(&mut World) + Send + Sync + 'static,
) {
    let mut schedule = Schedule::new(label);
    schedule
        .set_executor(SingleThreadedExecutor::new())
        .add_systems(move |world: &mut World| system(world));
    app.add_schedule(schedule);
}

fn start_scene_failed(failed: On<SceneFailed>, run: Res<Run>) {
    if run.phase == Phase::Loading {
        fail(&failed.message);
    }
}

fn begin(world: &mut World) {
    let run = world.resource::<Run>();
    let spawned = || match run.root {
        // Game code may have replaced the start scene at once.
        Some(root) => world
            .get_entity(root)
            .map_or(true, |root| root.contains::<SceneEntities>()),
        // A game that spawns its own scenes is held back only where frames are counted.
        None => run.frames.is_none() || !is_loading(world),
    };
    if run.phase != Phase::Loading || !spawned() {
        return;
    }
    if let Some(problem) = scene_cut_short(world) {
        fail(problem);
    }
    if run.frames == Some(0) {
        stop(world, AppExit::Success);
    } else {
        world.resource_mut::<Run>().phase = Phase::Playing(0);
        if !world.resource::<Run>().held {
            AppMode::Playing.enter(world);
        }
    }
}

fn end_frame(world: &mut World) {
    count_frame(world);
    // The modules stay for a screenshot, which is to show what they draw.
    if !world.resource::<Messages<AppExit>>().is_empty() {
        dunlin_engine::Modules::leave(world);
    }
}

fn count_frame(world: &mut World) {
    let run = world.resource_mut::<Run>().into_inner();
    if let Phase::Playing(done) = &mut run.phase {
        *done += u64::from(!run.held);
    }
    if matches!(run.phase, Phase::Stopped(_)) {
        return;
    }
    let is_last = EDITOR_IS_GONE.load(Ordering::Relaxed)
        || run
            .frames
            .is_some_and(|frames| run.phase == Phase::Playing(frames));
    let asked = world
        .resource_mut::<Messages<AppExit>>()
        .drain()
        .max_by_key(AppExit::is_error);
    if let Some(exit) = asked.or(is_last.then_some(AppExit::Success)) {
        stop(world, exit);
    }
}

fn stop(world: &mut World, exit: AppExit) {
    if let Some(file) = &world.resource::<Run>().dump {
        let text = json::print(&dunlin_engine::dump(world)) + "\n";
        fs::write(file, text)
            .unwrap_or_else(|error| fail(format_args!("cannot write {}: {error}", file.display())));
    }
    world.resource_mut::<Run>().phase = Phase::Stopped(exit.clone());
    AppMode::Paused.enter(world);
    if !world.resource::<Run>().wants_screenshot {
        world.write_message(exit);
    } else if world
        .query_filtered::<(), With<PrimaryWindow>>()
        .iter(world)
        .next()
        .is_none()
    {
        fail("there is no window to take the screenshot of");
    } else {
        world.resource_mut::<Time<Virtual>>().pause();
    }
}

impl Run {
    /// How many frames are complete, while the game plays.
    pub(crate) fn frame(&self) -> Option<u64> {
        match self.phase {
            Phase::Playing(done) => Some(done),
            _ => None,
        }
    }

    /// How the app is to end, once gameplay is over.
    pub(crate) fn exit(&self) -> Option<AppExit> {
        if let Phase::Stopped(exit) = &self.phase {
            Some(exit.clone())
        } else {
            None
        }
    }
}
