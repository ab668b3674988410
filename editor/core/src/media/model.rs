//! glTF files: their side files, and the features in them that Bevy lacks.

use dunlin_data::{
    AssetPath, Diagnostic,
    wording::{quoted, shortened},
};
use gltf::{
    Document, Gltf,
    json::{
        Root,
        mesh::{Mode, Semantic},
        validation::Checked,
    },
};
use image::ImageFormat;
use percent_encoding::percent_decode_str;

use super::{Inspection, damaged, picture};
use crate::{AssetIndex, Project, Result};

/// Extensions that Bevy reads as long as a file does not insist on them.
const READ_IF_OPTIONAL: [&str; 4] = [
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_specular",
    "KHR_materials_volume",
];

pub(super) fn inspect(
    project: &Project,
    assets: &AssetIndex,
    path: &AssetPath,
    bytes: &[u8],
    found: &mut Inspection,
) -> Result {
    // The parser subtracts the header's size from this length without looking.
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
        return Err(damaged(path, "its header gives it no length"));
    }
    let gltf = Gltf::from_slice_without_validation(bytes)
        .map_err(|error| damaged(path, shortened(&error.to_string())))?;
    let root = gltf.as_json();
    let meshes = root.meshes.iter().map(|mesh| (&mesh.name, "mesh"));
    let nodes = root.nodes.iter().filter(|node| node.mesh.is_some());
    let nodes = nodes.map(|node| (&node.name, "node"));
    let materials = root.materials.iter().map(|it| (&it.name, "material"));
    let named = meshes.chain(nodes).chain(materials);
    found.parts = named
        .filter_map(|(name, kind)| Some((name.clone()?, kind)))
        .collect();
    let clips = root.animations.iter().enumerate();
    found.clips = clips
        .map(|(at, clip)| clip.name.clone().unwrap_or_else(|| at.to_string()))
        .collect();
    let mut model = Model {
        project,
        assets,
        path,
        found,
    };
    for (index, buffer) in root.buffers.iter().enumerate() {
        let outcome = model.buffer(buffer, gltf.blob.as_deref().filter(|_| index == 0));
        model.found.problems.extend(outcome.err());
    }
    for image in &root.images {
        let outcome = model.image(root, image, gltf.blob.as_deref());
        model.found.problems.extend(outcome.err());
    }
    model.extensions(root)?;
    model.structure(root)
}

struct Model<'a> {
    project: &'a Project,
    assets: &'a AssetIndex,
    path: &'a AssetPath,
    found: &'a mut Inspection,
}

impl Model<'_> {
    fn lacking(&self, feature: &str, remedy: &str) -> Diagnostic {
        let message = format!(
            "the model {} needs {feature}, which Bevy does not support; {remedy}",
            self.path
        );
        Diagnostic::error("unsupported_gltf", message)
    }

    /// Says which model a side file's problem is a problem of.
    fn because_of(&self, mut problem: Diagnostic) -> Diagnostic {
        problem.message = format!(
            "the model {} cannot be loaded: {}",
            self.path, problem.message
        );
        problem
    }

    /// The file that a URI names, unless the URI holds the data itself.
    fn side_file(&mut self, uri: &str) -> Result<Option<AssetPath>> {
        if uri.starts_with("data:") {
            return Ok(None);
        }
        let name = percent_decode_str(uri).decode_utf8();
        let name =
            name.map_err(|_| damaged(self.path, format!("the URI {} is not UTF-8", quoted(uri))))?;
        if name.contains("://") || name.contains(['#', '\\']) {
            let feature = format!(
                "the side file {}, a web address or a name with # or \\ in it",
                quoted(&name)
            );
            return Err(self.lacking(
                &feature,
                "put the file beside the model, under a plain name",
            ));
        }
        let file = self.path.sibling(&name).map_err(|error| {
            self.because_of(Diagnostic::error("missing_asset", error.to_string()))
        })?;
        if !self.found.side_files.contains(&file) {
            self.found.side_files.push(file.clone());
        }
        self.assets
            .fault(&file)
            .map_or(Ok(Some(file)), |fault| Err(self.because_of(fault)))
    }

    fn buffer(&mut self, buffer: &gltf::json::Buffer, blob: Option<&[u8]>) -> Result {
        let (holder, length) = match buffer
            .uri
            .as_deref()
            .map(|uri| self.side_file(uri))
            .transpose()?
        {
            None => ("its binary chunk".to_owned(), blob.map_or(0, <[u8]>::len)),
            Some(None) => return Ok(()),
            Some(Some(file)) => {
                let bytes =
                    super::read(self.project, &file).map_err(|problem| self.because_of(problem))?;
                (file.to_string(), bytes.len())
            }
        };
        let wanted = buffer.byte_length.0;
        // A compressed file declares an empty buffer to unpack into, and is refused for its extension.
        if (length as u64) < wanted && buffer.extensions.is_none() {
            return Err(damaged(
                self.path,
                format!("{holder} has {length} bytes, and {wanted} are needed"),
            ));
        }
        Ok(())
    }

    fn image(&mut self, root: &Root, image: &gltf::json::Image, blob: Option<&[u8]>) -> Result {
        if let Some(uri) = &image.uri {
            let Some(file) = self.side_file(uri)? else {
                return Ok(());
            };
            let checked =
                super::read(self.project, &file).and_then(|bytes| picture::check(&file, &bytes));
            return checked.map_err(|problem| self.because_of(problem));
        }
        let embedded = || {
            let view = root
                .get(image.buffer_view?)
                .filter(|view| view.buffer.value() == 0)?;
            let start = usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok()?;
            let bytes = blob?
                .get(start..)?
                .get(..usize::try_from(view.byte_length.0).ok()?)?;
            Some((
                ImageFormat::from_mime_type(&image.mime_type.as_ref()?.0)?,
                bytes,
            ))
        };
        match embedded() {
            Some((format @ (ImageFormat::Png | ImageFormat::Jpeg), bytes)) => {
                picture::check_as(format, bytes).map_err(|cause| {
                    damaged(
                        self.path,
                        format!("a texture in it cannot be read: {cause}"),
                    )
                })
            }
            _ if image.buffer_view.is_none() || image.mime_type.is_none() => {
                Err(damaged(self.path, "an image in it has no source"))
            }
            _ => Ok(()),
        }
    }

    fn extensions(&mut self, root: &Root) -> Result {
        let lacks =
            |name: &&String| !gltf::json::extensions::ENABLED_EXTENSIONS.contains(&name.as_str());
        let required: Vec<_> = root
            .extensions_required
            .iter()
            .filter(lacks)
            .map(|name| shortened(name))
            .collect();
        if !required.is_empty() {
            return Err(self.lacking(
                &format!("the glTF extension {}", required.join(" and ")),
                "export the model without it",
            ));
        }
        for name in root
            .extensions_used
            .iter()
            .filter(lacks)
            .filter(|name| !READ_IF_OPTIONAL.contains(&name.as_str()))
        {
            let loss = if name == "EXT_mesh_gpu_instancing" {
                "one copy of each mesh is drawn"
            } else {
                "it is drawn without it"
            };
            let (path, name) = (self.path, shortened(name));
            let message = format!(
                "the model {path} uses the glTF extension {name}, which Bevy does not support; {loss}"
            );
            self.found
                .problems
                .push(Diagnostic::warning("unsupported_gltf", message));
        }
        Ok(())
    }

    fn structure(&self, root: &Root) -> Result {
        let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let modes = [
            (Mode::LineLoop, "LINE_LOOP (line loops)"),
            (Mode::TriangleFan, "TRIANGLE_FAN (triangle fans)"),
        ];
        let used = modes.iter().filter(|(mode, _)| {
            primitives().any(|primitive| primitive.mode == Checked::Valid(*mode))
        });
        let used: Vec<_> = used.map(|(_, name)| *name).collect();
        if !used.is_empty() {
            return Err(self.lacking(
                &format!("the primitive mode {}", used.join(" and ")),
                "export it as lines and triangles",
            ));
        }
        // The validator follows this index before it checks it.
        let mut positions = primitives().filter_map(|primitive| {
            primitive
                .attributes
                .get(&Checked::Valid(Semantic::Positions))
        });
        if positions.any(|index| root.get(*index).is_none()) {
            return Err(damaged(
                self.path,
                "a mesh takes its positions from an accessor that is not there",
            ));
        }
        let document = Document::from_json(root.clone())
            .map_err(|error| damaged(self.path, shortened(&error.to_string())))?;
        if document
            .views()
            .any(|view| view.offset().saturating_add(view.length()) > view.buffer().length())
        {
            return Err(damaged(
                self.path,
                "a buffer view reaches past the end of its buffer",
            ));
        }
        if document.scenes().len() == 0 {
            return Err(damaged(self.path, "it has no scene to draw"));
        }
        Ok(())
    }
}
