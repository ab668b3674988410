//! The handles of the shape that is being edited.

use std::collections::{BTreeSet, HashMap};

use dunlin_core::shapes::{EdgeId, Ring};
use egui::{Id, Key, Pos2};
use glam::{Vec2, Vec3};

use super::{
    super::near::{self, Clicks, Near},
    DRAW_TOOL, Picked, Placed, SHAPE_TOOL, actions, bar, paint,
    picked::{pick, unpick},
    pull::{Part, Pull},
};
use crate::{
    panels::ids,
    viewport::{Drag, Handle, HandleShape, Overlay, Phase, Sketch, Stage, colors},
};

/// An edge shorter than this many points has no room for a handle of its own.
const SHORTEST_EDGE: f32 = 26.0;
/// With more handles in view than this, only those nearest to the pointer are offered.
const MOST_HANDLES: usize = 300;

#[derive(Default)]
pub(super) struct Editing {
    offered: HashMap<Id, Part>,
    pull: Option<Pull>,
    clicks: Clicks,
    /// What was double-clicked, which is dealt with once the press's own undo step is closed.
    doubled: Option<Part>,
}

impl Overlay for Editing {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        self.offered.clear();
        match self.doubled.take() {
            Some(Part::Vertex(_)) => drop(actions::delete_picked(stage.cx)),
            Some(Part::Edge(_)) => actions::split_picked(stage.cx),
            _ => {}
        }
        let tool = stage.cx.tool();
        let selects = super::super::selects(stage.cx);
        let (draws, scales) = (tool == DRAW_TOOL, tool == "tool.scale");
        if stage.lens.is_flat() && (selects || draws) {
            bar::show(stage, draws);
        }
        let Some(placed) = Placed::edited(stage.cx).filter(|_| selects) else {
            return;
        };
        if stage.cx.has_keys(ids::VIEWPORT)
            && stage.cx.egui.input(|input| input.key_pressed(Key::Escape))
        {
            unpick(stage.cx);
        }
        let picked = Picked::now(stage.cx);
        paint::size(stage, sketch, &placed);
        if let Some(picked) = &picked {
            for ends in picked
                .edges()
                .into_iter()
                .filter_map(|edge| placed.ends(edge))
            {
                sketch.path(ends, (2.5, colors().accent_text));
            }
            if stage.cx.session.in_gesture() {
                paint::lengths(stage, sketch, picked);
            }
        }
        paint::stuck(
            stage,
            sketch,
            self.pull.as_ref().and_then(|pull| pull.stuck),
        );

        let selected = picked.map(|picked| picked.vertices).unwrap_or_default();
        let mut handles = handles(stage, &placed, &selected);
        // The scale tool has a handle of its own there.
        if !scales || !selected.is_empty() {
            let pivot = Handle::new(Part::Pivot, "Move pivot", placed.world(Vec2::ZERO));
            handles.push((
                Part::Pivot,
                pivot
                    .shape(HandleShape::Diamond, 7.5)
                    .color(colors().warning),
            ));
        }
        for (part, handle) in handles {
            self.offered.insert(handle.id, part);
            sketch.handle(handle);
        }
        self.hints(stage, &placed);
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        match drag.phase {
            Phase::Begin => {
                self.pull = self
                    .offered
                    .get(&drag.handle.id)
                    .and_then(|part| Pull::new(stage, *part))
            }
            Phase::Move => self
                .pull
                .iter_mut()
                .for_each(|pull| pull.follow(stage, drag)),
            Phase::End => {
                if let Some(pull) = self.pull.take().filter(|pull| !pull.moved) {
                    self.click(stage, &pull, drag.handle.id);
                }
            }
            Phase::Cancel => self.pull = None,
        }
    }
}

impl Editing {
    fn click(&mut self, stage: &mut Stage<'_>, pull: &Pull, handle: Id) {
        let own = pull.part.vertices(&pull.picked.placed);
        if !(stage.modifiers.shift || stage.modifiers.command) {
            self.doubled = self.clicks.is_second(stage, handle).then_some(pull.part);
            return pick(stage.cx, own);
        }
        let mut selected = Picked::now(stage.cx)
            .map(|picked| picked.vertices)
            .unwrap_or_default();
        if own.iter().all(|id| selected.contains(id)) {
            selected.retain(|id| !own.contains(id));
        } else {
            selected.extend(own);
        }
        pick(stage.cx, selected);
    }

    /// Notes what the keys would work on, and says so in the status bar.
    fn hints(&self, stage: &mut Stage<'_>, placed: &Placed) {
        if let Some(pull) = &self.pull {
            let shift = match pull.part {
                Part::Pivot => "Move only the pivot",
                Part::Edge(_) => "Keep square to the edge",
                Part::Vertex(_) => "Keep to round angles",
            };
            return near::drag_hints(stage, Some(shift));
        }
        let Some(at) = near::idle_pointer(stage) else {
            return;
        };
        let vertex = placed.vertex_near(&stage.lens, at, near::POINT_REACH);
        let is_pivot = stage
            .lens
            .project(placed.world(Vec2::ZERO))
            .is_some_and(|pivot| pivot.distance(at) < near::POINT_REACH);
        if is_pivot && vertex.is_none() {
            return near::hints(
                stage,
                &[
                    ("Drag", "Move the shape"),
                    ("Shift+Drag", "Move only the pivot"),
                ],
            );
        }
        let edge = placed.edge_near(&stage.lens, at, near::LINE_REACH);
        let split = edge.and_then(|(edge, place)| actions::split_at(stage, placed, edge, place));
        if vertex.is_some() {
            near::hints(
                stage,
                &[
                    ("Drag", "Move"),
                    ("Shift+Click", "Add to the selection"),
                    ("shape.delete", "Delete, as a double-click does"),
                ],
            );
        } else if split.is_some() {
            let mouse = if stage.cx.tool() == SHAPE_TOOL {
                ("Click", "Add a vertex")
            } else {
                ("Double-click the square", "Split")
            };
            near::hints(
                stage,
                &[
                    mouse,
                    ("shape.split_edge", "Split here"),
                    ("shape.delete", "Delete the edge"),
                    ("shape.one_way", "One-way"),
                ],
            );
        } else {
            return;
        }
        stage.cx.stash.insert(Near::Shape { vertex, split });
    }
}

fn handles(stage: &Stage<'_>, placed: &Placed, selected: &BTreeSet<EdgeId>) -> Vec<(Part, Handle)> {
    let lens = &stage.lens;
    let vertices = placed
        .vertices()
        .map(|(id, point)| (Part::Vertex(id), placed.world(point)));
    let edges = placed.vertices().filter_map(|(id, _)| {
        let [from, to] = placed.ends(id)?;
        (from.distance(to) >= SHORTEST_EDGE * lens.point_size(from))
            .then_some((Part::Edge(id), from.midpoint(to)))
    });
    let seen = edges.chain(vertices).filter_map(|(part, place)| {
        Some((
            part,
            place,
            lens.project(place)
                .filter(|at| lens.rect.expand(8.0).contains(*at))?,
        ))
    });
    let mut seen: Vec<(Part, Vec3, Pos2)> = seen.collect();
    if seen.len() > MOST_HANDLES {
        let focus = stage.pointer.unwrap_or(lens.rect.center());
        seen.select_nth_unstable_by(MOST_HANDLES, |a, b| {
            a.2.distance_sq(focus).total_cmp(&b.2.distance_sq(focus))
        });
        seen.truncate(MOST_HANDLES);
    }
    let handle = |(part, place, _): (Part, Vec3, Pos2)| {
        let (noun, id, shape, size) = match part {
            Part::Vertex(id) => ("vertex", id, HandleShape::Dot, 5.0),
            Part::Edge(id) => ("edge", id, HandleShape::Square, 3.5),
            Part::Pivot => return None,
        };
        let title = match id.ring {
            Ring::Outline => format!("Move {noun} {}", id.index),
            Ring::Hole(hole) => format!("Move {noun} {} of hole {hole}", id.index),
        };
        let is_selected = part.vertices(placed).iter().all(|id| selected.contains(id));
        let (color, size) = if is_selected {
            (colors().accent_hovered, size + 1.0)
        } else {
            (colors().text_strong, size)
        };
        Some((
            part,
            Handle::new(part, title, place)
                .shape(shape, size)
                .color(color),
        ))
    };
    seen.into_iter().filter_map(handle).collect()
}
