//! Listening to a sound file.

use dunlin_data::{AssetKind, AssetPath};
use egui::Key;

use super::files;
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    panels::ids,
    theme::icons,
};

pub(super) const PLAY: &str = "assets.play";

/// The sound that is playing. The viewport's backend plays it, and clears this at its end.
#[derive(Default)]
pub(crate) struct Audition(pub Option<AssetPath>);

pub(super) fn is_playing(cx: &Context, sound: &AssetPath) -> bool {
    cx.stash
        .get()
        .is_some_and(|Audition(playing)| playing.as_ref() == Some(sound))
}

/// Plays a sound in place of any other, or stops it.
pub(super) fn toggle(cx: &mut Context, sound: &AssetPath) {
    let starts = !is_playing(cx, sound);
    let mut problems = cx.session.inspect(sound).problems.clone().into_iter();
    let fault = problems.find(|problem| starts && problem.is_error());
    let usable = cx.report(fault.map_or(Ok(()), Err)).is_some();
    cx.stash
        .insert(Audition((starts && usable).then(|| sound.clone())));
}

fn selected(cx: &Context) -> Option<AssetPath> {
    files::selected(cx)
        .pop()
        .filter(|file| file.kind() == AssetKind::Sound)
}

pub(super) fn action() -> Action {
    let run = |cx: &mut Context| {
        if let Some(sound) = selected(cx) {
            toggle(cx, &sound);
        }
    };
    Action::new(PLAY, "Listen to the sound", run)
        .label(|cx| is_playing(cx, &selected(cx)?).then(|| "Stop the sound".to_owned()))
        .icon(icons::SPEAKER_HIGH)
        .shortcut(Shortcut::key(Key::Space))
        .in_panel(ids::ASSETS)
        .needs(|cx| needs::that(selected(cx).is_some(), "Select a sound in Assets first"))
}
