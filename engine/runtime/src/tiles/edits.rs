//! The cells that the game has set, which a persistent layer remembers.

use bevy::{platform::collections::HashMap, prelude::*};
use dunlin_data::Value;
use dunlin_tiles::{Cell, Chunk};

use super::{TileGrid, TileLayer};
use crate::{memory::InnerState, reflect::Plain};

/// By chunk. The other cells follow the scene, so a later edit to a level reaches old saves.
#[derive(Default)]
pub(super) struct Edits(HashMap<IVec2, ChunkEdits>);

#[derive(Default)]
struct ChunkEdits {
    filled: Chunk,
    /// Holds a tile for each cell that was emptied.
    emptied: Chunk,
}

impl Edits {
    pub fn note(&mut self, cell: IVec2, to: Option<Cell>) {
        let edits = self.0.entry(Chunk::of(cell)).or_default();
        edits.filled.set(cell, to);
        edits.emptied.set(cell, to.is_none().then(Cell::default));
    }

    /// Sets the cells again in the chunk `at`, and says whether there are any.
    pub fn apply(&self, at: IVec2, chunk: &mut Chunk) -> bool {
        let Some(edits) = self.0.get(&at) else {
            return false;
        };
        for (cell, _) in edits.emptied.cells() {
            chunk.set(cell, None);
        }
        for (cell, tile) in edits.filled.cells() {
            chunk.set(cell, Some(tile));
        }
        true
    }
}

fn to_rows(chunk: &Chunk) -> Value {
    let rows = chunk.rows();
    Value::map(rows.map(|(number, text)| (number.to_value(), text.to_value())))
}

fn from_rows(rows: &Value) -> Option<Chunk> {
    let (Value::Map(rows), mut chunk) = (rows, Chunk::default()) else {
        return None;
    };
    for (number, text) in rows.iter() {
        (chunk.read_row(u8::from_value(number)?, text.as_str()?)).ok()?;
    }
    Some(chunk)
}

impl InnerState for TileLayer {
    const ALWAYS_KEPT: bool = true;

    fn save(world: &World, entity: Entity) -> Option<Value> {
        let mut chunks = Vec::from_iter(&world.get::<TileGrid>(entity)?.edits.0);
        chunks.sort_by_key(|(at, _)| at.to_array());
        let chunk = |(at, edits): &(&IVec2, &ChunkEdits)| {
            Value::structure([
                ("at", Value::tuple([at.x.to_value(), at.y.to_value()])),
                ("filled", to_rows(&edits.filled)),
                ("emptied", to_rows(&edits.emptied)),
            ])
        };
        (!chunks.is_empty()).then(|| Value::list(chunks.iter().map(chunk)))
    }

    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()> {
        let grid = world.get_mut::<TileGrid>(entity)?.into_inner();
        for saved in state?.items()? {
            let [x, y] = saved.field("at")?.items()? else {
                return None;
            };
            let at = IVec2::new(i32::from_value(x)?, i32::from_value(y)?);
            Chunk::area(at)?;
            let edits = ChunkEdits {
                filled: from_rows(saved.field("filled")?)?,
                emptied: from_rows(saved.field("emptied")?)?,
            };
            grid.edits.0.insert(at, edits);
            grid.edits.apply(at, grid.chunks.entry(at).or_default());
            grid.stale.insert(at);
        }
        Some(())
    }
}
