//! Reading an image file to show it in a panel.

use std::path::Path;

use dunlin_core::media;
use dunlin_data::AssetPath;
use egui::{ColorImage, TextureFilter, TextureHandle, TextureOptions};

use crate::Context;

/// An image's texture and its size in the file, or why it cannot be read.
pub(crate) type Loaded = Result<(TextureHandle, [u32; 2]), String>;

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

    /// Reads `file` as the game draws it, shrunk if a side is longer than `longest`.
    pub fn read(file: &Path, longest: u32) -> dunlin_core::Result<Self> {
        let mut image = media::read_picture(file)?;
        let pixels = [image.width(), image.height()];
        if pixels.iter().any(|side| *side > longest) {
            image = image.thumbnail(longest, longest);
        }
        let size = [image.width() as usize, image.height() as usize];
        let image = ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8());
        Ok(Self { image, pixels })
    }
}

/// The width and height at which the game draws an image file.
pub(crate) fn size(file: &Path) -> Option<[u32; 2]> {
    media::picture_size(file)
}

/// Reads an image in the job `id`, as large as a texture may be, and gives it to `done`.
pub(crate) fn load(
    cx: &mut Context,
    (id, title): (&'static str, &str),
    image: &AssetPath,
    done: impl FnOnce(&mut Context, Loaded) + 'static,
) {
    let file = image.to_path(&cx.session.project().assets());
    let longest = cx.egui.input(|input| input.max_texture_side).min(4096) as u32;
    let read = move |_: &_| Picture::read(&file, longest);
    cx.jobs.start(id, title, read, move |cx, outcome| {
        let loaded = match outcome.result {
            Some(Ok(it)) => Ok((
                cx.egui.load_texture(id, it.image, Picture::SHARP),
                it.pixels,
            )),
            Some(Err(problem)) => Err(problem.message),
            None => Err("cancelled".to_owned()),
        };
        done(cx, loaded);
    });
}
