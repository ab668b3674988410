//! Tiles that are chosen by what lies around them.

use std::{collections::BTreeMap, fmt, str::FromStr};

use glam::IVec2;

/// Which of the eight cells around a tile hold the same terrain. It is written as `"e se s"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbours(u8);

const NAMES: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
const SIDES: u8 = 0b0101_0101;

impl Neighbours {
    /// From a cell to each of those around it, clockwise from the one above.
    pub const WAYS: [IVec2; 8] = [
        IVec2::new(0, -1),
        IVec2::new(1, -1),
        IVec2::new(1, 0),
        IVec2::new(1, 1),
        IVec2::new(0, 1),
        IVec2::new(-1, 1),
        IVec2::new(-1, 0),
        IVec2::new(-1, -1),
    ];

    /// Those of [`Self::WAYS`] that `has` accepts.
    pub fn of(mut has: impl FnMut(IVec2) -> bool) -> Self {
        Self(
            Self::WAYS
                .iter()
                .enumerate()
                .fold(0, |bits, (at, way)| bits | u8::from(has(*way)) << at),
        )
    }

    /// Whether the cell that lies this way is among them.
    pub fn has(self, way: IVec2) -> bool {
        Self::WAYS
            .iter()
            .position(|known| *known == way)
            .is_some_and(|at| self.0 >> at & 1 == 1)
    }

    /// A corner shows only where both of the sides beside it are joined.
    fn telling(self) -> u8 {
        let sides = self.0 & SIDES;
        sides | (self.0 & sides.rotate_left(1) & sides.rotate_right(1))
    }

    /// How badly a tile for `self` suits a cell with `wanted`. One wrong side outweighs every corner.
    fn misfit(self, wanted: Self) -> u32 {
        let (own, wrong) = (self.telling(), self.telling() ^ wanted.telling());
        // An edge that is drawn needlessly looks better than one that is missing.
        (wrong & SIDES).count_ones() * 25
            + (wrong & SIDES & own).count_ones() * 5
            + (wrong & !SIDES).count_ones()
    }
}

impl FromStr for Neighbours {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_whitespace().try_fold(Self(0), |found, word| {
            let at = NAMES
                .iter()
                .position(|name| name.eq_ignore_ascii_case(word));
            let at = at.ok_or_else(|| format!("{word:?} is not one of {}", NAMES.join(", ")))?;
            Ok(Self(found.0 | 1 << at))
        })
    }
}

impl fmt::Display for Neighbours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = NAMES
            .iter()
            .enumerate()
            .filter(|(at, _)| self.0 >> at & 1 == 1);
        f.write_str(&names.map(|(_, name)| *name).collect::<Vec<_>>().join(" "))
    }
}

/// The tiles of one kind of ground, each with the neighbours that it is drawn for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terrain(pub BTreeMap<u32, Neighbours>);

impl Terrain {
    /// Whether a tile is one of its own.
    pub fn has(&self, tile: u32) -> bool {
        self.0.contains_key(&tile)
    }

    /// The tiles that best suit a cell with these neighbours.
    pub(crate) fn best(&self, wanted: Neighbours) -> Vec<u32> {
        let least = self.0.values().map(|own| own.misfit(wanted)).min();
        let best = self
            .0
            .iter()
            .filter(|(_, own)| Some(own.misfit(wanted)) == least);
        best.map(|(tile, _)| *tile).collect()
    }

    pub(crate) fn key(wanted: Neighbours) -> u8 {
        wanted.telling()
    }
}
