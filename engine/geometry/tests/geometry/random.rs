//! Properties of seeded random polygons. `DUNLIN_GEOMETRY_SEEDS` sets how many are tried.

use std::collections::BTreeSet;

use dunlin_geometry::{Polygon, Problem, Vec2};
use fastrand::Rng;

use crate::support::*;

fn seeds() -> impl Iterator<Item = Rng> {
    let count = std::env::var("DUNLIN_GEOMETRY_SEEDS").map_or(Ok(80), |text| text.parse());
    (0..count.expect("the number of seeds is a whole number")).map(Rng::with_seed)
}

fn scribble(rng: &mut Rng, most: usize, coordinate: fn(&mut Rng) -> f32) -> Polygon {
    let holes = rng.usize(0..3);
    let mut ring = || {
        let count = rng.usize(3..=most);
        let point = |_| Vec2::new(coordinate(rng), coordinate(rng));
        (0..count).map(point).collect()
    };
    Polygon::new(ring(), (0..holes).map(|_| ring()).collect())
}

/// Few values, so that points repeat, touch edges and line up.
fn snapped(rng: &mut Rng) -> f32 {
    f32::from(rng.i8(-3..=3))
}

fn smooth(rng: &mut Rng) -> f32 {
    rng.f32() * 6.0 - 3.0
}

/// Near misses: tenths line up only to within rounding.
fn tenths(rng: &mut Rng) -> f32 {
    snapped(rng) * 0.7 + 0.1
}

fn wild(rng: &mut Rng) -> f32 {
    let special = [f32::NAN, f32::INFINITY, f32::MAX, 1e-45, 0.0, 1e20, 1e-20];
    let size = match rng.u8(0..3) {
        0 => special[rng.usize(..special.len())],
        1 => f32::from_bits(rng.u32(..)),
        _ => smooth(rng),
    };
    if rng.bool() { size } else { -size }
}

#[test]
fn valid_polygons_are_covered_at_any_scale() {
    for mut rng in seeds() {
        let mut shape = star(rng.usize(6..40), |_| 2.0 + rng.f32() * 8.0);
        let hole = star(rng.usize(3..9), |_| 0.5 + rng.f32());
        shape.holes.push(hole.outline);
        for ring in [&mut shape.outline, &mut shape.holes[0]] {
            let at = rng.usize(..ring.len());
            ring.insert(at, ring[at]);
            if rng.bool() {
                ring.reverse();
            }
        }
        let offset = Vec2::new(smooth(&mut rng), smooth(&mut rng)) * 10f32.powi(rng.i32(0..4));
        let scale = 10f32.powi(rng.i32(-35..35));
        let shape = shape.map(|point| (point + offset) * scale);
        assert_eq!(shape.problems(), [], "{shape:?}");
        let area = ring_area(&shape.outline).abs() - ring_area(&shape.holes[0]).abs();
        check_cover(&shape, area);
    }
}

#[test]
fn triangles_parts_and_containment_agree_on_scribbles() {
    let holds = |piece: &[Vec2], point| {
        (0..piece.len()).all(|i| turn(piece[i], piece[(i + 1) % piece.len()], point) > 0.0)
    };
    for mut rng in seeds() {
        for coordinate in [snapped, smooth, tenths] {
            let shape = scribble(&mut rng, 10, coordinate);
            let [by_triangles, by_parts] = covered_areas(&shape);
            assert!((by_triangles - by_parts).abs() < 1e-3, "{shape:?}");
            let (triangles, parts) = (shape.triangles(), shape.convex_parts());
            for _ in 0..8 {
                let point = Vec2::new(smooth(&mut rng), smooth(&mut rng));
                let near = |(_, place): (_, Vec2)| place.distance(point) < 1e-4;
                if shape.nearest_edge(point).is_some_and(near) {
                    continue;
                }
                let in_triangles = triangles.iter().filter(|t| holds(t, point)).count();
                let in_parts = parts.iter().filter(|part| holds(part, point)).count();
                let expected = usize::from(shape.contains(point));
                assert_eq!([in_triangles, in_parts], [expected; 2], "{point} {shape:?}");
            }
        }
    }
}

#[test]
fn the_sweep_finds_the_crossings_that_testing_every_pair_finds() {
    for mut rng in seeds() {
        for coordinate in [snapped, smooth, tenths] {
            let shape = scribble(&mut rng, 7, coordinate);
            let problems = shape.problems();
            let (mut found, mut skipped) = (BTreeSet::new(), BTreeSet::new());
            for problem in &problems {
                match problem {
                    Problem::Crossing { edges, .. } => found.insert(*edges),
                    other => skipped.insert(other.ring()),
                };
            }
            let edges = || shape.edges().filter(|e| !skipped.contains(&e.id.ring));
            for (a, b) in edges().flat_map(|a| edges().map(move |b| (a, b))) {
                let [across_a, across_b] = [(a, b), (b, a)].map(|(line, other)| {
                    turn(line.start, line.end, other.start) * turn(line.start, line.end, other.end)
                });
                let reported = found.contains(&[a.id, b.id]);
                if a.id < b.id && across_a < 0.0 && across_b < 0.0 {
                    assert!(reported || problems.len() == 100, "{a:?} {b:?} {shape:?}");
                } else if across_a > 0.0 || across_b > 0.0 {
                    assert!(!reported, "{a:?} {b:?} {shape:?}");
                }
            }
        }
    }
}

#[test]
fn a_polygon_without_problems_has_the_area_of_its_rings() {
    let mut valid = 0;
    for mut rng in seeds() {
        for _ in 0..20 {
            let mut shape = scribble(&mut rng, 4, snapped);
            if rng.bool() {
                shape.outline = rectangle(-3.0, -3.0, 3.0, 3.0).outline;
            }
            if shape.problems().is_empty() {
                valid += usize::from(!shape.holes.is_empty());
                let holes: f64 = shape.holes.iter().map(|hole| ring_area(hole).abs()).sum();
                check_cover(&shape, ring_area(&shape.outline).abs() - holes);
            }
        }
    }
    assert!(valid > 0);
}

#[test]
fn booleans_add_up_and_give_valid_pieces() {
    for mut rng in seeds() {
        for coordinate in [smooth, snapped, tenths] {
            let [a, b] = [(); 2].map(|()| scribble(&mut rng, 6, coordinate));
            let results = [a.union(&b), a.subtract(&b), a.intersect(&b)];
            for piece in results.iter().flatten() {
                assert_eq!(piece.problems(), [], "{piece:?} from {a:?} and {b:?}");
            }
            let [either, only_a, both] = results.map(|r| r.iter().map(Polygon::area).sum::<f64>());
            assert!((only_a + both - a.area()).abs() < 1e-4, "{a:?} {b:?}");
            assert!((only_a + b.area() - either).abs() < 1e-4, "{a:?} {b:?}");
        }
    }
}

#[test]
fn any_numbers_give_finite_results_and_are_drawn_or_reported() {
    for mut rng in seeds() {
        let [a, b] = [(); 2].map(|()| scribble(&mut rng, 8, wild));
        let [by_triangles, by_parts] = covered_areas(&a);
        assert!(by_triangles.is_finite() && by_parts.is_finite(), "{a:?}");
        assert!(by_triangles > 0.0 || !a.problems().is_empty(), "{a:?}");
        let point = Vec2::new(wild(&mut rng), wild(&mut rng));
        assert!(point.is_finite() || !a.contains(point));
        let pieces = [a.union(&b), a.subtract(&b), a.intersect(&b)].concat();
        let rings = pieces.iter().flat_map(Polygon::rings);
        let mut points: Vec<_> = rings.flat_map(|(_, ring)| ring.to_vec()).collect();
        points.extend(a.centroid());
        points.extend(a.bounds().map(|bounds| bounds.center()));
        points.extend(a.nearest_edge(point).map(|(_, place)| place));
        points.extend(a.edges().map(|edge| edge.normal));
        assert!(points.iter().all(|point| point.is_finite()), "{a:?} {b:?}");
    }
}

#[test]
fn a_polygon_with_a_few_moved_vertices_is_judged_as_any_other() {
    let (mut sound, mut broken) = (0, 0);
    for mut rng in seeds() {
        let valid = star(rng.usize(20..40), |_| 20.0 + rng.f32() * 10.0).map(Vec2::round);
        if !valid.problems().is_empty() {
            continue;
        }
        for _ in 0..40 {
            let mut moved = valid.clone();
            for _ in 0..rng.usize(1..3) {
                let at = rng.usize(..valid.outline.len());
                let near = |steps| valid.outline[(at + steps) % valid.outline.len()];
                moved.outline[at] = match rng.u8(0..6) {
                    0 => near(rng.usize(1..4)),
                    1 => near(1).midpoint(near(2)),
                    2 => Vec2::new(wild(&mut rng), 0.0),
                    _ => near(0) + Vec2::new(snapped(&mut rng), snapped(&mut rng)) * 3.0,
                };
            }
            let problems = moved.problems();
            assert_eq!(moved.problems_since(&valid), problems, "{moved:?}");
            *(if problems.is_empty() {
                &mut sound
            } else {
                &mut broken
            }) += 1;
        }
    }
    assert!(sound > 0 && broken > 0);
}
