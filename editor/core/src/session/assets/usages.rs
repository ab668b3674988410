//! What refers to a file.

use dunlin_data::{
    AssetKind, AssetPath, EntityId, FieldPath, Place, ProjectFile, RecordFile, SmolStr,
    resolve::{Library, Target},
};
use serde::Serialize;

use super::{Move, remap::Remap};
use crate::{
    Session, disk,
    session::{Op, content::Content},
};

/// One place that refers to an asset.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// The file that is used.
    pub asset: AssetPath,
    /// The document, model or map that uses it, or `dunlin.ron`.
    pub file: String,
    /// The entity, in a scene.
    pub entity: Option<EntityId>,
    /// The component, unless the entity is an instance of the asset.
    pub component: Option<SmolStr>,
    /// The field of the component or property.
    pub field: FieldPath,
}

impl Usage {
    fn new(asset: &AssetPath, file: &str, place: Place) -> Self {
        Self {
            asset: asset.clone(),
            file: file.to_owned(),
            entity: place.entity,
            component: place.component,
            field: place.field,
        }
    }
}

impl Session {
    /// Every use of these files, or of the files in these folders, in open and closed documents alike.
    /// The files need not exist.
    pub fn usages(&self, assets: &[AssetPath]) -> Vec<Usage> {
        let stay = |asset: &AssetPath| Move {
            from: asset.clone(),
            to: asset.clone(),
        };
        let moves: Vec<_> = assets.iter().map(stay).collect();
        let all = self.remap(&moves);
        // What has no known type is found by moving each asset onto itself, and seeing what that touches.
        let each: Vec<_> = assets
            .iter()
            .zip(moves.chunks(1).map(|one| self.remap(one)))
            .collect();
        let mut found = Vec::new();
        let mut library = self.library.clone();
        let closed = self
            .assets
            .files()
            .iter()
            .filter(|file| !self.documents.contains_key(*file));
        for file in self.documents.keys().chain(closed) {
            let Some(content) = self.searchable(file, &all) else {
                continue;
            };
            let typed = typed_usages(&mut library, file, &content, &all);
            let touched = !all.content(file, &content).is_empty();
            for (asset, remap) in each.iter().filter(|_| touched) {
                let stored = |usage: &Usage| usage.entity.as_ref().map(|id| id.split().0);
                let known: std::collections::BTreeSet<_> = typed.iter().map(stored).collect();
                let ops = remap.content(file, &content);
                let entities = ops.iter().map(|op| Op::entity(op).cloned());
                found.extend(entities.filter(|id| !known.contains(id)).map(|entity| {
                    Usage::new(
                        asset,
                        file.as_str(),
                        Place {
                            entity,
                            ..Place::default()
                        },
                    )
                }));
            }
            found.extend(typed);
        }
        let settings =
            disk::read(&self.project.root().join(ProjectFile::NAME)).and_then(RecordFile::read);
        if let Ok((record, _)) = settings {
            let used = each
                .iter()
                .filter(|(_, remap)| remap.record(&record).is_some());
            found.extend(
                used.map(|(asset, _)| Usage::new(asset, ProjectFile::NAME, Place::default())),
            );
        }
        for (model, uris) in self.models() {
            let sides = uris
                .paths()
                .filter_map(|side| all.path(&model.sibling(side).ok()?));
            found.extend(sides.map(|side| Usage::new(&side, model.as_str(), Place::default())));
        }
        for (map, file) in self.map_references() {
            found.extend(
                all.path(&file)
                    .map(|_| Usage::new(&file, map.as_str(), Place::default())),
            );
        }
        found.sort();
        found.dedup();
        found
    }

    /// A document's content, unless it is closed and cannot hold what is looked for.
    fn searchable(&self, file: &AssetPath, wanted: &Remap<'_>) -> Option<Content> {
        if !matches!(file.kind(), AssetKind::Scene | AssetKind::Property) {
            return None;
        }
        self.content(file).ok().or_else(|| {
            let bytes = disk::read(&self.project.file(file).ok()?).ok()?;
            // Scenes name a property by its GUID or its name, and not by its file.
            let mut assets = self.assets.of_kind(AssetKind::Property);
            let possible =
                wanted.may_be_in(&bytes) || assets.any(|path| wanted.path(path).is_some());
            Some(Content::read(file, possible.then_some(bytes)?).ok()?.0)
        })
    }
}

fn typed_usages(
    library: &mut Library,
    file: &AssetPath,
    content: &Content,
    wanted: &Remap<'_>,
) -> Vec<Usage> {
    if let Content::Scene(scene) = content {
        library.set_scene(file, Some(scene.clone()));
    }
    let usages = library
        .references(file)
        .into_iter()
        .filter_map(|reference| {
            let asset = match &reference.target {
                Target::Asset(asset) => asset,
                Target::Property(property, _) => {
                    library.properties().referred(property)?.file.as_ref()?
                }
                _ => return None,
            };
            Some(Usage::new(
                &wanted.path(asset)?,
                file.as_str(),
                reference.place,
            ))
        });
    let usages = usages.collect();
    library.set_scene(file, None);
    usages
}
