//! Sounds. Bevy plays Ogg Vorbis and plain WAV, and panics at anything else, so any other becomes a WAV.

use std::io::{Cursor, ErrorKind};

use dunlin_data::pack::converted::Refusal;
use rodio::Source;
use symphonia::core::{
    audio::SampleBuffer,
    errors::Error,
    formats::FormatOptions,
    io::{MediaSource, MediaSourceStream, ReadOnlySource},
};

use super::{Decoded, Decoding, cut_short, damaged, wave};

const HIGHEST_RATE: u32 = 768_000;
const LARGEST_BYTES: usize = 1 << 30;
/// How far a file's stated length may exceed its true one, in frames: an encoder's delay and padding.
const SLACK: u64 = 4096;

pub(super) fn decode(bytes: &[u8]) -> Decoding {
    let converted = match (bytes.get(..4).unwrap_or_default(), bytes.get(8..12)) {
        (b"OggS", _) => ogg(bytes)?,
        (b"RIFF" | b"RF64" | b"BW64", Some(b"WAVE")) => wave::convert(bytes)?,
        (b"FORM", Some(b"AIFF" | b"AIFC")) => Some(wave::convert_aiff(bytes)?),
        _ => Some(convert(bytes.to_vec(), None)?),
    };
    let played = player(converted.as_deref().unwrap_or(bytes));
    let mut played = played.ok_or_else(|| damaged("the game's decoder cannot read it"))?;
    if played.sample_rate().get() > HIGHEST_RATE {
        return Err(damaged(format!(
            "its sample rate is {}",
            played.sample_rate()
        )));
    }
    played.next().ok_or_else(silent)?;
    Ok(converted.map_or_else(Decoded::default, Decoded::converted))
}

fn silent() -> Refusal {
    damaged("it holds no sound")
}

/// The decoder that the game makes of these bytes.
pub(super) fn player(bytes: &[u8]) -> Option<rodio::Decoder<Cursor<Vec<u8>>>> {
    let builder = rodio::Decoder::builder().with_byte_len(bytes.len() as u64);
    builder.with_data(Cursor::new(bytes.to_vec())).build().ok()
}

/// The game's decoder takes any fault for the end of the sound, so what it plays is measured.
fn ogg(bytes: &[u8]) -> Decoding<Option<Vec<u8>>> {
    let mut reader = ogg::PacketReader::new(Cursor::new(bytes));
    let mut next = || {
        reader.read_packet().map_err(|error| match error {
            ogg::OggReadError::ReadError(_) | ogg::OggReadError::NoCapturePatternFound => {
                cut_short()
            }
            other => damaged(other),
        })
    };
    let first = next()?.ok_or_else(cut_short)?;
    if first.data.starts_with(b"OpusHead") {
        let words = "is Opus, which Dunlin does not read; save it as Ogg Vorbis";
        return Err(Refusal::Unsupported(words.into()));
    }
    // A stream that was cut from a longer one does not count from zero.
    let mut start = None;
    let end = loop {
        let packet = next()?.ok_or_else(cut_short)?;
        if packet.stream_serial() == first.stream_serial() {
            start = start.or(Some(packet.absgp_page()).filter(|at| (1..u64::MAX).contains(at)));
            if packet.last_in_stream() {
                break packet.absgp_page();
            }
        }
    };
    let frames = |played: rodio::Decoder<_>| {
        let channels = u64::from(played.channels().get());
        played.count() as u64 / channels
    };
    let least = end.saturating_sub(start.unwrap_or_default()).max(1);
    match player(bytes).map(frames) {
        Some(frames) if frames >= least => Ok(None),
        _ => convert(bytes.to_vec(), None).map(Some),
    }
}

/// Decodes any sound that Symphonia knows to a WAV file. `frames` is its exact length, if that is known.
pub(super) fn convert(bytes: Vec<u8>, frames: Option<u64>) -> Decoding<Vec<u8>> {
    let delay = encoder_delay(&bytes);
    // Given a source that it can seek in, the MP3 reader states a length that it has only guessed.
    let source: Box<dyn MediaSource> = match bytes.get(4..8) {
        Some(b"ftyp") => Box::new(Cursor::new(bytes)),
        _ => Box::new(ReadOnlySource::new(Cursor::new(bytes))),
    };
    let options = FormatOptions {
        enable_gapless: true,
        ..FormatOptions::default()
    };
    let source = MediaSourceStream::new(source, Default::default());
    let probe = symphonia::default::get_probe();
    let probed = probe.format(&Default::default(), source, &options, &Default::default());
    let mut format = probed.map_err(refusal)?.format;
    let decoder_of = |track: &symphonia::core::formats::Track| {
        let decoder =
            symphonia::default::get_codecs().make(&track.codec_params, &Default::default());
        Some((track.clone(), decoder.ok()?))
    };
    let found = format.tracks().iter().find_map(decoder_of);
    let (track, mut decoder) = found.ok_or_else(|| unsupported("its codec"))?;
    let is_deep = (track.codec_params.bits_per_sample).is_some_and(|bits| bits > 16);
    let (mut data, mut spec) = (Vec::new(), None);
    loop {
        let packet = match format.next_packet() {
            Ok(packet) if packet.track_id() == track.id => packet,
            Ok(_) => continue,
            Err(Error::IoError(end)) if end.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(refusal(error)),
        };
        let sound = match decoder.decode(&packet) {
            Ok(sound) => sound,
            // Every player passes over a bad frame, and the length tells if there are many.
            Err(Error::DecodeError(_)) => continue,
            Err(error) => return Err(refusal(error)),
        };
        if *spec.get_or_insert(*sound.spec()) != *sound.spec() {
            return Err(unsupported("a change of rate or channels"));
        }
        if sound.frames() == 0 {
            continue;
        }
        let mut samples = SampleBuffer::<f32>::new(sound.capacity() as u64, *sound.spec());
        samples.copy_interleaved_ref(sound);
        for sample in samples.samples() {
            match is_deep {
                true => data.extend_from_slice(&sample.to_le_bytes()),
                false => data.extend_from_slice(&((sample * 32_768.0) as i16).to_le_bytes()),
            }
        }
        if data.len() > LARGEST_BYTES {
            let words = "unpacks to more than 1 GiB; save it as Ogg Vorbis";
            return Err(Refusal::Unsupported(words.into()));
        }
    }
    let spec = spec.ok_or_else(silent)?;
    let layout = wave::Layout::decoded(spec.channels.count() as u16, spec.rate, is_deep);
    let params = &track.codec_params;
    let in_frames = |time: u64| match params.time_base {
        Some(unit) => {
            time.saturating_mul(u64::from(unit.numer) * u64::from(spec.rate))
                / u64::from(unit.denom)
        }
        None => time,
    };
    let stated = params.n_frames.map(in_frames);
    let decoded = (data.len() / layout.frame_bytes()) as u64;
    if frames
        .or(stated)
        .is_some_and(|length| decoded + SLACK.min(length / 4) < length)
    {
        return Err(cut_short());
    }
    let end = frames.or(delay.and(stated)).unwrap_or(decoded).min(decoded);
    let start = delay.map_or(0, in_frames).min(end);
    let [start, end] = [start, end].map(|frame| frame as usize * layout.frame_bytes());
    Ok(wave::file(&layout.chunk(), &data[start..end]))
}

/// The silence that an encoder put before the sound in an M4A file, which would be a gap in a loop.
fn encoder_delay(mut boxes: &[u8]) -> Option<u64> {
    for name in [b"moov", b"trak", b"edts", b"elst"] {
        boxes = loop {
            let length = u32::from_be_bytes(*boxes.first_chunk()?) as usize;
            let (found, rest) = boxes.split_at_checked(length)?;
            if found.get(4..8)? == name {
                break &found[8..];
            }
            boxes = rest;
        };
    }
    // A list of the first version, with one edit: its length, and then where it starts.
    let edit = boxes.strip_prefix(b"\0\0\0\0\0\0\0\x01")?;
    i32::from_be_bytes(*edit.get(4..)?.first_chunk()?)
        .try_into()
        .ok()
}

fn unsupported(what: &str) -> Refusal {
    Refusal::Unsupported(format!(
        "cannot be converted because of {what}; save it as Ogg Vorbis or WAV"
    ))
}

fn refusal(error: Error) -> Refusal {
    match error {
        Error::Unsupported(lack) if lack.contains("probe") => {
            damaged("it holds no sound of a known format")
        }
        Error::Unsupported(lack) => unsupported(&format!("its encoding ({lack})")),
        Error::IoError(_) => damaged("it is cut short, or holds no sound of a known format"),
        other => damaged(other),
    }
}
