//! Bringing values that were stored for an older version of a component up to date.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Component, file::raw, leaf};
use crate::{Diagnostic, FieldPath, Step, TypeEntry, Value};

/// What changed between one version of a component and the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Migration {
    /// The version that it leads to: 2 for the first.
    pub to: u32,
    /// The changes, in the order in which they are made.
    pub changes: Vec<Change>,
}

impl Migration {
    /// The changes that lead to version `to`.
    pub fn new(to: u32, changes: Vec<Change>) -> Self {
        Self { to, changes }
    }
}

/// One change to stored values. Its paths use the names of that moment.
///
/// A path sees through options and a variant's name, and `[*]` stands for every item of a list or map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Change {
    /// Renames a field, or moves it into or out of a nested struct.
    Move {
        /// Where it was.
        from: FieldPath,
        /// Where it is now.
        to: FieldPath,
    },
    /// Renames a variant of the enum in a field.
    RenameVariant {
        /// The field.
        field: FieldPath,
        /// The old name.
        from: SmolStr,
        /// The new name.
        to: SmolStr,
    },
    /// Multiplies every number in a field.
    Scale {
        /// The field.
        field: FieldPath,
        /// The factor.
        by: f64,
    },
    /// Fits a field's value to a type that holds more.
    Widen {
        /// The field.
        field: FieldPath,
        /// The kind of its new type.
        to: Wider,
    },
    /// Drops a field.
    Remove {
        /// The field.
        field: FieldPath,
    },
    /// Stores the old default wherever the field was left to its default.
    Fill {
        /// The field.
        field: FieldPath,
        /// The old default.
        #[serde(with = "raw")]
        value: Value,
    },
}

/// What a type was widened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wider {
    /// A larger integer or a float; `true` and `false` become 1 and 0.
    Number,
    /// An `Option` of the old type.
    Option,
    /// A list, with the old value as its one item.
    List,
    /// A vector of this many axes. A number goes to every axis; a shorter vector leaves the new axes unset.
    Vector(usize),
}

impl Component {
    /// Brings a patch that was stored for `version` up to date.
    ///
    /// `lowest` says that the patch lies directly on the type's default. Only then is an old default
    /// filled in, because anywhere else it would hide what is inherited.
    pub fn migrate(&self, patch: &Value, version: u32, lowest: bool) -> Value {
        self.current(patch, version, lowest).into_owned()
    }

    /// As [`Self::migrate`], but a patch that is up to date is not cloned.
    pub(crate) fn current<'v>(
        &self,
        patch: &'v Value,
        version: u32,
        lowest: bool,
    ) -> Cow<'v, Value> {
        let due = self
            .migrations
            .iter()
            .filter(|migration| migration.to > version);
        due.flat_map(|migration| &migration.changes)
            .fold(Cow::Borrowed(patch), |patch, change| {
                Cow::Owned(change.apply(&patch, lowest))
            })
    }

    /// The warning for values that record no version, if migrating them from the first changes them.
    /// They may have been typed for a later one.
    pub fn assumed_version(&self, name: &str, stored: &Value) -> Option<Diagnostic> {
        let message = || {
            format!(
                "the file records no version of {name}, so its values are migrated from version 1 to {}; \
                `dunlin migrate` writes that. If they were typed for version {0}, record (key: \"{}\", version: {0})",
                self.version,
                self.identity()
            )
        };
        let changes = *self.current(stored, TypeEntry::FIRST_VERSION, true) != *stored;
        changes.then(|| Diagnostic::warning("assumed_version", message()))
    }

    pub(super) fn migration_faults(&self) -> Option<Diagnostic> {
        let ordered = self.migrations.is_sorted_by(|a, b| a.to < b.to);
        let within = self
            .migrations
            .iter()
            .all(|migration| (2..=self.version).contains(&migration.to));
        let message = || {
            format!(
                "the migrations of {} must lead to rising versions, from 2 to {}",
                self.path, self.version
            )
        };
        (!ordered || !within).then(|| Diagnostic::error("bad_migration", message()))
    }
}

impl Change {
    /// Makes the change in one patch; `lowest` is as for [`Component::migrate`].
    pub fn apply(&self, patch: &Value, lowest: bool) -> Value {
        let each = |field: &FieldPath, change: &dyn Fn(&Value) -> Value| {
            edit(Some(patch), field.steps(), &mut |old| old.map(change))
        };
        let changed = match self {
            Self::Move { from, to } => {
                let (from, to) = (from.steps(), to.steps());
                let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
                let shared = shared
                    .min(from.len().saturating_sub(1))
                    .min(to.len().saturating_sub(1));
                edit(Some(patch), &from[..shared], &mut |holder| {
                    Some(moved(holder?, &from[shared..], &to[shared..]))
                })
            }
            Self::RenameVariant { field, from, to } => {
                each(field, &|value| renamed(value, from, to))
            }
            Self::Scale { field, by } => each(field, &|value| scaled(value, *by)),
            Self::Widen { field, to } => each(field, &|value| widened(value, *to)),
            Self::Remove { field } => edit(Some(patch), field.steps(), &mut |_| None),
            Self::Fill { field, value } if lowest || field.steps().iter().any(is_every) => {
                edit(Some(patch), field.steps(), &mut |old| {
                    Some(filled(old, value))
                })
            }
            Self::Fill { .. } => return patch.clone(),
        };
        changed.unwrap_or_else(Value::unit)
    }
}

fn is_every(step: &Step) -> bool {
    matches!(step, Step::Key(key) if key == "*")
}

/// What a stored struct calls the step.
fn stored_name(step: &Step) -> SmolStr {
    step.index()
        .map_or_else(|| step.text(), |at| format!("_{at}").into())
}

/// Replaces what lies at `steps`, making the structs on the way there if something is put in them.
fn edit(
    value: Option<&Value>,
    steps: &[Step],
    change: &mut dyn FnMut(Option<&Value>) -> Option<Value>,
) -> Option<Value> {
    let Some((step, rest)) = steps.split_first() else {
        return change(value);
    };
    let mut inside = |value: &Value, steps: &[Step]| {
        edit(Some(value), steps, change).unwrap_or_else(Value::unit)
    };
    let axis = ["x", "y", "z", "w"]
        .iter()
        .position(|axis| step.text() == *axis);
    let mut fields = match value {
        Some(Value::Option(held)) => {
            return Some(
                held.as_ref()
                    .map_or(Value::NONE, |held| Value::some(inside(held, steps))),
            );
        }
        Some(Value::Named(named)) if named.0 == step.text() => {
            return Some(Value::named(named.0.clone(), inside(&named.1, rest)));
        }
        // A step with a capital letter names a variant, and this is another one.
        Some(other @ Value::Named(_)) if step.text().starts_with(char::is_uppercase) => {
            return Some(other.clone());
        }
        Some(Value::Named(named)) => {
            return Some(Value::named(named.0.clone(), inside(&named.1, steps)));
        }
        Some(Value::List(items)) if is_every(step) => {
            return Some(Value::list(items.iter().map(|item| inside(item, rest))));
        }
        Some(Value::Map(entries)) if is_every(step) => {
            return Some(Value::map(
                entries
                    .iter()
                    .map(|(key, value)| (key.clone(), inside(value, rest))),
            ));
        }
        None if is_every(step) || step.text().starts_with(char::is_uppercase) => return None,
        None => Vec::new(),
        Some(Value::Struct(fields)) => fields.to_vec(),
        Some(Value::Tuple(items)) if items.is_empty() => Vec::new(),
        Some(Value::Tuple(items)) if step.index().is_some() => items
            .iter()
            .enumerate()
            .map(|(at, item)| (stored_name(&Step::Index(at)), item.clone()))
            .collect(),
        Some(Value::Tuple(items)) if items.len() == 1 => {
            return Some(Value::tuple([inside(&items[0], steps)]));
        }
        Some(Value::Tuple(items) | Value::List(items)) if axis.is_some() && items.len() <= 4 => {
            axes(items)
        }
        Some(other) => return Some(other.clone()),
    };
    let name = stored_name(step);
    let at = fields.iter().position(|(old, _)| *old == name);
    let old = at.map(|at| fields.remove(at).1);
    let new = edit(old.as_ref(), rest, change);
    if new == old {
        return value.cloned();
    }
    // A struct that has lost its last field sets nothing, and its own field may be gone from the type.
    let new = new.filter(|new| rest.is_empty() || !new.is_unit());
    let at = at.unwrap_or(fields.len());
    fields.splice(at..at, new.map(|new| (name, new)));
    Some(match value {
        Some(Value::Tuple(items)) if !items.is_empty() && items.len() == fields.len() => {
            Value::tuple(fields.into_iter().map(|(_, item)| item))
        }
        _ => Value::structure(fields),
    })
}

fn axes(items: &[Value]) -> Vec<(SmolStr, Value)> {
    ["x", "y", "z", "w"]
        .into_iter()
        .map(SmolStr::from)
        .zip(items.iter().cloned())
        .collect()
}

fn moved(holder: &Value, from: &[Step], to: &[Step]) -> Value {
    if let (Value::Struct(fields), [from], [to]) = (holder, from, to)
        && holder.field(&stored_name(to)).is_none()
    {
        let rename = |name: &SmolStr| {
            if *name == stored_name(from) {
                stored_name(to)
            } else {
                name.clone()
            }
        };
        return Value::structure(
            fields
                .iter()
                .map(|(name, value)| (rename(name), value.clone())),
        );
    }
    let mut taken = None;
    let rest = edit(Some(holder), from, &mut |old| {
        taken = old.cloned();
        None
    });
    let Some(value) = taken else {
        return holder.clone();
    };
    let mut placed = false;
    let moved = edit(rest.as_ref(), to, &mut |old| {
        placed = old.is_none_or(Value::is_unit);
        Some(value.clone())
    });
    // If the new place is taken, the old field stays, and is reported as unknown.
    moved.filter(|_| placed).unwrap_or_else(|| holder.clone())
}

fn renamed(value: &Value, from: &str, to: &SmolStr) -> Value {
    match value {
        Value::Ident(name) | Value::Str(name) if name == from => Value::Ident(to.clone()),
        Value::Named(named) if named.0 == from => Value::named(to.clone(), named.1.clone()),
        Value::Option(Some(held)) => Value::some(renamed(held, from, to)),
        Value::List(items) => Value::list(items.iter().map(|item| renamed(item, from, to))),
        other => other.clone(),
    }
}

fn scaled(value: &Value, by: f64) -> Value {
    match value {
        Value::Option(Some(held)) => Value::some(scaled(held, by)),
        Value::List(items) => Value::list(items.iter().map(|item| scaled(item, by))),
        Value::Tuple(items) => Value::tuple(items.iter().map(|item| scaled(item, by))),
        Value::Struct(fields) => Value::structure(
            fields
                .iter()
                .map(|(name, value)| (name.clone(), scaled(value, by))),
        ),
        Value::Map(entries) => Value::map(
            entries
                .iter()
                .map(|(key, value)| (key.clone(), scaled(value, by))),
        ),
        Value::Named(named) => Value::named(named.0.clone(), scaled(&named.1, by)),
        Value::Int(number) if by.fract() == 0.0 => number
            .checked_mul(by as i128)
            .map_or(Value::F64(*number as f64 * by), Value::Int),
        // Through its text, so that the result is the same whether or not the file was saved first.
        Value::F32(number) => Value::F64(number.to_string().parse().unwrap_or(f64::NAN) * by),
        other => other
            .as_f64()
            .map_or_else(|| other.clone(), |number| Value::F64(number * by)),
    }
}

fn widened(value: &Value, to: Wider) -> Value {
    match (to, value) {
        (Wider::Number, Value::Bool(truth)) => Value::Int((*truth).into()),
        (Wider::Number | Wider::Vector(_), Value::F32(_)) => widened(&scaled(value, 1.0), to),
        (Wider::Option, Value::Option(_)) | (Wider::Number, _) => value.clone(),
        (Wider::Option, _) => Value::some(value.clone()),
        (Wider::List, _) => Value::list(leaf::unwrapped(value).cloned()),
        (Wider::Vector(count), _) => match value.items() {
            Some(items) if items.len() < count => Value::structure(axes(items)),
            None if value.as_f64().is_some() => {
                Value::tuple(std::iter::repeat_n(value.clone(), count.min(4)))
            }
            _ => value.clone(),
        },
    }
}

/// What is stored, with the parts of the old default that it leaves unset.
fn filled(stored: Option<&Value>, default: &Value) -> Value {
    let defaults = match default {
        Value::Struct(fields) => fields.to_vec(),
        Value::Tuple(items)
            if stored
                .and_then(Value::fields)
                .is_some_and(|set| set.iter().all(|(name, _)| name.len() == 1)) =>
        {
            axes(items)
        }
        _ => return stored.unwrap_or(default).clone(),
    };
    let mut fields = match stored {
        None => Vec::new(),
        Some(Value::Struct(fields)) => fields.to_vec(),
        Some(unit) if unit.is_unit() => return default.clone(),
        Some(whole) => return whole.clone(),
    };
    for (name, default) in defaults {
        match fields.iter_mut().find(|(set, _)| *set == name) {
            Some((_, value)) => *value = filled(Some(value), &default),
            None => fields.push((name, default)),
        }
    }
    Value::structure(fields)
}
