//! On, off, or some of each.

use egui::{Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::{Edit, Edited, field_fill};
use crate::{
    theme::{font, palette, size, space},
    widgets::paint,
};

const SIDE: f32 = 16.0;

/// An editor for a truth value.
#[must_use = "call show"]
pub struct Checkbox<'a> {
    label: &'a str,
    value: bool,
    mixed: bool,
    with_text: bool,
}

impl<'a> Checkbox<'a> {
    /// A box called `label` that shows `value`.
    pub fn new(label: &'a str, value: bool) -> Self {
        Self {
            label,
            value,
            mixed: false,
            with_text: false,
        }
    }

    /// Shows a dash, because the things being edited disagree. A click turns them all on.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// Writes the label beside the box, for use outside a property row.
    pub fn with_text(mut self) -> Self {
        self.with_text = true;
        self
    }

    /// Draws the box.
    pub fn show(self, ui: &mut Ui) -> Edited<bool> {
        let palette = palette(ui);
        let words = if self.with_text {
            paint::width(ui, self.label, font::body()) + space::S
        } else {
            0.0
        };
        let (_, rect) = ui.allocate_space(vec2(SIDE + words, size::FIELD));
        let response = ui.interact(rect, ui.id().with(("checkbox", self.label)), Sense::click());
        response.widget_info(|| WidgetInfo {
            selected: (!self.mixed).then_some(self.value),
            ..WidgetInfo::labeled(WidgetType::Checkbox, ui.is_enabled(), self.label)
        });

        let center = rect.left_center() + vec2(SIDE / 2.0, 0.0);
        let square = Rect::from_center_size(center, Vec2::splat(SIDE));
        if self.value || self.mixed {
            paint::fill(
                ui,
                square,
                if response.hovered() {
                    palette.accent_hovered
                } else {
                    palette.accent
                },
            );
            let tick: &[Vec2] = if self.mixed {
                &[vec2(-4.0, 0.0), vec2(4.0, 0.0)]
            } else {
                &[vec2(-4.0, 0.0), vec2(-1.2, 3.0), vec2(4.0, -3.0)]
            };
            let points = tick.iter().map(|offset| center + *offset).collect();
            ui.painter()
                .line(points, Stroke::new(1.6, palette.on_accent));
        } else {
            paint::fill(ui, square, field_fill(ui, response.hovered()));
            paint::outline(ui, square, palette.border_strong);
        }
        if response.has_focus() {
            paint::outline(ui, square.expand(2.0), palette.accent_text);
        }
        if self.with_text {
            let words = rect.with_min_x(square.right() + space::S);
            paint::text(ui, words, self.label, font::body(), palette.text);
        }
        let edit = response
            .clicked()
            .then_some(Edit::Committed(self.mixed || !self.value));
        Edited { response, edit }
    }
}
