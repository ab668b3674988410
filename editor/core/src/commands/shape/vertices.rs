//! Editing single vertices and edges. Given a clone, these edit its source.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, Diagnostic, EntityId, SURFACE_BASE, SmolStr, wording::quoted};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ShapeIndex, point, too_few};
use crate::{
    Command, Done, Result, Session,
    shapes::{EdgeId, Ring, Rings, SOLID, Shape, Vertex},
};

/// Puts some vertices of a shape in new places.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeMoveVertices {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The vertices.
    pub vertices: Vec<ShapeIndex>,
    /// The new place of each, in the shape's own space.
    pub points: Vec<[f32; 2]>,
}

impl Command for ShapeMoveVertices {
    const NAME: &str = "shape.move_vertices";
    const TITLE: &str = "Move vertices";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        if self.vertices.len() != self.points.len() {
            let message = format!(
                "{}: there are {} vertices and {} points",
                Self::NAME,
                self.vertices.len(),
                self.points.len()
            );
            return Err(Diagnostic::error("bad_arguments", message));
        }
        session.edit_vertices(&self.document, self.entity, |rings| {
            for (vertex, to) in self.vertices.into_iter().zip(self.points) {
                rings.vertex(vertex.into())?.point = point(to)?;
            }
            Ok(Done {})
        })
    }
}

/// Puts a new vertex into an edge. Both halves have the edge's data.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeSplitEdge {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The edge, by the vertex at which it starts. The new vertex comes next.
    pub edge: ShapeIndex,
    /// Where the vertex goes, in the shape's own space. The middle of the edge if this is left out.
    pub at: Option<[f32; 2]>,
}

impl Command for ShapeSplitEdge {
    const NAME: &str = "shape.split_edge";
    const TITLE: &str = "Split edge";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.edit_vertices(&self.document, self.entity, |rings| {
            let (ring, index) = (rings.ring(self.edge.into())?, self.edge.index);
            let (start, end) = (&ring[index], &ring[(index + 1) % ring.len()]);
            let point = point(self.at.unwrap_or(start.point.midpoint(end.point).into()))?;
            ring.insert(
                index + 1,
                Vertex {
                    point,
                    edge: start.edge.clone(),
                },
            );
            Ok(Done {})
        })
    }
}

/// Deletes vertices. The edge that closes a gap has the data of the edge before it. Deleting every
/// vertex of a hole fills the hole; otherwise at least three must stay.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeDeleteVertices {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The vertices.
    pub vertices: Vec<ShapeIndex>,
}

impl Command for ShapeDeleteVertices {
    const NAME: &str = "shape.delete_vertices";
    const TITLE: &str = "Delete vertices";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let doomed: BTreeSet<EdgeId> = self.vertices.into_iter().map(Into::into).collect();
        session.edit_vertices(&self.document, self.entity, |rings| {
            for id in doomed.iter().rev() {
                rings.ring(*id)?.remove(id.index);
            }
            let touched: BTreeSet<Ring> = doomed.iter().map(|id| id.ring).collect();
            for ring in touched.into_iter().rev() {
                let at = if let Ring::Hole(hole) = ring {
                    hole + 1
                } else {
                    0
                };
                match rings.0[at].len() {
                    0 if at > 0 => drop(rings.0.remove(at)),
                    0..3 => return Err(too_few()),
                    _ => {}
                }
            }
            Ok(Done {})
        })
    }
}

/// Deletes an edge by joining its two ends in its middle. The edges beside it keep their data.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeDeleteEdge {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The edge, by the vertex at which it starts.
    pub edge: ShapeIndex,
}

impl Command for ShapeDeleteEdge {
    const NAME: &str = "shape.delete_edge";
    const TITLE: &str = "Delete edge";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.edit_vertices(&self.document, self.entity, |rings| {
            let ring = rings.ring(self.edge.into())?;
            if ring.len() <= 3 {
                return Err(too_few());
            }
            let start = ring.remove(self.edge.index);
            let next = self.edge.index % ring.len();
            ring[next].point = point(start.point.midpoint(ring[next].point).into())?;
            Ok(Done {})
        })
    }
}

/// Makes edges one-way or gives them a surface, and so makes the shape a solid. What is left out stays as it is.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeSetEdges {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The edges, each by the vertex at which it starts.
    pub edges: Vec<ShapeIndex>,
    /// Whether they stop only what comes from outside.
    pub one_way: Option<bool>,
    /// The name or GUID of a property that descends from surface_base, or `""` for none.
    pub surface: Option<String>,
}

impl Command for ShapeSetEdges {
    const NAME: &str = "shape.set_edges";
    const TITLE: &str = "Set edges";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let surface = self
            .surface
            .as_deref()
            .map(|name| surface(session, name))
            .transpose()?;
        for id in session.targets(&self.document, &[self.entity])? {
            session.add_component(&self.document, &id, SOLID, None)?;
            // A clone may differ from its source in this, so it stores its own.
            let mut rings = Rings::of(&Shape::of(session.view(&self.document)?, &id)?);
            for edge in &self.edges {
                let data = &mut rings.vertex((*edge).into())?.edge;
                data.one_way = self.one_way.unwrap_or(data.one_way);
                data.surface = surface.clone().unwrap_or(data.surface.take());
            }
            session.keeping_followers(&self.document, &id, |session| {
                session.store_edges(&self.document, &id, &rings)
            })?;
        }
        Ok(Done {})
    }
}

/// How a file refers to a surface property.
fn surface(session: &Session, name: &str) -> Result<Option<SmolStr>> {
    if name.is_empty() {
        return Ok(None);
    }
    let tree = session.library().properties();
    let node = tree.require(name)?;
    if tree.ancestry(node).all(|above| above.name != SURFACE_BASE) {
        let message = format!(
            "an edge takes a property that descends from {SURFACE_BASE}, and {} does not",
            quoted(&node.name)
        );
        return Err(Diagnostic::error("wrong_property", message));
    }
    Ok(Some(node.reference().as_str().into()))
}
