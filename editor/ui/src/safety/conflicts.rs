//! Choosing between two values, after a merge or when a file changes under unsaved edits.

use std::collections::BTreeSet;

use dunlin_core::{Clash, Session, commands::DocumentResolve};
use dunlin_data::{
    AssetKind, AssetPath,
    merge::{Conflict, Side},
    resolve::View,
    wording::quoted,
};
use egui::{Frame, Label, RichText, ScrollArea, Ui};

use crate::{
    Context,
    actions::{Action, needs},
    dialogs::{Flow, Modal},
    theme::{Tone, font, palette, size, space},
    widgets::{Button, Dialog, dialog_buttons, notice},
    words::{count, sentence},
};

/// The rest are listed as these are settled.
const MOST_LISTED: usize = 40;

fn is_undecided(cx: &Context, document: &AssetPath) -> bool {
    let library = cx.session.library();
    match cx.session.document(document).and_then(|it| it.clash()) {
        // With nothing unsaved there is nothing to choose: the file only has to be mended.
        Some(Clash::Unreadable(_)) => cx.is_dirty(document),
        Some(_) => true,
        None if *document == Session::settings_document() => {
            !cx.session.conflicts(document).is_empty()
        }
        None => {
            library
                .scene(document)
                .is_some_and(|it| !it.header.conflicts.is_empty())
                || library
                    .property(document)
                    .is_some_and(|it| !it.conflicts.is_empty())
        }
    }
}

/// The documents with a tab that need a decision, the edited one first, and then the settings.
fn undecided(cx: &Context) -> impl Iterator<Item = &AssetPath> {
    let documents = cx.edited_document().into_iter().chain(cx.documents.tabs());
    let open = cx.session.documents().map(|(path, _)| path);
    let settings = open.filter(|it| it.kind() == AssetKind::Other);
    let documents = documents.chain(settings);
    documents.filter(|document| is_undecided(cx, document))
}

pub(super) fn action() -> Action {
    let open = |cx: &mut Context| {
        let first = undecided(cx).next().cloned();
        first.into_iter().for_each(|document| ask(cx, document));
    };
    Action::new("file.resolve", "Resolve conflicts…", open).needs(|cx| {
        needs::that(
            undecided(cx).next().is_some(),
            "No open document has a conflict",
        )
    })
}

/// Asks once for each document that comes to need a decision.
#[derive(Default)]
pub(super) struct Asker(BTreeSet<AssetPath>);

impl Asker {
    pub(super) fn look(&mut self, cx: &mut Context) {
        let now: BTreeSet<_> = undecided(cx).cloned().collect();
        now.difference(&self.0)
            .for_each(|document| ask(cx, document.clone()));
        self.0 = now;
    }
}

fn ask(cx: &mut Context, document: AssetPath) {
    let with_disk = cx
        .session
        .document(&document)
        .is_some_and(|it| it.clash().is_some());
    cx.dialog(Choice {
        document,
        with_disk,
    });
}

struct Choice {
    document: AssetPath,
    /// Whether the sides are the unsaved edits and the file, and not two branches.
    with_disk: bool,
}

/// The side that was chosen, and for which conflict if not for all.
type Answer = Option<(Side, Option<usize>)>;

impl Modal for Choice {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        if !is_undecided(cx, &self.document) {
            return Flow::Closed;
        }
        let title = if self.with_disk {
            "The file has changed"
        } else {
            "Merge conflicts"
        };
        let clash = cx
            .session
            .document(&self.document)
            .and_then(|it| it.clash());
        let shown = Dialog::new(title).width(520.0).show(ctx, |ui| match clash {
            Some(Clash::Unreadable(problem)) => unreadable(ui, &problem.to_string()),
            _ => self.overlaps(ui, cx),
        });
        let (answer, later) = shown.inner;
        if let Some((side, one)) = answer {
            cx.run(DocumentResolve {
                document: self.document.clone(),
                side,
                conflicts: one.map(|one| vec![one]),
            });
        }
        Flow::closed_if(later || shown.dismissed)
    }
}

fn later(ui: &mut Ui) -> bool {
    let button = Button::new("Later").tooltip("It stays in the File menu");
    ui.add(button).clicked()
}

fn unreadable(ui: &mut Ui, problem: &str) -> (Answer, bool) {
    ui.label(
        "Another program left the file in a state that cannot be read. Mend it, and your unsaved \
        edits are merged with it. Or save your version, and that file is kept beside it.",
    );
    notice(ui, Tone::Error, problem, |_| ());
    dialog_buttons(ui, |ui| {
        let save = ui.add(Button::new("Save my version")).clicked();
        (save.then_some((Side::Ours, None)), later(ui))
    })
}

impl Choice {
    fn overlaps(&self, ui: &mut Ui, cx: &Context) -> (Answer, bool) {
        let conflicts = cx.session.conflicts(&self.document);
        let view = cx.session.view(&self.document).ok();
        let (document, places) = (&self.document, count(conflicts.len(), "place"));
        let (text, names) = if self.with_disk {
            let text = format!(
                "Another program changed {document}, and your unsaved edits differ from it in {places}. \
                It is not saved until you choose. Everything else is merged."
            );
            (text, ["mine", "the file's"])
        } else {
            let text = format!("Both sides of a merge changed {document}, and differ in {places}.");
            (text, ["ours", "theirs"])
        };
        let sides = [(Side::Ours, names[0]), (Side::Theirs, names[1])];
        ui.label(text);
        let mut answer = None;
        let height = ui.ctx().content_rect().height() * 0.5;
        let area = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.show(ui, |ui| {
            for (at, conflict) in conflicts.iter().enumerate().take(MOST_LISTED) {
                if let Some(side) = card(ui, &subject(conflict, view), conflict, sides) {
                    answer = Some((side, Some(at)));
                }
            }
        });
        dialog_buttons(ui, |ui| {
            for (side, name) in sides.into_iter().rev() {
                if ui
                    .add(Button::new(&format!("Use {name} for all")))
                    .clicked()
                {
                    answer = Some((side, None));
                }
            }
            (answer, later(ui))
        })
    }
}

/// What a conflict is about, with its entity called by name, since most ids are random.
fn subject(conflict: &Conflict, view: Option<View<'_>>) -> String {
    let text = conflict.subject();
    let named = conflict.place().entity.and_then(|id| {
        let name = crate::words::entity_name(&view?.node(&id)?);
        Some(text.replace(&quoted(id.as_str()), &quoted(&name)))
    });
    sentence(&named.unwrap_or(text))
}

/// One conflict, with a button for each side. Returns the side that was chosen.
fn card(ui: &mut Ui, title: &str, conflict: &Conflict, sides: [(Side, &str); 2]) -> Option<Side> {
    let frame = Frame::new()
        .fill(palette(ui).sunken)
        .corner_radius(size::RADIUS);
    let mut chosen = None;
    frame.inner_margin(space::S).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = space::XS;
        ui.label(RichText::new(title).font(font::strong(ui.ctx())));
        for (side, name) in sides {
            let (label, effect) = (format!("Use {name}"), conflict.describe(side));
            let value = effect
                .strip_prefix("has ")
                .map_or_else(|| sentence(&effect), str::to_owned);
            ui.horizontal(|ui| {
                if ui
                    .add(Button::new(&label).small().min_width(4.0 * size::ROW))
                    .clicked()
                {
                    chosen = Some(side);
                }
                ui.add(Label::new(value).truncate());
            });
        }
    });
    chosen
}
