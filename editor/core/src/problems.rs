//! The problems of the open documents, kept current at the cost of what each edit touches.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, EntityId, InputSettings, SourceFile,
    resolve::{Affected, Changes, Target, View},
};
use foldhash::HashMap;

use crate::{
    Session,
    examine::{self, Examined},
    landmarks::Landmarks,
};

/// Live diagnostics. They have a place and no line; [`Session::check`] gives lines.
#[derive(Debug, Default)]
pub struct Problems {
    /// What [`Session::validate`] last gave for each scene. That is too slow to ask after every edit.
    pub findings: BTreeMap<AssetPath, Vec<Diagnostic>>,
    scenes: BTreeMap<AssetPath, SceneProblems>,
    /// Those of the project, its properties and its unreadable files.
    others: Vec<Diagnostic>,
    landmarks: Landmarks,
    /// Those between entities or scenes, which are looked for when a landmark changes.
    disagreements: Vec<Diagnostic>,
    started: bool,
}

#[derive(Debug, Default)]
struct SceneProblems {
    header: Vec<Diagnostic>,
    by_entity: BTreeMap<EntityId, Vec<Diagnostic>>,
    /// For each stored entity, those that have referred to it or into it. One that no longer does is only checked again.
    referrers: HashMap<EntityId, BTreeSet<EntityId>>,
    /// For each stored entity, those whose shape or clips have depended on it.
    clones: HashMap<EntityId, BTreeSet<EntityId>>,
    asset_users: HashMap<AssetPath, BTreeSet<EntityId>>,
    property_users: BTreeSet<EntityId>,
    /// Those that name an input action or a clip, which the settings and models provide.
    name_users: BTreeSet<EntityId>,
    /// The actions that those were checked against.
    input: InputSettings,
}

impl Problems {
    /// Takes in what changed. The first call checks every open document.
    pub fn update(&mut self, session: &Session, changes: &Changes) {
        let is_first = !std::mem::replace(&mut self.started, true);
        if !is_first && changes.is_empty() {
            return;
        }
        let library = session.library();
        // A change that names no entity may be one of the settings, which say what scene is played.
        if self.landmarks.update(session, changes) || is_first || changes.entities.is_empty() {
            let open = session.documents().map(|(path, _)| path);
            let open = open.filter(|path| path.kind() == AssetKind::Scene);
            self.disagreements = self.landmarks.check(session, open);
        }
        self.scenes.retain(|path, _| library.scene(path).is_some());
        for view in library.scenes().filter_map(|(path, _)| library.view(path)) {
            let affected = if self.scenes.contains_key(view.path()) {
                library.affected(view.path(), changes)
            } else {
                Affected::All
            };
            self.scenes
                .entry(view.path().clone())
                .or_default()
                .update(session, view, affected, changes);
        }
        if changes.entities.is_empty()
            || changes.schema
            || !changes.properties.is_empty()
            || !changes.assets.is_empty()
        {
            self.others = session.check_project();
            self.others.extend(session.unreadable().cloned());
            for (path, _) in session
                .documents()
                .filter(|(path, _)| path.kind() == AssetKind::Property)
            {
                self.others.extend(session.check_property(path));
            }
        }
    }

    /// Every problem: the project's, and then each scene's.
    pub fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        let scenes = self.scenes.values().flat_map(|scene| {
            scene
                .header
                .iter()
                .chain(scene.by_entity.values().flatten())
        });
        let findings = self
            .findings
            .iter()
            .filter(|(path, _)| self.scenes.contains_key(*path));
        self.others
            .iter()
            .chain(scenes)
            .chain(&self.disagreements)
            .chain(findings.flat_map(|(_, found)| found))
    }

    /// The problems of one entity, stored or inside an instance.
    pub fn of_entity(
        &self,
        document: &AssetPath,
        id: &EntityId,
    ) -> impl Iterator<Item = &Diagnostic> {
        let stored = self
            .scenes
            .get(document)
            .and_then(|scene| scene.by_entity.get(&id.split().0));
        stored
            .into_iter()
            .flatten()
            .chain(self.disagreements.iter().filter(
                move |it| matches!(&it.file, Some(SourceFile::Asset(file)) if file == document),
            ))
            .filter(move |problem| problem.place.entity.as_ref() == Some(id))
    }
}

impl SceneProblems {
    fn update(&mut self, session: &Session, view: View<'_>, affected: Affected, changes: &Changes) {
        let input = &session.project().settings().input;
        let ids: Vec<EntityId> = match affected {
            Affected::All => {
                *self = Self::default();
                examine::all_ids(view)
            }
            Affected::Entities(mut ids) => {
                let referrers: Vec<_> = ids
                    .iter()
                    .filter(|_| changes.structure)
                    .filter_map(|id| self.referrers.get(id))
                    .flatten()
                    .cloned()
                    .collect();
                let fed: Vec<_> = ids
                    .iter()
                    .flat_map(|id| view.scene().fed_by(id))
                    .cloned()
                    .collect();
                ids.extend(fed);
                let clones: Vec<_> = ids
                    .iter()
                    .filter_map(|id| self.clones.get(id))
                    .flatten()
                    .cloned()
                    .collect();
                ids.extend(referrers.into_iter().chain(clones));
                ids.extend(
                    changes
                        .assets
                        .iter()
                        .chain(&changes.scenes)
                        .filter_map(|asset| self.asset_users.get(asset))
                        .flatten()
                        .cloned(),
                );
                ids.extend(
                    self.property_users
                        .iter()
                        .filter(|_| !changes.properties.is_empty())
                        .cloned(),
                );
                if !changes.assets.is_empty() || self.input != *input {
                    ids.extend(self.name_users.iter().cloned());
                }
                ids.into_iter().collect()
            }
        };
        self.input.clone_from(input);
        self.header = view.check_header();
        for id in &ids {
            self.by_entity.remove(id);
        }
        for Examined {
            id,
            references,
            mut found,
            mut sources,
            has_names,
        } in examine::entities(view, &ids)
        {
            if has_names {
                self.name_users.insert(id.clone());
                found.extend(session.check_names(view, &id, &mut sources));
            }
            for reference in &references {
                match &reference.target {
                    Target::Entity(target) => self.referrers.entry(target.split().0).or_default(),
                    Target::Asset(asset) => self.asset_users.entry(asset.clone()).or_default(),
                    _ => &mut self.property_users,
                }
                .insert(id.clone());
            }

            for source in sources {
                self.clones.entry(source).or_default().insert(id.clone());
            }
            found.extend(session.check_references(view.path(), &references));
            if !found.is_empty() {
                self.by_entity.insert(id, found);
            }
        }
    }
}
