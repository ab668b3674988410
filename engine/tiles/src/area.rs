//! Rectangles and lines of cells.

use glam::IVec2;

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its top left cell.
    pub min: IVec2,
    /// Its bottom right cell.
    pub max: IVec2,
}

impl Area {
    /// The rectangle with any two opposite corners.
    pub fn between(a: IVec2, b: IVec2) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::between(self.min.min(other.min), self.max.max(other.max))
    }

    /// How many columns and rows it has.
    pub fn size(self) -> IVec2 {
        self.max.saturating_sub(self.min).saturating_add(IVec2::ONE)
    }

    /// How many cells it has.
    pub fn count(self) -> usize {
        (self.size().x as usize).saturating_mul(self.size().y as usize)
    }

    /// Whether a cell is in it.
    pub fn contains(self, cell: IVec2) -> bool {
        (self.min.x..=self.max.x).contains(&cell.x) && (self.min.y..=self.max.y).contains(&cell.y)
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }
}

/// The cells of a straight line, with both of its ends.
pub fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let way = to.as_dvec2() - from.as_dvec2();
    let steps = way.abs().max_element();
    (0..=steps as u32).map(move |step| {
        (from.as_dvec2() + way * f64::from(step) / steps.max(1.0))
            .round()
            .as_ivec2()
    })
}
