//! The square of cells that is stored, drawn and collided with as one.

use glam::IVec2;

use crate::{Area, Cell, REACH, RowError, row};

const SIDE: usize = Chunk::SIDE as usize;

/// A square of cells. A layer is an unbounded grid of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk(Vec<Option<Cell>>);

impl Default for Chunk {
    fn default() -> Self {
        Self(vec![None; SIDE * SIDE])
    }
}

/// The place in its chunk of a layer's cell.
fn index(cell: IVec2) -> usize {
    (cell.y.rem_euclid(Chunk::SIDE) * Chunk::SIDE + cell.x.rem_euclid(Chunk::SIDE)) as usize
}

impl Chunk {
    /// How many cells it has along each side.
    pub const SIDE: i32 = 32;

    /// The column and row of the chunk that holds a layer's cell.
    pub fn of(cell: IVec2) -> IVec2 {
        IVec2::new(cell.x.div_euclid(Self::SIDE), cell.y.div_euclid(Self::SIDE))
    }

    /// The cells of the chunk at this column and row, unless that is beyond [`REACH`].
    pub fn area(at: IVec2) -> Option<Area> {
        let reach = Area::between(
            Self::of(IVec2::splat(-REACH)),
            Self::of(IVec2::splat(REACH)),
        );
        reach
            .contains(at)
            .then(|| Area::between(at * Self::SIDE, at * Self::SIDE + (Self::SIDE - 1)))
    }

    /// What a cell holds. Any of the layer's cells stands for the one at its place in this chunk.
    pub fn get(&self, cell: IVec2) -> Option<Cell> {
        self.0[index(cell)]
    }

    /// Fills or empties a cell, and returns whether that changed it.
    pub fn set(&mut self, cell: IVec2, to: Option<Cell>) -> bool {
        std::mem::replace(&mut self.0[index(cell)], to) != to
    }

    /// The cells that hold a tile, row by row, counted from the chunk's corner.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        let place = |at: usize| IVec2::new((at % SIDE) as i32, (at / SIDE) as i32);
        self.0
            .iter()
            .enumerate()
            .filter_map(move |(at, cell)| cell.map(|cell| (place(at), cell)))
    }

    /// The text of each row that holds a tile, with its number.
    pub fn rows(&self) -> impl Iterator<Item = (u8, String)> {
        (0..)
            .zip(self.0.chunks(SIDE).map(row::spell))
            .filter(|(_, text)| !text.is_empty())
    }

    /// Lays the tiles of a row's text over this chunk. Its empty cells change nothing.
    pub fn read_row(&mut self, number: u8, text: &str) -> Result<(), RowError> {
        let row = self
            .0
            .chunks_mut(SIDE)
            .nth(number.into())
            .ok_or(RowError::NoSuchRow(number))?;
        for (held, read) in row.iter_mut().zip(row::parse(text, SIDE)?) {
            *held = read.or(*held);
        }
        Ok(())
    }
}
