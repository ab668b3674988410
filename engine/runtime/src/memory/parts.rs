//! Flags and saved games, as signals.

use bevy::prelude::*;

use super::{Memory, Saves};
use crate::{
    attributes::{FactoryKey, InputField, OutputField},
    flow::Flow,
    stock::{Stock, signals},
};

/// Changes a flag: a named number that every room and scene can read, and that is saved with the game.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SetFlag").category("Memory"))]
pub struct SetFlag {
    /// The flag's name. Every flag starts at 0.
    pub flag: String,
    /// What it does to the flag.
    pub operation: FlagOperation,
    /// The number that it sets or adds.
    #[reflect(@InputField)]
    pub value: i32,
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

/// What a [`SetFlag`] does.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum FlagOperation {
    /// Sets the flag to the value.
    #[default]
    Set,
    /// Adds the value, as for a score.
    Add,
    /// Sets a flag that is 0 to the value, and any other to 0.
    Toggle,
}

impl Default for SetFlag {
    fn default() -> Self {
        Self {
            flag: String::new(),
            operation: FlagOperation::Set,
            value: 1,
            trigger: false,
        }
    }
}

impl Stock for SetFlag {
    const MODULE: &'static str = "Flag setters";
    // The flag is remembered, so a signal that is still on must not add to it again.
    const ALWAYS_KEPT: bool = true;

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        let mut memory = world.resource_mut::<Memory>();
        let value = match (self.operation, memory.flag(&self.flag)) {
            (FlagOperation::Add, old) => old.saturating_add(self.value),
            (FlagOperation::Set, _) | (FlagOperation::Toggle, 0) => self.value,
            (FlagOperation::Toggle, _) => 0,
        };
        memory.set_flag(&self.flag, value);
    }
}

/// Reads a flag, wherever that was set.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.ReadFlag").category("Memory"))]
pub struct ReadFlag {
    /// The flag's name.
    pub flag: String,
    /// The number from which it counts as on.
    pub goal: i32,
    /// The flag's number.
    #[reflect(@OutputField)]
    pub value: i32,
    /// On while the number is at the goal or above.
    #[reflect(@OutputField)]
    pub on: bool,
}

impl Default for ReadFlag {
    fn default() -> Self {
        Self {
            flag: String::new(),
            goal: 1,
            value: 0,
            on: false,
        }
    }
}

impl Stock for ReadFlag {
    const MODULE: &'static str = "Flag readers";
    const REPORT: Option<fn(&mut Self, &World, Entity)> = Some(|part, world, _| {
        part.value = world.resource::<Memory>().flag(&part.flag);
        part.on = part.value >= part.goal;
    });
}

/// Saves the game to a file in the user's data folder, and loads it again.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SaveSlot").category("Memory"))]
pub struct SaveSlot {
    /// The slot's name.
    pub slot: String,
    /// Saves when it comes on.
    #[reflect(@InputField)]
    pub save: bool,
    /// Loads when it comes on.
    #[reflect(@InputField)]
    pub load: bool,
    /// Empties the slot when it comes on, which a damaged one needs before it can be saved to.
    #[reflect(@InputField)]
    pub erase: bool,
    /// On while the slot holds a game.
    #[reflect(@OutputField)]
    pub exists: bool,
    /// On after a failure, until the slot is next used with success.
    #[reflect(@OutputField)]
    pub failed: bool,
    /// The cause of that failure.
    #[reflect(@OutputField)]
    pub error: String,
}

impl Default for SaveSlot {
    fn default() -> Self {
        Self {
            slot: "1".into(),
            save: false,
            load: false,
            erase: false,
            exists: false,
            failed: false,
            error: String::new(),
        }
    }
}

impl Stock for SaveSlot {
    const MODULE: &'static str = "Save slots";
    const REPORT: Option<fn(&mut Self, &World, Entity)> = Some(|part, world, _| {
        let saves = world.resource::<Saves>();
        let error = saves.error(&part.slot);
        (part.exists, part.failed) = (saves.exists(&part.slot), error.is_some());
        part.error = error.unwrap_or_default().to_owned();
    });

    fn signals(&self) -> u8 {
        signals([self.save, self.load, self.erase])
    }

    fn act(&self, signal: usize, world: &mut World, _: Entity) {
        match signal {
            0 => world.resource_mut::<Flow>().save(&self.slot),
            1 => world.resource_mut::<Flow>().load(&self.slot),
            _ => world.resource_mut::<Saves>().erase(&self.slot),
        }
    }
}
