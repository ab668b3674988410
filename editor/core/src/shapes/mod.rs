//! The `WorldShape`s of a scene, worked out from the document alone.

mod check;
mod clones;
mod followers;
mod rings;

pub(crate) use check::{check_entity, faults};
use dunlin_data::{
    Diagnostic, EntityId, Value,
    resolve::{Node, View},
    wording,
};
pub use dunlin_geometry::{EdgeId, Polygon, Problem, Ring};
use glam::Vec2;
use indexmap::IndexSet;
pub use rings::EdgeData;
pub(crate) use rings::{Rings, Vertex};

use crate::Result;

/// The key of `WorldShape`.
pub const SHAPE: &str = "dunlin.WorldShape";
/// The key of `WorldShapeSolid`.
pub const SOLID: &str = "dunlin.WorldShapeSolid";
/// The key of `WorldShapeTrigger`.
pub const TRIGGER: &str = "dunlin.WorldShapeTrigger";
/// The key of `WorldShapeClone`.
pub const CLONE: &str = "dunlin.WorldShapeClone";

/// An entity's shape, in the entity's own space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// The entity that holds the vertices: the same one, unless that is a clone with a source.
    pub source: EntityId,
    /// The outline and the holes.
    pub polygon: Polygon,
    /// The edges that are not plain.
    pub edges: Vec<(EdgeId, EdgeData)>,
}

impl Shape {
    /// The shape of an entity. It is an error if it has none, or is a clone that leads to none.
    pub fn of(view: View<'_>, id: &EntityId) -> Result<Self> {
        let node = view.require(id)?;
        let source = follow(&node, &mut IndexSet::new())?;
        let listed = |node: &Node<'_>| Some(EdgeData::list(&value(node, SOLID)?));
        let edges = match listed(&node) {
            Some(own) if own.is_empty() => listed(&source),
            own => own,
        };
        Ok(Self {
            polygon: polygon(&value(&source, SHAPE).ok_or_else(|| no_shape(id))?),
            source: source.id().clone(),
            edges: edges.unwrap_or_default(),
        })
    }

    /// What sets an edge apart, if anything does.
    pub fn edge(&self, id: EdgeId) -> Option<&EdgeData> {
        self.edges
            .iter()
            .rfind(|(listed, _)| *listed == id)
            .map(|(_, data)| data)
            .filter(|data| **data != EdgeData::default())
    }
}

/// The resolved value of the entity's component with this key, even if that is only required.
pub fn value(node: &Node<'_>, key: &str) -> Option<Value> {
    Some(
        node.component(node.view().library().schema().component(key)?)?
            .value(),
    )
}

/// Whether the component with this key is a shape, or brings one with it.
pub(crate) fn gives_shape(key: &str) -> bool {
    matches!(key, SHAPE | SOLID | TRIGGER | CLONE)
}

/// Whether the entity has the component with this key, even if that is only required.
fn has(node: &Node<'_>, key: &str) -> bool {
    let slots = node.components();
    slots.iter().any(|slot| slot.component().identity() == key)
}

pub(crate) fn no_shape(id: &EntityId) -> Diagnostic {
    crate::edit::missing_component(id, "WorldShape")
}

fn polygon(shape: &Value) -> Polygon {
    let ring = |points: &Value| {
        let points = points.items().unwrap_or_default().iter();
        points
            .map(|point| point.as_floats().map_or(Vec2::NAN, Vec2::from))
            .collect()
    };
    let holes = shape
        .field("holes")
        .and_then(Value::items)
        .unwrap_or_default();
    Polygon::new(
        shape.field("outline").map(ring).unwrap_or_default(),
        holes.iter().map(ring).collect(),
    )
}

/// The entity at the end of a chain of clones. `chain` gets each id on the way, one that is missing included.
fn follow<'a>(start: &Node<'a>, chain: &mut IndexSet<EntityId>) -> Result<Node<'a>> {
    let (view, mut node) = (start.view(), start.clone());
    let fault = |code, cause: String| {
        Diagnostic::error(
            code,
            format!("the clone \"{}\" has no vertices: {cause}", start.id()),
        )
    };
    chain.insert(node.id().clone());
    while let Some(clone) = value(&node, CLONE) {
        let named = (clone.field("source").and_then(Value::as_str))
            .and_then(|id| id.parse::<EntityId>().ok())
            .map(|id| view.canonical(&id).unwrap_or(id));
        if let Some(id) = named.as_ref().filter(|id| !chain.insert((*id).clone())) {
            let way = wording::trail(chain.iter().chain([id]));
            return Err(fault(
                "clone_cycle",
                format!("its sources form a cycle, {way}"),
            ));
        }
        let cause = match (node.clone_source(), named) {
            (Some(source), _) => {
                node = source;
                continue;
            }
            _ if node.has_own_outline() => break,
            (_, None) => format!("WorldShapeClone.source of \"{}\" is not set", node.id()),
            (_, Some(id)) if view.node(&id).is_none() => format!("its source \"{id}\" is missing"),
            (_, Some(id)) => format!("its source \"{id}\" has no WorldShape"),
        };
        return Err(fault("missing_source", cause));
    }
    Ok(node)
}
