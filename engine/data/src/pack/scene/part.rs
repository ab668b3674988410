//! What the components of many entities have in common.

use crate::{
    EntityId, Guid, TypeEntry, Value,
    resolve::{Presence, Slot},
    schema::{Component, Schema, Source, Type},
};

/// A resolved component, less the numbers that each entity with it holds for itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Part {
    /// Its type.
    pub component: TypeEntry,
    /// Whether it is stored or inherited, and not only required.
    pub listed: bool,
    /// As [`Slot::is_implied`].
    pub implied: bool,
    /// The assigned property, for a type that a property declares.
    pub property: Option<Guid>,
    /// The places of the fields that each entity sets.
    pub own: Vec<usize>,
    /// Its value, in which those fields have their defaults.
    pub shared: Value,
}

impl Part {
    /// Splits a component into what it may share and its own numbers, which are added to `numbers`.
    pub(super) fn split(slot: &Slot<'_>, schema: &Schema, numbers: &mut Vec<Value>) -> Self {
        let component = slot.component();
        let (value, default) = (slot.value(), schema.default_of(component));
        let (mut own, mut defaults, mut is_plain) = (Vec::new(), Vec::new(), true);
        for at in 0.. {
            match member(&value, at).zip(member(&default, at)) {
                Some((field, default)) if field == default => {}
                Some((field, default)) if is_number(field) => {
                    own.push(at);
                    numbers.push(field.clone());
                    defaults.push(default.clone());
                }
                Some(_) => is_plain = false,
                None => break,
            }
        }
        let is_declared = component.source() == Source::Property;
        Self {
            component: TypeEntry {
                provider: None,
                ..component.entry()
            },
            listed: slot.presence() != Presence::Required,
            implied: slot.is_implied(),
            property: (slot.property().filter(|_| is_declared)).map(|property| property.guid),
            // The default itself is quicker to make and to compare than a copy of it.
            shared: if is_plain && !own.is_empty() {
                default
            } else {
                with(&value, &own, &defaults)
            },
            own,
        }
    }

    /// The resolved value for an entity with these numbers.
    ///
    /// A player that was built elsewhere may have another version of the type than the export saw.
    pub fn value(&self, numbers: &[Value], component: &Component, schema: &Schema) -> Value {
        let whole = with(&self.shared, &self.own, numbers);
        let current = component.migrate(&whole, self.component.version, false);
        schema.apply(component.ty(), &schema.default_of(component), &current)
    }

    /// The entities that it refers to.
    pub fn targets(
        &self,
        component: &Component,
        schema: &Schema,
    ) -> impl Iterator<Item = EntityId> + use<> {
        let references = (component.refers())
            .then(|| schema.references(component.ty(), &self.value(&[], component, schema)));
        let entities = (references.into_iter().flatten()).filter(|(_, ty, _)| *ty == Type::Entity);
        entities.filter_map(|(.., target)| target.as_str()?.parse().ok())
    }
}

fn member(value: &Value, at: usize) -> Option<&Value> {
    match value {
        Value::Struct(fields) => fields.get(at).map(|(_, field)| field),
        Value::Tuple(items) => items.get(at),
        _ => None,
    }
}

/// Whether it is a number, a truth value, a vector or a quaternion.
pub(super) fn is_number(value: &Value) -> bool {
    match value {
        Value::Bool(_) | Value::Int(_) | Value::F32(_) | Value::F64(_) => true,
        Value::Tuple(axes) => axes.iter().all(|axis| matches!(axis, Value::F32(_))),
        _ => false,
    }
}

/// `value` with `new` in its `places`.
fn with(value: &Value, places: &[usize], new: &[Value]) -> Value {
    let chosen = |at: usize, old: &Value| {
        let mut given = places.iter().zip(new);
        let new = given.find_map(|(place, new)| (*place == at).then_some(new));
        new.unwrap_or(old).clone()
    };
    match value {
        _ if places.is_empty() => value.clone(),
        Value::Struct(fields) => Value::structure(
            (fields.iter().enumerate()).map(|(at, (name, old))| (name.clone(), chosen(at, old))),
        ),
        Value::Tuple(items) => {
            Value::tuple(items.iter().enumerate().map(|(at, old)| chosen(at, old)))
        }
        _ => value.clone(),
    }
}
