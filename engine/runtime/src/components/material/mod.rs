//! A physically based material.

mod gltf;
mod layers;
mod mapping;
mod textures;

use std::fmt::Debug;

use bevy::{
    asset::AssetEventSystems,
    ecs::system::SystemParam,
    image::{ImageAddressMode, ImageSamplerDescriptor},
    math::Affine2,
    prelude::*,
    render::render_resource::Face,
};
pub use layers::{Anisotropy, Clearcoat, Specular, Transmission};
pub(super) use mapping::Coordinates;
pub use mapping::{TextureFilter, TextureMapping, TextureSlot, TextureWrap, UvSet};
pub(super) use textures::MaterialTextures;
use textures::Texture;

use super::Shared;
use crate::attributes::{Dimension, FactoryKey, FoldedField, LinearImage, ValueRange};

/// How the surface of a 3D shape looks. On a model, it takes the place of the model's own materials.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.PbrMaterial").category("3D").display("PBR material"))]
pub struct PbrMaterial {
    /// Its colour, which the colour texture is multiplied by.
    pub base_color: Color,
    /// An image of its colours.
    pub base_color_texture: Option<Handle<Image>>,
    /// 0 for wood, stone and plastic; 1 for metal.
    #[reflect(@ValueRange::new(0, 1))]
    pub metallic: f32,
    /// 0 is as smooth as a mirror; 1 is matt.
    #[reflect(@ValueRange::new(0, 1))]
    pub roughness: f32,
    /// An image whose blue multiplies metallic and whose green multiplies roughness.
    #[reflect(@LinearImage)]
    pub metallic_roughness_texture: Option<Handle<Image>>,
    /// An image of the surface's fine bumps.
    #[reflect(@LinearImage)]
    pub normal_texture: Option<Handle<Image>>,
    /// How steep those bumps are: 0 is flat, and 1 is as the image has them.
    #[reflect(@Dimension::Scale)]
    pub normal_scale: f32,
    /// An image that is dark where ambient light does not reach.
    #[reflect(@LinearImage)]
    pub occlusion_texture: Option<Handle<Image>>,
    /// How much that image darkens it.
    #[reflect(@ValueRange::new(0, 1))]
    pub occlusion_strength: f32,
    /// The colour of the light that it gives off. It does not light other things.
    pub emissive: Color,
    /// What that light is multiplied by. Above 1, it glows in a camera that has bloom.
    #[reflect(@ValueRange::at_least(0), @Dimension::Scale)]
    pub emissive_strength: f32,
    /// An image that the light is multiplied by.
    pub emissive_texture: Option<Handle<Image>>,
    /// What the alpha of its colour does.
    pub alpha_mode: AlphaMode,
    /// Whether it is drawn from behind too.
    pub double_sided: bool,
    /// Whether it ignores lights, and shows its plain colour.
    pub unlit: bool,
    /// Its index of refraction, which sets how much it reflects and bends light: 1.33 for water, 1.5 for glass.
    #[reflect(@ValueRange::at_least(1))]
    pub ior: f32,
    /// How its textures lie on the mesh.
    #[reflect(@FoldedField)]
    pub mapping: TextureMapping,
    /// The textures that follow the second mapping instead.
    pub second_mapping_for: Vec<TextureSlot>,
    /// How those textures lie on the mesh.
    #[reflect(@FoldedField)]
    pub second_mapping: TextureMapping,
    /// Its reflections, where it is not metal.
    #[reflect(@FoldedField)]
    pub specular: Specular,
    /// A thin, clear layer over it, such as varnish.
    #[reflect(@FoldedField)]
    pub clearcoat: Clearcoat,
    /// Light that passes through it, as through glass.
    #[reflect(@FoldedField)]
    pub transmission: Transmission,
    /// Highlights that are stretched one way, as on brushed metal.
    #[reflect(@FoldedField)]
    pub anisotropy: Anisotropy,
}

impl Default for PbrMaterial {
    fn default() -> Self {
        Self {
            base_color: Color::srgb(0.8, 0.8, 0.8),
            base_color_texture: None,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Color::srgb(0.0, 0.0, 0.0),
            emissive_strength: 1.0,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            ior: 1.5,
            mapping: default(),
            second_mapping_for: Vec::new(),
            second_mapping: TextureMapping {
                uv_set: UvSet::Second,
                ..default()
            },
            specular: default(),
            clearcoat: default(),
            transmission: default(),
            anisotropy: default(),
        }
    }
}

impl PbrMaterial {
    /// Bevy's material, but for its textures.
    fn standard(&self, textures: &[Texture]) -> StandardMaterial {
        let distance = self.transmission.attenuation_distance;
        StandardMaterial {
            base_color: self.base_color,
            metallic: self.metallic,
            perceptual_roughness: self.roughness,
            emissive: self.emissive.to_linear() * self.emissive_strength,
            alpha_mode: self.alpha_mode,
            double_sided: self.double_sided,
            cull_mode: (!self.double_sided).then_some(Face::Back),
            unlit: self.unlit,
            ior: self.ior,
            reflectance: reflectance(self.specular.strength, self.ior, textures),
            specular_tint: self.specular.color,
            clearcoat: self.clearcoat.strength,
            clearcoat_perceptual_roughness: self.clearcoat.roughness,
            specular_transmission: self.transmission.strength,
            thickness: self.transmission.thickness,
            attenuation_color: self.transmission.attenuation_color,
            attenuation_distance: if distance > 0.0 {
                distance
            } else {
                f32::INFINITY
            },
            anisotropy_strength: self.anisotropy.strength,
            anisotropy_rotation: self.anisotropy.rotation,
            ..default()
        }
    }

    /// All that [`Self::standard`] reads. The parts that few materials use are left out if they are not
    /// used, since the text of this is made for every entity.
    fn key(&self) -> impl Debug {
        fn used<T: Default + PartialEq>(part: &T) -> Option<&T> {
            (*part != T::default()).then_some(part)
        }
        (
            (self.base_color, self.metallic, self.roughness, self.ior),
            (self.emissive, self.emissive_strength),
            (self.alpha_mode, self.double_sided, self.unlit),
            (used(&self.specular), used(&self.clearcoat)),
            (used(&self.transmission), used(&self.anisotropy)),
        )
    }

    /// `own_wrap` says how the mesh expects the texture of a slot to wrap.
    fn textures(&self, own_wrap: impl Fn(TextureSlot) -> [ImageAddressMode; 2]) -> Vec<Texture> {
        use TextureSlot as Slot;
        let images = [
            (Slot::BaseColor, &self.base_color_texture),
            (Slot::MetallicRoughness, &self.metallic_roughness_texture),
            (Slot::Normal, &self.normal_texture),
            (Slot::Occlusion, &self.occlusion_texture),
            (Slot::Emissive, &self.emissive_texture),
            (Slot::Specular, &self.specular.texture),
            (Slot::SpecularColor, &self.specular.color_texture),
            (Slot::Clearcoat, &self.clearcoat.texture),
            (Slot::ClearcoatRoughness, &self.clearcoat.roughness_texture),
            (Slot::ClearcoatNormal, &self.clearcoat.normal_texture),
            (Slot::Transmission, &self.transmission.texture),
            (Slot::Thickness, &self.transmission.thickness_texture),
            (Slot::Anisotropy, &self.anisotropy.texture),
        ];
        let texture = |(slot, image): (Slot, &Option<Handle<Image>>)| {
            let image = image.clone()?;
            let mapping = match self.second_mapping_for.contains(&slot) {
                true => &self.second_mapping,
                false => &self.mapping,
            };
            let coordinates = mapping.coordinates();
            let [u, v] = match coordinates.transform == Affine2::IDENTITY {
                true => own_wrap(slot),
                false => [ImageAddressMode::Repeat; 2],
            };
            Some(Texture {
                slot,
                image,
                coordinates,
                wrap: [
                    mapping.wrap_u.mode().unwrap_or(u),
                    mapping.wrap_v.mode().unwrap_or(v),
                ],
                filter: mapping.filter.mode(),
                default_filter: None,
                strength: match slot {
                    Slot::Normal => self.normal_scale,
                    Slot::Occlusion => self.occlusion_strength,
                    _ => 1.0,
                },
            })
        };
        images.into_iter().filter_map(texture).collect()
    }
}

/// Bevy's measure of reflections, in which 0.5 is what an index of refraction of 1.5 gives.
fn reflectance(strength: f32, ior: f32, textures: &[Texture]) -> f32 {
    // Bevy 0.19's shader halves the reflectance of a material that has this texture.
    let is_halved = cfg!(any(target_os = "linux", windows))
        && textures.iter().any(|it| it.slot == TextureSlot::Specular);
    let by_ior = 2.5 * ((ior - 1.0) / (ior.abs() + 1.0)).abs();
    strength * by_ior * if is_halved { 2.0 } else { 1.0 }
}

/// Where materials are given the copies of their images, in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Texturing;

pub(super) fn plugin(app: &mut App) {
    let images = app.get_added_plugins::<ImagePlugin>();
    let sampler = images.first().map(|it| it.default_sampler.clone());
    let sampler = sampler.unwrap_or_else(ImageSamplerDescriptor::linear);
    let update = textures::update.in_set(Texturing).before(AssetEventSystems);
    app.insert_resource(MaterialTextures::new(sampler))
        .init_resource::<SharedMaterials>()
        .add_systems(PostUpdate, update);
}

#[derive(Resource, Default)]
struct SharedMaterials(Shared<StandardMaterial>);

/// Makes Bevy's materials, one for all the meshes that look the same.
#[derive(SystemParam)]
pub(super) struct Materials<'w> {
    /// A game may leave out Bevy's 3D renderer.
    assets: Option<ResMut<'w, Assets<StandardMaterial>>>,
    textures: ResMut<'w, MaterialTextures>,
    shared: ResMut<'w, SharedMaterials>,
}

impl Materials<'_> {
    /// A shape's texture coordinates run from 0 to 1, where a texture that repeats would bleed at the edges.
    pub fn for_shape(&mut self, material: &PbrMaterial) -> Option<Handle<StandardMaterial>> {
        let textures = material.textures(|_| [ImageAddressMode::ClampToEdge; 2]);
        self.get(material, textures)
    }

    /// For the mesh of a model that came with the material `own`.
    pub fn in_place_of(
        &mut self,
        material: &PbrMaterial,
        own: &Handle<StandardMaterial>,
    ) -> Option<Handle<StandardMaterial>> {
        let own = self.textures.of(own.id());
        let textures = material.textures(|slot| {
            let like = own.iter().find(|it| it.slot == slot).or(own.first());
            like.map_or([ImageAddressMode::Repeat; 2], |it| it.wrap)
        });
        self.get(material, textures)
    }

    fn get(
        &mut self,
        material: &PbrMaterial,
        textures: Vec<Texture>,
    ) -> Option<Handle<StandardMaterial>> {
        let (assets, mut is_new) = (self.assets.as_mut()?, false);
        let key = (material.key(), &textures);
        let handle = self.shared.0.get(assets, &key, || {
            is_new = true;
            material.standard(&textures)
        });
        if is_new {
            let made = assets.get_mut_untracked(&handle)?;
            self.textures.set(handle.id(), made, textures);
        }
        Some(handle)
    }
}
