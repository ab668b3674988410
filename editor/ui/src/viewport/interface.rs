//! The game's UI in the viewport: where its screen lies, and picking, outlining and dragging its nodes.

use dunlin_core::{commands::FieldSet, spatial};
use dunlin_data::{EntityId, FieldPath, Value, resolve::View};
use egui::{Align2, Color32, Pos2, Rect, Stroke, StrokeKind, Vec2, emath::RectTransform, vec2};
use serde_json::json;

use super::{
    Bounds, Drag, Handle, HandleShape, Hit, Overlay, Phase, Sketch, Stage, UiNode, colors,
    dimension::component, geometry::round_to, reach, tools,
};
use crate::theme::space;

const NODE: &str = "Node";
const NODE_KEY: &str = "bevy.Node";

/// Whether an entity is laid out on the screen, so that its transform means nothing.
pub(crate) fn is_node(view: View<'_>, id: &EntityId) -> bool {
    let both = view
        .node(id)
        .zip(view.library().schema().component(NODE_KEY));
    both.is_some_and(|(node, component)| node.component(component).is_some())
}

/// The game's window as the viewport shows it.
struct Screen {
    nodes: Vec<UiNode>,
    panel_from_game: RectTransform,
}

impl Screen {
    /// In 2D it is the frame of the scene's camera. In 3D it covers the scene, so it is there only for a selected node.
    fn of(stage: &mut Stage<'_>) -> Option<Self> {
        let lens = stage.lens;
        let selected = stage.cx.documents.selection().primary();
        let wanted = lens.is_flat() || is_node(stage.view()?, selected?);
        let interface =
            (wanted && stage.cx.switches().interface).then(|| stage.backend.interface());
        let interface = interface.filter(|interface| !interface.nodes.is_empty())?;
        let window = &stage.cx.session.project().settings().window;
        let size = vec2(window.width.max(1) as f32, window.height.max(1) as f32);
        let rect = if lens.is_flat() {
            let plain = Bounds::around(glam::Vec3::ZERO, glam::vec3(size.x, size.y, 0.0) / 2.0);
            let seen = interface
                .camera
                .and_then(|id| frame(stage.view()?, &id, size));
            let seen = seen.unwrap_or(plain);
            Rect::from_two_pos(lens.project(seen.min)?, lens.project(seen.max)?)
        } else {
            let room = lens.rect.shrink(space::XL);
            Rect::from_center_size(room.center(), size * (room.size() / size).min_elem())
        };
        (rect.size().min_elem() >= 1.0).then(|| Self {
            nodes: interface.nodes,
            panel_from_game: RectTransform::from_to(Rect::from_min_size(Pos2::ZERO, size), rect),
        })
    }

    /// Where a node is in the panel.
    fn place(&self, id: &EntityId) -> Option<Rect> {
        let node = self.nodes.iter().find(|node| node.entity == *id)?;
        Some(self.panel_from_game.transform_rect(node.rect))
    }
}

/// What a 2D camera sees of the world in a window of this size.
fn frame(view: View<'_>, camera: &EntityId, window: Vec2) -> Option<Bounds> {
    let projection = component(&view.node(camera)?, "Projection")?;
    let seen = reach::flat_frame(&projection, glam::vec2(window.x, window.y))?;
    Some(seen.transformed(&spatial::world_from_local(view, Some(camera)).as_affine3a()))
}

/// Where in the panel the game's UI is drawn, if it is.
pub(super) fn screen(stage: &mut Stage<'_>) -> Option<Rect> {
    Screen::of(stage).map(|screen| *screen.panel_from_game.to())
}

/// The nodes that draw something at a point of the panel, the front one first.
pub(super) fn under(stage: &mut Stage<'_>, at: Pos2) -> Vec<Hit> {
    let Some(screen) = Screen::of(stage) else {
        return Vec::new();
    };
    let in_game = screen.panel_from_game.inverse().transform_pos(at);
    let nodes = screen.nodes.into_iter().rev();
    nodes
        .filter(|node| node.draws && node.rect.contains(in_game) && stage.can_pick(&node.entity))
        .map(|node| Hit {
            entity: node.entity,
            point: stage.lens.unproject(at),
        })
        .collect()
}

/// The part of the world that a node is drawn over.
pub(super) fn bounds(stage: &mut Stage<'_>, id: &EntityId) -> Option<Bounds> {
    let rect = place(stage, id)?;
    let [a, b] = [rect.min, rect.max].map(|corner| stage.lens.unproject(corner));
    Some(Bounds {
        min: a.min(b),
        max: a.max(b),
    })
}

fn place(stage: &mut Stage<'_>, id: &EntityId) -> Option<Rect> {
    is_node(stage.view()?, id)
        .then(|| Screen::of(stage))??
        .place(id)
}

/// Outlines an entity if it is a node that is shown, and says whether it was.
pub(super) fn outline(
    stage: &mut Stage<'_>,
    sketch: &Sketch<'_>,
    id: &EntityId,
    stroke: Stroke,
) -> bool {
    let Some(rect) = place(stage, id) else {
        return false;
    };
    let rim = Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(70));
    for stroke in [rim, stroke] {
        sketch
            .painter()
            .rect_stroke(rect, 0.0, stroke, StrokeKind::Middle);
    }
    true
}

const MOVE: &str = "Move node";
/// Each handle that resizes, with the axes that it does so along.
const SIZERS: [(&str, [bool; 2]); 3] = [
    ("Set width", [true, false]),
    ("Set height", [false, true]),
    ("Set size", [true, true]),
];
/// For each axis, the fields of the near edge, the far edge and the length.
const FIELDS: [[&str; 3]; 2] = [["left", "right", "width"], ["top", "bottom", "height"]];

/// The selected node as it was when a drag began.
struct Held {
    id: EntityId,
    value: Value,
    /// Its box and its parent's, in the game's pixels.
    rect: Rect,
    parent: Rect,
    /// The panel's points in one of the game's pixels.
    scale: Vec2,
}

impl Held {
    fn of(stage: &Stage<'_>, screen: &Screen) -> Option<Self> {
        let (view, selection) = (stage.view()?, stage.cx.documents.selection());
        let id = selection
            .primary()
            .filter(|id| selection.len() == 1 && stage.can_pick(id))?;
        let rect = |id: &EntityId| Some(screen.nodes.iter().find(|node| node.entity == *id)?.rect);
        let parent = view.parent(id).as_ref().and_then(rect);
        Some(Self {
            rect: rect(id)?,
            id: id.clone(),
            value: component(&view.node(id)?, NODE)?,
            parent: parent.unwrap_or(*screen.panel_from_game.from()),
            scale: screen.panel_from_game.scale(),
        })
    }

    fn is(&self, field: &str, variant: &str) -> bool {
        let found = self.value.field(field).and_then(Value::variant);
        found.is_some_and(|(name, _)| name == variant)
    }

    /// Whether it keeps its distance from the far edge alone, and so grows towards the near one.
    fn hangs_far(&self, axis: usize) -> bool {
        let [near, far, _] = FIELDS[axis];
        self.is("position_type", "Absolute") && self.is(near, "Auto") && !self.is(far, "Auto")
    }

    fn pixels(&self, field: &str) -> Option<f32> {
        let (unit, body) = self.value.field(field)?.variant()?;
        body.filter(|_| unit == "Px")?.items()?.first()?.as_f32()
    }

    /// The lengths in pixels that a drag of a handle by so many pixels gives.
    fn after(&self, title: &str, by: Vec2) -> Vec<(&'static str, f32)> {
        let sizes = SIZERS.iter().find(|sizer| sizer.0 == title);
        let mut fields = Vec::new();
        for axis in (0..2).filter(|axis| by[*axis] != 0.0) {
            let ([near, far, length], by) = (FIELDS[axis], by[axis]);
            if let Some((_, axes)) = sizes {
                let grown = if self.hangs_far(axis) { -by } else { by };
                fields.extend(
                    axes[axis].then_some((length, (self.rect.size()[axis] + grown).max(0.0))),
                );
                continue;
            }
            if !self.hangs_far(axis) {
                let gap = self.rect.min[axis] - self.parent.min[axis];
                fields.push((near, self.pixels(near).unwrap_or(gap) + by));
            }
            if !self.is(far, "Auto") {
                let gap = self.parent.max[axis] - self.rect.max[axis];
                fields.push((far, self.pixels(far).unwrap_or(gap) - by));
            }
        }
        fields
    }
}

/// The edge of the game's screen, and the handles of the selected node.
#[derive(Default)]
pub(super) struct NodeHandles(Option<Held>);

impl Overlay for NodeHandles {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        let Some(screen) = Screen::of(stage) else {
            return;
        };
        let edge = Stroke::new(1.0, colors().property.gamma_multiply(0.55));
        sketch
            .painter()
            .rect_stroke(*screen.panel_from_game.to(), 0.0, edge, StrokeKind::Middle);
        let Some(now) = Held::of(stage, &screen).filter(|_| tools::selects(stage.cx)) else {
            return;
        };
        let rect = screen.panel_from_game.transform_rect(now.rect);
        let handle = |title: &str, at: Pos2| Handle::new(title, title, stage.lens.unproject(at));
        for (title, axes) in SIZERS {
            let mut at = rect.center();
            for axis in (0..2).filter(|axis| axes[*axis]) {
                at[axis] = if now.hangs_far(axis) {
                    rect.min[axis]
                } else {
                    rect.max[axis]
                };
            }
            sketch.handle(handle(title, at).shape(HandleShape::Square, 4.0));
        }
        if now.is("position_type", "Absolute") {
            sketch.handle(handle(MOVE, rect.center()));
        }
        if self.0.is_some() {
            let text = format!("{:.0} × {:.0}", now.rect.width(), now.rect.height());
            let below = rect.center_bottom() + vec2(0.0, space::M);
            sketch.plate(below, Align2::CENTER_TOP, &text, colors().text_strong);
        }
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        self.0 = match drag.phase {
            Phase::Begin => Screen::of(stage).and_then(|screen| Held::of(stage, &screen)),
            Phase::Move => self
                .0
                .take()
                .filter(|held| follow(stage, held, drag).is_some()),
            Phase::End | Phase::Cancel => None,
        };
    }
}

fn follow(stage: &mut Stage<'_>, held: &Held, drag: &Drag) -> Option<()> {
    let snapping = &stage.cx.preferences.snapping;
    let step = if stage.snaps() { snapping.grid_2d } else { 1.0 };
    stage.cx.session.rewind_gesture();
    for (field, pixels) in held.after(&drag.handle.title, drag.travel / held.scale) {
        stage.cx.run(FieldSet {
            document: stage.document.clone(),
            entities: vec![held.id.clone()],
            component: NODE_KEY.into(),
            field: FieldPath::default().field(field),
            value: json!({ "Px": round_to(pixels, step) }),
        })?;
    }
    Some(())
}
