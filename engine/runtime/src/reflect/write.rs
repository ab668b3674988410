//! From a resolved value to one that Bevy can make a Rust value of.
//!
//! The result is always complete, because `FromReflect` passes silently over a field that it cannot
//! convert, and Bevy's fallback from that is to panic.

use bevy::{
    prelude::*,
    reflect::{
        ReflectMut,
        array::DynamicArray,
        enums::{DynamicEnum, DynamicVariant},
        list::DynamicList,
        map::DynamicMap,
        set::DynamicSet,
        structs::DynamicStruct,
        tuple::DynamicTuple,
        tuple_struct::DynamicTupleStruct,
    },
};
use dunlin_data::{EntityId, Value, schema::AssetRef, wording::shortened};

use super::{AssetForm, Body, Form, Forms, Members, Named, form::AXES};
use crate::PropertyLink;

/// What references lead to.
pub(crate) trait Links {
    fn entity(&mut self, id: EntityId) -> Option<Entity>;
    fn asset(&mut self, form: &AssetForm, file: &AssetRef) -> Result<UntypedHandle, String>;
}

/// An error is the words that follow the component's name: `.size cannot hold 0`.
type Written<T = Box<dyn PartialReflect>> = Result<T, String>;

impl Forms {
    /// The value of a component. Fields that the overlay leaves out are taken from `live`, its present value.
    pub fn write_component(
        &self,
        form: &Form,
        value: &Value,
        live: Option<&dyn Reflect>,
        links: &mut dyn Links,
    ) -> Written {
        match form {
            Form::Named(id) => self.write_named(
                self.get(*id).ok_or_else(|| misfit(value))?,
                value,
                live,
                links,
            ),
            _ => self.write(form, value, links),
        }
    }

    fn write(&self, form: &Form, value: &Value, links: &mut dyn Links) -> Written {
        let wrong = || misfit(value);
        Ok(match form {
            Form::Leaf(leaf) => (leaf.write)(value).ok_or_else(wrong)?,
            Form::Text(serde) => {
                let text = value.as_str().ok_or_else(wrong)?;
                let read = serde.1.deserialize(serde_json::Value::from(text));
                // A new item of a list starts as empty text, whatever the type makes of that.
                let read =
                    read.or_else(|error| text.is_empty().then(|| serde.2.default()).ok_or(error));
                read.map_err(|error| format!("{}: {error}", wrong()))?
                    .into_partial_reflect()
            }
            Form::Vector(axis, axes) => {
                let items = value
                    .items()
                    .filter(|items| items.len() == *axes)
                    .ok_or_else(wrong)?;
                let axes = AXES
                    .into_iter()
                    .zip(items)
                    .map(|(name, item)| Some((name, (axis.write)(item)?)));
                Box::new(axes.collect::<Option<DynamicStruct>>().ok_or_else(wrong)?)
            }
            Form::Entity | Form::Asset(_) | Form::Path(..) => match follow(form, value, links)? {
                Some(target) => target,
                None => nothing(form).ok_or_else(wrong)?,
            },
            Form::Property(_) => {
                Box::new(value.as_str().map(PropertyLink::new).unwrap_or_default())
            }
            Form::Nullable(inner) => option(follow(inner, value, links)?),
            Form::Option(inner) => match value {
                Value::Option(held) => option(
                    held.as_ref()
                        .map(|held| self.write(inner, held, links))
                        .transpose()?,
                ),
                _ => return Err(wrong()),
            },
            Form::List(item) if let Some(points) = points(item, value) => Box::new(points),
            Form::List(item) => Box::new(DynamicList::from_iter(
                self.write_items(item, value, links)?,
            )),
            Form::Array(item, length) => match self.write_items(item, value, links)? {
                items if items.len() == *length => Box::new(DynamicArray::new(items.into())),
                _ => return Err(wrong()),
            },
            // A dynamic set or map panics on a key that does not reflect `Hash`, so the real one is filled.
            Form::Set(item, maker) => {
                let mut made = maker
                    .from_reflect(&DynamicSet::default())
                    .ok_or_else(wrong)?;
                let ReflectMut::Set(set) = made.reflect_mut() else {
                    return Err(wrong());
                };
                for item in self.write_items(item, value, links)? {
                    set.insert_boxed(item);
                }
                made.into_partial_reflect()
            }
            Form::Map(forms, maker) => {
                let mut made = maker
                    .from_reflect(&DynamicMap::default())
                    .ok_or_else(wrong)?;
                let (ReflectMut::Map(map), Value::Map(entries)) = (made.reflect_mut(), value)
                else {
                    return Err(wrong());
                };
                for (key, value) in entries.iter() {
                    let mut part = |form, part| {
                        self.write(form, part, links)
                            .map_err(|cause| format!("[{key}]{cause}"))
                    };
                    map.insert_boxed(part(&forms.0, key)?, part(&forms.1, value)?);
                }
                made.into_partial_reflect()
            }
            Form::Tuple(forms) => {
                let items = value
                    .items()
                    .filter(|items| items.len() == forms.len())
                    .ok_or_else(wrong)?;
                let items = forms
                    .iter()
                    .zip(items)
                    .map(|(form, item)| self.write(form, item, links));
                Box::new(items.collect::<Written<DynamicTuple>>()?)
            }
            Form::Named(_) => self.write_component(form, value, None, links)?,
            Form::Opaque(_) => return Err(wrong()),
        })
    }

    fn write_items(
        &self,
        form: &Form,
        value: &Value,
        links: &mut dyn Links,
    ) -> Written<Vec<Box<dyn PartialReflect>>> {
        let items = value
            .items()
            .ok_or_else(|| misfit(value))?
            .iter()
            .enumerate();
        items
            .map(|(at, item)| {
                self.write(form, item, links)
                    .map_err(|cause| format!("[{at}]{cause}"))
            })
            .collect()
    }

    fn write_named(
        &self,
        named: &Named,
        value: &Value,
        live: Option<&dyn Reflect>,
        links: &mut dyn Links,
    ) -> Written {
        let (members, body, variant) = match &named.body {
            Body::Struct(members) => (members, value, None),
            Body::Enum(variants) => {
                let (name, body) = value.variant().ok_or_else(|| misfit(value))?;
                let (_, members) = variants
                    .iter()
                    .find(|(variant, _)| variant.name() == name)
                    .ok_or_else(|| misfit(value))?;
                (members, body.unwrap_or(value), Some(name.as_str()))
            }
        };
        let values = self.write_members(members, body, links)?;
        if members.numbered {
            return Ok(match variant {
                Some(name) => Box::new(DynamicEnum::new(name, DynamicTuple::from_iter(values))),
                None => Box::new(DynamicTupleStruct::from_iter(values)),
            });
        }
        let mut fields: DynamicStruct = members
            .list
            .iter()
            .map(|member| member.name.as_str())
            .zip(values)
            .collect();
        Ok(match variant {
            Some(name) => Box::new(DynamicEnum::new(name, fields)),
            None => {
                fill_omitted(named, live, &mut fields);
                Box::new(fields)
            }
        })
    }

    fn write_members(
        &self,
        members: &Members,
        value: &Value,
        links: &mut dyn Links,
    ) -> Written<Vec<Box<dyn PartialReflect>>> {
        let values = members.list.iter().enumerate().map(|(at, member)| {
            let field = if members.numbered {
                value.items().and_then(|items| items.get(at))
            } else {
                value.field(&member.name)
            };
            let field =
                field.ok_or_else(|| " is missing from the schema; build the game again".to_owned());
            field
                .and_then(|field| self.write(&member.form, field, links))
                .map_err(|cause| format!(".{}{cause}", member.name))
        });
        values.collect()
    }
}

/// A list of points as itself, where a dynamic one would take a hash map for each.
fn points(item: &Form, value: &Value) -> Option<Vec<Vec2>> {
    matches!(item, Form::Vector(axis, 2) if (axis.ty)() == dunlin_data::schema::Type::F32)
        .then_some(())?;
    let points = value.items()?.iter();
    points
        .map(|point| point.as_floats().map(Vec2::from))
        .collect()
}

/// Bevy works out some omitted fields only when a component is first added, as a camera's size.
fn fill_omitted(named: &Named, live: Option<&dyn Reflect>, fields: &mut DynamicStruct) {
    let Some(note) = named.note.filter(|note| !note.omitted.is_empty()) else {
        return;
    };
    let start = named.start().and_then(Result::ok);
    let Some(source) = live
        .or(start.as_deref())
        .and_then(|source| source.reflect_ref().as_struct().ok())
    else {
        return;
    };
    for (name, field) in note
        .omitted
        .iter()
        .filter_map(|name| Some((*name, source.field(name)?)))
    {
        fields.insert_boxed(name, field.to_dynamic());
    }
}

/// What a reference leads to, if anything.
fn follow(
    form: &Form,
    value: &Value,
    links: &mut dyn Links,
) -> Written<Option<Box<dyn PartialReflect>>> {
    Ok(match form {
        Form::Asset(asset) => {
            let handle = AssetRef::from_value(value)
                .map(|file| links.asset(asset, &file))
                .transpose()?;
            handle.map(|handle| asset.handle.typed(handle).into_partial_reflect())
        }
        Form::Path(leaf, _) => {
            AssetRef::from_value(value).and_then(|file| (leaf.write)(&Value::from(&file.path)))
        }
        _ => {
            let entity = value.as_str().and_then(|id| links.entity(id.parse().ok()?));
            entity.map(|entity| Box::new(entity) as _)
        }
    })
}

/// What a reference that is not an `Option` holds when it leads nowhere.
fn nothing(form: &Form) -> Option<Box<dyn PartialReflect>> {
    match form {
        Form::Asset(asset) => {
            let handle = UntypedHandle::Uuid {
                type_id: asset.handle.asset_type_id(),
                uuid: AssetId::<Image>::DEFAULT_UUID,
            };
            Some(asset.handle.typed(handle).into_partial_reflect())
        }
        Form::Path(leaf, _) => (leaf.write)(&Value::from("")),
        _ => Some(Box::new(Entity::PLACEHOLDER)),
    }
}

fn option(held: Option<Box<dyn PartialReflect>>) -> Box<dyn PartialReflect> {
    Box::new(match held {
        Some(held) => DynamicEnum::new("Some", DynamicTuple::from_iter([held])),
        None => DynamicEnum::new("None", DynamicVariant::Unit),
    })
}

fn misfit(value: &Value) -> String {
    format!(" cannot hold {}", shortened(&value.to_string()))
}
