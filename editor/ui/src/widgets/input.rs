//! Text boxes that change a string as it is typed, for dialogs and filters.

use egui::{
    Align, Frame, Id, Layout, Rect, Response, Sense, TextEdit, Ui, UiBuilder, Widget, vec2,
};

use super::{IconButton, fields::field_fill, paint};
use crate::theme::{font, icons, palette, size, space};

/// Puts a frameless `edit` called `label` in `rect`.
pub(super) fn place_text(
    ui: &mut Ui,
    id: Id,
    label: &str,
    rect: Rect,
    edit: TextEdit<'_>,
) -> Response {
    let rect = rect.with_max_x(rect.right().max(rect.left()));
    let builder = UiBuilder::new()
        .max_rect(rect)
        .layout(Layout::left_to_right(Align::Center));
    let edit = edit
        .id(id)
        .frame(Frame::NONE)
        .desired_width(rect.width())
        .min_size(rect.size())
        .vertical_align(Align::Center);
    let response = ui.new_child(builder).add(edit);
    ui.ctx()
        .accesskit_node_builder(id, |node| node.set_label(label));
    response
}

/// Draws the box behind the text field `id`.
pub(super) fn text_box(ui: &Ui, id: Id, rect: Rect, invalid: bool) {
    let palette = palette(ui);
    let focused = ui.memory(|memory| memory.has_focus(id));
    let resting = field_fill(ui, ui.rect_contains_pointer(rect));
    paint::fill(ui, rect, if focused { palette.sunken } else { resting });
    if invalid || focused {
        paint::outline(
            ui,
            rect,
            if invalid {
                palette.error
            } else {
                palette.accent
            },
        );
    }
}

/// Selects all the text of the field `id`.
pub(super) fn select_all(ui: &Ui, id: Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::default(), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), id);
}

/// Gives the keyboard to `id` if it has just appeared, and returns whether it did.
fn focus_on_appearing(ui: &Ui, id: Id) -> bool {
    // Nothing in a popup can take the keyboard while it is first laid out unseen, nor for the one frame
    // in which egui still counts it as lying under the dialog that opened it.
    let covered = !ui.memory(|memory| memory.allows_interaction(ui.layer_id()));
    if ui.is_sizing_pass() || !ui.is_enabled() || covered {
        return false;
    }
    let (key, now) = (id.with("shown"), ui.ctx().cumulative_pass_nr());
    let last = ui.data(|data| data.get_temp::<u64>(key));
    ui.data_mut(|data| data.insert_temp(key, now));
    let appeared = last.is_none_or(|last| last + 1 < now);
    if appeared {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    appeared
}

/// One line of text that fills the available width.
///
/// It was confirmed if the response has `lost_focus` and Enter is pressed.
#[must_use = "add it to a Ui"]
pub struct TextInput<'a> {
    label: &'a str,
    text: &'a mut String,
    hint: &'a str,
    invalid: bool,
    autofocus: bool,
}

impl<'a> TextInput<'a> {
    /// A box called `label` that edits `text`.
    pub fn new(label: &'a str, text: &'a mut String) -> Self {
        Self {
            label,
            text,
            hint: "",
            invalid: false,
            autofocus: false,
        }
    }

    /// What it shows while it is empty.
    pub fn hint(mut self, hint: &'a str) -> Self {
        self.hint = hint;
        self
    }

    /// Outlines it as wrong.
    pub fn invalid(mut self, invalid: bool) -> Self {
        self.invalid = invalid;
        self
    }

    /// Takes the keyboard, with its text selected, when it appears.
    pub fn autofocus(mut self) -> Self {
        self.autofocus = true;
        self
    }
}

impl Widget for TextInput<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let id = ui.id().with(("input", self.label));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
        if self.autofocus && focus_on_appearing(ui, id) {
            select_all(ui, id, self.text);
        }
        text_box(ui, id, rect, self.invalid);
        let edit = TextEdit::singleline(self.text).hint_text(self.hint.to_owned());
        place_text(ui, id, self.label, rect.shrink2(vec2(space::S, 0.0)), edit)
    }
}

/// A filter box with a magnifier and a button that clears it. It fills the available width.
#[must_use = "add it to a Ui"]
pub struct SearchField<'a> {
    label: &'a str,
    text: &'a mut String,
    autofocus: bool,
}

impl<'a> SearchField<'a> {
    /// A box that edits `text`, and reads `label` while it is empty.
    pub fn new(label: &'a str, text: &'a mut String) -> Self {
        Self {
            label,
            text,
            autofocus: false,
        }
    }

    /// Takes the keyboard when it appears.
    pub fn autofocus(mut self) -> Self {
        self.autofocus = true;
        self
    }
}

impl Widget for SearchField<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let id = ui.id().with(("search", self.label));
        let (_, mut rest) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
        if self.autofocus {
            focus_on_appearing(ui, id);
        }
        text_box(ui, id, rest, false);
        let glass = paint::take_left(&mut rest, size::ROW + 2.0).center();
        paint::icon(
            ui,
            glass,
            icons::MAGNIFYING_GLASS,
            size::ICON,
            palette(ui).text_faint,
        );
        let slot = paint::take_right(&mut rest, size::ROW).shrink(2.0);

        // In a narrow box the first word says enough, and looks better than a hint cut short.
        let fits = paint::width(ui, self.label, font::body()) <= rest.width();
        let first_word = self.label.split(' ').next().filter(|_| !fits);
        let hint = first_word.unwrap_or(self.label).to_owned();
        let edit = TextEdit::singleline(self.text).hint_text(hint);
        let mut response = place_text(ui, id, self.label, rest, edit);
        if !self.text.is_empty() {
            let clear = ui.interact(slot, id.with("clear"), Sense::CLICK);
            let clear = IconButton::new(icons::X, "Clear the search")
                .small()
                .decorate(ui, clear);
            let escaped = response.lost_focus() && ui.input(|i| i.key_pressed(egui::Key::Escape));
            if clear.clicked() || escaped {
                self.text.clear();
                response.mark_changed();
            }
        }
        response
    }
}
