//! The states that the select, move, rotate and scale tools share.

use egui::{Key, Pos2, Rect, Stroke, StrokeKind};

use super::{
    gizmo::{Gizmo, Mode},
    motion::{self, Target},
    select,
    shape::{self, Picked},
};
use crate::viewport::{
    Constraint, Drag, Handle, Overlay, Phase, Sketch, Stage, Tool, ToolEvent, colors, handles::Grip,
};

/// A press that travels fewer points than this is a click.
pub(super) const CLICK: f32 = 4.0;

#[derive(Default)]
enum State {
    #[default]
    Ready,
    /// The button is down, and it is too early to tell a click from a drag.
    Pressed(Pos2),
    /// A box is being drawn from this corner.
    Boxing(Pos2),
    /// The entities themselves are being dragged.
    Carrying(Grip, Held),
    /// A handle is being dragged.
    Handling(Drag, Held),
}

/// The selection as it was when the drag began.
struct Held {
    gizmo: Gizmo,
    targets: Vec<Target>,
    /// The selected vertices, which move in place of their entity.
    vertices: Option<Box<Picked>>,
}

impl Held {
    fn new(stage: &mut Stage<'_>, gizmo: Gizmo) -> Self {
        let vertices = Picked::now(stage.cx).map(Box::new);
        let targets = if vertices.is_some() {
            Vec::new()
        } else {
            Target::selected(stage)
        };
        Self {
            gizmo,
            targets,
            vertices,
        }
    }

    fn follow(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        let (motion, _) = self.gizmo.motion(stage, drag);
        let applied = match &self.vertices {
            Some(vertices) => {
                stage.cx.session.rewind_gesture();
                vertices.apply(&mut stage.cx.session, motion)
            }
            None => motion::apply(stage, &self.targets, motion),
        };
        // Once is enough to say why it fails.
        if stage.cx.report(applied).is_none() {
            (self.targets, self.vertices) = Default::default();
        }
    }
}

/// Selects and drags entities, and shows the handles of its mode if it has one.
pub(super) struct TransformTool {
    mode: Option<Mode>,
    state: State,
    last_click: Option<Pos2>,
}

impl TransformTool {
    pub(super) fn new(mode: Option<Mode>) -> Self {
        Self {
            mode,
            state: State::Ready,
            last_click: None,
        }
    }

    fn start_drag(stage: &mut Stage<'_>, from: Pos2) -> Option<State> {
        let hit = (!stage.modifiers.shift).then(|| select::grab(stage, from))??;
        shape::unpick(stage.cx);
        let gizmo = Gizmo::of_selection(stage, Mode::Move)?.for_moving();
        let (lens, ground) = (stage.lens, stage.lens.ground());
        let constraint = if lens.sight(hit.point).dot(ground).abs() > 0.1 {
            Constraint::Plane(ground)
        } else {
            Constraint::Free
        };
        let mut handle = Handle::new("body", "Move", hit.point).constraint(constraint);
        handle.size = 0.0;
        let held = Held::new(stage, gizmo);
        (stage.begin("Move")).then(|| State::Carrying(Grip::new(handle, &lens, from), held))
    }
}

impl Tool for TransformTool {
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        self.state = match (std::mem::take(&mut self.state), event, stage.pointer) {
            (_, ToolEvent::Press, Some(at)) => State::Pressed(at),
            (State::Pressed(from), ToolEvent::Drag, Some(at)) if at.distance(from) >= CLICK => {
                self.last_click = None;
                Self::start_drag(stage, from).unwrap_or(State::Boxing(from))
            }
            (State::Pressed(at), ToolEvent::Release, _) => {
                let again = self
                    .last_click
                    .replace(at)
                    .is_some_and(|last| last.distance(at) < CLICK);
                select::click(stage, at, again);
                State::Ready
            }
            (State::Boxing(from), ToolEvent::Release, Some(at)) => {
                shape::enclose_vertices(stage, Rect::from_two_pos(from, at), true);
                State::Ready
            }
            (State::Ready, ToolEvent::Key(Key::Escape), _)
                if stage.cx.eyedropper.owner().is_none() =>
            {
                if !shape::unpick(stage.cx) {
                    stage.cx.documents.select().clear();
                }
                State::Ready
            }
            (_, ToolEvent::Release | ToolEvent::Cancel | ToolEvent::Deactivate, _) => State::Ready,
            (state, ..) => state,
        };
        if let (State::Carrying(grip, held), ToolEvent::Drag, Some(at)) =
            (&mut self.state, event, stage.pointer)
        {
            grip.follow(&stage.lens, at);
            held.follow(stage, &grip.drag);
        }
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        let snap = ("Ctrl", super::near::snap_words(stage));
        let cancel = ("Esc", "Cancel");
        let hints: &[_] = match (&self.state, self.mode) {
            (State::Ready | State::Pressed(_), _) => &[
                ("Click", "Select, again for what is behind"),
                ("Drag", "Move or box select"),
            ],
            (State::Boxing(_), _) => &[("Shift", "Add to the selection"), cancel],
            (State::Carrying(..), _) | (_, Some(Mode::Move)) => {
                &[snap, ("Shift", "Keep to one axis"), cancel]
            }
            (State::Handling(..), _) => &[snap, cancel],
        };
        for (input, effect) in hints {
            stage.cx.hint(*input, *effect);
        }
    }
}

impl Overlay for TransformTool {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        match &self.state {
            State::Carrying(Grip { drag, .. }, held) | State::Handling(drag, held) => {
                held.gizmo.guide(stage, sketch, drag);
            }
            State::Boxing(from) => paint_box(sketch, *from, stage.pointer),
            State::Ready | State::Pressed(_) => {
                let Some(gizmo) = self.mode.and_then(|mode| Gizmo::of_selection(stage, mode))
                else {
                    return;
                };
                if let Some(at) = stage.lens.project(gizmo.pivot) {
                    let rim = Stroke::new(1.0, colors().backdrop);
                    sketch.painter().circle(at, 2.5, colors().text_strong, rim);
                }
                for handle in gizmo.handles(stage) {
                    sketch.handle(handle);
                }
            }
        }
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        self.state = match (std::mem::take(&mut self.state), drag.phase) {
            (_, Phase::Begin) => {
                match self.mode.and_then(|mode| Gizmo::of_selection(stage, mode)) {
                    Some(gizmo) => State::Handling(drag.clone(), Held::new(stage, gizmo)),
                    None => State::Ready,
                }
            }
            (State::Handling(_, mut held), Phase::Move) => {
                held.follow(stage, drag);
                State::Handling(drag.clone(), held)
            }
            _ => State::Ready,
        };
    }
}

/// Draws the box that is being dragged out to select with.
pub(super) fn paint_box(sketch: &Sketch<'_>, from: Pos2, to: Option<Pos2>) {
    let (rect, color) = (
        Rect::from_two_pos(from, to.unwrap_or(from)),
        colors().accent_text,
    );
    let (fill, edge) = (color.gamma_multiply(0.12), Stroke::new(1.0, color));
    sketch
        .painter()
        .rect(rect, 0.0, fill, edge, StrokeKind::Inside);
}
