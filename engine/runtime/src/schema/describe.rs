//! Writing a [`Form`] down as the schema's types.

use std::{any::TypeId, collections::BTreeMap};

use bevy::{
    platform::collections::HashSet,
    reflect::{
        Reflect, ReflectFromReflect, TypeInfo, TypeRegistration, attributes::CustomAttributes,
    },
};
use dunlin_data::{
    SmolStr, Value,
    schema::{Component, Field, Role, Shape, Type, TypeDef, Variant, short_name},
};

use super::{Note, catalog::is_engines, docs::tooltip};
use crate::{
    attributes::{
        Dimension, FactoryKey, FieldHandle, FoldedField, FormerName, FormerNames, HiddenField,
        InputField, Migrations, MultilineText, OutputField, ReadOnlyField, ValueRange,
    },
    modules::ManagedBy,
    reflect::{Body, Form, Forms, Member, Members, Named, bounds},
};

type Types = BTreeMap<SmolStr, TypeDef>;

/// Describes a component, and adds the types that it holds to `types`.
pub(super) fn component(
    registration: &TypeRegistration,
    form: &Form,
    forms: &Forms,
    types: &mut Types,
) -> Component {
    let info = registration.type_info();
    let mut component = Component::new(info.type_path());
    component.provider = info.ty().crate_name().map(SmolStr::from);
    Describer { forms, types }.ty(form);
    component.unauthorable = obstacle(registration, form, forms);
    component.modules = registration
        .data::<ManagedBy>()
        .map(|managers| managers.0.clone())
        .unwrap_or_default();

    let noted = Note::find(info.type_id()).and_then(|note| note.attributes.as_ref());
    let Some(attributes) = noted.or_else(|| own_attributes(info)) else {
        return component;
    };
    component.former = former(attributes);
    component.role = role(attributes);
    if let Some(key) = attributes.get::<FactoryKey>() {
        component.key = Some(key.key)
            .filter(|key| !key.is_empty())
            .map(SmolStr::from);
        component.category = key.category.map(SmolStr::from);
        component.display = key.display.map(SmolStr::from);
    }
    if let Some(migrations) = attributes.get::<Migrations>() {
        component.version = migrations
            .steps
            .iter()
            .map(|step| step.to)
            .fold(1, u32::max);
        component.migrations = migrations.steps.clone();
        let fault = migrations
            .fault
            .as_ref()
            .map(|fault| format!("in its Migrations, {fault}; mend that"));
        component.unauthorable = component.unauthorable.or(fault);
    }
    component
}

fn own_attributes(info: &'static TypeInfo) -> Option<&'static CustomAttributes> {
    match info {
        TypeInfo::Struct(info) => Some(info.custom_attributes()),
        TypeInfo::TupleStruct(info) => Some(info.custom_attributes()),
        TypeInfo::Enum(info) => Some(info.custom_attributes()),
        _ => None,
    }
}

fn role(attributes: &CustomAttributes) -> Role {
    if attributes.contains::<OutputField>() {
        Role::Output
    } else if attributes.contains::<InputField>() {
        Role::Input
    } else {
        Role::Parameter
    }
}

fn former(attributes: &CustomAttributes) -> Vec<SmolStr> {
    let several = attributes
        .get::<FormerNames>()
        .into_iter()
        .flat_map(|names| names.0.iter().copied());
    several
        .chain(attributes.get::<FormerName>().map(|name| name.0))
        .map(SmolStr::from)
        .collect()
}

/// Why a component cannot be authored, and how to mend that.
pub(super) fn obstacle(
    registration: &TypeRegistration,
    form: &Form,
    forms: &Forms,
) -> Option<String> {
    let Some(named) = forms.get(registration.type_id()) else {
        return Some(
            "it is reflected as opaque, which hides its fields; remove #[reflect(opaque)]".into(),
        );
    };
    match named.start() {
        None => return Some("it has no reflected default; implement Default and write #[reflect(Component, Default)]".into()),
        Some(Err(panic)) => return Some(format!("its Default panics ({panic}); make it return a value")),
        Some(Ok(_)) => {}
    }
    if !registration.contains::<ReflectFromReflect>() {
        return Some(
            "it cannot be built from its fields; remove #[reflect(from_reflect = false)]".into(),
        );
    }
    let (field, ty) = opaque_field(form, forms, &mut HashSet::new())?;
    Some(format!(
        "its field {} holds a {}, which no file can store; mark that field #[reflect(ignore)], or give it a type that derives Reflect",
        field.trim_start_matches('.'),
        short_name(ty)
    ))
}

/// The path of the first field that holds an opaque type, and the path of that type.
fn opaque_field(
    form: &Form,
    forms: &Forms,
    seen: &mut HashSet<TypeId>,
) -> Option<(String, &'static str)> {
    match form {
        Form::Opaque(path) => Some((String::new(), path)),
        Form::Named(id) if seen.insert(*id) => {
            let members: Vec<&Member> = match &forms.get(*id)?.body {
                Body::Struct(members) => members.list.iter().collect(),
                Body::Enum(variants) => variants
                    .iter()
                    .flat_map(|(_, members)| &members.list)
                    .collect(),
            };
            members.into_iter().find_map(|member| {
                let (rest, ty) = opaque_field(&member.form, forms, seen)?;
                Some((format!(".{}{rest}", member.name), ty))
            })
        }
        _ => form
            .items()
            .into_iter()
            .find_map(|item| opaque_field(item, forms, seen)),
    }
}

struct Describer<'a> {
    forms: &'a Forms,
    types: &'a mut Types,
}

impl Describer<'_> {
    fn ty(&mut self, form: &Form) -> Type {
        match form {
            Form::Leaf(leaf) => {
                let ty = (leaf.ty)();
                if let Type::Named(path) = &ty {
                    self.types
                        .insert(path.clone(), TypeDef::new(Shape::Struct((leaf.fields)())));
                }
                ty
            }
            Form::Text(_) => Type::String,
            Form::Vector(axis, axes) => Type::Vector(Box::new((axis.ty)()), *axes),
            Form::Entity => Type::Entity,
            Form::Asset(asset) => Type::Asset(asset.kind),
            Form::Path(_, kind) => Type::Asset(*kind),
            Form::Property(base) => Type::Property((*base).into()),
            Form::Nullable(reference) => self.ty(reference),
            Form::Option(item) => Type::Option(Box::new(self.ty(item))),
            Form::List(item) => Type::List(Box::new(self.ty(item))),
            Form::Array(item, length) => Type::Array(Box::new(self.ty(item)), *length),
            Form::Set(item, _) => Type::Set(Box::new(self.ty(item))),
            Form::Map(entry, _) => {
                Type::Map(Box::new(self.ty(&entry.0)), Box::new(self.ty(&entry.1)))
            }
            Form::Tuple(items) => Type::Tuple(items.iter().map(|item| self.ty(item)).collect()),
            Form::Named(id) => self
                .forms
                .get(*id)
                .map_or(Type::Tuple(Vec::new()), |named| self.named(form, named)),
            Form::Opaque(path) => Type::Opaque((*path).into()),
        }
    }

    fn named(&mut self, form: &Form, named: &Named) -> Type {
        let path = SmolStr::from(named.info.type_path());
        if self.types.contains_key(&path) {
            return Type::Named(path);
        }
        self.types
            .insert(path.clone(), TypeDef::new(Shape::Struct(Vec::new())));
        let provider = named.info.ty().crate_name();
        let brief = is_engines(provider) && provider != Some(env!("CARGO_CRATE_NAME"));
        let forms = self.forms;
        let read = |value: &dyn Reflect| forms.read(form, value.as_partial_reflect(), &|_| None);
        let start = named.start().and_then(|start| read(&*start.ok()?));
        let shape = match &named.body {
            Body::Struct(members) => Shape::Struct(self.fields(members, brief)),
            Body::Enum(variants) => {
                let noted = named
                    .note
                    .into_iter()
                    .flat_map(|note| &note.variants)
                    .filter_map(|variant| read(&**variant));
                let starts: Vec<Value> = start.clone().into_iter().chain(noted).collect();
                let variants = variants.iter().map(|(info, members)| {
                    let mut variant = Variant::new(info.name(), self.fields(members, brief));
                    let noted = named.note.and_then(|note| note.about(info.name()));
variant.doc = noted.map_or_else(|| tooltip(info.docs(), brief), |noted| noted.doc.into());
                    variant.former = former(info.custom_attributes());
                    let own = |start: &&Value| matches!(start.variant(), Some((name, Some(_))) if *name == variant.name);
                    variant.start = starts.iter().find(own).cloned();
                    variant
                });
                Shape::Enum(variants.collect())
            }
        };
        let mut def = TypeDef::new(shape);
        def.doc = named
            .note
            .and_then(|note| note.doc)
            .map_or_else(|| tooltip(named.info.docs(), brief), String::from);
        def.color = named.note.is_some_and(|note| note.color);
        def.start = start.filter(|start| !start.is_unit());
        self.types.insert(path.clone(), def);
        Type::Named(path)
    }

    fn fields(&mut self, members: &Members, brief: bool) -> Vec<Field> {
        members
            .list
            .iter()
            .map(|member| self.field(member, brief))
            .collect()
    }

    fn field(&mut self, member: &Member, brief: bool) -> Field {
        let attributes = member.attributes;
        let mut field = Field::new(member.name.clone(), self.ty(&member.form));
        field.doc = tooltip(member.docs, brief && !member.noted);
        field.former = former(attributes);
        let finite = |number: Option<f64>| number.filter(|number| number.is_finite());
        let range = attributes
            .get::<ValueRange>()
            .cloned()
            .or_else(|| bounds(attributes).map(|(min, max)| ValueRange::new(min, max)));
        let range = range.unwrap_or_default();
        (field.min, field.max) = (finite(range.min), finite(range.max));
        field.step = finite(range.step).filter(|step| *step > 0.0);
        if is_positive(&member.form) {
            field.min = field.min.or(Some(1.0));
        }
        field.dimension = attributes
            .get::<Dimension>()
            .map(|dimension| (*dimension).into());
        field.role = role(attributes);
        field.handle = attributes
            .get::<FieldHandle>()
            .map(|handle| (*handle).into());
        field.read_only = attributes.contains::<ReadOnlyField>();
        field.hidden = attributes.contains::<HiddenField>();
        field.multiline = attributes.contains::<MultilineText>();
        field.folded = attributes.contains::<FoldedField>();
        field
    }
}

/// Whether a field holds nothing but unsigned numbers that cannot be zero.
fn is_positive(form: &Form) -> bool {
    match form {
        Form::Leaf(leaf) => {
            leaf.non_zero && matches!((leaf.ty)(), Type::Int(width) if width.bounds().0 == 0)
        }
        _ => matches!(form.items()[..], [item] if is_positive(item)),
    }
}
