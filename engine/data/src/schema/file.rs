//! `dunlin.schema.ron`: the components of one game, or those of the engine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Component, TypeDef};
use crate::{Diagnostic, text};

/// Component types, and every struct and enum that they hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Schema")]
#[non_exhaustive]
pub struct SchemaFile {
    format: u32,
    /// The components, sorted by path.
    #[serde(default)]
    pub components: Vec<Component>,
    /// The game's modules, sorted by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modules: Vec<super::Manager>,
    /// The structs and enums by type path, the components' own among them.
    #[serde(default)]
    pub types: BTreeMap<SmolStr, TypeDef>,
}

impl Default for SchemaFile {
    fn default() -> Self {
        Self {
            format: 1,
            components: Vec::new(),
            modules: Vec::new(),
            types: BTreeMap::new(),
        }
    }
}

impl SchemaFile {
    /// Reads the file's content.
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        text::read_typed(bytes)
    }

    /// The file's content.
    pub fn write(&self) -> Result<String, Diagnostic> {
        let layout = ron::ser::PrettyConfig::new()
            .new_line("\n")
            .depth_limit(5)
            .struct_names(false);
        let body = ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
            .without_recursion_limit()
            .to_string_pretty(self, layout)
            .map_err(|error| {
                Diagnostic::error(
                    "bad_schema",
                    format!("the schema cannot be written: {error}"),
                )
            })?;
        Ok(format!(
            "// Generated from the Rust components. Commit it, and do not edit it.\nSchema{body}\n"
        ))
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes a [`crate::Value`] in place, as the RON that it is.
pub(crate) mod raw {
    use ron::value::RawValue;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    use crate::{Value, text};

    pub fn serialize<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
        RawValue::from_ron(&value.to_string())
            .map_err(ser::Error::custom)?
            .serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
        text::parse(Box::<RawValue>::deserialize(from)?.get_ron())
            .map_err(|error| de::Error::custom(error.message))
    }
}

/// As [`raw`], for a key that is left out when there is no value.
pub(super) mod raw_option {
    use serde::{Deserializer, Serializer};

    use crate::Value;

    pub fn serialize<S: Serializer>(value: &Option<Value>, to: S) -> Result<S::Ok, S::Error> {
        super::raw::serialize(value.as_ref().unwrap_or(&Value::unit()), to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
        super::raw::deserialize(from).map(Some)
    }
}
