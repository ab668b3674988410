//! The tool that adds vertices to edges and selects vertices by box.

use dunlin_core::commands::ShapeSplitEdge;
use egui::{Pos2, Rect};

use super::{
    super::{
        near, select,
        transform::{CLICK, paint_box},
    },
    Placed, actions, enclose_vertices, paint,
    placed::has_shape,
    pull::Pull,
};
use crate::viewport::{Handle, Overlay, Sketch, Stage, Tool, ToolEvent, colors, handles::Grip};

/// How many points from an edge a press still adds a vertex to it.
const REACH: f32 = 7.0;

#[derive(Default)]
pub(super) enum ShapeTool {
    #[default]
    Ready,
    /// The button is down, and it is too early to tell a click from a drag.
    Pressed(Pos2),
    /// A box is being drawn from this corner.
    Boxing(Pos2),
    /// A new vertex is being dragged.
    Pulling(Grip, Box<Pull>),
}

/// What a press at `at` would do to an edge.
fn split(stage: &Stage<'_>, at: Pos2) -> Option<(Placed, ShapeSplitEdge)> {
    let placed = Placed::edited(stage.cx)?;
    let (edge, place) = placed.edge_near(&stage.lens, at, REACH)?;
    let clear = placed
        .vertex_near(&stage.lens, at, near::POINT_REACH)
        .is_none();
    let split = clear.then(|| actions::split_at(stage, &placed, edge, place))??;
    Some((placed, split))
}

fn press(stage: &mut Stage<'_>, at: Pos2) -> Option<ShapeTool> {
    let (_, split) = split(stage, at)?;
    let pull = stage
        .begin("Add vertex")
        .then(|| Pull::splitting(stage, split))??;
    let grip = Grip::new(
        Handle::new("new", "Add vertex", stage.lens.unproject(at)),
        &stage.lens,
        at,
    );
    Some(ShapeTool::Pulling(grip, Box::new(pull)))
}

/// Selects the shape at `at`, even behind art or inside an instance.
fn click(stage: &mut Stage<'_>, at: Pos2) {
    let hits = stage.pick(at, 32).into_iter();
    let shape = hits
        .map(|hit| hit.entity)
        .find(|id| stage.view().is_some_and(|view| has_shape(view, id)));
    match shape {
        Some(id) if stage.modifiers.shift || stage.modifiers.command => {
            stage.cx.documents.select().toggle(id)
        }
        Some(id) => stage.cx.documents.select().set([id]),
        None if super::unpick(stage.cx) => {}
        None => select::click(stage, at, false),
    }
}

impl Tool for ShapeTool {
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        *self = match (std::mem::take(self), event, stage.pointer) {
            (_, ToolEvent::Activate, _) => {
                stage.cx.change_camera(|camera| camera.flat = true);
                Self::Ready
            }
            (_, ToolEvent::Press, Some(at)) => press(stage, at).unwrap_or(Self::Pressed(at)),
            (Self::Pressed(from), ToolEvent::Drag, Some(at)) if at.distance(from) >= CLICK => {
                Self::Boxing(from)
            }
            (Self::Pulling(mut grip, mut pull), ToolEvent::Drag, Some(at)) => {
                grip.follow(&stage.lens, at);
                pull.follow(stage, &grip.drag);
                Self::Pulling(grip, pull)
            }
            (Self::Pressed(at), ToolEvent::Release, _) => {
                click(stage, at);
                Self::Ready
            }
            (Self::Boxing(from), ToolEvent::Release, Some(at)) => {
                enclose_vertices(stage, Rect::from_two_pos(from, at), false);
                Self::Ready
            }
            (_, ToolEvent::Release | ToolEvent::Cancel | ToolEvent::Deactivate, _) => Self::Ready,
            (state, ..) => state,
        };
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        match self {
            Self::Pulling(..) => near::drag_hints(stage, Some("Keep to round angles")),
            Self::Boxing(_) => near::hints(
                stage,
                &[("Shift", "Add to the selection"), ("Esc", "Cancel")],
            ),
            Self::Ready | Self::Pressed(_) => near::hints(
                stage,
                &[
                    ("Click", "Select a shape"),
                    ("Drag", "Box select vertices"),
                    (super::DRAW_TOOL, "Draw"),
                ],
            ),
        }
    }
}

impl Overlay for ShapeTool {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        match self {
            Self::Boxing(from) => paint_box(sketch, *from, stage.pointer),
            Self::Pulling(_, pull) => paint::stuck(stage, sketch, pull.stuck),
            Self::Pressed(_) => {}
            Self::Ready => {
                let found = near::idle_pointer(stage).and_then(|at| split(stage, at));
                let place = found
                    .and_then(|(placed, split)| stage.lens.project(placed.world(split.at?.into())));
                if let Some(at) = place {
                    sketch.painter().circle(
                        at,
                        5.0,
                        colors().backdrop,
                        (1.5, colors().text_strong),
                    );
                }
            }
        }
    }
}
