//! What a game remembers when rooms unload and scenes change, and the files that it is saved in.
//!
//! [`Flow`](crate::flow::Flow) saves and loads it.

mod file;
mod inner_state;
mod parts;
mod persistent;
mod replace;
mod saves;
mod spawned;
mod visitors;

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{ProjectFile, SmolStr, Value};
pub(crate) use file::SavedGame;
pub(crate) use inner_state::{InnerState, keep_state};
pub use parts::{FlagOperation, ReadFlag, SaveSlot, SetFlag};
pub use persistent::Persistent;
pub(crate) use persistent::capture;
pub use saves::Saves;
pub(crate) use spawned::replace_memory;
pub(crate) use visitors::Arriving;

use crate::{DunlinSystems, ModulesAppExt, schema::Note, stock::stock};

stock!(ReadFlag, SaveSlot, SetFlag);

pub(crate) fn add(app: &mut App, project: &ProjectFile) {
    if !app.world().contains_resource::<Saves>() {
        app.insert_resource(Saves::of_game(project));
    }
    app.init_resource::<Memory>()
        .insert_resource(file::SaveHistory(project.saves.clone()))
        .add_module(persistent::Persistence)
        .add_observer(persistent::despawned)
        .add_observer(persistent::teleported)
        .add_observer(persistent::unloading)
        .add_observer(spawned::despawned)
        .add_observer(spawned::scene_ready)
        .add_observer(visitors::scene_ready);
    let visitors = || {
        let arrive = visitors::arrive.run_if(any_with_component::<Arriving>);
        (arrive, visitors::leave_out)
            .chain()
            .after(crate::scene::spawn_now)
            .in_set(DunlinSystems::Spawn)
    };
    app.add_systems(PreUpdate, visitors())
        .add_systems(SpawnScene, visitors());
    add_parts(app);
}

pub(crate) fn notes() -> Vec<Note> {
    let mut notes = part_notes();
    notes.push(Note::managed::<Persistent, persistent::Persistence>());
    notes
}

/// The named flags, and what has become of each [`Persistent`] entity.
#[derive(Resource, Clone, Debug, Default)]
pub struct Memory {
    flags: BTreeMap<String, i32>,
    /// By room, and then by entity id.
    rooms: BTreeMap<String, BTreeMap<String, Fate>>,
    /// The prefabs that code has spawned: by room, which is empty for none, and then by number.
    spawned: BTreeMap<String, BTreeMap<u64, spawned::SpawnedPrefab>>,
    /// The bodies that were left outside their own rooms.
    visits: BTreeMap<visitors::Origin, visitors::Visit>,
    /// The greatest number that such a prefab has had.
    last_spawned: u64,
}

#[derive(Clone, Debug)]
enum Fate {
    Gone,
    /// By each component's key.
    Changed(BTreeMap<SmolStr, Kept>),
}

/// What the game has done to one component.
#[derive(Clone, Debug)]
enum Kept {
    Removed,
    Changed {
        version: u32,
        /// Over what the scene gives it.
        patch: Option<Value>,
        /// Its [`InnerState`].
        state: Option<Value>,
    },
}

impl Memory {
    /// A flag's number. One that was never set is 0.
    pub fn flag(&self, name: &str) -> i32 {
        self.flags.get(name).copied().unwrap_or(0)
    }

    /// Sets a flag's number.
    pub fn set_flag(&mut self, name: &str, value: i32) {
        if value == 0 {
            self.flags.remove(name);
        } else {
            self.flags.insert(name.to_owned(), value);
        }
    }
}
