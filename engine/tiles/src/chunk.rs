//! The square of cells that is stored, drawn and collided with as one.

use glam::IVec2;

use crate::{Area, Cell, REACH, Row, RowError, row::Paint};

const SIDE: usize = Chunk::SIDE as usize;

/// A square of cells. A layer is an unbounded grid of these.
#[derive(Clone, Debug, Default, Eq)]
pub struct Chunk(
    /// Empty until a tile is put in, so that looking at open space takes no memory.
    Vec<Option<Cell>>,
);

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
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
        *self.0.get(index(cell))?
    }

    /// Fills or empties a cell, and returns whether that changed it.
    pub fn set(&mut self, cell: IVec2, to: Option<Cell>) -> bool {
        let changes = self.get(cell) != to;
        if changes {
            self.0.resize(SIDE * SIDE, None);
            self.0[index(cell)] = to;
        }
        changes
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
    pub fn rows(&self) -> impl Iterator<Item = (u8, String)> + use<> {
        self.rows_over(&Self::default()).into_iter()
    }

    /// The rows that turn `under` into this chunk when they are laid over it, with their numbers.
    pub fn rows_over(&self, under: &Self) -> Vec<(u8, String)> {
        let rows = (0..SIDE as u8).filter_map(|number| {
            let row = Row(std::array::from_fn(|column| {
                let cell = IVec2::new(column as i32, number.into());
                Paint::between(under.get(cell), self.get(cell))
            }));
            (row != Row::default()).then(|| (number, row.to_string()))
        });
        rows.collect()
    }

    /// Lays a row's text over this chunk. A `.` changes nothing, and a `-` empties its cell.
    pub fn read_row(&mut self, number: u8, text: &str) -> Result<(), RowError> {
        if usize::from(number) >= SIDE {
            return Err(RowError::NoSuchRow(number));
        }
        for (column, paint) in (0..).zip(text.parse::<Row>()?.0) {
            let cell = IVec2::new(column, number.into());
            self.set(cell, paint.over(self.get(cell)));
        }
        Ok(())
    }
}
