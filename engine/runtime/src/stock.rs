//! The modules of the stock parts that report on the game, or act on it when a signal comes on.

use bevy::{
    ecs::{component::Mutable, entity::EntityHashMap},
    prelude::*,
    reflect::GetTypeRegistration,
};
use dunlin_data::Value;

use crate::{AppMode, Managed, Module, Modules, memory::InnerState, reflect::Plain};

/// A part that reaches beyond its own entity.
///
/// All parts report before any acts, so a frame's outcome does not depend on their order.
pub(crate) trait Stock:
    Component<Mutability = Mutable> + Clone + PartialEq + GetTypeRegistration + TypePath
{
    /// The name of its module.
    const MODULE: &'static str;
    /// Sets its outputs, at the start of a frame.
    const REPORT: Option<fn(&mut Self, &World, Entity)> = None;

    /// Whether a persistent entity remembers which signals are on even if it does not list the part.
    const ALWAYS_KEPT: bool = false;

    /// The inputs that make it act, one bit each. [`signals`] packs them.
    fn signals(&self) -> u8 {
        0
    }

    /// The input at this place among its signals has come on.
    fn act(&self, _signal: usize, _world: &mut World, _entity: Entity) {}
}

pub(crate) fn signals<const N: usize>(inputs: [bool; N]) -> u8 {
    inputs
        .into_iter()
        .rfold(0, |bits, on| (bits << 1) | u8::from(on))
}

/// The module of one kind of part, with the signals that were on in the last frame.
#[derive(Resource)]
pub(crate) struct Stocked<P: Stock>(EntityHashMap<u8>, std::marker::PhantomData<P>);

impl<P: Stock> Default for Stocked<P> {
    fn default() -> Self {
        Self(default(), default())
    }
}

impl<P: Stock> Module for Stocked<P> {
    const NAME: &'static str = P::MODULE;

    fn manages(managed: &mut Managed) {
        managed.component::<P>();
    }

    fn removed(&mut self, world: &mut World, entity: Entity) {
        // A part that is tuned while the game runs is inserted anew, and must not act again for that.
        if world.get::<P>(entity).is_none() {
            self.0.remove(&entity);
        }
    }

    fn pre_update(&mut self, world: &mut World, mode: AppMode) {
        let Some(report) = P::REPORT.filter(|_| mode == AppMode::Playing) else {
            return;
        };
        for entity in Vec::from_iter(world.resource::<Modules>().entities::<Self>()) {
            let Some(mut next) = world.get::<P>(entity).cloned() else {
                continue;
            };
            report(&mut next, world, entity);
            if let Some(mut part) = world.get_mut::<P>(entity) {
                part.set_if_neq(next);
            }
        }
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        let Some(part) = world.get::<P>(entity) else {
            return;
        };
        let now = part.signals();
        let rose = now & !self.0.insert(entity, now).unwrap_or(0);
        if rose != 0 {
            let part = part.clone();
            for signal in (0..8).filter(|signal| rose & (1 << signal) != 0) {
                part.act(signal, world, entity);
            }
        }
    }
}

/// A part that comes back with a signal still on has acted on that already.
impl<P: Stock> InnerState for P {
    const ALWAYS_KEPT: bool = <P as Stock>::ALWAYS_KEPT;

    fn save(world: &World, entity: Entity) -> Option<Value> {
        let signals = world.get_resource::<Stocked<P>>()?.0.get(&entity);
        signals.filter(|on| **on != 0).map(Plain::to_value)
    }

    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()> {
        let signals = u8::from_value(state?)?;
        (world.get_resource_mut::<Stocked<P>>()?.0).insert(entity, signals);
        Some(())
    }
}

/// Defines `add_parts`, which adds the modules of these parts, and `part_notes`, which lists them as built in.
macro_rules! stock {
    ($($part:ty),*) => {
        fn add_parts(app: &mut bevy::app::App) {
            $($crate::ModulesAppExt::add_module(app, $crate::stock::Stocked::<$part>::default());)*
            $($crate::memory::keep_state::<$part>(app);)*
        }

        fn part_notes() -> Vec<$crate::schema::Note> {
            vec![$($crate::schema::Note::managed::<$part, $crate::stock::Stocked<$part>>()),*]
        }
    };
}
pub(crate) use stock;

/// How an entity lies in the world. Its `GlobalTransform` is a frame old, or not yet set.
pub(crate) fn global_transform(world: &World, entity: Entity) -> GlobalTransform {
    let upwards = std::iter::successors(Some(entity), |entity| {
        Some(world.get::<ChildOf>(*entity)?.parent())
    });
    upwards
        .filter_map(|entity| world.get::<Transform>(entity))
        .fold(GlobalTransform::IDENTITY, |inner, outer| *outer * inner)
}

/// Where an entity is in the world.
pub(crate) fn position(world: &World, entity: Entity) -> Vec3 {
    global_transform(world, entity).translation()
}
