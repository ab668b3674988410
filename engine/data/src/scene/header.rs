//! What a scene stores beside its entities.

use smol_str::SmolStr;

use crate::{Table, Value};

/// Everything in a scene but `format` and `entities`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// `types`: which type each component name stands for. A name with no entry is looked up as it is
    /// written, and its values count as current.
    pub types: Table<SmolStr, TypeEntry>,
    /// `conflicts`: what a merge could not decide. Each is an error until a side is chosen.
    pub conflicts: Vec<crate::merge::Conflict>,
    /// Keys that this version does not know. They are kept, and reported.
    pub unknown: Table<SmolStr, Value>,
}

/// Identifies a component type and the version that a file's values were written for:
/// `(key: "my_game::Door", version: 2, crate: "my_game")`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeEntry {
    /// `key`: the type's factory key, or else its Rust type path.
    pub key: SmolStr,
    /// `version`, which is 1 if it is left out.
    pub version: u32,
    /// `crate`: what provides the type, so that a missing one can say where it came from.
    pub provider: Option<SmolStr>,
}
