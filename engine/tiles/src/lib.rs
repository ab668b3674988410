//! Tile maps: how cells are spelt, painted and merged into outlines.
//!
//! ```
//! use dunlin_tiles::{Area, Brush, Canvas, Chunk, IVec2, Stamp};
//!
//! let mut canvas = Canvas::new(|_| Chunk::default());
//! let bricks = Brush::Tiles(Stamp::parse(["4 5h"])?);
//! let wall = Area::between(IVec2::new(1, 0), IVec2::new(4, 0));
//! canvas.spread(&bricks, wall.min, wall.cells());
//!
//! let (_, chunk) = &canvas.into_changes()[0];
//! assert_eq!(chunk.rows().collect::<Vec<_>>(), [(0, ". 4 5h 4 5h".to_owned())]);
//! # Ok::<(), dunlin_tiles::RowError>(())
//! ```
//!
//! A cell is named by its column and its row. Rows count downwards, so that their text reads like the
//! picture. The crate knows nothing of Bevy, entities or documents.

mod area;
mod canvas;
mod cell;
mod chunk;
mod flood;
mod outline;
mod row;
mod sheet;
mod stamp;
mod terrain;

pub use area::{Area, line};
pub use canvas::{Brush, Canvas};
pub use cell::{Cell, Flip};
pub use chunk::Chunk;
pub use glam::{IVec2, UVec2, Vec2};
pub use outline::{Collision, Side, Solid, solids};
pub use row::{Row, RowError};
pub use sheet::{Sheet, cell_size};
pub use stamp::Stamp;
pub use terrain::{Neighbours, Terrain};

/// How many columns or rows from the origin a cell may be. Beyond this an `f32` loses whole pixels.
pub const REACH: i32 = 1_000_000;
/// The cells that are within [`REACH`].
pub const WITHIN_REACH: Area = Area {
    min: IVec2::splat(-REACH),
    max: IVec2::splat(REACH),
};
/// The most cells that one stamp, rectangle or fill may cover.
pub const MOST_CELLS: usize = 1 << 22;
/// The most chunks that those cells may lie in. A chunk takes memory however few of its cells are used.
pub const MOST_CHUNKS: usize = 1 << 14;
