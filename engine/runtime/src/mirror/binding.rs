//! Finding the Rust type for a component of a schema that another program wrote.

use dunlin_data::schema::{Component, Source, short_name};

use crate::schema::{Binding, Catalog};

/// The linked type that `component` stands for.
///
/// A custom editor has the game's schema, and may compile the game's types under its own crate's name. So a
/// type with no exact match goes by its factory key, or else by a short name that only one type has.
pub(super) fn binding<'c>(catalog: &'c Catalog, component: &Component) -> Option<&'c Binding> {
    catalog.bindings.get(&component.path).or_else(|| {
        let linked = catalog.game.components.iter();
        let mut same = linked.filter(|linked| match &component.key {
            _ if component.source() != Source::Game => false,
            Some(key) => linked.key.as_ref() == Some(key),
            None => short_name(&linked.path) == *component.name(),
        });
        let only = same.next().filter(|_| same.next().is_none())?;
        catalog.bindings.get(&only.path)
    })
}
