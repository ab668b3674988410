//! Fast bodies and thin triggers.

use bevy::prelude::*;
use dunlin_engine::{parts::Counter, physics::TriggerVolume};

use super::{Animated, CLOCKS, Clock, DIMS, Dim, Lane, Run, Stage, rectangle};

/// A trigger 4 cm thick, and a counter of how often its `occupied` comes on.
fn gate(stage: &mut Stage, lane: &Lane, id: &str, x: f32, more: &str) {
    let collider = lane.dim.cuboid(0.04, 2.0, 2.0);
    stage.add(
        lane,
        id,
        [x, 0.0],
        &format!(r#"{collider}, "TriggerVolume": (), {more}"#),
    );
    stage.entities.push(format!(
        r#""{}": (components: {{"Counter": ()}}, connections: {{"Counter.up": (entity: "{}", output: "TriggerVolume.occupied")}})"#,
        lane.id(&format!("{id}count")),
        lane.id(id),
    ));
}

fn check_passages(run: &mut Run, lane: &Lane, id: &str, passages: u32) {
    let trigger = run.get::<TriggerVolume>(lane, id).clone();
    let heard = run.get::<Counter>(lane, &format!("{id}count")).count;
    let holds = (trigger.entries, trigger.occupied, heard as u32) == (passages, false, passages);
    run.check(lane, holds, (id, trigger, heard));
}

/// A ball of 8 cm that flies along x, and meets only triggers.
fn bullet(lane: &Lane, speed: f32) -> String {
    let velocity = lane.dim.vector(Vec3::X * speed);
    let body = lane
        .dim
        .body(&format!("gravity_scale: 0, velocity: {velocity}"));
    let layer = format!(
        r#""CollisionSettings": (layers: ["{}"], mask: ["default"])"#,
        lane.id("ball")
    );
    format!("{}, {body}, {layer}", lane.dim.ball(0.04))
}

#[test]
fn every_passage_through_a_thin_trigger_is_counted_and_heard() {
    for clock in CLOCKS {
        let mut stage = Stage::default();
        let mut lanes = Vec::new();
        for dim in DIMS {
            for (speed, balls) in [(15.0, 1), (200.0, 1), (30.0, 3)] {
                let lane = stage.lane(dim, (speed, balls));
                let own = format!(r#""CollisionSettings": (mask: ["{}"])"#, lane.id("ball"));
                for number in 0..10 {
                    gate(
                        &mut stage,
                        &lane,
                        &format!("gate{number}"),
                        number as f32 * 0.53,
                        &own,
                    );
                }
                for ball in 0..balls {
                    let at = [-1.0 - ball as f32 * 1.1, 0.0];
                    stage.add(&lane, &format!("ball{ball}"), at, &bullet(&lane, speed));
                }
                lanes.push((lane, balls));
            }
        }
        let mut run = stage.start(clock);
        run.wait(0.8);
        for (lane, balls) in &lanes {
            (0..10).for_each(|number| {
                check_passages(&mut run, lane, &format!("gate{number}"), *balls)
            });
        }
    }
}

#[test]
fn a_trigger_that_sweeps_past_finds_a_body_and_a_teleport_or_a_near_miss_fires_none() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for case in [
            "sweep",
            "swing",
            "teleport",
            "near miss",
            "door",
            "new parent",
            "by code",
        ] {
            let lane = stage.lane(dim, case);
            let mover = dim.mover([9.0, 0.0], 70.0, "Once");
            gate(
                &mut stage,
                &lane,
                "gate",
                0.0,
                if case == "sweep" { &mover } else { "" },
            );
            let (at, thing) = match case {
                "sweep" => ([4.1, 0.0], bullet(&lane, 0.0)),
                "swing" => ([0.6, 0.6], bullet(&lane, 0.0)),
                "near miss" => ([-1.0, 1.05], bullet(&lane, 2.0)),
                "door" => ([-4.0, 0.0], format!("{}, {mover}", dim.ball(0.5))),
                "by code" => (
                    [-0.98, 0.0],
                    format!("{}, {}", dim.ball(0.02), dim.body("kind: Kinematic")),
                ),
                "new parent" => ([0.0; 2], bullet(&lane, 0.0)),
                _ => ([-0.3, 0.0], bullet(&lane, 0.0)),
            };
            stage.add(&lane, "ball", at, &thing);
            lanes.push((lane, case));
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.8);
    for (lane, case) in &lanes {
        match *case {
            "sweep" => run.switch_on(lane, "gate"),
            "door" => run.switch_on(lane, "ball"),
            "teleport" => run.put(lane, "ball", [0.3, 0.0]),
            "by code" => {
                let (velocity, seconds) = (Vec3::X * 9.0 * lane.dim.unit(), 0.2);
                run.entity(lane, "ball").insert(Animated {
                    velocity,
                    seconds,
                    ..default()
                });
            }
            "swing" => {
                let (spin, seconds) = (Vec3::NEG_Z * 14.0, 0.1);
                run.entity(lane, "gate").insert(Animated {
                    spin,
                    seconds,
                    ..default()
                });
            }
            "new parent" => {
                let parent = run.entity(lane, "gatecount").id();
                run.entity(lane, "ball").insert(ChildOf(parent));
                run.put(lane, "ball", [3.0, 0.0]);
            }
            _ => {}
        }
    }
    run.wait(0.5);
    for (lane, case) in &lanes {
        let passages = u32::from(matches!(
            *case,
            "sweep" | "swing" | "new parent" | "by code"
        ));
        check_passages(&mut run, lane, "gate", passages);
    }
}

#[test]
fn a_trigger_whose_mask_is_the_layer_of_characters_lets_a_crate_pass() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for (dim, is_hero) in DIMS.into_iter().flat_map(|dim| [(dim, true), (dim, false)]) {
        let lane = stage.lane(dim, is_hero);
        gate(
            &mut stage,
            &lane,
            "gate",
            0.0,
            r#""CollisionSettings": (mask: ["character"])"#,
        );
        let faller = if is_hero {
            dim.character()
        } else {
            dim.small_crate()
        };
        let layers = r#""CollisionSettings": (layers: ["player"])"#;
        stage.add(&lane, "faller", [0.0, 2.5], &format!("{faller}, {layers}"));
        lanes.push((lane, is_hero));
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(1.2);
    for (lane, is_hero) in &lanes {
        check_passages(&mut run, lane, "gate", u32::from(*is_hero));
    }
}

#[test]
fn a_body_in_the_hollow_of_a_mesh_is_in_that_trigger() {
    let mut stage = Stage::default();
    let lane = stage.lane(Dim::Three, "mesh");
    let solid = stage.solid(Dim::Three, &rectangle([0.0, -1.0, 2.0, 1.0]));
    stage.add(
        &lane,
        "zone",
        [0.0; 2],
        &format!(r#"{solid}, "TriggerVolume": ()"#),
    );
    stage.add(&lane, "ball", [-1.0, 0.0], &bullet(&lane, 4.0));
    let mut run = stage.start(Clock::Lockstep);
    for occupied in [true, false] {
        run.wait(0.5);
        let zone = run.get::<TriggerVolume>(&lane, "zone").clone();
        run.check(&lane, (zone.occupied, zone.entries) == (occupied, 1), zone);
    }
}
