//! A choice that a merge leaves to a person.

use crate::Value;

/// One entry of a file's `conflicts`: `(at: (entities, "lamp", name), ours: "Lamp", theirs: "Light")`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// `at`: the way to the value from the top of the file. A field is a bare name, and anything else
    /// is the key of a map.
    pub at: Vec<Value>,
    /// `ours`, which is left out if our side has nothing there.
    pub ours: Option<Value>,
    /// `theirs`, which is left out if their side has nothing there.
    pub theirs: Option<Value>,
}
