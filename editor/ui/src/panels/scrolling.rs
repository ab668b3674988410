//! Moving a list that draws only its visible rows.

use std::ops::Range;

use egui::{DragAndDrop, Rect, Ui, vec2};

use crate::theme::size;

/// Scrolls as little as brings row `index` into sight. Call it before drawing the rows in `drawn`.
pub(crate) fn keep_in_sight(ui: &Ui, drawn: &Range<usize>, index: Option<usize>, height: f32) {
    if let Some(index) = index {
        let down = (index as f32 - drawn.start as f32) * height;
        let row = Rect::from_min_size(ui.cursor().min + vec2(0.0, down), vec2(1.0, height));
        ui.scroll_to_rect(row, None);
        ui.ctx().request_repaint();
    }
}

/// Scrolls while something is dragged along the top or bottom edge.
pub(crate) fn follow_drag(ui: &Ui) {
    let (area, ctx) = (ui.clip_rect(), ui.ctx());
    let pointer = ctx.pointer_latest_pos().filter(|at| area.contains(*at));
    let Some(pointer) = pointer.filter(|_| DragAndDrop::has_any_payload(ctx)) else {
        return;
    };
    let edge = size::ROW / 2.0;
    let push =
        (area.top() + edge - pointer.y).max(0.0) - (pointer.y - area.bottom() + edge).max(0.0);
    if push != 0.0 {
        let seconds = ui.input(|input| input.stable_dt).min(0.1);
        ui.scroll_with_delta(vec2(0.0, push * 50.0 * seconds));
        ctx.request_repaint();
    }
}
