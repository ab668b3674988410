//! The images inside a glTF file. They are used as they are stored, since glTF says that a colour
//! profile does not count, but Bevy takes only 8-bit PNG and JPEG under their true media types.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use dunlin_data::pack::converted::{Refusal, TextureKind};
use gltf::{Document, Glb, json::Root};
use image::{ColorType, ImageFormat};
use serde_json::{Value as Json, json};

use super::{
    Decoding, damaged, ktx,
    model_data::{data_uri, lacking},
    picture::{self, Picture},
};

const WEBP: &str = "EXT_texture_webp";

/// The model with its WebP images as ordinary ones, which are then converted, if it has any.
pub(super) fn without_webp_extension(root: &Root, bytes: &[u8]) -> Decoding<Option<Vec<u8>>> {
    let mut named = root.extensions_used.iter().chain(&root.extensions_required);
    let rewrite = || {
        rewritten(bytes, |json| {
            let textures = json.get_mut("textures").and_then(Json::as_array_mut);
            let textures = textures.into_iter().flatten();
            for texture in textures.filter(|it| it.get("source").is_none()) {
                texture["source"] = texture["extensions"][WEBP]["source"].clone();
            }
            for list in ["extensionsUsed", "extensionsRequired"] {
                let names = json.get_mut(list).and_then(Json::as_array_mut);
                names
                    .into_iter()
                    .for_each(|names| names.retain(|name| name != WEBP));
            }
        })
    };
    named.any(|name| name == WEBP).then(rewrite).transpose()
}

/// The model with each image that Bevy cannot take as a PNG, if it has any.
pub(super) fn converted(
    document: &Document,
    buffers: &[Cow<'_, [u8]>],
    bytes: &[u8],
) -> Decoding<Option<Vec<u8>>> {
    let mut replaced = Vec::new();
    for (index, image) in document.as_json().images.iter().enumerate() {
        let stated = image.mime_type.as_ref().map(|it| it.0.clone());
        let view = image
            .buffer_view
            .and_then(|view| document.views().nth(view.value()));
        let (kind, content) = match (view.zip(stated.clone()), &image.uri) {
            (Some((view, kind)), _) => {
                let content = &buffers[view.buffer().index()][view.offset()..][..view.length()];
                (kind, Cow::Borrowed(content))
            }
            (None, Some(uri)) => match data_uri(uri).transpose()? {
                Some((kind, content)) => (stated.unwrap_or(kind), Cow::Owned(content)),
                None => continue,
            },
            (None, None) => return Err(damaged("an image in it has no source")),
        };
        // Bevy loads only the images of textures, and not those that only an extension names.
        let textures = &document.as_json().textures;
        if textures.iter().any(|it| it.source.value() == index) {
            let png = convert(&kind, &content, is_only_normals(document, index));
            replaced.extend(png.map_err(of_texture)?.map(|png| (index, png)));
        }
    }
    let rewrite = || {
        rewritten(bytes, |json| {
            for (index, png) in &replaced {
                let uri = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
                json["images"][index] = json!({ "uri": uri });
            }
        })
    };
    (!replaced.is_empty()).then(rewrite).transpose()
}

/// Whether an image is a normal map and no colour, so that its 16 bits are of use.
fn is_only_normals(document: &Document, image: usize) -> bool {
    let root = document.as_json();
    let shows = |texture| {
        root.get(texture)
            .is_some_and(|it: &gltf::json::Texture| it.source.value() == image)
    };
    let materials = || root.materials.iter();
    let mut colors = materials()
        .flat_map(|it| {
            [
                &it.pbr_metallic_roughness.base_color_texture,
                &it.emissive_texture,
            ]
        })
        .flatten();
    materials().any(|it| it.normal_texture.as_ref().is_some_and(|it| shows(it.index)))
        && !colors.any(|it| shows(it.index))
}

fn convert(kind: &str, content: &[u8], is_normals: bool) -> Decoding<Option<Vec<u8>>> {
    if kind == "image/ktx2" && content.starts_with(ktx::MAGIC) {
        let decoded = ktx::decode(content)?;
        let is_flat = matches!(decoded.texture, TextureKind::Flat | TextureKind::Compressed);
        let is_high = ktx2::Reader::new(content).is_ok_and(|it| it.header().pixel_height > 1);
        return match is_flat && is_high && decoded.converted.is_none() {
            true => Ok(None),
            false => Err(lacking(
                "a KTX2 texture of this kind",
                "export it with PNG textures",
            )),
        };
    }
    let Picture { format, stored, .. } =
        Picture::read(if kind.contains("tga") { "tga" } else { "" }, content)?;
    let keeps_depth = is_normals && matches!(stored.color(), ColorType::Rgb16 | ColorType::Rgba16);
    if picture::is_deep(&stored) && !keeps_depth {
        return picture::png(&picture::eight_bits(&stored)).map(Some);
    }
    let is_usual = matches!(format, ImageFormat::Png | ImageFormat::Jpeg);
    let is_taken = is_usual && kind.eq_ignore_ascii_case(format.to_mime_type());
    (!is_taken).then(|| picture::png(&stored)).transpose()
}

fn of_texture(refusal: Refusal) -> Refusal {
    match refusal {
        Refusal::Damaged(cause) => damaged(format!("a texture in it cannot be read: {cause}")),
        Refusal::Unsupported(words) => Refusal::Unsupported(format!("has a texture that {words}")),
        other => other,
    }
}

/// A `.gltf` or `.glb` file with its JSON changed.
fn rewritten(bytes: &[u8], change: impl FnOnce(&mut Json)) -> Decoding<Vec<u8>> {
    let changed = |text: &[u8]| {
        let mut json = serde_json::from_slice(text).map_err(damaged)?;
        change(&mut json);
        Ok(json.to_string().into_bytes())
    };
    if !bytes.starts_with(b"glTF") {
        return changed(bytes);
    }
    let mut binary = Glb::from_slice(bytes).map_err(damaged)?;
    binary.json = changed(&binary.json)?.into();
    binary.to_vec().map_err(damaged)
}
