//! The colliders, special edges and faults of what is in view.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use dunlin_core::{
    shapes::{self, CLONE, Problem, SHAPE, SOLID, TRIGGER},
    spatial,
};
use dunlin_data::{
    AssetPath, EntityId, Value,
    resolve::{Affected, Node, View},
};
use egui::{Color32, Stroke};
use glam::{Affine3A, Vec3};
use indexmap::IndexSet;

use super::{
    colliders::{self, Lines},
    near::Near,
    shape::{self, Placed},
};
use crate::{
    Context,
    viewport::{Bounds, Overlay, Sketch, Stage, colors, signs::Rank},
};

/// The most boxes that the backend is asked about, and the most entities that are drawn, so that a frame's work has a limit.
const MOST_BOXES: usize = 4000;
const MOST_SELECTED: usize = 32;
/// What is smaller than this many points is left out.
const SMALLEST: f32 = 6.0;
/// How many seconds of a body's way its arrow shows.
const ARROW_SECONDS: f32 = 0.25;

/// What is drawn for one entity.
struct Figure {
    shape: Option<Rc<Placed>>,
    problems: Vec<Problem>,
    /// Its collider in 2D or in 3D.
    collider: Option<Lines>,
    /// Whether the shape has a collider, or draws nothing itself.
    outlined: bool,
    velocity: Vec3,
    /// Its name, if it is a spawn point.
    sign: Option<String>,
    world_from_local: Affine3A,
    color: Color32,
    /// The entities that it was read from, unless it is a clone, which may depend on any.
    sources: Option<Vec<EntityId>>,
}

/// The figures of the entities that were last in view.
#[derive(Default)]
struct Known {
    of: Option<(AssetPath, bool)>,
    figures: HashMap<EntityId, Rc<Figure>>,
    /// Those of them that edits have outdated, which still spare a shape some of its checking.
    outdated: HashSet<EntityId>,
}

impl Figure {
    fn read(view: View<'_>, id: &EntityId, flat: bool, old: Option<&Self>) -> Option<Self> {
        let node = view.node(id)?;
        let has = |key| has(&node, key);
        let shape = flat.then(|| Placed::of(view, id)).flatten();
        let before = old.and_then(|old| Some((&old.shape.as_ref()?.shape.polygon, &old.problems)));
        let problems = match (shape.as_ref().map(|placed| &placed.shape.polygon), before) {
            (None, _) => Vec::new(),
            (Some(now), Some((then, problems))) if now == then => problems.clone(),
            (Some(now), Some((then, problems))) if problems.is_empty() => now.problems_since(then),
            (Some(now), _) => now.problems(),
        };
        let look = shape.as_ref().and_then(|_| shapes::value(&node, SHAPE));
        let is = |field| look.as_ref().and_then(|look| look.field(field)?.as_bool());
        let body_key = if flat {
            "dunlin.RigidBody2d"
        } else {
            "dunlin.RigidBody3d"
        };
        let body = shapes::value(&node, body_key);
        let moves = |body: &Value| {
            body.field("kind")
                .and_then(Value::variant)
                .is_some_and(|(kind, _)| kind != "Static")
        };
        let collider = colliders::lines(&node, flat);
        let sign = has("dunlin.SpawnPoint").then(|| node.name().to_owned());
        let draws = shape.is_some() || collider.is_some() || body.is_some() || sign.is_some();
        let color = if has(TRIGGER) || has("dunlin.TriggerVolume") {
            colors().property
        } else if body.as_ref().is_some_and(moves) {
            colors().accent_text
        } else {
            colors().success
        };
        Some(Self {
            outlined: has(SOLID)
                || has(TRIGGER)
                || is("has_collider") == Some(true)
                || is("debug_mesh") == Some(false),
            velocity: body
                .filter(moves)
                .and_then(|body| colliders::vector(body.field("velocity")?))
                .unwrap_or_default(),
            world_from_local: if draws {
                spatial::world_from_local(view, Some(id)).as_affine3a()
            } else {
                Affine3A::IDENTITY
            },
            sources: (!has(CLONE)).then(|| view.ancestors(id).chain([id.clone()]).collect()),
            shape: shape.map(Rc::new),
            sign,
            problems,
            collider,
            color,
        })
    }
}

fn has(node: &Node<'_>, key: &str) -> bool {
    let component = node.view().library().schema().component(key);
    component.is_some_and(|component| node.component(component).is_some())
}

/// Starts a frame: notes what the last one's edits have outdated.
pub(crate) fn forget(cx: &mut Context) {
    cx.stash.take::<Near>();
    let known = cx.stash.entry::<Known>();
    let Some((document, _)) = known
        .of
        .as_ref()
        .filter(|_| !cx.changes.is_empty() && !known.figures.is_empty())
    else {
        return;
    };
    match cx.session.library().affected(document, &cx.changes) {
        Affected::Entities(changed) => {
            let reached = known.figures.iter().filter(|(_, figure)| {
                let sources = figure.sources.as_ref();
                sources.is_none_or(|all| all.iter().any(|id| changed.contains(&id.split().0)))
            });
            known.outdated.extend(reached.map(|(id, _)| id.clone()));
        }
        _ => known.figures.clear(),
    }
}

/// The figures of what is selected, which are read afresh, and of what is in view.
fn figures(stage: &mut Stage<'_>) -> Vec<(EntityId, Rc<Figure>)> {
    let (lens, flat) = (stage.lens, stage.lens.is_flat());
    let (volume, asked) = (lens.volume(lens.rect), Cell::new(0));
    let near = |bounds: &Bounds| {
        let is_large = bounds.size().length() >= SMALLEST * lens.point_size(bounds.center());
        asked.replace(asked.get() + 1) < MOST_BOXES && is_large && volume.touches(bounds)
    };
    let selected = stage
        .cx
        .documents
        .selection()
        .iter()
        .rev()
        .take(MOST_SELECTED);
    let mut ids: IndexSet<EntityId> = selected.cloned().collect();
    let live = ids.len();
    ids.extend(
        stage
            .backend
            .scenery(flat, &near)
            .into_iter()
            .map(|piece| piece.entity),
    );
    ids.extend(stage.markers.iter().map(|marker| marker.entity.clone()));

    let of = Some((stage.document.clone(), flat));
    let old = stage
        .cx
        .stash
        .take::<Known>()
        .filter(|known| known.of == of)
        .unwrap_or_default();
    let figure = |(at, id): (usize, EntityId)| {
        let figure = match old.figures.get(&id) {
            Some(figure) if at >= live && !old.outdated.contains(&id) => figure.clone(),
            old => Rc::new(Figure::read(stage.view()?, &id, flat, old.map(Rc::as_ref))?),
        };
        Some((id, figure))
    };
    let found: Vec<_> = ids.into_iter().enumerate().filter_map(figure).collect();
    stage.cx.stash.insert(Known {
        of,
        figures: found.iter().cloned().collect(),
        outdated: HashSet::new(),
    });
    found
}

/// The shapes that are selected or in view.
pub(super) fn shapes(stage: &mut Stage<'_>) -> Vec<Rc<Placed>> {
    figures(stage)
        .into_iter()
        .filter_map(|(_, figure)| figure.shape.clone())
        .collect()
}

pub(super) struct Scenery;

impl Overlay for Scenery {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        let shows_all = stage.cx.switches().colliders;
        for (id, figure) in figures(stage) {
            let selection = stage.cx.documents.selection();
            let is_selected = selection.contains(&id);
            let stroke = if is_selected {
                Stroke::new(1.5, figure.color)
            } else {
                Stroke::new(1.0, figure.color.gamma_multiply(0.6))
            };
            if let Some(placed) = &figure.shape {
                if figure.outlined && shows_all && !is_selected {
                    shape::rings(sketch, placed, stroke);
                }
                if shows_all || is_selected || !figure.problems.is_empty() {
                    shape::marks(
                        stage,
                        sketch,
                        placed,
                        &figure.problems,
                        is_selected && selection.len() == 1,
                    );
                }
            }
            if let Some(name) = &figure.sign {
                let rank = if is_selected {
                    Rank::Selected
                } else {
                    Rank::Place
                };
                sketch.sign(
                    rank,
                    figure.world_from_local.translation.into(),
                    name,
                    colors().warning,
                );
            }
            if !(shows_all || is_selected) {
                continue;
            }
            for line in figure.collider.iter().flatten() {
                sketch.path(
                    line.iter()
                        .map(|point| figure.world_from_local.transform_point3(*point)),
                    stroke,
                );
            }
            if figure.collider.as_ref().is_some_and(Vec::is_empty)
                && let Some(bounds) = stage.backend.bounds(&id)
            {
                sketch.outline(&figure.world_from_local, &bounds, stroke);
            }
            let start = Vec3::from(figure.world_from_local.translation);
            arrow(
                stage,
                sketch,
                start,
                start + figure.velocity * ARROW_SECONDS,
                stroke,
            );
        }
    }
}

/// Draws a line with a head, if it is long enough to be seen.
pub(super) fn arrow(stage: &Stage<'_>, sketch: &Sketch<'_>, from: Vec3, to: Vec3, stroke: Stroke) {
    let Some([a, b]) = stage
        .lens
        .project_line(from, to)
        .filter(|[a, b]| a.distance(*b) > 12.0)
    else {
        return;
    };
    let back = (a - b).normalized();
    sketch.painter().line_segment([a, b], stroke);
    sketch.painter().line(
        vec![
            b + back * 9.0 + back.rot90() * 5.0,
            b,
            b + back * 9.0 - back.rot90() * 5.0,
        ],
        stroke,
    );
}
