//! How a Rust type is spelt as a value.

use std::any::TypeId;

use bevy::{
    asset::ReflectHandle,
    platform::collections::HashMap,
    prelude::*,
    reflect::{ReflectFromReflect, TypeInfo, attributes::CustomAttributes, enums::VariantInfo},
};
use dunlin_data::{AssetKind, SmolStr, Value};

use super::leaf::Leaf;
use crate::{guard::guarded, schema::Note};

/// The form of one use of a type. A field's attributes are part of it.
pub(crate) enum Form {
    Leaf(&'static Leaf),
    /// An opaque type that serde writes as a string, as a UUID is.
    Text(Box<(ReflectSerialize, ReflectDeserialize, ReflectDefault)>),
    /// A vector that is not a leaf, and the number of its axes.
    Vector(&'static Leaf, usize),
    Entity,
    Asset(Box<AssetForm>),
    /// Text that names a file.
    Path(&'static Leaf, AssetKind),
    /// A link to a property that descends from this base.
    Property(&'static str),
    /// An `Option` of a reference, which is spelt as the reference is, since that can be `None` anyway.
    Nullable(Box<Form>),
    Option(Box<Form>),
    List(Box<Form>),
    Array(Box<Form>, usize),
    Set(Box<Form>, ReflectFromReflect),
    Map(Box<(Form, Form)>, ReflectFromReflect),
    Tuple(Vec<Form>),
    /// A struct or an enum, which is in [`Forms`] so that it can hold itself.
    Named(TypeId),
    /// The path of a type that has no spelling.
    Opaque(&'static str),
}

/// A `Handle`.
pub(crate) struct AssetForm {
    pub handle: ReflectHandle,
    /// The name of the asset's type, without its module or parameters.
    pub name: &'static str,
    pub kind: AssetKind,
    pub linear: bool,
    /// Whether the engine draws it as one picture, which a cube map or a volume is not.
    pub flat: bool,
}

/// The structs and enums that have been classified.
#[derive(Default)]
pub(crate) struct Forms(pub(super) HashMap<TypeId, Named>);

pub(crate) struct Named {
    pub info: &'static TypeInfo,
    pub note: Option<&'static Note>,
    pub default: Option<ReflectDefault>,
    pub body: Body,
}

pub(crate) enum Body {
    Struct(Members),
    Enum(Vec<(&'static VariantInfo, Members)>),
}

/// The fields of a struct or a variant.
#[derive(Default)]
pub(crate) struct Members {
    pub list: Vec<Member>,
    /// Whether they go by number.
    pub numbered: bool,
}

pub(crate) struct Member {
    pub name: SmolStr,
    pub form: Form,
    /// Whether the docs and attributes are the overlay's.
    pub noted: bool,
    pub docs: Option<&'static str>,
    pub attributes: &'static CustomAttributes,
}

impl Forms {
    pub fn get(&self, id: TypeId) -> Option<&Named> {
        self.0.get(&id)
    }
}

impl Named {
    /// A new value of the type, if it has a default, or the message of that default's panic.
    pub fn start(&self) -> Option<Result<Box<dyn Reflect>, String>> {
        match self.note.and_then(|note| note.start) {
            Some(start) => Some(Ok(start())),
            None => self
                .default
                .as_ref()
                .map(|default| guarded(|| default.default())),
        }
    }
}

impl Members {
    /// The resolved value of these fields.
    pub(super) fn spell(&self, values: Vec<Value>) -> Value {
        if self.numbered {
            Value::tuple(values)
        } else {
            Value::structure(
                self.list
                    .iter()
                    .map(|member| member.name.clone())
                    .zip(values),
            )
        }
    }
}

impl Form {
    pub(super) fn is_reference(&self) -> bool {
        matches!(self, Self::Entity | Self::Asset(_) | Self::Path(..))
    }

    /// The forms directly inside a container.
    pub fn items(&self) -> Vec<&Self> {
        match self {
            Self::Nullable(item)
            | Self::Option(item)
            | Self::List(item)
            | Self::Array(item, _)
            | Self::Set(item, _) => vec![item],
            Self::Map(entry, _) => vec![&entry.0, &entry.1],
            Self::Tuple(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }
}

pub(super) const AXES: [&str; 4] = ["x", "y", "z", "w"];
