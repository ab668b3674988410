//! The solid tiles of a chunk, merged into few polygons.

use dunlin_geometry::Polygon;
use glam::{IVec2, Vec2};

use crate::{Area, Cell, Chunk};

/// How far from an edge, in cells, one looks to see what lies on each side of it.
const BESIDE: f32 = 1.0 / 512.0;

/// How much of the top of a wall beside a ledge, in cells, is a seam, so that nothing trips as it leaves the ledge.
const LIP: f32 = 0.125;

/// What a tile does to bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collision<'a> {
    /// Nothing.
    Empty,
    /// Its whole cell stops them.
    Solid,
    /// The top of its cell stops those that come from above.
    OneWay,
    /// These outlines stop them. Their points are fractions of the cell, from its top left corner.
    Polygons(&'a [Vec<Vec2>]),
}

/// One piece of merged ground, measured in cells from its chunk's top left corner, with y downwards.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid<S> {
    /// The outline and then each hole, as its vertices with the edge that starts at each.
    pub rings: Vec<Vec<(Vec2, Side<S>)>>,
}

/// What one edge of a [`Solid`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side<S> {
    /// A face of tiles with this surface.
    Face(S),
    /// The same, which stops only what comes from outside.
    OneWay(S),
    /// A cut where the ground goes on, in the next chunk or as a ledge. Nothing should catch on it.
    Seam,
}

/// The merged ground of one chunk. `cell` gives what lies at a place that is counted from the chunk's
/// corner, or is just outside the chunk. `describe` gives a tile's collision and surface.
pub fn solids<'a, S: Copy + PartialEq>(
    cell: impl Fn(IVec2) -> Option<Cell>,
    describe: impl Fn(u32) -> (Collision<'a>, S),
) -> Vec<Solid<S>> {
    let ground = |at: IVec2| cell(at).map(|cell| (cell, describe(cell.tile)));
    let (mut parts, mut found) = (Vec::new(), Vec::new());
    for y in 0..Chunk::SIDE {
        let row = Area::between(IVec2::new(0, y), IVec2::new(Chunk::SIDE - 1, y)).cells();
        let row: Vec<_> = row.map(|at| (at, ground(at))).collect();
        let kind = |held: &Option<(Cell, (Collision<'a>, S))>| held.map(|(_, kind)| kind);
        for run in row.chunk_by(|a, b| kind(&a.1) == kind(&b.1)) {
            let corner = run[0].0.as_vec2();
            let bar = || Polygon::rectangle(corner, corner + Vec2::new(run.len() as f32, 1.0));
            match kind(&run[0].1) {
                None | Some((Collision::Empty, _)) => {}
                Some((Collision::Solid, _)) => parts.push(bar()),
                Some((Collision::OneWay, surface)) => {
                    let side = |index| {
                        if index == 0 {
                            Side::OneWay(surface)
                        } else {
                            Side::Face(surface)
                        }
                    };
                    let ring = bar()
                        .outline
                        .into_iter()
                        .enumerate()
                        .map(|(index, point)| (point, side(index)));
                    found.push(Solid {
                        rings: vec![ring.collect()],
                    });
                }
                Some((collision, _)) => {
                    let held = run
                        .iter()
                        .filter_map(|(at, held)| Some((*at, held.as_ref()?.0)));
                    parts.extend(held.flat_map(|(at, cell)| shapes(at, cell, collision)));
                }
            }
        }
    }
    let shapes_at = |point: Vec2| {
        let at = point.floor().as_ivec2();
        ground(at)
            .map(|(cell, (collision, _))| shapes(at, cell, collision))
            .unwrap_or_default()
    };
    let surface_at =
        |point: Vec2| ground(point.floor().as_ivec2()).map(|(_, (_, surface))| surface);
    let is_ledge = |point: Vec2| {
        matches!(
            ground(point.floor().as_ivec2()),
            Some((_, (Collision::OneWay, _)))
        )
    };
    for piece in Polygon::union_all(&parts) {
        let rings = piece
            .rings()
            .map(|(_, ring)| sides(ring, &shapes_at, &surface_at, &is_ledge));
        found.push(Solid {
            rings: rings.collect(),
        });
    }
    found
}

/// What a cell adds to the merged ground.
fn shapes(at: IVec2, cell: Cell, collision: Collision<'_>) -> Vec<Polygon> {
    let corner = at.as_vec2();
    let place = |point: &Vec2| corner + cell.flip.place(point.clamp(Vec2::ZERO, Vec2::ONE));
    match collision {
        Collision::Empty | Collision::OneWay => Vec::new(),
        Collision::Solid => vec![Polygon::rectangle(corner, corner + 1.0)],
        Collision::Polygons(outlines) => {
            let outlines = outlines
                .iter()
                .map(|outline| outline.iter().filter(|point| point.is_finite()).map(place));
            outlines
                .map(|outline| Polygon::new(outline.collect(), Vec::new()))
                .collect()
        }
    }
}

/// Cuts the edges of a ring, which has the ground on its left, wherever what they are changes.
fn sides<S: Copy + PartialEq>(
    ring: &[Vec2],
    shapes_at: &impl Fn(Vec2) -> Vec<Polygon>,
    surface_at: &impl Fn(Vec2) -> Option<S>,
    is_ledge: &impl Fn(Vec2) -> bool,
) -> Vec<(Vec2, Side<S>)> {
    let is_ground = |point: Vec2| shapes_at(point).iter().any(|shape| shape.contains(point));
    let mut found = Vec::new();
    for (&start, &end) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let inwards = (end - start).perp().normalize_or_zero() * BESIDE;
        let outside =
            |point: Vec2| point.min_element() < 0.0 || point.max_element() > Chunk::SIDE as f32;
        let on_border =
            outside(start.midpoint(end) - inwards) && (start.x == end.x || start.y == end.y);
        let mut cuts = crossings(start, end);
        if on_border {
            let beyond = cuts
                .windows(2)
                .flat_map(|pair| shapes_at(pair[0].midpoint(pair[1]) - inwards));
            let on_edge = |point: &Vec2| {
                point.cmpge(start.min(end)).all() && point.cmple(start.max(end)).all()
            };
            let corners: Vec<Vec2> = beyond
                .flat_map(|shape| shape.outline)
                .filter(on_edge)
                .collect();
            cuts.extend(corners);
            put_in_order(&mut cuts, start);
        }
        let (top, down) = (start.min(end), Vec2::Y * BESIDE);
        let has_lip = start.x == end.x
            && top.y.fract() == 0.0
            && start.distance(end) > LIP
            && is_ledge(top + down - inwards)
            && !is_ground(top - down + inwards);
        if has_lip {
            cuts.push(top + Vec2::Y * LIP);
            put_in_order(&mut cuts, start);
        }
        let mut last = None;
        for pair in cuts.windows(2) {
            let middle = pair[0].midpoint(pair[1]);
            let in_lip = has_lip && middle.y < top.y + LIP;
            let side = match in_lip || (on_border && is_ground(middle - inwards)) {
                true => Side::Seam,
                false => surface_at(middle + inwards)
                    .or_else(|| surface_at(middle))
                    .map_or(Side::Seam, Side::Face),
            };
            if last.replace(side) != Some(side) {
                found.push((pair[0], side));
            }
        }
    }
    found
}

/// The ends of an edge, and between them each point at which it passes from one cell to the next.
fn crossings(start: Vec2, end: Vec2) -> Vec<Vec2> {
    let mut points = vec![start, end];
    for axis in 0..2 {
        let (low, high) = (start[axis].min(end[axis]), start[axis].max(end[axis]));
        for line in low.floor() as i32 + 1..high.ceil() as i32 {
            let mut point =
                start + (end - start) * ((line as f32 - start[axis]) / (end[axis] - start[axis]));
            point[axis] = line as f32;
            points.push(point);
        }
    }
    put_in_order(&mut points, start);
    points
}

fn put_in_order(points: &mut Vec<Vec2>, start: Vec2) {
    points.sort_by(|a, b| {
        a.distance_squared(start)
            .total_cmp(&b.distance_squared(start))
    });
    points.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-4));
}
