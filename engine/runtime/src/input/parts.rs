//! Actions as signals.

use bevy::prelude::*;
use dunlin_data::wording::{did_you_mean, quoted};

use super::{Actions, KeyNames};
use crate::{
    AppMode,
    attributes::{FactoryKey, InputField, OutputField},
    stock::{Stock, signals},
};

/// A part that names an action.
pub(super) trait Naming: Component {
    fn action(&self) -> &str;
}

impl Naming for InputAction {
    fn action(&self) -> &str {
        &self.action
    }
}

impl Naming for Rebind {
    fn action(&self) -> &str {
        &self.action
    }
}

/// A misspelt action would otherwise only never be pressed.
pub(super) fn check_name<P: Naming>(
    inserted: On<Insert, P>,
    parts: Query<&P>,
    (actions, mode): (Res<Actions>, Res<AppMode>),
) {
    if let Ok(name) = parts.get(inserted.entity).map(P::action)
        && *mode != AppMode::Editing
        && !actions.names().any(|known| known == name)
    {
        let hint = did_you_mean(name, actions.names());
        warn!(
            "the project has no input action called {}{hint}",
            quoted(name)
        );
    }
}

/// Gives one of the project's input actions as signals.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.InputAction").category("Input"))]
pub struct InputAction {
    /// The action's name in the project settings.
    pub action: String,
    /// On while it is held, unless a button has taken the press or it began in another scene.
    #[reflect(@OutputField)]
    pub pressed: bool,
    /// On for the one frame in which it goes down.
    #[reflect(@OutputField)]
    pub just_pressed: bool,
    /// How far it is pressed, from 0 to 1.
    #[reflect(@OutputField)]
    pub value: f32,
}

impl Default for InputAction {
    fn default() -> Self {
        Self {
            action: "interact".into(),
            pressed: false,
            just_pressed: false,
            value: 0.0,
        }
    }
}

impl Stock for InputAction {
    const MODULE: &'static str = "Input actions";
    const REPORT: Option<fn(&mut Self, &World, Entity)> = Some(|part, world, _| {
        let actions = world.resource::<Actions>();
        part.pressed = actions.freshly_pressed(&part.action);
        part.just_pressed = actions.just_pressed(&part.action);
        part.value = actions.value(&part.action);
    });
}

/// Lets the player choose another key or button for an action. The choice is kept for later runs.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Rebind").category("Input"))]
pub struct Rebind {
    /// The action's name in the project settings.
    pub action: String,
    /// Takes the next key or button that goes down, once this comes on. Escape, or a gamepad's Start, cancels.
    #[reflect(@InputField)]
    pub listen: bool,
    /// Goes back to the project's controls when it comes on.
    #[reflect(@InputField)]
    pub reset: bool,
    /// Stops waiting when it comes on, and leaves the action as it was.
    #[reflect(@InputField)]
    pub cancel: bool,
    /// On while it waits for a key or button.
    #[reflect(@OutputField)]
    pub waiting: bool,
    /// The action's first control on the keyboard or mouse and its first on the gamepad, or "..." while it waits.
    #[reflect(@OutputField)]
    pub label: String,
    /// On while the player has given one key or button to this action and to another.
    #[reflect(@OutputField)]
    pub taken: bool,
    /// The names of those other actions.
    #[reflect(@OutputField)]
    pub taken_by: String,
}

impl Stock for Rebind {
    const MODULE: &'static str = "Rebinding";
    const REPORT: Option<fn(&mut Self, &World, Entity)> = Some(|part, world, _| {
        let actions = world.resource::<Actions>();
        let first = |on_pad: bool| {
            actions
                .controls(&part.action)
                .iter()
                .find(|control| control.is_gamepad() == on_pad)
        };
        let names: Vec<_> = [false, true]
            .into_iter()
            .filter_map(first)
            .map(|control| world.resource::<KeyNames>().label(control))
            .collect();
        part.taken_by = actions.conflicts(&part.action).join(", ");
        part.taken = !part.taken_by.is_empty();
        part.waiting = actions.listening() == Some(&part.action);
        part.label = if part.waiting {
            "...".into()
        } else {
            names.join(" / ")
        };
    });

    fn signals(&self) -> u8 {
        signals([self.listen, self.reset, self.cancel])
    }

    fn act(&self, signal: usize, world: &mut World, _: Entity) {
        let mut actions = world.resource_mut::<Actions>();
        match signal {
            0 => actions.listen(&self.action),
            1 => actions.reset(&self.action),
            _ if actions.listening() == Some(&self.action) => actions.stop_listening(),
            _ => {}
        }
    }
}
