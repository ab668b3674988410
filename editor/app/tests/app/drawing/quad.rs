//! Small glTF models, and a scene that shows them in cells.

use image::RgbImage;
use serde_json::{Value as Json, json};

use super::{BLUE, GREEN, PLAIN_CAMERA, RED, played};
use crate::support::Project;

pub const WHITE: [u8; 3] = [255; 3];

/// The files that a quad's material can name, each by its place here.
const IMAGES: [&str; 4] = ["quarters.png", "grey.png", "slope.png", "unused.png"];

/// Writes the side files of [`quad`].
pub fn write_side_files(project: &Project) {
    // In the order of a triangle strip. The normals lean outwards, so that the quad is lit as a dome is.
    let corners = [[-1.0_f32, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0]];
    let positions = corners.map(|[x, y]| [x * 0.5, y * 0.5, 0.0]);
    let normals = corners.map(|[x, y]| [x * 0.5, y * 0.5, 0.5_f32.sqrt()]);
    let twice = corners.map(|[x, y]| [x + 1.0, 1.0 - y]);
    let once = twice.map(|uv| uv.map(|axis| axis / 2.0));
    let floats = [
        positions.concat(),
        normals.concat(),
        twice.concat(),
        once.concat(),
    ]
    .concat();
    let mut bytes: Vec<u8> = floats.into_iter().flat_map(f32::to_le_bytes).collect();
    bytes.extend([0, 1, 2, 2, 1, 3]);
    project.write("quad.bin", bytes);
    let quarters = |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize / 8][x as usize / 8].into();
    let quarters = RgbImage::from_fn(16, 16, quarters);
    quarters.save(project.asset("quarters.png")).unwrap();
    project.paint("grey.png", 2, [128; 3]);
    project.paint("slope.png", 2, [200, 128, 230]);
    project.paint("unused.png", 2, [0; 3]);
}

/// A square of side 1 that faces +Z. Its first texture coordinates run from 0 to 2, and its second to 1.
pub fn quad(material: Json) -> Json {
    let accessor = |offset: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind });
    let mut positions = accessor(0, "VEC3");
    positions["min"] = json!([-0.5, -0.5, 0]);
    positions["max"] = json!([0.5, 0.5, 0]);
    let indices = json!({ "bufferView": 0, "byteOffset": 160, "componentType": 5121, "count": 6, "type": "SCALAR" });
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TEXCOORD_1": 3 });
    let extensions = material["extensions"].as_object();
    json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": Vec::from_iter(extensions.into_iter().flat_map(|all| all.keys())),
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 4, "material": 0 }] }],
        "materials": [material],
        "images": IMAGES.map(|file| json!({ "uri": file })),
        "textures": [{ "source": 0 }, { "source": 1 }, { "source": 2 }, { "source": 3 }],
        "accessors": [positions, accessor(48, "VEC3"), accessor(96, "VEC2"), accessor(128, "VEC2"), indices],
        "bufferViews": [{ "buffer": 0, "byteLength": 166 }],
        "buffers": [{ "uri": "quad.bin", "byteLength": 166 }],
    })
}

/// Draws rows of entities from the front, one in each cell, in a light from the camera. Each is given as
/// its components, and may have a parent of that scale.
pub fn gallery(project: &Project, rows: &[Vec<(String, &str)>]) -> RgbImage {
    let (width, height) = (rows[0].len() as f32, rows.len() as f32);
    let mut entities = format!(
        r#""sun": (components: {{"DirectionalLight": (illuminance: 1500.0)}}),
        "eye": (components: {{"Camera3d": (), {PLAIN_CAMERA},
            "Projection": Orthographic((scaling_mode: FixedVertical(viewport_height: {height:?}))),
            "Transform": (translation: ({:?}, {:?}, 10.0))}}),"#,
        (width - 1.0) / 2.0,
        (1.0 - height) / 2.0,
    );
    for (y, row) in rows.iter().enumerate() {
        for (x, (components, parent_scale)) in row.iter().enumerate() {
            entities += &format!(
                r#""cell{x}-{y}": (components: {{"Transform": (translation: ({x}.0, -{y}.0, 0.0), scale: {parent_scale})}}),
                "thing{x}-{y}": (parent: "cell{x}-{y}", components: {{{components}}}),"#
            );
        }
    }
    played(project, &entities)
}
