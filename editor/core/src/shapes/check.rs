//! What is wrong with shapes.

use dunlin_data::{
    Diagnostic, EntityId, FieldPath, Layer, Place, Step,
    resolve::{Node, View},
};
use dunlin_geometry::{Problem, Ring};
use indexmap::IndexSet;

use super::{CLONE, EdgeData, SHAPE, SOLID, follow, polygon, value};

/// A scribble has a great many crossings, and the first few say enough.
const MOST: usize = 5;

/// The faults of the shapes that one stored entity sets something of. `sources` gets the stored
/// entities that a change to could alter them.
pub(crate) fn check_entity(
    view: View<'_>,
    id: &EntityId,
    sources: &mut Vec<EntityId>,
) -> Vec<Diagnostic> {
    let layers = view
        .scene()
        .get(id)
        .into_iter()
        .flat_map(|entity| entity.layers());
    let shaped = layers.filter(|(_, layer)| mentions_shape(view, layer));
    let nodes = shaped.filter_map(|(inner, _)| {
        view.node(&inner.map_or_else(|| id.clone(), |inner| id.join(inner)))
    });
    let mut found = Vec::new();
    for node in nodes {
        let mut chain = IndexSet::new();
        let at = |key, field| place(&node, key, field);
        if node.has_lost_edges() {
            let message = format!(
                "\"{}\" has data for an edge that its prefab's shape no longer has, so that may now be on another; set its edges again, or revert them",
                node.id()
            );
            let edges = at(SOLID, FieldPath::default().field("edges"));
            found.push(Diagnostic::error("lost_edge", message).on(edges));
        }
        match follow(&node, &mut chain) {
            // The resolver reports a reference that leads nowhere.
            Err(_)
                if chain.len() == 2
                    && chain
                        .last()
                        .is_some_and(|source| view.node(source).is_none()) => {}
            Err(fault) => found.push(fault.on(at(CLONE, FieldPath::default().field("source")))),
            Ok(source) => {
                let Some(polygon) = value(&source, SHAPE).as_ref().map(polygon) else {
                    continue;
                };
                if source.id() == node.id() {
                    found.extend(
                        faults(node.id(), &polygon.problems())
                            .take(MOST)
                            .map(|(problem, fault)| fault.on(at(SHAPE, path(problem.ring())))),
                    );
                }
                let listed = value(&node, SOLID)
                    .map(|solid| EdgeData::list(&solid))
                    .unwrap_or_default();
                let stale = listed.iter().enumerate().filter(|(_, (edge, _))| {
                    polygon
                        .ring(edge.ring)
                        .is_none_or(|ring| edge.index >= ring.len())
                });
                found.extend(stale.map(|(item, (edge, _))| {
                    let message = format!(
                        "WorldShapeSolid of \"{}\" has data for {edge}, and there is no such edge",
                        node.id()
                    );
                    Diagnostic::warning("stale_edge", message).on(at(
                        SOLID,
                        FieldPath::default().field("edges").child(Step::Index(item)),
                    ))
                }));
            }
        }
        sources.extend(chain.iter().skip(1).map(|source| source.split().0));
    }
    found
        .into_iter()
        .map(|fault| fault.in_asset(view.path()))
        .collect()
}

/// Each problem as a warning: such a shape is still drawn, and collides as it is drawn.
pub(crate) fn faults<'a>(
    id: &'a EntityId,
    problems: &'a [Problem],
) -> impl Iterator<Item = (&'a Problem, Diagnostic)> {
    problems.iter().map(move |problem| {
        let code = match problem {
            Problem::Crossing { .. } => "crossing_shape",
            Problem::HoleOutside { .. } | Problem::HoleInHole { .. } => "misplaced_hole",
            _ => "degenerate_shape",
        };
        (
            problem,
            Diagnostic::warning(code, format!("in the shape \"{id}\", {problem}")),
        )
    })
}

fn key_of<'a>(view: View<'a>, name: &str) -> Option<&'a str> {
    Some(
        view.library()
            .stored_type(&view.scene().header, name)?
            .0
            .identity(),
    )
}

fn mentions_shape(view: View<'_>, layer: &Layer) -> bool {
    layer
        .component_names()
        .any(|name| matches!(key_of(view, name), Some(SHAPE | SOLID | CLONE)))
}

fn place(node: &Node<'_>, key: &str, field: FieldPath) -> Place {
    let mut names = node
        .frames()
        .iter()
        .take(1)
        .flat_map(|frame| frame.layer.component_names());
    let stored = names.find(|name| key_of(node.view(), name) == Some(key));
    let known = node
        .view()
        .library()
        .schema()
        .component(key)
        .map(|component| component.name());
    Place {
        entity: Some(node.id().clone()),
        key: Some("components".into()),
        component: stored.or(known).cloned(),
        field,
    }
}

fn path(ring: Ring) -> FieldPath {
    match ring {
        Ring::Outline => FieldPath::default().field("outline"),
        Ring::Hole(hole) => FieldPath::default().field("holes").child(Step::Index(hole)),
    }
}
