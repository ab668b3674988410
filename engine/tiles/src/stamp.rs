//! A block of tiles to paint with.

use glam::IVec2;

use crate::{
    Area, Cell, MOST_CELLS, RowError, line,
    row::{self, Paint},
};

/// A rectangle of at least one cell. Painting skips its empty cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    size: IVec2,
    cells: Vec<Option<Cell>>,
}

impl Stamp {
    /// A stamp of the size of `area`, with what `cell` gives for each place in that.
    pub fn of(area: Area, cell: impl FnMut(IVec2) -> Option<Cell>) -> Self {
        Self {
            size: area.size(),
            cells: area.cells().map(cell).collect(),
        }
    }

    /// Reads its rows, from the top. It is as wide as the longest.
    pub fn parse(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, RowError> {
        let (mut read, mut width) = (Vec::new(), 1);
        for text in rows {
            let cells = row::parse(text.as_ref(), MOST_CELLS, |word| match word {
                "." => Some(None),
                _ => Cell::parse(word).map(Some),
            })?;
            width = width.max(cells.len());
            read.push(cells);
            if width.saturating_mul(read.len()) > MOST_CELLS {
                return Err(RowError::TooLarge);
            }
        }
        let last = IVec2::new(width as i32, read.len().max(1) as i32) - 1;
        Ok(Self::of(Area::between(IVec2::ZERO, last), |at| {
            *read.get(at.y as usize)?.get(at.x as usize)?
        }))
    }

    /// The text of its rows, which [`Self::parse`] reads back at the same size.
    pub fn rows(&self) -> Vec<String> {
        let spell = |cells: &[Option<Cell>]| {
            let tail = match cells.iter().rev().take_while(|cell| cell.is_none()).count() {
                0 => String::new(),
                1 => " .".to_owned(),
                empty => format!(" .*{empty}"),
            };
            let paints = Vec::from_iter(cells.iter().map(|cell| Paint::between(None, *cell)));
            (row::spell(&paints) + &tail).trim_start().to_owned()
        };
        self.cells.chunks(self.size.x as usize).map(spell).collect()
    }

    /// How many columns and rows it has.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// What lies at a place, where the stamp repeats in every direction.
    pub fn get(&self, at: IVec2) -> Option<Cell> {
        self.cells
            [(at.y.rem_euclid(self.size.y) * self.size.x + at.x.rem_euclid(self.size.x)) as usize]
    }

    /// The cells that hold a tile, counted from its top left corner.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        let places = Area::between(IVec2::ZERO, self.size - 1).cells();
        places
            .zip(&self.cells)
            .filter_map(|(at, cell)| Some((at, (*cell)?)))
    }

    /// Its mirror image from left to right.
    pub fn flipped_x(&self) -> Self {
        self.remade(
            self.size,
            |at| at.with_x(self.size.x - 1 - at.x),
            |cell| cell.flip.horizontal ^= true,
        )
    }

    /// Its mirror image from top to bottom.
    pub fn flipped_y(&self) -> Self {
        self.remade(
            self.size,
            |at| at.with_y(self.size.y - 1 - at.y),
            |cell| cell.flip.vertical ^= true,
        )
    }

    /// It, after a quarter turn clockwise.
    pub fn turned(&self) -> Self {
        let size = IVec2::new(self.size.y, self.size.x);
        self.remade(
            size,
            |at| IVec2::new(at.y, size.x - 1 - at.x),
            |cell| cell.flip = cell.flip.turned(),
        )
    }

    fn remade(
        &self,
        size: IVec2,
        source: impl Fn(IVec2) -> IVec2,
        change: impl Fn(&mut Cell),
    ) -> Self {
        Self::of(Area::between(IVec2::ZERO, size - 1), |at| {
            let mut cell = self.get(source(at))?;
            change(&mut cell);
            Some(cell)
        })
    }

    /// Where copies go along a line so that they lie side by side, in step with one at `origin`.
    pub fn along(&self, origin: IVec2, from: IVec2, to: IVec2) -> Vec<IVec2> {
        let [from, to] = [from, to].map(|end| (end - origin).div_euclid(self.size));
        line(from, to)
            .map(|step| origin + step * self.size)
            .collect()
    }
}
