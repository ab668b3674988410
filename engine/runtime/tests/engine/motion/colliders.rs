//! Colliders under turned, stretched and mirrored parents.

use bevy::prelude::*;
use dunlin_engine::physics::{avian2d::prelude as flat, avian3d::prelude as spatial};
use serde_json::json;

use super::{Clock, DIMS, Dim, Lane, Run, Stage};

/// Whether physics has an entity's collider at a point of the entity's own space.
fn covers(run: &Run, lane: &Lane, id: &str, point: Vec3) -> bool {
    let point = run
        .get::<GlobalTransform>(lane, id)
        .transform_point(point * lane.dim.unit());
    if lane.dim == Dim::Two {
        let (at, turn) = (
            run.get::<flat::Position>(lane, id),
            run.get::<flat::Rotation>(lane, id),
        );
        run.get::<flat::Collider>(lane, id)
            .distance_to_point(*at, *turn, point.truncate(), true)
            < 0.1
    } else {
        let (at, turn) = (
            run.get::<spatial::Position>(lane, id),
            run.get::<spatial::Rotation>(lane, id),
        );
        run.get::<spatial::Collider>(lane, id)
            .distance_to_point(*at, *turn, point, true)
            < 0.001
    }
}

#[test]
fn a_collider_lies_where_it_is_drawn_under_any_parent() {
    let scaled = |x, y| Transform::from_scale(Vec3::new(x, y, 1.0));
    let turned = |angle| Transform::from_rotation(Quat::from_rotation_z(angle));
    let parents = [
        scaled(-1.0, 1.0),
        scaled(1.0, -1.0),
        scaled(3.0, 0.5),
        turned(0.6) * scaled(-2.0, 1.0),
        Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI)),
    ];
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        let spinning = dim.pick("angular_velocity: 1", "angular_velocity: (0, 0, 1)");
        let bodies = [
            String::new(),
            "kind: Static".into(),
            format!("kind: Kinematic, {spinning}"),
            "gravity_scale: 0".into(),
        ];
        for (number, parent) in parents.into_iter().enumerate() {
            for body in &bodies {
                for (is_round, on_parent) in [(false, false), (true, true), (false, true)] {
                    let lane = stage.lane(dim, (number, body, is_round, on_parent));
                    let body = if body.is_empty() {
                        String::new()
                    } else {
                        dim.body(body)
                    };
                    let [above, own] = if on_parent { [&body, ""] } else { ["", &body] };
                    stage.place(&lane, ["parent", ""], parent, above);
                    let collider = if is_round {
                        dim.ball(0.5)
                    } else {
                        dim.cuboid(1.0, 1.0, 1.0)
                    };
                    let at = turned(1.0).with_translation(Vec3::new(1.0, 2.0, 0.0));
                    stage.place(
                        &lane,
                        ["thing", "parent"],
                        at,
                        &format!("{collider}, {own}"),
                    );
                    // A body that spins under a stretched parent changes its shape, and is fitted before each step.
                    let slack = if body.contains("Kinematic") && !on_parent {
                        0.15
                    } else {
                        0.03
                    };
                    lanes.push((
                        lane,
                        is_round,
                        slack,
                        (!body.contains("Kinematic")).then_some(at),
                    ));
                }
            }
        }
    }
    let mut run = stage.start(Clock::Lockstep);
    run.wait(0.3);
    for (lane, is_round, slack, authored) in &lanes {
        for eighth in 0..8_u8 {
            let way = Vec2::from_angle(f32::from(eighth) * std::f32::consts::FRAC_PI_4);
            let edge = way.extend(0.0) * 0.5
                / if *is_round {
                    1.0
                } else {
                    way.abs().max_element()
                };
            let found =
                [1.0 - slack, 1.0 + slack].map(|share| covers(&run, lane, "thing", edge * share));
            run.check(lane, found == [true, false], (edge, found));
        }
        if let Some(authored) = authored {
            let now = *run.get::<Transform>(lane, "thing");
            run.check_near(
                lane,
                now.translation / lane.dim.unit(),
                authored.translation,
                1e-3,
            );
            run.check_near(lane, *now.up(), *authored.up(), 1e-3);
            run.check_near(lane, *now.right(), *authored.right(), 1e-3);
        }
    }
}

#[test]
fn a_crate_under_a_mirrored_or_stretched_parent_lands_on_the_floor_as_it_is_drawn() {
    let mut stage = Stage::default();
    let mut lanes = Vec::new();
    for dim in DIMS {
        for scale in [
            [-1.0, 1.0, 1.0],
            [1.0, -1.0, 1.0],
            [2.0, 1.5, 1.0],
            [-2.0, -2.0, -2.0],
        ]
        .map(Vec3::from)
        {
            let lane = stage.lane(dim, scale);
            stage.block(&lane, "floor", [-9.0, -1.0, 9.0, 0.0]);
            stage.place(
                &lane,
                ["parent", ""],
                Transform::from_xyz(1.0, 1.0, 0.0).with_scale(scale),
                "",
            );
            let tilted = Transform::from_rotation(Quat::from_rotation_z(0.3));
            stage.place(&lane, ["crate", "parent"], tilted, &dim.small_crate());
            lanes.push((lane, scale));
        }
    }
    let mut run = stage.start(Clock::Window(30));
    run.wait(2.0);
    for (lane, scale) in &lanes {
        run.check_near(
            lane,
            run.at(lane, "crate") * Vec3::Y,
            Vec3::Y * 0.2 * scale.abs(),
            0.01,
        );
        let up = run.get::<Transform>(lane, "crate").up();
        run.check(lane, up.abs().max_element() > 0.999, up);
    }
}

#[test]
fn a_skinned_model_collides_where_its_joints_draw_it() {
    let mut stage = Stage::default();
    let lane = stage.lane(Dim::Three, "skin");
    // One triangle in the plane y = 0. Its joint is at y = 1, and its own node, which is not drawn, at y = -3.
    let corners = [-9.0_f32, 0.0, 9.0, 9.0, 0.0, 9.0, 0.0, 0.0, -9.0];
    let weights = [[1.0_f32, 0.0, 0.0, 0.0]; 3].concat();
    let mut bytes = Vec::from_iter(
        corners
            .into_iter()
            .chain(weights)
            .flat_map(f32::to_le_bytes),
    );
    bytes.extend([0; 12]);
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [1]}],
        "nodes": [{"mesh": 0, "skin": 0, "translation": [0, -3, 0]}, {"translation": [0, 1, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}}]}],
        "buffers": [{"uri": "skin.bin", "byteLength": 96}], "bufferViews": [{"buffer": 0, "byteLength": 96}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, 0, -9], "max": [9, 0, 9]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC4"},
            {"bufferView": 0, "byteOffset": 84, "componentType": 5121, "count": 3, "type": "VEC4"},
        ],
    });
    stage.files = vec![
        ("skin.gltf".into(), gltf.to_string().into()),
        ("skin.bin".into(), bytes),
    ];
    stage.add(
        &lane,
        "ground",
        [0.0; 2],
        r#""Model": (path: "skin.gltf"), "Collider3d": (shape: Mesh)"#,
    );
    stage.add(&lane, "crate", [0.0, 1.5], &Dim::Three.small_crate());
    let mut run = stage.start(Clock::Lockstep);
    run.wait(1.2);
    run.check_near(&lane, run.at(&lane, "crate"), Vec3::Y * 1.2, 0.02);
}

#[test]
fn a_crate_rests_on_top_of_a_gentle_hill_and_slides_over_the_triangles_of_a_floor() {
    let mut stage = Stage::default();
    let hill = stage.lane(Dim::Two, "hill");
    let arc = (-20..=20_i8)
        .rev()
        .map(|at| f32::from(at) / 2.0)
        .map(|x| [x, 1.0 - x * x / 100.0]);
    let solid = stage.solid(
        Dim::Two,
        &Vec::from_iter([[-10.0, -1.0], [10.0, -1.0]].into_iter().chain(arc)),
    );
    stage.add(&hill, "ground", [0.0; 2], &solid);
    stage.add(&hill, "crate", [0.0, 1.3], &Dim::Two.small_crate());
    let floors = [Dim::Three.cuboid(0.4, 0.4, 0.4), Dim::Three.ball(0.2)].map(|collider| {
        let lane = stage.lane(Dim::Three, &collider);
        let top = (-4..=36_i8).rev().map(|at| [f32::from(at) / 4.0, 0.0]);
        let solid = stage.solid(
            Dim::Three,
            &Vec::from_iter([[-1.0, -1.0], [9.0, -1.0]].into_iter().chain(top)),
        );
        stage.add(&lane, "ground", [0.0; 2], &solid);
        let body = Dim::Three.body("velocity: (6, 0, 0)");
        stage.add(&lane, "crate", [0.0, 0.2], &format!("{collider}, {body}"));
        lane
    });
    let mut run = stage.start(Clock::Lockstep);
    run.watch(1.2, |run| {
        for lane in &floors {
            run.check_near(lane, run.at(lane, "crate") * Vec3::Y, Vec3::Y * 0.2, 0.005);
        }
    });
    run.check_near(&hill, run.at(&hill, "crate"), Vec3::Y * 1.2, 0.01);
    for lane in &floors {
        run.check(lane, run.at(lane, "crate").x > 3.4, run.at(lane, "crate"));
    }
}
