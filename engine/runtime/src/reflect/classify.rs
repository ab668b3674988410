//! Working out the [`Form`] of a type from what reflection says of it.

use std::any::TypeId;

use bevy::{
    asset::ReflectHandle,
    prelude::*,
    reflect::{
        NamedField, ReflectFromReflect, Type as RustType, TypeInfo, TypeRegistry, UnnamedField,
        attributes::CustomAttributes, enums::VariantInfo,
    },
};
use dunlin_data::{AssetKind, SmolStr, schema::Type};

use super::{AssetForm, Body, Form, Forms, Member, Members, Named, form::AXES, leaf::Leaf};
use crate::{
    DunlinScene, PropertyLink,
    attributes::{AssetOf, LinearImage, PropertyOf},
    guard::guarded,
    schema::Note,
};

/// The attributes of the field that a type is in, which reach through any containers.
type Around = Option<&'static CustomAttributes>;

impl Forms {
    /// Classifies a component's type, and every type that it holds.
    pub fn classify(&mut self, info: &'static TypeInfo, registry: &TypeRegistry) -> Form {
        Classifier {
            forms: self,
            registry,
            flat: false,
        }
        .form(info, None)
    }
}

struct Classifier<'a> {
    forms: &'a mut Forms,
    registry: &'a TypeRegistry,
    /// Whether the type whose fields are being classified [`draws_flat`].
    flat: bool,
}

impl Classifier<'_> {
    fn inner(&mut self, ty: &RustType, info: Option<&'static TypeInfo>, around: Around) -> Form {
        match info.or_else(|| self.registry.get_type_info(ty.id())) {
            Some(info) => self.form(info, around),
            None => Form::Opaque(ty.path()),
        }
    }

    fn form(&mut self, info: &'static TypeInfo, around: Around) -> Form {
        self.whole(info, around)
            .or_else(|| self.parted(info, around))
            .unwrap_or(Form::Opaque(info.type_path()))
    }

    /// The form of a type whose fields, if it has any, are not its spelling.
    fn whole(&self, info: &'static TypeInfo, around: Around) -> Option<Form> {
        let id = info.type_id();
        let kind = around
            .and_then(CustomAttributes::get::<AssetOf>)
            .map(|kind| kind.0);
        if let Some(leaf) = Leaf::find(id) {
            let kind = kind.filter(|_| (leaf.ty)() == Type::String);
            return Some(kind.map_or(Form::Leaf(leaf), |kind| Form::Path(leaf, kind)));
        }
        if info.is::<Entity>() {
            return Some(Form::Entity);
        }
        if info.is::<PropertyLink>() {
            let base = around.and_then(CustomAttributes::get::<PropertyOf>);
            return Some(Form::Property(base.map_or("", |base| base.0)));
        }
        if let Some(handle) = self.registry.get_type_data::<ReflectHandle>(id) {
            let own = asset_kind(handle.asset_type_id());
            // A part of a model says more than `AssetOf(Model)` does.
            let kind = kind.filter(|kind| !(own.is_part() && *kind == AssetKind::Model));
            return Some(Form::Asset(Box::new(AssetForm {
                handle: handle.clone(),
                name: info.generics().first()?.ty().ident()?,
                kind: kind.unwrap_or(own),
                flat: self.flat && own == AssetKind::Image,
                linear: around.is_some_and(CustomAttributes::contains::<LinearImage>),
            })));
        }
        let fields = info
            .as_struct()
            .ok()
            .filter(|_| info.ty().crate_name() == Some("glam"))?;
        let axis = Leaf::find(fields.field_at(0)?.type_id())?;
        AXES.starts_with(fields.field_names())
            .then(|| Form::Vector(axis, fields.field_len()))
    }

    fn parted(&mut self, info: &'static TypeInfo, around: Around) -> Option<Form> {
        let registration = self.registry.get(info.type_id());
        let maker = || registration?.data::<ReflectFromReflect>().cloned();
        Some(match info {
            TypeInfo::List(list) => Form::List(Box::new(self.inner(
                &list.item_ty(),
                list.item_info(),
                around,
            ))),
            TypeInfo::Array(array) => Form::Array(
                Box::new(self.inner(&array.item_ty(), array.item_info(), around)),
                array.capacity(),
            ),
            TypeInfo::Set(set) => Form::Set(
                Box::new(self.inner(&set.value_ty(), None, around)),
                maker()?,
            ),
            TypeInfo::Map(map) => {
                let key = self.inner(&map.key_ty(), map.key_info(), None);
                Form::Map(
                    Box::new((key, self.inner(&map.value_ty(), map.value_info(), around))),
                    maker()?,
                )
            }
            TypeInfo::Tuple(tuple) => Form::Tuple(
                tuple
                    .iter()
                    .map(|item| self.inner(item.ty(), item.type_info(), around))
                    .collect(),
            ),
            TypeInfo::Enum(option) if info.type_path().starts_with("core::option::Option<") => {
                let held = option
                    .variant("Some")?
                    .as_tuple_variant()
                    .ok()?
                    .field_at(0)?;
                match self.inner(held.ty(), held.type_info(), around) {
                    reference if reference.is_reference() => Form::Nullable(Box::new(reference)),
                    other => Form::Option(Box::new(other)),
                }
            }
            TypeInfo::Struct(_) | TypeInfo::TupleStruct(_) | TypeInfo::Enum(_) => self.named(info),
            TypeInfo::Opaque(_) => {
                let data = registration?;
                let (serialize, default) = (
                    data.data::<ReflectSerialize>()?,
                    data.data::<ReflectDefault>()?,
                );
                let spelt = guarded(|| {
                    serialize.serialize(&*default.default(), serde_json::value::Serializer)
                });
                spelt.ok()?.ok()?.as_str()?;
                Form::Text(Box::new((
                    serialize.clone(),
                    data.data::<ReflectDeserialize>()?.clone(),
                    default.clone(),
                )))
            }
        })
    }

    fn named(&mut self, info: &'static TypeInfo) -> Form {
        let id = info.type_id();
        if self.forms.get(id).is_none() {
            let note = Note::find(id);
            let default = self.registry.get_type_data::<ReflectDefault>(id).cloned();
            let named = |body| Named {
                info,
                note,
                default: default.clone(),
                body,
            };
            // It is listed before its fields are, which may hold it in turn.
            self.forms
                .0
                .insert(id, named(Body::Struct(Members::default())));
            let outer = std::mem::replace(&mut self.flat, draws_flat(info));
            let body = match info {
                TypeInfo::Struct(fields) => Body::Struct(self.by_name(fields.iter(), note)),
                TypeInfo::TupleStruct(fields) => Body::Struct(self.by_number(fields.iter(), note)),
                _ => {
                    let variants = info
                        .as_enum()
                        .into_iter()
                        .flat_map(|variants| variants.iter());
                    let kept = variants
                        .filter(|variant| !note.is_some_and(|note| note.omits(variant.name())));
                    Body::Enum(
                        kept.map(|variant| (variant, self.variant(variant, note)))
                            .collect(),
                    )
                }
            };
            self.flat = outer;
            self.forms.0.insert(id, named(body));
        }
        Form::Named(id)
    }

    fn variant(&mut self, variant: &'static VariantInfo, note: Option<&'static Note>) -> Members {
        match variant {
            VariantInfo::Struct(fields) => self.by_name(fields.iter(), note),
            VariantInfo::Tuple(fields) => self.by_number(fields.iter(), note),
            VariantInfo::Unit(_) => Members::default(),
        }
    }

    fn by_name(
        &mut self,
        fields: impl Iterator<Item = &'static NamedField>,
        note: Option<&'static Note>,
    ) -> Members {
        let kept = fields.filter(|field| !note.is_some_and(|note| note.omits(field.name())));
        let list = kept.map(|field| {
            let own = (field.docs(), field.custom_attributes());
            self.member(
                field.name().into(),
                (field.ty(), field.type_info()),
                own,
                note,
            )
        });
        Members {
            list: list.collect(),
            numbered: false,
        }
    }

    fn by_number(
        &mut self,
        fields: impl Iterator<Item = &'static UnnamedField>,
        note: Option<&'static Note>,
    ) -> Members {
        let list = fields.enumerate().map(|(at, field)| {
            let own = (field.docs(), field.custom_attributes());
            self.member(
                at.to_string().into(),
                (field.ty(), field.type_info()),
                own,
                note,
            )
        });
        Members {
            list: list.collect(),
            numbered: true,
        }
    }

    fn member(
        &mut self,
        name: SmolStr,
        (ty, info): (&RustType, Option<&'static TypeInfo>),
        own: (Option<&'static str>, &'static CustomAttributes),
        note: Option<&'static Note>,
    ) -> Member {
        let noted = note.and_then(|note| note.about(&name));
        let (docs, attributes) = noted.map_or(own, |field| (Some(field.doc), &field.attributes));
        Member {
            name,
            form: self.inner(ty, info, Some(attributes)),
            noted: noted.is_some(),
            docs,
            attributes,
        }
    }
}

/// Whether a type's images are drawn as single pictures. What a game's own types do is not known.
fn draws_flat(info: &TypeInfo) -> bool {
    #[cfg(feature = "3d")]
    if info.is::<crate::components::Sky>() {
        return false;
    }
    let drawn = ["bevy_sprite", "bevy_ui", env!("CARGO_CRATE_NAME")];
    (info.ty().crate_name()).is_some_and(|name| drawn.contains(&name))
}

fn asset_kind(asset: TypeId) -> AssetKind {
    let known = [
        (TypeId::of::<Image>(), AssetKind::Image),
        (TypeId::of::<Font>(), AssetKind::Font),
        (TypeId::of::<AudioSource>(), AssetKind::Sound),
        (TypeId::of::<DunlinScene>(), AssetKind::Scene),
        (TypeId::of::<Mesh>(), AssetKind::Mesh),
        (TypeId::of::<AnimationClip>(), AssetKind::Animation),
        (TypeId::of::<WorldAsset>(), AssetKind::ModelScene),
        #[cfg(feature = "3d")]
        (TypeId::of::<StandardMaterial>(), AssetKind::Material),
        #[cfg(feature = "3d")]
        (TypeId::of::<Gltf>(), AssetKind::Model),
    ];
    known
        .into_iter()
        .find(|(id, _)| *id == asset)
        .map_or(AssetKind::Other, |(_, kind)| kind)
}
