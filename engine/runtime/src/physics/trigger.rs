//! Triggers, and what is in them.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};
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

type Outputs<'w, 's> = Query<
    'w,
    's,
    (
        Option<&'static mut TriggerVolume>,
        Option<&'static mut WorldShapeTrigger>,
    ),
    IsTrigger,
>;

/// Changes the outputs `occupied` and `entries` of either kind of trigger.
fn change(outputs: &mut Outputs, entity: Entity, next: impl Fn(bool, u32) -> (bool, u32)) {
    let (volume, shape) = outputs.get_mut(entity).unwrap_or_default();
    if let Some(mut volume) = volume {
        let (occupied, entries) = next(volume.occupied, volume.entries);
        volume.set_if_neq(TriggerVolume { occupied, entries });
    }
    if let Some(mut shape) = shape {
        let (occupied, entries) = next(shape.occupied, shape.entries);
        shape.set_if_neq(WorldShapeTrigger { occupied, entries });
    }
}

/// The most passages that wait to be shown. A stream of bodies faster than the frames must not echo for long.
const BACKLOG: u8 = 16;

/// The output `occupied` of a trigger. Connections read it once a frame, and a frame may have many steps.
#[derive(Default)]
struct Signal {
    /// Whether a body is inside after the last step.
    filled: bool,
    /// How often the trigger has filled without the output coming on for it.
    due: u8,
    on: bool,
}

/// The signals that are on, or have yet to come on.
#[derive(Resource, Default)]
pub(super) struct Signals(EntityHashMap<Signal>);

/// Has each passage switch `occupied` on for at least a frame, and off for a frame before the next.
pub(super) fn show_occupied(mut signals: ResMut<Signals>, mut outputs: Outputs) {
    signals.0.retain(|entity, signal| {
        if signal.on {
            signal.on = signal.filled && signal.due == 0;
        } else if signal.due > 0 {
            (signal.on, signal.due) = (true, signal.due - 1);
        }
        change(&mut outputs, *entity, |_, entries| (signal.on, entries));
        (signal.on || signal.due > 0) && outputs.contains(*entity)
    });
}

/// Tells the game who is in a trigger.
#[derive(SystemParam)]
pub(super) struct Reporter<'w, 's> {
    outputs: Outputs<'w, 's>,
    signals: ResMut<'w, Signals>,
    commands: Commands<'w, 's>,
}

impl Reporter<'_, '_> {
    pub fn report(&mut self, entity: Entity, before: &[Entity], now: &[Entity]) {
        if before == now {
            return;
        }
        let Ok(mut trigger) = self.commands.get_entity(entity) else {
            return;
        };
        if now.is_empty() {
            trigger.try_remove::<Occupants>();
        } else {
            trigger.try_insert(Occupants(now.to_vec()));
        }
        for &body in before.iter().filter(|body| !now.contains(body)) {
            self.commands.write_message(TriggerLeft { entity, body });
            self.commands.trigger(TriggerLeft { entity, body });
        }
        let mut entered = 0;
        for &body in now.iter().filter(|body| !before.contains(body)) {
            self.commands.write_message(TriggerEntered { entity, body });
            self.commands.trigger(TriggerEntered { entity, body });
            entered += 1;
        }
        change(&mut self.outputs, entity, |occupied, entries| {
            (occupied, entries.saturating_add(entered))
        });
        let signal = self.signals.0.entry(entity).or_default();
        signal.filled = !now.is_empty();
        if signal.filled && !before.iter().any(|body| now.contains(body)) {
            signal.due = BACKLOG.min(signal.due + 1);
        }
    }
}
