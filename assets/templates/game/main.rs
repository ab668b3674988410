//! The game's code. After a change, `dunlin build` or the open editor picks up its components.

// A release build opens no console on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use bevy::prelude::*;

fn main() {
    dunlin_player::run(game);
}

/// Adds the game's systems. Components need no line here: deriving `Reflect` is enough.
fn game(app: &mut App) {
    app.add_systems(Update, turn_twirling_entities);
}

/// Turns the entity steadily.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
struct Twirl {
    /// Radians a second.
    speed: f32,
    /// What it turns around: Z in 2D, and usually Y in 3D.
    axis: Vec3,
}

impl Default for Twirl {
    fn default() -> Self {
        Self {
            speed: 1.0,
            axis: Vec3::Z,
        }
    }
}

fn turn_twirling_entities(time: Res<Time>, mut twirling: Query<(&Twirl, &mut Transform)>) {
    for (twirl, mut transform) in &mut twirling {
        if let Ok(axis) = Dir3::new(twirl.axis) {
            transform.rotate_axis(axis, twirl.speed * time.delta_secs());
        }
    }
}
