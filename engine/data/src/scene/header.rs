//! What a scene stores beside its entities.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{EntityId, Table, Value};

/// Everything in a scene but `format` and `entities`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// `types`: which type each component name stands for. A name with no entry is looked up as it is
    /// written, and its values are those of version 1.
    pub types: Table<SmolStr, TypeEntry>,
    /// `conflicts`: what a merge could not decide. Each is an error until a side is chosen.
    pub conflicts: Vec<crate::merge::Conflict>,
    /// `former_ids`: in a prefab, what an entity was once called after `instance/`, and what it is called now.
    pub former_ids: Table<EntityId, EntityId>,
    /// Keys that this version does not know. They are kept, and reported.
    pub unknown: Table<SmolStr, Value>,
}

/// Identifies a component type and the version that a file's values were written for:
/// `(key: "my_game::Door", version: 2, crate: "my_game")`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TypeEntry {
    /// `key`: the type's factory key, or else its Rust type path.
    #[cfg_attr(feature = "schemars", schemars(with = "String"))]
    pub key: SmolStr,
    /// `version`, which is 1 if it is left out.
    #[serde(default = "first_version")]
    pub version: u32,
    /// `crate`: what provides the type, so that a missing one can say where it came from.
    #[serde(default, rename = "crate", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schemars", schemars(with = "Option<String>"))]
    pub provider: Option<SmolStr>,
}

impl TypeEntry {
    /// The version of values that record none. Unlike "the current one", it is the same after a migration.
    pub const FIRST_VERSION: u32 = 1;
}

fn first_version() -> u32 {
    TypeEntry::FIRST_VERSION
}
