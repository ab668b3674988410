//! Text that is being typed over a value, and is kept apart from it until it is entered.

use egui::{Id, Key, Modifiers, Rect, Response, TextEdit, Ui, vec2};

use super::PADDING;
use crate::widgets::input::{place_text, select_all, text_box};

#[derive(Clone)]
struct Draft {
    text: String,
    /// Typing the same value again counts, since it pins a value that was inherited.
    touched: bool,
    refused: bool,
    pass: u64,
}

/// How typing stands after a frame.
pub(crate) enum Typed {
    Open,
    /// The user typed this, then pressed Enter or went elsewhere.
    Entered(String),
    /// The user pressed Escape, or left without typing.
    Left,
}

/// The draft of one field.
pub(crate) struct Typing<'a> {
    id: Id,
    label: &'a str,
}

impl<'a> Typing<'a> {
    pub(crate) fn new(id: Id, label: &'a str) -> Self {
        Self { id, label }
    }

    /// A draft outlives its field when the selection changes, and must not come back with it.
    fn draft(&self, ui: &Ui) -> Option<Draft> {
        let pass = ui.ctx().cumulative_pass_nr();
        ui.data(|data| data.get_temp::<Draft>(self.id))
            .filter(|draft| draft.pass + 1 >= pass)
    }

    fn keep(&self, ui: &Ui, mut draft: Draft) {
        draft.pass = ui.ctx().cumulative_pass_nr();
        ui.data_mut(|data| data.insert_temp(self.id, draft));
    }

    fn has_focus(&self, ui: &Ui) -> bool {
        ui.memory(|memory| memory.has_focus(self.id))
    }

    pub(crate) fn is_active(&self, ui: &Ui) -> bool {
        self.has_focus(ui) || self.draft(ui).is_some()
    }

    pub(crate) fn start(&self, ui: &Ui) {
        ui.memory_mut(|memory| memory.request_focus(self.id));
        ui.ctx().request_repaint();
    }

    /// Hands `text` back to be corrected.
    pub(crate) fn refuse(&self, ui: &Ui, text: String) {
        self.keep(
            ui,
            Draft {
                text,
                touched: true,
                refused: true,
                pass: 0,
            },
        );
        self.start(ui);
    }

    /// Shows one line in `rect`, which starts as `initial`, all selected.
    pub(crate) fn show(
        &self,
        ui: &mut Ui,
        rect: Rect,
        initial: impl FnOnce() -> String,
    ) -> (Response, Typed) {
        let initial = |ui: &Ui| {
            let text = initial();
            select_all(ui, self.id, &text);
            text
        };
        self.run(ui, initial, |ui, text, refused| {
            text_box(ui, self.id, rect, refused);
            let inner = rect.shrink2(vec2(PADDING - 2.0, 0.0));
            place_text(ui, self.id, self.label, inner, TextEdit::singleline(text))
        })
    }

    /// Keeps the draft of the text box that `add` draws from the text and whether it was refused.
    pub(crate) fn run(
        &self,
        ui: &mut Ui,
        initial: impl FnOnce(&Ui) -> String,
        add: impl FnOnce(&mut Ui, &mut String, bool) -> Response,
    ) -> (Response, Typed) {
        let kept = self.draft(ui);
        let was_open = kept.is_some() || self.has_focus(ui);
        let mut draft = kept.unwrap_or_else(|| Draft {
            text: initial(ui),
            touched: false,
            refused: false,
            pass: 0,
        });
        let response = add(ui, &mut draft.text, draft.refused);
        if response.changed() {
            (draft.touched, draft.refused) = (true, false);
        }
        if self.has_focus(ui) {
            self.keep(ui, draft);
            return (response, Typed::Open);
        }
        ui.data_mut(|data| data.remove::<Draft>(self.id));
        let escaped = was_open && ui.input_mut(|i| i.consume_key(Modifiers::NONE, Key::Escape));
        let entered = draft.touched && !escaped;
        (
            response,
            if entered {
                Typed::Entered(draft.text)
            } else {
                Typed::Left
            },
        )
    }
}
