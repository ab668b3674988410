//! Changing parts of a stored value by their type, and leaving the rest as it is spelt.

use super::{
    Schema, Shape, Type, Variant,
    apply::key_step,
    leaf,
    members::{Members, Patch},
};
use crate::{FieldPath, Step, Value};

impl Schema {
    /// Calls `visit` with each entity, asset and property reference in a stored or resolved value, and
    /// puts in its place whatever that returns. `None` is no reference.
    pub fn map_references(
        &self,
        ty: &Type,
        value: &Value,
        mut visit: impl FnMut(&Type, &Value, &[Step]) -> Option<Value>,
    ) -> Value {
        Rewriter {
            schema: self,
            path: Vec::new(),
            rename: false,
            visit: &mut visit,
        }
        .value(ty, value)
    }

    /// Each reference in a stored or resolved value: its path, its type and what it says.
    pub fn references(&self, ty: &Type, value: &Value) -> Vec<(FieldPath, Type, Value)> {
        let mut found = Vec::new();
        self.map_references(ty, value, |ty, target, path| {
            found.push((path.iter().cloned().collect(), ty.clone(), target.clone()));
            None
        });
        found
    }

    /// Gives renamed fields and variants their present names.
    pub fn with_present_names(&self, ty: &Type, value: &Value) -> Value {
        Rewriter {
            schema: self,
            path: Vec::new(),
            rename: true,
            visit: &mut |_, _, _| None,
        }
        .value(ty, value)
    }
}

struct Rewriter<'a> {
    schema: &'a Schema,
    path: Vec<Step>,
    rename: bool,
    visit: &'a mut dyn FnMut(&Type, &Value, &[Step]) -> Option<Value>,
}

impl Rewriter<'_> {
    fn at(&mut self, step: Step, ty: &Type, value: &Value) -> Value {
        self.path.push(step);
        let value = self.value(ty, value);
        self.path.pop();
        value
    }

    fn value(&mut self, ty: &Type, value: &Value) -> Value {
        let schema = self.schema;
        match (ty, value) {
            (Type::Entity | Type::Asset(_) | Type::Property(_), _) => leaf::unwrapped(value)
                .and_then(|target| (self.visit)(ty, target, &self.path))
                .unwrap_or_else(|| value.clone()),
            (Type::Option(inner), Value::Option(held)) => held
                .as_ref()
                .map_or(Value::NONE, |held| Value::some(self.value(inner, held))),
            (Type::Option(inner), bare) => self.value(inner, bare),
            (
                Type::List(item) | Type::Array(item, _) | Type::Set(item),
                Value::List(items) | Value::Tuple(items),
            ) => {
                let items = items
                    .iter()
                    .enumerate()
                    .map(|(at, value)| self.at(Step::Index(at), item, value));
                if matches!(value, Value::List(_)) {
                    Value::list(items)
                } else {
                    Value::tuple(items)
                }
            }
            (Type::Map(key_type, value_type), Value::Map(entries)) => {
                Value::map(entries.iter().map(|(key, value)| {
                    (
                        self.at(key_step(key), key_type, key),
                        self.at(key_step(key), value_type, value),
                    )
                }))
            }
            (Type::Tuple(_) | Type::Named(_), _) => {
                match (schema.members(ty), schema.def(ty).map(|def| &def.shape)) {
                    (Some(members), _) => self.members(members, Some(ty), value),
                    (None, Some(Shape::Enum(variants))) => self
                        .variant(variants, value)
                        .unwrap_or_else(|| value.clone()),
                    _ => value.clone(),
                }
            }
            _ => value.clone(),
        }
    }

    fn variant(&mut self, variants: &[Variant], value: &Value) -> Option<Value> {
        let (name, body) = value.variant()?;
        let variant = Variant::find(variants, name)?;
        let name = if self.rename { &variant.name } else { name }.clone();
        Some(match body {
            Some(body) => Value::named(
                name,
                self.members(Members::Fields(&variant.fields), None, body),
            ),
            None => Value::Ident(name),
        })
    }

    fn members(&mut self, members: Members<'_>, ty: Option<&Type>, value: &Value) -> Value {
        let Some(patch) = members.open(ty, value) else {
            return value.clone();
        };
        let old = patch.to_vec(members);
        let new: Vec<_> = (old.iter().zip(patch.entries(members)))
            .map(|((name, _), (member, value))| {
                let Ok(at) = member else {
                    return (name.clone(), value.clone());
                };
                let present = members.stored_name(at);
                let free = !old.iter().any(|(other, _)| *other == present);
                let name = if self.rename && free && matches!(patch, Patch::Named(_)) {
                    present
                } else {
                    name.clone()
                };
                (
                    name,
                    self.at(Step::Field(members.name(at)), members.ty(at), value),
                )
            })
            .collect();
        if new == old {
            value.clone()
        } else {
            members.close(new)
        }
    }
}
