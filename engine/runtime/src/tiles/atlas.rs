//! A copy of a tile set's image in which no tile can bleed into the next.

use bevy::{
    asset::RenderAssetUsages,
    image::TextureFormatPixelInfo,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension},
};
use dunlin_tiles::Sheet;

/// The widest texture that every graphics card takes.
const LARGEST: u32 = 8192;

/// The texture that tiles are drawn from.
#[derive(Clone, PartialEq)]
pub(super) struct Atlas {
    pub texture: Handle<Image>,
    /// How the tile set's own image is cut, which gives the tiles their numbers.
    pub source: Sheet,
    /// How the texture is cut.
    cut: Sheet,
}

impl Atlas {
    /// The part of the texture that shows a tile, if the image has that tile.
    pub fn uv(&self, tile: u32) -> Option<Rect> {
        let (corner, whole) = (
            self.cut.corner(self.source.place(tile)?).as_vec2(),
            self.cut.image.as_vec2(),
        );
        Some(Rect {
            min: corner / whole,
            max: (corner + self.cut.tile.as_vec2()) / whole,
        })
    }
}

/// The copies that are in use, by the image that each was made from. It keeps none alive.
#[derive(Default)]
pub(super) struct Atlases(HashMap<AssetId<Image>, Vec<(Sheet, AssetId<Image>)>>);

impl Atlases {
    pub fn forget(&mut self, image: AssetId<Image>) {
        self.0.remove(&image);
    }

    pub fn get(
        &mut self,
        image: &Handle<Image>,
        source: Sheet,
        images: &mut Assets<Image>,
    ) -> Atlas {
        let rimmed = source.tile.saturating_add(UVec2::splat(2));
        let cut = Sheet::new(source.counts().saturating_mul(rimmed), source.tile, 1, 2, 0);
        let copies = self.0.entry(image.id()).or_default();
        copies.retain(|(_, copy)| images.contains(*copy));
        let known = copies
            .iter()
            .filter(|(sheet, _)| *sheet == source)
            .find_map(|(_, copy)| images.get_strong_handle(*copy));
        let copy = known.or_else(|| {
            let copy = pad(images.get(image)?, source, cut)?;
            let copy = images.add(copy);
            copies.push((source, copy.id()));
            Some(copy)
        });
        match copy {
            Some(texture) => Atlas {
                texture,
                source,
                cut,
            },
            None => Atlas {
                texture: image.clone(),
                source,
                cut: source,
            },
        }
    }
}

/// Gives each tile a rim that repeats its outermost pixels, which is what filtering then reads.
fn pad(image: &Image, source: Sheet, cut: Sheet) -> Option<Image> {
    let format = image.texture_descriptor.format;
    if format.is_compressed() || cut.image.min_element() == 0 || cut.image.max_element() > LARGEST {
        return None;
    }
    let (pixels, depth) = (image.data.as_ref()?, format.pixel_size().ok()?);
    let (width, stride) = (
        source.tile.x as usize * depth,
        source.image.x as usize * depth,
    );
    let mut padded = Vec::with_capacity(cut.image.element_product() as usize * depth);
    for y in 0..cut.image.y {
        let (row, line) = (
            y / (source.tile.y + 2),
            (y % (source.tile.y + 2)).clamp(1, source.tile.y) - 1,
        );
        for column in 0..source.counts().x {
            let corner = source.corner(UVec2::new(column, row));
            let start = (corner.y + line) as usize * stride + corner.x as usize * depth;
            let strip = pixels.get(start..start + width)?;
            for part in [&strip[..depth], strip, &strip[width - depth..]] {
                padded.extend_from_slice(part);
            }
        }
    }
    let size = Extent3d {
        width: cut.image.x,
        height: cut.image.y,
        depth_or_array_layers: 1,
    };
    let mut copy = Image::new(
        size,
        TextureDimension::D2,
        padded,
        format,
        RenderAssetUsages::default(),
    );
    copy.sampler = image.sampler.clone();
    Some(copy)
}
