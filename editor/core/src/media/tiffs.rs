//! What the `image` crate does not read of a TIFF file.

use std::io::Cursor;

use image::{DynamicImage, GrayAlphaImage, ImageBuffer, LumaA, Rgb, RgbImage};
use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult},
    tags::Tag,
};

/// The entry that says that the pixels are numbers in a palette, in each byte order, and where its value is.
const HAS_PALETTE: [(&[u8; 10], usize); 2] = [
    (b"\x06\x01\x03\0\x01\0\0\0\x03\0", 8),
    (b"\x01\x06\0\x03\0\0\0\x01\0\x03", 9),
];

fn open(bytes: &[u8]) -> Option<Decoder<Cursor<&[u8]>>> {
    Decoder::new(Cursor::new(bytes)).ok()
}

pub(super) fn profile(bytes: &[u8]) -> Option<Vec<u8>> {
    open(bytes)?.get_tag_u8_vec(Tag::IccProfile).ok()
}

/// The cyan, magenta, yellow and black of each pixel.
pub(super) fn inks(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut decoder = open(bytes)?;
    match (decoder.colortype().ok()?, decoder.read_image().ok()?) {
        (ColorType::CMYK(8), DecodingResult::U8(inks)) => Some(inks),
        (ColorType::CMYK(16), DecodingResult::U16(inks)) => {
            Some(inks.iter().map(|ink| (ink >> 8) as u8).collect())
        }
        _ => None,
    }
}

/// An image with a palette, or of grey with alpha. The decoder's own limits bound its size.
pub(super) fn unusual(bytes: &[u8]) -> Option<DynamicImage> {
    with_palette(bytes).or_else(|| grey_with_alpha(bytes))
}

/// The decoder refuses a palette, so it is told that the numbers are greys.
fn with_palette(bytes: &[u8]) -> Option<DynamicImage> {
    const BLACK_IS_ZERO: u8 = 1;
    let at = HAS_PALETTE.iter().find_map(|(entry, value)| {
        Some(bytes.windows(entry.len()).position(|it| it == *entry)? + value)
    })?;
    let mut grey = bytes.to_vec();
    grey[at] = BLACK_IS_ZERO;
    let mut decoder = open(&grey)?;
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap).ok()?;
    let (width, height) = decoder.dimensions().ok()?;
    let (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(rows)) =
        (decoder.colortype().ok()?, decoder.read_image().ok()?)
    else {
        return None;
    };
    let (bits, colors) = (usize::from(bits), 1 << bits);
    let row = (width as usize * bits).div_ceil(8);
    let pixel = |x: u32, y: u32| {
        let bit = x as usize * bits;
        let number = usize::from(rows[y as usize * row + bit / 8] >> (8 - bits - bit % 8)) % colors;
        Rgb([0, 1, 2].map(|channel| (palette[channel * colors + number] >> 8) as u8))
    };
    let is_whole = palette.len() >= 3 * colors && rows.len() >= row * height as usize;
    is_whole.then(|| RgbImage::from_fn(width, height, pixel).into())
}

fn grey_with_alpha(bytes: &[u8]) -> Option<DynamicImage> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions().ok()?;
    let ColorType::Multiband { num_samples: 2, .. } = decoder.colortype().ok()? else {
        return None;
    };
    Some(match decoder.read_image().ok()? {
        DecodingResult::U8(values) => GrayAlphaImage::from_raw(width, height, values)?.into(),
        DecodingResult::U16(values) => {
            ImageBuffer::<LumaA<u16>, _>::from_raw(width, height, values)?.into()
        }
        _ => return None,
    })
}
