//! How a sheet is cut into cells, in the image's pixels.

use serde::{Deserialize, Serialize};

/// A column and a row.
pub(super) type Cell = [u32; 2];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Grid {
    pub size: [u32; 2],
    /// From the image's corner to the first cell.
    pub offset: [u32; 2],
    /// Between two cells.
    pub gap: [u32; 2],
}

/// The size of a cell and the gap between two, if one of the usual ones cuts an image evenly.
pub(crate) fn guess_cut(image: [u32; 2]) -> Option<([u32; 2], u32)> {
    let grid = Grid::guess(image);
    (grid.size != image).then_some((grid.size, grid.gap[0]))
}

impl Grid {
    /// The usual size of cell that cuts the image evenly, with no gap or with one of a pixel.
    pub fn guess(image: [u32; 2]) -> Self {
        let usual = [64, 32, 16, 48, 24, 18, 8];
        let tried = [0, 1]
            .into_iter()
            .flat_map(|gap| usual.map(|size| (size, gap)));
        let mut even = tried.filter(|(size, gap)| {
            image
                .iter()
                .all(|side| (side + gap).is_multiple_of(size + gap))
                && image.iter().any(|side| *side >= size * 4)
        });
        let (size, gap) = even
            .next()
            .map_or((image, 0), |(size, gap)| ([size; 2], gap));
        Self {
            size,
            offset: [0; 2],
            gap: [gap; 2],
        }
    }

    /// Keeps it within the image, so that it has at least one cell.
    pub fn fitted(mut self, image: [u32; 2]) -> Self {
        for (axis, side) in image.map(|side| side.max(1)).into_iter().enumerate() {
            self.offset[axis] = self.offset[axis].min(side - 1);
            self.size[axis] = self.size[axis].clamp(1, side - self.offset[axis]);
            self.gap[axis] = self.gap[axis].min(side);
        }
        self
    }

    fn step(&self, axis: usize) -> u32 {
        self.size[axis] + self.gap[axis]
    }

    /// How many whole cells the image has, across and down.
    pub fn counts(&self, image: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| {
            (image[axis].saturating_sub(self.offset[axis]) + self.gap[axis]) / self.step(axis)
        })
    }

    pub fn cell_at(&self, image: [u32; 2], pixel: [f32; 2]) -> Cell {
        let counts = self.counts(image);
        [0, 1].map(|axis| {
            let along = (pixel[axis] as u32).saturating_sub(self.offset[axis]) / self.step(axis);
            along.min(counts[axis].saturating_sub(1))
        })
    }

    /// The top left and bottom right corners of the block of cells from `a` to `b`.
    pub fn corners(&self, a: Cell, b: Cell) -> [[f32; 2]; 2] {
        let start = |axis: usize, index: u32| self.offset[axis] + index * self.step(axis);
        [
            [0, 1].map(|axis| start(axis, a[axis].min(b[axis])) as f32),
            [0, 1].map(|axis| (start(axis, a[axis].max(b[axis])) + self.size[axis]) as f32),
        ]
    }
}
