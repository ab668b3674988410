//! The tab of a panel or a document.

use egui::{
    Color32, CornerRadius, Id, PointerButton, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};

use crate::{
    theme::{Tone, font, icons, palette, size, space},
    widgets::paint,
};

const WIDEST_TITLE: f32 = 160.0;

pub(super) struct Tab<'a> {
    pub icon: &'a str,
    pub icon_color: Option<Color32>,
    pub title: &'a str,
    pub active: bool,
    /// Whether keys go to it.
    pub focused: bool,
    pub faded: bool,
    pub badge: Option<(Tone, usize)>,
    /// For a document, whether it is unsaved. Its mark keeps a slot; a panel's cross takes the icon's.
    pub dirty: Option<bool>,
}

pub(super) struct TabResponse {
    pub response: Response,
    pub close: bool,
}

impl<'a> Tab<'a> {
    pub fn new(icon: &'a str, title: &'a str) -> Self {
        Self {
            icon,
            icon_color: None,
            title,
            active: false,
            focused: false,
            faded: false,
            badge: None,
            dirty: None,
        }
    }

    pub fn show(self, ui: &mut Ui, id: Id) -> TabResponse {
        let palette = palette(ui);
        let count = self.badge.map(|(tone, count)| (tone, count.to_string()));
        let title_width = paint::width(ui, self.title, font::body()).min(WIDEST_TITLE) + 1.0;
        let count_width = count.as_ref().map_or(0.0, |(_, count)| {
            paint::width(ui, count, font::small()) + space::XS + space::S
        });
        let mark_width = self.dirty.map_or(space::XS, |_| size::FIELD);
        let width = space::M + size::FIELD + title_width + count_width + mark_width;
        let (_, rect) = ui.allocate_space(vec2(width, size::HEADER));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            let unsaved = if self.dirty == Some(true) {
                ", unsaved"
            } else {
                ""
            };
            let label = format!("{} tab{unsaved}", self.title);
            WidgetInfo::selected(WidgetType::Button, true, self.active, label)
        });
        let hovered = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        self.paint_back(ui, rect, hovered);

        let color = match (self.faded, self.active || hovered) {
            (true, _) => palette.text_faint,
            (false, true) => palette.text_strong,
            (false, false) => palette.text_weak,
        };
        let mut rest = rect.shrink2(vec2(space::M / 2.0, 0.0));
        let icon_slot = paint::take_left(&mut rest, size::FIELD);
        let mark_slot = paint::take_right(&mut rest, mark_width);
        if let Some((tone, count)) = &count {
            let pill = paint::take_right(&mut rest, count_width - space::XS);
            let (pill, tint) = (pill.shrink2(vec2(0.0, 6.0)), palette.tone(*tone));
            ui.painter().rect_filled(pill, 8, tint.gamma_multiply(0.2));
            let words = pill.with_min_x(pill.left() + space::XS);
            paint::text(ui, words, count, font::small(), tint);
        }
        paint::text(ui, rest, self.title, font::body(), color);

        let is_document = self.dirty.is_some();
        let has_cross = match self.dirty {
            Some(dirty) => hovered || (self.active && !dirty),
            None => hovered && self.active,
        };
        if is_document || !has_cross {
            let tint = self.icon_color.unwrap_or(palette.text_weak);
            paint::icon(ui, icon_slot.center(), self.icon, size::ICON, tint);
        }
        let mut close = response.clicked_by(PointerButton::Middle);
        if has_cross {
            close |= self.cross(ui, id, if is_document { mark_slot } else { icon_slot });
        } else if self.dirty == Some(true) {
            ui.painter().circle_filled(mark_slot.center(), 3.5, color);
        }
        TabResponse { response, close }
    }

    fn paint_back(&self, ui: &Ui, rect: Rect, hovered: bool) {
        let palette = palette(ui);
        let corners = CornerRadius {
            nw: size::RADIUS,
            ne: size::RADIUS,
            ..CornerRadius::ZERO
        };
        if self.active {
            ui.painter().rect_filled(rect, corners, palette.surface);
        } else if hovered {
            ui.painter().rect_filled(rect, corners, palette.hovered);
        }
        if self.active && self.focused {
            let across = rect.x_range().shrink(f32::from(size::RADIUS) / 2.0);
            let line = Stroke::new(2.0, palette.accent);
            ui.painter().hline(across, rect.top() + 1.0, line);
        }
    }

    fn cross(&self, ui: &Ui, id: Id, slot: Rect) -> bool {
        let rect = Rect::from_center_size(slot.center(), Vec2::splat(size::ICON_LARGE));
        let label = format!("Close {}", self.title);
        let cross = ui.interact(rect, id.with("close"), Sense::CLICK);
        cross.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if cross.hovered() {
            paint::fill(ui, rect, palette(ui).pressed);
        }
        paint::icon(ui, rect.center(), icons::X, 12.0, palette(ui).text_weak);
        cross.on_hover_text(label).clicked()
    }
}
