//! Named values that need no type of their own.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::AssetKind;

use crate::attributes::{AssetOf, FactoryKey};

/// Named values for gameplay to read, such as the custom properties of an imported map.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Metadata").category("General"))]
pub struct Metadata {
    /// What kind of thing the entity is, in a word of your own.
    pub class: String,
    /// The values, by name.
    pub values: BTreeMap<String, MetadataValue>,
}

/// One value of a [`Metadata`], or of a tile.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default, no_field_bounds)]
#[non_exhaustive]
pub enum MetadataValue {
    /// Any text.
    Text(String),
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f32),
    /// A colour.
    Color(Color),
    /// Another entity.
    Entity(Option<Entity>),
    /// A file, by its path under assets/. It ships with the game.
    File(#[reflect(@AssetOf(AssetKind::Other))] String),
    /// Several values in order.
    List(Vec<MetadataValue>),
    /// Several values by name.
    Map(BTreeMap<String, MetadataValue>),
}

impl Default for MetadataValue {
    fn default() -> Self {
        Self::Text(String::new())
    }
}
