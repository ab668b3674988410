//! Finding a field by its path, and setting or reverting it in a stored patch.

use super::{
    Field, Problem, Schema, Shape, Type, Variant,
    apply::unknown_field,
    duration,
    leaf::{self, Misfit},
    members::Members,
    patch::with_member,
};
use crate::{FieldPath, Step, Value, limits, text};

/// One field of a resolved value.
#[derive(Clone, Debug)]
pub struct FieldRef<'s> {
    schema: &'s Schema,
    hops: Vec<Hop<'s>>,
    path: FieldPath,
    ty: &'s Type,
    value: Value,
    info: Option<&'s Field>,
    read_only: bool,
}

/// One step into a value. Each that enters something which is stored whole carries what that holds now.
#[derive(Clone, Debug)]
enum Hop<'s> {
    Member(Members<'s>, Option<&'s Type>, usize),
    /// A colour or quaternion.
    Whole(Value),
    Variant(&'s Variant, Value),
    Some(Value),
    Item {
        items: Value,
        at: usize,
        sorted: bool,
    },
    Entry {
        map: Value,
        key_type: &'s Type,
        key: Value,
    },
}

impl Hop<'_> {
    /// The duration that results if this step leads to its `secs`, and `new` has a fraction.
    fn whole_duration(&self, new: &Value) -> Option<Value> {
        matches!(self, Self::Member(_, Some(ty), 0) if ty.is_duration()).then_some(())?;
        duration::from_seconds(duration::fraction(new)?)
    }
}

impl Schema {
    /// Follows `path` into `resolved`.
    ///
    /// The path sees through options, one-field tuple structs and the current variant of an enum. A
    /// step that names another variant, a new key or the end of a list leads to a starting value.
    pub fn field<'s>(
        &'s self,
        ty: &'s Type,
        resolved: &Value,
        path: &FieldPath,
    ) -> Result<FieldRef<'s>, Problem> {
        let mut found = FieldRef {
            schema: self,
            hops: Vec::new(),
            path: path.clone(),
            ty,
            value: resolved.clone(),
            info: None,
            read_only: false,
        };
        let mut steps = path.steps();
        while !steps.is_empty() {
            let done = path.steps().len() - steps.len();
            let used = found.enter(steps).map_err(|(length, misfit)| {
                Problem::new(
                    path.steps().iter().take(done + length).cloned().collect(),
                    misfit,
                )
            })?;
            steps = steps.get(used..).unwrap_or_default();
        }
        Ok(found)
    }
}

impl<'s> FieldRef<'s> {
    /// What it holds.
    pub fn ty(&self) -> &'s Type {
        self.ty
    }

    /// Its resolved value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The attributes of the nearest struct field at or around it.
    pub fn info(&self) -> Option<&'s Field> {
        self.info
    }

    /// Reads a command's value for it, which must fit its type and range.
    pub fn read_json(&self, json: &serde_json::Value) -> Result<Value, Problem> {
        if self.read_only {
            return Err(Problem::new(
                self.path.clone(),
                ("read_only", "is read-only".into()),
            ));
        }
        if let Some((seconds, hop)) = json.as_f64().map(Value::F64).zip(self.hops.last())
            && hop.whole_duration(&seconds).is_some()
        {
            return Ok(seconds);
        }
        self.schema
            .field_from_json(self.ty, json, self.info)
            .map_err(|mut problem| {
                problem.field = self
                    .path
                    .steps()
                    .iter()
                    .chain(problem.field.steps())
                    .cloned()
                    .collect();
                problem
            })
    }

    /// The component's patch once this field is set to `new`, which may itself be sparse.
    pub fn set(&self, stored: Option<&Value>, new: &Value) -> Value {
        self.put(&self.hops, stored, new)
    }

    /// The component's patch without this field, or without the value around it that is stored whole.
    pub fn revert(&self, stored: &Value) -> Value {
        fn remove(hops: &[Hop<'_>], stored: &Value) -> Value {
            let Some((Hop::Member(members, ty, at), rest)) = hops.split_first() else {
                return Value::unit();
            };
            with_member(*members, *ty, Some(stored), *at, |old| {
                Some(remove(rest, old?)).filter(|left| !left.is_unit())
            })
        }
        if self.extract(stored).is_some() {
            remove(&self.hops, stored)
        } else {
            stored.clone()
        }
    }

    /// The part of a component's patch that sets this field, as a patch of its own.
    pub fn extract(&self, stored: &Value) -> Option<Value> {
        fn only(hops: &[Hop<'_>], stored: &Value) -> Option<Value> {
            let Some((Hop::Member(members, ty, at), rest)) = hops.split_first() else {
                return Some(stored.clone()).filter(|stored| !stored.is_unit());
            };
            let inner = only(rest, members.open(*ty, stored)?.get(*members, *at)?)?;
            Some(members.close(vec![(members.stored_name(*at), inner)]))
        }
        only(&self.hops, stored)
    }

    fn put(&self, hops: &[Hop<'_>], stored: Option<&Value>, new: &Value) -> Value {
        let Some((hop, rest)) = hops.split_first() else {
            return self.schema.merge(self.ty, stored, new);
        };
        // What is stored is edited in preference to what it resolves to, which would lose unknown fields.
        match hop {
            _ if let Some(whole) = hop.whole_duration(new) => whole,
            Hop::Member(members, ty, at) => with_member(*members, *ty, stored, *at, |old| {
                Some(self.put(rest, old, new))
            }),
            Hop::Whole(resolved) => self.put(rest, Some(resolved), new),
            Hop::Variant(variant, resolved) => {
                let body = stored
                    .and_then(Value::variant)
                    .filter(|(name, _)| **name == variant.name);
                Value::named(
                    variant.name.clone(),
                    self.put(
                        rest,
                        body.and_then(|(_, body)| body).or(Some(resolved)),
                        new,
                    ),
                )
            }
            Hop::Some(resolved) => Value::some(self.put(
                rest,
                stored.and_then(leaf::unwrapped).or(Some(resolved)),
                new,
            )),
            Hop::Item { items, at, sorted } => {
                let resolved = items.items().unwrap_or_default();
                let stored = stored
                    .and_then(Value::items)
                    .filter(|stored| !sorted && stored.len() == resolved.len());
                let mut items = stored.unwrap_or(resolved).to_vec();
                if let Some(item) = items.get_mut(*at) {
                    *item = self.put(rest, Some(item), new);
                }
                Value::list(items)
            }
            Hop::Entry { map, key_type, key } => {
                let is_key = |old: &Value| self.schema.apply(key_type, old, old) == *key;
                let holds = |map: &&Value| matches!(map, Value::Map(entries) if entries.iter().any(|(old, _)| is_key(old)));
                let Value::Map(entries) = stored.filter(holds).unwrap_or(map) else {
                    return map.clone();
                };
                let edited = |(old, value): &(Value, Value)| {
                    (
                        old.clone(),
                        if is_key(old) {
                            self.put(rest, Some(value), new)
                        } else {
                            value.clone()
                        },
                    )
                };
                Value::map(entries.iter().map(edited))
            }
        }
    }

    /// Goes one level in, and returns how many steps that used; or how many lead to the fault.
    fn enter(&mut self, steps: &[Step]) -> Result<usize, (usize, Misfit)> {
        let schema = self.schema;
        let Some(step) = steps
            .first()
            .filter(|_| self.hops.len() < 4 * limits::VALUE_DEPTH)
        else {
            return Err((0, ("too_deep", "is nested too deeply".into())));
        };
        let value = self.value.clone();
        match self.ty {
            Type::Option(inner) => {
                let held = leaf::unwrapped(&value)
                    .cloned()
                    .unwrap_or_else(|| schema.start(inner));
                self.go(Hop::Some(held.clone()), inner, held);
                Ok(0)
            }
            Type::List(item) | Type::Array(item, _) | Type::Set(item) => {
                let mut items = value.items().unwrap_or_default().to_vec();
                let missing = || {
                    (
                        1,
                        (
                            "no_such_item",
                            format!(
                                "is not there: the list has {} items",
                                value.items().map_or(0, <[_]>::len)
                            ),
                        ),
                    )
                };
                let at = step.index().ok_or_else(missing)?;
                if at == items.len() && steps.len() == 1 && !matches!(self.ty, Type::Array(..)) {
                    items.push(schema.start(item));
                }
                let held = items.get(at).cloned().ok_or_else(missing)?;
                self.go(
                    Hop::Item {
                        items: Value::list(items),
                        at,
                        sorted: matches!(self.ty, Type::Set(_)),
                    },
                    item,
                    held,
                );
                Ok(1)
            }
            Type::Map(key_type, value_type) => {
                let spellings = [
                    Some(Value::Str(step.text())),
                    text::parse(&step.text()).ok(),
                ];
                let key = spellings
                    .into_iter()
                    .flatten()
                    .find(|key| schema.check(key_type, key).is_empty());
                let key = key.ok_or_else(|| {
                    (
                        1,
                        (
                            "type_mismatch",
                            "is not a key that this map can have".into(),
                        ),
                    )
                })?;
                let key = schema.apply(key_type, &schema.start(key_type), &key);
                let mut entries = if let Value::Map(entries) = &value {
                    entries.to_vec()
                } else {
                    Vec::new()
                };
                let at = entries
                    .binary_search_by(|(old, _)| old.cmp(&key))
                    .unwrap_or_else(|at| {
                        entries.insert(at, (key.clone(), schema.start(value_type)));
                        at
                    });
                let held = entries[at].1.clone();
                self.go(
                    Hop::Entry {
                        map: Value::map(entries),
                        key_type,
                        key,
                    },
                    value_type,
                    held,
                );
                Ok(1)
            }
            ty => match (schema.members(ty), schema.def(ty).map(|def| &def.shape)) {
                (Some(members), _) => {
                    if schema.is_whole(ty) {
                        self.hops.push(Hop::Whole(value.clone()));
                    }
                    self.enter_member(members, Some(ty), &value, Some(step))
                        .map_err(|misfit| (1, misfit))
                }
                (None, Some(Shape::Enum(variants))) => {
                    let current = value
                        .variant()
                        .and_then(|(name, _)| Variant::find(variants, name));
                    let named = Variant::find(variants, &step.text());
                    let variant = named
                        .or(current)
                        .ok_or_else(|| (1, unknown_field(&step.text(), &[])))?;
                    let same = current.is_some_and(|current| current.name == variant.name);
                    let whole = if same {
                        value
                    } else {
                        schema.variant_start(variant)
                    };
                    let body = whole
                        .variant()
                        .and_then(|(_, body)| body.cloned())
                        .unwrap_or_else(Value::unit);
                    self.hops.push(Hop::Variant(variant, body.clone()));
                    let skipped = usize::from(named.is_some());
                    let used = self.enter_member(
                        Members::Fields(&variant.fields),
                        None,
                        &body,
                        steps.get(skipped),
                    );
                    used.map(|used| skipped + used)
                        .map_err(|misfit| (skipped + 1, misfit))
                }
                _ => Err((1, unknown_field(&step.text(), &[]))),
            },
        }
    }

    fn enter_member(
        &mut self,
        members: Members<'s>,
        ty: Option<&'s Type>,
        value: &Value,
        step: Option<&Step>,
    ) -> Result<usize, Misfit> {
        // In a tuple struct around a list, `[0]` is the list's first item and `0` is the list.
        let named = step.filter(|step| !members.is_newtype() || matches!(step, Step::Field(_)));
        let (at, used) = match (named.and_then(|step| members.position(&step.text())), step) {
            (Some(at), _) => (at, 1),
            _ if members.is_newtype() => (0, 0),
            (None, Some(step)) => return Err(unknown_field(&step.text(), &members.names())),
            (None, None) => {
                return Err((
                    "unknown_field",
                    "is a variant; set the field that holds it".into(),
                ));
            }
        };
        if let Some(field) = members.field(at) {
            self.info = Some(field);
            self.read_only |= field.read_only;
        }
        let held = members
            .of(value, at)
            .cloned()
            .unwrap_or_else(|| self.schema.start(members.ty(at)));
        self.go(Hop::Member(members, ty, at), members.ty(at), held);
        Ok(used)
    }

    fn go(&mut self, hop: Hop<'s>, ty: &'s Type, value: Value) {
        self.hops.push(hop);
        (self.ty, self.value) = (ty, value);
    }
}
