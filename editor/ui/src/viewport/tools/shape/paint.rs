//! The lines and words on a shape.

use dunlin_core::shapes::{EdgeId, Problem};
use dunlin_data::EntityId;
use egui::{Align2, Color32, Rect, Stroke, vec2};
use glam::{Vec2, Vec3};

use super::{Picked, Placed};
use crate::{
    viewport::{Sketch, Stage, colors, geometry::round_to},
    words::sentence,
};

/// How many points apart the arrows on a one-way edge are.
const ARROW_SPACING: f32 = 28.0;
/// More lengths than this would hide the shape.
const MOST_LENGTHS: usize = 12;
const MOST_FAULTS: usize = 32;

/// Outlines an entity's shape in the 2D view. Returns whether it has one.
pub(crate) fn outline(
    stage: &Stage<'_>,
    sketch: &Sketch<'_>,
    id: &EntityId,
    stroke: Stroke,
) -> bool {
    let placed = stage
        .view()
        .filter(|_| stage.lens.is_flat())
        .and_then(|view| Placed::of(view, id));
    for stroke in [
        Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(70)),
        stroke,
    ] {
        placed
            .iter()
            .for_each(|placed| rings(sketch, placed, stroke));
    }
    placed.is_some()
}

pub(crate) fn rings(sketch: &Sketch<'_>, placed: &Placed, stroke: Stroke) {
    for (_, ring) in placed.shape.polygon.rings() {
        ring_of(sketch, placed, ring, stroke);
    }
}

fn ring_of(sketch: &Sketch<'_>, placed: &Placed, ring: &[Vec2], stroke: Stroke) {
    let points = || ring.iter().filter(|point| point.is_finite());
    sketch.path(
        points()
            .chain(points().take(1))
            .map(|point| placed.world(*point)),
        stroke,
    );
}

/// Marks the edges that are not plain, and the faults. With `words`, it also names them.
pub(crate) fn marks(
    stage: &Stage<'_>,
    sketch: &Sketch<'_>,
    placed: &Placed,
    problems: &[Problem],
    words: bool,
) {
    let edges = (!placed.shape.edges.is_empty())
        .then(|| placed.shape.polygon.edges())
        .into_iter()
        .flatten();
    for (edge, data) in edges.filter_map(|edge| Some((edge, placed.shape.edge(edge.id)?))) {
        let (from, to) = (placed.world(edge.start), placed.world(edge.end));
        let Some([a, b]) = stage.lens.project_line(from, to) else {
            continue;
        };
        let facing = placed.facing(edge.normal);
        let (out, along) = (vec2(facing.x, -facing.y), (b - a).normalized());
        if let Some(surface) = &data.surface {
            sketch
                .painter()
                .line_segment([a - out * 3.0, b - out * 3.0], (4.0, colors().prefab));
            let tree = stage.cx.session.library().properties();
            if words && a.distance(b) > 60.0 {
                let name = tree
                    .require(surface)
                    .map_or(surface.as_str(), |node| node.name.as_str());
                sketch.plate(
                    a.lerp(b, 0.25) - out * 20.0,
                    Align2::CENTER_CENTER,
                    name,
                    colors().prefab,
                );
            }
        }
        if data.one_way {
            let stroke = Stroke::new(1.5, colors().success);
            sketch.painter().line_segment([a, b], stroke);
            // An even number leaves the middle clear for the edge's handle.
            let count = (a.distance(b) / ARROW_SPACING / 2.0).round() * 2.0;
            for arrow in 0..count as u16 {
                let foot = a.lerp(b, (f32::from(arrow) + 0.5) / count) + out * 4.0;
                sketch.painter().line(
                    vec![foot - along * 4.0, foot + out * 5.0, foot + along * 4.0],
                    stroke,
                );
            }
        }
    }
    for (number, problem) in problems.iter().take(MOST_FAULTS).enumerate() {
        let Some(at) = fault(sketch, placed, problem).and_then(|place| stage.lens.project(place))
        else {
            continue;
        };
        sketch.painter().circle(
            at,
            9.0,
            colors().danger.gamma_multiply(0.45),
            (1.5, colors().error),
        );
        if words && number == 0 && stage.lens.rect.contains(at) {
            let text = match problem {
                Problem::Crossing { .. } => "Edges cross here".to_owned(),
                other => sentence(&other.to_string()),
            };
            sketch.plate(
                at + vec2(14.0, -14.0),
                Align2::LEFT_BOTTOM,
                &text,
                colors().error,
            );
        }
    }
}

/// Draws the edges at fault, and returns the place to mark.
fn fault(sketch: &Sketch<'_>, placed: &Placed, problem: &Problem) -> Option<Vec3> {
    let stroke = Stroke::new(2.0, colors().error);
    if let Problem::Crossing { edges, point } = problem {
        for ends in edges.iter().filter_map(|edge| placed.ends(*edge)) {
            sketch.path(ends, stroke);
        }
        return Some(placed.world(*point));
    }
    let ring = placed.shape.polygon.ring(problem.ring())?;
    ring_of(sketch, placed, ring, stroke);
    Some(
        placed.world(
            ring.iter()
                .copied()
                .find(|point| point.is_finite())
                .unwrap_or_default(),
        ),
    )
}

/// A length as a label gives it: as exactly as it can be seen.
pub(super) fn length(stage: &Stage<'_>, length: f32) -> f32 {
    round_to(
        length,
        crate::viewport::geometry::decade(stage.lens.point_size(Vec3::ZERO)) / 10.0,
    )
}

/// Writes the width and the height under the shape.
pub(super) fn size(stage: &Stage<'_>, sketch: &Sketch<'_>, placed: &Placed) {
    let seen = placed
        .vertices()
        .filter_map(|(_, point)| stage.lens.project(placed.world(point)));
    let seen = seen.fold(Rect::NOTHING, |rect, at| rect.union(Rect::from_pos(at)));
    if let Some(size) = placed.size().filter(|_| seen.intersects(stage.lens.rect)) {
        let text = format!("{} × {}", length(stage, size.x), length(stage, size.y));
        let at = seen.intersect(stage.lens.rect).center_bottom() + vec2(0.0, 34.0);
        sketch.plate(at, Align2::CENTER_TOP, &text, colors().text);
    }
}

/// Writes its length beside each edge that has a selected end.
pub(super) fn lengths(stage: &Stage<'_>, sketch: &Sketch<'_>, picked: &Picked) {
    let placed = &picked.placed;
    let touches = |id: EdgeId| {
        picked.vertices.contains(&id) || picked.vertices.contains(&placed.neighbours(id)[1])
    };
    for edge in placed
        .shape
        .polygon
        .edges()
        .filter(|edge| touches(edge.id))
        .take(MOST_LENGTHS)
    {
        let (from, to, facing) = (
            placed.world(edge.start),
            placed.world(edge.end),
            placed.facing(edge.normal),
        );
        if let Some([a, b]) = stage.lens.project_line(from, to) {
            let at = a.lerp(b, 0.5) + vec2(facing.x * 32.0, -facing.y * 20.0);
            sketch.plate(
                at,
                Align2::CENTER_CENTER,
                &length(stage, from.distance(to)).to_string(),
                colors().text_strong,
            );
        }
    }
}

/// Rings the vertex that something has snapped to.
pub(super) fn stuck(stage: &Stage<'_>, sketch: &Sketch<'_>, vertex: Option<Vec3>) {
    if let Some(at) = vertex.and_then(|vertex| stage.lens.project(vertex)) {
        sketch
            .painter()
            .circle_stroke(at, 10.0, (2.0, colors().warning));
    }
}
