//! Judging a large polygon again after a few of its vertices have moved.

use glam::Vec2;

use super::is_flat;
use crate::Polygon;
use crate::predicates::side;

/// With more vertices moved than this, the sweep is quicker.
const MOST_MOVED: usize = 8;

impl Polygon {
    /// What [`Self::problems`] gives, where `valid` had none. If the two are outlines that differ in a
    /// few vertices, and those have met nothing, it costs one pass.
    pub fn problems_since(&self, valid: &Self) -> Vec<super::Problem> {
        let plain = self.holes.is_empty() && valid.holes.is_empty();
        if plain && stays_clear(&self.outline, &valid.outline) {
            Vec::new()
        } else {
            self.problems()
        }
    }
}

/// Whether no edge with a moved end touches any but its two neighbours. An edge that folds back on its
/// neighbour touches the next one too.
fn stays_clear(ring: &[Vec2], before: &[Vec2]) -> bool {
    let count = ring.len();
    if count != before.len() || count <= 2 * MOST_MOVED {
        return false;
    }
    let moved: Vec<usize> = (0..count).filter(|at| ring[*at] != before[*at]).collect();
    if moved.len() > MOST_MOVED || moved.iter().any(|at| !ring[*at].is_finite()) {
        return false;
    }
    let edge = |at: usize| [ring[at % count], ring[(at + 1) % count]];
    let mut starts = moved.iter().flat_map(|at| [at + count - 1, *at]);
    let is_clear = |start: usize| (2..count - 1).all(|on| is_apart(edge(start), edge(start + on)));
    starts.all(is_clear) && !is_flat(ring)
}

/// Whether two segments have no point in common.
fn is_apart([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let one_side = |a, b, c, d| side(a, b, c).is_ne() && side(a, b, c) == side(a, b, d);
    a.max(b).cmplt(c.min(d)).any()
        || c.max(d).cmplt(a.min(b)).any()
        || one_side(a, b, c, d)
        || one_side(c, d, a, b)
}
