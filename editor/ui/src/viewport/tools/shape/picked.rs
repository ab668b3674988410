//! The selected vertices of the shape that is being edited.

use std::collections::BTreeSet;

use dunlin_core::{
    Result, Session,
    commands::{ShapeIndex, ShapeMoveVertices},
    shapes::EdgeId,
};
use dunlin_data::AssetPath;
use egui::Rect;
use glam::{Vec2, Vec3};

use super::{
    super::{motion::Motion, select},
    Placed,
};
use crate::{
    Context,
    viewport::{Bounds, Stage},
};

/// What is kept between frames. It lapses when other entities are selected, or vertices come or go.
struct Remembered {
    document: AssetPath,
    revision: u64,
    counts: Vec<usize>,
    vertices: BTreeSet<EdgeId>,
}

fn counts(placed: &Placed) -> Vec<usize> {
    placed
        .shape
        .polygon
        .rings()
        .map(|(_, ring)| ring.len())
        .collect()
}

/// Some vertices of a shape, as it was when they were read. An edge is selected if both of its ends are.
#[derive(Clone, Debug)]
pub(crate) struct Picked {
    pub document: AssetPath,
    pub placed: Placed,
    pub vertices: BTreeSet<EdgeId>,
}

impl Picked {
    /// The selected vertices, if there are any.
    pub fn now(cx: &Context) -> Option<Self> {
        let kept = cx.stash.get::<Remembered>()?;
        let lasts = cx.documents.active() == Some(&kept.document)
            && cx.documents.selection().revision() == kept.revision;
        let placed = (lasts && !kept.vertices.is_empty()).then(|| Placed::edited(cx))??;
        (counts(&placed) == kept.counts).then(|| Self {
            document: kept.document.clone(),
            placed,
            vertices: kept.vertices.clone(),
        })
    }

    /// Each vertex, in the shape's own space.
    pub fn points(&self) -> impl Iterator<Item = (EdgeId, Vec2)> {
        self.vertices
            .iter()
            .filter_map(|id| Some((*id, self.placed.vertex(*id)?)))
    }

    pub fn edges(&self) -> Vec<EdgeId> {
        let ends_here = |id: &&EdgeId| self.vertices.contains(&self.placed.neighbours(**id)[1]);
        self.vertices.iter().filter(ends_here).copied().collect()
    }

    /// The middle of the box around them, in the world.
    pub fn middle(&self) -> Option<Vec3> {
        let places = self
            .points()
            .map(|(_, point)| Bounds::around(self.placed.world(point), Vec3::ZERO));
        Some(places.reduce(Bounds::union)?.center())
    }

    /// Puts each where `place` says, given where it was in the shape's own space.
    pub fn put(&self, session: &mut Session, place: impl Fn(Vec2) -> Vec2) -> Result {
        let (vertices, points) = self
            .points()
            .map(|(id, point)| (ShapeIndex::from(id), place(point).to_array()))
            .unzip();
        session
            .run(ShapeMoveVertices {
                document: self.document.clone(),
                entity: self.placed.id.clone(),
                vertices,
                points,
            })
            .map(drop)
    }

    pub(in super::super) fn apply(&self, session: &mut Session, motion: Motion) -> Result {
        self.put(session, |point| {
            self.placed
                .shifted(point, motion.offset_at(self.placed.world(point)))
        })
    }
}

/// Selects exactly these vertices of the shape that is being edited.
pub(super) fn pick(cx: &mut Context, vertices: impl IntoIterator<Item = EdgeId>) {
    let Some((placed, document)) = Placed::edited(cx).zip(cx.documents.active().cloned()) else {
        return;
    };
    let revision = cx.documents.selection().revision();
    cx.stash.insert(Remembered {
        document,
        revision,
        counts: counts(&placed),
        vertices: vertices.into_iter().collect(),
    });
    cx.egui.request_repaint();
}

/// Selects no vertices. Returns whether any were selected.
pub(crate) fn unpick(cx: &mut Context) -> bool {
    let any = Picked::now(cx).is_some();
    cx.stash.take::<Remembered>();
    any
}

/// Selects the vertices inside `rect`. Whole entities inside it are selected instead if `entities_first`,
/// or if no shape is being edited.
pub(crate) fn enclose_vertices(stage: &mut Stage<'_>, rect: Rect, entities_first: bool) {
    let Some(placed) = Placed::edited(stage.cx) else {
        return select::enclose(stage, rect);
    };
    let is_inside = |point| {
        stage
            .lens
            .project(placed.world(point))
            .is_some_and(|at| rect.contains(at))
    };
    let mut found: BTreeSet<EdgeId> = placed
        .vertices()
        .filter(|(_, point)| is_inside(*point))
        .map(|(id, _)| id)
        .collect();
    let is_part = !found.is_empty() && found.len() < placed.vertices().count();
    if stage.modifiers.shift || stage.modifiers.command {
        found.extend(
            Picked::now(stage.cx)
                .into_iter()
                .flat_map(|picked| picked.vertices),
        );
    }
    if entities_first {
        select::enclose(stage, rect);
        if !is_part
            || stage
                .cx
                .documents
                .selection()
                .iter()
                .any(|id| *id != placed.id)
        {
            return;
        }
        stage.cx.documents.select().set([placed.id]);
    }
    pick(stage.cx, found);
}
