//! What the player's keyboard layout calls each key.

use std::collections::BTreeMap;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use dunlin_data::Control;

use super::devices::Source;

/// The names of the keys that type something, on the player's layout. A French one calls `KeyW` "Z".
///
/// Each key is learnt when it is pressed. Under X11, Dunlin's player reads the whole layout at the start.
#[derive(Resource, Debug, Default)]
pub struct KeyNames(pub(super) BTreeMap<String, String>);

impl KeyNames {
    /// What to show the player for a control.
    pub fn label(&self, control: &Control) -> String {
        let known = self.0.get(control.name()).cloned();
        known.unwrap_or_else(|| control.to_string())
    }

    /// Notes the character that a key types by itself.
    pub fn set(&mut self, key: KeyCode, typed: char) {
        let is_it = |control: &Control| Source::of(control) == Some(Source::Key(key));
        // The number pad is the same everywhere, and its digits must differ from the top row's.
        let control = Control::all().find(is_it);
        let control = control.filter(|control| !control.name().starts_with("Numpad"));
        if let Some(control) = control.filter(|_| !typed.is_whitespace() && !typed.is_control()) {
            // The capital of ß is two letters.
            let name = match typed.to_uppercase() {
                capital if capital.len() == 1 => capital.to_string(),
                _ => typed.to_string(),
            };
            self.0.insert(control.name().to_owned(), name);
        }
    }
}

pub(super) fn learn(
    mut events: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
    mut names: ResMut<KeyNames>,
) {
    use KeyCode::{AltLeft, AltRight, ShiftLeft, ShiftRight};
    let modifiers = [ShiftLeft, ShiftRight, AltLeft, AltRight];
    let is_modified = keys.any_pressed(modifiers) || keys.any_just_released(modifiers);
    for event in events.read() {
        let typed = match &event.logical_key {
            Key::Character(text) => text.parse().ok(),
            Key::Dead(accent) => *accent,
            _ => None,
        };
        let is_plain_press = event.state.is_pressed() && !event.repeat && !is_modified;
        if let Some(typed) = typed.filter(|_| is_plain_press) {
            names.set(event.key_code, typed);
        }
    }
}
