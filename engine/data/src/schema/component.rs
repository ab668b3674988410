//! A component type.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{
    Migration, Type,
    file::{is_default, raw},
};
use crate::{Diagnostic, Guid, TypeEntry, Value};

/// A type that an entity can have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Component {
    /// The Rust type path, under which the schema lists its fields and its default.
    pub path: SmolStr,
    /// The factory key, which never changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<SmolStr>,
    /// Type paths or short names that it had before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub former: Vec<SmolStr>,
    /// The name in the inspector, where that is not its name read as words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub display: Option<SmolStr>,
    /// Its heading in Add Component.
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: Option<SmolStr>,
    /// The crate that provides it.
    #[serde(default, skip_serializing_if = "is_default", rename = "crate")]
    pub provider: Option<SmolStr>,
    /// Counts from 1, and rises with each migration.
    pub version: u32,
    /// What brings older values up to date, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub migrations: Vec<Migration>,
    /// Every authorable component that it brings with it, directly or not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requires: Vec<Requirement>,
    /// The role of each field that declares none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: super::Role,
    /// The modules that manage it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modules: Vec<Manager>,
    /// Whether it is a resource, which has an entity's values for as long as that entity lives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resource: bool,
    /// If it is a relationship, the field that holds its target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub relationship: Option<SmolStr>,
    /// Why it cannot be put on an entity, and how to mend that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unauthorable: Option<String>,
    #[serde(skip)]
    pub(super) derived: Derived,
}

/// What a [`super::Schema`] works out for each of its components.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Derived {
    pub name: SmolStr,
    pub ty: Option<Type>,
    pub source: Source,
    pub refers: bool,
    pub renames: bool,
}

/// Where a component type comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Dunlin or Bevy.
    Builtin,
    /// The game's crate, or one that it uses.
    #[default]
    Game,
    /// A manual property that declares parameters. No Rust type stands behind it.
    Property,
}

/// A module that manages a component.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manager {
    /// The module's name.
    pub name: SmolStr,
    /// Whether it also runs while editing, which a game's module does in a custom editor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub editing: bool,
}

impl Manager {
    /// The module with this name.
    pub fn new(name: impl Into<SmolStr>, editing: bool) -> Self {
        Self {
            name: name.into(),
            editing,
        }
    }
}

/// A component that another one brings with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The required type's path.
    pub component: SmolStr,
    /// A patch over that type's default: `()` unless the requiring component gives a value of its own.
    #[serde(
        default = "Value::unit",
        skip_serializing_if = "Value::is_unit",
        with = "raw"
    )]
    pub value: Value,
}

impl Requirement {
    /// Requires the type with this path.
    pub fn new(component: impl Into<SmolStr>, value: Value) -> Self {
        Self {
            component: component.into(),
            value,
        }
    }
}

impl Component {
    /// Version 1 of the type with this path.
    pub fn new(path: impl Into<SmolStr>) -> Self {
        Self {
            path: path.into(),
            key: None,
            former: Vec::new(),
            display: None,
            category: None,
            provider: None,
            version: 1,
            migrations: Vec::new(),
            requires: Vec::new(),
            role: super::Role::Parameter,
            modules: Vec::new(),
            resource: false,
            relationship: None,
            unauthorable: None,
            derived: Derived::default(),
        }
    }

    /// What commands and dumps call it: its short name, or its path if another type takes that name.
    pub fn name(&self) -> &SmolStr {
        &self.derived.name
    }

    /// Its type, for the methods of [`super::Schema`].
    pub fn ty(&self) -> &Type {
        static UNKNOWN: Type = Type::Tuple(Vec::new());
        self.derived.ty.as_ref().unwrap_or(&UNKNOWN)
    }

    /// Where it comes from.
    pub fn source(&self) -> Source {
        self.derived.source
    }

    /// Whether any field can refer to an entity, an asset or a property.
    pub fn refers(&self) -> bool {
        self.derived.refers
    }

    /// Whether any field or variant in it has had another name.
    pub(crate) fn renames(&self) -> bool {
        self.derived.renames
    }

    /// What files identify it by: its factory key, or else its path.
    pub fn identity(&self) -> &SmolStr {
        self.key.as_ref().unwrap_or(&self.path)
    }

    /// The GUID of its base property.
    pub fn guid(&self) -> Guid {
        Guid::of_name(self.identity())
    }

    /// The error for values that were written for `version`, if the type has not reached that.
    pub(crate) fn too_new(&self, version: u32) -> Option<Diagnostic> {
        let message = || {
            format!(
                "{} is stored at version {version}, which is newer than the code's version {}; its data is kept",
                self.name(),
                self.version
            )
        };
        (version > self.version).then(|| Diagnostic::error("newer_version", message()))
    }

    /// The error for putting it on an entity, if it cannot be authored.
    pub fn refusal(&self) -> Option<Diagnostic> {
        let reason = self.unauthorable.as_ref()?;
        Some(Diagnostic::error(
            "not_authorable",
            format!("{} cannot be authored: {reason}", self.name()),
        ))
    }

    /// What a file records for values that are written now.
    pub fn entry(&self) -> TypeEntry {
        TypeEntry {
            key: self.identity().clone(),
            version: self.version,
            provider: self
                .provider
                .clone()
                .filter(|_| self.source() == Source::Game),
        }
    }
}

/// A type path without its modules: `Door<Red>` for `game::Door<game::keys::Red>`.
pub fn short_name(path: &str) -> SmolStr {
    path.split_inclusive(['<', '>', ',', ' ', '(', ')', '[', ']', ';'])
        .map(|part| part.rsplit("::").next().unwrap_or(part))
        .collect()
}
