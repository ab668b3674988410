//! The selection's connections, drawn over the scene.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{AssetPath, EntityId};
use egui::{Align2, Color32, Pos2, Shape, Stroke, epaint::QuadraticBezierShape};

use super::{Generation, Wired, readings::Readings};
use crate::viewport::{Overlay, Sketch, Stage, colors};

/// Of a larger selection only the newest entities count, so that a frame's work has a limit.
const MOST_ENTITIES: usize = 50;
const MOST_WIRES: usize = 200;
/// More wires than this have no labels, which would hide the scene.
const MOST_LABELS: usize = 12;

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
            let Some(middle) = arrow(sketch, from, to, bow, color, wire.delayed) else {
                continue;
            };
            if self.wires.len() <= MOST_LABELS && stage.lens.rect.contains(middle) {
                let value = self.readings.text(&wire.from).map(|it| format!(": {it}"));
                let text = format!(
                    "{} → {}{}",
                    wire.from.title(),
                    wire.to.title(),
                    value.unwrap_or_default()
                );
                sketch.plate(middle, Align2::CENTER_CENTER, &text, color);
            }
        }
    }
}

/// Draws a bowed arrow, and returns its middle.
fn arrow(
    sketch: &Sketch<'_>,
    from: Pos2,
    to: Pos2,
    bow: f32,
    color: Color32,
    dashed: bool,
) -> Option<Pos2> {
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
    Some(curve.sample(0.5))
}
