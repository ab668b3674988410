//! The text of a row of cells: `.*3 12 13h 7*20`.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use crate::{Cell, Chunk};

const SIDE: usize = Chunk::SIDE as usize;

/// Why some rows cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RowError {
    /// A word is not a cell.
    #[error(
        "{0:?} is not a cell; write 12, 12h when it is flipped (h, v or d), . for none, and 12*5 for five"
    )]
    Word(String),
    /// A row has more cells than this.
    #[error("a row has more than {0} cells")]
    TooLong(usize),
    /// A chunk has no row of this number.
    #[error("there is no row {0}; a chunk has the rows 0 to 31")]
    NoSuchRow(u8),
    /// A stamp covers more cells than [`crate::MOST_CELLS`].
    #[error("the rows cover more than {} cells", crate::MOST_CELLS)]
    TooLarge,
}

/// What a stored row does to one cell of the chunks under it, such as a prefab's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Paint {
    /// `.`
    #[default]
    Keep,
    /// `-`
    Erase,
    Tile(Cell),
}

impl Paint {
    pub(crate) fn over(self, under: Option<Cell>) -> Option<Cell> {
        match self {
            Self::Keep => under,
            Self::Erase => None,
            Self::Tile(cell) => Some(cell),
        }
    }

    /// What turns `under` into `wanted`.
    pub(crate) fn between(under: Option<Cell>, wanted: Option<Cell>) -> Self {
        match wanted {
            _ if wanted == under => Self::Keep,
            None => Self::Erase,
            Some(cell) => Self::Tile(cell),
        }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keep => f.write_char('.'),
            Self::Erase => f.write_char('-'),
            Self::Tile(cell) => cell.fmt(f),
        }
    }
}

/// One row of a chunk, as it is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row(pub(crate) [Paint; SIDE]);

impl Row {
    /// The row that does what `under` does, and then what this one does.
    pub fn over(self, under: Self) -> Self {
        Self(std::array::from_fn(|at| match self.0[at] {
            Paint::Keep => under.0[at],
            paint => paint,
        }))
    }

    /// This row with the changes that `other` makes to `base`, in the cells that this one leaves alone.
    pub fn with_changes(self, base: Self, other: Self) -> Self {
        Self(std::array::from_fn(|at| match self.0[at] == base.0[at] {
            true => other.0[at],
            false => self.0[at],
        }))
    }
}

impl FromStr for Row {
    type Err = RowError;

    fn from_str(text: &str) -> Result<Self, RowError> {
        let mut row = Self::default();
        let read = parse(text, SIDE, |word| match word {
            "." => Some(Paint::Keep),
            "-" => Some(Paint::Erase),
            _ => Cell::parse(word).map(Paint::Tile),
        })?;
        row.0[..read.len()].copy_from_slice(&read);
        Ok(row)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(&self.0))
    }
}

/// Reads at most `most` cells, each with `cell`.
pub(crate) fn parse<T: Clone>(
    text: &str,
    most: usize,
    cell: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, RowError> {
    let run = |word: &str| match word.split_once('*') {
        Some((one, count)) => Some((cell(one)?, count.parse().ok().filter(|n| *n > 0_usize)?)),
        None => Some((cell(word)?, 1)),
    };
    let mut cells = Vec::new();
    for word in text.split_whitespace() {
        let (cell, count) =
            run(word).ok_or_else(|| RowError::Word(word.chars().take(40).collect()))?;
        if count > most - cells.len() {
            return Err(RowError::TooLong(most));
        }
        cells.resize(cells.len() + count, cell);
    }
    Ok(cells)
}

/// The cells at the end that change nothing are left out.
pub(crate) fn spell(cells: &[Paint]) -> String {
    let length = cells
        .iter()
        .rposition(|cell| *cell != Paint::Keep)
        .map_or(0, |last| last + 1);
    let mut text = String::new();
    for run in cells[..length].chunk_by(|a, b| a == b) {
        if !text.is_empty() {
            text.push(' ');
        }
        // Writing to a string cannot fail.
        write!(text, "{}", run[0]).unwrap_or_default();
        if run.len() > 1 {
            write!(text, "*{}", run.len()).unwrap_or_default();
        }
    }
    text
}
