//! The cells that a fill reaches. They are found a chunk at a time, so a fill that is too large is
//! refused quickly and in little memory.

use std::collections::{BTreeMap, VecDeque};

use glam::IVec2;

use crate::{Area, Canvas, Cell, Chunk, MOST_CELLS, MOST_CHUNKS};

const SIDE: usize = Chunk::SIDE as usize;
const LAST: usize = SIDE - 1;

/// A bit for each cell of a chunk, row by row. The lowest is the leftmost.
type Mask = [u32; SIDE];

impl<Load: FnMut(IVec2) -> Chunk> Canvas<Load> {
    /// The cells of `within` that are joined to `start` by their sides and that `alike` accepts.
    /// There are none if they would be more than [`MOST_CELLS`], or lie in more than [`MOST_CHUNKS`].
    pub fn region(
        &mut self,
        start: IVec2,
        within: Area,
        alike: impl Fn(Option<Cell>) -> bool,
    ) -> Option<Vec<IVec2>> {
        let first = Chunk::of(start);
        let (mut seed, place) = ([0; SIDE], start - first * Chunk::SIDE);
        seed[place.y as usize] = 1 << place.x;
        // For each chunk by its row and column, the cells that are alike and have yet to be reached,
        // and those that have been.
        let mut masks: BTreeMap<[i32; 2], (Mask, Mask)> = BTreeMap::new();
        let (mut waiting, mut cells, mut chunks) = (VecDeque::from([(first, seed)]), 0, 0);
        while let Some((at, seed)) = waiting.pop_front() {
            let corner = at * Chunk::SIDE;
            let (open, reached) = masks.entry([at.y, at.x]).or_insert_with(|| {
                let open = accepted(self.chunk(corner), corner, within, &alike);
                (open, [0; SIDE])
            });
            let new = flood(seed, open);
            chunks += usize::from(new != [0; SIDE] && *reached == [0; SIDE]);
            for row in 0..SIDE {
                (open[row], reached[row]) = (open[row] & !new[row], reached[row] | new[row]);
                cells += new[row].count_ones() as usize;
            }
            if cells > MOST_CELLS || chunks > MOST_CHUNKS {
                return None;
            }
            let only = |row, bits| std::array::from_fn(|at| if at == row { bits } else { 0 });
            let beyond: [(IVec2, Mask); 4] = [
                (at - IVec2::Y, only(LAST, new[0])),
                (at + IVec2::Y, only(0, new[LAST])),
                (at - IVec2::X, new.map(|bits| bits << LAST)),
                (at + IVec2::X, new.map(|bits| bits >> LAST)),
            ];
            waiting.extend(beyond.into_iter().filter(|(_, seed)| *seed != [0; SIDE]));
        }
        let mut found = Vec::with_capacity(cells);
        for ([y, x], (_, reached)) in masks {
            let places = Area::between(IVec2::ZERO, IVec2::splat(Chunk::SIDE - 1)).cells();
            let set = places.filter(|place| reached[place.y as usize] >> place.x & 1 == 1);
            found.extend(set.map(|place| IVec2::new(x, y) * Chunk::SIDE + place));
        }
        Some(found)
    }
}

fn accepted(
    chunk: &Chunk,
    corner: IVec2,
    within: Area,
    alike: impl Fn(Option<Cell>) -> bool,
) -> Mask {
    let bits = |has: &dyn Fn(i32) -> bool| {
        (0..Chunk::SIDE).fold(0, |bits, column| bits | u32::from(has(column)) << column)
    };
    let columns = bits(&|column| (within.min.x..=within.max.x).contains(&(corner.x + column)));
    let blank = (chunk.cells().next().is_none()).then(|| if alike(None) { u32::MAX } else { 0 });
    std::array::from_fn(|row| {
        let row = row as i32;
        if !(within.min.y..=within.max.y).contains(&(corner.y + row)) {
            return 0;
        }
        columns & blank.unwrap_or_else(|| bits(&|x| alike(chunk.get(IVec2::new(x, row)))))
    })
}

/// The cells of `open` that are joined to one of `seed`.
fn flood(seed: Mask, open: &Mask) -> Mask {
    let mut reached: Mask = std::array::from_fn(|row| seed[row] & open[row]);
    loop {
        let grown: Mask = std::array::from_fn(|row| {
            let (above, below) = (reached[row.saturating_sub(1)], reached[LAST.min(row + 1)]);
            (reached[row] | reached[row] << 1 | reached[row] >> 1 | above | below) & open[row]
        });
        if grown == reached {
            return reached;
        }
        reached = grown;
    }
}
