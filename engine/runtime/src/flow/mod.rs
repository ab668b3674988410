//! The course of a game: changing scene, going back to a checkpoint, pausing, saving and quitting.
//!
//! ```
//! use bevy::prelude::*;
//! use dunlin_engine::{flow::Flow, input::Actions};
//!
//! fn quick_save(actions: Res<Actions>, mut flow: ResMut<Flow>) {
//!     if actions.just_pressed("quick_save") {
//!         flow.save("quick");
//!     }
//! }
//! ```

mod parts;
mod serve;

use bevy::prelude::*;
pub use parts::{ChangeScene, Checkpoint, Despawner, Pause, Quit, Respawn, Restart};

use crate::{DunlinSystems, rooms::Location, schema::Note, stock::stock};

stock!(
    ChangeScene,
    Checkpoint,
    Despawner,
    Pause,
    Quit,
    Respawn,
    Restart
);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Flow>()
        .add_systems(
            PreUpdate,
            serve::serve
                .before(DunlinSystems::Spawn)
                .after(bevy::asset::AssetTrackingSystems),
        )
        .add_systems(
            PreUpdate,
            serve::place_checkpoint.after(DunlinSystems::Spawn),
        )
        .add_systems(
            PostUpdate,
            parts::despawn
                .before(DunlinSystems::Modules)
                .before(TransformSystems::Propagate),
        )
        .add_systems(Last, serve::hold_time);
    add_parts(app);
}

pub(crate) fn notes() -> Vec<Note> {
    part_notes()
}

/// Marks the [`DunlinSceneRoot`](crate::DunlinSceneRoot) that a change of scene replaces. The player puts
/// it on the start scene.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct MainScene;

/// Takes requests, which are carried out at the start of the next frame. Failures are logged.
///
/// "The player" is every entity that has a [`RoomFocus`](crate::rooms::RoomFocus).
#[derive(Resource, Default)]
pub struct Flow {
    requests: Vec<Request>,
    /// The scene that is being read. The present one goes on until it is there.
    coming: Option<serve::Change>,
    /// The spawn point at which the present scene was entered.
    entrance: String,
    checkpoint: Option<Location>,
    paused: bool,
}

enum Request {
    Change {
        scene: String,
        spawn_point: String,
        new_game: bool,
    },
    GoTo(String),
    Respawn,
    Restart,
    Save(String),
    Load(String),
    Quit,
}

impl Flow {
    /// Replaces the main scene by the scene or world at this path. The player goes to the spawn point,
    /// unless its name is empty.
    pub fn change_scene(&mut self, scene: &str, spawn_point: &str) {
        self.change(scene, spawn_point, false);
    }

    /// As [`Self::change_scene`], and forgets the flags and what the rooms remember.
    pub fn new_game(&mut self, scene: &str, spawn_point: &str) {
        self.change(scene, spawn_point, true);
    }

    fn change(&mut self, scene: &str, spawn_point: &str, new_game: bool) {
        self.requests.push(Request::Change {
            scene: scene.into(),
            spawn_point: spawn_point.into(),
            new_game,
        });
    }

    /// Moves the player to the spawn point with this name.
    pub fn go_to(&mut self, spawn_point: &str) {
        self.requests.push(Request::GoTo(spawn_point.into()));
    }

    /// Moves the player to the checkpoint. With none, it restarts.
    pub fn respawn(&mut self) {
        self.requests.push(Request::Respawn);
    }

    /// Spawns the main scene anew, with the player at the checkpoint or else where it entered. What is
    /// remembered stays so.
    pub fn restart(&mut self) {
        self.requests.push(Request::Restart);
    }

    /// Where in the world the player respawns. A change of scene clears it.
    pub fn checkpoint(&self) -> Option<Vec3> {
        self.checkpoint.as_ref().map(|location| location.point)
    }

    /// Sets or clears the checkpoint.
    pub fn set_checkpoint(&mut self, position: Option<Vec3>) {
        self.checkpoint = position.map(Location::at);
    }

    /// Writes the scene, the player's position, the checkpoint and the [`Memory`](crate::memory::Memory) to a slot.
    pub fn save(&mut self, slot: &str) {
        self.requests.push(Request::Save(slot.into()));
    }

    /// Goes back to what a slot holds. If it cannot be read, nothing changes.
    pub fn load(&mut self, slot: &str) {
        self.requests.push(Request::Load(slot.into()));
    }

    /// Stops or starts the game's time. Input, connections, menus and sound go on. A change of scene starts it.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether the game's time is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Ends the game, after the other requests of this frame.
    pub fn quit(&mut self) {
        self.requests.push(Request::Quit);
    }
}
