//! WAV and AIFF files, which are lists of chunks.
//!
//! The game's decoder loses its place at a chunk of odd length, and knows few sample formats. So a WAV
//! that it cannot play is written again with only its format and its samples.

use dunlin_data::pack::converted::Refusal;
use rodio::Source;

use super::{Decoding, cut_short, damaged, sound};

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;
/// A program that writes to a pipe cannot go back to fill in a length, and leaves at least this.
const UNKNOWN_LENGTH: u32 = 0x7fff_0000;

/// What the chunk `fmt ` says.
pub(super) struct Layout {
    tag: u16,
    channels: u16,
    rate: u32,
    /// The bytes of one frame, or of one block of compressed frames.
    block: u16,
}

impl Layout {
    /// Floats if the samples are `deep`, and otherwise 16 bits.
    pub(super) fn decoded(channels: u16, rate: u32, deep: bool) -> Self {
        let (tag, bytes) = if deep { (FLOAT, 4) } else { (PCM, 2) };
        let block = channels * bytes;
        Self {
            tag,
            channels,
            rate,
            block,
        }
    }

    fn read(chunk: &[u8]) -> Option<Self> {
        let short = |at| bytes_at(chunk, at).map(u16::from_le_bytes);
        let tag = short(0)
            .filter(|tag| *tag != EXTENSIBLE)
            .or_else(|| short(24))?;
        let channels = short(2).filter(|channels| *channels > 0)?;
        let block = match tag {
            // Some programs get the block's size wrong, where it follows from the rest.
            PCM | FLOAT => {
                channels.checked_mul(short(14)?.div_ceil(8).max(short(12)? / channels))?
            }
            _ => short(12)?,
        };
        let rate = bytes_at(chunk, 4).map(u32::from_le_bytes)?;
        (rate > 0 && block > 0).then_some(Self {
            tag,
            channels,
            rate,
            block,
        })
    }

    pub(super) fn frame_bytes(&self) -> usize {
        self.block.into()
    }

    fn bits(&self) -> u16 {
        (self.block / self.channels).saturating_mul(8)
    }

    pub(super) fn chunk(&self) -> Vec<u8> {
        let extra: &[u8] = if matches!(self.tag, A_LAW | MU_LAW) {
            &[0, 0]
        } else {
            &[]
        };
        [
            &self.tag.to_le_bytes()[..],
            &self.channels.to_le_bytes(),
            &self.rate.to_le_bytes(),
            &self.rate.wrapping_mul(self.block.into()).to_le_bytes(),
            &self.block.to_le_bytes(),
            &self.bits().to_le_bytes(),
            extra,
        ]
        .concat()
    }
}

/// A WAV file with only these two chunks.
pub(super) fn file(format: &[u8], data: &[u8]) -> Vec<u8> {
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    [
        &b"RIFF"[..],
        &length(20 + format.len() + data.len()),
        b"WAVEfmt ",
        &length(format.len()),
        format,
        b"data",
        &length(data.len()),
        data,
    ]
    .concat()
}

/// What the game gets in place of a WAV file, unless it plays that as it is.
pub(super) fn convert(bytes: &[u8]) -> Decoding<Option<Vec<u8>>> {
    let find = |name| chunk(bytes, name, u32::from_le_bytes);
    let (format, _) = find(b"fmt ").ok_or_else(cut_short)?;
    let layout =
        Layout::read(format).ok_or_else(|| damaged("it has no channels, rate or sample size"))?;
    let (rest, stated) = find(b"data").ok_or_else(cut_short)?;
    let long = || bytes_at(find(b"ds64")?.0, 8).map(u64::from_le_bytes);
    let whole = bytes_at(bytes, 4).map_or(0, u32::from_le_bytes) as usize;
    let length = match stated {
        UNKNOWN_LENGTH.. => long().map_or(rest.len(), |length| length as usize),
        // A recording that was never closed.
        0 if whole <= bytes.len() - rest.len() => rest.len(),
        _ => stated as usize,
    };
    let data = rest.get(..length).ok_or_else(cut_short)?;
    let frames = data.len() / layout.frame_bytes();
    let plain = || file(&layout.chunk(), &data[..frames * layout.frame_bytes()]);
    Ok(Some(match (layout.tag, layout.bits()) {
        (PCM, 8 | 16 | 24 | 32) | (FLOAT, 32) => {
            let fills_samples = [14, 18].iter().all(|at| {
                let bits = bytes_at(format, *at).map(u16::from_le_bytes);
                (*at == 18 && !format.starts_with(&EXTENSIBLE.to_le_bytes()))
                    || bits == Some(layout.bits())
            });
            let plays_all = sound::player(bytes).is_some_and(|played| {
                let seconds = played.total_duration().unwrap_or_default().as_secs_f64();
                (seconds * f64::from(layout.rate)).round() as usize == frames
            });
            return Ok((!(fills_samples && plays_all)).then(plain));
        }
        (FLOAT, 64) | (A_LAW | MU_LAW, 8) => sound::convert(plain(), None)?,
        (MS_ADPCM | IMA_ADPCM, _) => {
            // The decoder takes only whole blocks, and the chunk `fact` says how much of the last is sound.
            let mut blocks = data.to_vec();
            blocks.resize(data.len().next_multiple_of(layout.frame_bytes()), 0);
            let format = &format[..find(b"fmt ")
                .map_or(0, |(_, length)| length as usize)
                .min(format.len())];
            let fact = find(b"fact").and_then(|(fact, _)| bytes_at(fact, 0));
            let per_block = bytes_at(format, 18).map_or(0, u16::from_le_bytes);
            let most = (blocks.len() / layout.frame_bytes()) as u64 * u64::from(per_block);
            let fact = fact.map(|fact| u64::from(u32::from_le_bytes(fact)));
            let in_last_block = |fact: &u64| *fact <= most && most - fact < u64::from(per_block);
            sound::convert(file(format, &blocks), fact.filter(in_last_block))?
        }
        (MP3, _) => sound::convert(data.to_vec(), None)?,
        (tag, bits) => {
            return Err(Refusal::Unsupported(format!(
                "has the WAV format {tag:#06x} with {bits} bits, which Dunlin does not read; save it as PCM"
            )));
        }
    }))
}

/// An AIFF file as a WAV.
pub(super) fn convert_aiff(bytes: &[u8]) -> Decoding<Vec<u8>> {
    let find = |name| {
        let (rest, length) = chunk(bytes, name, u32::from_be_bytes)?;
        rest.get(..length as usize)
    };
    let (common, samples) = find(b"COMM").zip(find(b"SSND")).ok_or_else(cut_short)?;
    let frames = bytes_at(common, 2).map(u32::from_be_bytes);
    let offset = bytes_at(samples, 0).map(u32::from_be_bytes);
    let samples = offset.and_then(|offset| samples.get(8 + offset as usize..));
    let (frames, samples) = frames.zip(samples).ok_or_else(cut_short)?;
    // Symphonia wants the chunks in this order and no offset, and takes the samples for 8 bytes longer.
    let length = |bytes: usize| (bytes as u32).to_be_bytes();
    let padding = &[0][..common.len() % 2];
    let plain = [
        &b"FORM"[..],
        &length(36 + common.len() + padding.len() + samples.len()),
        &bytes[8..12],
        b"COMM",
        &length(common.len()),
        common,
        padding,
        b"SSND",
        &length(8 + samples.len()),
        &[0; 8],
        samples,
        &[0; 8],
    ];
    sound::convert(plain.concat(), Some(frames.into()))
}

/// All that follows the header of the chunk with this name, and the length that the header states.
fn chunk<'a>(
    bytes: &'a [u8],
    name: &[u8; 4],
    number: fn([u8; 4]) -> u32,
) -> Option<(&'a [u8], u32)> {
    let is_name = |name: [u8; 4]| name.iter().all(|byte| (b' '..=b'~').contains(byte));
    let mut rest = bytes.get(12..)?;
    loop {
        let (length, body) = (number(bytes_at(rest, 4)?), rest.get(8..)?);
        if rest.starts_with(name) {
            return Some((body, length));
        }
        rest = body.get(length as usize..)?;
        // A chunk of odd length is followed by a byte of padding, which some programs leave out.
        let is_unpadded = bytes_at(rest, 0).is_some_and(is_name) && !rest.starts_with(b" ");
        if length % 2 == 1 && !is_unpadded {
            rest = rest.get(1..)?;
        }
    }
}

fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}
