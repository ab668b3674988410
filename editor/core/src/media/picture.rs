//! Images. Bevy takes an 8-bit PNG or JPEG in sRGB that is stored upright, and any other becomes one.

use std::{borrow::Cow, io::Cursor, path::Path};

use dunlin_data::{
    Diagnostic,
    pack::converted::{Refusal, join_pictures},
};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    codecs::{
        jpeg::JpegEncoder,
        png::{CompressionType, FilterType, PngEncoder},
    },
    metadata::Orientation,
};

use super::{Decoded, Decoding, cache::guarded, color, cut_short, damaged, ktx, tiffs};
use crate::{Result, disk};

/// The longest side that desktop graphics cards take. Bevy stops the game at a longer one.
const LONGEST_SIDE: u32 = 16_384;
/// A photograph that must be turned stays a JPEG, which as a PNG would be several times the size.
const JPEG_QUALITY: u8 = 95;

/// An image file's picture, as the game draws it.
pub fn read_picture(file: &Path) -> Result<DynamicImage> {
    let bytes = disk::read(file)?;
    let shown = guarded(|| {
        if bytes.starts_with(ktx::MAGIC) {
            return ktx::picture(&bytes);
        }
        let picture = Picture::read(&extension(file), &bytes)?;
        Ok(picture.shown().unwrap_or(picture.stored))
    });
    let name = file
        .file_name()
        .and_then(|name| name.to_str()?.parse().ok());
    shown.map_err(|refusal| match name {
        Some(name) => refusal.of(&name),
        None => Diagnostic::error("io", format!("cannot read {}", file.display())),
    })
}

/// The width and height at which the game draws an image file, from its header.
pub fn picture_size(file: &Path) -> Option<[u32; 2]> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let bytes = disk::read(file).ok()?;
    if let Ok(texture) = ktx2::Reader::new(&bytes) {
        return Some([texture.header().pixel_width, texture.header().pixel_height]);
    }
    let Ok(mut decoder) = decoder(format_of(&extension(file), &bytes).ok()?, &bytes) else {
        return tiffs::unusual(&bytes).map(|image| [image.width(), image.height()]);
    };
    let (width, height) = decoder.dimensions();
    Some(match decoder.orientation() {
        Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) => [height, width],
        _ => [width, height],
    })
}

fn extension(file: &Path) -> String {
    let extension = file.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}

pub(super) fn decode(extension: &str, bytes: &[u8]) -> Decoding {
    if bytes.starts_with(ktx::MAGIC) {
        return match extension {
            "ktx2" => ktx::decode(bytes),
            _ => Err(misnamed("a KTX2 texture", "ktx2")),
        };
    }
    // Bevy's decoder knows only one of the two signatures that Radiance files have.
    if let Some(rest) = bytes.strip_prefix(b"#?RGBE") {
        let bytes = [b"#?RADIANCE", rest].concat();
        return decode(extension, &bytes).map(|_| Decoded::converted(bytes));
    }
    let picture = Picture::read(extension, bytes)?;
    match (picture.format == ImageFormat::Hdr, extension == "hdr") {
        (true, _) => return Ok(Decoded::default()),
        (false, true) => {
            let usual = picture.format.extensions_str().first().unwrap_or(&"png");
            return Err(misnamed(&format!("a {usual} picture"), usual));
        }
        (false, false) => {}
    }
    let stored = match picture.format {
        ImageFormat::Png | ImageFormat::Jpeg => Cow::Borrowed(bytes),
        _ => Cow::Owned(png(&picture.stored)?),
    };
    let converted = match (picture.shown(), stored) {
        (Some(shown), stored) if picture.format == ImageFormat::Jpeg => {
            Some(join_pictures(jpeg(&shown)?, &stored))
        }
        (Some(shown), stored) => Some(join_pictures(png(&shown)?, &stored)),
        (None, Cow::Owned(stored)) => Some(stored),
        (None, Cow::Borrowed(_)) => None,
    };
    Ok(converted.map_or_else(Decoded::default, Decoded::converted))
}

fn misnamed(content: &str, extension: &str) -> Refusal {
    Refusal::Unsupported(format!(
        "holds {content}, not what its name says; rename it to end in .{extension}"
    ))
}

/// A decoded image, with what its file says of how to show it.
pub(super) struct Picture<'a> {
    pub format: ImageFormat,
    pub stored: DynamicImage,
    bytes: &'a [u8],
    profile: Option<Vec<u8>>,
    orientation: Orientation,
}

impl<'a> Picture<'a> {
    /// The extension counts only for TGA, which has no signature.
    pub(super) fn read(extension: &str, bytes: &'a [u8]) -> Decoding<Self> {
        let format = format_of(extension, bytes)?;
        let tiff = (format == ImageFormat::Tiff).then_some(bytes);
        let profile = tiff.and_then(tiffs::profile);
        let mut decoder = match decoder(format, bytes) {
            Ok(decoder) => decoder,
            Err(refusal) => {
                let stored = tiff.and_then(tiffs::unusual).ok_or(refusal)?;
                require_size(stored.width(), stored.height())?;
                let orientation = Orientation::NoTransforms;
                return Ok(Self {
                    format,
                    stored,
                    bytes,
                    profile,
                    orientation,
                });
            }
        };
        let (width, height) = decoder.dimensions();
        require_size(width, height)?;
        // The decoders make up what is missing from the end of these two.
        match format {
            ImageFormat::Png if png_chunks(bytes).is_none() => {
                return Err(damaged("it is cut short, or does not match its checksums"));
            }
            ImageFormat::Jpeg if jpeg_end(bytes).is_none() => return Err(cut_short()),
            _ => {}
        }
        Ok(Self {
            profile: profile.or_else(|| decoder.icc_profile().ok()?),
            orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
            stored: DynamicImage::from_decoder(decoder).map_err(refusal)?,
            format,
            bytes,
        })
    }

    /// The picture as an image viewer shows it, in 8-bit sRGB, unless it is stored so.
    fn shown(&self) -> Option<DynamicImage> {
        if self.format == ImageFormat::Hdr {
            return None;
        }
        let profile = self.profile.as_deref();
        let mut shown = color::in_srgb(&self.stored, profile, self.format, self.bytes)
            .or_else(|| is_deep(&self.stored).then(|| eight_bits(&self.stored)));
        if self.orientation != Orientation::NoTransforms {
            let shown = shown.get_or_insert_with(|| self.stored.clone());
            shown.apply_orientation(self.orientation);
        }
        shown
    }
}

pub(super) fn require_size(width: u32, height: u32) -> Decoding<()> {
    if width.min(height) == 0 {
        return Err(damaged("it has no pixels"));
    }
    if width.max(height) > LONGEST_SIDE {
        return Err(Refusal::Unsupported(format!(
            "is {width} by {height} pixels, and graphics cards take at most {LONGEST_SIDE} a side"
        )));
    }
    Ok(())
}

/// Whether it has more than 8 bits for each channel.
pub(super) fn is_deep(image: &DynamicImage) -> bool {
    image.color().bytes_per_pixel() > image.color().channel_count()
}

pub(super) fn eight_bits(image: &DynamicImage) -> DynamicImage {
    match image.color().has_alpha() {
        true => image.to_rgba8().into(),
        false => image.to_rgb8().into(),
    }
}

pub(super) fn png(image: &DynamicImage) -> Decoding<Vec<u8>> {
    let image = match image {
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) => &image.to_rgba16().into(),
        _ => image,
    };
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(refusal)?;
    Ok(bytes)
}

fn jpeg(image: &DynamicImage) -> Decoding<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    image.write_with_encoder(encoder).map_err(refusal)?;
    Ok(bytes)
}

fn format_of(extension: &str, bytes: &[u8]) -> Decoding<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Hdr, Jpeg, Png, Tga, Tiff, WebP};
    let other = match (image::guess_format(bytes), bytes) {
        (Ok(known @ (Png | Jpeg | WebP | Bmp | Gif | Tiff | Hdr)), _) => return Ok(known),
        _ if extension == "tga" => return Ok(Tga),
        (Ok(other), _) => other.extensions_str().first().copied().unwrap_or_default(),
        (_, [b'8', b'B', b'P', b'S', ..]) => "psd",
        (_, [_, _, _, _, b'f', b't', b'y', b'p', ..]) => "heic",
        _ if bytes.starts_with(ktx::MAGIC) => "ktx2",
        _ => return Err(damaged("it holds no picture of a known format")),
    };
    Err(Refusal::Unsupported(format!(
        "holds a picture of the format {}, which Dunlin does not read; save it as PNG",
        other.to_uppercase()
    )))
}

fn decoder(format: ImageFormat, bytes: &[u8]) -> Decoding<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // Bevy sets none, and the size is checked before any pixel is read.
    reader.no_limits();
    reader.into_decoder().map_err(refusal)
}

fn refusal(error: ImageError) -> Refusal {
    match error {
        ImageError::Unsupported(lack) => {
            Refusal::Unsupported(format!("cannot be converted ({lack}); save it as PNG"))
        }
        ImageError::IoError(_) => cut_short(),
        other => damaged(other.to_string().trim()),
    }
}

/// A PNG's chunks, each starting with its name, if all are there and those that a decoder may not skip are sound.
pub(super) fn png_chunks(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut rest, mut chunks) = (bytes.get(8..)?, Vec::new());
    loop {
        let (length, body) = rest.split_first_chunk()?;
        let (chunk, after) =
            body.split_at_checked((u32::from_be_bytes(*length) as usize).checked_add(4)?)?;
        let (checksum, after) = after.split_first_chunk()?;
        if chunk.first()?.is_ascii_uppercase()
            && crc32fast::hash(chunk) != u32::from_be_bytes(*checksum)
        {
            return None;
        }
        if chunk.starts_with(b"IEND") {
            return Some(chunks);
        }
        chunks.push(chunk);
        rest = after;
    }
}

/// Finds the mark that ends a JPEG. The segments before the picture may hold a thumbnail with one of its own.
fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = bytes.get(2..)?;
    loop {
        rest = match *rest {
            [0xff, START_OF_SCAN, ..] => {
                return rest.windows(2).rposition(|mark| mark == [0xff, 0xd9]);
            }
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            _ => rest.get(1..)?,
        };
    }
}
