//! A timer.

use bevy::prelude::*;

use super::{Part, settle};
use crate::{
    attributes::{Dimension, FactoryKey, InputField, OutputField, ValueRange},
    modules::pulsed,
};

/// Delays, holds or repeats a signal.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Timer").category("Logic"))]
pub struct Timer {
    /// What it does with its input.
    pub mode: TimerMode,
    /// How long it runs.
    #[reflect(@InputField, @Dimension::Time, @ValueRange::at_least(0).step(0.1))]
    pub duration: f32,
    /// What starts it.
    #[reflect(@InputField)]
    pub input: bool,
    /// The signal that results.
    #[reflect(@OutputField)]
    pub output: bool,
    /// How long it has run.
    #[reflect(@OutputField, @Dimension::Time)]
    pub elapsed: f32,
}

/// What a [`Timer`] does with its input.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum TimerMode {
    /// The output comes on once the input has been on for the duration, and goes off with it.
    #[default]
    Delay,
    /// The output comes on with the input, and stays on for the duration after that goes off.
    Hold,
    /// While the input is on, the output is on for one frame at the end of each duration.
    Repeat,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            mode: TimerMode::Delay,
            duration: 1.0,
            input: false,
            output: false,
            elapsed: 0.0,
        }
    }
}

impl Part for Timer {
    const MODULE: &'static str = "Timers";

    fn step(entity: &mut EntityWorldMut, seconds: f32) {
        let (mut pulses, mut was_on) = (0, false);
        settle(entity, |timer: &mut Self| {
            let (run, duration) = (timer.elapsed + seconds, timer.duration.max(0.0));
            // Sixty steps of 1/60 s add up to a little under a second.
            let over = run >= duration - 1e-4;
            was_on = timer.output;
            (timer.output, timer.elapsed) = match (timer.mode, timer.input) {
                (TimerMode::Delay, true) => (over, run.min(duration)),
                (TimerMode::Hold, true) => (true, 0.0),
                (TimerMode::Hold, false) if timer.output && !over => (true, run),
                (TimerMode::Repeat, true) if duration <= 1e-4 => (true, 0.0),
                (TimerMode::Repeat, true) if over => {
                    // A duration that has been cut short ends once, and not once for each that would have fitted.
                    let run = timer.elapsed.min(duration) + seconds;
                    pulses = (((run + 1e-4) / duration) as u32).max(1);
                    (true, (run - pulses as f32 * duration).clamp(0.0, duration))
                }
                (TimerMode::Repeat, true) => (false, run),
                _ => (false, 0.0),
            };
        });
        let id = entity.id();
        entity.world_scope(|world| pulsed::<Self>(world, id, "output", pulses, was_on));
    }
}
