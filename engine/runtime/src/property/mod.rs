//! Reading properties from gameplay, with no Rust type behind them.

mod parameters;

use std::sync::Arc;

use bevy::prelude::*;
use dunlin_data::{PropertyTree, SmolStr, resolve::Library, schema::Schema};
pub use parameters::{FromParameter, Parameters};

/// The components of an entity whose types are declared by properties.
///
/// ```
/// # use bevy::prelude::*;
/// # use dunlin_engine::prelude::*;
/// fn total_gold(entities: Query<&PropertyComponents>) -> i64 {
///     entities.iter().filter_map(|components| components.get("loot")?.get::<i64>("gold")).sum()
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct PropertyComponents(pub(crate) Vec<Parameters>);

impl PropertyComponents {
    /// The component of this name, or else one whose property descends from the property of this name.
    pub fn get(&self, name: &str) -> Option<&Parameters> {
        self.iter()
            .find(|held| held.component() == name)
            .or_else(|| self.iter().find(|held| held.is_a(name)))
    }

    /// All of them, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = &Parameters> {
        self.0.iter()
    }

    /// Whether `node_base`, or a type that descends from it, gives the entity this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        let tags = self.iter().filter(|held| held.is_a(dunlin_data::NODE_BASE));
        tags.filter_map(|held| held.get::<Vec<SmolStr>>("tags"))
            .flatten()
            .any(|held| held == tag)
    }
}

/// A field that names a property. [`Properties::follow`] reads it.
///
/// The attribute [`PropertyOf`](crate::attributes::PropertyOf) limits which properties it takes.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash)]
pub struct PropertyLink(SmolStr);

impl PropertyLink {
    /// Links to the property with this name or GUID.
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    /// The name or GUID, unless it links to nothing.
    pub fn name(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|name| !name.is_empty())
    }
}

/// Every property of the project. It is empty until the first scene spawns.
#[derive(Resource, Clone, Debug, Default)]
pub struct Properties {
    tree: Arc<PropertyTree>,
    pub(crate) schema: Arc<Schema>,
}

impl Properties {
    /// The values of the property with this name or GUID.
    pub fn get(&self, name: &str) -> Option<Parameters> {
        let node = self.tree.referred(&name.parse().ok()?)?;
        let (component, value) = self.tree.resolve(node, &self.schema)?;
        Some(Parameters::new(component, Some(node), &self.tree, value))
    }

    /// The values of the property that a field links to.
    pub fn follow(&self, link: &PropertyLink) -> Option<Parameters> {
        self.get(link.name()?)
    }

    /// Makes the resource agree with `library`, and counts it as changed only if it did not.
    pub(crate) fn publish(library: &Library, world: &mut World) {
        let (tree, schema) = (library.properties().clone(), library.schema().clone());
        let current =
            |held: &Self| Arc::ptr_eq(&held.tree, &tree) && Arc::ptr_eq(&held.schema, &schema);
        if !world.get_resource::<Self>().is_some_and(current) {
            world.insert_resource(Self { tree, schema });
        }
    }
}
