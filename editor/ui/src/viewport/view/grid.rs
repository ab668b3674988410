//! The 2D grid. The one in 3D has to pass behind things, so the backend draws it.

use egui::{Align2, Color32, Painter, Stroke, emath::GuiRounding, pos2, vec2};

use super::Lens;
use crate::{theme::font, viewport::sketch::colors};

/// Cells are never drawn smaller than this many points.
const SMALLEST_CELL: f32 = 12.0;
/// Every so many lines is stronger, and has its coordinate beside it.
const STRONG: i64 = 8;

/// Draws lines at multiples of `step`, leaving out more of them as the view widens.
pub(crate) fn paint(painter: &Painter, lens: &Lens, step: f32) {
    let point = lens.point_size(lens.eye);
    let cell = step * (SMALLEST_CELL * point / step).log2().ceil().max(0.0).exp2();
    if !cell.is_normal() {
        return;
    }
    let rect = lens.rect;
    let pixels = painter.pixels_per_point();
    let (low, high) = (
        lens.unproject(rect.left_bottom()),
        lens.unproject(rect.right_top()),
    );
    // The faint lines fade out as they close up, so that none vanishes at a stroke.
    let faint = egui::remap_clamp(cell / point, SMALLEST_CELL..=SMALLEST_CELL * 3.0, 0.3..=1.0);
    let strong = if cell / point > 64.0 { 1 } else { STRONG };
    for axis in 0..2 {
        let first = (low[axis] / cell).floor() as i64;
        let last = ((high[axis] / cell).ceil() as i64).min(first.saturating_add(1024));
        for index in first..=last {
            let value = index as f32 * cell;
            let offset = (value - lens.eye[axis]) / point;
            let color = match index {
                0 => colors().axes[1 - axis].gamma_multiply(0.6),
                _ if index % STRONG == 0 => Color32::from_gray(160).gamma_multiply(0.22),
                _ => Color32::from_gray(160).gamma_multiply(0.1 * faint),
            };
            let stroke = Stroke::new(1.0 / pixels.min(1.0), color);
            let label_at = if axis == 0 {
                let x = (rect.center().x + offset).round_to_pixel_center(pixels);
                painter.vline(x, rect.y_range(), stroke);
                pos2(x + 4.0, rect.bottom() - 4.0)
            } else {
                let y = (rect.center().y - offset).round_to_pixel_center(pixels);
                painter.hline(rect.x_range(), y, stroke);
                pos2(rect.left() + 4.0, y - 2.0)
            };
            let in_corner = label_at.distance(rect.left_bottom()) < 40.0;
            if index % strong == 0 && !in_corner {
                // A plate keeps the number readable over any art.
                let number =
                    painter.layout_no_wrap(value.to_string(), font::small(), colors().text);
                let place = Align2::LEFT_BOTTOM.anchor_size(label_at, number.size());
                let plate = place.expand2(vec2(2.0, 0.0));
                if rect.contains_rect(plate) {
                    painter.rect_filled(plate, 2, Color32::from_black_alpha(90));
                    painter.galley(place.min, number, colors().text);
                }
            }
        }
    }
}
