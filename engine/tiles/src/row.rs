//! The text of a row of cells: `.*3 12 13h 7*20`.

use std::fmt::Write;

use crate::Cell;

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

pub(crate) fn parse(text: &str, most: usize) -> Result<Vec<Option<Cell>>, RowError> {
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

fn run(word: &str) -> Option<(Option<Cell>, usize)> {
    let (cell, count) = match word.split_once('*') {
        Some((cell, count)) => (cell, count.parse().ok().filter(|count| *count > 0)?),
        None => (word, 1),
    };
    Some((
        if cell == "." {
            None
        } else {
            Some(Cell::parse(cell)?)
        },
        count,
    ))
}

/// Empty cells at the end are left out.
pub(crate) fn spell(cells: &[Option<Cell>]) -> String {
    let length = cells
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |last| last + 1);
    let mut text = String::new();
    for run in cells[..length].chunk_by(|a, b| a == b) {
        if !text.is_empty() {
            text.push(' ');
        }
        // Writing to a string cannot fail.
        match run[0] {
            Some(cell) => write!(text, "{cell}").unwrap_or_default(),
            None => text.push('.'),
        }
        if run.len() > 1 {
            write!(text, "*{}", run.len()).unwrap_or_default();
        }
    }
    text
}
