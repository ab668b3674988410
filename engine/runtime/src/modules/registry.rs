//! The modules of an application, and which entities each has.

use std::{any::TypeId, collections::VecDeque};

use bevy::{
    ecs::{
        component::ComponentId,
        entity::{EntityHashSet, EntityIndexSet},
    },
    prelude::*,
    reflect::TypeRegistry,
};
use dunlin_data::schema::Manager;

use super::{Managed, Module, Priorities};
use crate::AppMode;

/// Adds modules to an `App`.
pub trait ModulesAppExt {
    /// Adds a module, as a resource. It joins before the first frame, unless `dunlin.ron` switches it off.
    fn add_module<M: Module>(&mut self, module: M) -> &mut Self;
}

impl ModulesAppExt for App {
    fn add_module<M: Module>(&mut self, module: M) -> &mut Self {
        let world = self.insert_resource(module).world_mut();
        let registry = world.get_resource_or_init::<AppTypeRegistry>().clone();
        mark::<M>(&mut registry.write());
        list::<M>(&mut registry.write());
        let slots = &mut world.get_resource_or_init::<Modules>().into_inner().slots;
        if slots.iter().all(|slot| slot.id != TypeId::of::<M>()) {
            slots.push(Slot::of::<M>());
        }
        self
    }
}

/// Type data that tells the schema which modules manage a component.
#[derive(Clone, Default)]
pub(crate) struct ManagedBy(pub Vec<Manager>);

/// Its [`ManagedBy`] lists all of a game's modules, even those that manage no component.
#[derive(Reflect)]
struct GameModules;

fn list<M: Module>(registry: &mut TypeRegistry) {
    if std::any::type_name::<M>().starts_with(concat!(env!("CARGO_CRATE_NAME"), "::")) {
        return;
    }
    let mut all = of_game(registry);
    all.push(Manager::new(M::NAME, M::WHILE_EDITING));
    all.sort();
    all.dedup();
    registry.register::<GameModules>();
    if let Some(registration) = registry.get_mut(TypeId::of::<GameModules>()) {
        registration.insert(ManagedBy(all));
    }
}

/// The modules that the game has added.
pub(crate) fn of_game(registry: &TypeRegistry) -> Vec<Manager> {
    let listed = registry.get_type_data::<ManagedBy>(TypeId::of::<GameModules>());
    listed.map(|listed| listed.0.clone()).unwrap_or_default()
}

/// Registers and marks the components that a module manages, and returns their types.
pub(crate) fn mark<M: Module>(registry: &mut TypeRegistry) -> Vec<TypeId> {
    let mut managed = Managed::default();
    M::manages(&mut managed);
    managed
        .components
        .iter()
        .for_each(|(_, register)| register(registry));
    let mut types = Vec::new();
    for registration in registry.iter_mut() {
        let id = registration.type_id();
        if managed.components.iter().any(|(wanted, _)| *wanted == id)
            || managed
                .traits
                .iter()
                .any(|data| registration.contains_by_id(*data))
        {
            let mut managers = registration
                .data::<ManagedBy>()
                .cloned()
                .unwrap_or_default();
            managers.0.push(Manager::new(M::NAME, M::WHILE_EDITING));
            managers.0.sort();
            managers.0.dedup();
            registration.insert(managers);
            types.push(id);
        }
    }
    types
}

/// The application's modules.
#[derive(Resource, Default)]
pub struct Modules {
    /// In the order in which they were added, which never changes.
    pub(super) slots: Vec<Slot>,
    /// What each module has yet to be told, in the order in which it happened.
    pub(super) offers: VecDeque<(usize, Entity)>,
    pub(super) removals: VecDeque<(usize, Entity)>,
    pub(super) switched_off: Vec<String>,
}

impl Modules {
    /// The entities that a module manages.
    pub fn entities<M: Module>(&self) -> impl Iterator<Item = Entity> + '_ {
        let slot = self.slots.iter().find(|slot| slot.id == TypeId::of::<M>());
        slot.into_iter()
            .flat_map(|slot| slot.managed.iter().copied())
    }

    /// Whether any module manages an entity.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.slots.iter().any(|slot| slot.managed.contains(&entity))
    }

    /// A run condition, for the systems that do a module's work.
    pub(crate) fn has_joined<M: Module>(modules: Res<Self>) -> bool {
        let mut slots = modules.slots.iter();
        slots.any(|slot| slot.id == TypeId::of::<M>() && slot.joined)
    }

    /// Spares later frames the walk over the entities of a module that does nothing with them.
    pub(super) fn skip_entities(world: &mut World, module: TypeId) {
        if let Some(mut modules) = world.get_resource_mut::<Self>()
            && let Some(slot) = modules.slots.iter_mut().find(|slot| slot.id == module)
        {
            slot.updates_entities = false;
        }
    }

    /// The modules that have joined, in the order of one of their priorities.
    pub(super) fn in_order(&self, priority: fn(&Priorities) -> i32) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.slots.len())
            .filter(|at| self.slots[*at].joined)
            .collect();
        order.sort_by_key(|at| (priority(&self.slots[*at].priorities), self.slots[*at].name));
        order
    }
}

/// A module without its type.
pub(super) struct Slot {
    id: TypeId,
    pub name: &'static str,
    pub priorities: Priorities,
    pub while_editing: bool,
    pub mark: fn(&mut TypeRegistry) -> Vec<TypeId>,
    /// Runs a hook, and says whether `added` accepted.
    pub call: fn(&mut World, Hook) -> bool,
    pub joined: bool,
    /// False once it has turned out to have no `update_entity` of its own.
    pub updates_entities: bool,
    pub components: Vec<(TypeId, ComponentId)>,
    pub observers: Vec<Entity>,
    pub managed: EntityIndexSet,
    pub offered: EntityHashSet,
}

#[derive(Clone, Copy)]
pub(super) enum Hook<'a> {
    Join,
    Leave,
    Added(Entity),
    Removed(Entity),
    PreUpdate(AppMode),
    Update(AppMode),
    /// Each of these entities that the module, at this place, still manages.
    Entities(usize, &'a [Entity]),
    PostUpdate(AppMode),
    ModeChanging(AppMode, AppMode),
}

impl Slot {
    fn of<M: Module>() -> Self {
        Self {
            id: TypeId::of::<M>(),
            name: M::NAME,
            priorities: M::PRIORITIES,
            while_editing: M::WHILE_EDITING,
            mark: mark::<M>,
            call: call::<M>,
            joined: false,
            updates_entities: true,
            components: Vec::new(),
            observers: Vec::new(),
            managed: EntityIndexSet::default(),
            offered: EntityHashSet::default(),
        }
    }
}

fn call<M: Module>(world: &mut World, hook: Hook) -> bool {
    let accepted = world.try_resource_scope(|world, module: Mut<M>| {
        let module = module.into_inner();
        match hook {
            Hook::Added(entity) => return module.added(world, entity),
            Hook::Join => module.join(world),
            Hook::Leave => module.leave(world),
            Hook::Removed(entity) => module.removed(world, entity),
            Hook::PreUpdate(mode) => module.pre_update(world, mode),
            Hook::Update(mode) => module.update(world, mode),
            Hook::Entities(at, entities) => {
                for entity in entities {
                    let slot = &world.resource::<Modules>().slots[at];
                    if slot.updates_entities && slot.managed.contains(entity) {
                        module.update_entity(world, *entity);
                    }
                }
            }
            Hook::PostUpdate(mode) => module.post_update(world, mode),
            Hook::ModeChanging(from, to) => module.mode_changing(world, from, to),
        }
        false
    });
    world.flush();
    accepted.unwrap_or(false)
}
