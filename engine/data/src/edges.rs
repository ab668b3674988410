//! The data of a shape's edges as files store it, by number, and how it follows to other vertices.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_geometry::{EdgeId, Polygon, Ring, Vec2};
use smol_str::SmolStr;

use crate::{Value, file::same::bare};

pub(crate) const SHAPE: &str = "dunlin.WorldShape";
pub(crate) const SOLID: &str = "dunlin.WorldShapeSolid";
pub(crate) const CLONE: &str = "dunlin.WorldShapeClone";

/// What is set for each edge that is not plain.
pub(crate) type Edges = BTreeMap<EdgeId, Value>;

/// The polygon with these stored vertices, if they can be read.
pub(crate) fn polygon(outline: &Value, holes: Option<&Value>) -> Option<Polygon> {
    let ring = |points: &Value| -> Option<Vec<Vec2>> {
        let points = points.items()?.iter();
        points.map(|it| it.as_floats().map(Vec2::from)).collect()
    };
    let holes = holes.map_or(Some(&[][..]), Value::items)?.iter().map(ring);
    Some(Polygon::new(ring(outline)?, holes.collect::<Option<_>>()?))
}

/// The data of the edges of `old` by the numbers of `new`, if each of them is found there with certainty.
pub(crate) fn carried(edges: &Edges, old: &Polygon, new: &Polygon) -> Option<Edges> {
    let origins = new.edge_origins(old);
    // An edge of unknown origin could be part of any that was not found whole.
    let all_known = new.edges().all(|edge| origins.contains_key(&edge.id));
    let ends = |polygon: &Polygon, id: &EdgeId| {
        let ring = polygon.ring(id.ring)?;
        Some([*ring.get(id.index)?, ring[(id.index + 1) % ring.len()]])
    };
    let found =
        (origins.iter()).filter(|(id, origin)| all_known || ends(new, id) == ends(old, origin));
    let found = BTreeSet::from_iter(found.map(|(_, origin)| origin));
    let carried =
        (origins.iter()).filter_map(|(id, origin)| Some((*id, edges.get(origin)?.clone())));
    (edges.keys().all(|id| found.contains(id))).then(|| carried.collect())
}

pub(crate) fn read(listed: Option<&Value>) -> Option<Edges> {
    let mut edges = Edges::new();
    for entry in listed.map_or(Some(&[][..]), Value::items)? {
        let number = |name| Some(bare(entry.field(name)?).as_f64()? as usize);
        let id = EdgeId {
            ring: number("hole").map_or(Ring::Outline, Ring::Hole),
            index: number("index").unwrap_or(0),
        };
        let says_something = |(name, value): &&(SmolStr, Value)| {
            !matches!(name.as_str(), "hole" | "index")
                && !matches!(value, Value::Bool(false) | Value::Option(None))
        };
        let data = entry.fields()?.iter().filter(says_something);
        edges.insert(id, Value::structure(data.cloned()));
    }
    edges.retain(|_, data| !data.is_unit());
    Some(edges)
}

pub(crate) fn write(edges: &Edges) -> Value {
    Value::list(edges.iter().map(|(id, data)| {
        let hole = match id.ring {
            Ring::Hole(hole) => Some(("hole".into(), Value::some(Value::Int(hole as i128)))),
            Ring::Outline => None,
        };
        let index = (SmolStr::from("index"), Value::Int(id.index as i128));
        let data = data.fields().unwrap_or_default().iter().cloned();
        Value::structure(hole.into_iter().chain([index]).chain(data))
    }))
}
