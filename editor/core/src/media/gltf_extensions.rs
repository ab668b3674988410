//! The extensions and the texture mappings of a glTF file that the game would not draw.

use dunlin_data::{
    AssetPath, Diagnostic,
    wording::{quoted, shortened},
};
use gltf::json::{Root, extensions::ENABLED_EXTENSIONS};
use serde_json::Value as Json;

/// Extensions that are drawn, but which Bevy's parser refuses if a file insists on them.
const DRAWN_IF_OPTIONAL: [&str; 4] = [
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_specular",
    "KHR_materials_volume",
];

/// How the names begin of the extensions without which a model looks different.
const CHANGE_THE_LOOK: [&str; 10] = [
    "ADOBE_materials_",
    "EXT_lights_",
    "EXT_materials_",
    "EXT_mesh_gpu_instancing",
    "KHR_animation_pointer",
    "KHR_gaussian_splatting",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_visibility",
    "KHR_techniques_",
];

/// It offers other materials, and the model looks right in its default ones.
const VARIANTS: &str = "KHR_materials_variants";

/// Their textures need more samplers than Bevy has on any system but Linux and Windows.
const WITH_EXTRA_TEXTURES: [&str; 4] = [
    "KHR_materials_clearcoat",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_volume",
];

/// The error for the extensions without which the file cannot even be read.
pub(super) fn check_required(path: &AssetPath, root: &Root) -> Result<(), Diagnostic> {
    let required = root.extensions_required.iter();
    let lacking = required.filter(|name| !ENABLED_EXTENSIONS.contains(&name.as_str()));
    let names: Vec<_> = lacking.map(|name| shortened(name)).collect();
    if names.is_empty() {
        return Ok(());
    }
    let is_drawn = |name: &String| DRAWN_IF_OPTIONAL.contains(&name.as_str());
    let what = format!("needs the glTF extension {}", names.join(" and "));
    Err(match names.iter().all(is_drawn) {
        true => error(
            path,
            format!(
                "{what}, which Bevy takes only as an optional one; remove it from extensionsRequired"
            ),
        ),
        false => error(
            path,
            format!("{what}, which Bevy does not support; export the model without it"),
        ),
    })
}

/// What would be left out of the picture is an error, and any other extension that is not read a warning.
pub(super) fn check_optional(path: &AssetPath, root: &Root) -> Vec<Diagnostic> {
    let is_read =
        |name: &str| ENABLED_EXTENSIONS.contains(&name) || DRAWN_IF_OPTIONAL.contains(&name);
    let unread = root.extensions_used.iter().filter(|name| !is_read(name));
    let extensions = unread.map(|name| {
        let what = format!(
            "uses the glTF extension {}, which Bevy does not support",
            shortened(name)
        );
        if name != VARIANTS && CHANGE_THE_LOOK.iter().any(|start| name.starts_with(start)) {
            return error(path, format!("{what}; export the model without it"));
        }
        let message = format!("the model {path} {what}; it is drawn without it");
        Diagnostic::warning("unsupported_gltf", message)
    });
    let materials = root
        .materials
        .iter()
        .enumerate()
        .filter_map(|(at, material)| {
            let fault = texture_fault(&serde_json::to_value(material).ok()?)?;
            let name = material.name.as_deref().map_or(at.to_string(), quoted);
            Some(error(
                path,
                format!("cannot be drawn: its material {name} {fault}"),
            ))
        });
    extensions.chain(materials).collect()
}

fn error(path: &AssetPath, what: String) -> Diagnostic {
    Diagnostic::error("unsupported_gltf", format!("the model {path} {what}"))
}

/// Why the textures of a material cannot be drawn as it has them.
fn texture_fault(material: &Json) -> Option<String> {
    let extension = |name: &str| &material["extensions"][name];
    let has_textures = |name: &&&str| textures(extension(name)).next().is_some();
    if !cfg!(any(target_os = "linux", windows))
        && let Some(name) = WITH_EXTRA_TEXTURES.iter().find(has_textures)
    {
        return Some(format!(
            "has a texture of {name}, which Bevy draws only on Linux and Windows; export the model without it"
        ));
    }
    let holders = [
        material,
        &material["pbrMetallicRoughness"],
        extension("KHR_materials_anisotropy"),
    ];
    let holders = holders
        .into_iter()
        .chain(WITH_EXTRA_TEXTURES.map(extension));
    let mut mappings = Vec::new();
    for texture in holders.flat_map(textures) {
        let transform = &texture["extensions"]["KHR_texture_transform"];
        let set = transform["texCoord"]
            .as_u64()
            .or(texture["texCoord"].as_u64());
        if let Some(set @ 2..) = set {
            return Some(format!(
                "uses TEXCOORD_{set}, and Bevy has two sets of texture coordinates; use the first two"
            ));
        }
        let number = |pointer, default| {
            transform
                .pointer(pointer)
                .and_then(Json::as_f64)
                .unwrap_or(default)
        };
        let mapping = (
            set.unwrap_or(0),
            ["/offset/0", "/offset/1", "/rotation"].map(|pointer| number(pointer, 0.0)),
            ["/scale/0", "/scale/1"].map(|pointer| number(pointer, 1.0)),
        );
        if !mappings.contains(&mapping) {
            mappings.push(mapping);
        }
        if mappings.len() > 2 {
            return Some(
                "maps its textures in more than two ways with KHR_texture_transform; \
                 let them share two transforms, or bake the transforms"
                    .into(),
            );
        }
    }
    None
}

/// The references to textures among an object's members.
fn textures(holder: &Json) -> impl Iterator<Item = &Json> {
    let members = holder.as_object().into_iter().flatten();
    members
        .filter_map(|(key, value)| (key.ends_with("Texture") && value.is_object()).then_some(value))
}
