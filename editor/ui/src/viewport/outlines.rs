//! The outlines of what is selected or under the pointer.

use dunlin_data::EntityId;
use egui::{Color32, Stroke};

use super::{MarkerKind, Sketch, Stage, colors, interface, reach, tools::shape};

/// Of a larger selection only the newest entities are outlined, so that a frame's work has a limit.
const MOST: usize = 500;

pub(super) fn paint(stage: &mut Stage<'_>, sketch: &Sketch<'_>, hovered: Option<&EntityId>) {
    let selection = stage.cx.documents.selection();
    let selected: Vec<EntityId> = selection.iter().rev().take(MOST).cloned().collect();
    let cameras = stage.markers.iter().filter(|marker| {
        matches!(marker.kind, MarkerKind::Camera2d | MarkerKind::Camera3d)
            && !selection.contains(&marker.entity)
    });
    for camera in cameras {
        reach::outline(
            stage,
            sketch,
            &camera.entity,
            Stroke::new(1.0, colors().property.gamma_multiply(0.55)),
        );
    }
    if let Some(hovered) = hovered.filter(|id| !selection.contains(id)) {
        entity(
            stage,
            sketch,
            hovered,
            Stroke::new(1.0, colors().text_strong.gamma_multiply(0.75)),
        );
    }
    for id in selected.iter().rev() {
        let stroke = Stroke::new(1.5, colors().outline);
        entity(stage, sketch, id, stroke);
        reach::outline(
            stage,
            sketch,
            id,
            Stroke::new(1.0, stroke.color.gamma_multiply(0.8)),
        );
    }
}

/// Outlines what an entity and everything under it draw.
pub(super) fn entity(stage: &mut Stage<'_>, sketch: &Sketch<'_>, id: &EntityId, stroke: Stroke) {
    if interface::outline(stage, sketch, id, stroke) || shape::outline(stage, sketch, id, stroke) {
        return;
    }
    let Some(bounds) = stage.backend.bounds(id) else {
        return;
    };
    let world_from_local = stage.world_from_local(id);
    if stage.lens.is_flat() {
        let rim = Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(70));
        sketch.outline(&world_from_local, &bounds, rim);
        sketch.outline(&world_from_local, &bounds, stroke);
        return;
    }
    // Whole edges at full strength would cross what they enclose, so only the corners have it.
    sketch.outline(
        &world_from_local,
        &bounds,
        (1.0, stroke.color.gamma_multiply(0.3)),
    );
    let corners = bounds
        .corners()
        .map(|corner| world_from_local.transform_point3(corner));
    for (at, corner) in corners.iter().enumerate() {
        for bit in [1, 2, 4] {
            sketch.line(*corner, corner.lerp(corners[at ^ bit], 0.2), stroke);
        }
    }
}
