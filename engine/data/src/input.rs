//! Named actions, and the keys and buttons that they are bound to.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::wording::{did_you_mean, quoted};

/// The actions that every game has, since the stock parts use them.
const STOCK: [(&str, &str); 8] = [
    ("accept", "Enter NumpadEnter Space PadSouth"),
    ("down", "KeyS ArrowDown PadDPadDown PadLeftStickDown"),
    ("interact", "KeyE PadWest"),
    ("jump", "Space PadSouth"),
    ("left", "KeyA ArrowLeft PadDPadLeft PadLeftStickLeft"),
    ("pause", "Escape PadStart"),
    ("right", "KeyD ArrowRight PadDPadRight PadLeftStickRight"),
    ("up", "KeyW ArrowUp PadDPadUp PadLeftStickUp"),
];

const CONTROLS: &str = "KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP \
    KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 \
    Digit7 Digit8 Digit9 ArrowLeft ArrowRight ArrowUp ArrowDown Space Enter Escape Tab Backspace \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight CapsLock Insert Delete Home End PageUp \
    PageDown Pause Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash Semicolon Quote \
    Comma Period Slash F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 \
    Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide \
    NumpadDecimal NumpadEnter MouseLeft MouseRight MouseMiddle MouseBack MouseForward WheelUp WheelDown \
    PadSouth PadEast PadNorth PadWest PadLeftTrigger PadLeftTrigger2 PadRightTrigger PadRightTrigger2 \
    PadSelect PadStart PadLeftThumb PadRightThumb PadDPadLeft PadDPadRight PadDPadUp PadDPadDown \
    PadLeftStickLeft PadLeftStickRight PadLeftStickUp PadLeftStickDown PadRightStickLeft \
    PadRightStickRight PadRightStickUp PadRightStickDown";

/// The game's actions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Input", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InputSettings {
    /// The controls of each action. One with the name of a stock action replaces that.
    #[serde(deserialize_with = "well_named")]
    pub actions: BTreeMap<String, Vec<Control>>,
}

impl InputSettings {
    /// The stock actions and the project's own, each with its controls.
    pub fn all_actions(&self) -> BTreeMap<String, Vec<Control>> {
        let controls = |names: &str| names.split(' ').map(|name| Control(name.into())).collect();
        let stock = STOCK.map(|(action, names)| (action.to_owned(), controls(names)));
        stock.into_iter().chain(self.actions.clone()).collect()
    }

    /// Why an action cannot have this name, if it cannot. A recording spells it as one word.
    pub fn name_fault(name: &str) -> Option<String> {
        let fits = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        (name.is_empty() || !name.chars().all(fits)).then(|| {
            format!(
                "an action's name is made of letters, digits, _ and -, and {} is not",
                quoted(name)
            )
        })
    }
}

fn well_named<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<BTreeMap<String, Vec<Control>>, D::Error> {
    let actions = BTreeMap::<String, Vec<Control>>::deserialize(input)?;
    match actions
        .keys()
        .find_map(|name| InputSettings::name_fault(name))
    {
        Some(fault) => Err(D::Error::custom(fault)),
        None => Ok(actions),
    }
}

/// A key by its place on a US keyboard, a button, or one way of a stick or the wheel: `KeyA`, `Space`,
/// `MouseLeft`, `WheelUp`, `PadSouth`, `PadLeftStickUp`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Control(String);

impl Control {
    /// Every control: the keyboard's, then the mouse's, then a gamepad's.
    pub fn all() -> impl Iterator<Item = Self> {
        CONTROLS.split(' ').map(|name| Self(name.into()))
    }

    /// What files call it.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// Whether it is on a gamepad.
    pub fn is_gamepad(&self) -> bool {
        self.0.starts_with("Pad")
    }
}

/// What a person calls it: `A`, `Arrow left`, `Pad left stick up`.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare = self.0.strip_prefix("Key").or(self.0.strip_prefix("Digit"));
        let name = bare.unwrap_or(&self.0).replace("PadDPad", "D-pad");
        for (at, letter) in name.char_indices() {
            if at > 1 && !letter.is_lowercase() && letter != '-' && !name.starts_with("F1") {
                write!(f, " {}", letter.to_ascii_lowercase())?;
            } else {
                write!(f, "{letter}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Control {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if CONTROLS.split(' ').any(|known| known == name) {
            return Ok(Self(name.into()));
        }
        let is_short_for = |known: &Self| known.to_string().eq_ignore_ascii_case(name);
        let hint = match Self::all().find(is_short_for) {
            Some(meant) => did_you_mean(meant.name(), [meant.name()]),
            None => did_you_mean(name, CONTROLS.split(' ')),
        };
        Err(format!("no key or button is called {}{hint}", quoted(name)))
    }
}

impl TryFrom<String> for Control {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Control> for String {
    fn from(control: Control) -> Self {
        control.0
    }
}
