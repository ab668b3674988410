//! The places in which a character could get stuck.

use bevy::prelude::*;
use dunlin_engine::{DunlinSceneRoot, prelude::*};

use super::{Clock, DIMS, Dim, Lane, Stage, rectangle};

#[test]
fn a_character_jumps_out_of_a_notch() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for angles in [[60.0, 60.0], [75.0, 75.0], [55.0, 90.0]] {
            let lane = stage.lane(dim, angles);
            let [left, right] = angles.map(|angle: f32| 1.2 / angle.to_radians().tan());
            let outline = [
                [-9.0, -1.0],
                [9.0, -1.0],
                [9.0, 1.2],
                [right, 1.2],
                [0.0, 0.0],
                [-left, 1.2],
                [-9.0, 1.2],
            ];
            let solid = stage.solid(dim, &outline);
            stage.add(&lane, "ground", [0.0; 2], &solid);
            stage.hero(&lane, [(right - left) / 2.0, 1.3]);
            lanes.push(lane);
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(1.0);
    for lane in &lanes {
        run.check(
            lane,
            run.is_grounded(lane) && run.feet(lane).y < 1.19,
            run.feet(lane),
        );
        run.steer(lane, [-1.0, 0.0], true);
    }
    run.wait(1.0);
    for lane in &lanes {
        let feet = run.feet(lane);
        run.check(lane, feet.x < -1.0 && (feet.y - 1.2).abs() < 0.02, feet);
    }
}

/// Five steps up from x = 1, a landing, and five down.
fn stairs(stage: &mut Stage, lane: &Lane, [rise, tread]: [f32; 2], whole: bool) {
    let step = |number: u8| {
        let (inset, top) = (f32::from(number) * tread, f32::from(number + 1) * rise);
        [1.0 + inset, top - rise, 2.0 + 10.0 * tread - inset, top]
    };
    if !whole {
        stage.block(lane, "floor", [-3.0, -1.0, 20.0, 0.0]);
        return (0..5).for_each(|number| stage.block(lane, &format!("step{number}"), step(number)));
    }
    let up = (0..5)
        .map(step)
        .flat_map(|[_, bottom, right, top]| [[right, bottom], [right, top]]);
    let down = (0..5)
        .rev()
        .map(step)
        .flat_map(|[left, bottom, _, top]| [[left, top], [left, bottom]]);
    let base = [[-3.0, 0.0], [-3.0, -1.0], [20.0, -1.0], [20.0, 0.0]];
    let solid = stage.solid(
        lane.dim,
        &Vec::from_iter(base.into_iter().chain(up).chain(down)),
    );
    stage.add(lane, "ground", [0.0; 2], &solid);
}

#[test]
fn a_character_climbs_stairs_at_speed_and_keeps_its_feet_on_them_going_down() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for size in [
            [0.18, 0.28],
            [0.18, 0.6],
            [0.08, 0.3],
            dim.pick([0.2, 0.2], [0.3, 0.35]),
        ] {
            for (whole, square, push) in [
                (true, false, 1.0),
                (false, false, 1.0),
                (true, false, 0.6),
                (false, true, 1.0),
                (true, true, 1.0),
            ] {
                let lane = stage.lane(dim, (size, whole, square, push));
                stairs(&mut stage, &lane, size, whole);
                let collider = dim.cuboid(dim.pick(0.32, 0.6), 2.0 * dim.waist(), 0.6);
                let hero = format!(
                    "{}, {}",
                    dim.character(),
                    if square { &collider } else { "" }
                );
                stage.add(&lane, "hero", [0.0, dim.waist()], &hero);
                lanes.push((lane, size, push));
            }
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.1);
    (lanes.iter()).for_each(|(lane, _, push)| run.steer(lane, [*push, 0.0], false));
    let (start, mut highest) = (run.now(), vec![0.0_f32; lanes.len()]);
    let mut done = vec![false; lanes.len()];
    run.watch(5.2, |run| {
        for (at, (lane, [_, tread], push)) in lanes.iter().enumerate() {
            let feet = run.feet(lane);
            highest[at] = highest[at].max(feet.y);
            run.check(lane, run.is_grounded(lane), ("it is in the air", feet));
            let end = 2.6 + 10.0 * tread;
            if feet.x > end && !std::mem::replace(&mut done[at], true) {
                let level = end / (lane.dim.pick(3.2, 5.0) * push);
                run.check(lane, run.now() - start < 0.1 + 1.15 * level, "it is slow");
                run.steer(lane, [0.0; 2], false);
            }
        }
    });
    for (at, (lane, [rise, _], _)) in lanes.iter().enumerate() {
        let feet = run.feet(lane);
        let holds = done[at] && feet.y.abs() < 0.01 && (highest[at] - 5.0 * rise).abs() < 0.06;
        run.check(lane, holds, (feet, highest[at]));
    }
}

#[test]
fn a_character_climbs_no_wall_crate_or_step_without_headroom_and_takes_stairs_beside_a_wall() {
    let mut stage = Stage::default();
    let mut stopped = Vec::new();
    for dim in DIMS {
        for case in ["wall", "stacked", "low ceiling", "sloping ceiling", "cliff"] {
            let lane = stage.lane(dim, case);
            let height = 2.0 * dim.waist();
            stage.block(&lane, "floor", [-9.0, -1.0, 9.0, 0.0]);
            let outline = match case {
                "wall" => rectangle([1.0, 0.0, 3.0, dim.pick(0.32, 0.45)]),
                "stacked" => {
                    stage.block(&lane, "upper", [1.0, 0.16, 3.0, 1.0]);
                    rectangle([1.0, 0.0, 3.0, 0.16])
                }
                "low ceiling" => {
                    stage.block(&lane, "roof", [-2.0, height + 0.03, 3.0, 3.0]);
                    rectangle([1.0, 0.0, 3.0, 0.18])
                }
                "sloping ceiling" => [
                    [-1.0, height + 0.3],
                    [3.0, height - 0.3],
                    [3.0, 3.0],
                    [-1.0, 3.0],
                ],
                _ => [[1.0, 0.0], [3.0, 0.0], [3.0, 2.0], [2.0, 2.0]],
            };
            let solid = stage.solid(dim, &outline);
            stage.add(&lane, "obstacle", [0.0; 2], &solid);
            stage.hero(&lane, [0.0; 2]);
            stopped.push(lane);
        }
    }
    let beside = stage.lane(Dim::Three, "beside a wall");
    stairs(&mut stage, &beside, [0.18, 0.28], false);
    let wall = Dim::Three.cuboid(12.0, 6.0, 1.0);
    stage.place(
        &beside,
        ["wall", ""],
        Transform::from_xyz(4.0, 2.0, -1.0),
        &wall,
    );
    stage.hero(&beside, [0.0; 2]);
    let pusher = stage.lane(Dim::Two, "a low crate");
    stage.block(&pusher, "floor", [-9.0, -1.0, 19.0, 0.0]);
    let plank = format!("{}, {}", Dim::Two.cuboid(0.6, 0.19, 0.6), Dim::Two.body(""));
    stage.add(&pusher, "crate", [1.0, 0.095], &plank);
    stage.hero(&pusher, [0.0; 2]);

    let mut run = stage.start(Clock::Lockstep);
    (stopped.iter().chain([&pusher])).for_each(|lane| run.steer(lane, [1.0, 0.0], false));
    run.steer(&beside, [0.8, 0.6], false);
    run.wait(2.0);
    run.check(&beside, run.feet(&beside).x > 5.5, run.feet(&beside));
    run.check(
        &pusher,
        run.on(&pusher, "crate", "hero").x > 0.4,
        "it has not pushed it",
    );
    for lane in &stopped {
        let feet = run.feet(lane);
        run.check(lane, feet.x < 1.1 && feet.y.abs() < 0.03, feet);
        run.steer(lane, [-1.0, 0.0], true);
    }
    run.wait(1.5);
    for lane in &stopped {
        run.check(
            lane,
            run.feet(lane).x < -2.0,
            ("it cannot go back", run.feet(lane)),
        );
    }
}

#[test]
fn a_character_runs_over_seams_and_falls_past_those_of_a_wall() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for (is_wall, square) in [(false, false), (false, true), (true, false), (true, true)] {
            let lane = stage.lane(dim, (is_wall, square));
            for number in 0..24_u8 {
                let from = f32::from(number) * 0.5 - 1.0;
                let sides = if is_wall {
                    [0.5, -from, 1.0, 0.5 - from]
                } else {
                    [from, -0.5, from + 0.5, 0.0]
                };
                stage.block(&lane, &format!("block{number}"), sides);
            }
            let collider = dim.cuboid(0.32, 2.0 * dim.waist(), 0.32);
            let hero = format!(
                "{}, {}",
                dim.character(),
                if square { &collider } else { "" }
            );
            stage.add(&lane, "hero", [0.0, dim.waist()], &hero);
            lanes.push((lane, is_wall));
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    (lanes.iter()).for_each(|(lane, _)| run.steer(lane, [1.0, 0.0], false));
    run.watch(1.5, |run| {
        for (lane, _) in lanes.iter().filter(|(_, is_wall)| !is_wall) {
            let feet = run.feet(lane);
            run.check(lane, run.is_grounded(lane) && feet.y.abs() < 0.02, feet);
        }
    });
    for (lane, is_wall) in &lanes {
        let feet = run.feet(lane);
        let holds = if *is_wall {
            feet.y < -9.0
        } else {
            feet.x > lane.dim.pick(3.2, 5.0) * 1.35
        };
        run.check(lane, holds, feet);
    }
}

#[test]
fn a_character_gets_out_of_the_ground_that_it_starts_in_is_put_in_or_that_comes_late() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for (thickness, depth) in [
            (0.5, dim.waist()),
            (0.2, dim.waist() + 0.15),
            (6.0, 4.0),
            (6.0, 0.3),
        ] {
            for case in ["start", "teleport", "late", "box"] {
                let lane = stage.lane(dim, (thickness, depth, case));
                let outline = [
                    [-9.0, -thickness],
                    [9.0, -thickness],
                    [9.0, 0.0],
                    [0.0, 0.0],
                    [-8.0, 0.0],
                    [-8.5, 0.5],
                    [-9.0, 0.5],
                ];
                let solid = stage.solid(dim, &outline);
                let solid = if case == "box" {
                    dim.cuboid(18.0, thickness, 18.0)
                } else {
                    solid
                };
                let y = if case == "box" { -thickness / 2.0 } else { 0.0 };
                // A model is 6 deep, and so that up is the nearest way out it is made deeper.
                let at = Transform::from_xyz(0.0, y, 0.0).with_scale(Vec3::new(1.0, 1.0, 3.0));
                stage.place(&lane, ["ground", ""], at, &solid);
                stage.hero(
                    &lane,
                    [
                        0.1,
                        if matches!(case, "start" | "box") {
                            -depth
                        } else {
                            0.0
                        },
                    ],
                );
                lanes.push((lane, case, depth));
            }
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.1);
    for (lane, case, depth) in &lanes {
        match *case {
            "teleport" => run.put(lane, "hero", [0.1, lane.dim.waist() - depth]),
            "late" => run.put(lane, "ground", [0.0, *depth]),
            _ => {}
        }
    }
    run.wait(0.5);
    for (lane, case, depth) in &lanes {
        let top = if *case == "late" { *depth } else { 0.0 };
        run.check_near(lane, run.feet(lane), Vec3::new(0.1, top, 0.0), 0.02);
        run.check(lane, run.is_grounded(lane), "it is in the air");
    }
}

#[test]
fn nothing_falls_into_a_model_in_the_long_frame_after_it_has_loaded() {
    let mut stage = Stage::default();
    let lane = stage.lane(Dim::Three, "model");
    let solid = stage.solid(Dim::Three, &rectangle([-2.5, 0.0, 2.5, 0.5]));
    let mover = r#""Mover": (path: [(0, 0, 9)], speed: 0.5, mode: Once)"#;
    stage.add(&lane, "ground", [0.0; 2], &format!("{solid}, {mover}"));
    stage.hero(&lane, [0.0, 0.7]);
    stage.add(&lane, "crate", [1.5, 0.72], &Dim::Three.small_crate());
    let files = std::mem::take(&mut stage.entities).join(",");
    stage.files.push((
        "late.scene.ron".into(),
        crate::support::scene(&files).into(),
    ));
    let mut run = stage.start(Clock::Window(4));
    let scene = DunlinSceneRoot(run.game.load("late.scene.ron"));
    run.root = run.game.app.world_mut().spawn(scene).id();
    run.game
        .until(|game| !game.all::<CharacterState>().is_empty());
    run.watch(2.0, |run| {
        run.check(&lane, run.feet(&lane).y > 0.45, run.feet(&lane));
        run.check(
            &lane,
            run.at(&lane, "crate").y > 0.65,
            run.at(&lane, "crate"),
        );
    });
    run.check_near(&lane, run.feet(&lane) * Vec3::Y, Vec3::Y * 0.5, 0.01);
}

#[test]
fn a_character_gains_no_height_by_jumping_at_a_steep_slope_and_slides_off_it() {
    let mut stage = Stage::default();
    let lanes = DIMS.map(|dim| {
        let lane = stage.lane(dim, "steep");
        let solid = stage.solid(
            dim,
            &[
                [-3.0, -1.0],
                [9.0, -1.0],
                [9.0, 9.0],
                [6.0, 9.0],
                [1.0, 0.0],
                [-3.0, 0.0],
            ],
        );
        stage.add(&lane, "ground", [0.0; 2], &solid);
        stage.hero(&lane, [0.0; 2]);
        lane
    });
    let mut run = stage.start(Clock::Lockstep);
    for round in 0..12 {
        (lanes.iter()).for_each(|lane| run.steer(lane, [1.0, 0.0], round % 2 == 0 && round < 9));
        run.watch(0.35, |run| {
            (lanes.iter()).for_each(|lane| run.check(lane, run.feet(lane).y < 2.2, run.feet(lane)));
        });
    }
    (lanes.iter()).for_each(|lane| run.check(lane, run.feet(lane).y < 0.03, run.feet(lane)));
}

#[test]
fn a_one_way_ledge_lifts_nobody_who_falls_short_and_drops_no_crate_with_the_character() {
    let mut stage = Stage::default();
    let [short, beside, dropping] =
        ["short", "beside", "drop"].map(|case| stage.lane(Dim::Two, case));
    let ledge = r#""WorldShape": (outline: [(-100, -10), (100, -10), (100, 0), (-100, 0)]),
        "WorldShapeSolid": (edges: [(index: 2, one_way: true)])"#;
    for (lane, top, feet) in [
        (&short, 1.55, 0.0),
        (&beside, 0.15, 0.0),
        (&dropping, 1.0, 1.0),
    ] {
        stage.add(lane, "hull", [0.0; 2], &Dim::Two.body("kind: Static"));
        stage.add_under(
            lane,
            ["floor", "hull"],
            [0.0, -0.5],
            &Dim::Two.cuboid(18.0, 1.0, 1.0),
        );
        stage.add_under(lane, ["ledge", "hull"], [0.0, top], ledge);
        stage.hero(lane, [if top < 1.0 { -2.0 } else { 0.0 }, feet]);
    }
    stage.add(&dropping, "crate", [0.6, 1.2], &Dim::Two.small_crate());
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.2);
    run.steer(&short, [0.0; 2], true);
    run.steer(&beside, [1.0, 0.0], false);
    run.steer(&dropping, [0.0, -1.0], true);
    run.wait(1.3);
    for lane in [&short, &dropping] {
        run.check_near(lane, run.feet(lane), Vec3::ZERO, 0.01);
    }
    run.check(&beside, run.feet(&beside).x > 1.7, run.feet(&beside));
    run.check_near(
        &dropping,
        run.at(&dropping, "crate"),
        Vec3::new(0.6, 1.2, 0.0),
        0.01,
    );
}

#[test]
fn a_character_takes_bevelled_steps_and_stands_still_on_the_edge_of_one() {
    let mut stage = Stage::default();
    let lanes = DIMS.map(|dim| {
        let [bevelled, edge] = ["bevelled", "edge"].map(|case| stage.lane(dim, case));
        let top = [
            [19.0, 0.36],
            [1.62, 0.36],
            [1.5, 0.18],
            [1.06, 0.18],
            [1.0, 0.0],
            [-3.0, 0.0],
        ];
        let solid = stage.solid(
            dim,
            &Vec::from_iter([[-3.0, -1.0], [19.0, -1.0]].into_iter().chain(top)),
        );
        stage.add(&bevelled, "ground", [0.0; 2], &solid);
        stage.hero(&bevelled, [0.0; 2]);
        stairs(&mut stage, &edge, [0.18, 0.6], true);
        stage.hero(&edge, [1.0 - dim.pick(0.17, 0.35), 0.0]);
        [bevelled, edge]
    });
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.1);
    for [bevelled, edge] in &lanes {
        run.steer(bevelled, [1.0, 0.0], false);
        run.steer(edge, [0.05, 0.0], false);
    }
    run.wait(0.25);
    (lanes.iter()).for_each(|[_, edge]| run.steer(edge, [0.0; 2], false));
    run.wait(0.1);
    let perched = lanes.each_ref().map(|[_, edge]| run.feet(edge));
    run.wait(0.8);
    for ([bevelled, edge], perched) in lanes.iter().zip(perched) {
        let feet = run.feet(bevelled);
        run.check(bevelled, feet.x > 3.0 && (feet.y - 0.36).abs() < 0.01, feet);
        run.check(
            edge,
            (0.02..0.17).contains(&perched.y) && run.is_grounded(edge),
            perched,
        );
        run.check_near(edge, run.feet(edge), perched, 0.002);
    }
}

#[test]
fn a_character_rides_a_one_way_lift_from_its_start_and_is_pressed_through_no_wall() {
    let mut stage = Stage::default();
    let ledge = r#""WorldShape": (outline: [(-100, -10), (100, -10), (100, 0), (-100, 0)]),
        "WorldShapeSolid": (edges: [(index: 2, one_way: true)])"#;
    let lifts = [200, 600].map(|speed| {
        let lane = stage.lane(Dim::Two, speed);
        let mover = format!(r#""Mover": (path: [(0, 200, 0)], speed: {speed}, mode: Once)"#);
        stage.add(&lane, "lift", [0.0; 2], &format!("{ledge}, {mover}"));
        stage.hero(&lane, [0.0; 2]);
        lane
    });
    let pistons = DIMS.map(|dim| {
        let lane = stage.lane(dim, "piston");
        stage.block(&lane, "floor", [-5.0, -1.0, 5.0, 0.0]);
        stage.block(&lane, "wall", [1.0, 0.0, 1.2, 4.0]);
        let way = dim.vector(Vec3::X * 1.8);
        let way = if dim.unit() > 1.0 {
            "(180, 0, 0)"
        } else {
            &way
        };
        let mover = format!(
            r#""Mover": (path: [{way}], speed: {}, mode: Once)"#,
            2.0 * dim.unit()
        );
        stage.add(
            &lane,
            "piston",
            [-1.5, 2.0],
            &format!("{}, {mover}", dim.cuboid(1.0, 4.0, 4.0)),
        );
        stage.hero(&lane, [0.0; 2]);
        lane
    });
    let mut run = stage.start(Clock::Lockstep);
    run.wait(2.0);
    for lane in &lifts {
        run.check_near(lane, run.feet(lane), Vec3::Y * 2.0, 0.02);
    }
    for lane in &pistons {
        let feet = run.feet(lane);
        run.check(lane, feet.x < 1.2 && feet.y < 2.0, feet);
    }
}
