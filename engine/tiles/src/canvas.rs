//! Painting on a layer, which reads only the chunks that it touches.

use std::collections::{BTreeMap, HashMap};

use glam::IVec2;

use crate::{Area, Cell, Chunk, Neighbours, Stamp, Terrain};

/// What is painted with.
#[derive(Clone, Debug, PartialEq)]
pub enum Brush {
    /// A block of tiles.
    Tiles(Stamp),
    /// Nothing, which empties cells.
    Erase,
    /// The terrain at this index of the tile set's. The tiles around it are chosen again.
    Terrain(Vec<Terrain>, usize),
    /// Nothing, after which the tiles around are chosen again from these terrains.
    EraseTerrain(Vec<Terrain>),
}

struct Loaded {
    at: IVec2,
    before: Chunk,
    now: Chunk,
}

/// A layer that is being read or changed.
pub struct Canvas<Load> {
    load: Load,
    chunks: Vec<Loaded>,
    index: HashMap<IVec2, usize>,
    /// The chunk that was used last, which is nearly always the one that is wanted next.
    last: usize,
}

impl<Load: FnMut(IVec2) -> Chunk> Canvas<Load> {
    /// `load` gives the chunk at a column and row, and is asked once for each.
    pub fn new(load: Load) -> Self {
        Self {
            load,
            chunks: Vec::new(),
            index: HashMap::new(),
            last: 0,
        }
    }

    pub(crate) fn chunk(&mut self, cell: IVec2) -> &mut Chunk {
        let at = Chunk::of(cell);
        if self
            .chunks
            .get(self.last)
            .is_none_or(|chunk| chunk.at != at)
        {
            self.last = *self.index.entry(at).or_insert_with(|| {
                let before = (self.load)(at);
                self.chunks.push(Loaded {
                    at,
                    now: before.clone(),
                    before,
                });
                self.chunks.len() - 1
            });
        }
        &mut self.chunks[self.last].now
    }

    /// What a cell holds.
    pub fn get(&mut self, cell: IVec2) -> Option<Cell> {
        self.chunk(cell).get(cell)
    }

    fn set(&mut self, cell: IVec2, to: Option<Cell>) {
        self.chunk(cell).set(cell, to);
    }

    /// Puts the brush down at each cell. A stamp has its top left corner there.
    pub fn dab(&mut self, brush: &Brush, cells: &[IVec2]) {
        let Brush::Tiles(stamp) = brush else {
            return self.spread(brush, IVec2::ZERO, cells.iter().copied());
        };
        for corner in cells {
            stamp
                .cells()
                .for_each(|(at, cell)| self.set(*corner + at, Some(cell)));
        }
    }

    /// Paints exactly these cells. A stamp repeats, with one copy's top left corner at `origin`.
    pub fn spread(
        &mut self,
        brush: &Brush,
        origin: IVec2,
        cells: impl Iterator<Item = IVec2> + Clone,
    ) {
        match brush {
            Brush::Tiles(stamp) => cells.for_each(|at| {
                if let Some(cell) = stamp.get(at - origin) {
                    self.set(at, Some(cell));
                }
            }),
            Brush::Erase => cells.for_each(|at| self.set(at, None)),
            Brush::EraseTerrain(terrains) => {
                cells.clone().for_each(|at| self.set(at, None));
                self.refit(terrains, None, cells);
            }
            Brush::Terrain(terrains, chosen) => {
                let Some(terrain) = terrains.get(*chosen) else {
                    return;
                };
                let inner = terrain.best(Neighbours::of(|_| true));
                for at in cells.clone() {
                    if !self.get(at).is_some_and(|cell| terrain.has(cell.tile)) {
                        self.set(at, vary(&inner, at));
                    }
                }
                self.refit(terrains, Some(*chosen), cells);
            }
        }
    }

    /// Chooses the tile of each terrain cell in or beside `cells`. One that suits already stays.
    fn refit(
        &mut self,
        terrains: &[Terrain],
        preferred: Option<usize>,
        cells: impl Iterator<Item = IVec2>,
    ) {
        let mut due = Canvas::new(|_| Chunk::default());
        for at in cells.flat_map(|at| Area::between(at - 1, at + 1).cells()) {
            due.set(at, Some(Cell::default()));
        }
        let (mut best, mut chosen) = (BTreeMap::new(), Vec::new());
        for (corner, marks) in due.into_changes() {
            for at in marks.cells().map(|(at, _)| corner * Chunk::SIDE + at) {
                let Some(held) = self.get(at) else { continue };
                let mut candidates = preferred.into_iter().chain(0..terrains.len());
                let Some(index) = candidates.find(|index| terrains[*index].has(held.tile)) else {
                    continue;
                };
                let terrain = &terrains[index];
                let around = Neighbours::of(|way| {
                    self.get(at + way)
                        .is_some_and(|cell| terrain.has(cell.tile))
                });
                let tiles: &Vec<u32> = best
                    .entry((index, Terrain::key(around)))
                    .or_insert_with(|| terrain.best(around));
                if held != Cell::new(held.tile) || !tiles.contains(&held.tile) {
                    chosen.push((at, vary(tiles, at)));
                }
            }
        }
        chosen.into_iter().for_each(|(at, cell)| self.set(at, cell));
    }

    /// Each chunk that differs from what was loaded, with its column and row.
    pub fn into_changes(self) -> Vec<(IVec2, Chunk)> {
        let changed = self
            .chunks
            .into_iter()
            .filter(|chunk| chunk.before != chunk.now);
        changed.map(|chunk| (chunk.at, chunk.now)).collect()
    }
}

/// One of several equal tiles, which is always the same one for a cell.
fn vary(tiles: &[u32], at: IVec2) -> Option<Cell> {
    let mixed = at.x.cast_unsigned().wrapping_mul(0x9e37_79b9)
        ^ at.y.cast_unsigned().wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 16;
    Some(Cell::new(tiles[(mixed as usize).checked_rem(tiles.len())?]))
}
