//! The window's part in keeping work safe: it follows the disk, and asks what only the user can decide.

mod conflicts;
mod offers;
mod recovery;

use dunlin_core::commands::DocumentReload;

use crate::{
    Context,
    actions::{Action, needs},
    context::Service,
    theme::Tone,
};

pub(crate) fn register(cx: &mut Context) {
    let reload = |cx: &mut Context| {
        if let Some(document) = cx.edited_document().cloned() {
            cx.run(DocumentReload { document });
        }
    };
    let reload = Action::new("file.reload", "Reload from disk", reload).needs(needs::document);
    for action in [
        reload,
        conflicts::action(),
        recovery::action(),
        offers::driver_action(),
    ] {
        cx.actions.add(action.menu("File", "safety"));
    }
    let window = cx.egui.clone();
    if let Err(problem) = cx.session.watch(move || window.request_repaint()) {
        cx.toast(Tone::Warning, crate::words::sentence(&problem.message));
    }
    // The dialog that opens last is on top.
    recovery::offer(cx);
    match cx.session.claim() {
        Ok(()) => offers::driver(cx),
        Err(_) => cx.dialog(offers::second_editor),
    }
    cx.add_service(Guard::default());
}

#[derive(Default)]
struct Guard {
    conflicts: conflicts::Asker,
    relinking: offers::Relinker,
    /// How many of the session's moves the tabs have followed.
    followed: usize,
    /// Whether the user knows that the journal cannot be written.
    warned: bool,
}

impl Service for Guard {
    fn update(&mut self, cx: &mut Context) {
        if cx.session.poll_disk() {
            cx.documents.reopen_returned(&mut cx.session);
            self.relinking.look(cx);
        }
        for step in &cx.session.moved_documents()[self.followed..] {
            cx.documents.rename_tab(&step.from, &step.to);
            self.followed += 1;
        }
        let warning = cx.session.unprotected();
        let known = std::mem::replace(&mut self.warned, warning.is_some());
        if let Some(warning) = warning.filter(|_| !known) {
            cx.toasts
                .push(Tone::Warning, crate::words::sentence(warning));
        }
        if !cx.session.in_gesture() {
            self.conflicts.look(cx);
        }
    }

    fn close(&mut self, cx: &mut Context) {
        cx.session.close();
    }
}
