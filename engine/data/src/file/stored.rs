//! How the fields of a record are spelt as values.

use std::{str::FromStr, sync::Arc};

use smol_str::{SmolStr, ToSmolStr};

use crate::{
    AssetPath, Diagnostic, EntityId, Guid, NameError, OrderKey, PropertyRef, Step, Table, Value,
    wording::{quoted, shortened},
};

/// Something that a record can hold.
///
/// An error's `place.field` is the path to the fault from the value that was read.
pub(crate) trait Stored: Sized {
    /// Whether `None` and `Some(x)` are data here, and not ways to leave a key out or to give it.
    const LITERAL: bool = false;

    fn read(value: &Value) -> Result<Self, Diagnostic>;

    fn write(&self) -> Value;

    /// Whether its key is left out of the file.
    fn is_absent(&self) -> bool {
        false
    }
}

pub(crate) fn mismatch(wanted: &str, found: &Value) -> Diagnostic {
    let found = shortened(&found.to_string());
    Diagnostic::error("type_mismatch", format!("expected {wanted}, not {found}"))
}

/// Puts `step` at the front of the path to a fault.
pub(crate) fn under(step: Step, mut problem: Diagnostic) -> Diagnostic {
    let inner = problem.place.field.steps().iter().cloned();
    problem.place.field = [step].into_iter().chain(inner).collect();
    problem
}

pub(crate) fn missing(key: &str) -> Diagnostic {
    Diagnostic::error("missing_field", format!("{} is missing", quoted(key)))
}

/// Declares the keys of a record, in the order that they are written. A new key is one more line here.
///
/// `rest` names the field that takes every other key: a table of unknown keys, or another record.
macro_rules! record {
    (
        $record:ident from $blank:expr,
        needs [$($needed:literal),*],
        { $($key:literal => $field:ident,)* },
        rest $rest:ident
    ) => {
        impl $crate::file::stored::Keyed for $record {
            const OWN_KEYS: &[&str] = &[$($key),*];

            fn take(
                &mut self,
                key: &smol_str::SmolStr,
                value: &$crate::Value,
            ) -> Result<(), $crate::Diagnostic> {
                match key.as_str() {
                    $($key => self.$field = $crate::file::stored::Stored::read(value)?,)*
                    _ => self.$rest.take(key, value)?,
                }
                Ok(())
            }

            fn give(&self, fields: &mut Vec<(smol_str::SmolStr, $crate::Value)>) {
                use $crate::file::stored::Stored;
                $(if !self.$field.is_absent() {
                    fields.push((smol_str::SmolStr::new_static($key), self.$field.write()));
                })*
                self.$rest.give(fields);
            }
        }

        impl $crate::file::stored::Stored for $record {
            fn read(value: &$crate::Value) -> Result<Self, $crate::Diagnostic> {
                $crate::file::stored::read_record($blank, &[$($needed),*], value)
            }

            fn write(&self) -> $crate::Value {
                let mut fields = Vec::new();
                $crate::file::stored::Keyed::give(self, &mut fields);
                $crate::Value::structure(fields)
            }
        }
    };
}

pub(crate) use record;

/// Something that takes and gives the keys of a record.
pub(crate) trait Keyed {
    const OWN_KEYS: &[&str];

    fn take(&mut self, key: &SmolStr, value: &Value) -> Result<(), Diagnostic>;

    fn give(&self, fields: &mut Vec<(SmolStr, Value)>);
}

impl Keyed for Table<SmolStr, Value> {
    const OWN_KEYS: &[&str] = &[];

    fn take(&mut self, key: &SmolStr, value: &Value) -> Result<(), Diagnostic> {
        self.insert(key.clone(), value.clone());
        Ok(())
    }

    fn give(&self, fields: &mut Vec<(SmolStr, Value)>) {
        fields.extend(self.iter().map(|(key, value)| (key.clone(), value.clone())));
    }
}

pub(crate) fn read_record<T: Keyed>(
    mut record: T,
    needed: &[&str],
    value: &Value,
) -> Result<T, Diagnostic> {
    let fields = value.fields();
    let fields = fields.ok_or_else(|| mismatch("fields in round brackets", value))?;
    for (key, field) in fields {
        let taken = record.take(key, field);
        taken.map_err(|problem| under(Step::Field(key.clone()), problem))?;
    }
    let Some(key) = needed.iter().find(|key| value.field(key).is_none()) else {
        return Ok(record);
    };
    let mut problem = missing(key);
    let names = fields.iter().map(|(name, _)| name.as_str());
    if let Some(near) = crate::wording::nearest(key, names) {
        problem.message += &format!("; is {} a misspelling of it?", quoted(near));
    }
    Err(problem)
}

impl Stored for Value {
    const LITERAL: bool = true;

    fn read(value: &Value) -> Result<Self, Diagnostic> {
        Ok(value.clone())
    }

    fn write(&self) -> Value {
        self.clone()
    }

    fn is_absent(&self) -> bool {
        self.is_unit()
    }
}

impl Stored for bool {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        value
            .as_bool()
            .ok_or_else(|| mismatch("true or false", value))
    }

    fn write(&self) -> Value {
        Value::Bool(*self)
    }

    fn is_absent(&self) -> bool {
        !self
    }
}

impl Stored for u32 {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        let whole = value.as_f64().filter(|n| f64::from(*n as u32) == *n);
        let whole = whole.ok_or_else(|| mismatch("a whole number", value))?;
        Ok(whole as u32)
    }

    fn write(&self) -> Value {
        Value::Int((*self).into())
    }
}

fn text(value: &Value) -> Result<&SmolStr, Diagnostic> {
    match value {
        Value::Str(text) => Ok(text),
        _ => Err(mismatch("text in double quotes", value)),
    }
}

impl Stored for SmolStr {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        text(value).cloned()
    }

    fn write(&self) -> Value {
        Value::Str(self.clone())
    }
}

fn read_name<T: FromStr<Err = NameError>>(value: &Value) -> Result<T, Diagnostic> {
    let parsed = text(value)?.parse();
    parsed.map_err(|error: NameError| Diagnostic::error("invalid_name", error.to_string()))
}

macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl Stored for $name {
            fn read(value: &Value) -> Result<Self, Diagnostic> {
                read_name(value)
            }

            fn write(&self) -> Value {
                Value::Str(self.to_smolstr())
            }
        }
    )*};
}

stored_as_text!(
    AssetPath,
    EntityId,
    Guid,
    OrderKey,
    crate::Port,
    PropertyRef
);

impl<T: Stored> Stored for Arc<T> {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        T::read(value).map(Arc::new)
    }

    fn write(&self) -> Value {
        T::write(self)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        match value {
            Value::Option(inner) if !T::LITERAL => inner.as_deref().map(T::read).transpose(),
            _ => T::read(value).map(Some),
        }
    }

    fn write(&self) -> Value {
        self.as_ref().map_or(Value::NONE, T::write)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        let Value::List(items) = value else {
            return Err(mismatch("a list in square brackets", value));
        };
        let read = |(at, item)| T::read(item).map_err(|problem| under(Step::Index(at), problem));
        items.iter().enumerate().map(read).collect()
    }

    fn write(&self) -> Value {
        Value::list(self.iter().map(T::write))
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}

pub(crate) fn read_map<K: Stored, V: Stored>(value: &Value) -> Result<Vec<(K, V)>, Diagnostic> {
    let Value::Map(pairs) = value else {
        return Err(mismatch("a map such as {\"name\": ...}", value));
    };
    // Collecting results would allocate too much, and then give some back.
    let mut entries = Vec::with_capacity(pairs.len());
    for (key, value) in pairs.iter() {
        let placed = |problem| under(Step::Key(key_text(key)), problem);
        entries.push((
            K::read(key).map_err(placed)?,
            V::read(value).map_err(placed)?,
        ));
    }
    Ok(entries)
}

/// A key as a step of a path names it.
pub(crate) fn key_text(key: &Value) -> SmolStr {
    match key {
        Value::Str(text) | Value::Ident(text) => text.clone(),
        other => other.to_smolstr(),
    }
}

impl<K: Stored + Ord, V: Stored> Stored for Table<K, V> {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        read_map(value).map(Self::from_iter)
    }

    fn write(&self) -> Value {
        Value::map(self.iter().map(|(key, value)| (key.write(), value.write())))
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}

/// A map that keeps the order of the file.
impl<V: Stored> Stored for Vec<(SmolStr, V)> {
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        read_map(value)
    }

    fn write(&self) -> Value {
        Value::map(self.iter().map(|(key, value)| (key.write(), value.write())))
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}
