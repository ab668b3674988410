//! Reading an image file to show it in a panel.

use std::path::Path;

use egui::{ColorImage, TextureFilter, TextureOptions};
use image::{ImageReader, ImageResult};

pub(crate) struct Picture {
    pub image: ColorImage,
    /// The size in the file.
    pub pixels: [u32; 2],
}

impl Picture {
    /// Keeps pixel art crisp when it is enlarged.
    pub const SHARP: TextureOptions = TextureOptions {
        magnification: TextureFilter::Nearest,
        ..TextureOptions::LINEAR
    };

    /// Reads `file`, shrunk if a side is longer than `longest`.
    pub fn read(file: &Path, longest: u32) -> ImageResult<Self> {
        let mut image = ImageReader::open(file)?.with_guessed_format()?.decode()?;
        let pixels = [image.width(), image.height()];
        if pixels.iter().any(|side| *side > longest) {
            image = image.thumbnail(longest, longest);
        }
        let size = [image.width() as usize, image.height() as usize];
        let image = ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8());
        Ok(Self { image, pixels })
    }
}
