//! Tile layers, which merge cell by cell whichever chunks each side keeps its cells in.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use dunlin_tiles::Row;
use smol_str::SmolStr;

use super::{
    Conflict, Sides,
    conflict::{field, put},
    value::Merger,
    ways::{way_to, way_to_component},
};
use crate::{Entity, EntityId, Scene, Value};

/// The key of `TileChunk`.
pub(super) const CHUNK: &str = "dunlin.TileChunk";

/// A layer, and a column and row among its chunks.
type Place<'a> = (&'a EntityId, [i64; 2]);
type Rows = BTreeMap<i128, Row>;

fn read_row(text: &Value) -> Option<Row> {
    text.as_str()?.parse().ok()
}

impl Merger {
    /// The merge of one row of a chunk, if the path leads to one. In a conflict, either choice
    /// keeps the cells that only the other side painted.
    pub(super) fn tile_row(&mut self, sides: Sides<Option<&Value>>) -> Option<Option<Value>> {
        let [.., Value::Str(name), key, Value::Int(_)] = &self.path[..] else {
            return None;
        };
        if *key != field("rows") || !self.chunk_names.contains(name) {
            return None;
        }
        let rows = sides.map(|text| text.map_or(Some(Row::default()), read_row));
        let Sides { base, ours, theirs } = rows.transpose()?;
        let [ours, theirs] = [(ours, theirs), (theirs, ours)]
            .map(|(own, other)| own.with_changes(base, other))
            .map(|row| (row != Row::default()).then(|| Value::Str(row.to_string().into())));
        if ours != theirs {
            let conflict = Conflict::new(self.path.clone(), ours.clone(), theirs);
            self.conflicts.push(conflict);
        }
        Some(ours)
    }
}

/// An entity that is a chunk and nothing else.
struct Chunk<'a> {
    id: &'a EntityId,
    entity: &'a Entity,
    name: &'a SmolStr,
    patch: &'a Value,
    place: Place<'a>,
}

impl<'a> Chunk<'a> {
    fn of(scene: &'a Scene, id: &'a EntityId, names: &BTreeSet<SmolStr>) -> Option<Self> {
        let entity = scene.get(id)?;
        let (name, patch) = entity.layer.components.iter().next()?;
        if !names.contains(name)
            || entity.layer.component_names().count() > 1
            || entity.layer.enabled == Some(false)
            || entity.prefab.is_some()
            || !scene.children(Some(id)).is_empty()
        {
            return None;
        }
        let axis = |at: usize, name| {
            let place = patch.field("at")?;
            let listed = place.items().and_then(|axes| axes.get(at));
            listed.or(place.field(name))?.as_f64()
        };
        let at = [axis(0, "x"), axis(1, "y")].map(|axis| axis.unwrap_or(0.0) as i64);
        Some(Self {
            id,
            entity,
            name,
            patch,
            place: (entity.parent.as_ref()?, at),
        })
    }
}

/// The rows of chunks that lie over one another, unless one cannot be read.
fn rows(chunks: &[Chunk<'_>]) -> Option<Rows> {
    let mut all = Rows::new();
    for rows in chunks.iter().filter_map(|chunk| chunk.patch.field("rows")) {
        let Value::Map(rows) = rows else { return None };
        for (number, text) in rows.iter() {
            let Value::Int(number) = number else {
                return None;
            };
            let row = all.entry(*number).or_default();
            *row = read_row(text)?.over(*row);
        }
    }
    Some(all)
}

/// Merges the chunks at each place where both sides painted, and returns their ids.
///
/// Each side may have started a chunk there under an id of its own, or emptied and so deleted one.
pub(super) fn merge_chunks(
    merger: &mut Merger,
    sides: Sides<&Scene>,
    changed: &BTreeSet<&EntityId>,
    scene: &mut Scene,
) -> BTreeSet<EntityId> {
    let (names, mut merged) = (merger.chunk_names.clone(), BTreeSet::new());
    let touched = [sides.base, sides.theirs].map(|side| {
        let chunks = changed.iter().filter_map(|id| Chunk::of(side, id, &names));
        Vec::from_iter(chunks.map(|chunk| chunk.place))
    });
    let places = BTreeSet::from_iter(touched.concat());
    let layers = BTreeSet::from_iter(places.iter().map(|(layer, _)| *layer));
    let mut by_place = sides.map(|side| {
        let mut found: BTreeMap<Place<'_>, Vec<Chunk<'_>>> = BTreeMap::new();
        let children = layers.iter().flat_map(|layer| side.children(Some(layer)));
        for chunk in children.filter_map(|(_, id)| Chunk::of(side, id, &names)) {
            found.entry(chunk.place).or_default().push(chunk);
        }
        found
    });
    for place in places {
        let chunks = (by_place.each_mut()).map(|side| side.remove(&place).unwrap_or_default());
        let chunks = chunks.each_ref().map(Vec::as_slice);
        let ids = BTreeSet::from_iter(chunks.all().into_iter().flatten().map(|chunk| chunk.id));
        let ours_painted = (ids.iter()).any(|id| sides.base.get(id) != sides.ours.get(id));
        if ours_painted
            && only_painted(sides, chunks, &ids, place.0)
            && let Some((id, entity)) = merge_place(merger, chunks)
        {
            for id in ids {
                scene.put(id.clone(), None);
                merged.insert(id.clone());
            }
            scene.put(id.clone(), entity);
        }
    }
    merged
}

/// Whether no side did more than paint: the layer is neither deleted nor unpacked, and no chunk is
/// moved or made into something else.
fn only_painted(
    sides: Sides<&Scene>,
    chunks: Sides<&[Chunk<'_>]>,
    ids: &BTreeSet<&EntityId>,
    layer: &EntityId,
) -> bool {
    let holders = sides.map(|side| Some(side.get(&layer.split().0)?.prefab.is_some()));
    let stayed = |(side, chunks): (&Scene, &[Chunk<'_>])| {
        ids.iter().filter(|id| side.get(id).is_some()).count() == chunks.len()
    };
    let all = chunks.all().into_iter().flatten();
    let names = BTreeSet::from_iter(all.map(|chunk| &chunk.entity.layer.name));
    holders.ours.is_some()
        && holders.ours == holders.theirs
        && names.len() == 1
        && sides.all().into_iter().zip(chunks.all()).all(stayed)
}

/// The one chunk that holds the cells of all, unless it is empty.
fn merge_place<'a>(
    merger: &mut Merger,
    chunks: Sides<&[Chunk<'a>]>,
) -> Option<(&'a EntityId, Option<Arc<Entity>>)> {
    let texts = chunks.map(rows).transpose()?.map(|rows| {
        let rows = rows.into_iter().filter(|(_, row)| *row != Row::default());
        Value::map(rows.map(|(at, row)| (Value::Int(at), Value::Str(row.to_string().into()))))
    });
    // The same chunk is kept whichever side is merged into the other.
    let kept = (chunks.ours.iter().chain(chunks.theirs).chain(chunks.base))
        .min_by_key(|chunk| (chunks.base.iter().all(|old| old.id != chunk.id), chunk.id))?;
    let known = merger.conflicts.len();
    merger.path = [
        way_to_component(way_to(kept.id), kept.name),
        vec![field("rows")],
    ]
    .concat();
    let Value::Map(rows) = merger.value(texts.each_ref().map(Some))? else {
        return None;
    };
    if rows.is_empty() && merger.conflicts.len() == known {
        return Some((kept.id, None));
    }
    let rows = Value::map(BTreeMap::from_iter(rows.iter().cloned()));
    let mut entity = kept.entity.clone();
    let patch = put(Some(kept.patch), &[field("rows")], Some(rows))?;
    entity.layer.components.insert(kept.name.clone(), patch);
    Some((kept.id, Some(entity.into())))
}
