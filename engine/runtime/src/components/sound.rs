//! Sounds.

use std::io::Cursor;

use bevy::{
    audio::{AudioSinkPlayback, PlaybackMode, Volume},
    prelude::*,
};
use dunlin_data::Diagnostic;

use super::shared::underive;
use crate::{
    AppMode, AssetProblem,
    attributes::{Dimension, FactoryKey, InputField, ValueRange},
};

/// Plays a sound in the game. It is silent while editing.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SoundSource").category("Sound"))]
#[require(Transform)]
pub struct SoundSource {
    /// The `.ogg` or `.wav` file.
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
}

const SLOWEST: f64 = 0.01;
const FASTEST: f64 = 16.0;

impl Default for SoundSource {
    fn default() -> Self {
        Self {
            path: None,
            playing: true,
            looping: false,
            volume: 1.0,
            speed: 1.0,
            spatial: false,
        }
    }
}

impl SoundSource {
    fn settings(&self, mode: AppMode) -> PlaybackSettings {
        PlaybackSettings {
            mode: if self.looping {
                PlaybackMode::Loop
            } else {
                PlaybackMode::Once
            },
            volume: Volume::Linear(self.volume.max(0.0)),
            speed: if self.speed.is_nan() {
                1.0
            } else {
                self.speed.clamp(SLOWEST as f32, FASTEST as f32)
            },
            paused: mode == AppMode::Paused,
            spatial: self.spatial,
            ..default()
        }
    }
}

/// What has been started. A change to any of it starts the sound anew.
#[derive(Component, PartialEq)]
pub(super) struct Started {
    file: AssetId<AudioSource>,
    looping: bool,
    spatial: bool,
}

type Playback = (
    Started,
    AudioPlayer,
    PlaybackSettings,
    AudioSink,
    SpatialAudioSink,
);

pub(super) fn derive(
    mut sources: Query<(
        Entity,
        &mut SoundSource,
        Option<&Started>,
        Option<&mut AudioSink>,
        Option<&mut SpatialAudioSink>,
    )>,
    mut removed: RemovedComponents<SoundSource>,
    (mode, master, files): (
        Res<AppMode>,
        If<Res<GlobalVolume>>,
        If<Res<Assets<AudioSource>>>,
    ),
    mut problems: MessageWriter<AssetProblem>,
    mut commands: Commands,
) {
    underive::<Playback>(
        removed.read().filter(|entity| !sources.contains(*entity)),
        &mut commands,
    );
    for (entity, mut source, started, plain, spatial) in &mut sources {
        let handle = source
            .path
            .clone()
            .filter(|_| source.playing && *mode != AppMode::Editing);
        let file = handle
            .as_ref()
            .and_then(|handle| Some((handle, files.get(handle)?)));
        let wanted = file.map(|(handle, _)| Started {
            file: handle.id(),
            looping: source.looping,
            spatial: source.spatial,
        });
        if started != wanted.as_ref() {
            let mut entity = commands.entity(entity);
            entity.try_remove::<Playback>();
            let Some(((handle, file), wanted)) = file.zip(wanted) else {
                continue;
            };
            entity.try_insert(wanted);
            match decodes(file) {
                Ok(()) => {
                    entity.try_insert((AudioPlayer(handle.clone()), source.settings(*mode)));
                }
                Err(problem) => AssetProblem::report(&mut problems, handle.path(), problem),
            }
            continue;
        }
        let plain = plain.map(|sink| sink.into_inner() as &mut dyn AudioSinkPlayback);
        let Some(sink) = plain.or(spatial.map(|sink| sink.into_inner() as _)) else {
            continue;
        };
        if sink.empty() {
            source.playing = false;
            commands.entity(entity).try_remove::<Playback>();
        } else if source.is_changed() || mode.is_changed() {
            let settings = source.settings(*mode);
            sink.set_volume(settings.volume * master.volume);
            sink.set_speed(settings.speed);
            if settings.paused {
                sink.pause()
            } else {
                sink.play()
            }
        }
    }
}

/// Bevy loads any bytes as a sound, and panics when it comes to play those that are none.
fn decodes(file: &AudioSource) -> Result<(), Diagnostic> {
    let decoder = rodio::Decoder::builder()
        .with_byte_len(file.bytes.len() as u64)
        .with_data(Cursor::new(file.clone()))
        .build();
    decoder.map(drop).map_err(|error| {
        Diagnostic::error("bad_asset", format!("the sound cannot be played: {error}"))
    })
}
