//! The data of a shape's edges, which is stored by number and so must follow the other side's splits.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_geometry::{EdgeId, Polygon, Ring, Vec2};
use smol_str::SmolStr;

use super::{
    Conflict, Sides,
    conflict::field,
    scene::names_of,
    value::{Merger, agree},
    ways::{difference, set, undecided, way_to_component, way_to_layer},
};
use crate::{EntityId, Layer, Scene, Value, file::same::bare, limits, schema::Schema};

const SHAPE: &str = "dunlin.WorldShape";
const SOLID: &str = "dunlin.WorldShapeSolid";
const CLONE: &str = "dunlin.WorldShapeClone";
const VERTICES: [&str; 2] = ["outline", "holes"];

/// What is set for each edge that is not plain.
type Edges = BTreeMap<EdgeId, Value>;

/// Reads the shapes of the scenes in one merge.
struct Shapes {
    shape: BTreeSet<SmolStr>,
    solid: BTreeSet<SmolStr>,
    clone: BTreeSet<SmolStr>,
    default_outline: Option<Value>,
}

/// Renumbers each side's edge data to fit the merged vertices. Where that cannot be done with
/// certainty, the vertices and the edge data make one conflict.
pub(super) fn merge_edges(
    sides: Sides<&Scene>,
    schema: &Schema,
    scene: &mut Scene,
    conflicts: &mut Vec<Conflict>,
) {
    let default = schema.component(SHAPE).map(|it| schema.default_of(it));
    let shapes = Shapes {
        shape: names_of(SHAPE, sides),
        solid: names_of(SOLID, sides),
        clone: names_of(CLONE, sides),
        default_outline: default.and_then(|shape| shape.field("outline").cloned()),
    };
    let layers = scene.entities().flat_map(|(id, entity)| {
        let solids = entity.layers().filter_map(|(inner, layer)| {
            let name = patch(layer, &shapes.solid)?.0.clone();
            Some((inner.map_or_else(|| id.clone(), |it| id.join(it)), name))
        });
        Vec::from_iter(solids)
    });
    for (id, name) in Vec::from_iter(layers) {
        shapes.merge(sides, &id, &name, scene, conflicts);
    }
}

fn layer<'a>(scene: &'a Scene, id: &EntityId) -> Option<&'a Layer> {
    let (stored, inner) = id.split();
    scene.get(&stored)?.layer_for(inner.as_ref())
}

fn patch<'a>(layer: &'a Layer, names: &BTreeSet<SmolStr>) -> Option<(&'a SmolStr, &'a Value)> {
    (layer.components.iter()).find(|(name, _)| names.contains(*name))
}

/// Whether a component has nothing under what the scene stores for it.
fn is_own(scene: &Scene, id: &EntityId, names: &BTreeSet<SmolStr>) -> bool {
    scene.get(id).is_some_and(|entity| {
        entity.prefab.is_none() && !entity.layer.properties.keys().any(|it| names.contains(it))
    })
}

impl Shapes {
    /// The entity at the end of a chain of clones.
    fn source(&self, scene: &Scene, id: &EntityId) -> EntityId {
        let next = |id: &EntityId| {
            let source = patch(layer(scene, id)?, &self.clone)?.1.field("source")?;
            bare(source).as_str()?.parse().ok()
        };
        let chain = std::iter::successors(Some(id.clone()), next);
        (chain.take(limits::HIERARCHY_DEPTH).last()).unwrap_or_else(|| id.clone())
    }

    fn vertices<'a>(&self, scene: &'a Scene, id: &EntityId) -> [Option<&'a Value>; 2] {
        let shape = layer(scene, &self.source(scene, id)).and_then(|it| patch(it, &self.shape));
        VERTICES.map(|name| shape?.1.field(name))
    }

    /// An entity's polygon, unless that comes from another file or cannot be read.
    fn polygon(&self, scene: &Scene, id: &EntityId) -> Option<Polygon> {
        let ring = |points: &Value| -> Option<Vec<Vec2>> {
            let points = points.items()?.iter();
            points.map(|it| it.as_floats().map(Vec2::from)).collect()
        };
        let [outline, holes] = self.vertices(scene, id);
        let is_own = is_own(scene, &self.source(scene, id), &self.shape);
        let outline = outline.or(self.default_outline.as_ref().filter(|_| is_own))?;
        let holes = holes.map_or(Some(&[][..]), Value::items)?.iter().map(ring);
        Some(Polygon::new(ring(outline)?, holes.collect::<Option<_>>()?))
    }

    fn merge(
        &self,
        sides: Sides<&Scene>,
        id: &EntityId,
        name: &SmolStr,
        scene: &mut Scene,
        conflicts: &mut Vec<Conflict>,
    ) {
        let listed = sides.map(|side| patch(layer(side, id)?, &self.solid)?.1.field("edges"));
        let vertices = sides.map(|side| self.vertices(side, id));
        let same = |a: [Option<&Value>; 2], b: [_; 2]| agree(a[0], b[0]) && agree(a[1], b[1]);
        let merged_vertices = self.vertices(scene, id);
        let changed = [listed.ours, listed.theirs].map(|edges| !agree(listed.base, edges));
        let fits = [vertices.ours, vertices.theirs].map(|own| same(own, merged_vertices));
        let at = [
            way_to_component(way_to_layer(id), name),
            vec![field("edges")],
        ]
        .concat();
        let vertex_ways = self.ways_to_vertices(scene, id);
        let about_vertices = |conflict: &Conflict| vertex_ways.contains(&conflict.at);
        let needs_work = match changed {
            [false, false] => false,
            [true, true] => true,
            [ours, _] => !fits[usize::from(!ours)] || conflicts.iter().any(about_vertices),
        };
        // A conflict over the whole component or entity decides the edges too.
        let covers = |other: &Conflict| other.parts().any(|part| part.covers(&at));
        if !needs_work || conflicts.iter().any(|it| it.at != at && covers(it)) {
            return;
        }
        if !conflicts.iter().any(about_vertices) {
            if let Some(edges) = self.renumbered(sides, listed, id, scene) {
                conflicts.retain(|conflict| conflict.at != at);
                let known = listed
                    .ours
                    .filter(|ours| read(Some(ours)).as_ref() == Some(&edges));
                let new = known.cloned().unwrap_or_else(|| write(&edges));
                return set(scene, &at, Some(new));
            }
            if fits == [true; 2] {
                return;
            }
        }
        // The vertices of a clone are its source's, which other clones may depend on.
        let own_ways = vertex_ways.iter().filter(|_| self.source(scene, id) == *id);
        let ways = Vec::from_iter(own_ways.chain([&at]).cloned());
        conflicts.retain(|conflict| !ways.contains(&conflict.at));
        let parts = ways.into_iter().filter_map(|way| difference(sides, way));
        conflicts.extend(undecided(scene, parts.collect()));
    }

    fn ways_to_vertices(&self, scene: &Scene, id: &EntityId) -> Vec<Vec<Value>> {
        let source = self.source(scene, id);
        let shape = layer(scene, &source).and_then(|layer| patch(layer, &self.shape));
        let ways = shape.into_iter().flat_map(|(name, _)| {
            let component = way_to_component(way_to_layer(&source), name);
            VERTICES.map(|key| [&component[..], &[field(key)]].concat())
        });
        ways.collect()
    }

    /// The edge data of both sides, by the numbers of the merged polygon.
    fn renumbered(
        &self,
        sides: Sides<&Scene>,
        listed: Sides<Option<&Value>>,
        id: &EntityId,
        scene: &Scene,
    ) -> Option<Edges> {
        let polygon = self.polygon(scene, id)?;
        // A side that lists no edges has those of its prefab or source, which are not known here.
        let inherits = !is_own(scene, id, &self.solid) || self.source(scene, id) != *id;
        let changed = [listed.ours, listed.theirs].map(|edges| !agree(listed.base, edges));
        let lacking = listed.all().iter().any(Option::is_none);
        if inherits && lacking && (changed == [true; 2] || listed.base.is_some()) {
            return None;
        }
        let carry = |side: &Scene, listed| {
            let edges = read(listed)?;
            if edges.is_empty() {
                return Some((edges, true));
            }
            let old = self.polygon(side, id)?;
            let origins = polygon.edge_origins(&old);
            let carried = (origins.iter())
                .filter_map(|(new, origin)| Some((*new, edges.get(origin)?.clone())));
            // An edge of unknown origin could be part of any that was not found whole.
            let all_known = polygon.edges().all(|edge| origins.contains_key(&edge.id));
            let ends = |polygon: &Polygon, id: &EdgeId| {
                let ring = polygon.ring(id.ring)?;
                Some([*ring.get(id.index)?, ring[(id.index + 1) % ring.len()]])
            };
            let found = (origins.iter())
                .filter(|(new, origin)| all_known || ends(&polygon, new) == ends(&old, origin));
            let found = BTreeSet::from_iter(found.map(|(_, origin)| origin));
            Some((carried.collect(), edges.keys().all(|id| found.contains(id))))
        };
        let (base, base_whole) = carry(sides.base, listed.base)?;
        let (ours, ours_whole) = carry(sides.ours, listed.ours)?;
        let (theirs, theirs_whole) = carry(sides.theirs, listed.theirs)?;
        if !(base_whole && ours_whole && theirs_whole) {
            return None;
        }
        let (sides, mut merger) = (Sides { base, ours, theirs }, Merger::default());
        let ids = BTreeSet::from_iter(sides.ours.keys().chain(sides.theirs.keys()));
        let merged = ids.into_iter().filter_map(|id| {
            let plain = Value::unit();
            let data = sides.each_ref().map(|side| side.get(id).or(Some(&plain)));
            Some((*id, merger.value(data).filter(|data| !data.is_unit())?))
        });
        let merged = merged.collect();
        merger.conflicts.is_empty().then_some(merged)
    }
}

fn read(listed: Option<&Value>) -> Option<Edges> {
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

fn write(edges: &Edges) -> Value {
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
