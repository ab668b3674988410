//! An edit changes in the world what it reaches, and nothing else.

use bevy::{camera::Hdr, prelude::*};
use dunlin_data::{EntityId, resolve::Affected};
use dunlin_engine::{Mirror, dump, prelude::*};

use crate::support::{Bench, MAIN, id, path};

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Follow {
    target: Option<Entity>,
    gap: f32,
}

const PAIR: (&str, &str) = (
    "pair.scene.ron",
    r#""top": (name: "Pair", components: {"Follow": (target: "tail")}), "tail": (parent: "top", components: {"PointLight": (range: 3.0)})"#,
);

/// Counts, from now on, each insertion of a light, a transform or a follower.
fn count_insertions(bench: &mut Bench) -> impl Fn(&Bench) -> usize + use<> {
    #[derive(Resource, Default)]
    struct Count(usize);
    let count =
        |_: On<Insert, (PointLight, Transform, Follow)>, mut count: ResMut<Count>| count.0 += 1;
    bench.app.init_resource::<Count>().add_observer(count);
    |bench| bench.app.world().resource::<Count>().0
}

#[test]
fn a_type_that_the_game_has_under_another_crates_name_is_still_mirrored() {
    let mut bench = Bench::new("", &[]);
    let registry = bench.app.world().resource::<AppTypeRegistry>().clone();
    let own = dunlin_engine::schema::game(&registry.read())
        .write()
        .unwrap();
    let games = own.replace(Follow::type_path(), "game::Follow");
    let games = dunlin_data::schema::SchemaFile::read(games.as_bytes()).unwrap();
    let builtin = dunlin_engine::schema::builtin();
    bench
        .library
        .set_schema(dunlin_data::schema::Schema::new(&builtin, &games));
    let mut gap_after = |text| {
        bench.store(MAIN, "a", text);
        bench.apply();
        bench.entity("a").get::<Follow>().map(|follow| follow.gap)
    };
    assert_eq!(
        gap_after(r#"(components: {"Follow": (gap: 2)})"#),
        Some(2.0)
    );
    assert_eq!(gap_after("()"), None);
}

#[test]
fn one_edit_reinserts_one_component_and_respawns_nothing() {
    let mut bench = Bench::new(
        r#""a": (components: {"Transform": (), "PointLight": ()}), "b": (parent: "a", components: {"Follow": (target: "a")}),
           "i": (prefab: "pair.scene.ron"), "j": (prefab: "pair.scene.ron", overrides: {"tail": (components: {"PointLight": (range: 9.0)})})"#,
        &[PAIR],
    );
    let entities = |bench: &Bench| {
        ["a", "b", "i", "i/tail", "j", "j/tail"].map(|name| bench.entity(name).id())
    };
    let (before, insertions) = (entities(&bench), count_insertions(&mut bench));

    bench.put(
        "a",
        r#"(name: "Lamp", components: {"Transform": (), "PointLight": (range: 1.0)})"#,
    );
    assert_eq!(insertions(&bench), 1);
    bench.store(
        PAIR.0,
        "tail",
        r#"(parent: "top", components: {"PointLight": (range: 4.0)})"#,
    );
    bench.sync();
    assert_eq!(
        insertions(&bench),
        2,
        "the instance that overrides the range is untouched"
    );
    bench.mirror.sync(
        bench.app.world_mut(),
        bench.library.view(&path(MAIN)).unwrap(),
        &Affected::All,
    );
    assert_eq!((insertions(&bench), entities(&bench)), (2, before));
}

#[test]
fn references_resolve_for_each_instance_and_dangle_and_heal() {
    let mut bench = Bench::new(
        r#""i": (prefab: "pair.scene.ron"), "j": (prefab: "pair.scene.ron"),
           "in": (components: {"Follow": (target: "j/tail")}), "alias": (components: {"Follow": (target: "j/top")}),
           "early": (components: {"Follow": (target: "late")})"#,
        &[PAIR],
    );
    let target = |bench: &Bench, name| {
        Some(
            bench
                .app
                .world()
                .get::<Authored>(bench.get::<Follow>(name).target?)
                .unwrap()
                .id()
                .to_string(),
        )
    };
    let targets = |bench: &Bench| {
        ["i", "in", "alias", "early"].map(|name| target(bench, name).unwrap_or_default())
    };
    assert_eq!(targets(&bench), ["i/tail", "j/tail", "j", ""]);
    bench.put("late", "()");
    bench.put(
        "j",
        r#"(prefab: "pair.scene.ron", overrides: {"tail": (enabled: false)})"#,
    );
    assert_eq!(targets(&bench), ["i/tail", "", "j", "late"]);
    bench.put("j", "");
    assert_eq!(targets(&bench), ["i/tail", "", "", "late"]);
    bench.put("j", r#"(prefab: "pair.scene.ron")"#);
    assert_eq!(targets(&bench), ["i/tail", "j/tail", "j", "late"]);
}

#[test]
fn a_removed_component_takes_along_only_what_nothing_else_needs() {
    let mut bench = Bench::new(
        r#""a": (components: {"Camera2d": (), "Bloom": (), "Transform": (translation: (x: 5.0)), "Visibility": Hidden})"#,
        &[],
    );
    assert!(
        matches!(bench.get::<Projection>("a"), Projection::Orthographic(_))
            && bench.entity("a").contains::<Hdr>()
    );
    bench.put("a", r#"(components: {"Camera3d": ()})"#);
    assert!(
        matches!(bench.get::<Projection>("a"), Projection::Perspective(_))
            && !bench.entity("a").contains::<Hdr>()
    );
    assert_eq!(
        (*bench.get::<Transform>("a"), *bench.get::<Visibility>("a")),
        (Transform::IDENTITY, Visibility::Inherited)
    );
    bench.put("a", r#"(components: {"Transform": (scale: (x: 5.0))})"#);
    bench.put("a", "()");
    assert!(!bench.entity("a").contains::<Camera>() && !bench.entity("a").contains::<Projection>());
    assert_eq!(*bench.get::<Transform>("a"), Transform::IDENTITY);
}

#[test]
fn editing_a_camera_keeps_what_bevy_has_worked_out_for_it() {
    let mut bench = Bench::new(r#""a": (components: {"Camera3d": ()})"#, &[]);
    let entity = bench.entity("a").id();
    bench
        .app
        .world_mut()
        .get_mut::<Camera>(entity)
        .unwrap()
        .computed
        .old_viewport_size = Some(uvec2(4, 3));
    bench.put(
        "a",
        r#"(components: {"Camera3d": (), "Camera": (order: 2)})"#,
    );
    assert_eq!(
        bench.get::<Camera>("a").computed.old_viewport_size,
        Some(uvec2(4, 3))
    );
}

#[test]
fn transforms_propagate_through_entities_that_store_none() {
    let mut bench = Bench::new(
        r#""a": (components: {"Transform": (translation: (x: 1.0))}), "b": (parent: "a"), "c": (parent: "b", components: {"Transform": (translation: (y: 2.0))})"#,
        &[],
    );
    bench.app.update();
    assert_eq!(
        bench.get::<GlobalTransform>("c").translation(),
        vec3(1.0, 2.0, 0.0)
    );
}

#[test]
fn a_child_outlives_the_parent_that_it_leaves_and_goes_with_one_that_is_switched_off() {
    let mut bench = Bench::new(
        r#""a": (), "b": (), "c": (parent: "a"), "d": (parent: "c")"#,
        &[],
    );
    let before = bench.entity("d").id();
    bench.store(MAIN, "c", r#"(parent: "b")"#);
    bench.put("a", "");
    assert_eq!(bench.entity("d").id(), before);
    bench.put("b", "(enabled: false)");
    assert!(
        bench.mirror.entity(&id("d")).is_none() && bench.app.world().get_entity(before).is_err()
    );
    bench.put("b", "()");
    assert_eq!(bench.children(Some(&id("c"))), [id("d")]);
}

#[test]
fn many_siblings_keep_their_order() {
    let mut bench = Bench::new("", &[]);
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..120 {
        for _ in 0..if round == 0 { 300 } else { random.usize(1..4) } {
            let text = match random.u8(..8) {
                0 => String::new(),
                1 => "(enabled: false)".into(),
                _ => format!(r#"(order: "a{}")"#, random.u8(1..10)),
            };
            bench.store(MAIN, &format!("e{}", random.u8(..150)), &text);
        }
        bench.apply();
        let expected: Vec<EntityId> = bench
            .view()
            .active()
            .map(|node| node.id().clone())
            .collect();
        assert_eq!(bench.children(None), expected, "round {round}");
    }
}

#[test]
fn a_viewports_mirror_has_no_active_camera_and_leaves_nothing_behind() {
    let mut bench = Bench::new(
        r#""a": (components: {"Camera3d": ()}), "i": (prefab: "pair.scene.ron", parent: "a")"#,
        &[PAIR],
    );
    bench.mirror.despawn(bench.app.world_mut());
    assert_eq!(dump(bench.app.world())["entities"], serde_json::json!([]));
    bench.mirror = Mirror::new(bench.root).without_cameras();
    bench.mirror.sync(
        bench.app.world_mut(),
        bench.library.view(&path(MAIN)).unwrap(),
        &Affected::All,
    );
    assert!(!bench.get::<Camera>("a").is_active);
    bench.store(
        MAIN,
        "a",
        r#"(components: {"Camera3d": (), "Camera": (order: 1)})"#,
    );
    bench.apply();
    assert!(!bench.get::<Camera>("a").is_active);
}

#[test]
fn an_observer_sees_the_entitys_name_parent_and_transform() {
    let mut bench = Bench::new(r#""a": ()"#, &[]);
    bench.app.add_observer(
        |add: On<Add, Follow>,
         mut seen: Query<(&mut Follow, &Transform), (With<Name>, With<ChildOf>)>| {
            let (mut follow, place) = seen.get_mut(add.entity).unwrap();
            follow.gap = place.translation.x;
        },
    );
    bench.store(
        MAIN,
        "b",
        r#"(parent: "a", components: {"Follow": (), "Transform": (translation: (x: 3.0))})"#,
    );
    bench.apply();
    assert_eq!(
        dump(bench.app.world())["entities"][1]["components"]["Follow"]["gap"],
        3.0,
        "the dump reads the live value"
    );
}

#[test]
fn components_that_properties_declare_are_read_by_name_and_type() {
    let loot = r##"Property(format: 1, name: "loot", manual: true, parameters: {"gold": (type: Int, default: 5),
        "glow": (type: Color, default: "#00ff00"), "at": (type: Vec2), "odds": (type: List(Float), default: [0.5]), "icon": (type: Image)})"##;
    let rich = r#"Property(format: 1, name: "rich", manual: true, parent_name: "loot", values: (gold: 300, icon: "a#.png"))"#;
    let mut bench = Bench::new(
        r#""a": (properties: {"loot": "rich"}, components: {"loot": (at: (y: 1.0)), "node_base": (tags: ["chest"])})"#,
        &[("loot.prop.ron", loot), ("rich.prop.ron", rich)],
    );
    let components = bench.get::<PropertyComponents>("a");
    let loot = components.get("loot").unwrap();
    assert_eq!(
        (
            loot.get::<u32>("gold"),
            loot.get::<u8>("gold"),
            loot.get::<String>("gold"),
            loot.get::<u32>("iron")
        ),
        (Some(300), None, None, None)
    );
    assert_eq!(
        (loot.get("glow"), loot.get("at"), loot.get("odds")),
        (
            Some(Color::srgb(0.0, 1.0, 0.0)),
            Some(Vec2::Y),
            Some(vec![0.5f32])
        )
    );
    assert_eq!(
        loot.get::<bevy::asset::AssetPath>("icon")
            .unwrap()
            .path()
            .to_str(),
        Some("a#.png")
    );
    assert!(
        loot.property() == "rich"
            && loot.is_a("loot")
            && components.has_tag("chest")
            && !components.has_tag("loot")
    );
    assert_eq!(
        bench
            .app
            .world()
            .resource::<Properties>()
            .get("loot")
            .unwrap()
            .get("gold"),
        Some(5)
    );
    bench.put("a", "()");
    assert!(!bench.entity("a").contains::<PropertyComponents>());
}
