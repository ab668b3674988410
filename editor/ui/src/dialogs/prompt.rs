//! A dialog that asks for one line of text.

use super::{Flow, Modal, entered};
use crate::{
    Context,
    theme::Tone,
    widgets::{Button, Dialog, TextInput, dialog_buttons, notice},
};

/// Asks for a name, and stays open with the reason until one is accepted.
pub struct Prompt {
    title: String,
    label: String,
    text: String,
    button: String,
    refusal: Option<String>,
    more: Box<dyn FnMut(&mut egui::Ui)>,
    accept: Box<dyn FnMut(&mut Context, &str) -> Result<(), String>>,
}

impl Prompt {
    /// A dialog whose field is called `label` and starts as `text`.
    pub fn new(
        title: impl Into<String>,
        label: impl Into<String>,
        text: impl Into<String>,
        button: impl Into<String>,
        accept: impl FnMut(&mut Context, &str) -> Result<(), String> + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            label: label.into(),
            text: text.into(),
            button: button.into(),
            refusal: None,
            more: Box::new(|_| ()),
            accept: Box::new(accept),
        }
    }

    /// Adds controls under the field.
    pub fn with(mut self, more: impl FnMut(&mut egui::Ui) + 'static) -> Self {
        self.more = Box::new(more);
        self
    }
}

impl Modal for Prompt {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let shown = Dialog::new(&self.title).show(ctx, |ui| {
            ui.weak(&self.label);
            let input = TextInput::new(&self.label, &mut self.text);
            let field = ui.add(input.invalid(self.refusal.is_some()).autofocus());
            if field.changed() {
                self.refusal = None;
            }
            (self.more)(ui);
            if let Some(refusal) = &self.refusal {
                notice(ui, Tone::Error, refusal, |_| ());
            }
            dialog_buttons(ui, |ui| {
                let empty = self.text.trim().is_empty().then_some("Type a name first");
                let button = Button::primary(&self.button).disabled_because(empty);
                let accepted = ui.add(button).clicked() || (empty.is_none() && entered(ui));
                (field, accepted, ui.add(Button::new("Cancel")).clicked())
            })
        });
        let (field, accepted, cancelled) = shown.inner;
        if accepted {
            self.refusal = (self.accept)(cx, self.text.trim()).err();
            if self.refusal.is_none() {
                return Flow::Closed;
            }
            field.request_focus();
        }
        Flow::closed_if(cancelled || shown.dismissed)
    }
}
