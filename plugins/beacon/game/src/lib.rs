//! The gameplay half of Beacon: a component and its module. A game adds [`BeaconPlugin`].
//!
//! This crate ships in the game. The editor's tools for it are in the extension beside it, which does not.

use bevy::prelude::*;
use dunlin_engine::prelude::*;

/// Makes beacons turn.
pub struct BeaconPlugin;

impl Plugin for BeaconPlugin {
    fn build(&self, app: &mut App) {
        app.add_module(Beacons);
    }
}

/// A spot light that sweeps around.
#[derive(Component, Reflect, Clone, Copy)]
#[reflect(Component, Default)]
#[reflect(@FactoryKey::new("6f0b7c52-3d1e-4a86-9c47-b2e85d90a1f3").category("Gameplay"))]
#[require(Transform, SpotLight { inner_angle: 0.15, outer_angle: 0.3, ..default() })]
pub struct Beacon {
    /// How fast it turns about its parent's y axis.
    #[reflect(@InputField, @Dimension::AngularSpeed)]
    pub speed: f32,
    /// How far its beam reaches.
    #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
    pub range: f32,
}

impl Default for Beacon {
    fn default() -> Self {
        Self {
            speed: std::f32::consts::FRAC_PI_2,
            range: 4.0,
        }
    }
}

#[derive(Resource)]
struct Beacons;

impl Module for Beacons {
    const NAME: &str = "Beacons";

    fn manages(managed: &mut Managed) {
        managed.component::<Beacon>();
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        let seconds = world.resource::<Time>().delta_secs();
        let Some(&Beacon { speed, range }) = world.get(entity) else {
            return;
        };
        if let Some(mut transform) = world.get_mut::<Transform>(entity) {
            transform.rotate_y(speed * seconds);
        }
        if let Some(light) = world.get_mut::<SpotLight>(entity) {
            light
                .map_unchanged(|light| &mut light.range)
                .set_if_neq(range);
        }
    }
}
