//! The textures of materials.
//!
//! In Bevy an image has one sampler and one colour space, which are those of whoever loaded it first. A
//! material that needs others is given a copy.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    math::Affine2,
    mesh::UvChannel,
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{Coordinates, TextureSlot};
use crate::components::Shared;

/// One texture, as a material wants it.
#[derive(Clone, Debug)]
pub(super) struct Texture {
    pub slot: TextureSlot,
    pub image: Handle<Image>,
    pub coordinates: Coordinates,
    pub wrap: [ImageAddressMode; 2],
    /// Takes the place of the image's own filter.
    pub filter: Option<ImageFilterMode>,
    /// The filter for an image that has none of its own.
    pub default_filter: Option<ImageFilterMode>,
    /// The scale of a normal texture, or the strength of an occlusion texture.
    pub strength: f32,
}

/// The textures of each material that has any.
#[derive(Resource, Default)]
pub(crate) struct MaterialTextures {
    materials: HashMap<AssetId<StandardMaterial>, Vec<Texture>>,
    /// The materials that are still to be given their copies.
    due: HashSet<AssetId<StandardMaterial>>,
    copies: HashMap<AssetId<Image>, Shared<Image>>,
    /// What [`ImageSampler::Default`] stands for.
    default_sampler: ImageSamplerDescriptor,
}

impl MaterialTextures {
    pub(super) fn new(default_sampler: ImageSamplerDescriptor) -> Self {
        Self {
            default_sampler,
            ..default()
        }
    }

    /// Puts textures into a material. [`update`] replaces those that need a copy, once they have loaded.
    pub(super) fn set(
        &mut self,
        id: AssetId<StandardMaterial>,
        material: &mut StandardMaterial,
        mut textures: Vec<Texture>,
    ) {
        textures.retain(|texture| texture.slot.fields(material).is_some());
        let Some(first) = textures.first() else {
            self.materials.remove(&id);
            return;
        };
        let baked = baked_uvs(&textures);
        material.uv_transform = match baked {
            Some(_) => Affine2::IDENTITY,
            None => first.coordinates.transform,
        };
        for texture in &textures {
            if let Some((image, channel)) = texture.slot.fields(material) {
                *image = Some(texture.image.clone());
                *channel = match baked {
                    Some([_, second]) if texture.coordinates == second => UvChannel::Uv1,
                    Some(_) => UvChannel::Uv0,
                    None => texture.coordinates.set.channel(),
                };
            }
        }
        self.materials.insert(id, textures);
        self.due.insert(id);
    }

    pub(super) fn of(&self, material: AssetId<StandardMaterial>) -> &[Texture] {
        self.materials.get(&material).map_or(&[], Vec::as_slice)
    }

    /// What a mesh's two sets of coordinates must be made from, if they will not do as they are.
    pub fn baked_uvs(&self, material: AssetId<StandardMaterial>) -> Option<[Coordinates; 2]> {
        baked_uvs(self.of(material))
    }

    /// Whether any of a material's textures is in this slot.
    pub fn has(&self, material: AssetId<StandardMaterial>, slot: TextureSlot) -> bool {
        self.of(material).iter().any(|it| it.slot == slot)
    }
}

/// Bevy's material has one transform for all its textures, so two different ones go into the mesh.
fn baked_uvs(textures: &[Texture]) -> Option<[Coordinates; 2]> {
    let mut all = textures.iter().map(|texture| texture.coordinates);
    let first = all.next()?;
    let second = all.find(|other| other.transform != first.transform)?;
    // NaN differs even from itself.
    (first.transform.is_finite() && second.transform.is_finite()).then_some([first, second])
}

pub(super) fn update(
    mut textures: ResMut<MaterialTextures>,
    mut material_events: If<MessageReader<AssetEvent<StandardMaterial>>>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    mut materials: If<ResMut<Assets<StandardMaterial>>>,
    mut images: ResMut<Assets<Image>>,
) {
    let MaterialTextures {
        materials: known,
        due,
        copies,
        default_sampler,
    } = &mut *textures;
    for event in material_events.read() {
        if let AssetEvent::Removed { id } = event {
            known.remove(id);
        }
    }
    let changed = image_events.read().filter_map(|event| match *event {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => copies.remove(&id).map(|_| id),
        _ => None,
    });
    let changed: HashSet<_> = changed.collect();
    if !changed.is_empty() {
        let is_changed = |texture: &Texture| changed.contains(&texture.image.id());
        let users = known.iter().filter(|(_, all)| all.iter().any(is_changed));
        due.extend(users.map(|(id, _)| *id));
    }

    due.retain(|id| {
        // An image that code has made may be drawn into, so it is used as it is.
        let all = known.get(id).into_iter().flatten();
        let from_files = all.filter(|texture| texture.image.path().is_some());
        if !from_files.clone().all(|it| images.contains(&it.image)) {
            return true;
        }
        let Some(mut material) = materials.get_mut(*id) else {
            return false;
        };
        for texture in from_files {
            let copies = copies.entry(texture.image.id()).or_default();
            let copy = texture.copy(&mut images, copies, default_sampler);
            if let Some((image, _)) = texture.slot.fields(&mut material) {
                *image = Some(copy.unwrap_or_else(|| texture.image.clone()));
            }
        }
        false
    });
}

impl Texture {
    /// A copy of the image that is as this texture wants it, unless the image is so already.
    fn copy(
        &self,
        images: &mut Assets<Image>,
        copies: &mut Shared<Image>,
        default_sampler: &ImageSamplerDescriptor,
    ) -> Option<Handle<Image>> {
        let image = images.get(&self.image).filter(|it| it.data.is_some())?;
        let (present, filter) = match &image.sampler {
            ImageSampler::Default => (default_sampler, self.filter.or(self.default_filter)),
            ImageSampler::Descriptor(own) => (own, self.filter),
        };
        let mut sampler = present.clone();
        [sampler.address_mode_u, sampler.address_mode_v] = self.wrap;
        if let Some(filter) = filter.filter(|filter| *filter != present.mag_filter) {
            sampler.set_filter(filter).anisotropy_clamp = 1;
        }
        let format = match self.slot.is_color() {
            true => image.texture_descriptor.format.add_srgb_suffix(),
            false => image.texture_descriptor.format.remove_srgb_suffix(),
        };
        let rescale = (self.strength != 1.0 && format == TextureFormat::Rgba8Unorm)
            .then_some((self.slot, self.strength));
        if sampler == *present && format == image.texture_descriptor.format && rescale.is_none() {
            return None;
        }
        let key = (&sampler, format, rescale);
        copies.derived(images, &key, |images| {
            let mut copy = images.get(&self.image)?.clone();
            copy.sampler = ImageSampler::Descriptor(sampler.clone());
            copy.texture_descriptor.format = format;
            copy.asset_usage = RenderAssetUsages::RENDER_WORLD;
            if let Some(((slot, strength), pixels)) = rescale.zip(copy.data.as_mut()) {
                apply_strength(pixels, slot, strength);
            }
            Some(copy)
        })
    }
}

/// Bevy's material has no scale for normals and no strength for occlusion, so they go into the pixels.
fn apply_strength(rgba: &mut [u8], slot: TextureSlot, strength: f32) {
    // Each channel is drawn towards the value that has no effect.
    let (neutral, factors) = match slot {
        TextureSlot::Occlusion => (255.0, [strength, 1.0, 1.0]),
        // A normal is only a direction, so a shorter z is as good as a longer x and y, and it fits.
        _ => {
            let shrink = strength.abs().max(1.0);
            (127.5, [strength, strength, 1.0].map(|it| it / shrink))
        }
    };
    let tables: [[u8; 256]; 3] = factors.map(|factor| {
        std::array::from_fn(|value| (neutral + (value as f32 - neutral) * factor).round() as u8)
    });
    for pixel in rgba.chunks_exact_mut(4) {
        for (value, table) in pixel.iter_mut().zip(&tables) {
            *value = table[usize::from(*value)];
        }
    }
}
