//! A label and its value editor, in the columns that all such rows share.

use egui::{
    Align, Color32, Id, Layout, Rect, Response, Sense, TextFormat, Ui, UiBuilder, WidgetInfo,
    WidgetType, text::LayoutJob, vec2,
};

use super::{IconButton, list_row::fold_button, paint};
use crate::theme::{font, icons, palette, size, space};

const LABEL_SHARE: f32 = 0.4;

/// What the slot at the right of a [`PropertyRow`] shows.
#[derive(Clone, Copy, Debug, Default)]
pub enum Mark<'a> {
    /// Nothing: the value is the default.
    #[default]
    None,
    /// A quiet button that resets a value which was set here.
    Set,
    /// A coloured bar and a button that reverts a value which hides an inherited one.
    Overridden,
    /// An icon that says where the value comes from, or what is wrong with it.
    Note {
        /// The icon.
        icon: &'a str,
        /// Its colour.
        color: Color32,
        /// Its tooltip and accessible name.
        text: &'a str,
    },
}

/// A label in the left 40%, a value editor, and a slot for the override mark and revert.
#[must_use = "call show"]
pub struct PropertyRow<'a> {
    label: &'a str,
    salt: Id,
    depth: usize,
    open: Option<bool>,
    tooltip: &'a str,
    footnote: &'a str,
    mark: Mark<'a>,
    sense: Sense,
}

/// What happened to a [`PropertyRow`].
#[non_exhaustive]
pub struct PropertyResponse<R> {
    /// What the value editor returned.
    pub inner: R,
    /// The label, for a context menu or a drag.
    pub label: Response,
    /// The whole row.
    pub rect: Rect,
    /// Whether the mark was clicked: to reset, to revert, or on a note.
    pub mark_clicked: bool,
    /// Whether a row that folds was clicked.
    pub toggled: bool,
}

impl<'a> PropertyRow<'a> {
    /// A row that reads `label`.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            salt: Id::new(label),
            depth: 0,
            open: None,
            tooltip: "",
            footnote: "",
            mark: Mark::None,
            sense: Sense::CLICK,
        }
    }

    /// Tells it from other rows of the same `Ui` that have the same label.
    pub fn id_salt(mut self, salt: impl std::hash::Hash + std::fmt::Debug) -> Self {
        self.salt = Id::new(salt);
        self
    }

    /// Indents the label.
    pub fn depth(mut self, depth: usize) -> Self {
        self.depth = depth;
        self
    }

    /// Gives it a fold arrow that is open or closed, or with `None` no arrow.
    pub fn fold(mut self, open: impl Into<Option<bool>>) -> Self {
        self.open = open.into();
        self
    }

    /// Explains the value under the pointer.
    pub fn tooltip(mut self, text: &'a str) -> Self {
        self.tooltip = text;
        self
    }

    /// Ends the tooltip with a fainter line, such as where the value comes from.
    pub fn footnote(mut self, text: &'a str) -> Self {
        self.footnote = text;
        self
    }

    /// Fills the slot at the right.
    pub fn mark(mut self, mark: Mark<'a>) -> Self {
        self.mark = mark;
        self
    }

    /// Lets the label be dragged.
    pub fn draggable(mut self) -> Self {
        self.sense = Sense::CLICK | Sense::DRAG;
        self
    }

    /// Draws the row. `editor` gets a left-to-right `Ui`, and the row grows if it needs more height.
    pub fn show<R>(self, ui: &mut Ui, editor: impl FnOnce(&mut Ui) -> R) -> PropertyResponse<R> {
        let id = ui.id().with(self.salt);
        let line = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), size::ROW));
        let mut rest = line;
        let label_rect = paint::take_left(&mut rest, (line.width() * LABEL_SHARE).round());
        let slot = paint::take_right(&mut rest, size::ROW).shrink(2.0);
        let (label, toggled) = self.draw_label(ui, id, label_rect);

        let inset = (size::ROW - size::FIELD) / 2.0;
        let builder = UiBuilder::new()
            .id(id.with("value"))
            .max_rect(
                rest.with_max_x(rest.right().max(rest.left()))
                    .shrink2(vec2(0.0, inset)),
            )
            .layout(Layout::left_to_right(Align::Min));
        let mut value_ui = ui.new_child(builder);
        value_ui.spacing_mut().item_spacing = vec2(space::XS, space::XS);
        value_ui.spacing_mut().interact_size.y = size::FIELD;
        let inner = editor(&mut value_ui);

        let rect = line.with_max_y(line.bottom().max(value_ui.min_rect().bottom() + inset));
        let mark_clicked = self.draw_mark(ui, id, rect, slot);
        ui.advance_cursor_after_rect(rect);
        PropertyResponse {
            inner,
            label,
            rect,
            mark_clicked,
            toggled,
        }
    }

    fn draw_label(&self, ui: &Ui, id: Id, mut rect: Rect) -> (Response, bool) {
        let palette = palette(ui);
        let mut label = ui.interact(rect, id, self.sense);
        // The editor carries the bare label, so that a search for it finds one node.
        label.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("{}:", self.label))
        });
        let indent = (self.depth as f32 * size::INDENT).min(rect.width() / 2.0);
        paint::take_left(&mut rect, space::XS + indent);
        let arrow = paint::take_left(&mut rect, space::L);
        let toggled = self.open.is_some_and(|open| {
            fold_button(ui, id, arrow, open, self.label).clicked() || label.clicked()
        });
        let color = match self.mark {
            Mark::Overridden => palette.text_strong,
            _ if label.hovered() => palette.text,
            _ => palette.text_weak,
        };
        paint::take_right(&mut rect, space::XS);
        let cut = fit_label(ui, rect, self.label, color);
        if cut || !self.tooltip.is_empty() || !self.footnote.is_empty() {
            label = label.on_hover_ui(|ui| {
                ui.set_max_width(ui.spacing().tooltip_width);
                ui.label(egui::RichText::new(self.label).font(font::strong(ui.ctx())));
                if !self.tooltip.is_empty() {
                    ui.label(self.tooltip);
                }
                if !self.footnote.is_empty() {
                    ui.weak(self.footnote);
                }
            });
        }
        (label, toggled)
    }

    fn draw_mark(&self, ui: &Ui, id: Id, row: Rect, slot: Rect) -> bool {
        let palette = palette(ui);
        let back = icons::ARROW_COUNTER_CLOCKWISE;
        let (icon, color, text) = match self.mark {
            Mark::None => return false,
            Mark::Set => (back, palette.text_faint, format!("Reset {}", self.label)),
            Mark::Overridden => {
                let bar = row.with_max_x(row.left() + 2.0).shrink2(vec2(0.0, 3.0));
                ui.painter().rect_filled(bar, 1, palette.overridden);
                (back, palette.overridden, format!("Revert {}", self.label))
            }
            Mark::Note { icon, color, text } => (icon, color, text.to_owned()),
        };
        // Tab goes from value to value, so the mark takes no focus.
        let response = ui.interact(slot, id.with("mark"), Sense::CLICK);
        IconButton::new(icon, &text)
            .small()
            .color(color)
            .decorate(ui, response)
            .clicked()
    }
}

/// Draws a label, smaller and on two lines if it needs them. Returns whether it is cut short even so.
fn fit_label(ui: &Ui, rect: Rect, label: &str, color: Color32) -> bool {
    if paint::width(ui, label, font::body()) <= rect.width() || rect.width() <= 0.0 {
        return paint::text(ui, rect, label, font::body(), color).elided;
    }
    let mut format = TextFormat::simple(font::small(), color);
    format.line_height = Some(font::small().size);
    let mut job = LayoutJob::single_section(label.to_owned(), format);
    (job.wrap.max_width, job.wrap.max_rows) = (rect.width(), 2);
    let galley = ui.painter().layout_job(job);
    let (at, cut) = (
        rect.left_center() - vec2(0.0, galley.size().y / 2.0 + 1.0),
        galley.elided,
    );
    ui.painter().galley(at, galley, color);
    cut
}
