//! What a scene stores for one entity.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::{AssetPath, Connection, EntityId, OrderKey, Port, PropertyRef, Table, Value};

/// One entry of a scene's `entities`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entity {
    /// `parent`, which may be an entity inside an instance.
    pub parent: Option<EntityId>,
    /// `order`. Siblings without one come first, by id.
    pub order: Option<OrderKey>,
    /// `prefab`: the scene whose root this entity is an instance of.
    pub prefab: Option<AssetPath>,
    /// What the entity sets for itself. Its keys stand in the entity's own record.
    pub layer: Layer,
    /// `overrides`: what an instance sets for the entities inside it, by their id less `instance/`.
    pub overrides: Table<EntityId, Layer>,
}

/// What one scene says about one entity, over whatever that entity inherits.
///
/// Components go by the names of the scene's type table, and entity references by the scene's ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// `name`.
    pub name: Option<SmolStr>,
    /// `enabled`. An entity that is switched off is left out of the game, with all that is under it.
    pub enabled: Option<bool>,
    /// `properties`: the property that each component takes its values from.
    pub properties: Table<SmolStr, PropertyRef>,
    /// `components`: a sparse patch for each.
    pub components: Table<SmolStr, Value>,
    /// `removed`: inherited components that are dropped before this layer's own are added.
    pub removed: Vec<SmolStr>,
    /// `connections`: what feeds each wired input. `None` cuts a connection that a prefab makes.
    pub connections: Table<Port, Option<Connection>>,
    /// `edges_set_on`: the outline, then each hole, that its edge data is numbered for, where a prefab gives those.
    pub edges_set_on: Option<Arc<Value>>,
    /// Keys that this version does not know. They are kept, and reported.
    pub unknown: Table<SmolStr, Value>,
}

impl Layer {
    /// Whether it sets nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Every component that it mentions, some perhaps twice.
    pub fn component_names(&self) -> impl Iterator<Item = &SmolStr> {
        self.components
            .keys()
            .chain(self.properties.keys())
            .chain(&self.removed)
            .chain(self.connections.keys().map(|input| &input.component))
            .chain(
                self.connections
                    .values()
                    .flatten()
                    .map(|made| &made.output.component),
            )
    }

    /// Changes both ends of each connection.
    pub(crate) fn map_ports(&mut self, mut map: impl FnMut(Port) -> Port) {
        let mapped =
            std::mem::take(&mut self.connections)
                .into_iter()
                .map(|(input, connection)| {
                    (
                        map(input),
                        connection.map(|made| Connection {
                            output: map(made.output),
                            ..made
                        }),
                    )
                });
        self.connections = mapped.collect();
    }

    /// Changes every mention of a component.
    pub fn rename_components(&mut self, mut rename: impl FnMut(SmolStr) -> SmolStr) {
        use std::mem::take;
        self.components = take(&mut self.components)
            .into_iter()
            .map(|(name, patch)| (rename(name), patch))
            .collect();
        self.properties = take(&mut self.properties)
            .into_iter()
            .map(|(name, property)| (rename(name), property))
            .collect();
        self.removed = take(&mut self.removed)
            .into_iter()
            .map(&mut rename)
            .collect();
        self.map_ports(|port| Port {
            component: rename(port.component),
            ..port
        });
    }
}

impl Entity {
    /// The entity's own layer for `None`, or its override of an entity inside it.
    pub(crate) fn layer_for(&self, inner: Option<&EntityId>) -> Option<&Layer> {
        inner.map_or(Some(&self.layer), |inner| self.overrides.get(inner))
    }

    /// Its own layer, then each override with the inner id that it is for.
    pub fn layers(&self) -> impl Iterator<Item = (Option<&EntityId>, &Layer)> {
        let overrides = self
            .overrides
            .iter()
            .map(|(inner, layer)| (Some(inner), layer));
        [(None, &self.layer)].into_iter().chain(overrides)
    }

    /// Its own layer, then each override.
    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        [&mut self.layer]
            .into_iter()
            .chain(self.overrides.iter_mut().map(|(_, layer)| layer))
    }
}
