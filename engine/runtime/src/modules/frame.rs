//! Running the modules' hooks at their places in a frame.

use bevy::{
    app::RunFixedMainLoopSystems, prelude::*, time::TimeSystems, transform::TransformSystems,
};

use super::{
    Priorities,
    activation::{self, tell},
    registry::{Hook, Modules},
    wiring,
};
use crate::{AppMode, DunlinSystems};

/// Asks for another [`AppMode`]. At the start of the next frame the modules are told, and then it changes.
///
/// Virtual time, and so physics, stands still while the mode is `Paused`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NextAppMode(pub Option<AppMode>);

pub(crate) fn plugin(app: &mut App, switched_off: &[String]) {
    app.world_mut()
        .get_resource_or_init::<Modules>()
        .switched_off = switched_off.to_vec();
    app.init_resource::<NextAppMode>()
        .init_resource::<wiring::Order>()
        .init_resource::<super::pulses::Repeats>()
        .add_systems(First, begin.before(TimeSystems))
        .add_systems(
            RunFixedMainLoop,
            pre_update
                .in_set(DunlinSystems::Modules)
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(Update, update.in_set(DunlinSystems::Modules))
        .add_systems(
            PostUpdate,
            post_update
                .in_set(DunlinSystems::Modules)
                .before(TransformSystems::Propagate),
        )
        .add_systems(
            Last,
            end.in_set(DunlinSystems::Modules)
                .after(bevy::window::ExitSystems),
        );
}

impl AppMode {
    /// Tells the modules, and then changes the mode. From a module's own hook, use [`NextAppMode`].
    pub fn enter(self, world: &mut World) {
        let from = *world.resource::<Self>();
        if from != self {
            run(
                world,
                |priorities| priorities.update,
                Hook::ModeChanging(from, self),
            );
            *world.resource_mut::<Self>() = self;
            if let Some(mut time) = world.get_resource_mut::<Time<Virtual>>() {
                if self == Self::Paused {
                    time.pause()
                } else {
                    time.unpause()
                }
            }
        }
    }
}

impl Modules {
    /// Has these leave at the start of the next frame, and all others join.
    pub(crate) fn switch_off(world: &mut World, names: &[String]) {
        world.resource_mut::<Self>().switched_off = names.to_vec();
    }

    /// Makes every module leave for good, last joined first. An `AppExit` does this by itself.
    pub fn leave(world: &mut World) {
        let mut modules = world.resource_mut::<Self>();
        modules.switched_off = modules
            .slots
            .iter()
            .map(|slot| slot.name.to_owned())
            .collect();
        for at in modules
            .in_order(|priorities| priorities.update)
            .into_iter()
            .rev()
        {
            activation::leave(world, at);
        }
    }
}

fn begin(world: &mut World) {
    if let Some(mode) = world
        .resource_mut::<NextAppMode>()
        .bypass_change_detection()
        .0
        .take()
    {
        mode.enter(world);
    }
    let editing = *world.resource::<AppMode>() == AppMode::Editing;
    let modules = world.resource::<Modules>();
    let wanted = |at: &usize| {
        let slot = &modules.slots[*at];
        (slot.while_editing || !editing)
            && modules.switched_off.iter().all(|name| name != slot.name)
    };
    let mut changing: Vec<usize> = (0..modules.slots.len())
        .filter(|at| modules.slots[*at].joined != wanted(at))
        .collect();
    changing.sort_by_key(|at| {
        (
            modules.slots[*at].priorities.update,
            modules.slots[*at].name,
        )
    });
    for at in changing {
        if world.resource::<Modules>().slots[at].joined {
            activation::leave(world, at)
        } else {
            activation::join(world, at)
        }
    }
}

fn run(world: &mut World, priority: fn(&Priorities) -> i32, hook: Hook) {
    tell(world);
    for at in world.resource::<Modules>().in_order(priority) {
        (world.resource::<Modules>().slots[at].call)(world, hook);
        tell(world);
    }
}

fn pre_update(world: &mut World) {
    run(
        world,
        |priorities| priorities.pre_update,
        Hook::PreUpdate(*world.resource()),
    );
}

fn update(world: &mut World) {
    let mode = *world.resource::<AppMode>();
    run(world, |priorities| priorities.update, Hook::Update(mode));
    if mode != AppMode::Paused {
        wiring::update_entities(world, mode == AppMode::Playing);
        tell(world);
    }
}

/// Runs the hooks of the schedules that a player holds back while the editor has paused the game.
pub fn run_while_held(world: &mut World) {
    pre_update(world);
    update(world);
}

fn post_update(world: &mut World) {
    run(
        world,
        |priorities| priorities.post_update,
        Hook::PostUpdate(*world.resource()),
    );
}

fn end(world: &mut World) {
    if world
        .get_resource::<Messages<AppExit>>()
        .is_some_and(|exits| !exits.is_empty())
    {
        Modules::leave(world);
    }
}
