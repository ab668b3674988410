//! Named actions for keyboard, mouse and gamepad, which can be rebound, recorded and replayed.
//!
//! ```
//! use bevy::prelude::*;
//! use dunlin_engine::input::Actions;
//!
//! fn steer(actions: Res<Actions>, mut ship: Single<&mut Transform>) {
//!     ship.translation.x += actions.axis("left", "right");
//! }
//! ```

mod action;
mod actions;
mod devices;
mod key_names;
mod parts;
mod recording;

pub use actions::Actions;
use bevy::{input::InputSystems, prelude::*};
pub use dunlin_data::Control;
use dunlin_data::{InputSettings, Value};
pub use key_names::KeyNames;
pub use parts::{InputAction, Rebind};
pub use recording::{Recorder, Replay};

use crate::{
    AppMode, Module, ModulesAppExt, Priorities, flow::Flow, memory::Saves, schema::Note,
    stock::stock,
};

/// The file, beside the saves, of the controls that the player has chosen.
const CHOSEN: &str = "controls.ron";
/// The file of what the player's layout calls the chosen keys, where a US keyboard calls them otherwise.
const KEY_NAMES: &str = "key_names.ron";

stock!(InputAction, Rebind);

pub(crate) fn add(app: &mut App, settings: &InputSettings) {
    app.insert_resource(Actions::new(settings))
        .init_resource::<KeyNames>()
        .add_module(Input::default())
        .add_systems(PreUpdate, key_names::learn.after(InputSystems))
        .add_systems(FixedFirst, |mut actions: ResMut<Actions>| {
            actions.begin_step()
        })
        .add_systems(FixedLast, |mut actions: ResMut<Actions>| actions.end_step())
        .add_observer(parts::check_name::<InputAction>)
        .add_observer(parts::check_name::<Rebind>);
    add_parts(app);
}

pub(crate) fn notes() -> Vec<Note> {
    part_notes()
}

#[derive(Resource, Default)]
struct Input {
    was_paused: bool,
}

impl Module for Input {
    const NAME: &'static str = "Input";
    const PRIORITIES: Priorities = Priorities::all(-1000);

    fn join(&mut self, world: &mut World) {
        let chosen = world.resource::<Saves>().read_choices(CHOSEN);
        let mut actions = world.resource_mut::<Actions>();
        for (action, controls) in chosen {
            actions.rebind(&action, controls);
        }
        actions.rebound = false;
        for (key, name) in world.resource::<Saves>().read_choices(KEY_NAMES) {
            world
                .resource_mut::<KeyNames>()
                .0
                .entry(key)
                .or_insert(name);
        }
    }

    fn pre_update(&mut self, world: &mut World, mode: AppMode) {
        if mode != AppMode::Playing {
            return;
        }
        world.resource_scope(|world, mut actions: Mut<Actions>| {
            let is_paused = world.resource::<Flow>().is_paused();
            actions.follow_pause(
                std::mem::replace(&mut self.was_paused, is_paused),
                is_paused,
            );
            match world
                .get_resource_mut::<Replay>()
                .and_then(|mut replay| replay.advance())
            {
                Some(frame) => actions.replay(frame),
                None => actions.read(&devices::Devices::of(world)),
            }
        });
    }

    fn update(&mut self, world: &mut World, mode: AppMode) {
        if mode == AppMode::Playing && world.contains_resource::<Recorder>() {
            let frame = world.resource::<Actions>().frame();
            if let Err(error) = world.resource_mut::<Recorder>().add(frame) {
                error!("the recording ends here, because it cannot be written: {error}");
                world.remove_resource::<Recorder>();
            }
        }
        if std::mem::take(&mut world.resource_mut::<Actions>().rebound) {
            let names = |controls: &[Control]| {
                Value::list(controls.iter().map(|control| control.name().into()))
            };
            let chosen = world
                .resource::<Actions>()
                .chosen()
                .map(|(action, controls)| (action, names(controls)));
            world
                .resource::<Saves>()
                .write_choices::<Vec<Control>>(CHOSEN, chosen);
            keep_key_names(world);
        }
    }
}

/// A later run shows the chosen keys before any has been pressed.
fn keep_key_names(world: &World) {
    let (names, saves) = (world.resource::<KeyNames>(), world.resource::<Saves>());
    let chosen = world.resource::<Actions>().chosen();
    let differing: std::collections::BTreeMap<_, _> = chosen
        .flat_map(|(_, controls)| controls)
        .filter(|control| names.label(control) != control.to_string())
        .map(|control| (control.name(), Value::from(names.label(control).as_str())))
        .collect();
    if !differing.is_empty() || saves.folder().join(KEY_NAMES).exists() {
        saves.write_choices::<String>(KEY_NAMES, differing.into_iter());
    }
}
