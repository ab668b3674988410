//! The code of docs/components.md, compiled and run.

use bevy::prelude::*;
use dunlin_engine::prelude::*;

use crate::support::{Game, scene};

/// Turns the entity about its own y axis.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Spin {
    /// How fast it turns.
    #[reflect(@Dimension::AngularSpeed)]
    speed: f32,
}

fn spin(time: Res<Time>, mut spinners: Query<(&Spin, &mut Transform)>) {
    for (spin, mut transform) in &mut spinners {
        transform.rotate_y(spin.speed * time.delta_secs());
    }
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[reflect(@FactoryKey::new("7be1c1a4-52d6-4b0f-9a3e-0c8f6d2e4b17").category("Level"))]
struct Gate {
    #[reflect(@ValueRange::new(0.0, 10.0).step(0.1), @Dimension::Time)]
    delay: f32,
    #[reflect(@MultilineText)]
    sign: String,
    #[reflect(@AssetOf(AssetKind::Scene))]
    leads_to: String,
    switch: Option<Entity>,
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[reflect(@Migrations::version(2).degrees_to_radians("facing").remove("team")
    .then(3).widen("post", Wider::List).rename("post", "route").keep_default("pace", "2.0"))]
struct Guard {
    #[reflect(@FormerName("hp"))]
    health: u32,
    facing: f32,
    route: Vec<Vec2>,
    pace: f32,
}

fn open_cellar(mut commands: Commands, assets: Res<AssetServer>) {
    let cellar = DunlinSceneRoot(assets.load("cellar.scene.ron"));
    commands.spawn(cellar).observe(light_the_torch);
}

fn light_the_torch(ready: On<SceneReady>, scenes: Query<&SceneEntities>, mut commands: Commands) {
    let scene = scenes.get(ready.entity).ok();
    if let Some(torch) = scene.and_then(|scene| scene.get("torch")) {
        commands.entity(torch).insert(PointLight::default());
    }
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Gun {
    bullet: Handle<DunlinScene>,
}

fn fire(guns: Query<(&Gun, &Transform), Added<Gun>>, mut commands: Commands) {
    for (gun, muzzle) in &guns {
        commands.spawn((PrefabInstance(gun.bullet.clone()), *muzzle));
    }
}

#[derive(Resource, Default)]
struct Purse(u32);

fn collect(
    chests: Query<(Entity, &PropertyComponents)>,
    mut purse: ResMut<Purse>,
    mut commands: Commands,
) {
    for (chest, components) in &chests {
        if let Some(loot) = components.get("loot") {
            purse.0 += loot.get::<u32>("gold").unwrap_or(0);
            commands.entity(chest).despawn();
        }
    }
}

#[test]
fn every_example_of_the_guide_is_in_this_file() {
    let bare =
        |code: &str| code.replace(|letter: char| letter.is_whitespace() || letter == ',', "");
    let here = bare(include_str!("guide.rs"));
    let guide = include_str!("../../../../docs/components.md").replace('\r', "");
    let examples = guide.split("```rust").skip(1);
    for item in examples.flat_map(|example| example.split("```").next().unwrap().split("\n\n")) {
        assert!(here.contains(&bare(item)), "this is not compiled:\n{item}");
    }
}

#[test]
fn the_examples_do_what_the_guide_says() {
    let cellar = r#"Scene(format: 1, types: {"Guard": (key: "game::Guard")}, entities: {
        "torch": (components: {"Spin": (speed: 60.0), "Gun": (bullet: "bullet.scene.ron"), "Gate": (switch: "chest")}),
        "guard": (components: {"Guard": (hp: 3, facing: 180.0, team: 1, post: (1.0, 2.0))}),
        "chest": (components: {"loot": (gold: 12)}),
    })"#;
    let loot =
        r#"Property(format: 1, name: "loot", manual: true, parameters: {"gold": (type: Int)})"#;
    let mut game = Game::new(&[
        ("cellar.scene.ron", cellar),
        ("bullet.scene.ron", &scene(r#""bullet": ()"#)),
        ("loot.prop.ron", loot),
    ]);
    game.app
        .init_resource::<Purse>()
        .add_systems(Startup, open_cellar)
        .add_systems(Update, (spin, fire, collect));
    game.app.update();

    let [cellar, bullet] = game.heard().ready[..] else {
        panic!("the cellar and a bullet spawn in one frame")
    };
    assert!(
        game.find(bullet, "bullet").is_some()
            && game.find(cellar, "torch").unwrap().contains::<PointLight>()
    );
    assert!(
        game.get::<Transform>(cellar, "torch")
            .rotation
            .abs_diff_eq(Quat::from_rotation_y(1.0), 1e-5)
    );
    assert_eq!(game.app.world().resource::<Purse>().0, 12);
    let guard = game.get::<Guard>(cellar, "guard");
    assert_eq!(
        (guard.health, guard.facing, &guard.route[..], guard.pace),
        (3, std::f32::consts::PI, &[vec2(1.0, 2.0)][..], 2.0)
    );
}
