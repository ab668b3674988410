//! Drawing shapes and holes, and the Create menu's entries for levels.

use egui::{Key, Modifiers, vec2};
use glam::Vec3;
use serde_json::json;

use super::{rig::Rig, shapes::square};
use crate::user::User;

fn click_all(rig: &mut Rig, points: &[[f32; 2]]) {
    points.iter().for_each(|[x, y]| rig.click(rig.flat(*x, *y)));
}

/// The outline in the world of the one shape that is selected.
fn drawn(rig: &mut Rig) -> Vec<[f32; 2]> {
    let id = rig.selected().remove(0);
    rig.world_outline(&id)
        .into_iter()
        .map(|point| point.truncate().into())
        .collect()
}

#[test]
fn an_outline_ends_on_its_first_or_last_vertex_or_with_enter_and_is_one_undo_step() {
    let triangle = [[0.0, 0.0], [120.0, 0.0], [60.0, 80.0]];
    let mut rig = Rig::new(&[]);
    rig.key(Key::P);
    for (number, ending) in [Some([3.0, 2.0]), Some([60.0, 80.0]), None]
        .into_iter()
        .enumerate()
    {
        click_all(&mut rig, &[triangle[0], triangle[1], [200.0, 50.0]]);
        rig.key(Key::Backspace);
        rig.key(Key::Enter);
        assert_eq!(rig.steps(), number, "two vertices are no shape");
        click_all(&mut rig, &triangle[2..]);
        match ending {
            Some(point) => click_all(&mut rig, &[point]),
            None => rig.key(Key::Enter),
        }
        assert_eq!(
            (drawn(&mut rig), rig.steps()),
            (triangle.to_vec(), number + 1)
        );
    }
    assert!(rig.window.shows("Ground 3"));
    click_all(&mut rig, &triangle);
    rig.key(Key::Escape);
    rig.key(Key::Enter);
    rig.key(Key::Escape);
    assert_eq!((rig.steps(), rig.cx().tool()), (3, "tool.shape"));
}

#[test]
fn a_drag_makes_a_rectangle_of_the_chosen_kind() {
    let mut rig = Rig::new(&[]);
    rig.act("tool.draw");
    for (pen, solid, trigger, edges) in [
        ("Solid", true, false, 0),
        ("One-way", true, false, 1),
        ("Trigger", false, true, 0),
        ("Plain", false, false, 0),
    ] {
        rig.window.click(pen);
        rig.hold(Modifiers::COMMAND);
        rig.drag(rig.flat(-30.0, 35.0), vec2(125.0, 50.0));
        assert_eq!(
            drawn(&mut rig),
            [[-32.0, -16.0], [96.0, -16.0], [96.0, 32.0], [-32.0, 32.0]]
        );
        let id = rig.selected().remove(0);
        let has =
            |rig: &mut Rig, name: &str| rig.dump()["entities"][0]["components"].get(name).is_some();
        assert_eq!(
            (
                has(&mut rig, "WorldShapeSolid"),
                has(&mut rig, "WorldShapeTrigger")
            ),
            (solid, trigger)
        );
        assert_eq!(
            rig.shape(&id)
                .edges
                .iter()
                .filter(|(edge, data)| edge.index == 2 && data.one_way)
                .count(),
            edges
        );
        rig.undo();
    }
}

#[test]
fn shift_squares_off_an_outline() {
    let mut rig = Rig::new(&[]);
    rig.act("tool.draw");
    rig.hold(Modifiers::SHIFT);
    click_all(
        &mut rig,
        &[
            [0.0, 0.0],
            [150.0, 6.0],
            [146.0, 80.0],
            [4.0, 83.0],
            [0.0, 0.0],
        ],
    );
    assert_eq!(
        drawn(&mut rig),
        [[0.0, 0.0], [150.0, 0.0], [150.0, 80.0], [0.0, 80.0]]
    );
}

#[test]
fn the_pen_cuts_holes_and_notches_and_adds_to_a_shape() {
    let mut rig = square(&[]);
    rig.execute(
        "field.set",
        json!({"entities": ["a"], "component": "Transform", "field": "scale.x", "value": -1}),
    );
    rig.window.click("Cut a hole");
    click_all(
        &mut rig,
        &[[20.0, 20.0], [60.0, 20.0], [20.0, 60.0], [20.0, 20.0]],
    );
    assert_eq!(rig.shape("a").polygon.holes[0][1].to_array(), [-60.0, 20.0]);
    rig.select(&[]);
    rig.drag(rig.flat(-120.0, 10.0), vec2(40.0, 20.0));
    assert_eq!(rig.shape("a").polygon.area(), 40_000.0 - 800.0 - 400.0);
    rig.drag(rig.flat(150.0, 10.0), vec2(40.0, 20.0));
    assert!(rig.says("meets no shape"));
    rig.window.click("Add");
    rig.drag(rig.flat(100.0, 10.0), vec2(40.0, 20.0));
    assert_eq!((rig.shape("a").polygon.area(), rig.steps()), (39_600.0, 4));
    assert_eq!(rig.dump()["entities"].as_array().map(Vec::len), Some(1));

    rig.act("tool.shape");
    rig.drag(rig.flat(10.0, 70.0), vec2(60.0, 60.0));
    rig.key(Key::Delete);
    assert!(rig.shape("a").polygon.holes.is_empty());
}

#[test]
fn every_entry_for_a_level_makes_a_sound_entity() {
    let mut rig = Rig::new(&[]);
    let entries = [
        "ground",
        "platform",
        "trigger",
        "world_shape",
        "character_2d",
        "body_2d",
        "collider_2d",
        "follow_camera_2d",
        "character_3d",
        "body_3d",
        "collider_3d",
        "trigger_3d",
        "follow_camera_3d",
    ];
    for (number, entry) in entries.into_iter().enumerate() {
        rig.act(&format!("create.{entry}"));
        assert_eq!(
            (rig.steps(), rig.lens().is_flat()),
            (number + 1, !entry.ends_with("3d")),
            "{entry}"
        );
    }
    // The one problem is that the scene now has a 2D and a 3D camera.
    let problems = rig.cx().session.check();
    assert_eq!(
        Vec::from_iter(problems.iter().map(|it| it.code)),
        ["cameras_clash"]
    );
    rig.act("view.2d");
    rig.act("create.platform");
    let id = rig.selected().remove(0);
    assert_eq!(
        (rig.position(&id), rig.shape(&id).edges.len()),
        (Vec3::ZERO, 1)
    );
}
