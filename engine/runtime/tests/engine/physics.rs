//! Bodies, surfaces, layers and triggers in a headless game.

use bevy::{ecs::system::SystemParam, prelude::*};
use dunlin_engine::{
    physics::{TriggerVolume, add_collision_hooks_2d, avian2d::prelude::*},
    prelude::*,
    shapes::WorldShapeTrigger,
};

use crate::support::*;

/// A running scene.
pub struct Level {
    pub game: Game,
    root: Entity,
}

impl Level {
    pub fn new(entities: &[String]) -> Self {
        let surface = |name, values| {
            format!(
                r#"Property(format: 1, name: "{name}", manual: true, parent_name: "surface_base", values: ({values}))"#
            )
        };
        let (ice, bounce) = (
            surface("ice", "friction: 0.02"),
            surface("bounce", "restitution: 0.9"),
        );
        let mut game = Game::new(&[
            (MAIN, &scene(&entities.join(","))),
            ("ice.prop.ron", &ice),
            ("bounce.prop.ron", &bounce),
        ]);
        let root = game.start(MAIN);
        Self { game, root }
    }

    pub fn at(&self, id: &str) -> Vec3 {
        self.get::<GlobalTransform>(id).translation()
    }

    pub fn get<C: Component>(&self, id: &str) -> &C {
        self.game.get(self.root, id)
    }

    pub fn entity(&mut self, id: &str) -> EntityWorldMut<'_> {
        let entity = self.game.find(self.root, id).unwrap().id();
        self.game.app.world_mut().entity_mut(entity)
    }

    /// Runs some frames, and returns where an entity was after each.
    pub fn run(&mut self, frames: usize, id: &str) -> Vec<Vec3> {
        let step = |_| {
            self.game.app.update();
            self.at(id)
        };
        (0..frames).map(step).collect()
    }
}

pub fn thing(id: &str, [x, y]: [f32; 2], components: &str) -> String {
    format!(r#""{id}": (components: {{"Transform": (translation: ({x}, {y}, 0)), {components}}})"#)
}

/// A solid whose top, which is edge 2, lies at `top`.
pub fn slab(id: &str, [left, right, top]: [f32; 3], edges: &str) -> String {
    let outline = format!("[({left}, -20), ({right}, -20), ({right}, 0), ({left}, 0)]");
    thing(
        id,
        [0.0, top],
        &format!(r#""WorldShape": (outline: {outline}), "WorldShapeSolid": (edges: [{edges}])"#),
    )
}

/// A box of side 20.
fn block(id: &str, at: [f32; 2], [x, y]: [f32; 2], rest: &str) -> String {
    thing(
        id,
        at,
        &format!(
            r#""RigidBody2d": (velocity: ({x}, {y})), "Collider2d": (shape: Rectangle(size: (20, 20))), {rest}"#
        ),
    )
}

pub fn highest(way: &[Vec3]) -> f32 {
    way.iter().map(|at| at.y).fold(f32::MIN, f32::max)
}

#[track_caller]
pub fn near(found: f32, expected: f32, slack: f32) {
    assert!(
        (found - expected).abs() <= slack,
        "{found} is not {expected}"
    );
}

#[test]
fn a_body_rests_on_solid_ground_and_falls_through_a_plain_shape() {
    let mut level = Level::new(&[
        slab("ground", [-99.0, 99.0, 0.0], ""),
        thing("cloud", [0.0, 100.0], r#""WorldShape": ()"#),
        block("box", [0.0, 200.0], [0.0; 2], ""),
    ]);
    level.run(70, "box");
    near(level.at("box").y, 10.0, 0.5);
}

#[test]
fn a_change_of_gravity_turns_a_fall() {
    let mut level = Level::new(&[block("box", [0.0; 2], [0.0; 2], "")]);
    level
        .game
        .app
        .insert_resource(dunlin_engine::physics::Gravity2d {
            acceleration: Vec2::X * 100.0,
        });
    near(level.run(60, "box")[59].x, 50.0, 2.0);
}

#[test]
fn a_body_passes_a_one_way_edge_from_below_and_lands_on_it() {
    for (edges, peak, rest) in [
        ("(index: 2, one_way: true)", 193.0, 110.0),
        ("", 70.0, 10.0),
    ] {
        let mut level = Level::new(&[
            slab("ground", [-99.0, 99.0, 0.0], ""),
            slab("ledge", [-50.0, 50.0, 100.0], edges),
            block("box", [0.0, 10.0], [0.0, 600.0], ""),
        ]);
        near(highest(&level.run(100, "box")), peak, 4.0);
        near(level.at("box").y, rest, 0.5);
    }
}

#[test]
fn a_body_slides_further_on_ice_and_bounces_on_rubber() {
    let icy = r#""WorldShape": (outline: [(-50, -20), (900, -20), (900, 0), (-50, 0)], has_collider: true), "CollisionSettings": (surface: "ice")"#;
    let mut level = Level::new(&[
        slab("plain", [-50.0, 900.0, 0.0], ""),
        block("a", [0.0, 10.0], [200.0, 0.0], ""),
        slab(
            "edge",
            [-50.0, 900.0, 200.0],
            r#"(index: 2, surface: "ice")"#,
        ),
        block("b", [0.0, 210.0], [200.0, 0.0], ""),
        thing("whole", [0.0, 400.0], icy),
        block("c", [0.0, 410.0], [200.0, 0.0], ""),
        slab(
            "rubber",
            [-50.0, 50.0, 600.0],
            r#"(index: 2, surface: "bounce")"#,
        ),
        block("d", [0.0, 710.0], [0.0; 2], ""),
    ]);
    near(highest(&level.run(90, "d")[35..]), 691.0, 15.0);
    near(level.at("a").x, 41.0, 5.0);
    near(level.at("b").x, 190.0, 12.0);
    near(level.at("c").x, level.at("b").x, 1.0);
}

#[test]
fn a_box_slides_over_split_edges_and_seams_without_catching() {
    let split = "[(-50, 0), (100, 0), (500, 0), (500, -60), (-50, -60)]";
    let arches = "[(-50, 0), (100, 0.01), (200, 0), (300, 0.01), (500, 0), (500, -60), (300, -9), (200, -60), (100, -9), (-50, -60)]";
    for outline in [split, arches] {
        let floor = format!(
            r#""WorldShape": (outline: {outline}), "WorldShapeSolid": (), "CollisionSettings": (surface: "ice")"#
        );
        let mut level = Level::new(&[
            thing("floor", [0.0; 2], &floor),
            block("box", [0.0, 10.0], [400.0, 0.0], ""),
        ]);
        assert!(
            highest(&level.run(60, "box")) < 11.0 && level.at("box").x > 340.0,
            "{}",
            level.at("box")
        );
    }
}

#[test]
fn a_box_slides_from_one_floor_onto_the_next_and_stops_at_a_step() {
    let ice = r#"(index: 2, surface: "ice")"#;
    let mut level = Level::new(&[
        slab("first", [-50.0, 100.0, 0.0], ice),
        slab("second", [100.0, 250.0, 0.0], ice),
        slab("step", [250.0, 400.0, 15.0], ice),
        block("box", [0.0, 10.0], [400.0, 0.0], ""),
    ]);
    let way = level.run(90, "box");
    assert!(highest(&way[..33]) < 10.5 && way[32].x > 200.0, "{way:?}");
    assert!(way[89].x < 241.0, "{way:?}");
}

#[derive(Resource, Default)]
struct Crossings(Vec<&'static str>);

#[test]
fn a_trigger_fires_once_for_a_body_of_two_colliders_and_never_for_the_ground() {
    let mut level = Level::new(&[
        slab("ground", [-99.0, 99.0, 0.0], ""),
        thing("zone", [0.0, 0.0], r#""WorldShapeTrigger": ()"#),
        thing("gate", [0.0, 150.0], r#""Collider2d": (shape: Circle(radius: 20)), "TriggerVolume": ()"#),
        block("box", [0.0, 250.0], [0.0; 2], ""),
        r#""arm": (parent: "box", components: {"Collider2d": (shape: Circle(radius: 5), offset: (0, 12))})"#.into(),
    ]);
    level.game.app.init_resource::<Crossings>();
    level
        .entity("zone")
        .observe(|_: On<TriggerEntered>, mut heard: ResMut<Crossings>| heard.0.push("entered"))
        .observe(|_: On<TriggerLeft>, mut heard: ResMut<Crossings>| heard.0.push("left"));
    // Long enough for the body to fall asleep inside.
    level.run(150, "box");
    near(level.at("box").y, 10.0, 0.5);
    assert_eq!(
        *level.get::<WorldShapeTrigger>("zone"),
        WorldShapeTrigger {
            occupied: true,
            entries: 1
        }
    );
    assert_eq!(
        *level.get::<TriggerVolume>("gate"),
        TriggerVolume {
            occupied: false,
            entries: 1
        }
    );
    level.entity("box").despawn();
    level.run(2, "zone");
    assert_eq!(
        level.game.app.world().resource::<Crossings>().0,
        ["entered", "left"]
    );
    assert!(!level.get::<WorldShapeTrigger>("zone").occupied);
}

#[test]
fn a_mirrored_or_sheared_trigger_holds_what_is_drawn_and_keeps_its_transform() {
    let triangle =
        r#""WorldShape": (outline: [(0, 0), (400, 0), (0, 400)]), "WorldShapeTrigger": ()"#;
    let eighth = "rotation: (0, 0, 0.38268343, 0.9238795)";
    for (parent, own) in [
        ("", "scale: (-1, 1, 1)"),
        ("", "scale: (1, -1, 1)"),
        ("scale: (-1, 1, 1)", eighth),
        ("scale: (3, 1, 1)", eighth),
    ] {
        let mut level = Level::new(&[format!(
            r#""up": (components: {{"Transform": ({parent})}}), "zone": (parent: "up", components: {{"Transform": ({own}), {triangle}}})"#
        )]);
        let before = *level.get::<Transform>("zone");
        level.run(3, "zone");
        let (place, collider) = (
            level.get::<GlobalTransform>("zone"),
            level.get::<Collider>("zone"),
        );
        for (point, inside) in [
            ([100.0, 100.0], true),
            ([380.0, 10.0], true),
            ([10.0, 380.0], true),
            ([-10.0, 100.0], false),
            ([210.0, 210.0], false),
        ] {
            let point = place
                .transform_point(Vec2::from(point).extend(0.0))
                .truncate();
            assert_eq!(
                collider.contains_point(
                    *level.get::<Position>("zone"),
                    *level.get::<Rotation>("zone"),
                    point
                ),
                inside,
                "{parent} {own} {point}"
            );
        }
        assert_eq!(*level.get::<Transform>("zone"), before);
    }
}

#[test]
fn things_meet_only_if_each_accepts_the_layers_of_the_other() {
    let mut level = Level::new(&[
        slab("ground", [-99.0, 99.0, 0.0], ""),
        block("ghost", [-50.0, 20.0], [0.0; 2], r#""CollisionSettings": (mask: ["spirit"])"#),
        block("crate", [50.0, 20.0], [0.0; 2], r#""CollisionSettings": (layers: ["wood"], mask: ["spirit", "default"])"#),
        r#""flipped": (components: {"Transform": (translation: (0, 20, 0), scale: (1, -1, 1)), "RigidBody2d": (), "Collider2d": (shape: Circle(radius: 5), offset: (0, 5))})"#.into(),
    ]);
    level.run(41, "ghost");
    assert!(level.at("ghost").y < -100.0);
    near(level.at("crate").y, 10.0, 0.5);
    near(level.at("flipped").y, 10.0, 0.5);
}

#[derive(SystemParam)]
struct Ghosts<'w, 's>(Query<'w, 's, &'static Authored>);

impl CollisionHooks for Ghosts<'_, '_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        self.0
            .iter_many([pair.collider1, pair.collider2])
            .all(|entity| entity.id().as_str() != "ghost")
    }
}

#[test]
fn a_games_hooks_run_beside_one_way_edges() {
    let entities = [
        slab("ledge", [-99.0, 99.0, 50.0], "(index: 2, one_way: true)"),
        block("box", [50.0, 0.0], [0.0, 450.0], ""),
        block("ghost", [-50.0, 70.0], [0.0; 2], ""),
    ];
    let mut app = unfinished(default(), DunlinPlugin::default());
    add_collision_hooks_2d::<Ghosts>(&mut app);
    app.finish();
    let mut bench = Bench::new(&entities.join(","), &[]);
    let mut mirror = dunlin_engine::Mirror::new(
        app.world_mut()
            .spawn((Transform::default(), Visibility::default()))
            .id(),
    );
    mirror.sync(
        app.world_mut(),
        bench.view(),
        &dunlin_data::resolve::Affected::All,
    );
    (bench.app, bench.mirror) = (app, mirror);
    (0..70).for_each(|_| bench.app.update());
    near(bench.get::<Transform>("box").translation.y, 60.0, 0.5);
    assert!(bench.get::<Transform>("ghost").translation.y < 0.0);
}

#[test]
fn bodies_rest_on_simple_colliders_and_on_meshes_in_3d() {
    let floors = [
        r#""Collider3d": (shape: Cuboid(size: (4, 1, 4)))"#,
        r#""Shape3d": (shape: Cuboid(size: (4, 1, 4))), "Collider3d": (shape: Mesh)"#,
        r#""Shape3d": (shape: Cuboid(size: (4, 1, 4))), "Collider3d": (shape: ConvexHull)"#,
    ];
    let entities = floors.iter().zip([0.0, 9.0, 18.0]).flat_map(|(floor, x)| {
        [
            thing(&format!("floor{x}"), [x, 0.0], floor),
            thing(
                &format!("ball{x}"),
                [x, 2.0],
                r#""RigidBody3d": (), "Collider3d": (shape: Sphere(radius: 0.25))"#,
            ),
        ]
    });
    let mut level = Level::new(&entities.collect::<Vec<_>>());
    level.run(60, "ball0");
    for ball in ["ball0", "ball9", "ball18"] {
        near(level.at(ball).y, 0.75, 0.02);
    }
}

#[test]
fn a_body_rests_on_a_model_and_has_the_surface_of_its_mesh() {
    // One triangle in the plane y = 0: (-9, 0, 9), (9, 0, 9), (0, 0, -9).
    let corners = [-9.0_f32, 0.0, 9.0, 9.0, 0.0, 9.0, 0.0, 0.0, -9.0];
    let model = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "name": "rink", "translation": [0, 1, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "rink.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, 0, -9], "max": [9, 0, 9]}]}"#;
    let mut level = Level::new(&[]);
    level
        .game
        .write("rink.bin", corners.map(f32::to_le_bytes).concat());
    level.game.write("rink.gltf", model);
    let floor = thing(
        "floor",
        [0.0; 2],
        r#""Model": (path: "rink.gltf", surfaces: {"rink": "ice"}), "Collider3d": (shape: Mesh)"#,
    );
    let puck = thing(
        "puck",
        [0.0, 1.5],
        r#""RigidBody3d": (velocity: (2, 0, 0)), "Collider3d": ()"#,
    );
    level
        .game
        .write("rink.scene.ron", scene(&format!("{floor}, {puck}")));
    level.root = level.game.start("rink.scene.ron");
    level.run(60, "puck");
    near(level.at("puck").y, 1.5, 0.02);
    near(level.at("puck").x, 1.5, 0.15);
}

#[test]
fn sizes_and_speeds_that_are_not_numbers_do_not_stop_the_game() {
    let mut level = Level::new(&[
        slab("ground", [-99.0, 99.0, 0.0], ""),
        block("box", [0.0, 20.0], [0.0; 2], ""),
        thing("a", [500.0, 0.0], r#""RigidBody2d": (mass: 0, velocity: (NaN, inf)), "Collider2d": (shape: Capsule(radius: -1, height: NaN), offset: (inf, 0))"#),
        thing("b", [900.0, 0.0], r#""WorldShape": (outline: [(0, 0), (3e38, NaN), (3e38, 0), (0, 3e38)]), "WorldShapeSolid": (edges: [(hole: 7, index: 99)])"#),
        r#""c": (components: {"Transform": (translation: (0, -500, 0), scale: (0, 0, 0)), "WorldShapeSolid": (), "Collider3d": (shape: ConvexHull), "Shape3d": (shape: Plane())})"#.into(),
    ]);
    level.run(30, "box");
    near(level.at("box").y, 10.0, 0.5);
}
