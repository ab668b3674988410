//! Scenes as assets: loading, spawning, reloading and despawning.

use std::time::Duration;

use bevy::prelude::*;
use dunlin_engine::{Authored, prelude::*};

use crate::support::{Bench, Game, MAIN, scene};

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Spawner {
    prefab: Handle<DunlinScene>,
}

const LAMP: &str = r#""lamp": (name: "Lamp", components: {"Transform": (scale: (x: 2.0)), "Spawner": ()}),
    "bulb": (parent: "lamp", properties: {"PointLight": "00000000000000000000000000000000000000aa"}),
    "shade": (parent: "lamp", components: {"Shape3d": ()})"#;
const LEVEL: &str = r#""a": (prefab: "Props/LAMP.Scene.RON", overrides: {"shade": (components: {"Transform": (translation: (y: 1.0))})}),
    "b": (components: {"Transform": (), "Spawner": (prefab: "Props/LAMP.Scene.RON")})"#;
const PREFAB: &str = "Props/LAMP.Scene.RON";
const PROPERTY: &str = "deep/down/dim.PROP.ron";

fn dim(range: u8) -> String {
    let parent = dunlin_data::Guid::of_name("bevy.PointLight");
    format!(
        r#"Property(format: 1, name: "dim", guid: "{:040x}", parent: "{parent}", values: (range: {range}))"#,
        0xaa
    )
}

fn level(watch: bool) -> Game {
    Game::watching(
        &[
            (MAIN, &scene(LEVEL)),
            (PREFAB, &scene(LAMP)),
            (PROPERTY, &dim(2)),
        ],
        watch,
    )
}

#[test]
fn a_scene_spawns_in_the_first_frame_as_the_editor_resolves_it() {
    let mut game = level(false);
    let scene = DunlinSceneRoot(game.load(MAIN));
    let root = game.app.world_mut().spawn(scene).id();
    game.app.update();
    assert_eq!(game.heard().ready, [root]);
    assert_eq!(
        game.app.world().resource::<Time>().delta(),
        Duration::from_secs_f64(1.0 / 60.0)
    );
    assert_eq!(game.get::<PointLight>(root, "a/bulb").range, 2.0);
    let editor = Bench::new(LEVEL, &[(PREFAB, LAMP), ("dim.prop.ron", &dim(2))])
        .view()
        .dump();
    assert_eq!(game.dump(), editor);
    game.settle();
    assert_eq!(game.dump(), editor);
}

#[test]
fn a_scene_goes_with_its_root_and_with_its_component() {
    let mut game = level(false);
    let root = game.start(MAIN);
    let other = DunlinSceneRoot(game.load(PREFAB));
    game.app.world_mut().entity_mut(root).insert(other);
    game.settle();
    assert!(game.find(root, "bulb").is_some() && game.all::<Authored>().len() == 3);
    game.app
        .world_mut()
        .entity_mut(root)
        .remove::<DunlinSceneRoot>();
    assert!(game.all::<Authored>().is_empty() && game.all::<SceneEntities>().is_empty());

    let root = game.start(MAIN);
    assert_eq!(game.all::<Authored>().len(), 4);
    game.app.world_mut().despawn(root);
    game.until(|game| {
        game.app
            .world()
            .resource::<Assets<DunlinScene>>()
            .is_empty()
    });
    assert!(game.all::<Authored>().is_empty());
    game.start(MAIN);
    assert_eq!(game.all::<Authored>().len(), 4);
}

#[test]
fn gameplay_spawns_a_prefab_that_a_component_refers_to() {
    let mut game = level(false);
    let root = game.start(MAIN);
    let prefab = PrefabInstance(game.get::<Spawner>(root, "b").prefab.clone());
    let plain = game.app.world_mut().spawn(prefab.clone()).id();
    let placed = game
        .app
        .world_mut()
        .spawn((prefab, Transform::from_xyz(9.0, 0.0, 0.0)))
        .id();
    game.app.update();
    assert_eq!(game.heard().ready, [root, plain, placed]);
    assert_eq!(game.find(placed, "lamp").unwrap().id(), placed);
    assert_eq!(game.get::<Transform>(plain, "lamp").scale.x, 2.0);
    assert_eq!(
        game.get::<GlobalTransform>(placed, "bulb").translation().x,
        9.0
    );
    let dump = game.dump();
    assert_eq!(
        (&dump["entities"][0]["id"], &dump["entities"][0]["parent"]),
        (&"LAMP-1/bulb".into(), &"LAMP-1/lamp".into())
    );
    game.app.world_mut().despawn(placed);
    assert_eq!(game.all::<Authored>().len(), 7);
}

#[test]
fn a_reload_changes_what_was_edited_and_keeps_what_the_game_has_done() {
    let mut game = level(false);
    let root = game.start(MAIN);
    let [b, shade, bulb] = ["b", "a/shade", "a/bulb"].map(|id| game.find(root, id).unwrap().id());
    game.app
        .world_mut()
        .get_mut::<Transform>(b)
        .unwrap()
        .translation
        .x = 5.0;
    game.app.world_mut().despawn(shade);

    game.rewrite(PROPERTY, dim(8));
    game.until(|game| game.get::<PointLight>(root, "a/bulb").range == 8.0);
    game.rewrite(PREFAB, scene(&LAMP.replace("x: 2.0", "x: 3.0")));
    game.until(|game| game.get::<Transform>(root, "a").scale.x == 3.0);
    game.rewrite(MAIN, "Scene(");
    game.until(|game| !game.heard().problems.is_empty());
    game.write(
        "new.prop.ron",
        r#"Property(format: 1, name: "new", manual: true, parameters: {"n": (type: Int)})"#,
    );
    game.rewrite(
        MAIN,
        scene(&format!(r#"{LEVEL}, "c": (components: {{"new": ()}})"#)),
    );
    game.until(|game| {
        game.find(root, "c")
            .is_some_and(|c| c.contains::<PropertyComponents>())
    });

    assert_eq!(game.get::<Transform>(root, "b").translation.x, 5.0);
    assert!(
        game.find(root, "a/shade").is_none() && game.find(root, "a/bulb").unwrap().id() == bulb
    );
    assert_eq!(game.heard().ready, [root]);
}

#[test]
fn bevys_file_watcher_reloads_a_scene() {
    let mut game = level(true);
    let root = game.start(MAIN);
    game.write(MAIN, scene(r#""z": ()"#));
    game.until(|game| game.find(root, "z").is_some() && game.all::<Authored>().len() == 1);
}

#[test]
fn the_rest_of_a_broken_scene_spawns_and_a_missing_prefab_heals() {
    let broken = r#""gone": (prefab: "gone.scene.ron"), "loop": (prefab: "loop.scene.ron"),
        "odd": (parent: "nobody", properties: {"Transform": "no such"}, components: {"Door": (open: true), "PointLight": (range: "far", radius: 2.0)})"#;
    let cycle = scene(r#""top": (), "again": (parent: "top", prefab: "main.scene.ron")"#);
    let mut game = Game::new(&[
        (MAIN, &scene(broken)),
        ("loop.scene.ron", &cycle),
        ("bad.prop.ron", "<<<"),
    ]);
    let root = game.start(MAIN);
    assert_eq!(game.get::<PointLight>(root, "odd").radius, 2.0);
    assert!(game.find(root, "gone").is_some() && game.find(root, "loop").is_some());
    game.rewrite("gone.scene.ron", scene(LAMP));
    game.until(|game| game.find(root, "gone/bulb").is_some());
}

#[test]
fn a_scene_that_cannot_be_read_says_why_and_spawns_once_it_is_mended() {
    let mut game = Game::new(&[
        (MAIN, "Scene(\n  format: ]"),
        ("two.scene.ron", &scene(r#""a": (), "b": ()"#)),
    ]);
    let root = game.start(MAIN);
    game.start("absent.scene.ron");
    let not_a_prefab = PrefabInstance(game.load("two.scene.ron"));
    game.app.world_mut().spawn(not_a_prefab);
    game.settle();
    let [syntax, absent, two] = &game.heard().failed[..] else {
        panic!("{:?}", game.heard().failed)
    };
    assert!(syntax.starts_with("assets/main.scene.ron:2:"), "{syntax}");
    assert_eq!(absent, "assets/absent.scene.ron: there is no such file");
    assert!(two.contains("not a prefab"), "{two}");
    game.rewrite(MAIN, scene(r#""a": ()"#));
    game.until(|game| game.heard().ready == [root]);
    assert_eq!(game.heard().failed.len(), 3);
}
