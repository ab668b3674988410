//! What a game remembers when rooms unload and scenes change, and the files that it is saved in.
//!
//! [`Flow`](crate::flow::Flow) saves and loads it.

mod file;
mod parts;
mod persistent;
mod saves;

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{SmolStr, Value};
pub(crate) use file::SavedGame;
pub use parts::{FlagOperation, ReadFlag, SaveSlot, SetFlag};
pub use persistent::Persistent;
pub(crate) use persistent::capture;
pub use saves::Saves;

use crate::{ModulesAppExt, schema::Note, stock::stock};

stock!(ReadFlag, SaveSlot, SetFlag);

pub(crate) fn add(app: &mut App, game: &str) {
    if !app.world().contains_resource::<Saves>() {
        app.insert_resource(Saves::of_game(game));
    }
    app.init_resource::<Memory>()
        .add_module(persistent::Persistence)
        .add_observer(persistent::despawned)
        .add_observer(persistent::unloading);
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
}

#[derive(Clone, Debug)]
enum Fate {
    Gone,
    /// By each component's key: its version, and a patch over what the scene gives it.
    Changed(BTreeMap<SmolStr, (u32, Value)>),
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
