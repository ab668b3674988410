//! What moving things do to those on and beside them.

use bevy::prelude::*;
use dunlin_engine::{
    parts::{Counter, Mover},
    physics::avian2d::prelude::LinearVelocity,
};

use super::{Animated, CLOCKS, Clock, DIMS, Dim, Lane, Stage};

/// A platform 4 wide whose top is at 0.
fn platform(stage: &mut Stage, lane: &Lane, more: &str) {
    let components = format!("{}, {more}", lane.dim.cuboid(4.0, 0.4, 4.0));
    stage.add(lane, "deck", [0.0, -0.2], &components);
}

#[test]
fn a_character_that_jumps_on_a_raft_lands_where_it_stood_and_is_drawn_on_it() {
    for clock in CLOCKS {
        let mut stage = Stage::default();
        let mut lanes = Vec::new();
        for (dim, way) in DIMS
            .into_iter()
            .flat_map(|dim| [(dim, [9.0, 0.0]), (dim, [6.0, 6.0])])
        {
            let lane = stage.lane(dim, way);
            platform(&mut stage, &lane, &dim.mover(way, 1.5, "Once"));
            stage.hero(&lane, [0.0; 2]);
            lanes.push(lane);
        }
        let mut run = stage.start(clock);
        run.wait(0.1);
        lanes.iter().for_each(|lane| run.switch_on(lane, "deck"));
        run.wait(2.0);
        for jump in [true, false] {
            for lane in &lanes {
                let seat = Vec3::Y * (0.2 + lane.dim.waist());
                run.check_near(lane, run.on(lane, "hero", "deck"), seat, 0.01);
                run.steer(lane, [0.0; 2], jump);
            }
            run.wait(0.3);
            for lane in &lanes {
                run.check(
                    lane,
                    run.is_grounded(lane) != jump,
                    "it has not jumped once",
                );
            }
            run.wait(0.7);
        }
    }
}

#[test]
fn a_crate_rides_three_metres_whatever_moves_its_platform() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        let mover = dim.mover([3.0, 0.0], 1.5, "Once");
        let kinematic = format!("{mover}, {}", dim.body("kind: Kinematic"));
        let fixed = format!("{mover}, {}", dim.body("kind: Static"));
        for case in [
            "mover",
            "kinematic",
            "static",
            "parent",
            "on a body",
            "its child",
            "wire",
        ] {
            let lane = stage.lane(dim, case);
            let slab = dim.cuboid(4.0, 0.4, 4.0);
            match case {
                "kinematic" => platform(&mut stage, &lane, &kinematic),
                "static" => platform(&mut stage, &lane, &fixed),
                "parent" => {
                    stage.add(&lane, "deck", [0.0, -0.2], &mover);
                    stage.add_under(&lane, ["slab", "deck"], [0.0; 2], &slab);
                }
                "on a body" => {
                    stage.add(&lane, "hull", [0.0; 2], &dim.body("kind: Static"));
                    stage.add_under(
                        &lane,
                        ["deck", "hull"],
                        [0.0, -0.2],
                        &format!("{slab}, {mover}"),
                    );
                }
                "wire" => {
                    stage.add(&lane, "deck", [0.0, -0.2], &mover);
                    stage.add(&lane, "slab", [0.0, -0.2], &slab);
                    let wire = format!(
                        r#"}}, connections: {{"Transform.translation": (entity: "{}", output: "Transform.translation")}})"#,
                        lane.id("deck")
                    );
                    let last = stage.entities.last_mut().unwrap();
                    last.replace_range(last.len() - 2.., &wire);
                }
                _ => platform(&mut stage, &lane, &mover),
            }
            if case == "its child" {
                stage.add_under(&lane, ["crate", "deck"], [0.0, 0.4], &dim.small_crate());
            } else {
                stage.add(&lane, "crate", [0.0, 0.2], &dim.small_crate());
            }
            lanes.push(lane);
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(1.0);
    lanes.iter().for_each(|lane| run.switch_on(lane, "deck"));
    run.wait(3.0);
    for lane in &lanes {
        run.check_near(lane, run.at(lane, "crate"), Vec3::new(3.0, 0.2, 0.0), 0.08);
    }
}

#[test]
fn sleeping_crates_fall_when_what_they_rest_on_goes_or_changes() {
    use dunlin_engine::physics::{Collider2d, Collider3d, CollisionSettings, TriggerVolume};
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for case in [
            "despawned",
            "no collider",
            "trigger",
            "layers",
            "teleported",
            "shrunk",
            "lower crate",
        ] {
            let lane = stage.lane(dim, case);
            platform(&mut stage, &lane, "");
            stage.add(&lane, "lower", [1.0, 0.2], &dim.small_crate());
            stage.add(&lane, "upper", [1.0, 0.6], &dim.small_crate());
            lanes.push((lane, case));
        }
    }
    let mut run = stage.start(Clock::Window(30));
    run.wait(3.0);
    for (lane, case) in &lanes {
        let mut deck = run.entity(lane, "deck");
        match *case {
            "despawned" => deck.despawn(),
            "no collider" => _ = deck.remove::<(Collider2d, Collider3d)>(),
            "trigger" => _ = deck.insert(TriggerVolume::default()),
            "layers" => deck.get_mut::<CollisionSettings>().unwrap().mask = vec!["none".into()],
            "teleported" => run.put(lane, "deck", [8.0, 0.0]),
            "shrunk" => deck.get_mut::<Transform>().unwrap().scale.x = 0.1,
            _ => run.entity(lane, "lower").despawn(),
        }
    }
    run.wait(1.0);
    for (lane, case) in &lanes {
        let at = run.at(lane, "upper");
        let lowest = if *case == "lower crate" { 0.22 } else { -2.0 };
        run.check(lane, at.y < lowest && (at.x - 1.0).abs() < 0.2, at);
    }
}

#[test]
fn a_moving_wall_pushes_and_a_slow_platform_never_falls_asleep() {
    let mut stage = Stage::default();
    let lanes = DIMS.map(|dim| {
        let [pushed, walled, slow] =
            ["crate", "character", "slow"].map(|case| stage.lane(dim, case));
        for lane in [&pushed, &walled] {
            stage.block(lane, "floor", [-4.0, -1.0, 8.0, 0.0]);
            let wall = format!(
                "{}, {}",
                dim.cuboid(0.2, 2.0, 4.0),
                dim.mover([4.0, 0.0], 2.0, "Once")
            );
            stage.add(lane, "wall", [-1.0, 1.0], &wall);
        }
        stage.add(&pushed, "hero", [0.0, 0.2], &dim.small_crate());
        stage.hero(&walled, [0.0; 2]);
        let velocity = format!("kind: Kinematic, velocity: {}", dim.vector(Vec3::X * 0.1));
        platform(&mut stage, &slow, &dim.body(&velocity));
        stage.add(&slow, "crate", [0.0, 0.2], &dim.small_crate());
        (pushed, walled, slow)
    });
    let mut run = stage.start(Clock::Lockstep);
    run.wait(1.0);
    for (pushed, walled, _) in &lanes {
        run.switch_on(pushed, "wall");
        run.switch_on(walled, "wall");
    }
    run.watch(3.0, |run| {
        for (pushed, walled, _) in &lanes {
            for (lane, half) in [(pushed, 0.2), (walled, walled.dim.pick(0.16, 0.4))] {
                let ahead = run.on(lane, "hero", "wall").x;
                run.check(lane, ahead > 0.1 + half - 0.05, ahead);
            }
        }
    });
    for (pushed, _, slow) in &lanes {
        // It leaves the wall with the wall's speed, and slides on.
        run.check_near(
            pushed,
            run.at(pushed, "hero"),
            Vec3::new(3.7, 0.2, 0.0),
            0.15,
        );
        run.check_near(slow, run.at(slow, "crate"), Vec3::new(0.4, 0.2, 0.0), 0.03);
    }
}

#[test]
fn a_character_keeps_its_feet_on_a_lift_that_turns_round_and_is_not_crushed_into_the_floor() {
    for clock in [Clock::Lockstep, Clock::Uneven] {
        let mut stage = Stage::default();
        let lanes = DIMS.map(|dim| {
            let [lift, press] = ["lift", "press"].map(|case| stage.lane(dim, case));
            platform(&mut stage, &lift, &dim.mover([1.0, 2.0], 6.0, "PingPong"));
            stage.hero(&lift, [0.0; 2]);
            stage.block(&press, "floor", [-6.0, -0.2, 6.0, 0.0]);
            let ram = format!(
                "{}, {}",
                dim.cuboid(2.0, 0.5, 2.0),
                dim.mover([0.0, -2.25], 2.0, "Once")
            );
            stage.add(&press, "deck", [0.0, 2.5], &ram);
            stage.hero(&press, [0.2, 0.0]);
            [lift, press]
        });
        let mut run = stage.start(clock);
        run.wait(0.1);
        (lanes.iter().flatten()).for_each(|lane| run.switch_on(lane, "deck"));
        run.watch(2.5, |run| {
            for [lift, press] in &lanes {
                run.check(lift, run.is_grounded(lift), "it is in the air");
                run.check(press, run.feet(press).y > -0.15, run.feet(press));
            }
        });
        for [lift, press] in &lanes {
            run.check(
                lift,
                run.on(lift, "hero", "deck").x.abs() < 0.1,
                "it has slid",
            );
            let feet = run.feet(press);
            run.check(
                press,
                feet.y > 0.48 || feet.x > 1.1 || feet.z.abs() > 1.1,
                feet,
            );
        }
    }
}

#[test]
fn a_character_turns_with_a_carousel_and_does_not_creep_outwards() {
    let mut stage = Stage::default();
    let lanes = ["code", "own spin"].map(|case| {
        let lane = stage.lane(Dim::Three, case);
        let own = Dim::Three.body("kind: Kinematic, angular_velocity: (0, 2, 0)");
        platform(&mut stage, &lane, if case == "code" { "" } else { &own });
        stage.hero(&lane, [1.5, 0.0]);
        lane
    });
    let mut run = stage.start(Clock::Lockstep);
    let (spin, seconds) = (Vec3::Y * 2.0, 99.0);
    (run.entity(&lanes[0], "deck")).insert(Animated {
        spin,
        seconds,
        ..default()
    });
    run.wait(0.5);
    let seat = |run: &super::Run, lane| {
        let [hero, deck] = ["hero", "deck"].map(|id| run.get::<GlobalTransform>(lane, id));
        hero.reparented_to(deck)
    };
    let before = lanes.each_ref().map(|lane| seat(&run, lane));
    run.wait(5.0);
    for (lane, before) in lanes.iter().zip(before) {
        let after = seat(&run, lane);
        run.check_near(lane, after.translation, before.translation, 0.03);
        run.check_near(lane, *after.forward(), *before.forward(), 0.02);
    }
}

#[test]
fn a_platform_that_is_teleported_throws_nothing_and_one_that_moves_reports_its_velocity() {
    let mut stage = Stage::default();
    let [jumped, moved, group] =
        ["jumped", "moved", "group"].map(|case| stage.lane(Dim::Two, case));
    platform(&mut stage, &jumped, "");
    stage.add(&jumped, "crate", [0.0, 0.2], &Dim::Two.small_crate());
    platform(&mut stage, &moved, "");
    platform(&mut stage, &group, "");
    stage.add_under(
        &group,
        ["crate", "deck"],
        [0.0, 0.4],
        &Dim::Two.small_crate(),
    );
    let mut run = stage.start(Clock::Window(144));
    run.wait(0.3);
    run.put(&jumped, "deck", [0.0, 0.0]);
    run.put(&group, "deck", [5.0, 2.8]);
    let (velocity, seconds) = (Vec3::X * 150.0, 99.0);
    (run.entity(&moved, "deck")).insert(Animated {
        velocity,
        seconds,
        ..default()
    });
    run.wait(0.3);
    run.watch(0.5, |run| {
        run.check_near(&jumped, run.at(&jumped, "crate"), Vec3::Y * 0.4, 0.02);
        run.check_near(
            &group,
            run.at(&group, "crate"),
            Vec3::new(5.0, 3.2, 0.0),
            0.02,
        );
        let found = run.get::<LinearVelocity>(&moved, "deck").extend(0.0);
        run.check_near(&moved, found, velocity, 3.0);
    });
}

#[test]
fn movers_timers_and_jumps_are_the_same_at_any_frame_rate() {
    for clock in [30, 60, 144].map(Clock::Window) {
        let mut stage = Stage::default();
        let lane = stage.lane(Dim::Three, "rates");
        stage.add(
            &lane,
            "shuttle",
            [0.0, 9.0],
            &lane.dim.mover([1.0, 0.0], 7.3, "PingPong"),
        );
        stage.block(&lane, "floor", [-2.0, -1.0, 2.0, 0.0]);
        stage.hero(&lane, [0.0; 2]);
        stage.entities.extend([
            r#""timer_0": (components: {"Timer": (mode: Repeat, duration: 0.07)})"#.into(),
            r#""ticks_0": (components: {"Counter": ()}, connections: {"Counter.up": (entity: "timer_0", output: "Timer.output")})"#.into(),
            r#""turns_0": (components: {"Counter": ()}, connections: {"Counter.up": (entity: "shuttle_0", output: "Mover.arrived")})"#.into(),
        ]);
        let mut run = stage.start(clock);
        run.wait(0.1);
        run.switch_on(&lane, "shuttle");
        (run.entity(&lane, "timer")
            .get_mut::<dunlin_engine::parts::Timer>()
            .unwrap())
        .input = true;
        let (mut jumps, mut frames) = (0, 0);
        for _ in 0..6 {
            // A press of one frame, at a different point between two steps each time.
            run.steer(&lane, [0.0; 2], true);
            let mut highest = 0.0_f32;
            run.watch(0.5, |run| {
                run.steer(&lane, [0.0; 2], false);
                (highest, frames) = (highest.max(run.feet(&lane).y), frames + 1);
            });
            jumps += usize::from(highest > 0.2);
            if clock == Clock::Window(144) && frames < 400 {
                run.game.app.update();
            }
        }
        let extra = if clock == Clock::Window(144) {
            5.0 / 144.0
        } else {
            0.0
        };
        let x = 2.0 - 7.3 * (3.0 + extra) % 2.0;
        let x = if x > 1.0 { 2.0 - x } else { x };
        run.check_near(
            &lane,
            run.at(&lane, "shuttle"),
            Vec3::new(x, 9.0, 0.0),
            0.01,
        );
        let counts = ["ticks", "turns"].map(|id| run.get::<Counter>(&lane, id).count);
        let holds = (42..=43).contains(&counts[0]) && counts[1] == 11 && jumps == 6;
        run.check(&lane, holds, (counts, jumps));
    }
}

#[test]
fn a_rider_stays_put_on_a_mover_that_is_stopped_and_on_one_that_also_spins() {
    for clock in [Clock::Lockstep, Clock::Window(30), Clock::Window(144)] {
        let mut stage = Stage::default();
        let mut lanes = Vec::new();
        for (dim, spins) in [(Dim::Two, false), (Dim::Three, false), (Dim::Three, true)] {
            let lane = stage.lane(dim, spins);
            let body = dim.body("kind: Kinematic, angular_velocity: (0, 0.5, 0)");
            let mover = dim.mover([dim.pick(6.0, 0.0), 6.0], 2.0, "Once");
            platform(
                &mut stage,
                &lane,
                &format!("{mover}, {}", if spins { &body } else { "" }),
            );
            stage.hero(&lane, [0.0; 2]);
            lanes.push(lane);
        }
        let mut run = stage.start(clock);
        run.wait(0.1);
        lanes.iter().for_each(|lane| run.switch_on(lane, "deck"));
        run.wait(1.0);
        for lane in &lanes {
            run.entity(lane, "deck").get_mut::<Mover>().unwrap().active = false;
        }
        run.watch(0.5, |run| {
            (lanes.iter())
                .for_each(|lane| run.check(lane, run.is_grounded(lane), "it is in the air"));
        });
        for lane in &lanes {
            let way = Vec3::new(lane.dim.pick(1.0, 0.0), 1.0, 0.0).normalize() * 2.0;
            run.check_near(lane, run.at(lane, "deck"), way - Vec3::Y * 0.2, 0.005);
            run.check_near(lane, run.feet(lane), way, 0.01);
        }
    }
}
