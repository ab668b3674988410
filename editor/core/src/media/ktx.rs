//! KTX2 textures. Bevy hands one to the graphics card unchecked, and the renderer ends at any fault in it.

use std::io::Read;

use dunlin_data::pack::converted::{Refusal, TextureKind};
use image::{DynamicImage, RgbImage, RgbaImage};
use ktx2::{Format, Header, LevelIndex, ParseError, Reader, SupercompressionScheme, dfd::Basic};

use super::{Decoded, Decoding, cut_short, damaged, picture::require_size};

pub(super) const MAGIC: &[u8] = b"\xabKTX 20\xbb";
/// The most layers, and the longest side of a volume, that desktop graphics cards take.
const DEEPEST: u32 = 2048;
const LARGEST_BYTES: u64 = 1 << 30;

pub(super) fn decode(bytes: &[u8]) -> Decoding {
    let reader = Reader::new(bytes).map_err(|error| match error {
        ParseError::UnexpectedEnd => cut_short(),
        other => damaged(other),
    })?;
    let header = reader.header();
    let Some(format) = header.format else {
        return Err(unsupported("is a Basis Universal texture"));
    };
    let name = format!("{format:?}");
    let described = Basic::from_format(format).ok().filter(|_| is_known(&name));
    let (layout, _) = described.ok_or_else(|| unsupported(&format!("has the format {name}")))?;
    let block = [0, 1].map(|axis| u32::from(layout.texel_block_dimensions[axis].get()));
    let size = [header.pixel_width, header.pixel_height, header.pixel_depth].map(|it| it.max(1));
    require_shape(&header, format, size, block)?;

    let images = u64::from(header.layer_count.max(1) * header.face_count);
    let mut levels = Vec::new();
    for (index, level) in reader.levels().enumerate() {
        let blocks = size.iter().zip([block[0], block[1], 1]);
        let blocks = blocks.map(|(side, block)| u64::from((side >> index).max(1).div_ceil(block)));
        let wanted = blocks.product::<u64>() * images * u64::from(layout.bytes_planes[0]);
        if wanted > LARGEST_BYTES {
            return Err(Refusal::Unsupported("unpacks to more than 1 GiB".into()));
        }
        let data = unpack(header.supercompression_scheme, level.data, wanted + 1)?;
        if data.len() as u64 != wanted {
            return Err(damaged(format!(
                "its level {index} does not have the {wanted} bytes that its size needs"
            )));
        }
        levels.push(data);
    }
    // Bevy has no zlib here, and takes "make the smaller levels yourself" for no levels at all.
    let is_zlib = header.supercompression_scheme == Some(SupercompressionScheme::ZLIB);
    Ok(Decoded {
        texture: kind(&header, &name),
        converted: (is_zlib || header.level_count == 0).then(|| repacked(bytes, header, &levels)),
    })
}

/// The picture in a flat texture of 8-bit colours, for a panel to show.
pub(super) fn picture(bytes: &[u8]) -> Decoding<DynamicImage> {
    let is_flat = decode(bytes)?.texture == TextureKind::Flat;
    let reader = Reader::new(bytes).map_err(damaged)?;
    let (header, level) = (reader.header(), reader.levels().next().filter(|_| is_flat));
    let (width, height) = (header.pixel_width, header.pixel_height.max(1));
    let pixels = || unpack(header.supercompression_scheme, level?.data, LARGEST_BYTES).ok();
    let picture = || match header.format? {
        Format::R8G8B8A8_SRGB | Format::R8G8B8A8_UNORM => {
            Some(RgbaImage::from_raw(width, height, pixels()?)?.into())
        }
        Format::R8G8B8_SRGB | Format::R8G8B8_UNORM => {
            Some(RgbImage::from_raw(width, height, pixels()?)?.into())
        }
        _ => None,
    };
    picture()
        .ok_or_else(|| Refusal::Unsupported("is a texture that only the viewport can show".into()))
}

fn unsupported(what: &str) -> Refusal {
    Refusal::Unsupported(format!(
        "{what}, which Bevy cannot draw here; save it as PNG, or as KTX2 in RGBA or BC1 to BC7"
    ))
}

/// Whether Bevy reads the format with this name, and desktop graphics cards have it.
fn is_known(name: &str) -> bool {
    match name.split_once('_').unwrap_or_default() {
        ("R8" | "R8G8" | "R8G8B8A8" | "R32" | "R32G32" | "R32G32B32A32", _) => true,
        ("R16" | "R16G16" | "R16G16B16A16", kind) => !kind.starts_with("SFIXED"),
        ("R8G8B8" | "B8G8R8A8", kind) => ["UNORM", "SRGB"].contains(&kind),
        ("A2R10G10B10", kind) => kind == "UNORM_PACK32",
        (family, _) => family.starts_with("BC") || ["B10G11R11", "E5B9G9R9"].contains(&family),
    }
}

fn require_shape(header: &Header, format: Format, size: [u32; 3], block: [u32; 2]) -> Decoding<()> {
    let [width, height, depth] = size;
    require_size(width, height)?;
    let (faces, longest) = (header.face_count, width.max(height).max(depth));
    if faces != 1 && (faces != 6 || width != height) {
        return Err(damaged("its faces are not the six squares of a cube"));
    }
    if header.level_count > longest.ilog2() + 1 {
        return Err(damaged("it has more levels than its size allows"));
    }
    let images = header.layer_count.max(1).saturating_mul(faces);
    if images > DEEPEST || (depth > 1 && longest > DEEPEST) {
        return Err(unsupported(&format!(
            "has more than {DEEPEST} layers or is a larger volume"
        )));
    }
    let is_rgb = [Format::R8G8B8_UNORM, Format::R8G8B8_SRGB].contains(&format);
    if depth > 1 && (images > 1 || block != [1, 1] || is_rgb) {
        return Err(unsupported(
            "is a volume with layers, with compression or with three channels",
        ));
    }
    if width % block[0] != 0 || height % block[1] != 0 {
        return Err(Refusal::Unsupported(format!(
            "is {width} by {height} pixels, and its compression needs multiples of {}",
            block[0]
        )));
    }
    Ok(())
}

fn kind(header: &Header, format: &str) -> TextureKind {
    let other = |what: &str| TextureKind::Other(what.into());
    match header {
        _ if format.ends_with("INT") => other("a texture of whole numbers"),
        Header {
            pixel_depth: 2.., ..
        } => other("a volume"),
        Header {
            layer_count: 2.., ..
        } => other("an array of pictures"),
        Header { face_count: 6, .. } => TextureKind::Cube,
        _ if format.ends_with("BLOCK") || format.ends_with("PACK32") => TextureKind::Compressed,
        _ => TextureKind::Flat,
    }
}

fn unpack(scheme: Option<SupercompressionScheme>, data: &[u8], most: u64) -> Decoding<Vec<u8>> {
    let reader: Box<dyn Read> = match scheme {
        None => Box::new(data),
        Some(SupercompressionScheme::Zstandard) => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(data).map_err(damaged)?)
        }
        Some(SupercompressionScheme::ZLIB) => Box::new(flate2::bufread::ZlibDecoder::new(data)),
        Some(other) => return Err(unsupported(&format!("is packed with {other:?}"))),
    };
    let mut unpacked = Vec::new();
    let read = reader.take(most).read_to_end(&mut unpacked);
    read.map(|_| unpacked).map_err(damaged)
}

/// The file with these levels, not packed, in place of its own.
fn repacked(bytes: &[u8], mut header: Header, levels: &[Vec<u8>]) -> Vec<u8> {
    (header.level_count, header.supercompression_scheme) = (levels.len() as u32, None);
    let index = header.index;
    let described = (index.dfd_byte_offset + index.dfd_byte_length)
        .max(index.kvd_byte_offset + index.kvd_byte_length) as usize;
    let mut file =
        bytes[..described.max(Header::LENGTH + levels.len() * LevelIndex::LENGTH)].to_vec();
    file[..Header::LENGTH].copy_from_slice(&header.as_bytes());
    for (index, level) in levels.iter().enumerate().rev() {
        file.resize(file.len().next_multiple_of(48), 0);
        let place = LevelIndex {
            byte_offset: file.len() as u64,
            byte_length: level.len() as u64,
            uncompressed_byte_length: level.len() as u64,
        };
        let at = Header::LENGTH + index * LevelIndex::LENGTH;
        file[at..at + LevelIndex::LENGTH].copy_from_slice(&place.as_bytes());
        file.extend_from_slice(level);
    }
    file
}
