//! The data of a shape's edges, which is stored by number and so must follow the other side's splits.

use std::collections::BTreeSet;

use dunlin_geometry::Polygon;
use smol_str::SmolStr;

use super::{
    Conflict, Sides,
    conflict::field,
    scene::names_of,
    value::{Merger, agree},
    ways::{difference, set, undecided, way_to_component, way_to_layer},
};
use crate::{
    EntityId, Layer, Scene, Value,
    edges::{self, CLONE, Edges, SHAPE, SOLID, read, write},
    file::same::bare,
    limits,
    schema::Schema,
};

const VERTICES: [&str; 2] = ["outline", "holes"];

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
        shapes.keep_with_outline(sides, &id, &name, scene, conflicts);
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
        let [outline, holes] = self.vertices(scene, id);
        let is_own = is_own(scene, &self.source(scene, id), &self.shape);
        let outline = outline.or(self.default_outline.as_ref().filter(|_| is_own))?;
        edges::polygon(outline, holes)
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

    /// Takes an instance's `edges_set_on` from the side that its edge data is taken from.
    fn keep_with_outline(
        &self,
        sides: Sides<&Scene>,
        id: &EntityId,
        name: &SmolStr,
        scene: &mut Scene,
        conflicts: &mut Vec<Conflict>,
    ) {
        let way = [way_to_layer(id), vec![field("edges_set_on")]].concat();
        let outlines = sides.map(|side| layer(side, id)?.edges_set_on.as_deref());
        if agree(outlines.ours, outlines.theirs) {
            return;
        }
        conflicts.retain(|conflict| !conflict.at.starts_with(&way));
        if (conflicts.iter().flat_map(Conflict::parts)).any(|part| part.covers(&way)) {
            return;
        }
        let at = [
            way_to_component(way_to_layer(id), name),
            vec![field("edges")],
        ]
        .concat();
        let listed = sides.map(|side| patch(layer(side, id)?, &self.solid)?.1.field("edges"));
        let mut open = conflicts.iter_mut();
        let outline = match open.find(|it| it.parts().any(|part| part.covers(&at))) {
            Some(conflict) => {
                conflict.also.extend(difference(sides, way.clone()));
                outlines.ours
            }
            None if agree(listed.base, listed.theirs) && !agree(listed.base, listed.ours) => {
                outlines.ours
            }
            None if agree(listed.base, listed.ours) && !agree(listed.base, listed.theirs) => {
                outlines.theirs
            }
            None if agree(outlines.base, outlines.ours) => outlines.theirs,
            None => outlines.ours,
        };
        set(scene, &way, outline.cloned());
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
                return Some(edges);
            }
            edges::carried(&edges, &self.polygon(side, id)?, &polygon)
        };
        let base = carry(sides.base, listed.base)?;
        let ours = carry(sides.ours, listed.ours)?;
        let theirs = carry(sides.theirs, listed.theirs)?;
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
