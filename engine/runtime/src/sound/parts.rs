//! Sounds that outlive their entity, and volumes as signals.

use bevy::prelude::*;

use super::{SoundSource, Volumes, playback::Passing, source::EFFECTS};
use crate::{
    attributes::{Dimension, FactoryKey, InputField, OutputField, ValueRange},
    stock::{Stock, signals},
};

/// Plays a sound to its end each time that a signal comes on, even if the entity or its scene goes meanwhile.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.PlaySound").category("Sound"))]
pub struct PlaySound {
    /// The sound file.
    pub path: Option<Handle<AudioSource>>,
    /// How loud it is: 1 is as recorded.
    #[reflect(@ValueRange::at_least(0).step(0.01), @Dimension::Scale)]
    pub volume: f32,
    /// The name of the volume group that it is in.
    pub group: String,
    /// Does it when it comes on.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Default for PlaySound {
    fn default() -> Self {
        Self {
            path: None,
            volume: 1.0,
            group: EFFECTS.into(),
            trigger: false,
        }
    }
}

impl Stock for PlaySound {
    const MODULE: &'static str = "Sound players";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        let Self {
            path,
            volume,
            group,
            ..
        } = self.clone();
        world.spawn((
            Name::new("Sound"),
            Passing,
            SoundSource {
                path,
                volume,
                group,
                ..default()
            },
        ));
    }
}

/// Chooses the game's music, which loops in the volume group "music" until other music is chosen.
///
/// It goes on through a change of scene, and does not start again if the next scene chooses the same file.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Music").category("Sound"))]
pub struct Music {
    /// The sound file. None chooses silence.
    pub path: Option<Handle<AudioSource>>,
    /// How loud it is: 1 is as recorded.
    #[reflect(@ValueRange::at_least(0).step(0.01), @Dimension::Scale)]
    pub volume: f32,
    /// How long the last music takes to give way to this.
    #[reflect(@Dimension::Time, @ValueRange::at_least(0).step(0.1))]
    pub fade: f32,
    /// Chooses it when it comes on. Left on, that is when the entity spawns.
    #[reflect(@InputField)]
    pub trigger: bool,
}

impl Default for Music {
    fn default() -> Self {
        Self {
            path: None,
            volume: 1.0,
            fade: 1.0,
            trigger: true,
        }
    }
}

/// Marks a source that plays music.
#[derive(Component)]
struct Track;

impl Stock for Music {
    const MODULE: &'static str = "Music";

    fn signals(&self) -> u8 {
        self.trigger.into()
    }

    fn act(&self, _: usize, world: &mut World, _: Entity) {
        let chosen = SoundSource {
            path: self.path.clone(),
            volume: self.volume,
            looping: true,
            group: "music".into(),
            fade_in: self.fade,
            ..default()
        };
        let mut goes_on = false;
        for mut track in world
            .query_filtered::<&mut SoundSource, With<Track>>()
            .iter_mut(world)
        {
            if track.path == self.path {
                (*track, goes_on) = (chosen.clone(), true);
            } else {
                (track.playing, track.fade_out) = (false, self.fade);
            }
        }
        if !goes_on && self.path.is_some() {
            world.spawn((Name::new("Music"), Track, Passing, chosen));
        }
    }
}

/// Turns a volume group up and down in tenths. The choice is kept for later runs.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.VolumeControl").category("Sound"))]
pub struct VolumeControl {
    /// The group's name: "master" for every sound, "music", "effects" or one of your own.
    pub group: String,
    /// Turns it up when it comes on.
    #[reflect(@InputField)]
    pub louder: bool,
    /// Turns it down when it comes on.
    #[reflect(@InputField)]
    pub quieter: bool,
    /// The group's volume, from 0 to 100.
    #[reflect(@OutputField)]
    pub percent: i32,
}

impl Default for VolumeControl {
    fn default() -> Self {
        Self {
            group: Volumes::MASTER.into(),
            louder: false,
            quieter: false,
            percent: 100,
        }
    }
}

impl Stock for VolumeControl {
    const MODULE: &'static str = "Volume controls";
    const REPORT: Option<fn(&mut Self, &World, Entity)> = Some(|part, world, _| {
        part.percent = (world.resource::<Volumes>().get(&part.group) * 100.0).round() as i32;
    });

    fn signals(&self) -> u8 {
        signals([self.louder, self.quieter])
    }

    fn act(&self, signal: usize, world: &mut World, _: Entity) {
        let mut volumes = world.resource_mut::<Volumes>();
        let tenths =
            (volumes.get(&self.group) * 10.0).round() + if signal == 0 { 1.0 } else { -1.0 };
        volumes.set(&self.group, tenths / 10.0);
    }
}
