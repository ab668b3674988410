//! Characters that run and jump at random over generated levels.

use bevy::prelude::*;
use dunlin_engine::physics::{avian2d, avian3d};
use fastrand::Rng;

use super::{Clock, Dim, Lane, Run, Stage};

const LEVELS: u64 = 16;
/// The walls around a level are this far from its middle.
const HALF: f32 = 6.0;

fn between(chance: &mut Rng, least: f32, most: f32) -> f32 {
    least + chance.f32() * (most - least)
}

/// The top of some ground from right to left: floors, slopes, steps, notches and cliffs.
fn skyline(chance: &mut Rng) -> Vec<[f32; 2]> {
    let (mut x, mut y, mut points) = (HALF + 0.5, 0.0_f32, vec![[HALF + 0.5, 0.0]]);
    while x > -HALF - 0.5 {
        let (width, rise) = (between(chance, 0.15, 1.2), between(chance, -0.3, 0.3));
        let (width, rise) = match chance.u8(..5) {
            0 => (width, 0.0),
            1 => (width, 3.0 * rise),
            2 => {
                y = (y + rise).clamp(-1.0, 1.0);
                points.push([x - 0.001, y]);
                (width, 0.0)
            }
            3 => {
                points.push([x - width * between(chance, 0.1, 0.9), y - 0.9]);
                (width, rise)
            }
            _ => (0.2 * width, 3.0 * rise),
        };
        (x, y) = (x - width, (y + rise).clamp(-1.0, 1.0));
        points.push([x, y]);
    }
    points
}

fn generate(stage: &mut Stage, lane: &Lane, chance: &mut Rng) {
    let dim = lane.dim;
    let mut outline = skyline(chance);
    outline.extend([[outline[outline.len() - 1][0], -4.0], [HALF + 0.5, -4.0]]);
    let solid = stage.solid(dim, &outline);
    stage.add(lane, "ground", [0.0; 2], &solid);
    stage.block(lane, "west", [-HALF - 2.0, -4.0, -HALF, 30.0]);
    stage.block(lane, "east", [HALF, -4.0, HALF + 2.0, 30.0]);
    for (id, z) in [("north", -3.5), ("south", 3.5)]
        .into_iter()
        .filter(|_| dim == Dim::Three)
    {
        stage.place(
            lane,
            [id, ""],
            Transform::from_xyz(0.0, 13.0, z),
            &dim.cuboid(16.0, 34.0, 2.0),
        );
    }
    // Boulders in and over the ground, which make overhangs and low ceilings.
    for number in 0..dim.pick(3, 7) {
        let [x, y, z] =
            [(-HALF, HALF), (-0.5, 2.5), (-2.0, 2.0)].map(|(a, b)| between(chance, a, b));
        let turn =
            Vec3::from([(); 3].map(|()| between(chance, -0.8, 0.8))) * dim.pick(Vec3::Z, Vec3::ONE);
        let at =
            Transform::from_xyz(x, y, dim.pick(0.0, z)).with_rotation(Quat::from_scaled_axis(turn));
        let [width, height] = [1.5, 0.6].map(|most| between(chance, 0.2, most));
        stage.place(
            lane,
            [&format!("rock{number}"), ""],
            at,
            &dim.cuboid(width, height, width),
        );
    }
    // It may well start in the ground.
    stage.hero(
        lane,
        [between(chance, -4.0, 4.0), between(chance, -1.0, 3.0)],
    );
}

/// How deep the hero is in anything.
fn depth(run: &Run, lane: &Lane) -> f32 {
    macro_rules! deepest {
        ($avian:ident) => {{
            use $avian::{collision::collider::contact_query::contact, prelude::*};
            let world = run.game.app.world();
            let hero = run.game.find(run.root, &lane.id("hero")).unwrap();
            let parts = |entity: Entity| {
                let entity = world.entity(entity);
                (
                    entity.get::<Collider>().unwrap(),
                    *entity.get::<Position>().unwrap(),
                    *entity.get::<Rotation>().unwrap(),
                )
            };
            let (own, at, turn) = parts(hero.id());
            let near = world
                .resource::<ContactGraph>()
                .entities_colliding_with(hero.id())
                .map(parts);
            let contacts = near.filter_map(|(other, there, turned)| {
                contact(own, at, turn, other, there, turned, 0.0).unwrap()
            });
            contacts
                .map(|contact| contact.penetration)
                .fold(0.0, f32::max)
        }};
    }
    match lane.dim {
        Dim::Two => deepest!(avian2d) / 100.0,
        Dim::Three => deepest!(avian3d),
    }
}

fn walk(dim: Dim) {
    let mut stage = Stage::default();
    let mut levels = Vec::from_iter((0..LEVELS).map(|seed| {
        let (lane, mut chance) = (stage.lane(dim, seed), Rng::with_seed(seed));
        generate(&mut stage, &lane, &mut chance);
        (lane, chance)
    }));
    let lanes = Vec::from_iter(levels.iter().map(|(lane, _)| lane.clone()));
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.2);
    for _ in 0..3 {
        let mut reached = Vec::from_iter(lanes.iter().map(|lane| [run.feet(lane); 2]));
        for turn in 0..12_u8 {
            for (lane, chance) in &mut levels {
                // Each round ends with a jump to either side, so that only what is stuck stays put.
                let way = Vec2::from_angle(between(chance, 0.0, std::f32::consts::TAU));
                let (way, jump) = match turn {
                    ..8 => (way * dim.pick(1.5, 1.0), chance.bool()),
                    _ => (Vec2::X * if turn < 10 { 1.0 } else { -1.0 }, turn % 2 == 1),
                };
                run.steer(lane, way.into(), jump);
            }
            run.watch(0.3, |run| {
                for (lane, [least, most]) in lanes.iter().zip(&mut reached) {
                    let (feet, depth) = (run.feet(lane), depth(run, lane));
                    let is_in_level =
                        feet.abs().cmplt(Vec3::new(HALF, 9.0, 2.5)).all() && feet.y > -2.0;
                    run.check(lane, is_in_level && depth < 0.06, (feet, depth));
                    (*least, *most) = (least.min(feet), most.max(feet));
                }
            });
        }
        for (lane, [least, most]) in lanes.iter().zip(reached) {
            run.check(
                lane,
                least.distance(most) > 0.3,
                ("it is stuck", least, most),
            );
            run.steer(lane, [0.0; 2], false);
        }
        // Wherever it comes to rest, it can jump again.
        run.wait(1.2);
        for lane in &lanes {
            run.check(
                lane,
                run.is_grounded(lane),
                ("it cannot jump", run.feet(lane)),
            );
        }
    }
}

#[test]
fn a_2d_character_that_walks_at_random_is_never_stuck_in_the_ground_or_at_nan() {
    walk(Dim::Two);
}

#[test]
fn a_3d_character_that_walks_at_random_is_never_stuck_in_the_ground_or_at_nan() {
    walk(Dim::Three);
}
