//! The selection's connections, drawn over the scene.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{AssetPath, EntityId};
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2, epaint::QuadraticBezierShape, vec2};

use super::{Generation, Wired, readings::Readings};
use crate::{
    theme::{font, size},
    viewport::{Overlay, Sketch, Stage, colors},
};

/// Of a larger selection only the newest entities count, so that a frame's work has a limit.
const MOST_ENTITIES: usize = 50;
const MOST_WIRES: usize = 200;
/// More wires than this have no labels, which would hide the scene.
const MOST_LABELS: usize = 12;
/// About how far the arrows of the move tool reach, which labels avoid where they can.
const GIZMO: Vec2 = vec2(80.0, -80.0);

#[derive(Default)]
pub(super) struct Wires {
    read_for: Option<(AssetPath, u64, Generation)>,
    wires: Vec<Wired>,
    readings: Readings,
}

impl Wires {
    fn refresh(&mut self, stage: &Stage<'_>) {
        let selection = stage.cx.documents.selection();
        let generation = stage.cx.stash.get().copied().unwrap_or_default();
        let now = Some((stage.document.clone(), selection.revision(), generation));
        if self.read_for == now {
            return;
        }
        self.read_for = now;
        let selected = selection.iter().rev().take(MOST_ENTITIES);
        let nodes = selected.filter_map(|id| stage.view()?.node(id));
        let wires: BTreeSet<_> = nodes.flat_map(|node| Wired::around(&node)).collect();
        let between = |wire: &Wired| wire.fault.is_none() && wire.from.entity != wire.to.entity;
        self.wires = wires.into_iter().filter(between).take(MOST_WIRES).collect();
    }
}

impl Overlay for Wires {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        self.refresh(stage);
        if self.wires.is_empty() {
            return;
        }
        let outputs = self.wires.iter().map(|wire| &wire.from);
        self.readings.refresh(stage.cx, &stage.document, outputs);
        let mut earlier: BTreeMap<(&EntityId, &EntityId), f32> = BTreeMap::new();
        let mut labels = Vec::new();
        for wire in &self.wires {
            let [from, to] = [&wire.from, &wire.to]
                .map(|end| stage.world_from_local(&end.entity).translation.into());
            let Some([from, to]) = stage.lens.project_line(from, to) else {
                continue;
            };
            // Each further wire between two entities bows out more.
            let before = earlier
                .entry((&wire.from.entity, &wire.to.entity))
                .or_default();
            let bow = (from.distance(to) * 0.2).min(60.0) + *before * 48.0;
            *before += 1.0;
            let color = if self.readings.is_on(&wire.from) {
                colors().success
            } else {
                colors().accent_text
            };
            let Some(curve) = arrow(sketch, from, to, bow, color, wire.delayed) else {
                continue;
            };
            let value = self.readings.text(&wire.from).map(|it| format!(": {it}"));
            let (from, to) = (wire.from.title(), wire.to.title());
            let text = format!("{from} → {to}{}", value.unwrap_or_default());
            labels.extend((self.wires.len() <= MOST_LABELS).then_some((curve, text, color)));
        }
        // Labels keep clear of the entities at the ends, and of one another.
        let ends = labels
            .iter()
            .flat_map(|(curve, ..)| [curve.points[0], curve.points[2]]);
        let mut taken: Vec<_> =
            (ends.map(|end| Rect::from_center_size(end, Vec2::splat(32.0)))).collect();
        let pivot = (stage.cx.documents.selection().primary()).and_then(|id| {
            stage
                .lens
                .project(stage.world_from_local(id).translation.into())
        });
        let gizmo = Vec::from_iter(pivot.map(|at| Rect::from_two_pos(at, at + GIZMO).expand(10.0)));
        for (curve, text, color) in labels {
            let words = (sketch.painter()).layout_no_wrap(text.clone(), font::body(), color);
            // With room for a value that changes, so that the label does not jump about.
            let size = vec2((words.size().x / 48.0).ceil() * 48.0 + 12.0, size::ROW);
            let among = |taken: &[Rect]| free_place(&curve, size, stage.lens.rect, taken);
            if let Some(place) = among(&[&taken[..], &gizmo].concat()).or_else(|| among(&taken)) {
                sketch.plate(place.center(), Align2::CENTER_CENTER, &text, color);
                taken.push(place);
            }
        }
    }
}

/// Room for a label on a wire or else beside it, as near to its middle as can be.
fn free_place(
    curve: &QuadraticBezierShape,
    size: Vec2,
    view: Rect,
    taken: &[Rect],
) -> Option<Rect> {
    let shifts = [0.0, 0.6, -0.6].map(|share| vec2(share * size.x, 0.0));
    let along = |shift| [0.5, 0.35, 0.65, 0.2, 0.8].map(|share| curve.sample(share) + shift);
    let places = shifts
        .into_iter()
        .flat_map(along)
        .filter(|at| view.contains(*at));
    places
        .map(|at| Rect::from_center_size(at, size))
        .find(|place| taken.iter().all(|other| !other.intersects(*place)))
}

/// Draws a bowed arrow, and returns its curve.
fn arrow(
    sketch: &Sketch<'_>,
    from: Pos2,
    to: Pos2,
    bow: f32,
    color: Color32,
    dashed: bool,
) -> Option<QuadraticBezierShape> {
    const STEPS: u8 = 24;
    let side = (from.distance(to) > 4.0).then(|| (to - from).normalized().rot90())?;
    let control = from.lerp(to, 0.5) + side * bow;
    let curve = QuadraticBezierShape::from_points_stroke(
        [from, control, to],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    );
    let points: Vec<_> = (0..=STEPS)
        .map(|step| curve.sample(f32::from(step) / f32::from(STEPS)))
        .collect();
    let (painter, stroke) = (sketch.painter(), Stroke::new(1.5, color));
    painter.add(Shape::line(
        points.clone(),
        (3.5, Color32::from_black_alpha(90)),
    ));
    if dashed {
        painter.extend(Shape::dashed_line(&points, stroke, 6.0, 4.0));
    } else {
        painter.add(Shape::line(points, stroke));
    }
    painter.circle_filled(from, 3.5, color);
    let along = (to - control).normalized();
    let (base, wing) = (to - along * 11.0, along.rot90() * 4.5);
    painter.add(Shape::convex_polygon(
        vec![to, base - wing, base + wing],
        color,
        Stroke::NONE,
    ));
    Some(curve)
}
