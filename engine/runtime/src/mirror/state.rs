//! What the game has done to a component since its scene gave it a value, and doing that again.

use bevy::prelude::*;
use dunlin_data::{
    EntityId, Value,
    schema::{AssetRef, Component},
};

use super::Authored;
use crate::{
    Properties,
    guard::guarded,
    reflect::{AssetForm, Links},
    schema::Catalog,
};

/// What the scene gives the component, or else its default.
fn authored(world: &World, own: &Authored, component: &Component) -> Value {
    let held = own.held();
    let held = held.iter().find(|held| held.path == component.path);
    held.map_or_else(
        || world.resource::<Properties>().schema.default_of(component),
        |held| held.value.clone(),
    )
}

/// A patch of the fields that differ from the scene's, if any do. So a later edit to the others reaches old saves.
pub(crate) fn changes(world: &World, entity: Entity, component: &Component) -> Option<Value> {
    let catalog = Catalog::existing(world)?;
    let (own, binding) = (
        world.get::<Authored>(entity)?,
        catalog.bindings.get(&component.path)?,
    );
    let id = |other| {
        world
            .get::<Authored>(other)
            .filter(|other| other.origin.serial == own.origin.serial)
            .map(|other| other.id.clone())
    };
    let live = (binding.reflect).reflect(world.entity(binding.holder(world, entity)?))?;
    let live = catalog
        .forms
        .read(&binding.form, live.as_partial_reflect(), &id)?;
    let authored = authored(world, own, component);
    let is_added = own.held().iter().all(|held| held.path != component.path);
    (live != authored || is_added).then(|| match &live {
        Value::Struct(fields) => Value::structure(
            fields
                .iter()
                .filter(|(name, value)| authored.field(name) != Some(value))
                .cloned(),
        ),
        whole => whole.clone(),
    })
}

/// Whether the scene gives the entity this component, and the game has taken it away.
pub(crate) fn is_removed(world: &World, entity: Entity, component: &Component) -> bool {
    let is_missing = || {
        let catalog = Catalog::existing(world)?;
        let binding = catalog.bindings.get(&component.path)?;
        let held = world.get::<Authored>(entity)?.held();
        Some(
            !binding.resource
                && !world.entity(entity).contains_type_id(binding.id)
                && held.iter().any(|held| held.path == component.path),
        )
    };
    is_missing().unwrap_or(false)
}

/// Takes a component away again.
pub(crate) fn remove(world: &mut World, entity: Entity, component: &Component) {
    if let Some(binding) = Catalog::of(world).bindings.get(&component.path) {
        binding.reflect.remove(&mut world.entity_mut(entity));
    }
}

/// Lays a patch over the scene's value. An error is the words that follow the component's name.
pub(crate) fn restore(
    world: &mut World,
    entity: Entity,
    component: &Component,
    patch: &Value,
) -> Result<(), String> {
    let catalog = Catalog::of(world);
    let (Some(own), Some(binding)) = (
        world.get::<Authored>(entity),
        catalog.bindings.get(&component.path),
    ) else {
        return Ok(());
    };
    let value = world.resource::<Properties>().schema.apply(
        component.ty(),
        &authored(world, own, component),
        patch,
    );
    let live = binding.reflect.reflect(world.entity(entity));
    let mut links = Linker { world, own };
    let written = guarded(|| {
        catalog
            .forms
            .write_component(&binding.form, &value, live, &mut links)
    });
    let written = written.map_err(|panic| format!(" cannot be built: {panic}"))??;
    if binding.resource {
        crate::resources::claim(world, &catalog, binding, entity, written, None);
    } else {
        binding.insert(&mut world.entity_mut(entity), &*written, &catalog.registry);
    }
    Ok(())
}

struct Linker<'a> {
    world: &'a World,
    own: &'a Authored,
}

impl Links for Linker<'_> {
    fn entity(&mut self, id: EntityId) -> Option<Entity> {
        let held = self.own.held();
        let mut known = held.iter().flat_map(|held| &held.links);
        known
            .find(|(other, _)| *other == id)
            .and_then(|(_, entity)| *entity)
            .or_else(|| {
                let mut all = self.world.try_query::<(Entity, &Authored)>()?;
                let is_it = |other: &Authored| {
                    other.id == id && other.origin.serial == self.own.origin.serial
                };
                all.iter(self.world)
                    .find(|(_, other)| is_it(other))
                    .map(|(entity, _)| entity)
            })
    }

    fn asset(&mut self, form: &AssetForm, file: &AssetRef) -> Result<UntypedHandle, String> {
        crate::assets::load(form, file, self.world)
    }
}
