//! Making the cube maps of a sky.
//!
//! Bevy draws only cube maps, and filters one for lighting anew in every frame. These are made once, on
//! the CPU, from the pictures that people have.

use std::f32::consts::{PI, TAU};

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{
        Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
    },
};
use dunlin_data::Diagnostic;

pub(super) struct Maps<T> {
    /// What is drawn.
    pub sky: T,
    /// The light that falls on a matt surface, by the way that it faces.
    pub diffuse: T,
    /// What a shiny surface reflects. Each smaller level is for a rougher one.
    pub specular: T,
}

impl<T> Maps<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Maps<U> {
        Maps {
            sky: change(self.sky),
            diffuse: change(self.diffuse),
            specular: change(self.specular),
        }
    }
}

/// The colours are those overhead, at the horizon and below it.
pub(super) fn from_colors(colors: [Color; 3]) -> Maps<Image> {
    let [top, horizon, ground] = colors.map(|color| color.to_linear().to_vec3());
    maps(Cube::new(64, |texel| match texel.direction().y {
        up if up >= 0.0 => top.lerp(horizon, (1.0 - up).powi(4)),
        down => ground.lerp(horizon, (1.0 + down).powi(24)),
    }))
}

pub(super) fn from_image(image: Image) -> Result<Maps<Image>, Diagnostic> {
    const LARGEST: u32 = 1024;
    if !crate::assets::has_colors(&image) {
        let message = "the image cannot be a sky: it holds whole numbers, not colours";
        return Err(Diagnostic::error("bad_asset", message));
    }
    if image
        .texture_view_descriptor
        .as_ref()
        .is_some_and(|view| view.dimension == Some(TextureViewDimension::Cube))
    {
        return Ok(Maps {
            sky: image.clone(),
            diffuse: image.clone(),
            specular: image,
        });
    }
    image.get_color_at(0, 0).map_err(|error| {
        Diagnostic::error("bad_asset", format!("the image cannot be a sky: {error}"))
    })?;
    let (width, height) = (image.width(), image.height());
    let pixel = |at: Vec2| {
        let at = at.as_uvec2().min(image.size() - 1);
        image
            .get_color_at(at.x, at.y)
            .map_or(Vec3::ZERO, |color| color.to_linear().to_vec3())
    };
    let strip = |side: u32, along: Vec2| {
        Cube::new(side.min(LARGEST), |texel| {
            pixel((texel.uv + along * texel.face as f32) * side as f32)
        })
    };
    Ok(maps(if width == height * 6 {
        strip(height, Vec2::X)
    } else if height == width * 6 {
        strip(width, Vec2::Y)
    } else {
        Cube::new((width / 4).clamp(1, LARGEST), |texel| {
            // Bevy flips z as it samples a cube, so the middle of the picture is ahead of an unturned camera.
            let direction = texel.direction();
            pixel(
                Vec2::new(
                    0.5 + direction.x.atan2(direction.z) / TAU,
                    direction.y.acos() / PI,
                ) * image.size_f32(),
            )
        })
    }))
}

fn maps(sky: Cube) -> Maps<Image> {
    const SHARPEST: u32 = 64;
    let mut levels = vec![sky.resized(SHARPEST)];
    while let Some(last) = levels.last().filter(|last| last.side > 1) {
        levels.push(last.resized(last.side / 2));
    }
    let lights: Vec<(Vec3, f32, Vec3)> = {
        let coarse = sky.resized(6);
        Texel::all(coarse.side)
            .zip(coarse.colors)
            .map(|(texel, color)| (texel.direction(), texel.weight(), color))
            .collect()
    };
    let diffuse = Cube::new(8, |texel| {
        let normal = texel.direction();
        let weighted = lights.iter().map(|(direction, weight, color)| {
            color.extend(1.0) * weight * normal.dot(*direction).max(0.0)
        });
        let sum: Vec4 = weighted.sum();
        sum.truncate() / sum.w
    });
    Maps {
        sky: image(&[sky]),
        diffuse: image(&[diffuse]),
        specular: image(&levels),
    }
}

/// Six square faces in the order +x, -x, +y, -y, +z, -z, each row by row.
struct Cube {
    side: u32,
    colors: Vec<Vec3>,
}

#[derive(Clone, Copy)]
struct Texel {
    face: u32,
    /// Its centre on that face, from 0 to 1.
    uv: Vec2,
}

impl Texel {
    fn all(side: u32) -> impl Iterator<Item = Self> {
        (0..6 * side * side).map(move |at| Self {
            face: at / (side * side),
            uv: (UVec2::new(at % side, at / side % side).as_vec2() + 0.5) / side as f32,
        })
    }

    fn on_cube(self) -> Vec3 {
        let [u, v] = (self.uv * 2.0 - 1.0).to_array();
        Vec3::from(match self.face {
            0 => [1.0, -v, -u],
            1 => [-1.0, -v, u],
            2 => [u, 1.0, v],
            3 => [u, -1.0, -v],
            4 => [u, -v, 1.0],
            _ => [-u, -v, -1.0],
        })
    }

    fn direction(self) -> Vec3 {
        self.on_cube().normalize()
    }

    /// How much of the sky it covers, beside one in the middle of a face.
    fn weight(self) -> f32 {
        self.on_cube().length_recip().powi(3)
    }
}

impl Cube {
    fn new(side: u32, color: impl Fn(Texel) -> Vec3) -> Self {
        Self {
            side,
            colors: Texel::all(side).map(color).collect(),
        }
    }

    /// Each new texel is the mean of those that it covers.
    fn resized(&self, side: u32) -> Self {
        let span = self.side.div_ceil(side);
        Self::new(side, |texel| {
            let corner = (texel.uv * self.side as f32 - span as f32 / 2.0 + 0.5)
                .as_uvec2()
                .min(UVec2::splat(self.side - span));
            let rows = (0..span).map(|row| {
                ((texel.face * self.side + corner.y + row) * self.side + corner.x) as usize
            });
            let covered = rows.flat_map(|start| {
                self.colors
                    .get(start..start + span as usize)
                    .unwrap_or_default()
            });
            covered.sum::<Vec3>() / (span * span) as f32
        })
    }
}

/// A cube map with these levels, the largest first.
fn image(levels: &[Cube]) -> Image {
    let side = levels.first().map_or(1, |level| level.side);
    let size = Extent3d {
        width: side,
        height: side,
        depth_or_array_layers: 6,
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgb9e5Ufloat,
        RenderAssetUsages::all(),
    );
    let faces = (0..6).flat_map(|face| {
        levels
            .iter()
            .filter_map(move |level| level.colors.chunks(level.colors.len() / 6).nth(face))
    });
    image.data = Some(
        faces
            .flatten()
            .flat_map(|color| shared_exponent(*color).to_le_bytes())
            .collect(),
    );
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..default()
    });
    image.sampler = ImageSampler::linear();
    image
}

/// Packs a colour as three 9-bit mantissas and one 5-bit exponent.
fn shared_exponent(color: Vec3) -> u32 {
    const BRIGHTEST: f32 = 65_408.0;
    let color = color.max(Vec3::ZERO).min(Vec3::splat(BRIGHTEST));
    let exponent = (color.max_element().log2().floor() + 16.0).clamp(0.0, 31.0);
    let [red, green, blue] = (color / (exponent - 24.0).exp2())
        .round()
        .as_uvec3()
        .min(UVec3::splat(511))
        .to_array();
    red | green << 9 | blue << 18 | (exponent as u32) << 27
}
