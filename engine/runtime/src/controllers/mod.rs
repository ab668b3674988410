//! Characters and a camera that need no code.
//!
//! A character is a dynamic body whose velocity its controller sets before each step of physics. So it
//! pushes crates, rides lifts, and obeys layers, surfaces and one-way edges as any body does.
#![cfg_attr(
    not(all(feature = "physics_2d", feature = "physics_3d")),
    allow(dead_code, unused, reason = "what only the missing simulation reads")
)]

mod camera;
mod character;
mod input;
mod motion;

use bevy::prelude::*;
pub use camera::FollowCamera;
pub(crate) use camera::Following;
pub use character::{CharacterController2d, CharacterController3d};
pub use input::CharacterInput;
pub use motion::CharacterState;
pub(crate) use motion::{Gait, Moment, Touch, WALL};

use crate::{AppMode, DunlinSystems};

pub(crate) fn plugin(app: &mut App) {
    let playing = || resource_equals(AppMode::Playing);
    app.add_systems(
        RunFixedMainLoop,
        (input::read_actions, motion::note_presses)
            .chain()
            .after(DunlinSystems::Modules)
            .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .run_if(playing()),
    )
    .add_observer(camera::cut)
    .add_systems(
        PostUpdate,
        camera::follow
            .before(TransformSystems::Propagate)
            .run_if(playing()),
    );
}
