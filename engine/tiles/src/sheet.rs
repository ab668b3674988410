//! Where each tile lies in its image.

use glam::UVec2;

/// A tile to the right of the numbered columns has this number, plus [`ADDED_ROW`] for each row above
/// it, plus its column. So no tile's number changes, whichever way its image grows.
const ADDED: u32 = 1_000_000;
const ADDED_ROW: u32 = 10_000;

/// How an image is cut into tiles, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// The size of the image.
    pub image: UVec2,
    /// The size of one tile, which is at least a pixel each way.
    pub tile: UVec2,
    /// From the image's top and left edges to the first tile.
    pub margin: u32,
    /// Between two tiles.
    pub spacing: u32,
    /// How many tiles of each row are numbered in turn, or 0 for as many as fit.
    pub columns: u32,
}

/// The size of a layer's cells, where a side of 0 stands for that of a tile.
pub fn cell_size(wanted: UVec2, tile: UVec2) -> UVec2 {
    UVec2::select(wanted.cmpeq(UVec2::ZERO), tile, wanted).max(UVec2::ONE)
}

impl Sheet {
    /// Cuts an image of this size as a tile set's fields say, whatever a file has put in those.
    pub fn new(image: UVec2, tile: UVec2, margin: u32, spacing: u32, columns: u32) -> Self {
        Self {
            image,
            tile: tile.max(UVec2::ONE),
            margin,
            spacing,
            columns,
        }
    }

    fn step(&self) -> UVec2 {
        self.tile.saturating_add(UVec2::splat(self.spacing))
    }

    /// How many whole tiles the image has, across and down.
    pub fn counts(&self) -> UVec2 {
        let room = self.image.saturating_sub(UVec2::splat(self.margin));
        room.saturating_add(UVec2::splat(self.spacing)) / self.step()
    }

    fn row_length(&self) -> u32 {
        if self.columns == 0 {
            self.counts().x
        } else {
            self.columns
        }
    }

    /// The number of the tile at a column and row.
    pub fn number(&self, place: UVec2) -> u32 {
        let (first, length) = match place.x < self.row_length() {
            true => (0, self.row_length()),
            false => (ADDED, ADDED_ROW),
        };
        let row = place.y.saturating_mul(length).saturating_add(first);
        row.saturating_add(place.x)
    }

    /// The column and row of a tile, if the image has it.
    pub fn place(&self, tile: u32) -> Option<UVec2> {
        let place = |first, length| {
            let number = tile.checked_sub(first)?;
            Some(UVec2::new(number.checked_rem(length)?, number / length))
                .filter(|place| place.cmplt(self.counts()).all())
        };
        place(0, self.row_length()).or_else(|| place(ADDED, ADDED_ROW))
    }

    /// The top left pixel of the tile at a column and row.
    pub fn corner(&self, place: UVec2) -> UVec2 {
        place
            .saturating_mul(self.step())
            .saturating_add(UVec2::splat(self.margin))
    }
}
