//! Stored data that the schema cannot read. It is shown as it stands, and goes only when asked to.

use dunlin_core::commands::ComponentRemove;
use dunlin_data::{
    Diagnostic, FieldPath, Step, Value,
    resolve::Node,
    schema::{Component, Schema},
    text,
};
use egui::{Frame, Label, RichText, Ui};

use super::target::{Entities, Target};
use crate::{
    Context,
    dialogs::Confirm,
    theme::{Tone, font, icons, palette, size, space},
    widgets::{Button, SectionHeader, notice},
    words::sentence,
};

/// A raw value is cut off after this many characters.
const LONGEST_RAW: usize = 2000;
/// A list can be wrong in every item.
const MOST_FAULTS: usize = 20;

/// An unknown field, or a value that does not fit its field.
pub(super) struct Fault {
    problem: Diagnostic,
    raw: String,
}

/// A component of an unknown type, or of a version that is newer than the code.
pub(super) struct Unreadable {
    name: String,
    reason: String,
    raw: String,
}

fn spelt(value: &Value) -> String {
    let line = value.to_string();
    let text = if line.len() <= 32 {
        line
    } else {
        text::pretty(value)
    };
    match text.char_indices().nth(LONGEST_RAW) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.trim_end().to_owned(),
    }
}

/// What a patch stores at `path`, or as near to it as the patch goes.
fn stored_at<'a>(patch: &'a Value, path: &FieldPath) -> &'a Value {
    let enter = |value: &'a Value, step: &Step| {
        let by_name = value
            .field(&step.text())
            .or_else(|| value.field(&format!("_{}", step.text())));
        by_name
            .or_else(|| value.items()?.get(step.index()?))
            .ok_or(value)
    };
    path.steps()
        .iter()
        .try_fold(patch, enter)
        .unwrap_or_else(|nearest| nearest)
}

/// Shows text from a file as code.
pub(super) fn raw_text(ui: &mut Ui, raw: &str) {
    let frame = Frame::new()
        .fill(palette(ui).sunken)
        .corner_radius(size::RADIUS)
        .inner_margin(6.0);
    frame.show(ui, |ui| {
        ui.take_available_width();
        ui.add(
            Label::new(RichText::new(raw).font(font::mono()))
                .wrap()
                .selectable(true),
        );
    });
}

impl Fault {
    pub fn all(schema: &Schema, component: &Component, patch: Option<&Value>) -> Vec<Self> {
        let Some(patch) = patch else {
            return Vec::new();
        };
        let problems = schema
            .check(component.ty(), patch)
            .into_iter()
            .take(MOST_FAULTS);
        problems
            .map(|problem| Self {
                raw: spelt(stored_at(patch, &problem.field)),
                problem: problem.within(component.name()),
            })
            .collect()
    }

    /// Draws it, with a button that removes the value unless that is `read_only`.
    pub fn show(&self, ui: &mut Ui, cx: &mut Context, target: &Target, read_only: bool) {
        ui.add_space(space::XS);
        let path = &self.problem.place.field;
        let label = if path.is_empty() {
            "Remove the value".to_owned()
        } else {
            format!("Remove {path}")
        };
        let remove = notice(ui, Tone::of(&self.problem), &self.problem.message, |ui| {
            raw_text(ui, &self.raw);
            !read_only && ui.add(Button::new(&label).small()).clicked()
        });
        if remove {
            let result = target.revert(&mut cx.session, path);
            cx.report(result);
        }
    }
}

impl Unreadable {
    pub fn all(node: &Node<'_>) -> Vec<Self> {
        let read = |unknown: dunlin_data::resolve::Unknown<'_>| Self {
            name: unknown.name.to_string(),
            reason: sentence(&unknown.reason.message),
            raw: spelt(unknown.value),
        };
        node.unknown().into_iter().map(read).collect()
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Context, entities: &Entities) {
        let header = SectionHeader::new(&self.name)
            .icon(icons::WARNING)
            .icon_color(palette(ui).error);
        let open = header.detail("cannot be read").show(ui);
        ui.add_space(space::XS);
        if !open {
            return;
        }
        let label = format!("Remove {}…", self.name);
        let remove = notice(ui, Tone::Error, &self.reason, |ui| {
            raw_text(ui, &self.raw);
            ui.add(Button::new(&label).small()).clicked()
        });
        ui.add_space(space::S);
        if remove {
            let command = ComponentRemove {
                document: entities.document.clone(),
                entities: entities.ids.to_vec(),
                component: self.name.clone(),
            };
            let text = format!(
                "The values of {} are kept so that they work again when its code is back. Removing them gives that up.",
                self.name
            );
            let confirm = Confirm::new("Remove the data?", text, "Remove", move |cx| {
                cx.run(command);
            });
            cx.dialog(confirm.danger());
        }
    }
}
