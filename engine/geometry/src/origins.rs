//! Which edge of an earlier polygon each edge comes from, so that what is known of edges can follow an edit.

use std::collections::{BTreeMap, HashMap};

use glam::Vec2;

use crate::{Edge, EdgeId, Polygon, Ring, ring::segments};

/// How far from a line a point on it may lie, as a share of its distance from the origin.
const SLACK: f32 = 1e-5;

type Key = [u32; 2];

fn key(point: Vec2) -> Key {
    // Adding zero turns -0.0 into 0.0.
    (point + 0.0).to_array().map(f32::to_bits)
}

impl Polygon {
    /// For each edge that continues one of `old`, that edge.
    ///
    /// Moving vertices changes no edge's number. Both halves of a split edge continue it, and the
    /// edge that closes the gap of a deleted vertex continues the one before the gap.
    pub fn edge_origins(&self, old: &Self) -> BTreeMap<EdgeId, EdgeId> {
        let old_edges: Vec<Edge> = old.edges().collect();
        let (mut starts, mut ends, mut whole) = (HashMap::new(), HashMap::new(), HashMap::new());
        for edge in &old_edges {
            starts.insert(key(edge.start), edge.id);
            ends.insert(key(edge.end), edge.id);
            whole.insert((key(edge.start), key(edge.end)), edge.id);
        }
        let mut origins = BTreeMap::new();
        for (ring, points) in self.rings() {
            let unchanged = |(start, end)| whole.get(&(key(start), key(end)));
            let same_ring = ring == Ring::Outline || self.holes.len() == old.holes.len();
            let keeps_numbers = old.ring(ring).is_some_and(|before| {
                let mut pairs = segments(points).zip(segments(before));
                same_ring
                    && before.len() == points.len()
                    && (is_translation(before, points)
                        || pairs.all(|(now, then)| now == then || unchanged(now).is_none()))
            });
            for (index, (start, end)) in segments(points).enumerate() {
                let id = EdgeId { ring, index };
                let origin = (keeps_numbers.then_some(&id))
                    .or_else(|| unchanged((start, end)))
                    .or_else(|| Some(&old_edges.iter().find(|it| holds(it, start, end))?.id))
                    .or_else(|| starts.get(&key(start)))
                    .or_else(|| ends.get(&key(end)));
                origins.extend(origin.map(|origin| (id, *origin)));
            }
        }
        origins
    }
}

fn is_translation(old: &[Vec2], new: &[Vec2]) -> bool {
    let mut pairs = old.iter().zip(new);
    let step = pairs.next().map_or(Vec2::ZERO, |(old, new)| new - old);
    pairs.all(|(old, new)| {
        let slack = SLACK * old.abs().max(new.abs()).max_element();
        (old + step).abs_diff_eq(*new, slack)
    })
}

fn holds(edge: &Edge, start: Vec2, end: Vec2) -> bool {
    let slack = SLACK * edge.start.abs().max(edge.end.abs()).max_element();
    [start, end]
        .into_iter()
        .all(|point| edge.nearest(point).distance(point) <= slack)
}
