//! What is derived from a shape while it is edited.

use bevy::prelude::*;
use dunlin_engine::{
    physics::{CollidersWait, avian2d::prelude::*},
    prelude::*,
    shapes::{WorldShapeClone, WorldShapeSolid},
};

use crate::support::*;

#[derive(Resource, Default)]
struct Changes(usize);

fn editing(entities: &str) -> Bench {
    let mut bench = Bench::new(entities, &[]);
    bench
        .app
        .insert_resource(AppMode::Editing)
        .init_resource::<Changes>();
    bench
        .app
        .add_observer(|_: On<ShapeChanged>, mut changes: ResMut<Changes>| changes.0 += 1);
    bench.app.update();
    bench
}

/// Replaces an entity's components and runs one frame. Returns how many shapes that changed.
fn edit(bench: &mut Bench, entity: &str, components: &str) -> usize {
    bench.app.insert_resource(Changes(0));
    bench.put(entity, &format!("(components: {{{components}}})"));
    bench.app.update();
    bench.sync();
    bench.app.world().resource::<Changes>().0
}

#[test]
fn the_mesh_and_the_collider_come_change_and_go_in_the_frame_of_the_edit() {
    let mut bench = editing(r#""a": (components: {"WorldShape": ()})"#);
    let triangle = "outline: [(0, 0), (8, 0), (0, 8)]";
    let steps = [
        (
            r#""WorldShape": (has_collider: true)"#.to_owned(),
            0,
            Some(false),
            true,
        ),
        (
            r#""WorldShape": (has_collider: true, tint: Srgba((red: 1.0)))"#.to_owned(),
            0,
            Some(false),
            true,
        ),
        (
            format!(r#""WorldShape": ({triangle}), "Transform": (translation: (5, 5, 0))"#),
            1,
            None,
            true,
        ),
        (
            format!(r#""WorldShape": ({triangle}), "WorldShapeTrigger": ()"#),
            0,
            Some(true),
            true,
        ),
        (
            format!(r#""WorldShape": ({triangle}, debug_mesh: false), "WorldShapeSolid": ()"#),
            0,
            Some(false),
            false,
        ),
        (
            r#""WorldShape": (outline: [], has_collider: true)"#.to_owned(),
            1,
            None,
            false,
        ),
        (r#""WorldShapeSolid": ()"#.to_owned(), 1, Some(false), true),
        (String::new(), 0, None, false),
    ];
    for (components, changes, sensor, drawn) in steps {
        let before = bench.entity("a").get::<Mesh2d>().cloned();
        assert_eq!(edit(&mut bench, "a", &components), changes, "{components}");
        let entity = bench.entity("a");
        assert_eq!(
            entity
                .contains::<Collider>()
                .then(|| entity.contains::<Sensor>()),
            sensor,
            "{components}"
        );
        assert_eq!(
            [
                entity.contains::<Mesh2d>(),
                entity.contains::<MeshMaterial2d<ColorMaterial>>()
            ],
            [drawn; 2],
            "{components}"
        );
        assert!(
            !drawn || (before.as_ref() == entity.get()) == (changes == 0),
            "{components}"
        );
    }
}

#[test]
fn a_clone_follows_its_source_and_a_cycle_has_no_vertices() {
    let clone = |source: &str| format!(r#""WorldShapeClone": (source: "{source}")"#);
    let mut bench = editing(&format!(
        r#""a": (components: {{"WorldShape": ()}}), "b": (components: {{{}}}), "c": (components: {{{}}})"#,
        clone("a"),
        clone("b")
    ));
    for (components, area) in [
        (
            r#""WorldShape": (outline: [(0, 0), (4, 0), (0, 4)])"#.to_owned(),
            8.0,
        ),
        (clone("c"), 0.0),
        (r#""WorldShape": ()"#.to_owned(), 16384.0),
        (String::new(), 0.0),
    ] {
        edit(&mut bench, "a", &components);
        assert_eq!(bench.get::<ShapeGeometry>("c").polygon().area(), area);
    }
}

#[test]
fn a_clone_keeps_its_outline_and_edges_when_its_source_is_switched_off_or_despawned() {
    for enabled in [false, true] {
        let mut bench = editing(&format!(
            r#""a": (enabled: {enabled}, components: {{"WorldShape": (outline: [(0, 0), (4, 0), (0, 4)]),
                "WorldShapeSolid": (edges: [(index: 1, one_way: true)])}}),
            "b": (components: {{"WorldShapeClone": (source: "a"), "WorldShapeSolid": ()}})"#
        ));
        let source = bench.get::<WorldShapeClone>("b").source;
        if let Some(source) = source.filter(|_| enabled) {
            let world = bench.app.world_mut();
            world.get_mut::<WorldShape>(source).unwrap().outline[1].x = 8.0;
            bench.app.update();
            bench.app.world_mut().despawn(source);
            bench.app.update();
        }
        let area = bench.get::<ShapeGeometry>("b").polygon().area();
        assert_eq!(area, if enabled { 16.0 } else { 8.0 });
        assert!(bench.get::<WorldShapeSolid>("b").edges[0].one_way);
    }
}

#[test]
fn the_checkerboard_keeps_its_size_in_the_world() {
    let bench =
        editing(r#""a": (components: {"WorldShape": (), "Transform": (scale: (2, -4, 1))})"#);
    let material = &bench.get::<MeshMaterial2d<ColorMaterial>>("a").0;
    let material = bench
        .app
        .world()
        .resource::<Assets<ColorMaterial>>()
        .get(material)
        .unwrap();
    assert_eq!(
        material
            .uv_transform
            .transform_vector2(Vec2::new(32.0, 16.0))
            .abs(),
        Vec2::ONE
    );
}

#[test]
fn a_texture_shows_its_own_colours_until_it_is_tinted() {
    let shape = |id, fields| format!(r#""{id}": (components: {{"WorldShape": ({fields})}}),"#);
    let shapes = [
        shape("plain", ""),
        shape("textured", r#"texture: "a.png""#),
        shape("tinted", r##"texture: "a.png", tint: "#f00""##),
    ];
    let mut game = Game::new(&[(MAIN, &scene(&shapes.concat()))]);
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::new(2, 2);
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    game.write("a.png", png.get_ref());
    let root = game.start(MAIN);
    let expected = [
        Color::srgb(0.45, 0.53, 0.62),
        Color::srgb(1.0, 1.0, 1.0),
        Color::srgb(1.0, 0.0, 0.0),
    ];
    game.until(|game| {
        let materials = game.app.world().resource::<Assets<ColorMaterial>>();
        let material = |id| materials.get(&game.get::<MeshMaterial2d<ColorMaterial>>(root, id).0);
        ["plain", "textured", "tinted"].map(|id| material(id).unwrap().color) == expected
    });
}

#[test]
fn nothing_moves_while_editing() {
    let mut bench = editing(
        r#""flat": (components: {"RigidBody2d": (velocity: (5, 0)), "Collider2d": ()}), "deep": (components: {"CharacterController3d": ()}),
        "eye": (components: {"FollowCamera": (offset: (9, 9, 0)), "Transform": ()})"#,
    );
    (0..5).for_each(|_| bench.app.update());
    assert!(
        ["flat", "deep", "eye"]
            .iter()
            .all(|id| *bench.get::<Transform>(id) == Transform::IDENTITY)
    );
    for components in [
        r#""Collider2d": ()"#,
        r#""RigidBody2d": ()"#,
        "",
        r#""RigidBody3d": (), "Collider2d": ()"#,
    ] {
        edit(
            &mut bench,
            "flat",
            &format!(
                r#""Transform": (translation: ({}, 0, 0)), {components}"#,
                components.len()
            ),
        );
    }
}

#[test]
fn a_collider_that_waits_catches_up_with_its_shape() {
    let solid = |side| {
        format!(
            r#""WorldShape": (has_collider: true, outline: [(0, 0), ({side}, 0), (0, {side})])"#
        )
    };
    let mut bench = editing(&format!(r#""a": (components: {{{}}})"#, solid(8)));
    let reach = |bench: &mut Bench| {
        let world = bench.app.world_mut();
        let collider = world.query::<&Collider>().single(world).unwrap();
        collider.shape().compute_local_aabb().maxs.x
    };
    bench.app.insert_resource(CollidersWait);
    assert_eq!(edit(&mut bench, "a", &solid(20)), 1);
    assert_eq!(reach(&mut bench), 8.0);
    bench.app.world_mut().remove_resource::<CollidersWait>();
    bench.app.update();
    assert_eq!(reach(&mut bench), 20.0);
}
