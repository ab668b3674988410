//! Each kind of rider on each kind of ground.

use bevy::prelude::*;
use dunlin_engine::physics::TriggerVolume;

use super::{Animated, Clock, DIMS, Dim, Lane, Run, Stage, rectangle};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rider {
    Character,
    Crate,
    /// One that is fixed to the ground, with a crate in it.
    Trigger,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    /// A world shape, or a cuboid.
    Shape,
    /// A tile layer, or a row of cuboids.
    Tiles,
    /// A rectangle under a kinematic body, or a glTF file.
    Model,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Still,
    /// By a `Mover`.
    Sliding,
    Rising,
    /// By game code.
    Pushed,
    Turning,
    Removed,
}

/// The ground is 4 wide, and its top is at its origin.
fn lay(stage: &mut Stage, lane: &Lane, ground: Ground, motor: &str) {
    let dim = lane.dim;
    let outline = rectangle([-2.0, -0.4, 2.0, 0.0]);
    let own = match (ground, dim) {
        (Ground::Shape, Dim::Two) | (Ground::Model, Dim::Three) => stage.solid(dim, &outline),
        (Ground::Shape, Dim::Three) => {
            r#""Collider3d": (shape: Cuboid(size: (4, 0.4, 4)), offset: (0, -0.2, 0))"#.into()
        }
        (Ground::Tiles, Dim::Two) => {
            for (x, row) in [(-1, ".*27 1*5"), (0, "1*5")] {
                stage.entities.push(format!(
                    r#""{}": (parent: "{}", components: {{"TileChunk": (at: ({x}, 0), rows: {{0: "{row}"}})}})"#,
                    lane.id(&format!("chunk{x}")),
                    lane.id("ground"),
                ));
            }
            r#""TileLayer": (), "TileSet": (tile_size: (40, 40), tiles: {1: (collision: Solid)})"#
                .into()
        }
        (Ground::Tiles, Dim::Three) => {
            for x in [-1, 0, 1] {
                let (id, at) = (format!("tile{x}"), [x as f32 * 1.1, -0.2]);
                stage.add_under(lane, [&id, "ground"], at, &dim.cuboid(1.1, 0.4, 4.0));
            }
            r#""Visibility": Inherited"#.into()
        }
        (Ground::Model, Dim::Two) => {
            stage.add_under(
                lane,
                ["deck", "ground"],
                [0.0, -0.2],
                &dim.cuboid(4.0, 0.4, 4.0),
            );
            dim.body("kind: Kinematic")
        }
    };
    stage.add(lane, "ground", [0.0; 2], &format!("{own}, {motor}"));
}

fn cases(stage: &mut Stage, dim: Dim) -> Vec<(Lane, Rider, Motion)> {
    use Motion::{Pushed, Removed, Rising, Sliding, Still, Turning};
    let mut cases = Vec::new();
    for rider in [Rider::Character, Rider::Crate, Rider::Trigger] {
        for ground in [Ground::Shape, Ground::Tiles, Ground::Model] {
            for motion in [Still, Sliding, Rising, Pushed, Turning, Removed] {
                let lane = stage.lane(dim, (rider, ground, motion));
                let motor = match motion {
                    Sliding => dim.mover([1.5, 0.0], 1.0, "Once"),
                    Rising => dim.mover([0.0, 1.5], 1.0, "Once"),
                    _ => String::new(),
                };
                lay(stage, &lane, ground, &motor);
                if rider == Rider::Character {
                    stage.hero(&lane, [0.7, 0.0]);
                } else {
                    stage.add(&lane, "hero", [0.7, 0.2], &dim.small_crate());
                }
                if rider == Rider::Trigger {
                    let zone = format!(r#"{}, "TriggerVolume": ()"#, dim.ball(0.1));
                    let parent = if motion == Removed { "" } else { "ground" };
                    stage.add_under(&lane, ["zone", parent], [0.7, 0.2], &zone);
                }
                cases.push((lane, rider, motion));
            }
        }
    }
    cases
}

fn set_off(run: &mut Run, lane: &Lane, motion: Motion) {
    let (dim, mut animated) = (lane.dim, Animated::default());
    animated.seconds = 1.5;
    match motion {
        Motion::Still => return,
        Motion::Sliding | Motion::Rising => return run.switch_on(lane, "ground"),
        Motion::Removed => return run.entity(lane, "ground").despawn(),
        Motion::Pushed => animated.velocity = Vec3::new(-0.8, -0.3, 0.0) * dim.unit(),
        Motion::Turning => animated.spin = dim.pick(Vec3::Z * 0.15, Vec3::Y),
    }
    run.entity(lane, "ground").insert(animated);
}

fn ride(dim: Dim, clock: Clock) {
    let mut stage = Stage::default();
    let cases = cases(&mut stage, dim);
    let mut run = stage.start(clock);
    // Long enough for the crates to fall asleep.
    run.wait(0.7);
    for (lane, _, motion) in &cases {
        set_off(&mut run, lane, *motion);
    }
    let seat = |rider| {
        Vec3::new(
            0.7,
            if rider == Rider::Character {
                dim.waist()
            } else {
                0.2
            },
            0.0,
        )
    };
    let riding = || {
        cases
            .iter()
            .filter(|(.., motion)| *motion != Motion::Removed)
    };
    // Friction takes a moment to bring a crate up to speed. What code moves once a frame stalls in a long one.
    let slip = |motion, usual| {
        if (motion, clock) == (Motion::Pushed, Clock::Uneven) {
            0.5
        } else {
            usual
        }
    };
    run.watch(1.9, |run| {
        for (lane, rider, motion) in riding() {
            run.check_near(
                lane,
                run.on(lane, "hero", "ground"),
                seat(*rider),
                slip(*motion, 0.25),
            );
            let stands = *rider != Rider::Character || run.is_grounded(lane);
            run.check(lane, stands, "it is in the air");
        }
    });
    for (lane, rider, motion) in &cases {
        if *motion == Motion::Removed {
            run.check(lane, run.at(lane, "hero").y < -5.0, "it hangs in the air");
        } else {
            let found = run.on(lane, "hero", "ground");
            // A character stays upright as the ground tilts.
            run.check_near(lane, found, seat(*rider), slip(*motion, 0.1));
            run.check_near(lane, found * Vec3::Y, seat(*rider) * Vec3::Y, 0.02);
            let ground = run.get::<Transform>(lane, "ground");
            let has_moved = run.at(lane, "ground").length() > 1.0 || ground.rotation.w < 0.995;
            run.check(
                lane,
                has_moved == (*motion != Motion::Still),
                "the ground is wrong",
            );
        }
        if *rider == Rider::Trigger {
            let zone = run.get::<TriggerVolume>(lane, "zone").clone();
            let holds = (zone.entries, zone.occupied) == (1, *motion != Motion::Removed);
            run.check(lane, holds, zone);
        }
    }
}

#[test]
fn every_rider_keeps_its_place_on_every_ground_and_falls_when_that_goes() {
    let clocks = [
        Clock::Window(30),
        Clock::Lockstep,
        Clock::Window(144),
        Clock::Uneven,
    ];
    for dim in DIMS {
        clocks.into_iter().for_each(|clock| ride(dim, clock));
    }
}
