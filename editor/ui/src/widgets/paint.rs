//! Strokes that the widgets share, for panels that draw something of their own in the same hand.

use std::sync::Arc;

use egui::{
    Align2, Color32, FontId, Galley, Pos2, Rect, Response, Stroke, StrokeKind, TextureId, Ui, pos2,
    text::{LayoutJob, TextWrapping},
};

use crate::theme::{font, icons, palette, size};

/// Draws an icon centred on `center`.
pub fn icon(ui: &Ui, center: Pos2, icon: &str, size: f32, color: Color32) {
    let font = font::icon(ui.ctx(), size);
    // The icons are drawn a little above the middle of their line.
    let center = center + egui::vec2(0.0, size / 16.0);
    ui.painter()
        .text(center, Align2::CENTER_CENTER, icon, font, color);
}

/// Lays `text` out on one line, ending in an ellipsis if it is wider than `width`.
pub fn line(ui: &Ui, text: &str, font: FontId, color: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// Draws one line of text at the left of `rect`, cut to fit, and returns its layout.
pub fn text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> Arc<Galley> {
    let galley = line(ui, text, font, color, rect.width());
    if rect.width() > 0.0 {
        let at = pos2(rect.left(), rect.center().y - galley.size().y / 2.0);
        ui.painter().galley(at, Arc::clone(&galley), color);
    }
    galley
}

/// The width of `text` on one line.
pub fn width(ui: &Ui, text: &str, font: FontId) -> f32 {
    line(ui, text, font, Color32::PLACEHOLDER, f32::INFINITY)
        .size()
        .x
        .ceil()
}

/// Fills `rect` with the corners of a control.
pub fn fill(ui: &Ui, rect: Rect, color: Color32) {
    ui.painter().rect_filled(rect, size::RADIUS, color);
}

/// Outlines `rect` on its inside, with the corners of a control.
pub fn outline(ui: &Ui, rect: Rect, color: Color32) {
    let stroke = Stroke::new(1.0, color);
    ui.painter()
        .rect_stroke(rect, size::RADIUS, stroke, StrokeKind::Inside);
}

/// Outlines the control that has the keyboard.
pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        outline(ui, response.rect, palette(ui).accent_text);
    }
}

/// Marks `rect` as the place where what is being dragged would land.
pub fn drop_target(ui: &Ui, rect: Rect) {
    let color = palette(ui).accent_text;
    fill(ui, rect, color.gamma_multiply(0.15));
    outline(ui, rect, color);
}

/// Draws the arrow of something that folds.
pub fn fold_arrow(ui: &Ui, center: Pos2, open: bool, hovered: bool) {
    let palette = palette(ui);
    let color = if hovered {
        palette.text_strong
    } else {
        palette.text_weak
    };
    let arrow = if open {
        icons::CARET_DOWN
    } else {
        icons::CARET_RIGHT
    };
    icon(ui, center, arrow, 11.0, color);
}

/// Draws a texture as large as fits in `rect` without stretching it.
pub fn thumbnail(ui: &Ui, rect: Rect, texture: TextureId) {
    let pixels = ui
        .ctx()
        .tex_manager()
        .read()
        .meta(texture)
        .map(|meta| meta.size);
    let shape = pixels.map_or(rect.size(), |[x, y]| egui::vec2(x as f32, y as f32));
    let fitted = Rect::from_center_size(rect.center(), shape * (rect.size() / shape).min_elem());
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    ui.painter().image(texture, fitted, whole, Color32::WHITE);
}

/// Cuts `width` off the left of `rect` and returns that piece.
pub fn take_left(rect: &mut Rect, width: f32) -> Rect {
    let piece = rect.with_max_x(rect.left() + width);
    rect.min.x += width;
    piece
}

/// Cuts `width` off the right of `rect` and returns that piece.
pub fn take_right(rect: &mut Rect, width: f32) -> Rect {
    let piece = rect.with_min_x(rect.right() - width);
    rect.max.x -= width;
    piece
}
