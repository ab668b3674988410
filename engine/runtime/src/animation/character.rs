//! Choosing clips by what a character does.

use bevy::prelude::*;

use super::SpriteAnimation;
use crate::{
    Managed, Module,
    attributes::{FactoryKey, OutputField},
    controllers::{CharacterInput, CharacterState},
};

/// Chooses the clip of the entity's sprite or model by what the character at or above it does.
///
/// Any other clip that does not loop, such as an attack, plays to its end first.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.CharacterAnimation").category("Animation"))]
pub struct CharacterAnimation {
    /// The clip for standing.
    pub idle: String,
    /// The clip for running. With none, it is the one for standing.
    pub run: String,
    /// The clip for rising. With none, it is the one for standing.
    pub jump: String,
    /// The clip for falling. With none, it is the one for rising.
    pub fall: String,
    /// Whether a sprite, which is drawn facing right, is mirrored to face left.
    pub flip: bool,
    /// On while the character stands on ground, so it comes on with each landing.
    #[reflect(@OutputField)]
    pub grounded: bool,
    /// On while it runs on the ground.
    #[reflect(@OutputField)]
    pub running: bool,
    /// On while it rises in a jump whose button is down.
    #[reflect(@OutputField)]
    pub jumping: bool,
}

impl Default for CharacterAnimation {
    fn default() -> Self {
        Self {
            idle: "idle".into(),
            run: "run".into(),
            jump: "jump".into(),
            fall: "fall".into(),
            flip: true,
            grounded: false,
            running: false,
            jumping: false,
        }
    }
}

impl CharacterAnimation {
    /// The clip to change to from `now`, among those that `exists` accepts.
    fn next(
        &self,
        now: &str,
        unfinished: bool,
        rising: bool,
        exists: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let Self {
            idle,
            run,
            jump,
            fall,
            ..
        } = self;
        if unfinished && [idle, run, jump, fall].iter().all(|own| *own != now) {
            return None;
        }
        let wishes: &[&String] = match (self.grounded, self.running, rising) {
            (true, true, _) => &[run, idle],
            (true, false, _) => &[idle],
            (false, _, true) => &[jump, idle],
            (false, _, false) => &[fall, jump, idle],
        };
        let found = wishes.iter().find(|clip| !clip.is_empty() && exists(clip));
        found.filter(|clip| **clip != now).map(ToString::to_string)
    }
}

/// The least movement that counts as running.
const STIR: f32 = 0.1;

#[derive(Resource)]
pub(super) struct Characters;

impl Module for Characters {
    const NAME: &'static str = "Character animations";

    fn manages(managed: &mut Managed) {
        managed.component::<CharacterAnimation>();
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        // A paused game still takes input, which must not turn the character round.
        if !world.resource::<Time>().delta().is_zero() {
            animate(world, entity);
        }
    }
}

fn animate(world: &mut World, entity: Entity) -> Option<()> {
    let mut upwards = std::iter::successors(Some(entity), |entity| {
        Some(world.get::<ChildOf>(*entity)?.parent())
    });
    let (state, input) = upwards.find_map(|above| {
        let state = world.get::<CharacterState>(above)?;
        Some((state, world.get::<CharacterInput>(above)?))
    })?;
    let (movement, rising) = (input.movement, state.is_rising());
    let is_flat = world.get::<Sprite>(entity).is_some();
    let stirs = movement.x.abs() > STIR || (!is_flat && movement.y.abs() > STIR);
    let part = CharacterAnimation {
        grounded: state.is_grounded(),
        running: state.is_grounded() && stirs,
        jumping: state.is_jumping(),
        ..world.get::<CharacterAnimation>(entity)?.clone()
    };

    if let Some(sprite) = world.get_mut::<Sprite>(entity)
        && part.flip
        && stirs
    {
        sprite
            .map_unchanged(|sprite| &mut sprite.flip_x)
            .set_if_neq(movement.x < 0.0);
    }
    if let Some(mut sprite) = world.get_mut::<SpriteAnimation>(entity) {
        let once = sprite.current().is_some_and(|(_, clip)| !clip.looping);
        let exists = |clip: &str| sprite.clips.contains_key(clip);
        if let Some(clip) = part.next(&sprite.clip, once && !sprite.finished, rising, exists) {
            sprite.play(&clip);
        }
    }
    #[cfg(feature = "3d")]
    if let Some(mut model) = world.get_mut::<super::ModelAnimation>(entity) {
        let unfinished = model.once.contains(&model.clip) && !model.finished;
        if let Some(clip) = part.next(&model.clip, unfinished, rising, |_| true) {
            model.play(&clip);
        }
    }
    world
        .get_mut::<CharacterAnimation>(entity)?
        .set_if_neq(part);
    Some(())
}
