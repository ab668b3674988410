//! What a scene stores for a wired input.

use std::{fmt, str::FromStr};

use smol_str::SmolStr;

use crate::{EntityId, FieldPath, NameError};

/// A field of a component, as a file spells it: `Transform.translation.y`, or `Visibility` for all of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port {
    /// The component, by the name that the file uses for it.
    pub component: SmolStr,
    /// The field.
    pub field: FieldPath,
}

/// Where an input takes its value from: `(entity: "plate", output: "Not.output", delayed: true)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Connection {
    /// `entity`: the one that has the output.
    pub entity: EntityId,
    /// `output`.
    pub output: Port,
    /// `delayed`: the value arrives a frame late, which lets the connection close a cycle.
    pub delayed: bool,
}

impl Connection {
    /// A connection from one entity's output.
    pub fn new(entity: EntityId, output: Port, delayed: bool) -> Self {
        Self {
            entity,
            output,
            delayed,
        }
    }
}

impl FromStr for Port {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let (component, field) = text.split_once('.').unwrap_or((text, ""));
        Ok(Self {
            component: component.into(),
            field: field.parse()?,
        })
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.field.within(&self.component))
    }
}
