//! Text of one line or several, which is committed as a whole.

use egui::{Frame, Key, KeyboardShortcut, Margin, Modifiers, Response, Shape, TextEdit, Ui, vec2};

use super::{
    Edit, Edited, MIXED, PADDING, allocate, field_fill,
    typing::{Typed, Typing},
};
use crate::{
    theme::{font, palette, size},
    widgets::{
        input::{place_text, text_box},
        paint,
    },
};

/// An editor for a string. Enter or leaving it commits, and Escape keeps the old text.
#[must_use = "call show"]
pub struct TextField<'a> {
    label: &'a str,
    value: &'a str,
    hint: &'a str,
    mixed: bool,
    multiline: bool,
    monospace: bool,
}

impl<'a> TextField<'a> {
    /// A field called `label` that shows `value`.
    pub fn new(label: &'a str, value: &'a str) -> Self {
        Self {
            label,
            value,
            hint: "",
            mixed: false,
            multiline: false,
            monospace: false,
        }
    }

    /// What it shows while it is empty.
    pub fn hint(mut self, hint: &'a str) -> Self {
        self.hint = hint;
        self
    }

    /// Shows a dash, because the things being edited disagree.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// Lets Enter start a new line. Ctrl+Enter then commits.
    pub fn multiline(mut self, multiline: bool) -> Self {
        self.multiline = multiline;
        self
    }

    /// Shows it as code.
    pub fn monospace(mut self) -> Self {
        self.monospace = true;
        self
    }

    /// Draws the field.
    pub fn show(self, ui: &mut Ui) -> Edited<String> {
        let id = ui.id().with(("text", self.label));
        let (value, hint) = if self.mixed {
            ("", MIXED)
        } else {
            (self.value, self.hint)
        };
        let font = if self.monospace {
            font::mono()
        } else {
            font::body()
        };
        let add = |ui: &mut Ui, text: &mut String, _| {
            if self.multiline {
                return self.lines(
                    ui,
                    id,
                    TextEdit::multiline(text)
                        .font(font)
                        .hint_text(hint.to_owned()),
                );
            }
            let rect = allocate(ui, None);
            text_box(ui, id, rect, false);
            let edit = TextEdit::singleline(text)
                .font(font)
                .hint_text(hint.to_owned());
            place_text(ui, id, self.label, rect.shrink2(vec2(PADDING, 0.0)), edit)
        };
        let (response, typed) = Typing::new(id, self.label).run(ui, |_| value.to_owned(), add);
        let edit = match typed {
            Typed::Entered(text) => Some(Edit::Committed(text)),
            Typed::Open | Typed::Left => None,
        };
        Edited { response, edit }
    }

    fn lines(&self, ui: &mut Ui, id: egui::Id, edit: TextEdit<'_>) -> Response {
        let focused = ui.memory(|memory| memory.has_focus(id));
        let confirm = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
        let confirmed = focused && ui.input_mut(|input| input.consume_shortcut(&confirm));
        let background = ui.painter().add(Shape::Noop);
        let edit = edit
            .id(id)
            .frame(Frame::new().inner_margin(Margin::symmetric(PADDING as i8, 3)))
            .desired_rows(3)
            .desired_width(f32::INFINITY);
        let response = ui.add(edit);
        ui.ctx()
            .accesskit_node_builder(id, |node| node.set_label(self.label));
        let fill = if focused {
            palette(ui).sunken
        } else {
            field_fill(ui, response.hovered())
        };
        ui.painter().set(
            background,
            Shape::rect_filled(response.rect, size::RADIUS, fill),
        );
        if focused {
            paint::outline(ui, response.rect, palette(ui).accent);
        }
        if confirmed {
            response.surrender_focus();
        }
        response
    }
}
