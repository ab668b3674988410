//! A drag of vertices or of the pivot, from the shape as it was when that began.

use dunlin_core::{
    Result,
    commands::{ShapeMovePivot, ShapeSplitEdge},
    shapes::EdgeId,
};
use glam::{Vec2, Vec3};

use super::{
    super::motion::{self, Motion, Target},
    Picked, Placed,
    picked::pick,
    snap::{self, Magnet},
};
use crate::viewport::{Drag, Stage, stage::is_within};

/// A press that travels fewer points than this is a click, and moves nothing.
const CLICK: f32 = 3.0;

/// What has a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Vertex(EdgeId),
    Edge(EdgeId),
    Pivot,
}

pub(super) struct Pull {
    pub part: Part,
    /// The vertices that go along.
    pub picked: Picked,
    /// Whether the press has become a drag.
    pub moved: bool,
    /// The vertex of another shape that it has snapped to.
    pub stuck: Option<Vec3>,
    /// What made the vertex, which is done again after each rewind.
    split: Option<ShapeSplitEdge>,
    magnet: Magnet,
    failed: bool,
}

impl Part {
    pub fn vertices(self, placed: &Placed) -> Vec<EdgeId> {
        match self {
            Self::Vertex(id) => vec![id],
            Self::Edge(id) => vec![id, placed.neighbours(id)[1]],
            Self::Pivot => Vec::new(),
        }
    }
}

impl Pull {
    /// Takes hold of a part, and of the whole selection if the part is in that.
    pub fn new(stage: &mut Stage<'_>, part: Part) -> Option<Self> {
        let placed = Placed::edited(stage.cx)?;
        let own = part.vertices(&placed);
        let selection = Picked::now(stage.cx)
            .filter(|picked| !own.is_empty() && own.iter().all(|id| picked.vertices.contains(id)));
        // A clone's vertices and a child move along, and so are nothing to aim at.
        let magnet = Magnet::gather(stage, |stage, other| match part {
            Part::Pivot => !stage
                .view()
                .is_some_and(|view| is_within(view, &other.id, std::slice::from_ref(&placed.id))),
            _ => other.shape.source != placed.shape.source,
        });
        let picked = selection.unwrap_or_else(|| Picked {
            document: stage.document.clone(),
            placed,
            vertices: own.into_iter().collect(),
        });
        Some(Self {
            part,
            picked,
            moved: false,
            stuck: None,
            split: None,
            magnet,
            failed: false,
        })
    }

    /// Puts a vertex into an edge, within the open undo step, and takes hold of it.
    pub fn splitting(stage: &mut Stage<'_>, split: ShapeSplitEdge) -> Option<Self> {
        let edge = EdgeId::from(split.edge);
        stage.cx.run(split.clone())?;
        let new = EdgeId {
            index: edge.index + 1,
            ..edge
        };
        pick(stage.cx, [new]);
        Some(Self {
            split: Some(split),
            ..Self::new(stage, Part::Vertex(new))?
        })
    }

    pub fn follow(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        if self.failed || (!self.moved && drag.travel.length() < CLICK) {
            return;
        }
        if !std::mem::replace(&mut self.moved, true) {
            pick(stage.cx, self.picked.vertices.iter().copied());
        }
        let result = match self.part {
            Part::Pivot if stage.modifiers.shift => self.move_pivot(stage, drag.offset),
            Part::Pivot => self.move_shape(stage, drag.offset),
            Part::Vertex(lead) | Part::Edge(lead) => self.move_vertices(stage, lead, drag.offset),
        };
        // Once is enough to say why it fails.
        self.failed = stage.cx.report(result).is_none();
    }

    fn attract(&mut self, stage: &Stage<'_>, moving: &[Vec3], offset: Vec3) -> Option<Vec3> {
        let found = self.magnet.attract(stage, moving, offset);
        self.stuck = found.map(|(_, vertex)| vertex);
        found.map(|(offset, _)| offset)
    }

    fn move_vertices(&mut self, stage: &mut Stage<'_>, lead: EdgeId, offset: Vec3) -> Result {
        let placed = &self.picked.placed;
        let world = |id| Some(placed.world(placed.vertex(id)?));
        let start = world(lead).unwrap_or_default();
        let kept = match self.part {
            _ if !stage.modifiers.shift => None,
            Part::Edge(edge) => placed.ends(edge).and_then(|[from, to]| {
                let normal = (to - from).cross(Vec3::Z).try_normalize()?;
                Some(snap::along(stage, start, normal, start + offset))
            }),
            _ if self.picked.vertices.len() > 1 => snap::angled(stage, &[start], start + offset),
            _ => {
                let anchors: Vec<Vec3> = placed
                    .neighbours(lead)
                    .into_iter()
                    .filter_map(world)
                    .collect();
                snap::angled(stage, &anchors, start + offset)
            }
        };
        let moving: Vec<Vec3> = self
            .picked
            .points()
            .map(|(_, point)| placed.world(point))
            .collect();
        self.stuck = None;
        let offset = kept
            .map(|place| place - start)
            .or_else(|| self.attract(stage, &moving, offset))
            .unwrap_or_else(|| snap::rounded(stage, start, offset));

        let session = &mut stage.cx.session;
        session.rewind_gesture();
        self.split
            .clone()
            .map(|split| session.run(split))
            .transpose()?;
        self.picked.apply(session, Motion::Move(offset))
    }

    fn move_shape(&mut self, stage: &mut Stage<'_>, offset: Vec3) -> Result {
        let placed = &self.picked.placed;
        let (id, start) = (placed.id.clone(), placed.world(Vec2::ZERO));
        let moving: Vec<Vec3> = placed
            .vertices()
            .map(|(_, point)| placed.world(point))
            .collect();
        let offset = self
            .attract(stage, &moving, offset)
            .unwrap_or_else(|| snap::rounded(stage, start, offset));
        stage.cx.session.rewind_gesture();
        let target = Target::find(stage.cx.session.view(&stage.document)?, &id)?;
        motion::apply(stage, &[target], Motion::Move(offset))
    }

    fn move_pivot(&mut self, stage: &mut Stage<'_>, offset: Vec3) -> Result {
        let placed = &self.picked.placed;
        let start = placed.world(Vec2::ZERO);
        let own = stage.lens.project(start + offset).filter(|_| stage.snaps());
        let own =
            own.and_then(|at| placed.vertex(placed.vertex_near(&stage.lens, at, snap::REACH)?));
        self.stuck = own.map(|vertex| placed.world(vertex));
        let to =
            own.unwrap_or_else(|| placed.shifted(Vec2::ZERO, snap::rounded(stage, start, offset)));
        stage.cx.session.rewind_gesture();
        let command = ShapeMovePivot {
            document: stage.document.clone(),
            entity: placed.id.clone(),
            to: to.into(),
        };
        stage.cx.session.run(command).map(drop)
    }
}
