//! Showing what a new schema does to the project's data, and offering to carry values over.

use std::sync::Arc;

use dunlin_core::{Impact, ImpactKind, commands::FieldCarry};
use dunlin_data::schema::{Schema, SchemaFile};
use egui::{ScrollArea, Ui};

use crate::{
    Context,
    dialogs::{Flow, Modal, entered},
    theme::Tone,
    widgets::{Button, Dialog, dialog_buttons, notice},
    words::count,
};

/// The game's types as the user last saw them.
struct Known {
    file: SchemaFile,
    schema: Arc<Schema>,
}

fn known(cx: &Context, file: SchemaFile) -> Known {
    let schema = cx.session.schema().clone();
    Known { file, schema }
}

/// The schema's file, if it holds other types than the known ones.
fn changed_file(cx: &Context) -> Option<SchemaFile> {
    let file = cx.session.project().game_schema().ok()?;
    (cx.stash.get::<Known>()?.file != file).then_some(file)
}

pub(super) fn watch(cx: &mut Context) {
    let file = cx.session.project().game_schema().unwrap_or_default();
    cx.stash.insert(known(cx, file));
    // A pull or a build in a terminal brings a new schema too.
    cx.add_service(|cx: &mut Context| {
        if cx.changes.schema {
            reload_schema(cx);
        }
    });
}

pub(super) fn reload_schema(cx: &mut Context) {
    let Some((file, old)) =
        changed_file(cx).and_then(|file| Some((file, cx.stash.take::<Known>()?)))
    else {
        return;
    };
    cx.session.reload_schema();
    cx.stash.insert(known(cx, file));
    let impacts = cx.session.impact_since(&old.schema);
    for impact in &impacts {
        cx.log.push(tone(impact), "build", &impact.to_string());
    }
    // What needs no decision does not interrupt.
    match impacts.as_slice() {
        all if all.iter().any(|impact| tone(impact) == Tone::Warning) => {
            cx.dialog(Report(
                impacts.into_iter().map(|impact| (impact, None)).collect(),
            ));
        }
        all => all
            .iter()
            .for_each(|it| cx.toasts.push(Tone::Info, it.to_string())),
    }
}

fn tone(impact: &Impact) -> Tone {
    match impact.kind {
        ImpactKind::Migrated(_) | ImpactKind::DefaultChanged(_) => Tone::Info,
        _ => Tone::Warning,
    }
}

/// Each impact, and what the user has done about it.
struct Report(Vec<(Impact, Option<String>)>);

impl Modal for Report {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let dialog = Dialog::new("The game's components have changed").width(520.0);
        let shown = dialog.show(ctx, |ui| {
            ui.label(
                "Nothing is lost: a value that no longer fits is kept, and listed in Problems.",
            );
            let height = ctx.content_rect().height() * 0.55;
            ScrollArea::vertical().max_height(height).show(ui, |ui| {
                for (impact, mended) in &mut self.0 {
                    match mended {
                        Some(text) => notice(ui, Tone::Success, text, |_| ()),
                        None => *mended = entry(ui, cx, impact),
                    }
                }
            });
            dialog_buttons(ui, |ui| {
                ui.add(Button::primary("Done")).clicked() || entered(ui)
            })
        });
        Flow::closed_if(shown.inner || shown.dismissed)
    }
}

/// Draws one impact, and returns what was done about it in this frame.
fn entry(ui: &mut Ui, cx: &mut Context, impact: &Impact) -> Option<String> {
    let place = match impact
        .documents
        .first()
        .filter(|_| impact.documents.len() == 1)
    {
        Some(only) => only.to_string(),
        None => count(impact.documents.len(), "document"),
    };
    notice(ui, tone(impact), &format!("{impact}, in {place}."), |ui| {
        let ImpactKind::FieldVanished { field, heirs } = &impact.kind else {
            return None;
        };
        let mut offers = heirs.iter();
        let heir = offers.rfind(|heir| {
            ui.add(Button::new(&format!("Carry over to {heir}")))
                .clicked()
        })?;
        cx.run(FieldCarry {
            component: impact.component.to_string(),
            from: field.clone(),
            to: heir.clone(),
        })?;
        let (from, to) = (field.within(&impact.component), heir);
        Some(format!(
            "The values of {from} are now in {to}. Undo puts them back."
        ))
    })
}
