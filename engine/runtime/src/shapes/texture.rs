//! Images that repeat.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageSampler},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

/// The side of one square of the checkerboard, in world units.
const SQUARE: f32 = 32.0;

/// An image holds its sampler, and one that repeats would bleed at the rim of a sprite. So shapes tile a copy.
#[derive(Resource, Default)]
pub(super) struct Tiles {
    checkerboard: Option<Handle<Image>>,
    /// Each image that was asked for, with its copy once it has loaded. No copy is kept alive.
    copies: HashMap<AssetId<Image>, Option<AssetId<Image>>>,
}

impl Tiles {
    /// Two squares by two, and their size in the world.
    pub fn checkerboard(&mut self, images: &mut Assets<Image>) -> (Handle<Image>, Vec2) {
        let handle = self.checkerboard.get_or_insert_with(|| {
            let size = Extent3d {
                width: 2,
                height: 2,
                depth_or_array_layers: 1,
            };
            let pixels = [255, 228, 228, 255]
                .map(|light| [light, light, light, 255])
                .concat();
            let mut image = Image::new(
                size,
                TextureDimension::D2,
                pixels,
                TextureFormat::Rgba8UnormSrgb,
                RenderAssetUsages::default(),
            );
            image.sampler = ImageSampler::nearest();
            images.add(repeated(image))
        });
        (handle.clone(), Vec2::splat(SQUARE * 2.0))
    }

    /// A copy of `source` that repeats, and its size in pixels, unless that has not loaded.
    pub fn repeating(
        &mut self,
        source: AssetId<Image>,
        images: &mut Assets<Image>,
    ) -> Option<(Handle<Image>, Vec2)> {
        let copy = self.copies.entry(source).or_default();
        let handle = match copy.and_then(|copy| images.get_strong_handle(copy)) {
            Some(handle) => handle,
            None => images.add(repeated(images.get(source)?.clone())),
        };
        *copy = Some(handle.id());
        let size = images.get(&handle)?.size_f32();
        Some((handle, size))
    }

    /// Drops the copies of the images that have arrived, changed or gone, and returns those images.
    pub fn forget<'a>(
        &mut self,
        events: impl Iterator<Item = &'a AssetEvent<Image>>,
    ) -> Vec<AssetId<Image>> {
        let ids = events.filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } => {
                Some(id)
            }
            _ => None,
        });
        ids.filter(|id| self.copies.remove(id).is_some()).collect()
    }
}

fn repeated(mut image: Image) -> Image {
    if image.sampler == ImageSampler::Default {
        image.sampler = ImageSampler::linear();
    }
    image
        .sampler
        .get_or_init_descriptor()
        .set_address_mode(ImageAddressMode::Repeat);
    image
}
