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

mod actions;
mod devices;
mod parts;
mod recording;

pub use actions::Actions;
use bevy::prelude::*;
pub use dunlin_data::Control;
use dunlin_data::{InputSettings, Value};
pub use parts::{InputAction, Rebind};
pub use recording::{Recorder, Replay};

use crate::{
    AppMode, Module, ModulesAppExt, Priorities, memory::Saves, schema::Note, stock::stock,
};

/// The file, beside the saves, of the controls that the player has chosen.
const CHOSEN: &str = "controls.ron";

stock!(InputAction, Rebind);

pub(crate) fn add(app: &mut App, settings: &InputSettings) {
    app.insert_resource(Actions::new(settings))
        .add_module(Input)
        .add_observer(parts::check_name::<InputAction>)
        .add_observer(parts::check_name::<Rebind>);
    add_parts(app);
}

pub(crate) fn notes() -> Vec<Note> {
    part_notes()
}

#[derive(Resource)]
struct Input;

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
    }

    fn pre_update(&mut self, world: &mut World, mode: AppMode) {
        if mode != AppMode::Playing {
            return;
        }
        world.resource_scope(|world, mut actions: Mut<Actions>| {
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
        }
    }
}
