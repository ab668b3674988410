//! Makes each scrub and each typed entry one undo step.

use dunlin_core::{Result, Session};

use super::{Change, target::Target, words};
use crate::{Context, widgets::Edit};

/// In the stash while the session's open gesture is a scrub of a field.
struct Scrubbing;

/// Carries out one step of an edit of a field.
pub(super) fn perform(cx: &mut Context, target: &Target, edit: Edit<Change>) {
    let field = match &edit {
        Edit::Changing(change) | Edit::Committed(change) => change
            .path
            .steps()
            .iter()
            .find(|step| step.index().is_none()),
        Edit::Cancelled => None,
    };
    let name = words(&field.map_or(target.component.clone(), |step| step.text()));
    step(
        cx,
        &format!("Set {}", name.to_lowercase()),
        edit,
        |session, change| target.set(session, &change),
    );
}

/// Carries out one step of an edit, with the commands that `apply` runs.
pub(super) fn step<T>(
    cx: &mut Context,
    title: &str,
    edit: Edit<T>,
    apply: impl FnOnce(&mut Session, T) -> Result,
) {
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
    if scrubbing {
        cx.session.rewind_gesture();
    } else if goes_on && !cx.session.begin_gesture(title) {
        return;
    }
    let result = cx
        .session
        .transaction(title, |session| apply(session, change));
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
