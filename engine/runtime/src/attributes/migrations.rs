//! A component's versions, and what changed from each to the next.

use std::{fmt::Display, str::FromStr};

use bevy::reflect::Reflect;
use dunlin_data::schema::{Change, Migration, Wider};

/// Every change to a component's fields since version 1, oldest first.
///
/// Each path uses the names of its own moment. `[*]` stands for every item of a list or map.
///
/// ```
/// # use bevy::prelude::*;
/// # use dunlin_engine::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// #[reflect(Component, Default)]
/// #[reflect(@Migrations::version(2).rename("hp", "health")
///     .then(3).degrees_to_radians("facing").remove("team"))]
/// struct Guard {
///     health: u32,
///     facing: f32,
/// }
/// ```
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone)]
pub struct Migrations {
    pub(crate) steps: Vec<Migration>,
    /// The first path or value that could not be read.
    pub(crate) fault: Option<String>,
}

impl Migrations {
    /// Begins the changes that lead to this version, which is 2 for the first.
    pub fn version(version: u32) -> Self {
        Self {
            steps: Vec::new(),
            fault: None,
        }
        .then(version)
    }

    /// Begins the changes that lead to a later version. The last is the component's own.
    pub fn then(mut self, version: u32) -> Self {
        self.steps.push(Migration::new(version, Vec::new()));
        self
    }

    /// Renames a field, or moves it into or out of a nested struct: `("hp", "stats.health")`.
    pub fn rename(self, from: &str, to: &str) -> Self {
        self.change(|| {
            Ok(Change::Move {
                from: parse(from)?,
                to: parse(to)?,
            })
        })
    }

    /// Renames a variant of the enum in a field. `""` is the component itself.
    pub fn rename_variant(self, field: &str, from: &str, to: &str) -> Self {
        self.change(|| {
            Ok(Change::RenameVariant {
                field: parse(field)?,
                from: from.into(),
                to: to.into(),
            })
        })
    }

    /// Multiplies every number in a field.
    pub fn scale(self, field: &str, by: f64) -> Self {
        self.change(|| {
            Ok(Change::Scale {
                field: parse(field)?,
                by,
            })
        })
    }

    /// Scales a field that held degrees.
    pub fn degrees_to_radians(self, field: &str) -> Self {
        self.scale(field, 1f64.to_radians())
    }

    /// Fits a field's values to a type that holds more.
    pub fn widen(self, field: &str, to: Wider) -> Self {
        self.change(|| {
            Ok(Change::Widen {
                field: parse(field)?,
                to,
            })
        })
    }

    /// Drops a field's values.
    pub fn remove(self, field: &str) -> Self {
        self.change(|| {
            Ok(Change::Remove {
                field: parse(field)?,
            })
        })
    }

    /// Stores the old default, written in RON, wherever the field was left to it. Changing the
    /// default then changes no level.
    pub fn keep_default(self, field: &str, old: &str) -> Self {
        self.change(|| {
            Ok(Change::Fill {
                field: parse(field)?,
                value: parse(old)?,
            })
        })
    }

    fn change(mut self, change: impl FnOnce() -> Result<Change, String>) -> Self {
        match (change(), self.steps.last_mut()) {
            (Ok(change), Some(step)) => step.changes.push(change),
            (result, _) => self.fault = self.fault.or(result.err()),
        }
        self
    }
}

fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|error| format!("{text:?} cannot be read ({error})"))
}
