//! How a material's textures lie on a mesh.

use bevy::{
    image::{ImageAddressMode, ImageFilterMode},
    math::Affine2,
    mesh::UvChannel,
    prelude::*,
};

use crate::attributes::Dimension;

/// How textures lie on a mesh. The coordinates are scaled, then turned, then moved, as in glTF.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
pub struct TextureMapping {
    /// Which of the mesh's texture coordinates to use.
    pub uv_set: UvSet,
    /// What the coordinates are multiplied by: at 4, a texture repeats four times as often.
    #[reflect(@Dimension::Scale)]
    pub scale: Vec2,
    /// How far the coordinates are turned, anticlockwise.
    #[reflect(@Dimension::Angle)]
    pub rotation: f32,
    /// What is added to the coordinates, in widths and heights of the texture.
    pub offset: Vec2,
    /// What lies past a texture's left and right edges.
    pub wrap_u: TextureWrap,
    /// What lies past its top and bottom edges.
    pub wrap_v: TextureWrap,
    /// Whether a texture's pixels are blended.
    pub filter: TextureFilter,
}

impl Default for TextureMapping {
    fn default() -> Self {
        Self {
            uv_set: UvSet::First,
            scale: Vec2::ONE,
            rotation: 0.0,
            offset: Vec2::ZERO,
            wrap_u: TextureWrap::Auto,
            wrap_v: TextureWrap::Auto,
            filter: TextureFilter::Auto,
        }
    }
}

impl TextureMapping {
    pub(super) fn coordinates(&self) -> Coordinates {
        Coordinates {
            set: self.uv_set,
            transform: Affine2::from_scale_angle_translation(
                self.scale,
                -self.rotation,
                self.offset,
            ),
        }
    }
}

/// One of a mesh's sets of texture coordinates, and what is done to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Coordinates {
    pub set: UvSet,
    pub transform: Affine2,
}

/// One of a mesh's sets of texture coordinates.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum UvSet {
    /// `TEXCOORD_0` in glTF.
    #[default]
    First,
    /// `TEXCOORD_1` in glTF, or the first on a mesh that has only one.
    Second,
}

impl UvSet {
    pub(super) fn channel(self) -> UvChannel {
        match self {
            Self::First => UvChannel::Uv0,
            Self::Second => UvChannel::Uv1,
        }
    }
}

/// What lies past the edge of a texture.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum TextureWrap {
    /// A texture that is scaled, turned or moved repeats. Any other does as the model's own texture does.
    #[default]
    Auto,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored each time.
    Mirror,
    /// The colour of its edge.
    Clamp,
}

impl TextureWrap {
    pub(super) fn mode(self) -> Option<ImageAddressMode> {
        match self {
            Self::Auto => None,
            Self::Repeat => Some(ImageAddressMode::Repeat),
            Self::Mirror => Some(ImageAddressMode::MirrorRepeat),
            Self::Clamp => Some(ImageAddressMode::ClampToEdge),
        }
    }
}

/// Whether a texture's pixels are blended.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum TextureFilter {
    /// As the project's settings say for the image.
    #[default]
    Auto,
    /// Blended, for a smooth look.
    Linear,
    /// Not blended, for pixel art.
    Nearest,
}

impl TextureFilter {
    pub(super) fn mode(self) -> Option<ImageFilterMode> {
        match self {
            Self::Auto => None,
            Self::Linear => Some(ImageFilterMode::Linear),
            Self::Nearest => Some(ImageFilterMode::Nearest),
        }
    }
}

/// One of a material's textures.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum TextureSlot {
    /// The colour texture.
    BaseColor,
    /// The metallic and roughness texture.
    MetallicRoughness,
    /// The normal texture.
    Normal,
    /// The occlusion texture.
    #[default]
    Occlusion,
    /// The emissive texture.
    Emissive,
    /// The texture of the reflections' strength.
    Specular,
    /// The texture of the reflections' colour.
    SpecularColor,
    /// The texture of the clearcoat's strength.
    Clearcoat,
    /// The texture of the clearcoat's roughness.
    ClearcoatRoughness,
    /// The clearcoat's normal texture.
    ClearcoatNormal,
    /// The texture of the transmission's strength.
    Transmission,
    /// The thickness texture.
    Thickness,
    /// The anisotropy texture.
    Anisotropy,
}

impl TextureSlot {
    /// Whether its image holds sRGB colours, and not numbers.
    pub(super) fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive | Self::SpecularColor)
    }

    /// Its fields in Bevy's material, which lacks some where a shader has only 16 samplers.
    pub(super) fn fields(
        self,
        material: &mut StandardMaterial,
    ) -> Option<(&mut Option<Handle<Image>>, &mut UvChannel)> {
        macro_rules! fields {
            ($texture:ident, $channel:ident) => {
                Some((&mut material.$texture, &mut material.$channel))
            };
        }
        // The same platforms as in Cargo.toml.
        macro_rules! if_supported {
            ($texture:ident, $channel:ident) => {
                cfg_select! {
                    any(target_os = "linux", windows) => fields!($texture, $channel),
                    _ => None,
                }
            };
        }
        match self {
            Self::BaseColor => fields!(base_color_texture, base_color_channel),
            Self::MetallicRoughness => {
                fields!(metallic_roughness_texture, metallic_roughness_channel)
            }
            Self::Normal => fields!(normal_map_texture, normal_map_channel),
            Self::Occlusion => fields!(occlusion_texture, occlusion_channel),
            Self::Emissive => fields!(emissive_texture, emissive_channel),
            Self::Anisotropy => fields!(anisotropy_texture, anisotropy_channel),
            Self::Specular => if_supported!(specular_texture, specular_channel),
            Self::SpecularColor => if_supported!(specular_tint_texture, specular_tint_channel),
            Self::Clearcoat => if_supported!(clearcoat_texture, clearcoat_channel),
            Self::ClearcoatRoughness => {
                if_supported!(clearcoat_roughness_texture, clearcoat_roughness_channel)
            }
            Self::ClearcoatNormal => {
                if_supported!(clearcoat_normal_texture, clearcoat_normal_channel)
            }
            Self::Transmission => {
                if_supported!(specular_transmission_texture, specular_transmission_channel)
            }
            Self::Thickness => if_supported!(thickness_texture, thickness_channel),
        }
    }
}
