//! Images.

use std::io::Cursor;

use dunlin_data::{AssetPath, Diagnostic};
use image::{ImageFormat, ImageReader};

use super::damaged;
use crate::Result;

/// The longest side that desktop graphics cards take. Bevy stops the game at a longer one.
const LONGEST_SIDE: u32 = 16_384;
/// Decoding a larger image would be most of an export's time, so its header and checksums must do.
const DECODED_PIXELS: u32 = 256 * 256;

/// Checks an image as Bevy reads it: in the format that its name gives.
pub(super) fn check(path: &AssetPath, bytes: &[u8]) -> Result {
    let Ok(named) = ImageFormat::from_path(path.file_name()) else {
        let is_ktx = path.as_str().to_ascii_lowercase().ends_with(".ktx2");
        return match is_ktx && bytes.starts_with(b"\xabKTX 20\xbb") {
            true => Ok(()),
            false => Err(damaged(path, "it is not a PNG, JPEG, HDR or KTX2 file")),
        };
    };
    let ending = |format: ImageFormat| format.extensions_str().first().copied().unwrap_or_default();
    if !matches!(
        named,
        ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Hdr
    ) {
        let message = format!(
            "the image {path} is a {} file, which Bevy does not read here; convert it to PNG",
            ending(named)
        );
        return Err(Diagnostic::error("unsupported_asset", message));
    }
    if let Some(found) = image::guess_format(bytes)
        .ok()
        .filter(|found| *found != named)
    {
        return Err(damaged(
            path,
            format!(
                "it holds a {} picture, not what its name says; rename or convert it",
                ending(found)
            ),
        ));
    }
    check_as(named, bytes).map_err(|cause| damaged(path, cause))
}

/// Why `bytes` are not a usable image of this format.
pub(super) fn check_as(format: ImageFormat, bytes: &[u8]) -> std::result::Result<(), String> {
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let (width, height) = reader()
        .into_dimensions()
        .map_err(|error| error.to_string())?;
    if width.max(height) > LONGEST_SIDE {
        return Err(format!(
            "it is {width} by {height} pixels, and graphics cards take at most {LONGEST_SIDE} a side"
        ));
    }
    if format == ImageFormat::Png && png_chunks(bytes).is_none() {
        return Err("it is cut short, or does not match its checksums".into());
    }
    if width * height <= DECODED_PIXELS {
        reader().decode().map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// Follows a PNG's chunks to the last, verifying those that a decoder may not skip.
fn png_chunks(bytes: &[u8]) -> Option<()> {
    let mut rest = bytes.get(8..)?;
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
            return Some(());
        }
        rest = after;
    }
}
