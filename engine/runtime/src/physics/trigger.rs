//! Triggers, and what is in them.

use bevy::{ecs::system::SystemParam, prelude::*};
use dunlin_data::Value;

use crate::{
    attributes::{FactoryKey, OutputField},
    memory::InnerState,
    shapes::WorldShapeTrigger,
};

/// Lets bodies pass through the entity's collider, and reports their entering and leaving.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.TriggerVolume").category("Physics"))]
pub struct TriggerVolume {
    /// Whether any body is inside.
    #[reflect(@OutputField)]
    pub occupied: bool,
    /// How many times a body has entered.
    #[reflect(@OutputField)]
    pub entries: u32,
}

/// A body that can move has entered a trigger. It can be observed on the trigger, or read as a message.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerEntered {
    /// The trigger.
    pub entity: Entity,
    /// The body, however many colliders it has.
    pub body: Entity,
}

/// A body has left a trigger, or was despawned in it. It can be observed on the trigger, or read as a message.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerLeft {
    /// The trigger.
    pub entity: Entity,
    /// The body, which may no longer exist.
    pub body: Entity,
}

/// The bodies in a trigger, in the order in which they entered. A trigger that is empty has none.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref)]
#[component(storage = "SparseSet")]
pub struct Occupants(pub(super) Vec<Entity>);

macro_rules! comes_back_empty {
    ($($trigger:ty),*) => {$(
        /// A remembered trigger keeps its count, and physics finds anew who is in it.
        impl InnerState for $trigger {
            fn save(_: &World, _: Entity) -> Option<Value> {
                None
            }

            fn restore(world: &mut World, entity: Entity, _: Option<&Value>) -> Option<()> {
                world.get_mut::<Self>(entity)?.occupied = false;
                Some(())
            }
        }
    )*};
}

comes_back_empty!(TriggerVolume, WorldShapeTrigger);

/// The entities that are triggers.
pub(super) type IsTrigger = Or<(With<TriggerVolume>, With<WorldShapeTrigger>)>;

/// Tells the game who is in a trigger.
#[derive(SystemParam)]
pub(super) struct Reporter<'w, 's> {
    triggers: Query<
        'w,
        's,
        (
            Option<&'static mut TriggerVolume>,
            Option<&'static mut WorldShapeTrigger>,
        ),
        IsTrigger,
    >,
    commands: Commands<'w, 's>,
}

impl Reporter<'_, '_> {
    pub fn report(&mut self, entity: Entity, before: &[Entity], now: &[Entity]) {
        let Ok(mut trigger) = self.commands.get_entity(entity) else {
            return;
        };
        if now.is_empty() {
            trigger.try_remove::<Occupants>();
        } else if before != now {
            trigger.try_insert(Occupants(now.to_vec()));
        }
        for &body in before.iter().filter(|body| !now.contains(body)) {
            self.commands.write_message(TriggerLeft { entity, body });
            self.commands.trigger(TriggerLeft { entity, body });
        }
        let (occupied, mut entered) = (!now.is_empty(), 0);
        for &body in now.iter().filter(|body| !before.contains(body)) {
            self.commands.write_message(TriggerEntered { entity, body });
            self.commands.trigger(TriggerEntered { entity, body });
            entered += 1;
        }
        let (volume, shape) = self.triggers.get_mut(entity).unwrap_or_default();
        if let Some(mut volume) = volume {
            let entries = volume.entries.saturating_add(entered);
            volume.set_if_neq(TriggerVolume { occupied, entries });
        }
        if let Some(mut shape) = shape {
            let entries = shape.entries.saturating_add(entered);
            shape.set_if_neq(WorldShapeTrigger { occupied, entries });
        }
    }
}
