//! Inserting and removing the components of one entity.

use std::any::TypeId;

use bevy::{ecs::component::ComponentId, prelude::*, render::sync_world::SyncToRenderWorld};
use dunlin_data::{
    AssetPath, Diagnostic, EntityId, FieldPath, Place, SmolStr, Value,
    resolve::{Node, Presence, Slot, View},
    schema::{self, Role, Source},
};

use super::{
    Authored, Mirror,
    authored::{Held, targets},
    resolved::Resolved,
    unlist,
};
use crate::{
    Parameters, PropertyComponents,
    assets::log,
    live::Tuning,
    modules::Wires,
    reflect::{build, changed_fields},
    resources,
    schema::{Binding, Catalog},
};

/// How the editor has changed a component of a running game.
struct Tuned {
    fields: Vec<SmolStr>,
    /// Whether all of those are inputs, which change with no new insertion.
    inputs: bool,
}

impl Tuned {
    fn of(node: &Node, slot: &Slot, old: &Value, new: &Value) -> Option<Self> {
        let (schema, fields) = (node.view().library().schema(), changed_fields(old, new)?);
        let role = |name: &SmolStr| {
            schema.role(slot.component(), &FieldPath::default().field(name.clone()))
        };
        let inputs = fields.iter().all(|name| role(name) == Role::Input);
        Some(Self { fields, inputs })
    }
}

impl Mirror {
    /// Makes an entity's components the resolved ones.
    pub(super) fn dress(
        &mut self,
        world: &mut World,
        catalog: &Catalog,
        resolved: Resolved,
        fresh: bool,
    ) {
        let (node, components) = (&resolved.node, resolved.components);
        let Some(entity) = self.entity(node.id()) else {
            return;
        };
        let Some(mut authored) = world.get_mut::<Authored>(entity) else {
            return;
        };
        let mut old = authored.bypass_change_detection().hold(Vec::new());
        for target in targets(&old) {
            unlist(&mut self.referrers, &target, node.id());
        }
        let paths = || components.iter().map(|(slot, _)| &slot.component().path);

        let is_wanted = |held: &Held| paths().any(|path| *path == held.path);
        let schema = node.view().library().schema();
        let bound = |path: &str| match schema.component_at(path) {
            Some(component) => super::binding::binding(catalog, component),
            None => catalog.bindings.get(path),
        };
        let removed = old
            .iter()
            .filter(|held| !is_wanted(held))
            .filter_map(|held| bound(&held.path));
        let removed: Vec<&Binding> = removed
            .filter(|binding| !self.root.keeps(world, entity, binding))
            .collect();
        for binding in removed.iter().filter(|binding| binding.resource) {
            resources::release(world, catalog, binding, |_, other| other == entity);
        }
        if !removed.is_empty() {
            let wanted = paths().filter_map(|path| bound(path));
            remove(
                world,
                entity,
                &removed,
                &wanted.map(|binding| binding.id).collect::<Vec<_>>(),
            );
        }

        let (mut held, mut declared) = (Vec::with_capacity(components.len()), Vec::new());
        for (slot, value) in components {
            let component = slot.component();
            let before = old
                .iter()
                .position(|held| held.path == component.path)
                .map(|at| old.swap_remove(at));
            let leads_on = |(id, entity): &(_, _)| self.follow(node.view(), id) == *entity;
            let before = before.filter(|held| held.links.iter().all(leads_on));
            let tuned = (before.as_ref())
                .filter(|_| world.contains_resource::<Tuning>())
                .and_then(|held| Tuned::of(node, &slot, &held.value, &value));
            let links = match (
                before.filter(|held| held.value == value),
                super::binding::binding(catalog, component),
            ) {
                _ if component.source() == Source::Property => {
                    declared.push(Parameters::new(
                        component,
                        slot.property(),
                        node.view().library().properties(),
                        value.clone(),
                    ));
                    Vec::new()
                }
                (_, None) => continue,
                (Some(held), _) => held.links,
                (_, Some(binding))
                    if self.root.keeps(world, entity, binding)
                        || (fresh && is_given(world, entity, &slot, binding)) =>
                {
                    Vec::new()
                }
                (_, Some(binding)) => self
                    .insert(world, catalog, node, entity, binding, &value, tuned)
                    .unwrap_or_else(|cause| {
                        report(node.view().path(), node.id(), component, &cause);
                        Vec::new()
                    }),
            };
            held.push(Held {
                path: component.path.clone(),
                listed: slot.presence() != Presence::Required,
                value,
                links,
            });
        }

        let wires = node.wires();
        if !wires.is_empty() {
            // Held like a component, so that the entity is dressed again when a source comes or goes.
            let links = wires
                .iter()
                .map(|wire| (wire.from.entity.clone(), self.entity(&wire.from.entity)))
                .collect();
            held.push(Held {
                path: default(),
                listed: false,
                value: Value::unit(),
                links,
            });
        }
        for target in targets(&held) {
            self.referrers
                .entry(target)
                .or_default()
                .insert(node.id().clone());
        }
        let Ok(mut entity) = world.get_entity_mut(entity) else {
            return;
        };
        if let Some(mut authored) = entity.get_mut::<Authored>() {
            authored.bypass_change_detection().hold(held);
        }
        if entity.contains::<bevy::ui::Node>()
            && let Some((origin, placed)) = self.origin.as_ref().zip(self.placed.get(node.id()))
        {
            entity.insert(crate::ui::Rank(
                origin.serial,
                placed.order.clone(),
                node.id().clone(),
            ));
        }
        if let Some(mut camera) = entity
            .get_mut::<Camera>()
            .filter(|camera| camera.is_active && !self.cameras)
        {
            camera.is_active = false;
        }
        if !wires.is_empty() {
            let wires = Wires::bind(&wires, catalog, |end| self.entity(&end.entity));
            if entity.get::<Wires>() != Some(&wires) {
                entity.insert(wires);
            }
        } else if entity.contains::<Wires>() {
            entity.remove::<Wires>();
        }
        match entity.get::<PropertyComponents>() {
            None if declared.is_empty() => {}
            Some(present) if present.0 == declared => {}
            _ if declared.is_empty() => {
                entity.remove::<PropertyComponents>();
            }
            _ => {
                entity.insert(PropertyComponents(declared));
            }
        }
    }

    fn follow(&self, view: View, id: &EntityId) -> Option<Entity> {
        self.entity(id)
            .or_else(|| self.entity(&view.canonical(id)?))
    }

    /// Returns the ids that the value refers to, and what each led to.
    fn insert(
        &self,
        world: &mut World,
        catalog: &Catalog,
        node: &Node,
        entity: Entity,
        binding: &Binding,
        value: &Value,
        tuned: Option<Tuned>,
    ) -> Result<Vec<(EntityId, Option<Entity>)>, String> {
        let (mut entities, holder) = (Vec::new(), binding.holder(world, entity));
        let written = build(world, catalog, binding, value, holder, |id| {
            let target = self.follow(node.view(), &id);
            entities.push((id, target));
            target
        })?;
        let changed = tuned.as_ref().map(|tuned| &*tuned.fields);
        Wires::resend(world, (entity, binding.id), changed);
        if binding.resource {
            resources::claim(world, catalog, binding, entity, written, changed);
        } else if let Ok(mut entity) = world.get_entity_mut(entity) {
            if tuned.as_ref().is_some_and(|tuned| tuned.inputs) {
                binding.write_fields(&mut entity, &*written, changed, &catalog.registry);
            } else {
                binding.reinsert(&mut entity, &*written, changed, &catalog.registry);
            }
        }
        Ok(entities)
    }
}

/// Logs why a component cannot be built.
pub(super) fn report(scene: &AssetPath, id: &EntityId, component: &schema::Component, cause: &str) {
    let problem = Diagnostic::error("bad_value", format!("{}{cause}", component.name()));
    log(&problem.in_asset(scene).on(Place {
        entity: Some(id.clone()),
        ..Place::default()
    }));
}

/// Whether Bevy has already given a new entity a required component that nothing sets.
fn is_given(world: &World, entity: Entity, slot: &Slot, binding: &Binding) -> bool {
    slot.is_implied()
        && world
            .get_entity(entity)
            .is_ok_and(|entity| entity.contains_type_id(binding.id))
}

/// Removes components along with whatever only they required, such as a 2D camera's render graph.
fn remove(world: &mut World, entity: Entity, removed: &[&Binding], wanted: &[TypeId]) {
    let Ok(present) = world.get_entity(entity) else {
        return;
    };
    let components = world.components();
    let required = |id: ComponentId| {
        components
            .get_info(id)
            .into_iter()
            .flat_map(|info| info.required_components().iter_ids())
    };
    let direct = removed
        .iter()
        .filter_map(|binding| components.get_id(binding.id));
    let mut doomed: Vec<ComponentId> = direct.clone().chain(direct.flat_map(required)).collect();
    // The renderer panics if an entity is handed to it a second time.
    let spared = wanted
        .iter()
        .copied()
        .chain([TypeId::of::<SyncToRenderWorld>()]);
    let spared: Vec<ComponentId> = spared.filter_map(|id| components.get_id(id)).collect();
    doomed.retain(|id| !spared.contains(id));
    let staying = present
        .archetype()
        .components()
        .iter()
        .filter(|id| !doomed.contains(id));
    let needed: Vec<ComponentId> = staying.flat_map(|id| required(*id)).collect();
    doomed.retain(|id| !needed.contains(id));
    doomed.sort_unstable();
    doomed.dedup();

    let mut entity = world.entity_mut(entity);
    // Every entity has these two, so that its children are placed and drawn.
    if removed
        .iter()
        .any(|binding| binding.id == TypeId::of::<Transform>())
    {
        entity.insert(Transform::default());
    }
    if removed
        .iter()
        .any(|binding| binding.id == TypeId::of::<Visibility>())
    {
        entity.insert(Visibility::default());
    }
    if !doomed.is_empty() {
        entity.remove_by_ids(&doomed);
    }
}
