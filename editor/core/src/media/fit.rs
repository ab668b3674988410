//! Whether a file, or the part of it that a label names, is what a field takes.

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Value,
    pack::converted::TextureKind,
    resolve::Reference,
    schema::{AssetRef, Component, Type},
    wording::quoted,
};

use super::{Inspection, Label};
use crate::{Result, Session};

/// The one built-in component that takes a cube map. It reads the pixels of any other image.
const SKY: &str = "dunlin.Sky";
const MOST_LISTED: usize = 12;

impl Inspection {
    /// What keeps the field of `reference` from using the file at `path`, which this describes.
    pub(crate) fn misfit(&self, path: &AssetPath, reference: &Reference) -> Option<Diagnostic> {
        let (kind, label) = (reference.kind?, reference.label.as_deref());
        let builtin = reference.builtin.as_deref();
        if let Some(label) = label.filter(|_| builtin.is_some() && kind == AssetKind::Model) {
            let message = format!(
                "the field takes the whole of {path}, not its part {}",
                quoted(label)
            );
            return Some(Diagnostic::error("wrong_asset_kind", message));
        }
        (self.wrong_part(kind, path, label)).or_else(|| self.wrong_texture(path, builtin? == SKY))
    }

    /// What keeps the engine from drawing the image at `path`, as a sky or as one picture.
    pub(crate) fn wrong_texture(&self, path: &AssetPath, sky: bool) -> Option<Diagnostic> {
        let what = match (&self.texture, sky) {
            (TextureKind::Other(what), _) => what,
            (TextureKind::Cube, false) => "a cube map",
            (TextureKind::Compressed, true) => "compressed for the graphics card",
            _ => return None,
        };
        let wanted = match sky {
            true => "a sky takes a cube map, or one picture that is not compressed",
            false => "only one flat picture can be drawn here",
        };
        let message = format!("the image {path} is {what}, and {wanted}");
        Some(Diagnostic::error("unsupported_asset", message))
    }

    fn wrong_part(
        &self,
        kind: AssetKind,
        path: &AssetPath,
        label: Option<&str>,
    ) -> Option<Diagnostic> {
        let noun = kind.noun();
        if path.kind() != AssetKind::Model {
            let message = match label {
                // Only the game knows what its own loaders make of a file.
                _ if path.kind() == AssetKind::Other && !kind.is_part() => return None,
                _ if kind.is_part() => format!(
                    "the field takes a model's {noun}, and {path} is not a .glb or .gltf file; \
                     choose one, or mark the field @AssetOf(AssetKind::Other) if the game has a loader for it"
                ),
                Some(label) => format!(
                    "{path} has no part {}: only a model has labels",
                    quoted(label)
                ),
                None => return None,
            };
            return Some(Diagnostic::error("wrong_asset_kind", message));
        }
        let takes_any = matches!(kind, AssetKind::Other | AssetKind::Model);
        // A model that cannot be read has no labels, and a problem of its own.
        if self.labels.is_empty() || (takes_any && label.is_none()) {
            return None;
        }
        let fitting: Vec<_> = self
            .labels
            .iter()
            .filter(|it| takes_any || it.kind == kind)
            .collect();
        if fitting.iter().any(|it| Some(it.label.as_str()) == label) {
            return None;
        }
        let noun = if takes_any { "part" } else { noun };
        let fault = match label {
            Some(label) => format!("{path} has no {noun} with the label {}", quoted(label)),
            None => format!("the field takes one {noun} of {path}, named by a label"),
        };
        Some(Diagnostic::error(
            "unknown_label",
            format!("{fault}; {}", listed(&fitting)),
        ))
    }
}

fn listed(labels: &[&Label]) -> String {
    let words = |it: &&Label| match &it.name {
        Some(name) => format!("{} ({})", it.label, quoted(name)),
        None => it.label.clone(),
    };
    let first: Vec<_> = labels.iter().take(MOST_LISTED).map(words).collect();
    match labels.len() - first.len() {
        _ if first.is_empty() => "it has none".into(),
        0 => format!("it has {}", first.join(", ")),
        more => format!("it has {} and {more} more", first.join(", ")),
    }
}

impl Session {
    /// Refuses a patch that gives a field a file or a label of the wrong kind. What the `old` value
    /// had already is no reason to refuse an edit of another field.
    pub(crate) fn require_fitting(
        &self,
        component: &Component,
        old: &Value,
        patch: &Value,
    ) -> Result {
        if !component.refers() {
            return Ok(());
        }
        let references = |value| self.schema().references(component.ty(), value);
        let known = references(old);
        for (field, ty, target) in references(patch) {
            let (Type::Asset(kind), Some(asset)) = (ty, AssetRef::from_value(&target)) else {
                continue;
            };
            let is_old =
                |(_, _, old): &(_, _, Value)| AssetRef::from_value(old).as_ref() == Some(&asset);
            if (!kind.is_part() && asset.label.is_none()) || known.iter().any(is_old) {
                continue;
            }
            let found = super::inspect(self.project(), self.assets(), &asset.path);
            if let Some(mut fault) = found.wrong_part(kind, &asset.path, asset.label.as_deref()) {
                fault.message = format!("{}: {}", field.within(component.name()), fault.message);
                return Err(fault);
            }
        }
        Ok(())
    }

    /// What is wrong with the files that project-wide resources name, if they are there.
    pub(crate) fn check_resource_files(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for (ty, target) in self.resource_references() {
            if let (Type::Asset(kind), Some(asset)) = (ty, AssetRef::from_value(&target))
                && self.asset_fault(&asset.path).is_none()
            {
                let found = self.inspect(&asset.path);
                faults.extend(found.problems.iter().cloned());
                faults.extend(found.wrong_part(kind, &asset.path, asset.label.as_deref()));
            }
        }
        let placed = |fault| self.project().at_setting("resources", fault);
        faults.into_iter().map(placed).collect()
    }
}
