//! An exported scene spawns as the project's text does.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use dunlin_data::{
    SceneFile, pack,
    resolve::Library,
    schema::{Schema, SchemaFile},
};
use dunlin_engine::{SpawnBudget, prelude::*, schema};

use crate::support::{Bench, Game, MAIN, path, scene};

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Patrol {
    friend: Option<Entity>,
    speed: f32,
    stops: Vec<u8>,
    cell: IVec2,
    lives: u8,
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Weight(f64, bool);

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default, @Migrations::version(2).rename("cm", "metres").scale("metres", 0.01))]
struct Rope {
    metres: f32,
}

const GUARD: (&str, &str) = (
    "guard.scene.ron",
    r#""guard": (name: "Guard", components: {"Patrol": (friend: "dog", stops: [1, 2]), "Transform": (scale: (x: 2.0))}),
       "dog": (parent: "guard", components: {"Weight": (3.5, true), "Transform": (translation: (y: 1.0))})"#,
);
const PROPERTIES: [(&str, &str); 2] = [
    (
        "loot.prop.ron",
        r#"Property(format: 1, name: "loot", manual: true, parameters: {"gold": (type: Int, default: 5)})"#,
    ),
    (
        "rich.prop.ron",
        r#"Property(format: 1, name: "rich", manual: true, parent_name: "loot", values: (gold: 50))"#,
    ),
];
const LEVEL: &str = r#"
    "a": (prefab: "guard.scene.ron", components: {"Patrol": (speed: 1.5, lives: 3)}),
    "b": (prefab: "guard.scene.ron", components: {"Patrol": (speed: 2.5, lives: 4)}, overrides: {"dog": (components: {"Weight": (9.0, true)})}),
    "c": (components: {"Patrol": (friend: "b/guard", cell: (1, 2), speed: 7.0)}),
    "d": (components: {"Patrol": (friend: "off")}), "off": (enabled: false), "under": (parent: "off"),
    "eye": (components: {"Camera2d": (), "Camera": (order: 2), "ClearColor": (Srgba((red: 0.5, green: 0.0, blue: 0.0, alpha: 1.0)))}),
    "chest": (parent: "a/dog", properties: {"loot": "rich"}, components: {"Visibility": Hidden}),
    "panel": (order: "b", components: {"Node": ()}), "label": (order: "a", components: {"Text": ("Hi")}),
    "gate": (components: {"Not": ()}),
    "next": (components: {"Not": ()}, connections: {"Not.input": (entity: "gate", output: "Not.output")})"#;

fn bench() -> Bench {
    Bench::new(LEVEL, &[GUARD, PROPERTIES[0], PROPERTIES[1]])
}

fn exported() -> Game {
    let game = Game::new(&PROPERTIES);
    let library = bench().library;
    for file in [MAIN, GUARD.0] {
        game.write(file, pack::cook(library.view(&path(file)).unwrap()));
    }
    game
}

/// The name of every component of each entity, those that Bevy and the engine add included.
fn components(game: &Game, root: Entity) -> BTreeMap<String, BTreeSet<String>> {
    let world = game.app.world();
    let names = |(id, entity): (&str, Entity)| {
        let all = world.inspect_entity(entity).unwrap();
        (id.into(), all.map(|info| info.name().to_string()).collect())
    };
    (world.get::<SceneEntities>(root).unwrap().iter().map(names)).collect()
}

#[test]
fn a_cooked_scene_gives_the_world_that_its_text_gives() {
    let (mut cooked, mut text) = (exported(), Game::new(&PROPERTIES));
    text.write(MAIN, scene(LEVEL));
    text.write(GUARD.0, scene(GUARD.1));
    let (root, text_root) = (cooked.start(MAIN), text.start(MAIN));
    assert_eq!(cooked.dump(), text.dump());
    assert_eq!(components(&cooked, root), components(&text, text_root));

    let entity = |id| cooked.find(root, id).map(|entity| entity.id());
    let friends = ["a", "b", "c", "d"].map(|id| cooked.get::<Patrol>(root, id).friend);
    assert_eq!(friends, ["a/dog", "b/dog", "b", "off"].map(entity));
    assert_eq!((entity("off"), entity("under")), (None, None));
    assert_eq!(*cooked.get::<Weight>(root, "b/dog"), Weight(9.0, true));
    let loot = cooked.get::<PropertyComponents>(root, "chest");
    assert_eq!(loot.get("rich").unwrap().get("gold"), Some(50));
    let clear = cooked.app.world().resource::<ClearColor>();
    assert_eq!(clear.0, Color::srgb(0.5, 0.0, 0.0));
}

#[test]
fn a_cooked_prefab_keeps_what_its_root_came_with_and_goes_with_it() {
    let mut game = exported();
    let prefab = PrefabInstance(game.load(GUARD.0));
    let plain = game.app.world_mut().spawn(prefab.clone()).id();
    let placed = (prefab, Transform::from_xyz(9.0, 0.0, 0.0));
    let placed = game.app.world_mut().spawn(placed).id();
    let level = PrefabInstance(game.load(MAIN));
    game.app.world_mut().spawn(level);
    game.settle();
    assert_eq!(game.heard().ready, [plain, placed]);
    assert!(game.heard().failed[0].contains("not a prefab"));
    assert_eq!(game.get::<Transform>(plain, "guard").scale.x, 2.0);
    let dog = game.get::<GlobalTransform>(placed, "dog");
    assert_eq!(dog.translation(), vec3(9.0, 1.0, 0.0));
    let dog = game.find(placed, "dog").unwrap().id();
    assert_eq!(game.get::<Patrol>(placed, "guard").friend, Some(dog));

    let mut root = game.app.world_mut().entity_mut(placed);
    root.remove::<PrefabInstance>();
    assert!(game.app.world().get_entity(placed).is_ok());
    assert!(game.app.world().get_entity(dog).is_err());
}

#[test]
fn a_budget_spreads_a_cooked_scene_and_what_an_observer_despawns_stays_gone() {
    let mut game = exported();
    game.app.add_observer(
        |added: On<Add, Weight>, weights: Query<&Weight>, mut commands: Commands| {
            if weights.get(added.entity).unwrap().0 < 5.0 {
                commands.entity(added.entity).despawn();
            }
        },
    );
    let root = (DunlinSceneRoot(game.load(MAIN)), SpawnBudget(4));
    let root = game.app.world_mut().spawn(root).id();
    game.app.update();
    assert_eq!(game.all::<Authored>().len(), 2, "a and b");
    game.settle();
    let alive = ["a", "a/dog", "chest", "b/dog"].map(|id| game.find(root, id).is_some());
    assert_eq!(alive, [true, false, false, true]);
}

#[test]
fn a_player_with_a_later_version_of_a_type_migrates_the_cooked_values() {
    let registry = AppTypeRegistry::default();
    registry.write().register::<Rope>();
    let now = schema::game(&registry.read()).write().unwrap();
    let mut old = SchemaFile::read(now.replace("metres", "cm").as_bytes()).unwrap();
    (old.components[0].version, old.components[0].migrations) = (1, Vec::new());
    let mut library = Library::new(Schema::new(&schema::builtin(), &old));
    let text = scene(r#""a": (components: {"Rope": (cm: 250.0)})"#);
    let stored = SceneFile::read(text.into()).unwrap().0;
    library.set_scene(&path(MAIN), Some(stored.into()));

    let mut game = Game::new(&[]);
    game.write(MAIN, pack::cook(library.view(&path(MAIN)).unwrap()));
    let root = game.start(MAIN);
    assert_eq!(*game.get::<Rope>(root, "a"), Rope { metres: 2.5 });
}

#[test]
fn entities_that_differ_only_in_numbers_share_what_is_built_for_them() {
    let entity = |at| {
        format!(
            r#""e{at}": (components: {{"Sprite": (image: "a.png", flip_x: true), "Transform": (translation: (x: {at}.5))}}),"#
        )
    };
    let parts = |count: usize| {
        let bench = Bench::new(&(0..count).map(entity).collect::<String>(), &[]);
        let cooked = pack::CookedScene::read(pack::cook(bench.view())).unwrap();
        let mut records = cooked.records();
        let last = records.get(count - 1).unwrap();
        last.components().map(|(part, ..)| part).collect::<Vec<_>>()
    };
    assert_eq!(parts(200), parts(1));
}
