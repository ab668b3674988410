//! The tile layers of a scene, worked out from the document alone.

mod check;
mod chunks;
mod columns;
mod edges;
mod instances;
mod set;

pub(crate) use check::check_entity;
pub use chunks::{children, is_chunk, listed, stored_children};
use dunlin_data::{
    EntityId, Value,
    resolve::{Node, View},
};
pub use dunlin_tiles::{Area, Cell, Chunk, Flip, Neighbours, Sheet, Stamp, line};
pub use edges::TileEdge;
use glam::UVec2;
pub use set::{TileSet, TileTerrain};

use crate::{Result, edit::missing_component, shapes::value};

const LAYER: &str = "dunlin.TileLayer";
/// The key of `TileSet`.
pub const SET: &str = "dunlin.TileSet";
const CHUNK: &str = "dunlin.TileChunk";

/// An entity that has a `TileLayer`.
#[derive(Clone, Debug)]
pub struct Layer<'a> {
    node: Node<'a>,
    value: Value,
}

impl<'a> Layer<'a> {
    /// The layer with this id, or why there is none.
    pub fn of(view: View<'a>, id: &EntityId) -> Result<Self> {
        let node = view.require(id)?;
        let value = value(&node, LAYER).ok_or_else(|| missing_component(id, "TileLayer"))?;
        Ok(Self { node, value })
    }

    /// The entity that should have its tile set: the one that it names, or else itself.
    pub fn tile_set_holder(&self) -> EntityId {
        let named = self
            .value
            .field("tile_set")
            .and_then(|id| id.as_str()?.parse().ok());
        named.unwrap_or_else(|| self.node.id().clone())
    }

    /// Its tile set.
    pub fn tile_set(&self) -> Result<TileSet> {
        TileSet::of(self.node.view(), &self.tile_set_holder())
    }

    /// The size of a cell, where tiles have this size.
    pub fn cell_size(&self, tile: UVec2) -> UVec2 {
        let wanted = self.value.field("cell_size").and_then(Value::as_floats);
        dunlin_tiles::cell_size(
            wanted.map_or(UVec2::ZERO, |size| {
                UVec2::from(size.map(|side| side as u32))
            }),
            tile,
        )
    }
}
