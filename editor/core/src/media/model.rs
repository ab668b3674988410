//! glTF files: what is in them, and their side files.

use dunlin_data::{AssetKind, AssetPath, Diagnostic, pack::converted::Refusal, wording::quoted};
use percent_encoding::percent_decode_str;

use super::{Inspector, cache::require_content, damaged, gltf_extensions, labels, model_data};
use crate::{Result, disk};

impl Inspector<'_> {
    pub(super) fn model(&mut self) -> Result {
        let bytes = self.read(self.path)?;
        let (gltf, _) = model_data::parse(&bytes).map_err(|refusal| refusal.of(self.path))?;
        let root = gltf.as_json();
        let meshes = root.meshes.iter().map(|mesh| (&mesh.name, "mesh"));
        let nodes = root.nodes.iter().filter(|node| node.mesh.is_some());
        let nodes = nodes.map(|node| (&node.name, "node"));
        let materials = root.materials.iter().map(|it| (&it.name, "material"));
        let named = meshes.chain(nodes).chain(materials);
        self.found.parts = named
            .filter_map(|(name, kind)| Some((name.clone()?, kind)))
            .collect();
        let clips = root.animations.iter().enumerate();
        self.found.clips = clips
            .map(|(at, clip)| clip.name.clone().unwrap_or_else(|| at.to_string()))
            .collect();
        self.found.labels = labels::of(root);
        for uri in root.buffers.iter().filter_map(|it| it.uri.as_ref()) {
            let outcome = self.buffer(uri);
            self.found.problems.extend(outcome.err());
        }
        let has_buffers = self.found.problems.is_empty();
        for uri in root.images.iter().filter_map(|it| it.uri.as_ref()) {
            let outcome = self.image(uri);
            self.found.problems.extend(outcome.err());
        }
        gltf_extensions::check_required(self.path, root)?;
        let undrawn = gltf_extensions::check_optional(self.path, root);
        self.found.problems.extend(undrawn);
        if has_buffers {
            self.verdict(self.path)?;
        }
        match root.scenes.is_empty() {
            true => Err(damaged("it has no scene to draw").of(self.path)),
            false => Ok(()),
        }
    }

    fn read(&self, file: &AssetPath) -> Result<Vec<u8>> {
        let bytes = disk::read(&self.project.file(file)?)?;
        require_content(&bytes).map_err(|refusal| refusal.of(file))?;
        Ok(bytes)
    }

    fn lacking(&self, feature: &str, remedy: &str) -> Diagnostic {
        model_data::lacking(feature, remedy).of(self.path)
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
        let name = name
            .map_err(|_| damaged(format!("the URI {} is not UTF-8", quoted(uri))).of(self.path))?;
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

    fn buffer(&mut self, uri: &str) -> Result {
        let read = self
            .side_file(uri)?
            .map(|file| self.read(&file))
            .transpose();
        read.map(drop).map_err(|problem| self.because_of(problem))
    }

    fn image(&mut self, uri: &str) -> Result {
        let verdict = match self.side_file(uri)? {
            None => return Ok(()),
            Some(file) if file.kind() == AssetKind::Image => self.verdict(&file).map(drop),
            Some(file) => {
                let words = "is no image that Dunlin reads; save it as PNG";
                Err(Refusal::Unsupported(words.into()).of(&file))
            }
        };
        verdict.map_err(|problem| self.because_of(problem))
    }
}
