//! The loop of a spatial sound.
//!
//! Bevy's own loop reaches rodio's mixer in spans that shrink towards its end. Panning doubles the samples of a
//! mono sound and not its spans, so each odd span swaps left and right. This loop has no spans.

use std::{io::Cursor, time::Duration};

use bevy::{
    audio::{AddAudioSource, AudioPlugin, Decodable},
    prelude::*,
};
use rodio::{ChannelCount, Decoder, Sample, SampleRate, Source, source::Repeat};

/// A sound that can be decoded, played again and again.
#[derive(Asset, TypePath)]
pub(super) struct Endless(pub AudioSource);

pub(super) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        app.add_audio_source::<Endless>();
    } else {
        app.init_asset::<Endless>();
    }
}

impl Decodable for Endless {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        Samples(self.0.decoder().repeat_infinite())
    }
}

pub(super) struct Samples(Repeat<Decoder<Cursor<AudioSource>>>);

impl Iterator for Samples {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        self.0.next()
    }
}

impl Source for Samples {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.0.channels()
    }

    fn sample_rate(&self) -> SampleRate {
        self.0.sample_rate()
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
