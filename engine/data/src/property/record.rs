//! What a property file stores.

use smol_str::SmolStr;

use crate::{
    Guid, Table, TypeEntry, Value,
    schema::{Component, Schema},
};

/// The content of a `.prop.ron` file, but for its `format`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Property {
    /// `name`.
    pub name: SmolStr,
    /// `manual`: written by hand, and not changed by the editor.
    pub manual: bool,
    /// `description`.
    pub description: Option<SmolStr>,
    /// `guid`, which only a user property stores.
    pub guid: Option<Guid>,
    /// `parent`: how a user property names its parent.
    pub parent: Option<Guid>,
    /// `parent_name`: how a manual property names its parent.
    pub parent_name: Option<SmolStr>,
    /// `type`: the component type that `values` was written for, if the base is one.
    pub component: Option<TypeEntry>,
    /// `parameters`: the fields that a manual property declares, in the order of the file.
    pub parameters: Vec<(SmolStr, Parameter)>,
    /// `values`: a sparse patch over the parent's values. It is `()` if it is left out.
    pub values: Value,
    /// `conflicts`: what a merge could not decide. Each is an error until a side is chosen.
    pub conflicts: Vec<crate::merge::Conflict>,
    /// Keys that this version does not know. They are kept, and reported.
    pub unknown: Table<SmolStr, Value>,
}

/// One declared field: `(type: Int, default: 5, min: 0, max: 99, description: "Coins dropped")`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// `type`, as it is written: `Int`, or `List(String)`.
    pub ty: Value,
    /// `default`.
    pub default: Option<Value>,
    /// `min`, a number.
    pub min: Option<Value>,
    /// `max`, a number.
    pub max: Option<Value>,
    /// `description`.
    pub description: Option<SmolStr>,
    /// Keys that this version does not know. They are kept, and reported.
    pub unknown: Table<SmolStr, Value>,
}

impl Property {
    /// A property with a name and nothing else.
    pub fn new(name: impl Into<SmolStr>) -> Self {
        Self {
            name: name.into(),
            manual: false,
            description: None,
            guid: None,
            parent: None,
            parent_name: None,
            component: None,
            parameters: Vec::new(),
            values: Value::unit(),
            conflicts: Vec::new(),
            unknown: Table::default(),
        }
    }

    /// The version of `component` that its values were written for.
    pub(crate) fn version_of(&self, component: &Component, schema: &Schema) -> u32 {
        let is_meant = |entry| {
            schema
                .identify(entry)
                .is_some_and(|it| it.path == component.path)
        };
        match &self.component {
            None => TypeEntry::FIRST_VERSION,
            Some(entry) if is_meant(entry) => entry.version,
            // They were written for another type, whose history is not this one's.
            Some(_) => component.version,
        }
    }

    /// The stored GUID of a user property; for any other, the SHA-1 of its name.
    pub fn identity(&self) -> Guid {
        self.guid
            .filter(|_| !self.manual)
            .unwrap_or_else(|| Guid::of_name(&self.name))
    }
}
