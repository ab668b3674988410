//! What the editor tells an extension about its surroundings, and the small things it hears back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::text_setters;

/// The parameters of `init`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Info {
    /// The id in the extension's manifest.
    pub id: String,
    /// The folder that holds its library.
    pub folder: PathBuf,
    /// The project's folder.
    pub project: PathBuf,
}

/// What the user is working on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Context {
    /// The active document. There is none without a window.
    pub document: Option<String>,
    /// The ids of the selected entities.
    pub selection: Vec<String>,
}

/// What an inspector or an overlay is asked to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Inspected {
    /// The document.
    pub document: String,
    /// The entities. The value is that of the first.
    pub entities: Vec<String>,
    /// The component, or empty for an overlay that names none.
    pub component: String,
    /// The field's path, or empty for the whole component.
    pub field: String,
    /// The resolved value.
    pub value: Value,
}

/// A problem that a validator found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Finding {
    /// `error` or `warning`.
    pub severity: Level,
    /// The cause, in one line.
    pub message: String,
    /// The entity's id, or empty.
    pub entity: String,
    /// The component, or empty.
    pub component: String,
    /// The field's path, or empty.
    pub field: String,
}

impl Finding {
    /// A problem with no place yet.
    pub fn new(severity: Level, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            ..Self::default()
        }
    }

    text_setters! {
        /// Says which entity has the problem.
        entity,
        /// Says which component has it.
        component,
        /// Says which field has it.
        field,
    }
}

/// How much a finding or a line of the log matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// News. As a finding it counts as a warning.
    Info,
    /// Worth a look.
    #[default]
    Warning,
    /// Must be mended.
    Error,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Registers a validator, or a listener for an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Named {
    /// The validator's or the event's name.
    pub name: String,
}

impl Named {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
        }
    }
}
