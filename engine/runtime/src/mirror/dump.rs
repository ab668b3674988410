//! Reading the authored entities back from the live world.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{
    EntityId, Value,
    schema::{Component, Schema, Type},
};
use serde_json::{Value as Json, json};

use super::{Authored, authored::Held};
use crate::{Properties, PropertyComponents, schema::Catalog};

/// The entities that come from scenes, sorted by id, with the present values of their stored and
/// inherited components. Before any gameplay has run, this equals the editor's dump.
///
/// If several scenes are spawned, the ids of each but the first start with its name and number:
/// `bullet-2/trail`.
pub fn dump(world: &World) -> Json {
    let mut dump = json!({});
    dump["entities"] = entities(world).unwrap_or_default().into_values().collect();
    dump
}

fn entities(world: &World) -> Option<BTreeMap<EntityId, Json>> {
    let mut query = world.try_query::<(EntityRef, &Authored)>()?;
    let mut scenes: BTreeMap<u64, usize> = query
        .iter(world)
        .map(|(_, authored)| (authored.origin.serial, 0))
        .collect();
    scenes
        .values_mut()
        .zip(0..)
        .for_each(|(number, next)| *number = next);
    let catalog = Catalog::existing(world)?;
    let dumper = Dumper {
        world,
        catalog: &catalog,
        schema: &world.get_resource::<Properties>()?.schema,
        scenes,
    };
    Some(
        query
            .iter(world)
            .filter_map(|(entity, authored)| dumper.entity(entity, authored))
            .collect(),
    )
}

struct Dumper<'a> {
    world: &'a World,
    catalog: &'a Catalog,
    schema: &'a Schema,
    /// Counts the mirrors from 0, by their serials.
    scenes: BTreeMap<u64, usize>,
}

impl Dumper<'_> {
    fn id(&self, entity: Entity) -> Option<EntityId> {
        let Authored { id, origin, .. } = self.world.get(entity)?;
        match self.scenes.get(&origin.serial)? {
            0 => Some(id.clone()),
            number => {
                let name = origin
                    .scene
                    .stem()
                    .chars()
                    .filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
                format!("{}-{number}/{id}", name.take(40).collect::<String>())
                    .parse()
                    .ok()
            }
        }
    }

    fn entity(&self, entity: EntityRef, authored: &Authored) -> Option<(EntityId, Json)> {
        let id = self.id(entity.id())?;
        let name = entity.get::<Name>().map_or("", Name::as_str);
        let parent =
            crate::ui::scene_parent(self.world, entity.id()).and_then(|parent| self.id(parent));
        let held = authored.held();
        let components = held.iter().filter(|held| held.listed).filter_map(|held| {
            let component = self.schema.component_at(&held.path)?;
            Some((
                component.name().as_str(),
                self.schema
                    .to_json(component.ty(), &self.value(entity, component, held)?),
            ))
        });
        let mut json = json!({ "id": id, "name": name, "parent": parent });
        json["components"] = components.collect::<BTreeMap<_, _>>().into_iter().collect();
        Some((id, json))
    }

    fn value(&self, entity: EntityRef, component: &Component, held: &Held) -> Option<Value> {
        let Some(binding) = self.catalog.bindings.get(&held.path) else {
            let mut declared = entity.get::<PropertyComponents>()?.iter();
            return declared
                .find(|declared| declared.component() == component.name())
                .map(|declared| declared.value.clone());
        };
        let Some(holder) = binding.holder(self.world, entity.id()) else {
            return Some(held.value.clone());
        };
        let holder = self.world.get_entity(holder).ok()?;
        let live = binding.reflect.reflect(holder)?.as_partial_reflect();
        let live = self
            .catalog
            .forms
            .read(&binding.form, live, &|entity| self.id(entity))?;
        Some(if self.is_untouched(component, held, &live) {
            held.value.clone()
        } else {
            live
        })
    }

    /// The world cannot hold an id that leads nowhere, or tell which of an entity's ids was used. Such a
    /// reference is listed as it was written, as long as the component is as the mirror left it.
    fn is_untouched(&self, component: &Component, held: &Held, live: &Value) -> bool {
        let spelt = |id: &EntityId, entity: Option<Entity>| {
            entity
                .and_then(|entity| self.world.get::<Authored>(entity))
                .is_some_and(|target| target.id == *id)
        };
        if held.links.iter().all(|(id, entity)| spelt(id, *entity)) {
            return false;
        }
        let followed =
            self.schema
                .map_references(component.ty(), &held.value, |ty, target, _| {
                    let (_, entity) = held.links.iter().find(|(id, _)| {
                        *ty == Type::Entity && target.as_str() == Some(id.as_str())
                    })?;
                    Some(
                        entity
                            .and_then(|entity| self.id(entity))
                            .as_ref()
                            .map_or(Value::NONE, Value::from),
                    )
                });
        self.schema.apply(component.ty(), live, &followed) == *live
    }
}
