//! Values as commands and dumps spell them, which is as serde does.

use serde_json::Value as Json;

use super::{
    Field, Problem, Schema, Shape, Type, Variant, apply::key_step, duration, members::Members,
};
use crate::{FieldPath, Value, json, limits, text};

impl Schema {
    /// Spells a resolved value.
    pub fn to_json(&self, ty: &Type, value: &Value) -> Json {
        match (ty, value) {
            (Type::Option(inner), Value::Option(Some(held))) => self.to_json(inner, held),
            (Type::List(item) | Type::Array(item, _) | Type::Set(item), Value::List(items)) => {
                items
                    .iter()
                    .map(|value| self.to_json(item, value))
                    .collect()
            }
            (Type::Map(key_type, value_type), Value::Map(entries)) => {
                let text_keys = entries.iter().all(|(key, _)| {
                    key.items().is_none() && !matches!(key, Value::Struct(_) | Value::Named(_))
                });
                let entries = entries
                    .iter()
                    .map(|(key, value)| (key, self.to_json(value_type, value)));
                if text_keys {
                    Json::Object(
                        entries
                            .map(|(key, value)| (key_step(key).text().into(), value))
                            .collect(),
                    )
                } else {
                    entries
                        .map(|(key, value)| Json::from(vec![self.to_json(key_type, key), value]))
                        .collect()
                }
            }
            _ => match (
                self.members(ty),
                self.def(ty).map(|def| &def.shape),
                value.variant(),
            ) {
                (Some(members), ..) => self.members_to_json(members, value),
                (None, Some(Shape::Enum(variants)), Some((name, Some(body)))) => {
                    let fields =
                        Variant::find(variants, name).map_or(&[][..], |variant| &variant.fields);
                    Json::from_iter([(
                        name.as_str(),
                        self.members_to_json(Members::Fields(fields), body),
                    )])
                }
                _ => json::from_value(value),
            },
        }
    }

    fn members_to_json(&self, members: Members<'_>, value: &Value) -> Json {
        let member = |at| {
            members
                .of(value, at)
                .map_or(Json::Null, |held| self.to_json(members.ty(at), held))
        };
        if members.is_newtype() {
            member(0)
        } else if members.is_placed() {
            (0..members.len()).map(member).collect()
        } else {
            Json::Object(
                (0..members.len())
                    .map(|at| (members.name(at).into(), member(at)))
                    .collect(),
            )
        }
    }

    /// Reads a command's value as a patch: sparse where the type merges by field, and complete elsewhere.
    pub fn from_json(&self, ty: &Type, json: &Json) -> Result<Value, Problem> {
        self.field_from_json(ty, json, None)
    }

    pub(super) fn field_from_json(
        &self,
        ty: &Type,
        json: &Json,
        field: Option<&Field>,
    ) -> Result<Value, Problem> {
        let too_deep = || {
            Problem::new(
                FieldPath::default(),
                ("too_deep", "is nested too deeply".into()),
            )
        };
        let stored = self.respell(ty, json, 0).ok_or_else(too_deep)?;
        match self.check_field(ty, &stored, field).into_iter().next() {
            Some(problem) => Err(problem),
            None => Ok(self.normalized(ty, &stored)),
        }
    }

    fn normalized(&self, ty: &Type, stored: &Value) -> Value {
        match self
            .merged_members(ty)
            .and_then(|members| Some((members, members.open(Some(ty), stored)?)))
        {
            Some((members, patch)) => {
                let set = (0..members.len()).filter_map(|at| {
                    Some((
                        members.stored_name(at),
                        self.normalized(members.ty(at), patch.get(members, at)?),
                    ))
                });
                members.close(set.collect())
            }
            None if stored.is_unit() && self.def(ty).is_some() => Value::unit(),
            None => self.apply(ty, &self.start(ty), stored),
        }
    }

    /// The RON spelling, without judging it. Half of the depth limit is left for the path and the file around it.
    fn respell(&self, ty: &Type, json: &Json, depth: usize) -> Option<Value> {
        let depth = Some(depth + 1).filter(|depth| *depth < limits::VALUE_DEPTH / 2)?;
        let untyped = || json::to_value(json);
        Some(match (ty, json) {
            (Type::F32 | Type::F64, Json::String(text)) if text == "inf" || text == "-inf" => {
                Value::F64(text.parse().ok()?)
            }
            _ if ty.is_duration() => duration::respelt(ty, &untyped()).unwrap_or_else(untyped),
            (Type::Option(_), Json::Null) => Value::NONE,
            (Type::Option(inner), _) => Value::some(self.respell(inner, json, depth)?),
            (Type::List(item) | Type::Array(item, _) | Type::Set(item), Json::Array(items)) => {
                Value::List(
                    items
                        .iter()
                        .map(|json| self.respell(item, json, depth))
                        .collect::<Option<_>>()?,
                )
            }
            (Type::Map(key_type, value_type), Json::Object(entries)) => {
                let key = |key: &str| match **key_type {
                    Type::Int(_) | Type::Bool | Type::F32 | Type::F64 => {
                        text::parse(key).unwrap_or_else(|_| key.into())
                    }
                    _ => key.into(),
                };
                let entries = entries
                    .iter()
                    .map(|(name, json)| Some((key(name), self.respell(value_type, json, depth)?)));
                Value::Map(entries.collect::<Option<_>>()?)
            }
            (Type::Map(key_type, value_type), Json::Array(pairs))
                if pairs
                    .iter()
                    .all(|pair| pair.as_array().is_some_and(|pair| pair.len() == 2)) =>
            {
                let entry = |pair: &Json| {
                    Some((
                        self.respell(key_type, &pair[0], depth)?,
                        self.respell(value_type, &pair[1], depth)?,
                    ))
                };
                Value::Map(pairs.iter().map(entry).collect::<Option<_>>()?)
            }
            _ => match (self.members(ty), self.def(ty).map(|def| &def.shape), json) {
                (Some(members), ..) => self.respell_members(members, json, depth)?,
                (None, Some(Shape::Enum(variants)), Json::Object(tagged)) if tagged.len() == 1 => {
                    let (name, body) = tagged.iter().next()?;
                    let fields =
                        Variant::find(variants, name).map_or(&[][..], |variant| &variant.fields);
                    Value::named(
                        name,
                        self.respell_members(Members::Fields(fields), body, depth)?,
                    )
                }
                _ => untyped(),
            },
        })
    }

    fn respell_members(&self, members: Members<'_>, json: &Json, depth: usize) -> Option<Value> {
        if members.is_newtype() {
            let inner = members.ty(0);
            let held = match json {
                Json::Array(items) if items.len() == 1 && !self.takes_any_array(inner) => &items[0],
                Json::Object(fields) if !matches!(inner, Type::Map(..)) => match fields.get("0") {
                    Some(held) if fields.len() == 1 => held,
                    _ if fields.is_empty() => return Some(Value::unit()),
                    _ => json,
                },
                _ => json,
            };
            return Some(Value::tuple([self.respell(inner, held, depth)?]));
        }
        Some(match json {
            Json::Null if members.len() == 0 => Value::unit(),
            Json::Array(items) if members.is_placed() && items.len() == members.len() => {
                let items = items
                    .iter()
                    .enumerate()
                    .map(|(at, json)| self.respell(members.ty(at), json, depth));
                Value::Tuple(items.collect::<Option<_>>()?)
            }
            Json::Object(fields) => {
                let field = |(name, json): (&String, &Json)| match members.position(name) {
                    Some(at) => Some((
                        members.stored_name(at),
                        self.respell(members.ty(at), json, depth)?,
                    )),
                    None => Some((name.into(), json::to_value(json))),
                };
                Value::structure(fields.iter().map(field).collect::<Option<Vec<_>>>()?)
            }
            other => json::to_value(other),
        })
    }

    /// Whether an array of one item could be a value of this type, and so is not a wrapper around one.
    fn takes_any_array(&self, ty: &Type) -> bool {
        match ty {
            Type::List(_) | Type::Array(..) | Type::Set(_) | Type::Map(..) => true,
            Type::Option(inner) => self.takes_any_array(inner),
            _ => self
                .members(ty)
                .is_some_and(|members| members.is_placed() && members.len() == 1),
        }
    }
}
