//! The game, from the window: playing it, building its crate and exporting it.

mod build;
mod export;
mod impact;

use dunlin_core::game::{self, GameState};
use dunlin_data::{AssetPath, link::Request};
use egui::{Key, Ui};

use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    context::Outcome,
    extensions::ask_for_trust,
    live,
    panels::ids,
    theme::{Tone, icons},
    widgets::Button,
    words::sentence,
};

pub(crate) const PLAY: &str = "game.play";
pub(crate) const PLAY_SCENE: &str = "game.play_scene";
pub(crate) const PAUSE: &str = "game.pause";
pub(crate) const STEP: &str = "game.step";
pub(crate) const STOP: &str = "game.stop";
pub(crate) const BUILD: &str = "game.build";
pub(crate) const EXPORT: &str = "game.export";

/// What to play once the game that is running has stopped.
struct Replay(Option<AssetPath>, Option<AssetPath>);

pub(crate) fn register(cx: &mut Context) {
    let start_scene = |cx: &Context| cx.session.project().settings().start_scene.clone();
    let actions = [
        Action::new(PLAY, "Play", move |cx| {
            play(cx, start_scene(cx).or(cx.documents.active().cloned()), None)
        })
        .icon(icons::PLAY)
        .shortcut(Shortcut::key(Key::F5))
        .menu("Game", "play")
        .needs(move |cx| start_scene(cx).map_or_else(|| needs::scene(cx), |_| Ok(()))),
        Action::new(PLAY_SCENE, "Play this scene", |cx| {
            let scene = cx.world_around().or(cx.documents.active());
            play(cx, scene.cloned(), cx.streamed_room().cloned())
        })
        .icon(icons::MONITOR_PLAY)
        .shortcut(Shortcut::key(Key::F6))
        .menu("Game", "play")
        .needs(needs::document),
        Action::new(PAUSE, "Pause", |cx| {
            live::order(cx, Request::Pause(!is_paused(cx)))
        })
        .icon(icons::PAUSE)
        .shortcut(Shortcut::key(Key::F7))
        .menu("Game", "play")
        .checked(is_paused)
        .needs(live::has_begun),
        Action::new(STEP, "Step one frame", |cx| {
            live::order(cx, Request::Step(1))
        })
        .icon(icons::SKIP_FORWARD)
        .shortcut(Shortcut::key(Key::F10))
        .repeats()
        .menu("Game", "play")
        .needs(live::has_begun),
        Action::new(STOP, "Stop", stop)
            .icon(icons::STOP)
            .shortcut(Shortcut::key(Key::F8))
            .shortcut(Shortcut::key(Key::F5).shift())
            .menu("Game", "play")
            .needs(|cx| needs::that(is_under_way(cx), "The game is not running")),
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
    let window = cx.egui.clone();
    cx.session.wake_for_game(move || window.request_repaint());
    cx.add_service(|cx: &mut Context| {
        if !is_under_way(cx)
            && let Some(Replay(scene, room)) = cx.stash.take()
        {
            play(cx, scene, room);
        }
    });
    live::register(cx);
    build::watch(cx);
    impact::watch(cx);
}

impl Context {
    /// Whether the game is running, be it from Play or from a script.
    pub fn is_playing(&self) -> bool {
        self.jobs.status(PLAY).is_some_and(|job| job.playing) || live::has_begun(self).is_ok()
    }
}

fn is_paused(cx: &Context) -> bool {
    cx.session.game_state() == GameState::Paused
}

/// Whether a game runs, or is being built to run.
fn is_under_way(cx: &Context) -> bool {
    cx.jobs.is_running(PLAY) || cx.session.game_state() != GameState::Stopped
}

fn stop(cx: &mut Context) {
    cx.stash.take::<Replay>();
    cx.session.game().iter().for_each(|game| game.stop());
}

/// Starts the game, after stopping it if it is running. A world starts in `room`.
fn play(cx: &mut Context, scene: Option<AssetPath>, room: Option<AssetPath>) {
    if is_under_way(cx) {
        stop(cx);
        return cx.stash.insert(Replay(scene, room));
    }
    let (project, linked) = (cx.session.project().clone(), cx.session.link_game());
    let Some(mut options) = cx.report(linked) else {
        return;
    };
    options.scene = scene;
    (options.flags).extend(room.map(|room| format!("--spawn={room}").into()));
    let work = move |progress: &_| game::play(&project, &options, progress);
    cx.jobs
        .start(PLAY, "Starting the game", work, |cx, outcome| {
            finish(cx, outcome);
        });
}

/// Ends any job that may have built the game. Returns what it made, or says why it made nothing.
fn finish<T>(cx: &mut Context, outcome: Outcome<T>) -> Option<T> {
    build::took_place(cx);
    let failure = match outcome.result? {
        Ok(made) => return Some(made),
        Err(failure) => failure,
    };
    if failure.code == game::NOT_TRUSTED && ask_for_trust(cx) {
        return None;
    }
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
        let (words, icon) = match cx.session.game() {
            Some(game) if game.is_hung() => {
                ("The game is not responding".to_owned(), icons::HOURGLASS)
            }
            Some(game) if is_paused(cx) => {
                (format!("Paused at frame {}", game.frame()), icons::PAUSE)
            }
            _ => ("Playing".to_owned(), icons::PLAY),
        };
        let button = Button::quiet(&words).icon(icon).selected(true);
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
