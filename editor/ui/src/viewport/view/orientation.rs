//! The axes in the corner of the 3D view: click one to look along it, or drag to orbit.

use egui::{Align2, Color32, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::{Camera, Side};
use crate::{
    theme::{font, space},
    viewport::sketch::colors,
    widgets::tooltip,
};

const RADIUS: f32 = 42.0;
const BALL: f32 = 8.5;

pub(crate) fn show(ui: &Ui, rect: Rect, camera: &mut Camera) {
    let center = rect.right_top() + vec2(-RADIUS - space::S, RADIUS + space::S);
    let area = Rect::from_center_size(center, Vec2::splat(RADIUS * 2.0));
    let id = ui.id().with("orientation");
    let disc = ui.interact(area, id, Sense::DRAG);
    disc.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Orientation"));
    camera.orbit(disc.drag_delta() * 2.0);
    let painter = ui.painter_at(rect);
    let lit = disc.contains_pointer() || disc.dragged();
    painter.circle_filled(
        center,
        RADIUS,
        Color32::from_black_alpha(if lit { 110 } else { 50 }),
    );

    let view_from_world = camera.lens(rect).rotation.inverse();
    let mut ends = Side::ALL.map(|side| (side, view_from_world * side.direction()));
    ends.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    for (side, seen) in ends {
        let at = center + vec2(seen.x, -seen.y) * (RADIUS - BALL - 3.0);
        let name = format!("{} view", side.name());
        let ball = Rect::from_center_size(at, Vec2::splat(BALL * 2.0));
        let response = ui.interact(ball, id.with(side.name()), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let response = tooltip(response, &name, None);
        if response.clicked() {
            // The far end of the axis that the camera is on lies hidden behind the near one.
            let again = camera.side() == Some(side);
            camera.look_from(if again { side.opposite() } else { side });
        }
        let back = colors().canvas;
        let color = back.lerp_to_gamma(colors().axes[side.axis()], 0.8 + 0.2 * seen.z);
        let letter = ["X", "Y", "Z"][side.axis()];
        let font = font::semibold(ui.ctx(), 10.5);
        if side.is_positive() {
            painter.line_segment([center, at], Stroke::new(2.0, color));
            painter.circle_filled(at, BALL, color);
            painter.text(at, Align2::CENTER_CENTER, letter, font, colors().backdrop);
        } else {
            painter.circle(
                at,
                BALL - 2.0,
                back.lerp_to_gamma(color, 0.3),
                Stroke::new(1.2, color),
            );
        }
        if response.hovered() {
            painter.circle_stroke(at, BALL, Stroke::new(1.5, Color32::WHITE));
        }
    }
}
