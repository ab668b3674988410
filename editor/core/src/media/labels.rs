//! The assets inside a glTF file, by the labels that Bevy gives them.

use dunlin_data::AssetKind;
use gltf::json::Root;

/// One asset inside a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// What a reference calls it, such as `Mesh0/Primitive0`.
    pub label: String,
    /// The kind of field that takes it. `Other` is one of Bevy's own descriptions of the file's parts.
    pub kind: AssetKind,
    /// What its author called it.
    pub name: Option<String>,
}

pub(super) fn of(root: &Root) -> Vec<Label> {
    use AssetKind::{Animation, Image, Material, Mesh, ModelScene, Other};
    let mut all = Vec::new();
    let mut add = |kind, label: String, name: &Option<String>| {
        let name = name.clone();
        all.push(Label { label, kind, name });
    };
    for (at, scene) in root.scenes.iter().enumerate() {
        add(ModelScene, format!("Scene{at}"), &scene.name);
    }
    for (at, clip) in root.animations.iter().enumerate() {
        add(Animation, format!("Animation{at}"), &clip.name);
    }
    for (at, mesh) in root.meshes.iter().enumerate() {
        add(Other, format!("Mesh{at}"), &mesh.name);
        for part in 0..mesh.primitives.len() {
            let name = mesh.name.as_ref().map(|name| match mesh.primitives.len() {
                1 => name.clone(),
                _ => format!("{name} {part}"),
            });
            add(Mesh, format!("Mesh{at}/Primitive{part}"), &name);
        }
    }
    for (at, material) in root.materials.iter().enumerate() {
        add(Other, format!("Material{at}"), &material.name);
        add(Material, format!("Material{at}/std"), &material.name);
    }
    add(Material, "DefaultMaterial/std".into(), &None);
    for (at, texture) in root.textures.iter().enumerate() {
        // One that is in a file of its own is that file's asset.
        let is_inside = |uri: &String| uri.starts_with("data:");
        if let Some(image) = root
            .get(texture.source)
            .filter(|it| it.uri.as_ref().is_none_or(is_inside))
        {
            add(Image, format!("Texture{at}"), &image.name);
        }
    }
    for (at, node) in root.nodes.iter().enumerate() {
        add(Other, format!("Node{at}"), &node.name);
    }
    for (at, skin) in root.skins.iter().enumerate() {
        add(Other, format!("Skin{at}"), &skin.name);
        add(Other, format!("Skin{at}/InverseBindMatrices"), &skin.name);
    }
    all
}
