//! A key with its modifiers, as preferences store it and as menus show it.

use std::{fmt, str::FromStr};

use egui::{Key, Modifiers};
use serde::{Deserialize, Serialize};

/// Written as `Ctrl+Shift+Z`. On macOS, `Ctrl` stands for the Command key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shortcut {
    key: Key,
    ctrl: bool,
    shift: bool,
    alt: bool,
}

impl Shortcut {
    /// A key by itself.
    pub const fn key(key: Key) -> Self {
        Self {
            key,
            ctrl: false,
            shift: false,
            alt: false,
        }
    }

    /// A key with Ctrl, or with Command on macOS.
    pub const fn ctrl(key: Key) -> Self {
        Self {
            ctrl: true,
            ..Self::key(key)
        }
    }

    /// The same with Shift.
    pub const fn shift(self) -> Self {
        Self {
            shift: true,
            ..self
        }
    }

    /// The same with Alt.
    pub const fn alt(self) -> Self {
        Self { alt: true, ..self }
    }

    /// The shortcut that a key press is, unless the key is only a modifier.
    pub(crate) fn pressed(key: Key, held: Modifiers) -> Option<Self> {
        let is_modifier = ["Shift", "Control", "Alt", "Super"]
            .iter()
            .any(|name| key.name().starts_with(name));
        (!is_modifier).then_some(Self {
            key,
            ctrl: held.command || held.ctrl,
            shift: held.shift,
            alt: held.alt,
        })
    }

    /// Whether a text field would do something of its own with these keys.
    pub(crate) fn edits_text(self) -> bool {
        use Key::{A, C, H, K, U, V, W, X, Y, Z};
        let name = self.key.name();
        let is_function_key = name.len() > 1 && name.starts_with('F');
        let is_letter = name.len() == 1 && ![A, C, H, K, U, V, W, X, Y, Z].contains(&self.key);
        // AltGr, which types characters, arrives as Ctrl+Alt on Windows.
        !(is_function_key || (self.ctrl && !self.alt && is_letter))
    }

    /// How it reads on this system's keyboard.
    pub fn label(self) -> String {
        let (ctrl, alt) = if cfg!(target_os = "macos") {
            ("Cmd", "Option")
        } else {
            ("Ctrl", "Alt")
        };
        let key = match self.key.symbol_or_name() {
            "−" => "-",
            symbol if symbol.is_ascii() => symbol,
            _ => self.key.name(),
        };
        self.spell(ctrl, alt, key)
    }

    fn spell(self, ctrl: &str, alt: &str, key: &str) -> String {
        let parts = [(self.ctrl, ctrl), (self.alt, alt), (self.shift, "Shift")];
        let held = parts.into_iter().filter(|part| part.0).map(|part| part.1);
        held.chain([key]).collect::<Vec<_>>().join("+")
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell("Ctrl", "Alt", self.key.name()))
    }
}

impl FromStr for Shortcut {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.rsplit('+').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let key = Key::from_name(name).ok_or_else(|| format!("\"{name}\" is not a key"))?;
        parts.try_fold(Self::key(key), |keys, part| {
            match part.to_ascii_lowercase().as_str() {
                "ctrl" | "cmd" => Ok(Self { ctrl: true, ..keys }),
                "shift" => Ok(keys.shift()),
                "alt" | "option" => Ok(keys.alt()),
                _ => Err(format!("\"{part}\" is not Ctrl, Shift or Alt")),
            }
        })
    }
}

impl TryFrom<String> for Shortcut {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shortcut> for String {
    fn from(shortcut: Shortcut) -> Self {
        shortcut.to_string()
    }
}
