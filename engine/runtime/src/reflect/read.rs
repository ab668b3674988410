//! From a Rust value to its resolved spelling.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{prelude::*, reflect::ReflectRef};
use dunlin_data::{EntityId, Value, schema::AssetRef};

use super::{Body, Form, Forms, Members, form::AXES};
use crate::{PropertyLink, assets::project_path};

/// Gives the id that a reference to an entity is spelt with.
type Ids<'a> = &'a dyn Fn(Entity) -> Option<EntityId>;

impl Forms {
    /// The spelling of `value`, unless it holds something that has none.
    pub fn read(&self, form: &Form, value: &dyn PartialReflect, ids: Ids) -> Option<Value> {
        let all = |form: &Form,
                   items: &mut dyn Iterator<Item = &dyn PartialReflect>|
         -> Option<Vec<Value>> {
            items.map(|item| self.read(form, item, ids)).collect()
        };
        Some(match (form, value.reflect_ref()) {
            (Form::Leaf(leaf), _) => (leaf.read)(value)?,
            (Form::Text(serde), _) => {
                let json = serde
                    .0
                    .serialize(value.try_as_reflect()?, serde_json::value::Serializer);
                json.ok()?.as_str()?.into()
            }
            (Form::Vector(axis, axes), ReflectRef::Struct(vector)) => {
                let axes = AXES
                    .iter()
                    .take(*axes)
                    .map(|name| (axis.read)(vector.field(name)?));
                Value::tuple(axes.collect::<Option<Vec<_>>>()?)
            }
            (Form::Entity, _) => ids(*value.try_downcast_ref()?)
                .as_ref()
                .map_or(Value::NONE, Value::from),
            (Form::Asset(asset), _) => {
                let handle = asset
                    .handle
                    .downcast_handle_untyped(value.try_as_reflect()?.as_any())?;
                let file = handle.path().and_then(|path| {
                    Some(AssetRef::new(
                        project_path(path)?,
                        crate::assets::authored_label(path).map(Into::into),
                    ))
                });
                file.map_or(Value::NONE, |file| file.to_value())
            }
            (Form::Path(leaf, _), _) => AssetRef::from_value(&(leaf.read)(value)?)
                .map_or(Value::NONE, |file| file.to_value()),
            (Form::Property(_), _) => value
                .try_downcast_ref::<PropertyLink>()?
                .name()
                .map_or(Value::NONE, Value::from),
            (Form::Nullable(inner) | Form::Option(inner), ReflectRef::Enum(option)) => {
                match option.field_at(0) {
                    None => Value::NONE,
                    Some(held) if inner.is_reference() => self.read(inner, held, ids)?,
                    Some(held) => Value::some(self.read(inner, held, ids)?),
                }
            }
            (Form::List(item), ReflectRef::List(list)) => Value::list(all(item, &mut list.iter())?),
            (Form::Array(item, _), ReflectRef::Array(array)) => {
                Value::list(all(item, &mut array.iter())?)
            }
            (Form::Set(item, _), ReflectRef::Set(set)) => {
                Value::list(BTreeSet::from_iter(all(item, &mut set.iter())?))
            }
            (Form::Map(forms, _), ReflectRef::Map(map)) => {
                let entries = map.iter().map(|(key, value)| {
                    Some((
                        self.read(&forms.0, key, ids)?,
                        self.read(&forms.1, value, ids)?,
                    ))
                });
                Value::map(entries.collect::<Option<BTreeMap<_, _>>>()?)
            }
            (Form::Tuple(forms), ReflectRef::Tuple(tuple)) => {
                let items = forms
                    .iter()
                    .zip(tuple.iter_fields())
                    .map(|(form, item)| self.read(form, item, ids));
                Value::tuple(items.collect::<Option<Vec<_>>>()?)
            }
            (Form::Named(id), shape) => self.read_named(&self.get(*id)?.body, shape, ids)?,
            (Form::Opaque(_), _) => Value::unit(),
            _ => return None,
        })
    }

    fn read_named(&self, body: &Body, shape: ReflectRef, ids: Ids) -> Option<Value> {
        match (body, shape) {
            (Body::Struct(members), ReflectRef::Struct(fields)) => {
                self.read_members(members, ids, &|_, name| fields.field(name))
            }
            (Body::Struct(members), ReflectRef::TupleStruct(fields)) => {
                self.read_members(members, ids, &|at, _| fields.field(at))
            }
            (Body::Enum(variants), ReflectRef::Enum(value)) => {
                let (variant, members) = variants
                    .iter()
                    .find(|(variant, _)| variant.name() == value.variant_name())?;
                if members.list.is_empty() {
                    return Some(Value::Ident(variant.name().into()));
                }
                let field = |at, name: &str| {
                    if members.numbered {
                        value.field_at(at)
                    } else {
                        value.field(name)
                    }
                };
                Some(Value::named(
                    variant.name(),
                    self.read_members(members, ids, &field)?,
                ))
            }
            _ => None,
        }
    }

    fn read_members<'v>(
        &self,
        members: &Members,
        ids: Ids,
        field: &dyn Fn(usize, &str) -> Option<&'v dyn PartialReflect>,
    ) -> Option<Value> {
        let values = members
            .list
            .iter()
            .enumerate()
            .map(|(at, member)| self.read(&member.form, field(at, &member.name)?, ids));
        Some(members.spell(values.collect::<Option<_>>()?))
    }
}
