//! Editing a shape's vertices, edges and pivot.

use dunlin_core::shapes::Shape;
use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::{Vec2, Vec3};
use serde_json::json;

use super::rig::{MAIN, Rig, assert_near, entity, id};
use crate::user::User;

const SQUARE: [[f32; 2]; 4] = [
    [-100.0, -100.0],
    [100.0, -100.0],
    [100.0, 100.0],
    [-100.0, 100.0],
];
const ICE: (&str, &str) = (
    "assets/ice.prop.ron",
    r#"Property(format: 1, name: "ice", manual: true, parent_name: "surface_base", values: (friction: 0.0))"#,
);

/// A solid for [`Rig::new`]. `rest` is more of the entity's text, such as its parent.
pub fn solid(id: &str, outline: &[[f32; 2]], rest: &str) -> String {
    let points: Vec<_> = outline
        .iter()
        .map(|[x, y]| format!("({x:?}, {y:?})"))
        .collect();
    format!(
        r#""{id}": (name: "{id}", {rest} components: {{"WorldShape": (outline: [{}]), "WorldShapeSolid": ()}}),"#,
        points.join(", ")
    )
}

/// The square `a`, selected, beside `others`.
pub fn square(others: &[String]) -> Rig {
    let mut rig = Rig::with_files(&[&[solid("a", &SQUARE, "")], others].concat(), &[ICE]);
    rig.select(&["a"]);
    rig
}

impl Rig {
    pub fn shape(&mut self, entity: &str) -> Shape {
        Shape::of(self.cx().view().expect("a scene"), &id(entity)).expect("a shape")
    }

    pub fn outline(&mut self, entity: &str) -> Vec<[f32; 2]> {
        self.shape(entity)
            .polygon
            .outline
            .into_iter()
            .map(Into::into)
            .collect()
    }

    pub fn world_outline(&mut self, entity: &str) -> Vec<Vec3> {
        let space = self.world(entity);
        self.outline(entity)
            .into_iter()
            .map(|point| space.transform_point3(Vec2::from(point).extend(0.0)))
            .collect()
    }

    pub fn flat(&self, x: f32, y: f32) -> Pos2 {
        self.screen([x, y, 0.0])
    }

    pub fn steps(&mut self) -> usize {
        let document = self.cx().session.document(&MAIN.parse().expect("a path"));
        document.map_or(0, |document| document.done().len())
    }

    pub fn undo(&mut self) {
        self.hold(Modifiers::NONE);
        self.window.chord(Modifiers::COMMAND, Key::Z);
    }

    pub fn says(&mut self, words: &str) -> bool {
        self.cx()
            .toasts
            .messages()
            .any(|(_, text)| text.contains(words))
    }

    /// Every text that the last frame painted.
    pub fn painted(&self) -> Vec<String> {
        let texts = self
            .window
            .output()
            .shapes
            .iter()
            .filter_map(|clipped| match &clipped.shape {
                egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
                _ => None,
            });
        texts.collect()
    }

    pub fn click_handle(&mut self, title: &str) {
        self.click(self.window.center_of(title));
    }
}

#[test]
fn a_vertex_grabbed_off_its_centre_moves_as_far_as_the_pointer() {
    for tool in ["tool.select", "tool.move", "tool.shape"] {
        let mut rig = square(&[]);
        rig.act(tool);
        rig.drag(rig.flat(103.0, 100.0), vec2(10.0, 0.0));
        assert_eq!(
            rig.outline("a"),
            [SQUARE[0], SQUARE[1], [110.0, 100.0], SQUARE[3]]
        );
    }
}

#[test]
fn a_long_drag_is_one_undo_step_and_shows_the_size_and_the_lengths() {
    let mut rig = square(&[]);
    rig.execute("field.set", json!({"entities": ["a"], "component": "WorldShape", "field": "has_collider", "value": true}));
    let before = rig.dump();
    assert!(rig.painted().contains(&"200 × 200".to_owned()));
    let mut pointer = rig.grab(rig.flat(100.0, 100.0), vec2(0.0, 0.0));
    for _ in 0..60 {
        pointer.x += 1.0;
        rig.move_to(pointer);
    }
    for label in ["260 × 200", "260", "208.8"] {
        assert!(rig.painted().contains(&label.to_owned()), "{label}");
    }
    rig.release(pointer);
    assert_eq!(rig.outline("a")[2], [160.0, 100.0]);
    rig.undo();
    assert_eq!(rig.dump(), before);
}

#[test]
fn keys_cannot_break_into_a_drag_and_escape_cancels_it() {
    // A vertex, an edge, the pivot, and a vertex that the press itself adds.
    for (x, y) in [(100.0, 100.0), (0.0, -100.0), (0.0, 0.0), (50.0, 100.0)] {
        let mut rig = square(&[]);
        rig.act("tool.shape");
        rig.execute("entity.rename", json!({"entity": "a", "name": "Renamed"}));
        let before = rig.dump();
        let pointer = rig.grab(rig.flat(x, y), vec2(20.0, 20.0));
        let during = rig.dump();
        assert_ne!(during, before);
        rig.window.chord(Modifiers::COMMAND, Key::Z);
        [Key::Delete, Key::X, Key::S]
            .into_iter()
            .for_each(|key| rig.key(key));
        assert_eq!(rig.dump(), during);
        rig.key(Key::Escape);
        rig.release(pointer + vec2(9.0, 0.0));
        assert_eq!((rig.dump(), rig.steps()), (before, 1));
    }
}

#[test]
fn an_edge_takes_both_ends_along_and_a_split_floor_has_a_handle_on_each_vertex() {
    let mut rig = Rig::new(&[solid(
        "a",
        &[
            [-200.0, 0.0],
            [45.0, 0.0],
            [184.0, 0.0],
            [184.0, 32.0],
            [-200.0, 32.0],
        ],
        "",
    )]);
    rig.select(&["a"]);
    assert!(
        (0..5).all(|index| rig.window.shows(&format!("Move vertex {index}")))
            && !rig.window.shows("Move vertex 5")
    );
    rig.drag_handle("Move edge 0", vec2(5.0, 20.0));
    assert_eq!(
        rig.outline("a")[..3],
        [[-195.0, -20.0], [50.0, -20.0], [184.0, 0.0]]
    );
    rig.hold(Modifiers::SHIFT);
    rig.drag_handle("Move edge 2", vec2(30.0, 17.0));
    assert_eq!(rig.outline("a")[2..4], [[214.0, 0.0], [214.0, 32.0]]);
}

#[test]
fn handles_follow_the_pointer_under_any_parent() {
    let parents = [
        "rotation: (0.0, 0.0, 0.38268343, 0.9238795), scale: (1.5, 1.5, 1.5)",
        "scale: (-1.0, 1.0, 1.0)",
        "translation: (30.0, 0.0, 5.0), rotation: (0.0, 0.0, 0.25881904, 0.9659258), scale: (2.0, -0.5, 1.0)",
        "rotation: (0.0, 1.0, 0.0, 0.0)",
    ];
    for parent in parents {
        let mut rig = Rig::new(&[
            entity("up", None, "", parent),
            solid("a", &SQUARE, r#"parent: "up","#),
            entity("kid", Some("a"), "", "translation: (9.0, 40.0, 0.0)"),
        ]);
        rig.select(&["a"]);
        rig.act("tool.shape");
        let by = Vec3::new(12.0, -7.0, 0.0);
        let gestures = [
            ("Move vertex 1", Modifiers::NONE, [0, 1, 0, 0], 0),
            ("Move edge 2", Modifiers::NONE, [0, 0, 1, 1], 0),
            ("Move pivot", Modifiers::NONE, [1; 4], 1),
            ("Move pivot", Modifiers::SHIFT, [0; 4], 0),
        ];
        for (handle, modifiers, shares, kid_share) in gestures {
            let (dump, before, pivot, kid) = (
                rig.dump(),
                rig.world_outline("a"),
                rig.position("a"),
                rig.position("kid"),
            );
            rig.hold(modifiers);
            rig.drag_handle(handle, vec2(by.x, -by.y));
            for ((now, then), share) in rig.world_outline("a").into_iter().zip(before).zip(shares) {
                assert_near(now, then + by * share as f32, 1e-3);
            }
            assert_near(rig.position("kid"), kid + by * kid_share as f32, 1e-3);
            assert_near(
                rig.position("a"),
                pivot + by * f32::from(handle == "Move pivot"),
                1e-3,
            );
            rig.undo();
            assert_eq!(rig.dump(), dump, "{parent} {handle}");
        }
    }
}

#[test]
fn a_shape_inside_an_instance_is_overridden_and_a_clone_edits_its_source() {
    let prefab = format!(
        r#"Scene(format: 1, entities: {{"root": (), {}}})"#,
        solid("s", &SQUARE, r#"parent: "root","#)
    );
    let mut rig = Rig::with_files(&[], &[("assets/p.scene.ron", &prefab)]);
    for instance in ["i", "j"] {
        let x = if instance == "i" { 0 } else { 900 };
        rig.execute("prefab.instantiate", json!({"prefab": "p.scene.ron", "id": instance, "components": {"Transform": {"translation": [x, 0, 0]}}}));
    }
    rig.act("tool.shape");
    rig.click(rig.flat(40.0, 40.0));
    assert_eq!(rig.selected(), ["i/s"]);
    rig.drag_handle("Move vertex 0", vec2(-10.0, 0.0));
    assert_eq!(
        (rig.outline("i/s")[0], rig.outline("j/s")[0]),
        ([-110.0, -100.0], SQUARE[0])
    );

    rig.act("shape.clone");
    let clone = rig.selected().remove(0);
    rig.drag_handle("Move vertex 3", vec2(0.0, 10.0));
    assert_eq!(
        (rig.outline("i/s")[3], rig.outline(&clone)[3]),
        ([-100.0, 90.0], [-100.0, 90.0])
    );
}

#[test]
fn keys_split_and_delete_what_the_pointer_is_near_down_to_three_vertices() {
    let mut rig = square(&[]);
    let press_at = |rig: &mut Rig, x, y, key| {
        rig.move_to(rig.flat(x, y));
        rig.key(key);
    };
    press_at(&mut rig, 40.0, 106.0, Key::O);
    press_at(&mut rig, 40.0, 106.0, Key::S);
    assert_eq!(rig.outline("a")[2..], [SQUARE[2], [40.0, 100.0], SQUARE[3]]);
    assert_eq!(
        rig.shape("a")
            .edges
            .iter()
            .map(|(edge, data)| (edge.index, data.one_way))
            .collect::<Vec<_>>(),
        [(2, true), (3, true)]
    );
    press_at(&mut rig, 104.0, 104.0, Key::X);
    assert_eq!(
        rig.outline("a"),
        [SQUARE[0], SQUARE[1], [40.0, 100.0], SQUARE[3]]
    );
    press_at(&mut rig, -50.0, -95.0, Key::X);
    let triangle = [[0.0, -100.0], [40.0, 100.0], SQUARE[3]];
    assert_eq!(rig.outline("a"), triangle);
    press_at(&mut rig, 40.0, 100.0, Key::X);
    assert!(rig.says("at least three"));
    assert_eq!((rig.outline("a"), rig.steps()), (triangle.to_vec(), 4));
}

#[test]
fn the_mouse_alone_splits_and_deletes() {
    let mut rig = square(&[]);
    rig.act("tool.shape");
    rig.drag(rig.flat(-60.0, -102.0), vec2(0.0, 30.0));
    assert_eq!((rig.outline("a")[1], rig.steps()), ([-60.0, -130.0], 1));
    (0..2).for_each(|_| rig.click(rig.flat(100.0, 0.0)));
    assert_eq!(rig.outline("a")[3], [100.0, 0.0]);
    (0..2).for_each(|_| rig.click(rig.flat(-60.0, -130.0)));
    assert_eq!(
        rig.outline("a"),
        [SQUARE[0], SQUARE[1], [100.0, 0.0], SQUARE[2], SQUARE[3]]
    );
    for pressed in [true, false] {
        rig.button(rig.flat(-40.0, 100.0), PointerButton::Secondary, pressed);
    }
    rig.window.settle();
    // The strip has a button of the same name, above the menu.
    let items = rig
        .window
        .query_all_by_label("Delete vertex or edge")
        .map(|node| node.rect().center());
    let item = items
        .max_by(|a, b| a.y.total_cmp(&b.y))
        .expect("the menu is open");
    rig.click(item);
    assert_eq!(
        (rig.outline("a")[3..].to_vec(), rig.steps()),
        (vec![[0.0, 100.0]], 4)
    );
}

#[test]
fn selected_vertices_are_moved_turned_scaled_nudged_and_deleted_in_place_of_the_entity() {
    for tool in ["tool.shape", "tool.move"] {
        let mut rig = square(&[]);
        rig.act(tool);
        rig.drag(rig.flat(-150.0, 150.0), vec2(300.0, 90.0));
        rig.act("tool.move");
        rig.drag_handle("Move Y", vec2(9.0, -20.0));
        assert_eq!(
            rig.outline("a"),
            [SQUARE[0], SQUARE[1], [100.0, 120.0], [-100.0, 120.0]]
        );
        rig.act("tool.scale");
        let arm = rig.window.center_of("Scale along X") - rig.flat(0.0, 120.0);
        rig.hold(Modifiers::COMMAND);
        rig.drag_handle("Scale along X", -arm / 2.0);
        assert_eq!(rig.outline("a")[2..], [[50.0, 120.0], [-50.0, 120.0]]);
        rig.act("tool.rotate");
        let arm = rig.window.center_of("Rotate Z") - rig.flat(0.0, 120.0);
        rig.drag_handle("Rotate Z", vec2(arm.y, -arm.x) - arm);
        rig.hold(Modifiers::NONE);
        rig.key(Key::ArrowRight);
        assert_eq!(
            rig.outline("a"),
            [SQUARE[0], SQUARE[1], [1.0, 170.0], [1.0, 70.0]]
        );
        rig.key(Key::Delete);
        assert_eq!(
            (rig.outline("a").len(), rig.position("a"), rig.steps()),
            (3, Vec3::ZERO, 5)
        );
        rig.key(Key::Delete);
        assert_eq!(rig.dump()["entities"], json!([]));
    }
}

#[test]
fn the_inspector_lines_up_vertices_and_sets_edges() {
    let mut rig = square(&[]);
    rig.click_handle("Move vertex 0");
    rig.hold(Modifiers::SHIFT);
    rig.click_handle("Move vertex 1");
    rig.hold(Modifiers::NONE);
    rig.window.enter("Vertex position Y", "-40");
    assert_eq!(
        (rig.outline("a")[..3].to_vec(), rig.steps()),
        (vec![[-100.0, -40.0], [100.0, -40.0], SQUARE[2]], 1)
    );
    rig.window.click("One-way");
    rig.window.click("Edge surface");
    rig.window.write("ice");
    rig.window.press(Key::Enter);
    let edges = rig.shape("a").edges;
    assert_eq!(
        edges
            .iter()
            .map(|(edge, data)| (edge.index, data.one_way, data.surface.as_deref()))
            .collect::<Vec<_>>(),
        [(0, true, Some("ice"))]
    );
    assert!(rig.painted().contains(&"2 vertices, 1 edge".to_owned()));
}

#[test]
fn a_vertex_snaps_to_the_grid_to_angles_and_to_other_shapes() {
    let mut rig = square(&[solid(
        "b",
        &[[171.5, 133.25], [250.0, 130.0], [250.0, 200.0]],
        "",
    )]);
    let aims = [
        (Modifiers::COMMAND, [131.0, 61.0], [128.0, 64.0]),
        (Modifiers::COMMAND, [167.0, 130.0], [171.5, 133.25]),
        (Modifiers::SHIFT, [150.0, 104.0], [150.0, 100.0]),
        (Modifiers::SHIFT, [104.0, 97.0], SQUARE[2]),
        (Modifiers::NONE, [167.0, 130.0], [167.0, 130.0]),
    ];
    for (modifiers, [x, y], expected) in aims {
        rig.hold(modifiers);
        let pointer = rig.grab(
            rig.flat(100.0, 100.0),
            rig.flat(x, y) - rig.flat(100.0, 100.0),
        );
        assert_eq!(rig.outline("a")[2], expected);
        rig.key(Key::Escape);
        rig.release(pointer);
    }
}

#[test]
fn a_crossing_is_marked_and_reported_until_it_is_dragged_apart() {
    let mut rig = Rig::new(&[solid(
        "a",
        &[[0.0, 0.0], [200.0, 200.0], [200.0, 0.0], [0.0, 200.0]],
        "",
    )]);
    rig.select(&["a"]);
    rig.act("tool.shape");
    let is_marked = |rig: &mut Rig| {
        (
            rig.painted().contains(&"Edges cross here".to_owned()),
            rig.cx().problems.warnings(),
        )
    };
    assert_eq!(is_marked(&mut rig), (true, 1));
    rig.drag_handle("Move vertex 1", vec2(-100.0, 280.0));
    rig.window.settle();
    assert_eq!(is_marked(&mut rig), (false, 0));
}

#[test]
fn the_strip_combines_flips_and_centres_shapes() {
    let bar = [[50.0, -20.0], [150.0, -20.0], [150.0, 20.0], [50.0, 20.0]];
    let mut rig = square(&[solid("b", &bar, "")]);
    for (button, area) in [
        ("Unite shapes", 42_000.0),
        ("Subtract from the first selected", 38_000.0),
        ("Intersect shapes", 2000.0),
    ] {
        rig.select(&["a", "b"]);
        rig.window.click(button);
        assert_eq!(
            (rig.shape("a").polygon.area(), rig.selected(), rig.steps()),
            (area, vec!["a".to_owned()], 1)
        );
        rig.undo();
    }
    rig.select(&["b"]);
    rig.window.click("Flip left to right");
    rig.window.click("Centre the pivot");
    assert_eq!(
        (rig.position("b"), rig.outline("b")[0]),
        (Vec3::X * -100.0, [50.0, -20.0])
    );
}

#[test]
fn escape_lets_go_of_the_vertices_before_the_shape() {
    let mut rig = square(&[]);
    rig.click_handle("Move vertex 0");
    assert!(rig.window.shows("Vertex position Y"));
    rig.key(Key::Escape);
    assert!(!rig.window.shows("Vertex position Y") && rig.selected() == ["a"]);
    rig.key(Key::Escape);
    assert!(rig.selected().is_empty());
}

#[test]
fn a_drag_is_checked_once_when_it_ends() {
    let mut rig = square(&[]);
    let (from, across) = (
        rig.screen([-100.0, -100.0, 0.0]),
        rig.screen([200.0, 0.0, 0.0]),
    );
    let checks = rig.cx().problems.revision();
    let to = rig.grab(from, across - from);
    rig.window.run_steps(2);
    assert_eq!(rig.cx().problems.revision(), checks);
    rig.release(to);
    rig.window.settle();
    assert_eq!(rig.cx().problems.revision(), checks + 1);
    assert_eq!(rig.cx().problems.warnings(), 1, "two edges cross");
}
