//! Which components each one brings with it, and the values that it gives them.

use std::any::TypeId;

use bevy::{platform::collections::HashMap, prelude::*, reflect::TypeRegistry};
use dunlin_data::{SmolStr, Value, schema::Requirement};

use super::{Binding, overlay};
use crate::{guard::guarded, reflect::Forms};

pub(super) struct Requirements<'a> {
    registry: &'a TypeRegistry,
    forms: &'a Forms,
    by_type: HashMap<TypeId, (&'a SmolStr, &'a Binding)>,
}

impl<'a> Requirements<'a> {
    pub fn new(
        registry: &'a TypeRegistry,
        forms: &'a Forms,
        bindings: &'a HashMap<SmolStr, Binding>,
    ) -> Self {
        let by_type = bindings
            .iter()
            .map(|(path, binding)| (binding.id, (path, binding)))
            .collect();
        Self {
            registry,
            forms,
            by_type,
        }
    }

    /// Bevy keeps a requirement's constructor private, so the component is spawned in a world of its own.
    pub fn of(&self, binding: &Binding) -> Result<Vec<Requirement>, String> {
        let mut world = World::new();
        overlay::plugin_requirements(&mut world);
        let id = guarded(|| binding.reflect.register_component(&mut world))?;
        let components = world.components();
        let required = components
            .get_info(id)
            .into_iter()
            .flat_map(|info| info.required_components().iter_ids());
        let mut required: Vec<_> = required
            .filter_map(|id| {
                self.by_type
                    .get(&components.get_info(id)?.type_id()?)
                    .copied()
            })
            .collect();
        required.sort_by_key(|(path, _)| *path);

        let start = self.start(binding).filter(|_| !required.is_empty());
        let entity = start.map(|start| insert_quietly(&mut world, binding, &*start, self.registry));
        let requirement = |(path, needed): (&SmolStr, &Binding)| {
            let read = |value: &dyn Reflect| {
                self.forms
                    .read(&needed.form, value.as_partial_reflect(), &|_| None)
            };
            let given = entity
                .and_then(|entity| world.get_entity(entity).ok())
                .and_then(|entity| read(needed.reflect.reflect(entity)?));
            let default = self.start(needed).and_then(|start| read(&*start));
            Requirement::new(
                path.clone(),
                given
                    .filter(|given| Some(given) != default.as_ref())
                    .unwrap_or_else(Value::unit),
            )
        };
        Ok(required.into_iter().map(requirement).collect())
    }

    fn start(&self, binding: &Binding) -> Option<Box<dyn Reflect>> {
        self.forms.get(binding.id)?.start()?.ok()
    }
}

/// Spawns a component in a world that has nothing else.
pub(super) fn insert_quietly(
    world: &mut World,
    binding: &Binding,
    value: &dyn Reflect,
    registry: &TypeRegistry,
) -> Entity {
    let entity = world.spawn_empty().id();
    // A hook that looks for a resource panics here, but only after every component is in place.
    let _hook = guarded(|| {
        let quiet = tracing::subscriber::NoSubscriber::new();
        tracing::subscriber::with_default(quiet, || {
            let value = value.as_partial_reflect();
            (binding.reflect).insert(&mut world.entity_mut(entity), value, registry);
        });
    });
    entity
}
