//! Finds what is wrong with a polygon: first each ring alone, then all of them in one sweep.

mod contact;
mod moved;
mod problem;
mod segment;
mod sweep;

use glam::Vec2;

use crate::grid::step_for;
use crate::predicates::{rounding_slack, turn};
use crate::ring::{corners, distinct, segments, signed_area};
use crate::{EdgeId, Polygon, Ring};
use contact::Pass;
pub use problem::Problem;

/// A scribble has a number of crossings that grows with the square of its size.
const MAX_PROBLEMS: usize = 100;

impl Polygon {
    /// What is wrong with the polygon, ring by ring: nothing if it is valid, and at most 100 faults.
    ///
    /// Repeated points and collinear vertices are fine, and a hole may touch the outline or another
    /// hole at single points. Whether the holes are in the right place is judged once no edges
    /// cross. The cost is O(n log n) in the number of vertices.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut vertices = Vec::new();
        for (ring, stored) in self.rings() {
            let earlier = problems.len();
            let non_finite = stored.iter().enumerate().filter(|(_, p)| !p.is_finite());
            problems.extend(non_finite.map(|(vertex, _)| Problem::NonFinite { ring, vertex }));
            if problems.len() > earlier {
                continue;
            }
            let (indices, points) = distinct(stored);
            if points.len() < 3 {
                problems.push(Problem::TooFewVertices { ring });
            } else if is_flat(&points) {
                problems.push(Problem::ZeroArea { ring });
            } else {
                let edges = indices.into_iter().map(|index| EdgeId { ring, index });
                vertices.extend(edges.zip(corners(&points)).map(Pass::new));
            }
        }
        let has_outline = problems.iter().all(|found| found.ring() != Ring::Outline);
        let found = sweep::sweep(vertices);
        if has_outline && found.crossings.is_empty() {
            problems.extend(found.parents.into_iter().filter_map(misplaced));
        }
        problems.extend(found.crossings);
        if problems.is_empty() && is_below_grid(&distinct(&self.outline).1) {
            problems.push(Problem::ZeroArea {
                ring: Ring::Outline,
            });
        }
        problems.sort_by_key(Problem::ring);
        problems.truncate(MAX_PROBLEMS);
        problems
    }
}

/// Whether a ring of several points is a line, to within the rounding of `f32` and of the grid.
pub(crate) fn is_flat(points: &[Vec2]) -> bool {
    let distance = |a: Vec2, b: Vec2| a.as_dvec2().distance(b.as_dvec2());
    let farthest = |from: Vec2| {
        let by_distance = |&a: &Vec2, &b: &Vec2| distance(from, a).total_cmp(&distance(from, b));
        points.iter().copied().max_by(by_distance).unwrap_or(from)
    };
    let a = farthest(points[0]);
    let b = farthest(a);
    let slack = rounding_slack(a, b) + 4.0 * step_for(points.iter().copied()) * distance(a, b);
    points.iter().all(|&point| turn(a, b, point).abs() <= slack)
}

/// Whether a ring that does not cross itself is all spikes, too thin for the grid to hold.
fn is_below_grid(points: &[Vec2]) -> bool {
    let lengths = segments(points).map(|(a, b)| a.as_dvec2().distance(b.as_dvec2()));
    signed_area(points).abs() <= 2.0 * step_for(points.iter().copied()) * lengths.sum::<f64>()
}

fn misplaced((ring, parent): (Ring, Option<Ring>)) -> Option<Problem> {
    match (ring, parent) {
        (Ring::Hole(hole), None) => Some(Problem::HoleOutside { hole }),
        (Ring::Hole(hole), Some(Ring::Hole(outer))) => Some(Problem::HoleInHole { hole, outer }),
        _ => None,
    }
}
