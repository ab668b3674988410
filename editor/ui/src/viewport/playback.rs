//! Has the backend play what is being tried out: the selection's animations, and a sound from the assets.

use std::time::Duration;

use dunlin_data::EntityId;

use super::Backend;
use crate::{Context, panels::Audition};

/// How many of the newest selected entities play, so that a frame's work has a limit.
const MOST: usize = 32;
const ANIMATION_FRAME: Duration = Duration::from_millis(40);
/// How often a sound is asked whether it has ended.
const SOUND_POLL: Duration = Duration::from_millis(100);

pub(super) fn serve(cx: &mut Context, backend: &mut dyn Backend, in_sight: bool) {
    let newest = cx.documents.selection().iter().rev().take(MOST);
    let plays = in_sight && cx.switches().animations;
    let playing: Vec<EntityId> = newest.filter(|_| plays).cloned().collect();
    if backend.animate(&playing) {
        cx.egui.request_repaint_after(ANIMATION_FRAME);
    }
    let Audition(sound) = cx.stash.entry();
    if backend.listen(sound.as_ref()) {
        cx.egui.request_repaint_after(SOUND_POLL);
    } else {
        *sound = None;
    }
}
