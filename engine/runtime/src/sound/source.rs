//! A sound, as it is authored.

use bevy::prelude::*;

use crate::attributes::{Dimension, FactoryKey, InputField, ValueRange};

/// Plays a sound in the game. It is silent while editing.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SoundSource").category("Sound"))]
#[require(Transform)]
pub struct SoundSource {
    /// The sound file.
    pub path: Option<Handle<AudioSource>>,
    /// Whether it sounds. It turns itself off at the end, and starts from the beginning when turned on.
    #[reflect(@InputField)]
    pub playing: bool,
    /// Whether it repeats without end.
    pub looping: bool,
    /// How loud it is: 1 is as recorded.
    #[reflect(@InputField, @ValueRange::at_least(0).step(0.01), @Dimension::Scale)]
    pub volume: f32,
    /// How fast it plays, which also changes its pitch.
    #[reflect(@InputField, @ValueRange::new(SLOWEST, FASTEST).step(0.01), @Dimension::Scale)]
    pub speed: f32,
    /// Whether it is heard from the entity's position, by the entity that has a spatial listener.
    pub spatial: bool,
    /// The distance within which a spatial sound is at its loudest. Twice as far away, it is a quarter of that.
    #[reflect(@Dimension::Length, @ValueRange::at_least(0.001))]
    pub range: f32,
    /// The name of the volume group that it is in.
    pub group: String,
    /// How long it takes to swell when it is turned on.
    #[reflect(@Dimension::Time, @ValueRange::at_least(0).step(0.1))]
    pub fade_in: f32,
    /// How long it takes to die away when it is turned off.
    #[reflect(@Dimension::Time, @ValueRange::at_least(0).step(0.1))]
    pub fade_out: f32,
}

pub(super) const SLOWEST: f64 = 0.01;
pub(super) const FASTEST: f64 = 16.0;
pub(super) const EFFECTS: &str = "effects";

impl Default for SoundSource {
    fn default() -> Self {
        Self {
            path: None,
            playing: true,
            looping: false,
            volume: 1.0,
            speed: 1.0,
            spatial: false,
            range: 1.0,
            group: EFFECTS.into(),
            fade_in: 0.0,
            fade_out: 0.0,
        }
    }
}
