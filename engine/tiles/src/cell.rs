//! What one cell holds.

use std::fmt;

use glam::Vec2;

/// A tile in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Its number in the tile set, which counts along the rows from 0.
    pub tile: u32,
    /// Which way round it lies.
    pub flip: Flip,
}

/// One of the eight ways in which a tile can lie. The diagonal applies first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flip {
    /// Left and right change places.
    pub horizontal: bool,
    /// Top and bottom change places.
    pub vertical: bool,
    /// The top right and bottom left corners change places.
    pub diagonal: bool,
}

impl Cell {
    /// A tile as it lies in its image.
    pub fn new(tile: u32) -> Self {
        Self {
            tile,
            flip: Flip::default(),
        }
    }

    /// Reads `12` or `12hd`.
    pub(crate) fn parse(word: &str) -> Option<Self> {
        let digits = word.bytes().take_while(u8::is_ascii_digit).count();
        let (number, letters) = word.split_at(digits);
        let mut cell = Self::new(number.parse().ok()?);
        for letter in letters.chars() {
            let flag = match letter {
                'h' => &mut cell.flip.horizontal,
                'v' => &mut cell.flip.vertical,
                'd' => &mut cell.flip.diagonal,
                _ => return None,
            };
            if std::mem::replace(flag, true) {
                return None;
            }
        }
        Some(cell)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Flip {
            horizontal,
            vertical,
            diagonal,
        } = self.flip;
        write!(f, "{}", self.tile)?;
        [(horizontal, "h"), (vertical, "v"), (diagonal, "d")]
            .into_iter()
            .filter(|(on, _)| *on)
            .try_for_each(|(_, letter)| f.write_str(letter))
    }
}

impl Flip {
    /// This, and then a quarter turn clockwise.
    pub fn turned(self) -> Self {
        Self {
            horizontal: !self.vertical,
            vertical: self.horizontal,
            diagonal: !self.diagonal,
        }
    }

    /// Where in the cell a point of the tile lands. Both are fractions, from the top left corner.
    pub fn place(self, point: Vec2) -> Vec2 {
        let Vec2 { x, y } = if self.diagonal {
            Vec2::new(point.y, point.x)
        } else {
            point
        };
        Vec2::new(
            if self.horizontal { 1.0 - x } else { x },
            if self.vertical { 1.0 - y } else { y },
        )
    }
}
