//! Pulses that come faster than frames do. A listener hears a signal come on, so it must hear it go
//! off between two pulses, also where no frame lies between them.

use std::{any::TypeId, time::Duration};

use bevy::prelude::*;

use super::wiring::{Order, Place};
use crate::schema::Catalog;

/// The most that one output repeats in a frame.
const MOST: u32 = 64;

/// The outputs that have pulsed more often in this frame than their values show.
#[derive(Resource, Default)]
pub(super) struct Repeats(Vec<(Place, &'static str, u32)>);

/// The output `field` of `C`, which is on, has given `pulses` in this frame. `was_on` is its last frame's value.
pub(crate) fn pulsed<C: Component>(
    world: &mut World,
    entity: Entity,
    field: &'static str,
    pulses: u32,
    was_on: bool,
) {
    let unseen = pulses.saturating_sub((!was_on).into()).min(MOST);
    if let Some(mut repeats) = world.get_resource_mut::<Repeats>().filter(|_| unseen > 0) {
        repeats.0.push(((entity, TypeId::of::<C>()), field, unseen));
    }
}

/// Takes each such output off and on again, and updates what that reaches. No time passes meanwhile.
pub(super) fn repeat(world: &mut World, order: &mut Order, catalog: Option<&Catalog>) {
    let repeats = std::mem::take(&mut world.resource_mut::<Repeats>().0);
    let Some(catalog) = catalog else { return };
    for (place, field, times) in repeats {
        let source = order.wired.get(&place).map(|at| &order.stages[*at]);
        for (listener, input) in source.map(|it| it.signals.clone()).unwrap_or_default() {
            order.stages[listener].inputs[input].repeat(field, times);
        }
    }
    let flows = order.stages.iter().flat_map(|stage| &stage.inputs);
    let Some(rounds @ 1..) = flows.map(|flow| flow.repeats[0]).max() else {
        return;
    };
    let time = *world.resource::<Time>();
    world.resource_mut::<Time>().advance_by(Duration::ZERO);
    for on in (0..rounds).flat_map(|_| [false, true]) {
        for at in 0..order.stages.len() {
            let inputs = &mut order.stages[at].inputs;
            for flow in inputs.iter_mut().filter(|flow| flow.repeats[0] > 0) {
                flow.carry(on);
                flow.repeats[0] -= u32::from(on);
            }
            if inputs.iter().any(|flow| flow.due) {
                order.write_inputs(at, world, catalog);
                order.update(at, world);
                order.send_signals(at, world);
            }
        }
    }
    world.insert_resource(time);
    world.resource_mut::<Repeats>().0.clear();
}
