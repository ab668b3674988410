//! What built-in components know that is in none of their fields, such as how far a mover has come.

use bevy::prelude::*;
use dunlin_data::Value;

/// A component with state that a [`Persistent`](super::Persistent) entity keeps beside its fields.
pub(crate) trait InnerState: Component + TypePath {
    /// Whether it is kept even if `Persistent` does not list the component.
    const ALWAYS_KEPT: bool = false;

    /// The state, unless that is as it starts.
    fn save(world: &World, entity: Entity) -> Option<Value>;

    /// Brings it back, after the fields of all the entity's components. `state` comes from a file.
    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()>;
}

/// One [`InnerState`], erased.
#[derive(Clone, Copy)]
pub(super) struct StateKeeper {
    pub type_path: &'static str,
    pub always: bool,
    pub save: fn(&World, Entity) -> Option<Value>,
    pub restore: fn(&mut World, Entity, Option<&Value>) -> Option<()>,
}

#[derive(Resource, Default)]
pub(super) struct StateKeepers(pub Vec<StateKeeper>);

/// Has persistent entities keep the inner state of `C`.
pub(crate) fn keep_state<C: InnerState>(app: &mut App) {
    let keeper = StateKeeper {
        type_path: C::type_path(),
        always: C::ALWAYS_KEPT,
        save: |world, entity| world.get::<C>(entity).and_then(|_| C::save(world, entity)),
        restore: |world, entity, state| {
            world.get::<C>(entity)?;
            C::restore(world, entity, state)
        },
    };
    let mut keepers = app.world_mut().get_resource_or_init::<StateKeepers>();
    keepers.0.push(keeper);
}
