//! Choosing clips by signals.

use bevy::prelude::*;

use super::SpriteAnimation;
use crate::{
    attributes::{FactoryKey, InputField},
    stock::Stock,
};

/// Starts a clip of a sprite animation or a model animation.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.PlayClip").category("Animation"))]
pub struct PlayClip {
    /// What has the animation. With none, it is this entity or else the nearest above it that has one.
    pub target: Option<Entity>,
    /// The clip's name.
    pub clip: String,
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Stock for PlayClip {
    const MODULE: &'static str = "Clip players";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, entity: Entity) {
        let mut target = self.target.unwrap_or(entity);
        while !play(world, target, &self.clip) {
            match world
                .get::<ChildOf>(target)
                .filter(|_| self.target.is_none())
            {
                Some(child) => target = child.parent(),
                None => return warn!("PlayClip finds no animation to play {:?} on", self.clip),
            }
        }
    }
}

/// Returns whether the entity has an animation.
pub(super) fn play(world: &mut World, entity: Entity, clip: &str) -> bool {
    let played = world
        .get_mut::<SpriteAnimation>(entity)
        .map(|mut animation| animation.play(clip));
    #[cfg(feature = "3d")]
    let played = played.or_else(|| {
        world
            .get_mut::<super::ModelAnimation>(entity)
            .map(|mut animation| animation.play(clip))
    });
    played.is_some()
}
