//! The places where an extension's widgets are shown.

use serde::{Deserialize, Serialize};

use super::text_setters;

/// A dockable panel or a window. The user opens it from the Window menu.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Panel {
    /// Tells it from the extension's other panels.
    pub name: String,
    /// The text of its tab.
    pub title: String,
    /// The name of its Phosphor icon, or empty.
    pub icon: String,
    /// Where it first appears.
    pub dock: Dock,
}

impl Panel {
    /// A panel that docks at the right.
    pub fn new(name: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            ..Self::default()
        }
    }

    /// Says where it first appears.
    pub fn dock(self, dock: Dock) -> Self {
        Self { dock, ..self }
    }

    text_setters! {
        /// Gives it the Phosphor icon of this name.
        icon,
    }
}

/// Where a panel first appears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dock {
    /// Beside the hierarchy.
    Left,
    /// Beside the log.
    Bottom,
    /// In a window of its own.
    Window,
    /// Beside the inspector.
    #[default]
    #[serde(other)]
    Right,
}

/// Widgets in the inspector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inspector {
    /// Tells it from the extension's other inspectors.
    pub name: String,
    /// Where its widgets go.
    #[serde(flatten)]
    pub target: Target,
}

impl Inspector {
    /// An inspector for the given target.
    pub fn new(name: impl Into<String>, target: Target) -> Self {
        Self {
            name: name.into(),
            target,
        }
    }
}

/// Where an inspector's widgets go. A type is named by its short name or its full path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// Below this component's own rows.
    After(String),
    /// In place of this component's own rows.
    Replace(String),
    /// In place of each field of this type, in any component.
    FieldType(String),
}
