//! What the selected camera sees, in a corner of the viewport.

use egui::{
    Color32, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::{Stage, colors, dimension::component};
use crate::{
    theme::{font, size, space},
    widgets::paint,
};

pub(super) fn show(ui: &Ui, stage: &mut Stage<'_>) -> Option<()> {
    let selection = stage.cx.documents.selection();
    let id = selection
        .primary()
        .filter(|_| stage.cx.switches().preview)?
        .clone();
    let node = stage.view()?.node(&id)?;
    component(&node, "Camera2d").or_else(|| component(&node, "Camera3d"))?;
    let name = node.name().to_owned();

    let window = &stage.cx.session.project().settings().window;
    let shape = vec2(window.width.max(1) as f32, window.height.max(1) as f32);
    let room = (stage.lens.rect.size() * 0.35).min(vec2(400.0, 300.0));
    let pixels = (shape * (room / shape).min_elem() * ui.pixels_per_point()).round();
    let texture = (pixels.min_elem() >= 24.0).then(|| {
        stage
            .backend
            .preview(&id, [pixels.x as u32, pixels.y as u32])
    })??;

    let corner = (stage.lens.rect.right_bottom() - egui::Vec2::splat(space::M)).round();
    let picture = Rect::from_min_max(corner - pixels / ui.pixels_per_point(), corner);
    let card = picture.with_min_y(picture.top() - size::FIELD);
    ui.interact(card, ui.id().with("preview"), Sense::CLICK)
        .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Camera preview"));
    let edge = Stroke::new(1.0, colors().border_strong);
    ui.painter()
        .rect(card, 2.0, colors().surface, edge, StrokeKind::Outside);
    let title = card.with_max_y(picture.top()).shrink2(vec2(space::S, 0.0));
    paint::text(ui, title, &name, font::small(), colors().text);
    ui.painter().image(
        texture,
        picture,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    Some(())
}
