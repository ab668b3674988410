//! Draws a frame only when something may look different.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{CachedPipelineState, PipelineCache},
    },
    window::RequestRedraw,
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};
use bevy_egui::EguiPostUpdateSet;

/// Bevy takes up to this many frames to turn a change into a picture.
const SETTLE: u8 = 4;
/// How often work on other threads is looked at.
const POLL: Duration = Duration::from_millis(25);

/// What the next frame waits for.
#[derive(Resource)]
pub(crate) struct Pacing {
    alarm: Sender<Instant>,
    frames_owed: u8,
    compiling: Compiling,
}

/// Whether shaders are being compiled. What needs one is not drawn until it is.
#[derive(Resource, Clone, Default)]
struct Compiling(Arc<AtomicBool>);

pub(super) fn plugin(app: &mut App) {
    let mode = UpdateMode::Reactive {
        wait: Duration::MAX,
        react_to_device_events: false,
        react_to_user_events: true,
        react_to_window_events: true,
    };
    let (alarm, alarms) = mpsc::channel();
    if let Some(proxy) = app.world().get_resource::<EventLoopProxyWrapper>() {
        let proxy = (**proxy).clone();
        thread::spawn(move || ring(&alarms, || proxy.send_event(WinitUserEvent::WakeUp).is_ok()));
    }
    let compiling = Compiling::default();
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.insert_resource(compiling.clone());
        render.add_systems(Render, watch_pipelines.in_set(RenderSystems::Cleanup));
    }
    app.insert_resource(WinitSettings {
        focused_mode: mode,
        unfocused_mode: mode,
    })
    .insert_resource(Pacing {
        alarm,
        frames_owed: SETTLE,
        compiling,
    })
    .add_systems(
        PostUpdate,
        (
            keep_redraw_requests.before(EguiPostUpdateSet::ProcessOutput),
            drop_redraw_requests.after(EguiPostUpdateSet::ProcessOutput),
        ),
    )
    .add_systems(
        Last,
        (on_asset::<Image>, on_asset::<Mesh>, on_asset::<Font>, plan).chain(),
    );
}

impl Pacing {
    /// Asks for a frame after `delay`, from any thread.
    pub(super) fn waker(&self) -> impl Fn(Duration) + Send + Sync + use<> {
        let alarm = self.alarm.clone();
        move |delay| {
            if let Some(when) = Instant::now().checked_add(delay) {
                alarm.send(when).ok();
            }
        }
    }

    /// Says that the world has changed.
    pub(crate) fn stir(&mut self) {
        self.frames_owed = SETTLE;
    }

    /// Whether the picture is up to date with the world.
    pub(super) fn is_settled(&self) -> bool {
        self.frames_owed == 0
    }

    pub(crate) fn is_compiling(&self) -> bool {
        self.compiling.0.load(Ordering::Relaxed)
    }
}

/// Calls `wake` at the earliest of the times that it is sent. Whatever wanted a later one asks again in that frame.
fn ring(alarms: &mpsc::Receiver<Instant>, wake: impl Fn() -> bool) {
    while let Ok(mut due) = alarms.recv() {
        loop {
            match alarms.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(other) => due = due.min(other),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        if !wake() {
            return;
        }
    }
}

fn watch_pipelines(cache: Res<PipelineCache>, compiling: Res<Compiling>, mut known: Local<usize>) {
    let count = cache.pipelines().count();
    let creating = cache
        .pipelines()
        .any(|pipeline| matches!(pipeline.state, CachedPipelineState::Creating(_)));
    let new = std::mem::replace(&mut *known, count) != count;
    compiling.0.store(creating || new, Ordering::Relaxed);
}

/// A custom editor's systems ask for frames this way.
fn keep_redraw_requests(requests: Res<Messages<RequestRedraw>>, pacing: Res<Pacing>) {
    if !requests.is_empty() {
        pacing.waker()(Duration::ZERO);
    }
}

/// `bevy_egui` asks for a frame at once even when egui wants one later, as a blinking caret does.
fn drop_redraw_requests(mut requests: ResMut<Messages<RequestRedraw>>) {
    requests.clear();
}

fn on_asset<A: Asset>(
    mut events: MessageReader<AssetEvent<A>>,
    server: Res<AssetServer>,
    mut pacing: ResMut<Pacing>,
) {
    let from_file = |event: &AssetEvent<A>| match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => server.is_managed(*id),
        _ => false,
    };
    if events.read().filter(|event| from_file(event)).count() > 0 {
        pacing.stir();
    }
}

fn plan(world: &mut World) {
    let loading = dunlin_engine::is_loading(world) || crate::viewport::source::is_reading(world);
    let mut pacing = world.resource_mut::<Pacing>();
    if loading || pacing.is_compiling() {
        pacing.stir();
        pacing.waker()(POLL);
    } else if !pacing.is_settled() {
        pacing.frames_owed -= 1;
        pacing.waker()(Duration::ZERO);
    }
}
