//! Building the game's crate in the background, when asked and when its source changes.

use dunlin_core::game::{self, BuildOptions, SourceWatcher};

use super::{BUILD, EXPORT, PLAY, finish, impact};
use crate::{Context, actions::needs, theme::Tone};

#[derive(Default)]
struct Builds {
    has_crate: bool,
    /// It is not asked until the project is trusted.
    has_cargo: Option<bool>,
    /// Whether the source has changed since a build last started.
    changed: bool,
}

pub(super) fn watch(cx: &mut Context) {
    let project = cx.session.project().clone();
    if !game::has_crate(&project) {
        return;
    }
    cx.stash.entry::<Builds>().has_crate = true;
    let window = cx.egui.clone();
    let watcher = SourceWatcher::new(&project, move || window.request_repaint());
    let mut was_playing = false;
    cx.add_service(move |cx: &mut Context| {
        if watcher.take_changed() {
            cx.stash.entry::<Builds>().changed = true;
            cx.problems.recheck_project();
        }
        let playing = cx.is_playing();
        if playing && !was_playing {
            took_place(cx);
        }
        was_playing = playing;
        let builds = cx.stash.entry::<Builds>();
        let is_trusted = || cx.session.extensions().is_trusted();
        if builds.has_cargo.is_none() && is_trusted() {
            let has_cargo = *builds.has_cargo.insert(game::can_build());
            builds.changed = has_cargo && game::needs_build(&project);
        }
        if builds.changed
            && cx.preferences.rebuild_on_change
            && is_trusted()
            && is_possible(cx).is_ok()
        {
            start(cx);
        }
    });
}

fn is_under_way(cx: &Context) -> bool {
    let starting = cx.jobs.is_running(PLAY) && !cx.is_playing();
    starting || cx.jobs.is_running(BUILD) || cx.jobs.is_running(EXPORT)
}

pub(super) fn is_possible(cx: &Context) -> Result<(), String> {
    let builds = cx.stash.get::<Builds>();
    needs::that(
        builds.is_some_and(|it| it.has_crate),
        "This project has no Rust code",
    )?;
    needs::that(
        builds.is_some_and(|it| it.has_cargo != Some(false)),
        "Rust is not installed on this computer",
    )?;
    needs::that(!is_under_way(cx), "The game is being built")
}

/// Whether the components that the editor shows may not be those of the game's source.
pub(super) fn is_stale(cx: &Context) -> bool {
    let mut of_project = cx.problems.all().take_while(|it| it.place.entity.is_none());
    let changed = cx.stash.get::<Builds>().is_some_and(|it| it.changed);
    !is_under_way(cx) && (changed || of_project.any(|it| it.code == "stale_schema"))
}

pub(super) fn start(cx: &mut Context) {
    cx.stash.entry::<Builds>().changed = false;
    let project = cx.session.project().clone();
    let options = BuildOptions::for_play(cx.session.extensions().is_trusted());
    let work = move |progress: &_| game::build(&project, &options, progress);
    cx.jobs
        .start(BUILD, "Building the game", work, |cx, outcome| {
            if finish(cx, outcome).is_some() {
                cx.toast(Tone::Success, "The game is built");
            }
        });
}

/// Takes in whatever a build has left: a new schema, or compiler errors.
pub(super) fn took_place(cx: &mut Context) {
    let builds = cx.stash.entry::<Builds>();
    builds.changed = builds.changed && game::needs_build(cx.session.project());
    cx.problems.recheck_project();
    impact::reload_schema(cx);
}
