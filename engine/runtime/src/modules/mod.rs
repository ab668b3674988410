//! Modules: game behaviour that manages the entities with certain components.
//!
//! A module is a thin layer over Bevy's schedules and observers, and plain systems keep working beside it.

mod activation;
mod frame;
mod pulses;
mod registry;
mod wiring;

use std::any::TypeId;

pub use activation::{Activated, Deactivated};
use bevy::{
    prelude::*,
    reflect::{GetTypeRegistration, TypeData},
};
pub(crate) use frame::plugin;
pub use frame::{NextAppMode, run_while_held};
pub(crate) use pulses::pulsed;
pub(crate) use registry::{ManagedBy, mark, of_game};
pub use registry::{Modules, ModulesAppExt};
pub(crate) use wiring::Wires;

use crate::AppMode;

/// Behaviour for the entities that have certain components. Every hook is optional.
///
/// A module is a resource, so systems can read its state; it is out of the world while one of its own
/// hooks runs. With `#[reflect(Resource, Default)]`, its fields are settings that `dunlin.ron` can give.
///
/// ```
/// # use bevy::prelude::*;
/// # use dunlin_engine::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// #[reflect(Component, Default)]
/// struct Fan {
///     #[reflect(@InputField, @Dimension::AngularSpeed)]
///     speed: f32,
/// }
///
/// #[derive(Resource)]
/// struct Fans;
///
/// impl Module for Fans {
///     const NAME: &str = "Fans";
///
///     fn manages(managed: &mut Managed) {
///         managed.component::<Fan>();
///     }
///
///     fn update_entity(&mut self, world: &mut World, entity: Entity) {
///         let turn = world.resource::<Time>().delta_secs() * world.get::<Fan>(entity).map_or(0.0, |fan| fan.speed);
///         if let Some(mut transform) = world.get_mut::<Transform>(entity) {
///             transform.rotate_z(turn);
///         }
///     }
/// }
///
/// App::new().add_module(Fans);
/// ```
#[expect(unused_variables, reason = "the hooks do nothing by default")]
pub trait Module: Resource<Mutability = bevy::ecs::component::Mutable> {
    /// What the inspector shows, and what `dunlin.ron` switches it off by.
    const NAME: &'static str;
    /// Where each of its hooks comes among those of other modules.
    const PRIORITIES: Priorities = Priorities::all(0);
    /// Whether it also runs while editing. A game's module then does so in a custom editor.
    const WHILE_EDITING: bool = false;

    /// Says which entities it manages.
    fn manages(managed: &mut Managed) {}

    /// It has joined the application. No entity has been added yet.
    fn join(&mut self, world: &mut World) {}

    /// It is leaving the application. Every entity has been removed.
    fn leave(&mut self, world: &mut World) {}

    /// An entity has gained a managed component, or had it inserted anew. Returning `false` declines it.
    fn added(&mut self, world: &mut World, entity: Entity) -> bool {
        true
    }

    /// An entity that was accepted is no longer managed. It may have been despawned already.
    fn removed(&mut self, world: &mut World, entity: Entity) {}

    /// Runs each frame before physics.
    fn pre_update(&mut self, world: &mut World, mode: AppMode) {}

    /// Runs each frame in `Update`, before the entities do.
    fn update(&mut self, world: &mut World, mode: AppMode) {}

    /// Runs for each managed entity unless the game is paused, after those that feed its inputs.
    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        Modules::skip_entities(world, TypeId::of::<Self>());
    }

    /// Runs each frame after physics and `Update`, before transforms propagate and the frame is drawn.
    fn post_update(&mut self, world: &mut World, mode: AppMode) {}

    /// The mode is about to change. The world still has the old one.
    fn mode_changing(&mut self, world: &mut World, from: AppMode, to: AppMode) {}
}

/// The order of a module's hooks among those of others: the lowest goes first, and equals go by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Priorities {
    /// For [`Module::pre_update`].
    pub pre_update: i32,
    /// For [`Module::update`] and [`Module::update_entity`].
    pub update: i32,
    /// For [`Module::post_update`].
    pub post_update: i32,
}

impl Priorities {
    /// One priority for every hook.
    pub const fn all(priority: i32) -> Self {
        Self {
            pre_update: priority,
            update: priority,
            post_update: priority,
        }
    }
}

/// The components that make a module manage an entity. Any one of them is enough.
#[derive(Default)]
pub struct Managed {
    components: Vec<(TypeId, fn(&mut bevy::reflect::TypeRegistry))>,
    traits: Vec<TypeId>,
}

impl Managed {
    /// Entities with this component.
    pub fn component<C: Component + GetTypeRegistration>(&mut self) -> &mut Self {
        self.components.push((
            TypeId::of::<C>(),
            bevy::reflect::TypeRegistry::register::<C>,
        ));
        self
    }

    /// Entities with any component that reflects a trait, given as its `#[reflect_trait]` type: `ReflectAlarm`.
    pub fn reflected_trait<T: TypeData>(&mut self) -> &mut Self {
        self.traits.push(TypeId::of::<T>());
        self
    }
}
