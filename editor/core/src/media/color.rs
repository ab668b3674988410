//! Colour profiles. The game draws sRGB, so an image in another colour space is converted to that.

use image::{DynamicImage, ImageBuffer, ImageFormat, RgbImage, Rgba};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions, curve_from_gamma};
use zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
use zune_jpeg::JpegDecoder;

use super::{picture::png_chunks, tiffs};

/// The many profiles that mean sRGB differ from one another by less than this, out of 65,535.
const SAME_COLOR: u16 = 2 * 257;

/// `image` in 8-bit sRGB, if its file says that it is in another space. As in an image viewer, a profile
/// that is damaged or does not suit the image is passed over.
pub(super) fn in_srgb(
    image: &DynamicImage,
    profile: Option<&[u8]>,
    format: ImageFormat,
    bytes: &[u8],
) -> Option<DynamicImage> {
    let profile = match profile {
        Some(profile) => ColorProfile::new_from_slice(profile).ok()?,
        None => with_gamma(gamma(image, format, bytes)?),
    };
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let (width, height) = (image.width(), image.height());
    let (layout, channels) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, 4),
        DataColorSpace::Gray if !image.color().has_color() => (Layout::GrayAlpha, 2),
        DataColorSpace::Cmyk => {
            let transform =
                profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, options);
            let (inks, mut shown) = (inks(format, bytes)?, RgbImage::new(width, height));
            transform.ok()?.transform(&inks, &mut shown).ok()?;
            return Some(shown.into());
        }
        _ => return None,
    };
    let transform = profile.create_transform_16bit(layout, &srgb, Layout::Rgba, options);
    let transform = transform.ok()?;
    let convert = |values: &[u16]| {
        let mut converted = vec![0; values.len() / channels * 4];
        transform.transform(values, &mut converted).ok()?;
        Some(converted)
    };
    let values = |image: &DynamicImage| match layout {
        Layout::GrayAlpha => image.to_luma_alpha16().into_raw(),
        _ => image.to_rgba16().into_raw(),
    };
    let samples = samples(layout == Layout::Rgba);
    let mut pairs = (convert(&values(&samples))?.into_iter()).zip(samples.to_rgba16().into_raw());
    if pairs.all(|(new, old)| new.abs_diff(old) <= SAME_COLOR) {
        return None;
    }
    let shown = ImageBuffer::<Rgba<u16>, _>::from_raw(width, height, convert(&values(image))?)?;
    let shown = DynamicImage::from(shown);
    Some(match image.color().has_alpha() {
        true => shown.to_rgba8().into(),
        false => shown.to_rgb8().into(),
    })
}

/// Colours that tell a profile from sRGB. None is fully saturated, where rounding alone moves a channel far.
fn samples(colored: bool) -> DynamicImage {
    const LEVELS: [u8; 4] = [24, 80, 150, 220];
    let pixel = |x: u32, _| {
        let level = |shift: u32| LEVELS[(if colored { x >> shift } else { x }) as usize % 4];
        [level(0), level(2), level(4)].into()
    };
    RgbImage::from_fn(64, 1, pixel).into()
}

/// The power that makes light of the values of an image without a profile, unless that is about sRGB's.
fn gamma(image: &DynamicImage, format: ImageFormat, bytes: &[u8]) -> Option<f32> {
    if matches!(
        image,
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)
    ) {
        return Some(1.0);
    }
    let chunks = (format == ImageFormat::Png).then(|| png_chunks(bytes))??;
    let find = |name| chunks.iter().find_map(|chunk| chunk.strip_prefix(name));
    let stated = find(b"gAMA").filter(|_| find(b"sRGB").is_none())?;
    let gamma = 100_000.0 / u32::from_be_bytes(*stated.first_chunk()?) as f32;
    ((0.5..5.0).contains(&gamma) && (gamma - 2.2).abs() > 0.11).then_some(gamma)
}

fn with_gamma(gamma: f32) -> ColorProfile {
    let (mut profile, curve) = (ColorProfile::new_srgb(), Some(curve_from_gamma(gamma)));
    (profile.red_trc, profile.green_trc) = (curve.clone(), curve.clone());
    (profile.blue_trc, profile.cicp) = (curve, None);
    profile
}

/// The cyan, magenta, yellow and black of each pixel, which `image` has mixed without regard to the profile.
fn inks(format: ImageFormat, bytes: &[u8]) -> Option<Vec<u8>> {
    if format == ImageFormat::Tiff {
        return tiffs::inks(bytes);
    }
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // A JPEG stores how little there is of each.
    Some(decoder.decode().ok()?.iter().map(|ink| !ink).collect())
}
