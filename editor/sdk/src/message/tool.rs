//! Viewport tools: sub-modes that take the pointer and the keys.

use serde::{Deserialize, Serialize};

use super::{Point, Shape, text_setters};

/// A tool on the viewport's toolbar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Tool {
    /// Tells it from the extension's other tools.
    pub name: String,
    /// What it is called, also in the undo history.
    pub title: String,
    /// The name of its Phosphor icon, or empty.
    pub icon: String,
    /// Its keys, or empty.
    pub shortcut: String,
    /// The panel that opens with it, or empty.
    pub panel: String,
}

impl Tool {
    /// A tool with the default icon.
    pub fn new(name: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            ..Self::default()
        }
    }

    text_setters! {
        /// Gives it the Phosphor icon of this name.
        icon,
        /// Gives it keys, such as `Shift+P`.
        shortcut,
        /// Opens the extension's panel of this name when the tool is chosen.
        panel,
    }
}

/// What a tool is told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ToolInput {
    /// What happened.
    pub event: ToolEvent,
    /// The scene in the viewport.
    pub document: String,
    /// Whether the viewport is in 2D.
    pub flat: bool,
    /// The pointer, if it is over the scene.
    pub pointer: Option<Pointer>,
    /// The key of a [`ToolEvent::Key`], such as `A`, `Enter` or `OpenBracket`.
    pub key: String,
    /// The modifier keys that are down.
    pub modifiers: Modifiers,
}

/// What happened to a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToolEvent {
    /// The user chose it.
    Activate,
    /// The user chose another.
    Deactivate,
    /// The pointer moved with no button down.
    Hover,
    /// The primary button went down, which begins an undo step.
    Press,
    /// The pointer moved with the button down.
    Drag,
    /// The button came up, which ends the step.
    Release,
    /// The step was abandoned, and the editor has rolled it back.
    Cancel,
    /// A key went down.
    Key,
    /// An event that is newer than the extension.
    #[default]
    #[serde(other)]
    Unknown,
}

/// Where the pointer is, in world space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Pointer {
    /// Where its ray starts.
    pub origin: Point,
    /// Which way its ray goes.
    pub direction: Point,
    /// Where the ray meets the scene, or else the ground: z = 0 in 2D, y = 0 in 3D.
    pub point: Point,
    /// The entity under it.
    pub entity: Option<String>,
}

/// The modifier keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Ctrl, or Cmd on macOS.
    pub command: bool,
    /// Alt.
    pub alt: bool,
}

/// What a tool shows until its next event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ToolOutput {
    /// For the status bar: each input, and what it does now.
    pub hints: Vec<(String, String)>,
    /// Shapes in world space, such as a brush's outline.
    pub shapes: Vec<Shape>,
    /// The entities that the pointer's `point` looks through, such as those that a stroke has made.
    pub ignore: Vec<String>,
}

impl ToolOutput {
    /// Says what an input does: `hint("Shift", "Erase")`.
    pub fn hint(mut self, input: impl Into<String>, effect: impl Into<String>) -> Self {
        self.hints.push((input.into(), effect.into()));
        self
    }
}
