//! A property's values, by name and type.

use bevy::{
    prelude::*,
    reflect::{enums::DynamicEnum, structs::DynamicStruct, tuple::DynamicTuple},
};
use dunlin_data::{
    PropertyNode, PropertyTree, SmolStr, Value,
    schema::{AssetRef, Component},
};

use crate::{bevy_path, reflect::Plain};

/// The values of a property, or of a component that one declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    component: SmolStr,
    /// The name of the property, then of its parent, and so on.
    ancestry: Vec<SmolStr>,
    pub(crate) value: Value,
}

impl Parameters {
    pub(crate) fn new(
        component: &Component,
        property: Option<&PropertyNode>,
        tree: &PropertyTree,
        value: Value,
    ) -> Self {
        let property = property.or_else(|| tree.get(component.guid()));
        let ancestry = property
            .into_iter()
            .flat_map(|property| tree.ancestry(property));
        Self {
            component: component.name().clone(),
            ancestry: ancestry.map(|node| node.name.clone()).collect(),
            value,
        }
    }

    /// The value of a parameter, if there is one of this name that a `T` can hold.
    pub fn get<T: FromParameter>(&self, name: &str) -> Option<T> {
        T::from_parameter(self.value.field(name)?)
    }

    /// The name of the component type that the values are for.
    pub fn component(&self) -> &str {
        &self.component
    }

    /// The name of the property that the values come from.
    pub fn property(&self) -> &str {
        self.ancestry.first().unwrap_or(&self.component)
    }

    /// Whether that property is the named one, or descends from it.
    pub fn is_a(&self, name: &str) -> bool {
        self.ancestry.iter().any(|ancestor| ancestor == name)
    }
}

/// A type that a parameter can be read as.
///
/// These are `bool`, every number type, `String`, `Vec2`, `Vec3`, `Vec4`, `Color`, Bevy's `AssetPath`,
/// and a `Vec` or an `Option` of any of them.
pub trait FromParameter: Sized {
    /// Converts a resolved value, if it fits.
    fn from_parameter(value: &Value) -> Option<Self>;
}

impl<T: Plain> FromParameter for T {
    fn from_parameter(value: &Value) -> Option<Self> {
        T::from_value(value)
    }
}

impl<T: FromParameter> FromParameter for Vec<T> {
    fn from_parameter(value: &Value) -> Option<Self> {
        value.items()?.iter().map(T::from_parameter).collect()
    }
}

impl<T: FromParameter> FromParameter for Option<T> {
    fn from_parameter(value: &Value) -> Option<Self> {
        match value {
            Value::Option(None) => Some(None),
            Value::Option(Some(held)) => T::from_parameter(held).map(Some),
            bare => T::from_parameter(bare).map(Some),
        }
    }
}

impl FromParameter for Color {
    fn from_parameter(value: &Value) -> Option<Self> {
        let (space, body) = value.variant()?;
        let channels = body?.items()?.first()?.fields()?.iter();
        let channels = channels.map(|(name, channel)| {
            Some((
                name.as_str(),
                Box::new(channel.as_f32()?) as Box<dyn PartialReflect>,
            ))
        });
        let mut body = DynamicTuple::default();
        body.insert(channels.collect::<Option<DynamicStruct>>()?);
        Self::from_reflect(&DynamicEnum::new(space.as_str(), body))
    }
}

impl FromParameter for bevy::asset::AssetPath<'static> {
    fn from_parameter(value: &Value) -> Option<Self> {
        let file = AssetRef::from_value(value)?;
        let path = bevy_path(&file.path);
        Some(
            file.label
                .iter()
                .fold(path, |path, label| path.with_label(label.to_string())),
        )
    }
}
