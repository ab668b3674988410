//! A question with one way forward.

use super::{Flow, Modal, entered, list};
use crate::{
    Context,
    widgets::{Button, Dialog, dialog_buttons},
};

/// Asks before something is done.
pub struct Confirm {
    title: String,
    text: String,
    details: Vec<String>,
    button: String,
    danger: bool,
    accept: Option<Box<dyn FnOnce(&mut Context)>>,
}

impl Confirm {
    /// A dialog that says `text`, and runs `accept` if `button` is pressed.
    pub fn new(
        title: impl Into<String>,
        text: impl Into<String>,
        button: impl Into<String>,
        accept: impl FnOnce(&mut Context) + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
            details: Vec::new(),
            button: button.into(),
            danger: false,
            accept: Some(Box::new(accept)),
        }
    }

    /// Lists what is concerned, under the text.
    pub fn details(mut self, lines: Vec<String>) -> Self {
        self.details = lines;
        self
    }

    /// Marks the button as one that destroys something. Enter then does not press it.
    pub fn danger(mut self) -> Self {
        self.danger = true;
        self
    }
}

impl Modal for Confirm {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let shown = Dialog::new(&self.title).width(440.0).show(ctx, |ui| {
            ui.label(&self.text);
            if !self.details.is_empty() {
                list(ui, &self.details, String::clone);
            }
            dialog_buttons(ui, |ui| {
                let accepted = if self.danger {
                    ui.add(Button::danger(&self.button)).clicked()
                } else {
                    ui.add(Button::primary(&self.button)).clicked() || entered(ui)
                };
                (accepted, ui.add(Button::new("Cancel")).clicked())
            })
        });
        let (accepted, cancelled) = shown.inner;
        if accepted && let Some(accept) = self.accept.take() {
            accept(cx);
        }
        Flow::closed_if(accepted || cancelled || shown.dismissed)
    }
}
