//! A Bevy game with its own `App` and window, which loads a level that is made in Dunlin.

use bevy::prelude::*;
use dunlin_player::prelude::*;

fn main() -> AppExit {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "R restarts the level".into(),
            ..default()
        }),
        ..default()
    };
    App::new()
        .add_plugins(dunlin_player::plugins(DefaultPlugins.set(window)))
        .add_systems(Startup, spawn_level)
        .add_systems(Update, (restart, announce_lives))
        .run()
}

#[derive(Component)]
struct Level;

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let scene = assets.load("levels/first.scene.ron");
    commands
        .spawn((Level, DunlinSceneRoot(scene)))
        .observe(find_hero);
}

fn find_hero(ready: On<SceneReady>, levels: Query<&SceneEntities>) {
    let hero = levels
        .get(ready.entity)
        .ok()
        .and_then(|level| level.get("hero"));
    info!("The level is ready; its hero is {hero:?}");
}

fn restart(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    level: Single<Entity, With<Level>>,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        commands.entity(*level).despawn();
        commands.run_system_cached(spawn_level);
    }
}

/// How often the entity may try again.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Lives {
    count: u32,
}

/// Saving the level while the game runs changes the component, and this hears of it.
fn announce_lives(changed: Query<(&Name, &Lives), Changed<Lives>>) {
    for (name, lives) in &changed {
        info!("{name} has {} lives", lives.count);
    }
}
