//! A shape in the form in which it is edited: each vertex carries the data of the edge that leaves it.

use std::collections::BTreeMap;

use dunlin_data::{
    AssetPath, Diagnostic, EntityId, SmolStr, Value,
    resolve::{Node, View},
    schema::Component,
};
use dunlin_geometry::{EdgeId, Polygon, Ring};
use glam::Vec2;

use super::{SHAPE, SOLID, Shape, clones::vertices, no_shape, polygon, value};
use crate::{Result, Session};

/// What sets one edge of a solid apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EdgeData {
    /// Whether it stops only what comes from outside.
    pub one_way: bool,
    /// The name or GUID of its surface property.
    pub surface: Option<SmolStr>,
}

impl EdgeData {
    /// The entries of a resolved `WorldShapeSolid`.
    pub(super) fn list(solid: &Value) -> Vec<(EdgeId, Self)> {
        let number = |value: &Value| Some(value.as_f64()? as usize);
        let entry = |entry: &Value| {
            let ring = match entry.field("hole")? {
                Value::Option(Some(hole)) => Ring::Hole(number(hole)?),
                _ => Ring::Outline,
            };
            let data = Self {
                one_way: entry.field("one_way")?.as_bool()?,
                surface: entry.field("surface")?.as_str().map(SmolStr::from),
            };
            Some((
                EdgeId {
                    ring,
                    index: number(entry.field("index")?)?,
                },
                data,
            ))
        };
        solid
            .field("edges")
            .and_then(Value::items)
            .unwrap_or_default()
            .iter()
            .filter_map(entry)
            .collect()
    }

    /// An entry that leaves out what is plain.
    fn to_value(&self, id: EdgeId) -> Value {
        let hole = if let Ring::Hole(hole) = id.ring {
            Some(Value::some(Value::Int(hole as i128)))
        } else {
            None
        };
        let fields = [
            ("hole", hole),
            ("index", Some(Value::Int(id.index as i128))),
            ("one_way", self.one_way.then_some(Value::Bool(true))),
            ("surface", self.surface.clone().map(Value::Str)),
        ];
        Value::structure(
            fields
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?))),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Vertex {
    pub point: Vec2,
    pub edge: EdgeData,
}

/// The outline, and then each hole.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rings(pub Vec<Vec<Vertex>>);

impl Rings {
    /// The vertices that an entity itself holds.
    pub fn stored(view: View<'_>, id: &EntityId) -> Result<Self> {
        let node = view.require(id)?;
        Ok(Self::of(&Shape {
            source: id.clone(),
            polygon: polygon(&value(&node, SHAPE).ok_or_else(|| no_shape(id))?),
            edges: value(&node, SOLID)
                .map(|solid| EdgeData::list(&solid))
                .unwrap_or_default(),
        }))
    }

    pub fn of(shape: &Shape) -> Self {
        let mut rings = Self::plain(&shape.polygon);
        for (id, data) in &shape.edges {
            if let Ok(vertex) = rings.vertex(*id) {
                vertex.edge = data.clone();
            }
        }
        rings
    }

    pub fn plain(polygon: &Polygon) -> Self {
        let vertex = |&point: &Vec2| Vertex {
            point,
            edge: EdgeData::default(),
        };
        Self(
            polygon
                .rings()
                .map(|(_, ring)| ring.iter().map(vertex).collect())
                .collect(),
        )
    }

    /// `polygon`, with each edge taking the data of an edge of `parents` that it lies on.
    pub fn inherit(polygon: &Polygon, parents: &[Self]) -> Self {
        let mut special = Vec::new();
        for parent in parents {
            let listed = parent.edges();
            let edges = parent.polygon().edges().collect::<Vec<_>>().into_iter();
            special.extend(edges.filter_map(|edge| {
                Some((
                    edge,
                    listed.iter().find(|(id, _)| *id == edge.id)?.1.clone(),
                ))
            }));
        }
        let mut rings = Self::plain(polygon);
        for edge in polygon.edges() {
            let middle = edge.start.midpoint(edge.end);
            let slack = 1e-5 * edge.start.abs().max(edge.end.abs()).max_element();
            let parent = special.iter().find(|(old, _)| {
                old.normal.dot(edge.normal) > 0.999 && old.nearest(middle).distance(middle) <= slack
            });
            if let (Some((_, data)), Ok(vertex)) = (parent, rings.vertex(edge.id)) {
                vertex.edge = data.clone();
            }
        }
        rings
    }

    pub fn polygon(&self) -> Polygon {
        let mut rings = self
            .0
            .iter()
            .map(|ring| ring.iter().map(|vertex| vertex.point).collect());
        Polygon::new(rings.next().unwrap_or_default(), rings.collect())
    }

    fn edges(&self) -> Vec<(EdgeId, &EdgeData)> {
        let rings = self.0.iter().enumerate().map(|(at, vertices)| {
            (
                at.checked_sub(1).map_or(Ring::Outline, Ring::Hole),
                vertices,
            )
        });
        let edges = rings.flat_map(|(ring, vertices)| {
            vertices
                .iter()
                .enumerate()
                .map(move |(index, vertex)| (EdgeId { ring, index }, &vertex.edge))
        });
        edges
            .filter(|(_, data)| **data != EdgeData::default())
            .collect()
    }

    /// The ring that holds a vertex, if there is such a vertex.
    pub fn ring(&mut self, id: EdgeId) -> Result<&mut Vec<Vertex>> {
        let at = if let Ring::Hole(hole) = id.ring {
            hole.saturating_add(1)
        } else {
            0
        };
        let fault = |message| Diagnostic::error("no_such_item", message);
        match self.0.get_mut(at) {
            Some(ring) if id.index < ring.len() => Ok(ring),
            Some(ring) => Err(fault(format!(
                "{} has no vertex {}: it has {}, counted from 0",
                id.ring,
                id.index,
                ring.len()
            ))),
            None => Err(fault(format!("the shape has no {}", id.ring))),
        }
    }

    pub fn vertex(&mut self, id: EdgeId) -> Result<&mut Vertex> {
        Ok(&mut self.ring(id)?[id.index])
    }

    pub fn move_all(&mut self, moved: impl Fn(Vec2) -> Vec2) {
        self.0
            .iter_mut()
            .flatten()
            .for_each(|vertex| vertex.point = moved(vertex.point));
    }

    /// `polygon`, with each edge taking the data of the edge of `old` that it continues.
    pub fn carried(polygon: &Polygon, old: &Shape) -> Self {
        let mut rings = Self::plain(polygon);
        let data = BTreeMap::from_iter(old.edges.iter().map(|(id, data)| (*id, data)));
        for (id, origin) in polygon.edge_origins(&old.polygon) {
            if let (Some(data), Ok(vertex)) = (data.get(&origin), rings.vertex(id)) {
                vertex.edge = (*data).clone();
            }
        }
        rings
    }

    /// The `edges` of a `WorldShapeSolid`.
    pub(super) fn listed(&self) -> Value {
        Value::list(self.edges().into_iter().map(|(id, data)| data.to_value(id)))
    }
}

/// Whether every edge still has its number, as it has when vertices are only moved.
fn keeps_numbers(old: &Polygon, new: &Polygon) -> bool {
    let lengths = |polygon: &Polygon| Vec::from_iter(polygon.rings().map(|(_, ring)| ring.len()));
    let pairs = old.rings().zip(new.rings());
    let moved = pairs.flat_map(|((_, old), (_, new))| old.iter().zip(new).filter(|(a, b)| a != b));
    // A drag of one vertex or edge needs no search.
    lengths(old) == lengths(new)
        && (moved.count() <= 2
            || new
                .edge_origins(old)
                .iter()
                .all(|(id, origin)| id == origin))
}

impl Session {
    /// Stores an entity's vertices and edge data, as far as they differ from what it has.
    pub(crate) fn store_rings(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        rings: &Rings,
    ) -> Result {
        let old = Rings::stored(self.view(document)?, id)?.polygon();
        self.replace_rings(document, id, &old, rings)
    }

    /// As [`Self::store_rings`], given the vertices that the entity has.
    pub(crate) fn replace_rings(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        old: &Polygon,
        rings: &Rings,
    ) -> Result {
        let new = rings.polygon();
        let store = |session: &mut Self| {
            let changed = [new.outline != old.outline, new.holes != old.holes];
            for ((name, points), _) in vertices(&new).into_iter().zip(changed).filter(|it| it.1) {
                session.store_field(document, id, SHAPE, name, points)?;
            }
            session.store_edges(document, id, rings)
        };
        if keeps_numbers(old, &new) {
            return store(self);
        }
        self.keeping_followers(document, id, store)
    }

    /// Stores the edge data alone. An entity that needs it becomes a solid.
    pub(crate) fn store_edges(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        rings: &Rings,
    ) -> Result {
        let view = self.view(document)?;
        let node = view.require(id)?;
        let listed = |node: &Node<'_>| value(node, SOLID).map(|solid| EdgeData::list(&solid));
        let source = node.clone_source().and_then(|_| Shape::of(view, id).ok());
        let inherited = source.and_then(|shape| listed(&view.node(&shape.source)?));
        let inherited = inherited.unwrap_or_default();
        let own = listed(&node).map(|own| {
            if own.is_empty() {
                inherited.clone()
            } else {
                own
            }
        });
        let old = own.iter().flatten().map(|(id, data)| (*id, data));
        let new = rings.edges();
        let set_on = &node.frames()[0].layer.edges_set_on;
        if (set_on.is_none() || *set_on == node.edges_set_on())
            && old
                .filter(|(_, data)| **data != EdgeData::default())
                .eq(new.iter().copied())
        {
            return Ok(());
        }
        // A clone that listed no edge at all would have those of its source.
        let first = EdgeId {
            ring: Ring::Outline,
            index: 0,
        };
        let edges = match new.is_empty() && !inherited.is_empty() {
            true => Value::list([EdgeData::default().to_value(first)]),
            false => rings.listed(),
        };
        self.add_component(document, id, SOLID, None)?;
        self.store_field(document, id, SOLID, "edges", edges)
    }

    /// Stores an instance's edge data by the numbers that it is read with, before it gets its own outline.
    pub(crate) fn fix_edge_numbers(&mut self, document: &AssetPath, id: &EntityId) -> Result {
        let node = self.view(document)?.require(id)?;
        let set_on = node.frames()[0].layer.edges_set_on.as_ref();
        let slot = set_on.and_then(|_| node.component(self.schema().component(SOLID)?));
        match slot.and_then(|slot| slot.patch(0)?.field("edges").cloned()) {
            Some(edges) => self.store_field(document, id, SOLID, "edges", edges),
            None => Ok(()),
        }
    }

    pub(crate) fn store_field(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        key: &str,
        name: &str,
        new: Value,
    ) -> Result {
        let schema = self.schema().clone();
        let component = schema.require(key)?;
        let slot = self.slot(&self.view(document)?.require(id)?, component)?;
        let patch = schema.merge(
            component.ty(),
            slot.patch(0),
            &Value::structure([(name, new)]),
        );
        self.set_patch(document, id, component, patch)
    }

    /// Runs an edit of one component. If that is a shape whose lists grow or shrink, its edge data
    /// follows. What it does to the vertices of a clone is done to the source.
    pub(crate) fn keeping_edges(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        key: &str,
        edit: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        if key == SOLID {
            return self.keeping_followers(document, id, edit);
        }
        let view = self.view(document)?;
        let shape = (key == SHAPE).then(|| Shape::of(view, id).ok()).flatten();
        let Some(old) = shape.and_then(|shape| Shape::of(view, &shape.source).ok()) else {
            return edit(self);
        };
        let (stored, before) = (id.split().0, self.shape_patch(document, id)?);
        let entity = view.scene().get(&stored).cloned();
        edit(self)?;
        let after = self.shape_patch(document, id)?;
        let changed = after.fields().unwrap_or_default().iter();
        let changed = changed.filter(|(name, value)| before.field(name) != Some(value));
        let (rings, others): (Vec<_>, Vec<_>) =
            (changed.cloned()).partition(|(name, _)| name == "outline" || name == "holes");
        if rings.is_empty() {
            return Ok(());
        }
        let schema = self.schema().clone();
        let component = schema.require(SHAPE)?;
        let shown = schema.apply(
            component.ty(),
            &schema.default_of(component),
            &Value::structure(vertices(&old.polygon)),
        );
        let new = polygon(&schema.apply(component.ty(), &shown, &Value::structure(rings)));
        // The followers are read as they were, so the edit is taken back and made again.
        self.put_entity(document, &stored, entity.as_deref().cloned())?;
        if old.source != *id {
            for (name, value) in others {
                self.store_field(document, id, SHAPE, &name, value)?;
            }
            let rings = Rings::carried(&new, &old);
            return self.replace_rings(document, &old.source, &old.polygon, &rings);
        }
        if keeps_numbers(&old.polygon, &new) {
            return self.set_patch(document, id, component, after);
        }
        self.keeping_followers(document, id, |session| {
            session.set_patch(document, id, component, after)?;
            session.store_edges(document, id, &Rings::carried(&new, &old))
        })
    }

    /// Replaces the patch of one component, as reverting or applying an override does. If that gives
    /// a shape other vertices and leaves its edge data alone, the data follows.
    pub(crate) fn replace_patch(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        component: &Component,
        patch: Value,
    ) -> Result {
        let key = component.identity().as_str();
        if !matches!(key, SHAPE | SOLID) {
            return self.set_patch(document, id, component, patch);
        }
        self.keeping_followers(document, id, |session| {
            let old = Shape::of(session.view(document)?, id);
            session.set_patch(document, id, component, patch)?;
            match (old, Shape::of(session.view(document)?, id)) {
                (Ok(old), Ok(new)) if !keeps_numbers(&old.polygon, &new.polygon) => {
                    session.store_edges(document, id, &Rings::carried(&new.polygon, &old))
                }
                _ => Ok(()),
            }
        })
    }

    /// What a scene itself sets of an entity's `WorldShape`.
    fn shape_patch(&self, document: &AssetPath, id: &EntityId) -> Result<Value> {
        let node = self.view(document)?.require(id)?;
        let slot = self.slot(&node, self.schema().require(SHAPE)?)?;
        Ok(slot.patch(0).cloned().unwrap_or_else(Value::unit))
    }
}
