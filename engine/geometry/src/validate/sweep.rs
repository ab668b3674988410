//! A left-to-right sweep that finds crossings and which ring lies in which.
//!
//! Two edges are neighbours on the sweep line before they cross, so only neighbours are tested.
//! When two do cross, one is evicted from the line and tested against every edge. The rest never
//! change order, so each comparison is exact and about input points alone. Each eviction finds a
//! problem, so the limit on problems also limits that work.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use glam::Vec2;

use super::contact::Pass;
use super::segment::Segment;
use super::{MAX_PROBLEMS, Problem};
use crate::predicates::{left_to_right, side};
use crate::{EdgeId, Ring};

/// What the sweep learns.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) crossings: Vec<Problem>,
    /// The ring that directly surrounds each ring. It means nothing if there are crossings.
    pub(super) parents: BTreeMap<Ring, Option<Ring>>,
}

#[derive(Default)]
struct Sweep {
    segments: Vec<Segment>,
    line: BTreeSet<Segment>,
    evicted: BTreeSet<EdgeId>,
    counter_clockwise: BTreeSet<Ring>,
    found: Findings,
}

/// Sweeps over whole rings, given as the pass through each vertex.
pub(super) fn sweep(mut vertices: Vec<Pass>) -> Findings {
    let leaving = |vertex: &Pass| Segment::new(vertex.edge, vertex.point, vertex.to);
    let mut sweep = Sweep {
        segments: vertices.iter().map(leaving).collect(),
        ..Sweep::default()
    };
    let (mut starts, mut ends) = (sweep.segments.clone(), sweep.segments.clone());
    vertices.sort_by(|a, b| left_to_right(a.point, b.point));
    starts.sort_by(|a, b| left_to_right(a.left, b.left).then_with(|| a.cmp(b)));
    ends.sort_by(|a, b| left_to_right(a.right, b.right));
    let (mut starts, mut ends) = (starts.iter().peekable(), ends.iter().peekable());

    for passes in vertices.chunk_by(|a, b| a.point == b.point) {
        let point = passes[0].point;
        while let Some(segment) = ends.next_if(|segment| segment.right == point) {
            sweep.remove(segment);
        }
        sweep.judge_contacts(point, passes);
        while let Some(segment) = starts.next_if(|segment| segment.left == point) {
            sweep.insert(segment);
        }
        if sweep.is_full() {
            break;
        }
    }
    sweep.found
}

impl Sweep {
    fn is_full(&self) -> bool {
        self.found.crossings.len() >= MAX_PROBLEMS
    }

    fn neighbours(&self, segment: &Segment) -> [Option<Segment>; 2] {
        let below = self.line.range(..segment).next_back();
        let above = self.line.range((Excluded(segment), Unbounded)).next();
        [below.copied(), above.copied()]
    }

    fn insert(&mut self, segment: &Segment) {
        let [below, above] = self.neighbours(segment);
        self.place_ring(segment, below);
        let mut neighbours = below.iter().chain(&above);
        if neighbours.any(|other| segment.crossing(other).is_some()) {
            self.evict(segment);
        } else {
            self.line.insert(*segment);
        }
    }

    fn remove(&mut self, segment: &Segment) {
        if self.evicted.contains(&segment.edge) {
            return;
        }
        self.line.remove(segment);
        let [Some(below), mut next] = self.neighbours(segment) else {
            return;
        };
        while let Some(above) = next.filter(|above| below.crossing(above).is_some()) {
            [_, next] = self.neighbours(&above);
            self.line.remove(&above);
            self.evict(&above);
        }
    }

    /// Reports every crossing of a segment that is not on the line and will not return to it.
    fn evict(&mut self, segment: &Segment) {
        self.evicted.insert(segment.edge);
        if self.is_full() {
            return;
        }
        for other in &self.segments {
            if let Some(point) = segment.crossing(other)
                && !self.evicted.contains(&other.edge)
            {
                let problem = Problem::crossing(segment.edge, other.edge, point);
                self.found.crossings.push(problem);
            }
        }
    }

    /// Judges the vertices at `point` against each other and against the edges that run through it.
    fn judge_contacts(&mut self, point: Vec2, vertices: &[Pass]) {
        // With the lowest id, the probe sorts just below every segment through the point.
        let lowest = EdgeId {
            ring: Ring::Outline,
            index: 0,
        };
        let through: Vec<_> = self
            .line
            .range(Segment::new(lowest, point, point)..)
            .take_while(|segment| side(segment.left, segment.right, point).is_eq())
            .map(|segment| Pass::new((segment.edge, [segment.left, point, segment.right])))
            .collect();
        for (index, vertex) in vertices.iter().enumerate() {
            if self.is_full() {
                return;
            }
            let others = vertices[index + 1..].iter().chain(&through);
            let conflicts = others.filter(|other| vertex.conflicts_with(other));
            let problems = conflicts.map(|other| Problem::crossing(vertex.edge, other.edge, point));
            self.found.crossings.extend(problems);
        }
    }

    /// Notes what surrounds a ring, if this is its first segment, which has the inside above it.
    fn place_ring(&mut self, segment: &Segment, below: Option<Segment>) {
        let ring = segment.edge.ring;
        if self.found.parents.contains_key(&ring) {
            return;
        }
        if segment.forward {
            self.counter_clockwise.insert(ring);
        }
        let parent = below.and_then(|below| {
            let other = below.edge.ring;
            if below.forward == self.counter_clockwise.contains(&other) {
                Some(other)
            } else {
                self.found.parents.get(&other).copied().flatten()
            }
        });
        self.found.parents.insert(ring, parent);
    }
}
