//! A game with none of Dunlin in it, and the same features of Bevy and avian as the stock player.

use bevy::prelude::*;

fn main() -> AppExit {
    // Both of avian's crates add this plugin, and Bevy refuses a plugin twice.
    let spatial = avian3d::PhysicsPlugins::default()
        .build()
        .disable::<avian3d::prelude::PhysicsInterpolationPlugin>();
    App::new()
        .add_plugins((DefaultPlugins, avian2d::PhysicsPlugins::default(), spatial))
        .run()
}
