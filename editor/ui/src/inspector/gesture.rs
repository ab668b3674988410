//! Makes each scrub and each typed entry one undo step.

use super::{Change, target::Target, words};
use crate::{Context, widgets::Edit};

/// In the stash while the session's open gesture is a scrub of a field.
struct Scrubbing;

/// Carries out one step of an edit.
pub(super) fn perform(cx: &mut Context, target: &Target, edit: Edit<Change>) {
    let scrubbing = cx.stash.take::<Scrubbing>().is_some() && cx.session.in_gesture();
    let (change, goes_on) = match edit {
        Edit::Changing(change) => (change, true),
        Edit::Committed(change) => (change, false),
        Edit::Cancelled => {
            if scrubbing {
                cx.session.cancel_gesture();
            }
            return cx.egui.request_repaint();
        }
    };
    let field = change
        .path
        .steps()
        .iter()
        .find(|step| step.index().is_none());
    let title = format!(
        "Set {}",
        words(&field.map_or(target.component.clone(), |step| step.text())).to_lowercase()
    );
    if scrubbing {
        cx.session.rewind_gesture();
    } else if goes_on && !cx.session.begin_gesture(&title) {
        return;
    }
    let result = cx
        .session
        .transaction(&title, |session| target.set(session, &change));
    cx.report(result);
    if goes_on {
        cx.stash.insert(Scrubbing);
    } else if scrubbing {
        commit(cx);
    }
}

/// Ends a scrub whose field has gone from the screen, and so will never report its end.
pub(super) fn end_if_abandoned(cx: &mut Context) {
    let dragging = cx.egui.dragged_id().or(cx.egui.drag_stopped_id()).is_some();
    if !dragging && cx.stash.take::<Scrubbing>().is_some() && cx.session.in_gesture() {
        commit(cx);
    }
}

fn commit(cx: &mut Context) {
    let result = cx.session.commit_gesture();
    cx.report(result);
}
