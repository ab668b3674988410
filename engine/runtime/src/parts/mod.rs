//! Stock parts that designers wire together without code.

mod counter;
mod gates;
mod mover;
mod mover_steps;
mod switch;
mod timer;

use bevy::{ecs::component::Mutable, prelude::*, reflect::GetTypeRegistration};
pub use counter::Counter;
pub use gates::{And, Not, Or};
pub use mover::{Mover, MoverMode};
pub(crate) use mover_steps::MoversRewind;
pub use switch::VisibilitySwitch;
pub use timer::{Timer, TimerMode};

use crate::{Managed, Module, ModulesAppExt, memory::keep_state, schema::Note};

/// A component that works out its outputs once a frame.
trait Part: Component<Mutability = Mutable> + GetTypeRegistration {
    /// The name of its module.
    const MODULE: &'static str;

    fn step(entity: &mut EntityWorldMut, seconds: f32);
}

/// The module of one kind of part. Each kind has its own, so that parts on one entity can feed one another.
#[derive(Resource)]
struct Parts<P: Part>(std::marker::PhantomData<P>);

impl<P: Part> Module for Parts<P> {
    const NAME: &'static str = P::MODULE;

    fn manages(managed: &mut Managed) {
        managed.component::<P>();
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        let seconds = world.resource::<Time>().delta_secs();
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            P::step(&mut entity, seconds);
        }
    }
}

/// Changes a part only if `next` differs from it, so that change detection stays quiet.
fn settle<P: Part + Clone + PartialEq>(entity: &mut EntityWorldMut, change: impl FnOnce(&mut P)) {
    if let Some(mut part) = entity.get_mut::<P>() {
        let mut next = part.clone();
        change(&mut next);
        part.set_if_neq(next);
    }
}

macro_rules! parts {
    ($($part:ty),*) => {
        pub(crate) fn plugin(app: &mut App) {
            $(app.add_module(Parts::<$part>(default()));)*
            keep_state::<Counter>(app);
            keep_state::<Mover>(app);
            mover_steps::plugin(app);
        }

        pub(crate) fn notes() -> Vec<Note> {
            vec![$(Note::managed::<$part, Parts<$part>>()),*]
        }
    };
}

parts!(And, Counter, Mover, Not, Or, Timer, VisibilitySwitch);
