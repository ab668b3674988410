//! Finding, reading and storing the chunks of a layer.
//!
//! A chunk's order key spells its place, so the scene's index of children finds it without a search.
//! A chunk with any other key is found too, only more slowly. Chunks at one place lie over one
//! another in order, which is how an instance paints over its prefab.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use dunlin_data::{
    AssetPath, Diagnostic, Entity, EntityId, OrderKey, Sibling, Value, resolve::View,
};
use dunlin_tiles::{Area, Canvas, Chunk, Stamp};
use glam::IVec2;

use super::{CHUNK, Layer, value};
use crate::{Result, Session};

const PREFIX: &str = "tile";
/// The first key that is after all those with the prefix.
const AFTER_PREFIX: &str = "tilf";
/// Makes every column and row of chunks positive.
const BIAS: i32 = 0x8000;

fn key(at: IVec2, last_digit: u8) -> String {
    format!("{PREFIX}{:04x}{:04x}{last_digit}", at.y + BIAS, at.x + BIAS)
}

type Siblings = (Bound<Sibling>, Bound<Sibling>);

/// A bound at the least sibling that has this key.
fn bound(key: &str, kind: fn(Sibling) -> Bound<Sibling>) -> Bound<Sibling> {
    "-".parse()
        .map_or(Unbounded, |least| kind((key.parse().ok(), least)))
}

/// The siblings before and after those whose keys spell a place.
fn unkeyed() -> [Siblings; 2] {
    [
        (Unbounded, bound(PREFIX, Excluded)),
        (bound(AFTER_PREFIX, Included), Unbounded),
    ]
}

/// Whether an entity is a chunk that painting made. The window shows it only as part of its layer.
pub fn is_chunk(view: View<'_>, id: &EntityId) -> bool {
    let keyed = |entity: &Entity| {
        entity
            .order
            .as_ref()
            .is_some_and(|key| key.as_str().starts_with(PREFIX))
    };
    (id.is_inner() || view.scene().get(id).is_some_and(|entity| keyed(entity)))
        && view.node(id).is_some_and(|node| {
            let own = node
                .frames()
                .last()
                .and_then(|frame| frame.view.scene().get(&frame.id));
            own.is_some_and(|entity| keyed(entity)) && value(&node, CHUNK).is_some()
        })
}

/// Every entity of a scene but its chunks, each before its children.
pub fn listed(view: View<'_>) -> impl Iterator<Item = EntityId> {
    view.walk(None).filter(move |id| !is_chunk(view, id))
}

/// The entities directly under `parent`, less the chunks.
pub fn children(view: View<'_>, parent: Option<&EntityId>) -> Vec<EntityId> {
    let mut children = view.children(parent);
    children.retain(|id| !is_chunk(view, id));
    children
}

/// The children that a scene stores for an entity, less its chunks, which cost nothing to pass over.
pub fn stored_children<'a>(
    view: View<'a>,
    parent: &EntityId,
) -> impl Iterator<Item = &'a EntityId> + use<'a> {
    let children = view.scene().children(Some(parent));
    unkeyed()
        .into_iter()
        .flat_map(move |range| children.range(range))
        .map(|(_, id)| id)
}

/// The place of a resolved `TileChunk`.
pub(super) fn place(chunk: &Value) -> Option<IVec2> {
    Some(IVec2::from(
        chunk.field("at")?.as_floats()?.map(|axis| axis as i32),
    ))
}

/// The rows of a resolved `TileChunk`.
pub(super) fn rows(chunk: &Value) -> impl Iterator<Item = (u8, &str)> {
    let entries = match chunk.field("rows") {
        Some(Value::Map(entries)) => &entries[..],
        _ => &[],
    };
    entries
        .iter()
        .filter_map(|(number, text)| Some((number.as_f64()? as u8, text.as_str()?)))
}

/// The cells of chunks that lie over one another.
fn cells(chunks: &[(EntityId, IVec2, Value)]) -> Result<Chunk> {
    let mut chunk = Chunk::default();
    for (id, _, stored) in chunks {
        for (number, text) in rows(stored) {
            let refuse = |cause| {
                Diagnostic::error(
                    "bad_tiles",
                    format!("in row {number} of the tile chunk \"{id}\", {cause}"),
                )
            };
            chunk.read_row(number, text).map_err(refuse)?;
        }
    }
    Ok(chunk)
}

impl Layer<'_> {
    /// The children that are chunks in the game, in order: those at `only`, or else all.
    pub(super) fn chunks(&self, only: Option<IVec2>) -> Vec<(EntityId, IVec2, Value)> {
        let ranges = match only {
            None => vec![(Unbounded, Unbounded)],
            Some(at) => {
                let [before, after] = unkeyed();
                vec![
                    before,
                    (bound(&key(at, 1), Included), bound(&key(at, 2), Excluded)),
                    after,
                ]
            }
        };
        let mut found = Vec::new();
        for (depth, frame) in self.node.frames().iter().enumerate().rev() {
            let children = frame.view.scene().children(Some(&frame.id));
            let ids = ranges
                .iter()
                .flat_map(|range| children.range(range.clone()));
            found.extend(ids.filter_map(|(_, id)| {
                let node = self
                    .node
                    .view()
                    .node(&self.node.id_from_frame(depth, id))
                    .filter(|node| node.enabled())?;
                let chunk = value(&node, CHUNK)?;
                let at = place(&chunk).filter(|at| only.is_none_or(|only| only == *at))?;
                Some((node.id().clone(), at, chunk))
            }));
        }
        found
    }

    pub(super) fn chunk(&self, at: IVec2) -> Result<Chunk> {
        cells(&self.chunks(Some(at)))
    }

    /// Gives `work` the cells, and returns its result with the chunks that it changed. A chunk that
    /// cannot be read is an error, so that painting never loses what is in one.
    pub(crate) fn on_canvas<T>(
        &self,
        work: impl FnOnce(&mut Canvas<&mut dyn FnMut(IVec2) -> Chunk>) -> T,
    ) -> Result<(T, Vec<(IVec2, Chunk)>)> {
        let mut fault = None;
        let mut load = |at| {
            self.chunk(at)
                .map_err(|problem| fault = Some(problem))
                .unwrap_or_default()
        };
        let mut canvas = Canvas::new(&mut load as &mut dyn FnMut(IVec2) -> Chunk);
        let result = (work(&mut canvas), canvas.into_changes());
        fault.map_or(Ok(result), Err)
    }

    /// The cells of an area.
    pub(crate) fn copy(&self, area: Area) -> Result<Stamp> {
        Ok(self
            .on_canvas(|canvas| Stamp::of(area, |cell| canvas.get(cell)))?
            .0)
    }

    /// The rectangle around every tile. It reads only the outermost chunks.
    pub(crate) fn extent(&self) -> Result<Option<Area>> {
        let places = self.chunks(None).into_iter().map(|(_, at, _)| at);
        let mut places = Vec::from_iter(places.filter(|at| Chunk::area(*at).is_some()));
        let mut found = Vec::new();
        // An instance may have erased all that its prefab has in the outermost.
        for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            places.sort_unstable_by_key(|at| at.dot(way));
            for line in places.chunk_by(|a, b| a.dot(way) == b.dot(way)) {
                let known = found.len();
                for at in line {
                    let chunk = self.chunk(*at)?;
                    let cells = chunk.cells().map(|(place, _)| at * Chunk::SIDE + place);
                    found.extend(cells.map(|it| Area::between(it, it)).reduce(Area::union));
                }
                if found.len() > known {
                    break;
                }
            }
        }
        Ok(found.into_iter().reduce(Area::union))
    }

    /// The key for a chunk of the viewed scene, which sorts after those that the layer inherits, so
    /// that it stays on top of them when the instance is unpacked.
    fn key_over(&self, at: IVec2, inherited: &[(EntityId, IVec2, Value)]) -> Option<OrderKey> {
        let length = |(id, ..): &(EntityId, _, _)| {
            let node = self.node.view().node(id)?;
            let mut frames = node.frames().iter();
            let entity = frames.find_map(|frame| frame.view.scene().get(&frame.id))?;
            Some(entity.order.as_ref()?.as_str().len() + 1)
        };
        let plain = key(at, 1);
        let least = plain.len() + self.node.frames().len() - 1;
        let length = inherited.iter().filter_map(length).fold(least, usize::max);
        format!("{plain:1<length$}").parse().ok()
    }
}

impl Session {
    /// Makes a layer show exactly these cells in the chunk at `at`. Inside an instance, only those
    /// that differ from the prefab's are stored.
    pub(crate) fn store_chunk(
        &mut self,
        document: &AssetPath,
        layer: &EntityId,
        at: IVec2,
        chunk: &Chunk,
    ) -> Result {
        let schema = self.schema().clone();
        let component = schema.require(CHUNK)?;
        // An override of a prefab's chunk hides all of it, and so gives way to the cells that differ.
        for (id, ..) in Layer::of(self.view(document)?, layer)?.chunks(Some(at)) {
            let node = self.view(document)?.require(&id)?;
            if id.is_inner() && !node.frames()[0].layer.components.is_empty() {
                self.set_patch(document, &id, component, Value::unit())?;
            }
        }
        let found = Layer::of(self.view(document)?, layer)?;
        let (inherited, own): (Vec<_>, Vec<_>) =
            (found.chunks(Some(at)).into_iter()).partition(|(id, ..)| id.is_inner());
        let mut own: Vec<EntityId> = own.into_iter().map(|(id, ..)| id).collect();
        let rows: Vec<_> = (chunk.rows_over(&cells(&inherited)?).into_iter())
            .map(|(number, text)| (Value::Int(number.into()), Value::Str(text.into())))
            .collect();
        if own.is_empty() && !rows.is_empty() {
            let mut entity = Entity::default();
            (entity.parent, entity.order) = (Some(layer.clone()), found.key_over(at, &inherited));
            let id = self.new_id(document, None)?;
            self.put_entity(document, &id, Some(entity))?;
            own.push(id);
        }
        let mut rows = Some(rows);
        for id in own {
            let rows = rows.take().unwrap_or_default();
            if rows.is_empty() && self.view(document)?.scene().children(Some(&id)).is_empty() {
                self.put_entity(document, &id, None)?;
                continue;
            }
            let place = Value::tuple([at.x, at.y].map(|axis| Value::Int(axis.into())));
            let fields = [("at", place), ("rows", Value::map(rows))];
            self.set_patch(document, &id, component, Value::structure(fields))?;
        }
        Ok(())
    }
}
