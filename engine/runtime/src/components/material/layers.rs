//! The parts of a material that glTF has extensions for.

use bevy::prelude::*;

use crate::attributes::{Dimension, LinearImage, ValueRange};

/// The reflections of a surface that is not metal.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
pub struct Specular {
    /// 0 reflects nothing; 1 is as usual.
    #[reflect(@ValueRange::new(0, 1))]
    pub strength: f32,
    /// An image whose alpha multiplies the strength.
    #[reflect(@LinearImage)]
    pub texture: Option<Handle<Image>>,
    /// The colour of the reflections.
    pub color: Color,
    /// An image that the colour is multiplied by.
    pub color_texture: Option<Handle<Image>>,
}

impl Default for Specular {
    fn default() -> Self {
        Self {
            strength: 1.0,
            texture: None,
            color: Color::srgb(1.0, 1.0, 1.0),
            color_texture: None,
        }
    }
}

/// A thin, clear layer over the surface, such as varnish.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
pub struct Clearcoat {
    /// 0 is no layer; 1 is a full one.
    #[reflect(@ValueRange::new(0, 1))]
    pub strength: f32,
    /// An image whose red multiplies the strength.
    #[reflect(@LinearImage)]
    pub texture: Option<Handle<Image>>,
    /// 0 is as smooth as a mirror; 1 is matt.
    #[reflect(@ValueRange::new(0, 1))]
    pub roughness: f32,
    /// An image whose green multiplies the roughness.
    #[reflect(@LinearImage)]
    pub roughness_texture: Option<Handle<Image>>,
    /// An image of the layer's fine bumps.
    #[reflect(@LinearImage)]
    pub normal_texture: Option<Handle<Image>>,
}

/// Light that passes through the surface, as through glass.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
pub struct Transmission {
    /// 0 lets no light through; 1 lets all of it through.
    #[reflect(@ValueRange::new(0, 1))]
    pub strength: f32,
    /// An image whose red multiplies the strength.
    #[reflect(@LinearImage)]
    pub texture: Option<Handle<Image>>,
    /// How thick the body is. At 0 it is a thin wall, which does not bend light.
    #[reflect(@ValueRange::at_least(0), @Dimension::Length)]
    pub thickness: f32,
    /// An image whose green multiplies the thickness.
    #[reflect(@LinearImage)]
    pub thickness_texture: Option<Handle<Image>>,
    /// The colour that white light has after the attenuation distance.
    pub attenuation_color: Color,
    /// How far light goes before it has that colour. At 0 the body absorbs nothing.
    #[reflect(@ValueRange::at_least(0), @Dimension::Length)]
    pub attenuation_distance: f32,
}

impl Default for Transmission {
    fn default() -> Self {
        Self {
            strength: 0.0,
            texture: None,
            thickness: 0.0,
            thickness_texture: None,
            attenuation_color: Color::srgb(1.0, 1.0, 1.0),
            attenuation_distance: 0.0,
        }
    }
}

/// Highlights that are stretched one way, as on brushed metal.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
pub struct Anisotropy {
    /// 0 leaves highlights round; 1 stretches them the most.
    #[reflect(@ValueRange::new(0, 1))]
    pub strength: f32,
    /// The way that they are stretched, anticlockwise from the texture's u axis.
    #[reflect(@Dimension::Angle)]
    pub rotation: f32,
    /// An image whose red and green give the direction, and whose blue multiplies the strength.
    #[reflect(@LinearImage)]
    pub texture: Option<Handle<Image>>,
}
