//! Runs the actions of an extension's controls.

use dunlin_core::extensions::{
    fill,
    message::{Action, Widget},
};
use dunlin_data::EntityId;
use egui::Ui;
use serde_json::Value as Json;

use crate::{
    Context,
    widgets::{Button, Edit},
};

/// The extension whose controls are being shown.
pub(super) struct Owner<'a> {
    pub cx: &'a mut Context,
    pub extension: &'a str,
}

/// Says that the gesture that is open is the scrub of an extension's field.
struct Scrubbing;

impl Owner<'_> {
    /// Runs an action, and says whether it succeeded.
    pub fn run(&mut self, action: &Action, value: &Json) -> bool {
        let outcome = self.cx.session.run_action(self.extension, action, value);
        self.cx.report(outcome).is_some()
    }

    /// Runs the action of a button or an item, and selects the entities that it says it has made.
    pub fn press(&mut self, action: &Action) {
        let cx = &mut *self.cx;
        let outcome = cx.session.run_action(self.extension, action, &Json::Null);
        let (Some(result), Some(view)) = (cx.report(outcome), cx.view()) else {
            return;
        };
        let named = result["ids"].as_array().into_iter().flatten();
        let made: Vec<EntityId> = (named.chain([&result["id"]]))
            .filter_map(|id| view.canonical(&id.as_str()?.parse().ok()?))
            .collect();
        if !made.is_empty() {
            cx.documents.select().set(made);
        }
    }

    /// Carries out one step of an edit of a field, so that a whole scrub is one undo step.
    pub fn edit(&mut self, title: &str, action: &Action, edit: Option<Edit<Json>>) {
        match edit {
            Some(Edit::Changing(value)) => {
                if self.cx.session.begin_gesture(title) {
                    self.cx.stash.insert(Scrubbing);
                }
                self.run(action, &value);
            }
            Some(Edit::Committed(value)) => {
                self.run(action, &value);
                end_scrub(self.cx);
            }
            Some(Edit::Cancelled) if self.cx.stash.take::<Scrubbing>().is_some() => {
                self.cx.session.cancel_gesture();
                self.cx.egui.request_repaint();
            }
            _ => {}
        }
    }
}

/// Commits the scrub that is open, if one is.
pub(super) fn end_scrub(cx: &mut Context) {
    if cx.stash.take::<Scrubbing>().is_some() {
        let committed = cx.session.commit_gesture();
        cx.report(committed);
    }
}

/// Why an action cannot run now.
pub(super) fn refusal(cx: &Context, action: &Action) -> Option<String> {
    let context = cx.session.extensions().context();
    // Only a missing document can be in the way, and filling in a large selection is not cheap.
    let filled = context
        .document
        .is_none()
        .then(|| fill(action, context, &Json::Null))?;
    filled.err().map(|error| error.message)
}

pub(super) fn button(
    ui: &mut Ui,
    owner: &mut Owner<'_>,
    widget: &Widget,
    label: &str,
    action: &Action,
) {
    let own_reason = (!widget.disabled.is_empty()).then(|| widget.disabled.clone());
    let reason = own_reason.or_else(|| refusal(owner.cx, action));
    let mut button = Button::new(label).disabled_because(reason.as_deref());
    if !widget.tooltip.is_empty() {
        button = button.tooltip(&widget.tooltip);
    }
    if ui.add(button).clicked() {
        owner.press(action);
    }
}
