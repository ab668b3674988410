//! And, or and not.

use bevy::prelude::*;

use super::{Part, settle};
use crate::attributes::{FactoryKey, InputField, OutputField};

/// Gives the opposite of its input.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Not").category("Logic"))]
pub struct Not {
    /// What is turned round.
    #[reflect(@InputField)]
    pub input: bool,
    /// On while the input is off.
    #[reflect(@OutputField)]
    pub output: bool,
}

impl Part for Not {
    const MODULE: &'static str = "Not gates";

    fn step(entity: &mut EntityWorldMut, _: f32) {
        settle(entity, |gate: &mut Self| gate.output = !gate.input);
    }
}

macro_rules! two_input_gate {
    ($(#[$doc:meta])* $name:ident, $key:literal, $module:literal, $operator:tt) => {
        $(#[$doc])*
        #[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
        #[reflect(Component, Default, @FactoryKey::new($key).category("Logic"))]
        pub struct $name {
            /// One input.
            #[reflect(@InputField)]
            pub a: bool,
            /// The other input.
            #[reflect(@InputField)]
            pub b: bool,
            /// The result.
            #[reflect(@OutputField)]
            pub output: bool,
        }

        impl Part for $name {
            const MODULE: &'static str = $module;

            fn step(entity: &mut EntityWorldMut, _: f32) {
                settle(entity, |gate: &mut Self| gate.output = gate.a $operator gate.b);
            }
        }
    };
}

two_input_gate! {
    /// Is on while both of its inputs are.
    And, "dunlin.And", "And gates", &&
}

two_input_gate! {
    /// Is on while either of its inputs is.
    Or, "dunlin.Or", "Or gates", ||
}
