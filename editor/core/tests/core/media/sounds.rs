//! The files in `sounds/` are each a second of `0.5*sin(2*PI*440*t)` at 8,000 Hz, as FFmpeg encodes it.

use std::{f64::consts::TAU, io::Cursor};

use rodio::Source;

use super::{accepted, assert_refused};

const SOUND: &str = r#""SoundSource": (path: FILE)"#;
const OGG: &[u8] = include_bytes!("sounds/tone.ogg");
const ENCODED: [(&str, &[u8]); 6] = [
    ("a.ogg", OGG),
    ("a.mp3", include_bytes!("sounds/tone.mp3")),
    ("a.FLAC", include_bytes!("sounds/tone.flac")),
    ("a.m4a", include_bytes!("sounds/tone.m4a")),
    ("a.wav", include_bytes!("sounds/ima.wav")),
    ("a.wav", include_bytes!("sounds/ms.wav")),
];

/// The game's decoder plays about a second of the tone.
#[track_caller]
fn assert_plays(name: &str, bytes: &[u8]) -> usize {
    let played = rodio::Decoder::new(Cursor::new(accepted(SOUND, name, bytes))).unwrap();
    assert_eq!(
        (played.sample_rate().get(), played.channels().get()),
        (8000, 1),
        "{name}"
    );
    let samples: Vec<f32> = played.collect();
    assert!(
        (7900..9300).contains(&samples.len()),
        "{name} has {}",
        samples.len()
    );
    let middle = &samples[2000..6000];
    let power = middle.iter().map(|sample| sample * sample).sum::<f32>() / 4000.0;
    let turns = middle
        .windows(2)
        .filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0);
    assert!(
        (0.1..0.15).contains(&power) && turns.count().abs_diff(220) < 3,
        "{name}: {power}"
    );
    samples.len()
}

fn tone(sample: impl Fn(f64) -> Vec<u8>) -> Vec<u8> {
    (0..8000)
        .flat_map(|at| sample(0.5 * (TAU * 440.0 * f64::from(at) / 8000.0).sin()))
        .collect()
}

/// The tone in whole numbers of so many bytes.
fn pcm(bytes: usize) -> Vec<u8> {
    tone(|value| ((value * 2_147_483_648.0) as i32).to_le_bytes()[4 - bytes..].to_vec())
}

fn chunk(name: &str, body: &[u8]) -> Vec<u8> {
    [
        name.as_bytes(),
        &(body.len() as u32).to_le_bytes(),
        body,
        &[0][..body.len() % 2],
    ]
    .concat()
}

fn format(tag: u16, bytes: u16, extra: &[u8]) -> Vec<u8> {
    let fields = [tag, 1, 8000, 0, 8000 * bytes, 0, bytes, bytes * 8].map(u16::to_le_bytes);
    chunk("fmt ", &[fields.as_flattened(), extra].concat())
}

fn wave(chunks: &[&[u8]]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

#[test]
fn a_wav_plays_whatever_its_chunks_and_samples() {
    let (plain, data, odd) = (
        format(1, 2, &[]),
        chunk("data", &pcm(2)),
        chunk("LIST", b"INFOx"),
    );
    let simple = wave(&[&plain, &data, &odd]);
    assert_eq!(accepted(SOUND, "a.wav", &simple), simple);
    let guid = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let in_wider = format(0xfffe, 4, &[b"\x16\0\x18\0\x04\0\0\0", &guid[..]].concat());
    let of = |tag, bytes, samples: Vec<u8>| {
        wave(&[&format(tag, bytes, &[]), &odd, &chunk("data", &samples)])
    };
    let files = [
        wave(&[&plain, &odd, &data]),
        wave(&[&odd[..odd.len() - 1], &plain, &data]),
        wave(&[&data, &plain]),
        wave(&[&plain, b"data\xff\xff\xff\xff", &pcm(2)]),
        wave(&[&in_wider, &chunk("data", &pcm(4))]),
        of(1, 1, pcm(1).iter().map(|byte| byte ^ 0x80).collect()),
        of(1, 3, pcm(3)),
        of(1, 4, pcm(4)),
        of(3, 4, tone(|value| (value as f32).to_le_bytes().to_vec())),
        of(3, 8, tone(|value| value.to_le_bytes().to_vec())),
    ];
    for (at, bytes) in files.iter().enumerate() {
        assert_eq!(assert_plays(&format!("{at}.wav"), bytes), 8000);
    }
}

#[test]
fn compressed_sounds_and_aiff_play() {
    for (name, bytes) in ENCODED {
        assert_plays(name, bytes);
    }
    assert_eq!(accepted(SOUND, "a.ogg", OGG), OGG);
    // An MP3 under another name, and an M4A: neither keeps its encoder's padding.
    assert_eq!(assert_plays("a.wav", ENCODED[1].1), 8000);
    assert_eq!(assert_plays("a.m4a", ENCODED[3].1), 8000);
    let aiff = [
        &b"FORM\0\0\x3e\xb8AIFFNAME\0\0\0\x01a\0COMM\0\0\0\x12\0\x01\0\0\x1f\x40\0\x10"[..],
        b"\x40\x0b\xfa\0\0\0\0\0\0\0SSND\0\0\x3e\x88\0\0\0\0\0\0\0\0",
        &tone(|value| ((value * 32_768.0) as i16).to_be_bytes().to_vec()),
    ];
    assert_eq!(assert_plays("a.aiff", &aiff.concat()), 8000);
}

#[test]
fn a_sound_that_is_cut_short_or_empty_is_refused() {
    for (name, bytes) in ENCODED {
        assert_refused(SOUND, name, &bytes[..bytes.len() * 2 / 3], "damaged");
    }
    let last_page = OGG.windows(4).rposition(|mark| mark == b"OggS").unwrap();
    for length in [30, 200, last_page, last_page + 2, OGG.len() - 1] {
        assert_refused(SOUND, "a.ogg", &OGG[..length], "cut short");
    }
    let mut changed = OGG.to_vec();
    changed[last_page - 5] ^= 1;
    assert_refused(SOUND, "a.ogg", &changed, "damaged");
    assert_refused(SOUND, "a.ogg", include_bytes!("sounds/opus.ogg"), "Opus");

    let of = |tag, samples: &[u8]| wave(&[&format(tag, 2, &[]), &chunk("data", samples)]);
    assert_refused(SOUND, "a.wav", &of(1, &pcm(2))[..9000], "cut short");
    assert_refused(SOUND, "a.wav", &of(1, &[]), "no sound");
    assert_refused(SOUND, "a.wav", &of(0x31, &pcm(2)), "0x0031");
}
