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
        .unwrap_or_else(|| value.clone())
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
        .unwrap_or_else(|| value.clone())
    }
}

/// Each method gives `None` for a value that stays as it is.
struct Rewriter<'a> {
    schema: &'a Schema,
    path: Vec<Step>,
    rename: bool,
    visit: &'a mut dyn FnMut(&Type, &Value, &[Step]) -> Option<Value>,
}

impl Rewriter<'_> {
    fn at(&mut self, step: Step, ty: &Type, value: &Value) -> Option<Value> {
        self.path.push(step);
        let value = self.value(ty, value);
        self.path.pop();
        value
    }

    fn value(&mut self, ty: &Type, value: &Value) -> Option<Value> {
        match (ty, value) {
            (Type::Entity | Type::Asset(_) | Type::Property(_), _) => {
                (self.visit)(ty, leaf::unwrapped(value)?, &self.path)
            }
            (Type::Option(inner), Value::Option(held)) => {
                self.value(inner, held.as_ref()?).map(Value::some)
            }
            (Type::Option(inner), bare) => self.value(inner, bare),
            (
                Type::List(item) | Type::Array(item, _) | Type::Set(item),
                Value::List(items) | Value::Tuple(items),
            ) => {
                let items = replaced(items, |at, value| self.at(Step::Index(at), item, value))?;
                Some(match value {
                    Value::List(_) => Value::list(items),
                    _ => Value::tuple(items),
                })
            }
            (Type::Map(key_type, value_type), Value::Map(entries)) => {
                let entry = |_, (key, value): &(Value, Value)| match (
                    self.at(key_step(key), key_type, key),
                    self.at(key_step(key), value_type, value),
                ) {
                    (None, None) => None,
                    (new_key, new_value) => Some((
                        new_key.unwrap_or_else(|| key.clone()),
                        new_value.unwrap_or_else(|| value.clone()),
                    )),
                };
                replaced(entries, entry).map(Value::map)
            }
            (Type::Tuple(_) | Type::Named(_), _) => {
                let def = self.schema.def(ty);
                match def.map(|def| &def.shape) {
                    Some(Shape::Enum(variants)) => self.variant(variants, value),
                    _ => self.members(Members::new(ty, def)?, Some(ty), value),
                }
            }
            _ => None,
        }
    }

    fn variant(&mut self, variants: &[Variant], value: &Value) -> Option<Value> {
        let (old_name, old_body) = value.variant()?;
        let variant = Variant::find(variants, old_name)?;
        let name = if self.rename { &variant.name } else { old_name };
        let fields = Members::Fields(&variant.fields);
        let body = old_body.and_then(|body| self.members(fields, None, body));
        (name != old_name || body.is_some()).then(|| match body.or_else(|| old_body.cloned()) {
            Some(body) => Value::named(name.clone(), body),
            None => Value::Ident(name.clone()),
        })
    }

    fn members(&mut self, members: Members<'_>, ty: Option<&Type>, value: &Value) -> Option<Value> {
        let patch = members.open(ty, value)?;
        let mut entries = None;
        for (place, (member, old)) in patch.entries(members).enumerate() {
            let Ok(at) = member else { continue };
            if let (true, Patch::Named(named)) = (self.rename, patch) {
                let present = members.stored_name(at);
                if named.iter().all(|(name, _)| *name != present) {
                    entries.get_or_insert_with(|| patch.to_vec(members))[place].0 = present;
                }
            }
            let new = self.at(Step::Field(members.name(at)), members.ty(at), old);
            if let Some(new) = new.filter(|new| new != old) {
                entries.get_or_insert_with(|| patch.to_vec(members))[place].1 = new;
            }
        }
        entries.map(|entries| members.close(entries))
    }
}

/// `old` with the items that `new` gives in their places, if it gives any.
fn replaced<T: Clone>(old: &[T], mut new: impl FnMut(usize, &T) -> Option<T>) -> Option<Vec<T>> {
    let mut all = None;
    for (at, item) in old.iter().enumerate() {
        if let Some(item) = new(at, item) {
            all.get_or_insert_with(|| old.to_vec())[at] = item;
        }
    }
    all
}
