//! The course of a game, steered by signals.

use bevy::prelude::*;
use dunlin_data::AssetKind;

use super::Flow;
use crate::{
    attributes::{AssetOf, FactoryKey, InputField, OutputField},
    rooms::Location,
    stock::{Stock, position, signals},
};

/// Leaves this scene for another scene or a world.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.ChangeScene").category("Flow"))]
pub struct ChangeScene {
    /// Where to go. It is exported with the game.
    #[reflect(@AssetOf(AssetKind::Scene))]
    pub scene: String,
    /// The name of the spawn point there that the player goes to. With none, the player starts where it is placed.
    pub spawn_point: String,
    /// Whether to forget the flags and what the rooms remember.
    pub new_game: bool,
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Stock for ChangeScene {
    const MODULE: &'static str = "Scene changes";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        world
            .resource_mut::<Flow>()
            .change(&self.scene, &self.spawn_point, self.new_game);
    }
}

/// Moves the player, which is the entity with a room focus, to a spawn point or back to the last checkpoint.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Respawn").category("Flow"))]
pub struct Respawn {
    /// The spawn point's name. With none it is the last checkpoint, and before any checkpoint the scene restarts.
    pub spawn_point: String,
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Stock for Respawn {
    const MODULE: &'static str = "Respawns";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        let mut flow = world.resource_mut::<Flow>();
        if self.spawn_point.is_empty() {
            flow.respawn()
        } else {
            flow.go_to(&self.spawn_point)
        }
    }
}

/// Spawns the scene anew, with the player at the last checkpoint. Flags and persistent entities stay as they are.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Restart").category("Flow"))]
pub struct Restart {
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Stock for Restart {
    const MODULE: &'static str = "Restarts";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        world.resource_mut::<Flow>().restart();
    }
}

/// Makes this entity's position the place where the player respawns.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Checkpoint").category("Flow"))]
#[require(Transform)]
pub struct Checkpoint {
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
    /// On while this is where the player respawns.
    #[reflect(@OutputField)]
    pub current: bool,
}

impl Stock for Checkpoint {
    const MODULE: &'static str = "Checkpoints";
    const REPORT: Option<fn(&mut Self, &World, Entity)> = Some(|part, world, entity| {
        let checkpoint = world.resource::<Flow>().checkpoint();
        part.current = checkpoint.is_some_and(|it| Location::is_same(it, position(world, entity)));
    });

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, entity: Entity) {
        let here = position(world, entity);
        world.resource_mut::<Flow>().set_checkpoint(Some(here));
    }
}

/// Stops the game's time. Input, connections, menus and sound go on.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Pause").category("Flow"))]
pub struct Pause {
    /// Pauses or resumes each time that it comes on.
    #[reflect(@InputField)]
    pub toggle: bool,
    /// Resumes when it comes on.
    #[reflect(@InputField)]
    pub resume: bool,
    /// On while the game is paused.
    #[reflect(@OutputField)]
    pub paused: bool,
}

impl Stock for Pause {
    const MODULE: &'static str = "Pausing";
    const REPORT: Option<fn(&mut Self, &World, Entity)> =
        Some(|part, world, _| part.paused = world.resource::<Flow>().is_paused());

    fn signals(&self) -> u8 {
        signals([self.toggle, self.resume])
    }

    fn act(&self, signal: usize, world: &mut World, _: Entity) {
        world
            .resource_mut::<Flow>()
            .set_paused(signal == 0 && !self.paused);
    }
}

/// Ends the game.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Quit").category("Flow"))]
pub struct Quit {
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Stock for Quit {
    const MODULE: &'static str = "Quitting";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        world.resource_mut::<Flow>().quit();
    }
}

/// Takes an entity out of the game, with all that is under it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Despawner").category("Flow"))]
pub struct Despawner {
    /// What goes. With none, it is this entity.
    pub target: Option<Entity>,
    /// Does it when it comes on, once the other parts have had the same signal.
    #[reflect(@InputField)]
    pub trigger: bool,
}

/// Marks an entity that goes at the end of the frame.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(super) struct Doomed;

impl Stock for Despawner {
    const MODULE: &'static str = "Despawners";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, entity: Entity) {
        if let Ok(mut target) = world.get_entity_mut(self.target.unwrap_or(entity)) {
            target.insert(Doomed);
        }
    }
}

pub(super) fn despawn(doomed: Query<Entity, With<Doomed>>, mut commands: Commands) {
    for entity in &doomed {
        commands.entity(entity).try_despawn();
    }
}
