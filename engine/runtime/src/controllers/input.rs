//! What a character is told to do.

use bevy::prelude::*;

use super::CharacterController3d;
use crate::{
    attributes::{FactoryKey, InputField, ValueRange},
    flow::Flow,
    input::Actions,
};

/// What a character is told to do: by the player, or else by whatever sets these fields.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.CharacterInput").category("Controllers"))]
pub struct CharacterInput {
    /// Whether the input actions left, right, up, down and jump set the other fields.
    pub from_player: bool,
    /// Which way to run. x is right; y is up in 2D, and along the world's -z in 3D.
    #[reflect(@InputField, @ValueRange::new(-1, 1))]
    pub movement: Vec2,
    /// Whether the jump button is down.
    #[reflect(@InputField)]
    pub jump: bool,
}

impl Default for CharacterInput {
    fn default() -> Self {
        Self {
            from_player: true,
            movement: Vec2::ZERO,
            jump: false,
        }
    }
}

pub(super) fn read_actions(
    mut characters: Query<(&mut CharacterInput, Has<CharacterController3d>)>,
    (actions, flow): (Res<Actions>, Res<Flow>),
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
) {
    // What is pressed during a pause is not for the character.
    if flow.is_paused() {
        return;
    }
    let movement = Vec2::new(actions.axis("left", "right"), actions.axis("down", "up"));
    let jump = actions.pressed("jump");

    let camera = cameras
        .iter()
        .filter(|(camera, _)| camera.is_active)
        .min_by_key(|(camera, _)| camera.order);
    let right =
        camera.and_then(|(_, place)| (place.right().xz() * Vec2::new(1.0, -1.0)).try_normalize());
    for (mut input, is_3d) in characters.iter_mut().filter(|(input, _)| input.from_player) {
        let seen = right
            .filter(|_| is_3d)
            .map(|right| right.rotate(movement.clamp_length_max(1.0)));
        input.set_if_neq(CharacterInput {
            from_player: true,
            movement: seen.unwrap_or(movement),
            jump,
        });
    }
}
