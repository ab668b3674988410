//! A shape in the form in which it is edited: each vertex carries the data of the edge that leaves it.

use dunlin_data::{AssetPath, Diagnostic, EntityId, SmolStr, Value, resolve::View};
use dunlin_geometry::{EdgeId, Polygon, Ring};
use glam::Vec2;

use super::{SHAPE, SOLID, Shape, no_shape, polygon, value};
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

    /// Takes the edge data of `old`, after points or holes were put into its lists or taken out.
    pub fn follow(&mut self, old: &Self) {
        let same = |a: &Vertex, b: &Vertex| a.point == b.point;
        let same_ring = |a: &Vec<Vertex>, b: &Vec<Vertex>| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        };
        let origins = align(&old.0, &self.0, same_ring);
        for (at, (ring, origin)) in self.0.iter_mut().zip(origins).enumerate() {
            let Some(before) = origin
                .or((at == 0).then_some(0))
                .and_then(|origin| old.0.get(origin))
            else {
                continue;
            };
            // A new vertex splits the edge before it.
            let mut data = before.last().map(|last| &last.edge);
            let origins = align(before, ring, same);
            for (vertex, origin) in ring.iter_mut().zip(origins) {
                data = origin
                    .and_then(|origin| Some(&before.get(origin)?.edge))
                    .or(data);
                vertex.edge = data.cloned().unwrap_or_default();
            }
        }
    }
}

/// For each item of `new`, its index in `old`. Lists of one length match by place, and others by their two ends.
fn align<T>(old: &[T], new: &[T], same: impl Fn(&T, &T) -> bool) -> Vec<Option<usize>> {
    let head = if old.len() == new.len() {
        old.len()
    } else {
        old.iter().zip(new).take_while(|(a, b)| same(a, b)).count()
    };
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|(a, b)| same(a, b))
        .count();
    let origin = |at: usize| {
        if at < head {
            Some(at)
        } else {
            (new.len() - at <= tail).then(|| old.len() - (new.len() - at))
        }
    };
    (0..new.len()).map(origin).collect()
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
        let points = |ring: &Vec<Vec2>| {
            Value::list(ring.iter().map(|point| Value::floats(point.to_array())))
        };
        if new.outline != old.outline {
            self.store_field(document, id, SHAPE, "outline", points(&new.outline))?;
        }
        if new.holes != old.holes {
            let holes = Value::list(new.holes.iter().map(points));
            self.store_field(document, id, SHAPE, "holes", holes)?;
        }
        self.store_edges(document, id, rings)
    }

    /// Stores the edge data alone. An entity that needs it becomes a solid.
    pub(crate) fn store_edges(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        rings: &Rings,
    ) -> Result {
        let old = value(&self.view(document)?.require(id)?, SOLID)
            .map(|solid| EdgeData::list(&solid))
            .unwrap_or_default();
        let new = rings.edges();
        if old
            .iter()
            .map(|(id, data)| (*id, data))
            .eq(new.iter().copied())
        {
            return Ok(());
        }
        self.add_component(document, id, SOLID, None)?;
        self.store_field(
            document,
            id,
            SOLID,
            "edges",
            Value::list(new.into_iter().map(|(id, data)| data.to_value(id))),
        )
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

    /// Runs an edit of one component. If that is a shape whose lists grow or shrink, its edge data follows.
    pub(crate) fn keeping_edges(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        key: &str,
        edit: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let view = self.view(document)?;
        let old = (key == SHAPE)
            .then(|| Rings::stored(view, id).ok())
            .flatten();
        edit(self)?;
        let Some(old) = old.filter(|old| !old.edges().is_empty()) else {
            return Ok(());
        };
        let mut new = Rings::stored(self.view(document)?, id)?;
        new.follow(&old);
        self.store_edges(document, id, &new)
    }
}
