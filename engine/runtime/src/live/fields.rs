//! Reading a live entity's components, and writing its inputs.

use bevy::{platform::collections::HashMap, prelude::*};
use dunlin_data::{
    AssetPath, EntityId, FieldPath, SmolStr, Value,
    link::{Refusal, Reply, Target},
    schema::{Component as Described, Role, Schema},
};

use super::{Refused, find, outline::row};
use crate::{
    Authored, Properties, PropertyComponents,
    reflect::{build, changed_fields},
    schema::Catalog,
};

/// The types of the spawned scenes, or without any, those that the game was built with.
fn schema(world: &World, catalog: &Catalog) -> std::sync::Arc<Schema> {
    let published = &world.resource::<Properties>().schema;
    if published.components().is_empty() {
        Schema::new(&catalog.builtin, &catalog.game).into()
    } else {
        published.clone()
    }
}

fn value(world: &World, catalog: &Catalog, entity: Entity, component: &Described) -> Option<Value> {
    let Some(binding) = catalog.bindings.get(&component.path) else {
        let mut declared = world.get::<PropertyComponents>(entity)?.iter();
        let found = declared.find(|declared| declared.component() == component.name())?;
        return Some(found.value.clone());
    };
    let holder = world.get_entity(binding.holder(world, entity)?).ok()?;
    let live = binding.reflect.reflect(holder)?.as_partial_reflect();
    let id = |entity| Some(world.get::<Authored>(entity)?.id().clone());
    catalog.forms.read(&binding.form, live, &id)
}

pub(super) fn get(world: &mut World, entity: Entity) -> Reply {
    let catalog = Catalog::of(world);
    let schema = schema(world, &catalog);
    let components = schema.components().iter().filter_map(|component| {
        let value = value(world, &catalog, entity, component)?;
        Some((component.name().clone(), value.into()))
    });
    Reply::Entity(row(world.entity(entity), 0), components.collect())
}

pub(super) fn read(
    world: &mut World,
    scene: &AssetPath,
    wanted: &[(EntityId, SmolStr, FieldPath)],
) -> Reply {
    let catalog = Catalog::of(world);
    let schema = schema(world, &catalog);
    let values = wanted.iter().map(|(id, component, field)| {
        let entity = find(world, &Target::Id(Some(scene.clone()), id.clone())).ok()?;
        let component = schema.component(component)?;
        let whole = value(world, &catalog, entity, component)?;
        let field = schema.field(component.ty(), &whole, field).ok()?;
        Some(field.value().clone().into())
    });
    Reply::Fields(values.collect())
}

pub(super) fn set(
    world: &mut World,
    entity: Entity,
    name: &str,
    path: &FieldPath,
    new: &Value,
) -> Result<Reply, Refused> {
    let catalog = Catalog::of(world);
    let schema = schema(world, &catalog);
    let missing = || (Refusal::Component, format!("the live entity has no {name}"));
    let component = schema.component(name).ok_or_else(missing)?;
    let old = value(world, &catalog, entity, component).ok_or_else(missing)?;
    let field = (schema.field(component.ty(), &old, path))
        .map_err(|problem| (Refusal::Value, problem.within(name).message))?;
    let not_an_input = || {
        let cause = match schema.role(component, path) {
            Role::Output => "an output, which the game writes",
            _ => "a parameter; change it in the scene",
        };
        (Refusal::Role, format!("{} is {cause}", path.within(name)))
    };
    let binding = (catalog.bindings.get(&component.path))
        .filter(|_| schema.role(component, path) == Role::Input)
        .ok_or_else(not_an_input)?;
    let holder = binding.holder(world, entity).ok_or_else(missing)?;
    let new = schema.apply(component.ty(), &old, &field.set(None, new));

    let scene = world.get::<Authored>(entity).map(|it| it.scene().clone());
    let references = schema.references(component.ty(), &new).into_iter();
    let targets: HashMap<EntityId, Entity> = references
        .filter_map(|(_, _, target)| {
            let id: EntityId = target.as_str()?.parse().ok()?;
            let entity = find(world, &Target::Id(scene.clone(), id.clone())).ok()?;
            Some((id, entity))
        })
        .collect();
    let follow = |id| targets.get(&id).copied();
    let built = build(world, &catalog, binding, &new, Some(holder), follow)
        .map_err(|cause| (Refusal::Value, format!("{name}{cause}")))?;
    let fields = changed_fields(&old, &new);
    let mut holder = world.entity_mut(holder);
    binding.write_fields(&mut holder, &*built, fields.as_deref(), &catalog.registry);
    Ok(Reply::Done)
}
