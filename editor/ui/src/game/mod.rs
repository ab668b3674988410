//! The game, from the window: playing it, building its crate and exporting it.

mod build;
mod export;
mod impact;

use dunlin_core::game::{self, PlayOptions};
use dunlin_data::AssetPath;
use egui::{Key, Ui};

use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    context::Outcome,
    panels::ids,
    theme::{Tone, icons},
    widgets::Button,
    words::sentence,
};

pub(crate) const PLAY: &str = "game.play";
pub(crate) const PLAY_SCENE: &str = "game.play_scene";
pub(crate) const STOP: &str = "game.stop";
pub(crate) const BUILD: &str = "game.build";
pub(crate) const EXPORT: &str = "game.export";

/// What to play once the game that is running has stopped.
struct Replay(Option<AssetPath>);

pub(crate) fn register(cx: &mut Context) {
    let start_scene = |cx: &Context| cx.session.project().settings().start_scene.clone();
    let actions = [
        Action::new(PLAY, "Play", move |cx| {
            play(cx, start_scene(cx).or(cx.documents.active().cloned()))
        })
        .icon(icons::PLAY)
        .shortcut(Shortcut::key(Key::F5))
        .menu("Game", "play")
        .needs(move |cx| start_scene(cx).map_or_else(|| needs::scene(cx), |_| Ok(()))),
        Action::new(PLAY_SCENE, "Play this scene", |cx| {
            play(cx, cx.documents.active().cloned())
        })
        .icon(icons::MONITOR_PLAY)
        .shortcut(Shortcut::key(Key::F6))
        .menu("Game", "play")
        .needs(needs::document),
        Action::new(STOP, "Stop", |cx| cx.jobs.cancel(PLAY))
            .icon(icons::STOP)
            .shortcut(Shortcut::key(Key::F8))
            .shortcut(Shortcut::key(Key::F5).shift())
            .menu("Game", "play")
            .needs(|cx| needs::that(cx.jobs.is_running(PLAY), "The game is not running")),
        Action::new(BUILD, "Build the game's code", build::start)
            .icon(icons::HAMMER)
            .shortcut(Shortcut::ctrl(Key::B))
            .menu("Game", "ship")
            .needs(build::is_possible),
        Action::new(EXPORT, "Export the game…", export::open)
            .icon(icons::EXPORT)
            .shortcut(Shortcut::ctrl(Key::E))
            .menu("Game", "ship")
            .needs(|cx| needs::that(!cx.jobs.is_running(EXPORT), "An export is under way")),
    ];
    actions
        .into_iter()
        .for_each(|action| cx.actions.add(action));
    build::watch(cx);
    impact::watch(cx);
}

impl Context {
    /// Whether the game that Play started is running.
    pub fn is_playing(&self) -> bool {
        self.jobs.status(PLAY).is_some_and(|job| job.playing)
    }
}

/// Starts the game, after stopping it if it is running.
fn play(cx: &mut Context, scene: Option<AssetPath>) {
    if cx.jobs.is_running(PLAY) {
        cx.stash.insert(Replay(scene));
        return cx.jobs.cancel(PLAY);
    }
    let project = cx.session.project().clone();
    let mut options = PlayOptions::from_session(&cx.session);
    options.scene = scene;
    let work = move |progress: &_| game::play(&project, &options, progress);
    cx.jobs
        .start(PLAY, "Starting the game", work, |cx, outcome| {
            finish(cx, outcome);
            if let Some(Replay(scene)) = cx.stash.take() {
                play(cx, scene);
            }
        });
}

/// Ends any job that may have built the game. Returns what it made, or says why it made nothing.
fn finish<T>(cx: &mut Context, outcome: Outcome<T>) -> Option<T> {
    build::took_place(cx);
    let failure = match outcome.result? {
        Ok(made) => return Some(made),
        Err(failure) => failure,
    };
    cx.toast(Tone::Error, sentence(&failure.to_string()));
    let has_place = outcome
        .problems
        .iter()
        .any(|it| it.is_error() && it.file.is_some());
    cx.show_panel(if has_place {
        ids::PROBLEMS
    } else {
        ids::CONSOLE
    });
    None
}

/// The game's part of the status bar, added from the right.
pub(crate) fn status(ui: &mut Ui, cx: &mut Context) {
    if cx.is_playing() {
        let button = Button::quiet("Playing").icon(icons::PLAY).selected(true);
        if ui
            .add(button.small().tooltip("Show the game's output"))
            .clicked()
        {
            cx.show_panel(ids::CONSOLE);
        }
    }
    if build::is_stale(cx) {
        let refusal = build::is_possible(cx).err();
        let button = Button::quiet("Components are out of date")
            .icon(icons::CLOCK_COUNTDOWN)
            .tooltip("The game's code has changed since it was last built. Click to build it.")
            .disabled_because(refusal.as_deref());
        if ui.add(button.small()).clicked() {
            cx.act(BUILD);
        }
    }
}
