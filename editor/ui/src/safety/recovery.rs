//! The offer to bring back what a crash left unsaved.

use dunlin_core::{
    Session,
    commands::{DocumentDiscardRecovery, DocumentRecover},
};
use dunlin_data::AssetPath;

use crate::{
    Context,
    actions::{Action, needs},
    dialogs::{Confirm, Flow, entered, list},
    theme::Tone,
    widgets::{Button, Dialog, dialog_buttons},
    words::count,
};

/// The documents that had work to recover when that was last asked.
#[derive(Default)]
struct Waiting(Vec<AssetPath>);

pub(super) fn action() -> Action {
    Action::new("file.recover", "Recover unsaved work…", offer).needs(|cx| {
        let any = cx.stash.get::<Waiting>().is_some_and(|it| !it.0.is_empty());
        needs::that(any, "No crash has left any work")
    })
}

fn look(cx: &mut Context) -> Vec<AssetPath> {
    let documents = cx.session.recoverable();
    cx.stash.insert(Waiting(documents.clone()));
    documents
}

pub(super) fn offer(cx: &mut Context) {
    let documents = look(cx);
    if documents.is_empty() {
        return;
    }
    cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
        let shown = Dialog::new("Recover unsaved work?").width(440.0).show(ctx, |ui| {
            ui.label(format!(
                "The editor stopped with unsaved changes in {}. Recovering writes no file, and can be undone.",
                count(documents.len(), "document")
            ));
            list(ui, &documents, AssetPath::to_string);
            dialog_buttons(ui, |ui| {
                let recover = ui.add(Button::primary("Recover")).clicked() || entered(ui);
                let later = ui.add(Button::new("Later").tooltip("It stays in the File menu"));
                (recover, later.clicked(), ui.add(Button::new("Discard…")).clicked())
            })
        });
        let (recover, later, discard) = shown.inner;
        if recover {
            recover_all(cx, &documents);
        } else if discard {
            confirm_discard(cx, documents.clone());
        }
        Flow::closed_if(recover || later || discard || shown.dismissed)
    });
}

fn recover_all(cx: &mut Context, documents: &[AssetPath]) {
    let active = cx
        .documents
        .active()
        .filter(|it| documents.contains(it))
        .cloned();
    for wanted in documents {
        let document = wanted.clone();
        let Some(recovered) = cx.run(DocumentRecover { document }) else {
            continue;
        };
        if recovered.document != Session::settings_document() {
            cx.open(&recovered.document);
        }
        if recovered.document != *wanted {
            let text = format!(
                "{wanted} cannot be read, so its work is in {}",
                recovered.document
            );
            cx.toast(Tone::Warning, text);
        }
    }
    if let Some(active) = active {
        cx.open(&active);
    }
    look(cx);
}

fn confirm_discard(cx: &mut Context, documents: Vec<AssetPath>) {
    let names = documents.iter().map(AssetPath::to_string).collect();
    let discard = move |cx: &mut Context| {
        for document in documents {
            cx.run(DocumentDiscardRecovery { document });
        }
        look(cx);
    };
    let text = "The changes that were not saved are dropped for good.";
    let confirm = Confirm::new("Discard unsaved work?", text, "Discard", discard);
    cx.dialog(confirm.details(names).danger());
}
