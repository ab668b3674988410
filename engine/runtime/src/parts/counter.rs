//! A counter.

use bevy::prelude::*;
use dunlin_data::Value;

use super::{Part, settle};
use crate::{
    attributes::{FactoryKey, InputField, OutputField},
    memory::InnerState,
};

/// Counts the times that its inputs come on.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Counter").category("Logic"))]
pub struct Counter {
    /// The count at which it has reached its goal.
    #[reflect(@InputField)]
    pub goal: i32,
    /// Adds one each time that it comes on.
    #[reflect(@InputField)]
    pub up: bool,
    /// Takes one away each time that it comes on.
    #[reflect(@InputField)]
    pub down: bool,
    /// Holds the count at zero while it is on.
    #[reflect(@InputField)]
    pub reset: bool,
    /// The count.
    #[reflect(@OutputField)]
    pub count: i32,
    /// On while the count is at its goal or above.
    #[reflect(@OutputField)]
    pub reached: bool,
    #[reflect(ignore)]
    were_on: (bool, bool),
}

impl Default for Counter {
    fn default() -> Self {
        Self {
            goal: 1,
            up: false,
            down: false,
            reset: false,
            count: 0,
            reached: false,
            were_on: (false, false),
        }
    }
}

impl Part for Counter {
    const MODULE: &'static str = "Counters";

    fn step(entity: &mut EntityWorldMut, _: f32) {
        settle(entity, |counter: &mut Self| {
            let (was_up, was_down) =
                std::mem::replace(&mut counter.were_on, (counter.up, counter.down));
            let change = i32::from(counter.up && !was_up) - i32::from(counter.down && !was_down);
            counter.count = if counter.reset {
                0
            } else {
                counter.count.saturating_add(change)
            };
            counter.reached = counter.count >= counter.goal;
        });
    }
}

/// An input that was on has been counted, and the saved inputs say which were.
impl InnerState for Counter {
    fn save(_: &World, _: Entity) -> Option<Value> {
        None
    }

    fn restore(world: &mut World, entity: Entity, _: Option<&Value>) -> Option<()> {
        let mut counter = world.get_mut::<Self>(entity)?;
        counter.were_on = (counter.up, counter.down);
        Some(())
    }
}
