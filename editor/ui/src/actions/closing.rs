//! Closing documents, the project and the editor, none of which loses work without asking.

use std::collections::BTreeSet;

use dunlin_core::commands::DocumentSave;
use dunlin_data::{AssetKind, AssetPath};
use egui::Key;

use super::{Action, Shortcut, needs};
use crate::{
    Context,
    context::{Request, Subject},
    dialogs::{Chooser, Confirm, Flow, Modal, entered, list},
    game::EXPORT,
    theme::{Tone, icons},
    widgets::{Button, Dialog, dialog_buttons},
    words::count,
};

pub(super) fn actions() -> Vec<Action> {
    let close =
        |cx: &mut Context| close_documents(cx, Vec::from_iter(cx.edited_document().cloned()));
    let open_project = |cx: &mut Context| {
        let beside = cx.session.project().root().parent().map(Into::into);
        cx.dialog(
            Chooser::folder("Open a project", beside).then(|cx, mut folders| {
                let folder = folders.pop();
                let found = folder.as_deref().map(dunlin_core::Project::open);
                if found.and_then(|found| cx.report(found)).is_some() {
                    leave(cx, Request::Leave(folder));
                }
            }),
        );
    };
    vec![
        Action::new("file.close", "Close document", close)
            .shortcut(Shortcut::ctrl(Key::W))
            .menu("File", "leave")
            .needs(needs::document),
        Action::new("file.open_project", "Open another project…", open_project)
            .menu("File", "exit"),
        Action::new("file.close_project", "Close project", |cx| {
            leave(cx, Request::Leave(None))
        })
        .menu("File", "exit"),
        Action::new("file.quit", "Quit", quit)
            .icon(icons::SIGN_OUT)
            .shortcut(Shortcut::ctrl(Key::Q))
            .menu("File", "exit"),
    ]
}

fn quit(cx: &mut Context) {
    leave(cx, Request::Exit);
}

fn leave(cx: &mut Context, request: Request) {
    cx.session.cancel_gesture();
    let go = |cx: &mut Context| after_asking(cx, None, |cx| cx.request(request));
    if !cx.jobs.is_running(EXPORT) || cx.stash.get::<Asking>().is_some() {
        return go(cx);
    }
    if cx.stash.get::<AskingOfExport>().is_some() {
        return;
    }
    cx.stash.insert(AskingOfExport);
    let text = "Leaving stops it. Any earlier export stays as it is.";
    let mut question = Confirm::new("An export is under way", text, "Stop and leave", go).danger();
    cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
        let is_over = !cx.jobs.is_running(EXPORT) || matches!(question.show(ctx, cx), Flow::Closed);
        if is_over {
            cx.stash.take::<AskingOfExport>();
        }
        Flow::closed_if(is_over)
    });
}

pub(crate) fn close_documents(cx: &mut Context, documents: Vec<AssetPath>) {
    after_asking(cx, Some(documents.clone()), move |cx| {
        for document in &documents {
            close(cx, document);
        }
        // A document that kept a shared step may have lost it since, with the other one that closed.
        for document in &documents {
            if cx.is_dirty(document) {
                let text = format!(
                    "{document} stays open: it keeps a step on which later edits in another document rest"
                );
                cx.toast(Tone::Warning, text);
                continue;
            }
            if cx.inspected_file().or(cx.documents.active()) == Some(document) {
                cx.documents.inspect(Subject::Entities);
            }
            cx.documents.remove_tab(document);
        }
    });
}

fn close(cx: &mut Context, document: &AssetPath) {
    // What others use stays in the session, and keeps the history that their steps may share.
    let mut scenes = cx.session.library().scenes();
    let is_used = document.kind() == AssetKind::Property
        || scenes.any(|(_, scene)| scene.instances_of(document).next().is_some());
    drop(scenes);
    if cx.is_dirty(document) || !is_used {
        cx.session.close_document(document);
    }
}

/// Marks that the question is on show, so that a second click on the window's cross adds none.
struct Asking;
/// The same for the question about an export.
struct AskingOfExport;

/// The unsaved ones of `closing`, or with `None` of all documents.
fn at_stake(cx: &Context, closing: Option<&[AssetPath]>) -> Vec<AssetPath> {
    let closes = |document: &&AssetPath| closing.is_none_or(|it| it.contains(document));
    cx.unsaved().filter(closes).cloned().collect()
}

fn after_asking(
    cx: &mut Context,
    closing: Option<Vec<AssetPath>>,
    then: impl FnOnce(&mut Context) + 'static,
) {
    if at_stake(cx, closing.as_deref()).is_empty() {
        then(cx);
    } else if cx.stash.get::<Asking>().is_none() {
        cx.stash.insert(Asking);
        let then = Some(Box::new(then) as Box<_>);
        cx.dialog(Unsaved { closing, then });
    }
}

struct Unsaved {
    closing: Option<Vec<AssetPath>>,
    then: Option<Box<dyn FnOnce(&mut Context)>>,
}

impl Modal for Unsaved {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        // A script may edit and save while the question is on show.
        let unsaved = at_stake(cx, self.closing.as_deref());
        let closing = self.closing.iter().flatten();
        let together = closing.flat_map(|it| cx.session.saved_together(it));
        let others: BTreeSet<_> = together
            .filter(|it| cx.is_dirty(it) && !unsaved.contains(it))
            .collect();
        let shown = Dialog::new("Unsaved changes").show(ctx, |ui| {
            if let [only] = unsaved.as_slice() {
                ui.label(format!("{only} has changes that are not saved."));
            } else {
                let documents = count(unsaved.len(), "document");
                ui.label(format!("{documents} have changes that are not saved."));
                list(ui, &unsaved, AssetPath::to_string);
            }
            if !others.is_empty() {
                ui.label("Some steps also changed these, and are saved or dropped there too:");
                let others = Vec::from_iter(&others);
                ui.push_id("others", |ui| {
                    list(ui, &others, |it| it.to_string()).is_some()
                });
            }
            dialog_buttons(ui, |ui| {
                let save = ui.add(Button::primary("Save changes")).clicked() || entered(ui);
                let cancel = ui.add(Button::new("Cancel")).clicked();
                (save, cancel, ui.add(Button::new("Don't save")).clicked())
            })
        });
        let (save, cancel, discard) = shown.inner;
        let save = save || (unsaved.is_empty() && !cancel && !shown.dismissed);
        if !(save || cancel || discard || shown.dismissed) {
            return Flow::Open;
        }
        cx.stash.take::<Asking>();
        let mut write = |document: &AssetPath| {
            cx.run(DocumentSave {
                document: document.clone(),
            })
            .is_some()
        };
        if (discard || (save && unsaved.iter().all(&mut write)))
            && let Some(then) = self.then.take()
        {
            then(cx);
        }
        Flow::Closed
    }
}
