//! What Bevy 0.19's loader leaves out of a glTF file's own materials.
//!
//! It reads the texture transform of the colour texture alone, no normal scale or occlusion strength, and
//! takes transmission and thickness textures for colours. Its index of refraction does not change reflections.

use bevy::{
    asset::AssetPath,
    gltf::gltf::Document,
    image::{ImageAddressMode, ImageFilterMode},
    prelude::*,
};
use serde_json::Value as Json;

use super::{Materials, TextureMapping, TextureSlot, UvSet, reflectance, textures::Texture};

/// Where each texture is in a material's JSON.
#[rustfmt::skip]
const SLOTS: [(TextureSlot, &str); 13] = [
    (TextureSlot::BaseColor, "/pbrMetallicRoughness/baseColorTexture"),
    (TextureSlot::MetallicRoughness, "/pbrMetallicRoughness/metallicRoughnessTexture"),
    (TextureSlot::Normal, "/normalTexture"),
    (TextureSlot::Occlusion, "/occlusionTexture"),
    (TextureSlot::Emissive, "/emissiveTexture"),
    (TextureSlot::Specular, "/extensions/KHR_materials_specular/specularTexture"),
    (TextureSlot::SpecularColor, "/extensions/KHR_materials_specular/specularColorTexture"),
    (TextureSlot::Clearcoat, "/extensions/KHR_materials_clearcoat/clearcoatTexture"),
    (TextureSlot::ClearcoatRoughness, "/extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture"),
    (TextureSlot::ClearcoatNormal, "/extensions/KHR_materials_clearcoat/clearcoatNormalTexture"),
    (TextureSlot::Transmission, "/extensions/KHR_materials_transmission/transmissionTexture"),
    (TextureSlot::Thickness, "/extensions/KHR_materials_volume/thicknessTexture"),
    (TextureSlot::Anisotropy, "/extensions/KHR_materials_anisotropy/anisotropyTexture"),
];

impl Materials<'_> {
    /// Completes the materials of a file that has just loaded.
    pub fn complete(
        &mut self,
        document: &Document,
        file: &AssetPath<'static>,
        server: &AssetServer,
    ) {
        let Some(assets) = &mut self.assets else {
            return;
        };
        for (index, material) in document.as_json().materials.iter().enumerate() {
            let json = serde_json::to_value(material).unwrap_or_default();
            for is_scale_inverted in [false, true] {
                let label = GltfAssetLabel::Material {
                    index,
                    is_scale_inverted,
                };
                let path = file.clone().with_label(format!("{label}/std"));
                let Some(handle) = server.get_handle::<StandardMaterial>(path) else {
                    continue;
                };
                let Some(mut material) = assets.get_mut(&handle) else {
                    continue;
                };
                let textures = SLOTS.iter().filter_map(|(slot, pointer)| {
                    let image = slot.fields(&mut material)?.0.clone()?;
                    texture(document, *slot, image, json.pointer(pointer)?)
                });
                let textures: Vec<_> = textures.collect();
                let strength = json.pointer("/extensions/KHR_materials_specular/specularFactor");
                let strength = strength.and_then(number).unwrap_or(1.0);
                material.reflectance = reflectance(strength, material.ior, &textures);
                self.textures.set(handle.id(), &mut material, textures);
            }
        }
    }
}

fn texture(
    document: &Document,
    slot: TextureSlot,
    image: Handle<Image>,
    info: &Json,
) -> Option<Texture> {
    const NEAREST: u32 = 9728;
    const CLAMP_TO_EDGE: u32 = 33071;
    const MIRRORED_REPEAT: u32 = 33648;
    let index = usize::try_from(info["index"].as_u64()?).ok()?;
    let sampler = document.textures().nth(index)?.sampler();
    let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode.as_gl_enum() {
        CLAMP_TO_EDGE => ImageAddressMode::ClampToEdge,
        MIRRORED_REPEAT => ImageAddressMode::MirrorRepeat,
        _ => ImageAddressMode::Repeat,
    });
    let default_filter = sampler.mag_filter().map(|mode| match mode.as_gl_enum() {
        NEAREST => ImageFilterMode::Nearest,
        _ => ImageFilterMode::Linear,
    });
    let transform = &info["extensions"]["KHR_texture_transform"];
    let pair = |json: &Json| Some(Vec2::new(number(&json[0])?, number(&json[1])?));
    let mapping = TextureMapping {
        uv_set: match transform["texCoord"].as_u64().or(info["texCoord"].as_u64()) {
            Some(1) => UvSet::Second,
            _ => UvSet::First,
        },
        scale: pair(&transform["scale"]).unwrap_or(Vec2::ONE),
        rotation: number(&transform["rotation"]).unwrap_or_default(),
        offset: pair(&transform["offset"]).unwrap_or_default(),
        ..default()
    };
    let strength = match slot {
        TextureSlot::Normal | TextureSlot::ClearcoatNormal => number(&info["scale"]),
        TextureSlot::Occlusion => number(&info["strength"]),
        _ => None,
    };
    Some(Texture {
        slot,
        image,
        coordinates: mapping.coordinates(),
        wrap,
        filter: None,
        default_filter,
        strength: strength.unwrap_or(1.0),
    })
}

fn number(json: &Json) -> Option<f32> {
    json.as_f64().map(|number| number as f32)
}
