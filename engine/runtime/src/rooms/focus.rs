//! The focus of a game that names none.

use bevy::prelude::*;

use super::{RoomFocus, streaming::Progress};
use crate::controllers::{CharacterController3d, CharacterInput};

/// The default is in pixels, and would load a whole 3D world.
const IN_METRES: RoomFocus = RoomFocus {
    distance: 48.0,
    margin: 12.0,
};

pub(super) fn appoint(
    focuses: Query<(), With<RoomFocus>>,
    characters: Query<(Entity, &CharacterInput, Has<CharacterController3d>)>,
    progress: Progress,
    mut commands: Commands,
) {
    if !focuses.is_empty() || !progress.has_lasting_rooms() {
        return;
    }
    for (entity, _, is_3d) in characters.iter().filter(|(_, input, _)| input.from_player) {
        let focus = if is_3d { IN_METRES } else { default() };
        commands.entity(entity).try_insert(focus);
    }
}
