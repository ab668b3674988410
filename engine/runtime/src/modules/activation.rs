//! Telling modules of their entities, so that every `added` that accepts has exactly one `removed`.
//!
//! Observers only take note, because a module's own hook may be what spawns or despawns. The modules
//! are told between hooks.

use bevy::{ecs::world::DeferredWorld, prelude::*};

use super::registry::{Hook, Modules};

/// A module has accepted an entity.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Activated {
    /// The entity.
    pub entity: Entity,
    /// The module's name.
    pub module: &'static str,
}

/// A module is losing an entity. Its components are still there.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Deactivated {
    /// The entity.
    pub entity: Entity,
    /// The module's name.
    pub module: &'static str,
}

impl Modules {
    fn offer(&mut self, at: usize, entity: Entity) {
        if self.slots[at].offered.insert(entity) {
            self.offers.push_back((at, entity));
        }
    }
}

pub(super) fn join(world: &mut World, at: usize) {
    let (mark, call) = (
        world.resource::<Modules>().slots[at].mark,
        world.resource::<Modules>().slots[at].call,
    );
    let registry = world.resource::<AppTypeRegistry>().clone();
    let types = mark(&mut registry.write());
    let reflected: Vec<_> = types
        .into_iter()
        .filter_map(|id| {
            Some((
                id,
                registry
                    .read()
                    .get_type_data::<ReflectComponent>(id)?
                    .clone(),
            ))
        })
        .collect();
    let components: Vec<_> = reflected
        .into_iter()
        .map(|(id, reflect)| (id, reflect.register_component(world)))
        .collect();
    call(world, Hook::Join);

    let mut observers = Vec::new();
    for (_, component) in &components {
        let inserted =
            move |event: On<Insert>, mut modules: ResMut<Modules>| modules.offer(at, event.entity);
        let discarded = move |event: On<Discard>, mut world: DeferredWorld| {
            release(&mut world, at, event.entity);
            // Another of its components may keep it managed.
            world.resource_mut::<Modules>().offer(at, event.entity);
        };
        observers.push(
            world
                .spawn(Observer::new(inserted).with_component(*component))
                .id(),
        );
        observers.push(
            world
                .spawn(Observer::new(discarded).with_component(*component))
                .id(),
        );
    }
    let holders = world
        .archetypes()
        .iter()
        .filter(|archetype| components.iter().any(|(_, id)| archetype.contains(*id)));
    let mut present: Vec<_> = holders
        .flat_map(|archetype| archetype.entities())
        .map(|held| held.id())
        .collect();
    present.sort_by_key(|entity| entity.index_u32());
    let mut modules = world.resource_mut::<Modules>();
    let slot = &mut modules.slots[at];
    (slot.joined, slot.components, slot.observers) = (true, components, observers);
    present
        .into_iter()
        .for_each(|entity| modules.offer(at, entity));
}

pub(super) fn leave(world: &mut World, at: usize) {
    let mut modules = world.resource_mut::<Modules>();
    let slot = &mut modules.slots[at];
    slot.joined = false;
    let (call, entities) = (slot.call, slot.managed.iter().copied().collect::<Vec<_>>());
    for entity in entities {
        release(&mut world.into(), at, entity);
    }
    tell(world);
    for observer in std::mem::take(&mut world.resource_mut::<Modules>().slots[at].observers) {
        world.despawn(observer);
    }
    call(world, Hook::Leave);
}

fn release(world: &mut DeferredWorld, at: usize, entity: Entity) {
    let mut modules = world.resource_mut::<Modules>();
    if modules.slots[at].managed.swap_remove(&entity) {
        let module = modules.slots[at].name;
        modules.removals.push_back((at, entity));
        world.trigger(Deactivated { entity, module });
    }
}

/// Tells the modules all that has happened, with whatever their hooks do meanwhile.
pub(super) fn tell(world: &mut World) {
    world.flush();
    loop {
        // Removals go first, so that an entity is never offered while its module still has it.
        while let Some((at, entity)) = world.resource_mut::<Modules>().removals.pop_front() {
            (world.resource::<Modules>().slots[at].call)(world, Hook::Removed(entity));
        }
        let Some((at, entity)) = world.resource_mut::<Modules>().offers.pop_front() else {
            return;
        };
        let call = world.resource::<Modules>().slots[at].call;
        let slot = &mut world.resource_mut::<Modules>().into_inner().slots[at];
        slot.offered.remove(&entity);
        if !slot.joined
            || slot.managed.contains(&entity)
            || !qualifies(world, at, entity)
            || !call(world, Hook::Added(entity))
        {
            continue;
        }
        if qualifies(world, at, entity) {
            let slot = &mut world.resource_mut::<Modules>().into_inner().slots[at];
            slot.managed.insert(entity);
            let module = slot.name;
            world.trigger(Activated { entity, module });
            world.flush();
        } else {
            call(world, Hook::Removed(entity));
        }
    }
}

fn qualifies(world: &World, at: usize, entity: Entity) -> bool {
    let components = &world.resource::<Modules>().slots[at].components;
    world
        .get_entity(entity)
        .is_ok_and(|entity| components.iter().any(|(_, id)| entity.contains_id(*id)))
}
