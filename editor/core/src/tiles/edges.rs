//! The outlines that a layer's solid tiles have in the game, for the viewport to show.

use std::collections::BTreeMap;

use dunlin_data::Value;
use dunlin_tiles::{Area, Chunk, Collision, Side, solids};
use glam::Vec2;
use serde::Deserialize;

use super::{Layer, TileSet};
use crate::Result;

/// One edge that stops bodies, in columns and rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileEdge {
    /// Where it starts and ends.
    pub ends: [Vec2; 2],
    /// Whether it stops only what comes from above.
    pub one_way: bool,
}

/// A `TileCollision` that is not empty.
#[derive(Deserialize)]
enum Obstacle {
    Solid,
    OneWay,
    Polygons(Vec<Vec<Vec2>>),
}

impl Layer<'_> {
    /// The edges in a rectangle of chunks.
    pub fn edges(&self, set: &TileSet, chunks: Area) -> Result<Vec<TileEdge>> {
        let obstacles: BTreeMap<u32, Obstacle> = (set.tiles.iter())
            .filter_map(|(number, tile)| {
                Some((*number, Obstacle::deserialize(&tile["collision"]).ok()?))
            })
            .collect();
        let collides = self.value.field("collides").and_then(Value::as_bool) == Some(true);
        let corners = Chunk::area(chunks.min).zip(Chunk::area(chunks.max));
        let Some((first, last)) = corners.filter(|_| collides && !obstacles.is_empty()) else {
            return Ok(Vec::new());
        };
        let around = Area::between(first.min - 1, last.max + 1);
        let cells = self.copy(around)?;
        let describe = |tile| match obstacles.get(&tile) {
            None => (Collision::Empty, ()),
            Some(Obstacle::Solid) => (Collision::Solid, ()),
            Some(Obstacle::OneWay) => (Collision::OneWay, ()),
            Some(Obstacle::Polygons(outlines)) => (Collision::Polygons(outlines), ()),
        };
        let mut found = Vec::new();
        for corner in chunks.cells().map(|at| at * Chunk::SIDE) {
            let pieces = solids(|cell| cells.get(corner + cell - around.min), describe);
            for ring in pieces.iter().flat_map(|piece| &piece.rings) {
                let one_way = ring.iter().any(|(_, side)| *side == Side::OneWay(()));
                let shown = if one_way {
                    Side::OneWay(())
                } else {
                    Side::Face(())
                };
                for ((start, side), (end, _)) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                    let ends = [*start, *end].map(|point| corner.as_vec2() + point);
                    found.extend((*side == shown).then_some(TileEdge { ends, one_way }));
                }
            }
        }
        Ok(found)
    }
}
