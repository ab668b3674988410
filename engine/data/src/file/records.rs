//! The keys of each record in a scene or property file.

use std::sync::Arc;

use smol_str::SmolStr;

use super::stored::{Keyed, Stored, read_map, record, under};
use crate::{
    Connection, Diagnostic, Entity, EntityId, Header, Layer, Parameter, Property, Scene, Step,
    Table, TypeEntry, Value,
    merge::Conflict,
    text::{FORMAT, check_format},
    wording::{did_you_mean, quoted},
};

record! {
    Layer from Layer::default(), needs [], {
        "name" => name,
        "enabled" => enabled,
        "properties" => properties,
        "components" => components,
        "removed" => removed,
        "connections" => connections,
        "edges_set_on" => edges_set_on,
    }, rest unknown
}

record! {
    Entity from Entity::default(), needs [], {
        "parent" => parent,
        "order" => order,
        "prefab" => prefab,
        "overrides" => overrides,
    }, rest layer
}

record! {
    Header from Header::default(), needs [], {
        "conflicts" => conflicts,
        "types" => types,
        "former_ids" => former_ids,
    }, rest unknown
}

record! {
    Property from Property::new(""), needs ["name"], {
        "conflicts" => conflicts,
        "name" => name,
        "manual" => manual,
        "description" => description,
        "guid" => guid,
        "parent" => parent,
        "parent_name" => parent_name,
        "type" => component,
        "parameters" => parameters,
        "values" => values,
    }, rest unknown
}

record! {
    Parameter from Parameter::blank(), needs ["type"], {
        "type" => ty,
        "default" => default,
        "min" => min,
        "max" => max,
        "description" => description,
    }, rest unknown
}

/// Two lists of keys as one.
macro_rules! joined {
    ($first:expr, $second:expr) => {
        &const {
            let (first, second): (&[&str], &[&str]) = ($first, $second);
            let mut keys = [""; $first.len() + $second.len()];
            let (head, tail) = keys.split_at_mut(first.len());
            head.copy_from_slice(first);
            tail.copy_from_slice(second);
            keys
        }
    };
}

macro_rules! plain_record {
    ($($record:ident),*) => {$(
        impl $record {
            /// The keys that this version knows.
            pub(crate) const KEYS: &[&str] = <$record as Keyed>::OWN_KEYS;

            /// The record as a file spells it, without the keys that say nothing.
            pub fn to_value(&self) -> Value {
                self.write()
            }

            /// Reads the record. Keys that are not known are kept in `unknown`.
            pub fn from_value(value: &Value) -> Result<Self, Diagnostic> {
                Self::read(value).map_err(with_path)
            }
        }
    )*};
}

plain_record!(Layer, Header, Parameter);

impl Parameter {
    fn blank() -> Self {
        Self {
            ty: Value::unit(),
            default: None,
            min: None,
            max: None,
            description: None,
            unknown: Table::default(),
        }
    }
}

impl Entity {
    /// The keys that this version knows, with those of its layer.
    pub(crate) const KEYS: &[&str] = joined!(Entity::OWN_KEYS, Layer::KEYS);

    /// The record as a file spells it, without the keys that say nothing.
    pub fn to_value(&self) -> Value {
        let mut fields = Vec::new();
        self.give(&mut fields);
        fields.sort_by_key(|(key, _)| (key != "name", key == "overrides"));
        Value::structure(fields)
    }

    /// Reads the record. Keys that are not known are kept in its layer's `unknown`.
    pub fn from_value(value: &Value) -> Result<Self, Diagnostic> {
        Self::read(value).map_err(with_path)
    }
}

impl Property {
    /// The keys that this version knows.
    pub(crate) const KEYS: &[&str] = joined!(&["format"], Property::OWN_KEYS);

    /// The whole file, from `Property(format: 1, ` on.
    pub fn to_value(&self) -> Value {
        file("Property", self, None)
    }

    /// Reads a whole file's value. Keys that are not known are kept in `unknown`.
    pub fn from_value(value: &Value) -> Result<Self, Diagnostic> {
        check_file("Property", value)?;
        let mut property = Self::read(value).map_err(with_path)?;
        property.unknown.remove("format");
        Ok(property)
    }
}

impl Scene {
    /// The keys that this version knows, with those of the header.
    pub(crate) const KEYS: &[&str] = joined!(&["format", "entities"], Header::KEYS);

    /// The whole file, from `Scene(format: 1, ` on, with the entities in the order of their ids.
    pub fn to_value(&self) -> Value {
        let entities = self.sorted().map(|(id, e)| (id.into(), e.to_value()));
        self.header.file(Some(Value::map(entities)))
    }

    /// Reads a whole file's value.
    pub fn from_value(value: &Value) -> Result<Self, Diagnostic> {
        let header = Header::of_file(value)?;
        let entities: Vec<(EntityId, Arc<Entity>)> = (value.field("entities"))
            .map_or(Ok(Vec::new()), read_map)
            .map_err(|problem| with_path(under(Step::Field("entities".into()), problem)))?;
        Ok(Self::new(header, entities))
    }
}

impl Header {
    /// The value of a scene file that has this header.
    pub(crate) fn file(&self, entities: Option<Value>) -> Value {
        file("Scene", self, entities)
    }

    /// Reads all of a scene file's value but its entities.
    pub(crate) fn of_file(value: &Value) -> Result<Self, Diagnostic> {
        check_file("Scene", value)?;
        let mut header = Self::from_value(value)?;
        header.unknown.remove("format");
        header.unknown.remove("entities");
        Ok(header)
    }
}

fn file(name: &str, record: &impl Keyed, entities: Option<Value>) -> Value {
    let mut fields = vec![("format".into(), FORMAT.write())];
    record.give(&mut fields);
    fields.extend(entities.map(|entities| ("entities".into(), entities)));
    Value::named(name, Value::structure(fields))
}

fn check_file(wanted: &str, value: &Value) -> Result<(), Diagnostic> {
    if let Some(format) = value.field("format") {
        check_format(format).map_err(|problem| under(Step::Field("format".into()), problem))?;
    }
    match value.variant() {
        Some((name, _)) if name != wanted => {
            let (hint, name) = (did_you_mean(name, [wanted]), quoted(name));
            let message = format!("this kind of file holds {wanted}(...), not {name}{hint}");
            Err(Diagnostic::error("type_mismatch", message))
        }
        _ => Ok(()),
    }
}

/// Starts the message with the path to the fault.
pub(super) fn with_path(mut problem: Diagnostic) -> Diagnostic {
    if !problem.place.field.is_empty() {
        let path = crate::wording::shortened(&problem.place.field.to_string());
        problem.message = format!("{path}: {}", problem.message);
    }
    problem
}

/// Reads the keys of a record that has no place for unknown ones.
fn closed<'a, const N: usize>(
    value: &'a Value,
    keys: [&str; N],
) -> Result<[Option<&'a Value>; N], Diagnostic> {
    let unknown = super::stored::read_record(Table::default(), &keys[..1], value)?;
    match unknown.keys().find(|key| !keys.contains(&key.as_str())) {
        Some(key) => {
            let message = format!("unknown key{}", did_you_mean(key, keys));
            let problem = Diagnostic::error("unknown_field", message);
            Err(under(Step::Field(key.clone()), problem))
        }
        None => Ok(keys.map(|key| value.field(key))),
    }
}

fn optional<T: Stored>(key: &str, value: Option<&Value>) -> Result<Option<T>, Diagnostic> {
    let read = value.map_or(Ok(None), Option::read);
    read.map_err(|problem| under(Step::Field(key.into()), problem))
}

fn present<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    let fields = fields.into_iter();
    Value::structure(fields.filter_map(|(key, value)| Some((key, value?))))
}

impl Stored for TypeEntry {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        let [key, version, provider] = closed(value, ["key", "version", "crate"])?;
        let key = optional::<SmolStr>("key", key)?;
        Ok(Self {
            key: key.ok_or_else(|| super::stored::missing("key"))?,
            version: optional("version", version)?.unwrap_or(1),
            provider: optional("crate", provider)?,
        })
    }

    fn write(&self) -> Value {
        present([
            ("key", Some(self.key.write())),
            ("version", Some(self.version.write())),
            ("crate", self.provider.as_ref().map(Stored::write)),
        ])
    }
}

impl Stored for Connection {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        let [entity, output, delayed] = closed(value, ["entity", "output", "delayed"])?;
        let missing = super::stored::missing;
        Ok(Self::new(
            optional("entity", entity)?.ok_or_else(|| missing("entity"))?,
            optional("output", output)?.ok_or_else(|| missing("output"))?,
            optional("delayed", delayed)?.unwrap_or(false),
        ))
    }

    fn write(&self) -> Value {
        present([
            ("entity", Some(self.entity.write())),
            ("output", Some(self.output.write())),
            ("delayed", self.delayed.then_some(Value::Bool(true))),
        ])
    }
}

impl Stored for Conflict {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        let keys = [
            "at",
            "ours",
            "theirs",
            "ours_version",
            "theirs_version",
            "also",
        ];
        let [at, ours, theirs, ours_version, theirs_version, also] = closed(value, keys)?;
        let path = at.and_then(Value::items).filter(|path| !path.is_empty());
        let wanted = "at: (key, key, ...)";
        Ok(Self {
            at: (path.ok_or_else(|| super::stored::mismatch(wanted, value))?).to_vec(),
            ours: ours.cloned(),
            theirs: theirs.cloned(),
            ours_version: optional("ours_version", ours_version)?,
            theirs_version: optional("theirs_version", theirs_version)?,
            also: optional("also", also)?.unwrap_or_default(),
        })
    }

    fn write(&self) -> Value {
        present([
            ("at", Some(Value::tuple(self.at.iter().cloned()))),
            ("ours", self.ours.clone()),
            ("theirs", self.theirs.clone()),
            (
                "ours_version",
                self.ours_version.as_ref().map(Stored::write),
            ),
            (
                "theirs_version",
                self.theirs_version.as_ref().map(Stored::write),
            ),
            ("also", (!self.also.is_empty()).then(|| self.also.write())),
        ])
    }
}
