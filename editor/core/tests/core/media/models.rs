use base64::{Engine, prelude::BASE64_STANDARD};
use image::{ColorType, ImageBuffer, ImageFormat, Luma};
use serde_json::{Value as Json, json};

use super::{
    accepted, assert_refused,
    images::{encoded, halves},
    load, using,
};

const MODEL: &str = r#""Model": (path: FILE)"#;

fn data(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Three positions, and then three indices.
fn buffer(last_index: u8) -> Vec<u8> {
    [&[0; 36][..], &[0, 1, last_index, 0]].concat()
}

/// A triangle with two clips and a material, with some keys replaced.
pub fn triangle(changes: Json) -> Vec<u8> {
    let mut model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "materials": [{ "name": "Fur" }],
        "animations": [{ "name": "Walk", "channels": [], "samplers": [] }, { "name": "Run", "channels": [], "samplers": [] }],
        "accessors": [
            { "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126, "min": [0, 0, 0], "max": [0, 0, 0] },
            { "bufferView": 0, "byteOffset": 36, "count": 3, "type": "SCALAR", "componentType": 5121 },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 40 }],
        "buffers": [{ "uri": data("application/octet-stream", &buffer(2)), "byteLength": 40 }],
    });
    (model.as_object_mut().unwrap()).extend(changes.as_object().unwrap().clone());
    model.to_string().into_bytes()
}

/// The first texture of a model, as Bevy reads it.
fn texture(model: &[u8]) -> image::DynamicImage {
    let model = gltf::Gltf::from_slice(model).unwrap();
    let gltf::image::Source::Uri { uri, .. } = model.textures().next().unwrap().source().source()
    else {
        panic!("the texture is as it was");
    };
    let png = BASE64_STANDARD.decode(uri.strip_prefix("data:image/png;base64,").unwrap());
    image::load_from_memory_with_format(&png.unwrap(), ImageFormat::Png).unwrap()
}

fn grey() -> Vec<u8> {
    encoded(
        ImageBuffer::from_pixel(2, 2, Luma([100_u16 * 257])),
        ImageFormat::Png,
    )
}

#[test]
fn the_images_inside_a_model_are_converted() {
    let plain = triangle(json!({}));
    assert_eq!(accepted(MODEL, "a.gltf", &plain), plain);
    let with = |uri: String| {
        triangle(json!({ "images": [{ "uri": uri }], "textures": [{ "source": 0 }] }))
    };
    let narrow = texture(&accepted(
        MODEL,
        "a.gltf",
        &with(data("image/png", &grey())),
    ));
    assert_eq!(
        (narrow.color(), narrow.as_bytes()[0]),
        (ColorType::Rgb8, 100)
    );
    let png = encoded(halves(), ImageFormat::Png);
    let misnamed = accepted(MODEL, "a.gltf", &with(data("image/jpeg", &png)));
    assert_eq!(texture(&misnamed).to_rgb8(), halves());
    assert_refused(
        MODEL,
        "a.gltf",
        &with(data("image/png", &png[..60])),
        "a texture in it",
    );

    let webp = triangle(json!({
        "extensionsUsed": ["EXT_texture_webp"],
        "extensionsRequired": ["EXT_texture_webp"],
        "images": [{ "uri": data("image/webp", &encoded(halves(), ImageFormat::WebP)) }],
        "textures": [{ "extensions": { "EXT_texture_webp": { "source": 0 } } }],
    }));
    assert_eq!(
        texture(&accepted(MODEL, "a.gltf", &webp)).to_rgb8(),
        halves()
    );
}

#[test]
fn an_image_in_a_binary_chunk_or_a_side_buffer_is_converted() {
    let bin = [buffer(2), grey()].concat();
    let model = |buffer: Json| {
        triangle(json!({
            "buffers": [buffer],
            "bufferViews": [{ "buffer": 0, "byteLength": 40 }, { "buffer": 0, "byteOffset": 40, "byteLength": bin.len() - 40 }],
            "images": [{ "bufferView": 1, "mimeType": "image/png" }],
            "textures": [{ "source": 0 }],
        }))
    };
    let glb = gltf::Glb {
        header: gltf::binary::Header {
            magic: *b"glTF",
            version: 2,
            length: 0,
        },
        json: model(json!({ "byteLength": bin.len() })).into(),
        bin: Some(bin.clone().into()),
    };
    assert_eq!(
        texture(&accepted(MODEL, "a.glb", &glb.to_vec().unwrap())).as_bytes()[0],
        100
    );

    let project = using(
        MODEL,
        "a.gltf",
        &model(json!({ "uri": "a.bin", "byteLength": bin.len() })),
    );
    std::fs::write(project.file("a.bin"), &bin).unwrap();
    assert_eq!(
        texture(&load(&project, "a.gltf").unwrap()).as_bytes()[0],
        100
    );
    std::fs::write(project.file("a.bin"), &bin[..50]).unwrap();
    assert!(load(&project, "a.gltf").is_err());
}

#[test]
fn a_model_that_would_stop_bevys_loader_is_refused() {
    let chain: Vec<_> = (1..5000)
        .map(|next| json!({ "children": [next] }))
        .chain([json!({})])
        .collect();
    let buffers = |uri: String| json!({ "buffers": [{ "uri": uri, "byteLength": 40 }] });
    let binary = |bytes: &[u8]| buffers(data("application/octet-stream", bytes));
    let cases = [
        (
            json!({ "nodes": [{ "children": [1] }, { "children": [0] }] }),
            "cycle",
        ),
        (json!({ "nodes": chain }), "levels deep"),
        (
            json!({ "bufferViews": [{ "buffer": 0, "byteLength": 20 }] }),
            "an accessor reaches",
        ),
        (binary(&buffer(3)), "a vertex that it does not have"),
        (binary(&[0; 9]), "has 9 bytes"),
        (
            buffers("data:application/octet-stream;base64,*".into()),
            "cannot be read",
        ),
    ];
    for (changes, words) in cases {
        assert_refused(MODEL, "a.gltf", &triangle(changes), words);
    }
}
