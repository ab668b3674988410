//! Starting, fading and ending what each source plays.

use std::io::Cursor;

use bevy::{
    audio::{AudioSinkPlayback, PlaybackMode, Volume},
    prelude::*,
};
use dunlin_data::Diagnostic;
use rodio::{Decoder, Source};

use super::{
    SoundSource, Volumes,
    ears::Ears,
    endless::Endless,
    source::{FASTEST, SLOWEST},
};
use crate::{AppMode, AssetProblem, animation::Previewed};

/// On a source while it sounds: its volume after its fade and its group, and before its distance.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref)]
pub struct Loudness(f32);

/// Marks a source that belongs to no scene, and goes once it is silent.
#[derive(Component)]
pub(super) struct Passing;

/// What has been started.
#[derive(Component)]
pub(super) struct Started {
    /// A change to the file, to looping or to being spatial starts the sound anew.
    key: (AssetId<AudioSource>, bool, bool),
    /// From 0 when it is faded out to 1.
    fade: f32,
    /// The seconds that are left, which are counted only where there is no sound card to tell of the end.
    left: Option<f32>,
}

type Playback = (
    Started,
    Loudness,
    AudioPlayer,
    AudioPlayer<Endless>,
    PlaybackSettings,
    AudioSink,
    SpatialAudioSink,
);

impl SoundSource {
    fn usable_speed(&self) -> f32 {
        if self.speed.is_nan() {
            1.0
        } else {
            self.speed.clamp(SLOWEST as f32, FASTEST as f32)
        }
    }

    fn faded(&self, fade: f32, seconds: f32) -> f32 {
        let (length, goal) = if self.playing {
            (self.fade_in, 1.0)
        } else {
            (self.fade_out, 0.0)
        };
        if length > 0.0 {
            fade + (goal - fade).clamp(-seconds / length, seconds / length)
        } else {
            goal
        }
    }

    fn loudness(&self, fade: f32, volumes: &Volumes) -> Loudness {
        Loudness(self.volume.clamp(0.0, f32::MAX).max(0.0) * fade * volumes.gain(&self.group))
    }
}

pub(super) fn derive(
    mut sources: Query<(
        (Entity, &mut SoundSource, Has<Passing>, Has<Previewed>),
        Option<(&mut Started, &mut Loudness)>,
        (Option<&mut AudioSink>, Option<&mut SpatialAudioSink>),
        (&GlobalTransform, Has<PlaybackSettings>),
    )>,
    ears: Ears,
    mut removed: RemovedComponents<SoundSource>,
    (mode, time, volumes, server): (
        Res<AppMode>,
        Res<Time<Real>>,
        Res<Volumes>,
        Res<AssetServer>,
    ),
    (master, files): (If<Res<GlobalVolume>>, If<Res<Assets<AudioSource>>>),
    mut loops: ResMut<Assets<Endless>>,
    mut problems: MessageWriter<AssetProblem>,
    mut commands: Commands,
) {
    for entity in removed.read().filter(|entity| !sources.contains(*entity)) {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_remove::<Playback>();
        }
    }
    let paused = *mode == AppMode::Paused;
    let seconds = if paused { 0.0 } else { time.delta_secs() };
    for (
        (entity, mut source, passing, previewed),
        started,
        (plain, spatial),
        (place, has_settings),
    ) in &mut sources
    {
        let fade = source.faded(
            started.as_ref().map_or(0.0, |(started, _)| started.fade),
            seconds,
        );
        let may_sound = previewed || *mode != AppMode::Editing;
        let handle = source
            .path
            .clone()
            .filter(|_| (source.playing || fade > 0.0) && may_sound);
        let Some((handle, file)) = handle
            .as_ref()
            .and_then(|handle| Some((handle, files.get(handle)?)))
        else {
            if passing && handle.is_none_or(|handle| server.load_state(&handle).is_failed()) {
                commands.entity(entity).try_despawn();
            } else if started.is_some() {
                commands.entity(entity).try_remove::<Playback>();
            }
            continue;
        };
        let key = (handle.id(), source.looping, source.spatial);
        let now = source.loudness(fade, &volumes);
        let Some((mut started, mut loudness)) = started.filter(|(started, _)| started.key == key)
        else {
            let mut entity = commands.entity(entity);
            entity.try_remove::<Playback>().try_insert((
                Started {
                    key,
                    fade,
                    left: None,
                },
                now,
            ));
            match decoder(file) {
                Ok(_) if source.spatial && source.looping => {
                    let endless = AudioPlayer(loops.add(Endless(file.clone())));
                    entity.try_insert((endless, settings(&source, now, paused)));
                }
                Ok(_) => drop(
                    entity
                        .try_insert((AudioPlayer(handle.clone()), settings(&source, now, paused))),
                ),
                Err(problem) => AssetProblem::report(&mut problems, handle.path(), problem),
            }
            continue;
        };
        started.fade = fade;
        if let Some(sink) = &spatial {
            ears.place(sink, place.translation(), source.range);
        }
        // Bevy places a sink that has settings, and would undo that.
        let placed_first = spatial.is_some() && has_settings;
        if placed_first {
            commands.entity(entity).try_remove::<PlaybackSettings>();
        }
        let changed = loudness.set_if_neq(now)
            || placed_first
            || source.is_changed()
            || mode.is_changed()
            || master.is_changed();
        let plain = plain.map(|sink| sink.into_inner() as &mut dyn AudioSinkPlayback);
        let ended = match plain.or(spatial.map(|sink| sink.into_inner() as _)) {
            Some(sink) => {
                if changed {
                    sink.set_volume(Volume::Linear(now.0) * master.volume);
                    sink.set_speed(source.usable_speed());
                    if paused { sink.pause() } else { sink.play() }
                }
                sink.empty()
            }
            None if source.looping => false,
            None => {
                let left = started.left.get_or_insert_with(|| length(file));
                *left -= seconds * source.usable_speed();
                *left <= 0.0 && !paused
            }
        };
        if ended {
            source.playing = false;
            commands.entity(entity).try_remove::<Playback>();
        }
    }
}

fn settings(source: &SoundSource, loudness: Loudness, paused: bool) -> PlaybackSettings {
    PlaybackSettings {
        mode: if source.looping && !source.spatial {
            PlaybackMode::Loop
        } else {
            PlaybackMode::Once
        },
        volume: Volume::Linear(loudness.0),
        speed: source.usable_speed(),
        // A spatial sound waits until it has been placed.
        paused: paused || source.spatial,
        spatial: source.spatial,
        ..default()
    }
}

/// Bevy loads any bytes as a sound, and panics when it comes to play those that are none.
fn decoder(file: &AudioSource) -> Result<Decoder<Cursor<AudioSource>>, Diagnostic> {
    let decoder = Decoder::builder()
        .with_byte_len(file.bytes.len() as u64)
        .with_data(Cursor::new(file.clone()))
        .build();
    decoder.map_err(|error| {
        Diagnostic::error("bad_asset", format!("the sound cannot be played: {error}"))
    })
}

/// In seconds. An Ogg file does not say, so it is decoded.
fn length(file: &AudioSource) -> f32 {
    decoder(file).map_or(0.0, |decoder| match decoder.total_duration() {
        Some(length) => length.as_secs_f32(),
        None => {
            let rate = decoder.sample_rate().get() as f32 * f32::from(decoder.channels().get());
            decoder.count() as f32 / rate
        }
    })
}
