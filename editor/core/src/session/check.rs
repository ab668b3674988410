//! Finding what is wrong in a project, with the place of each problem.

use std::rc::Rc;

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Position, PropertyFile, SceneFile, SourceFile,
    resolve::{Reference, Target, View},
};

use super::{Session, document::Text, settings::is_settings};
use crate::{Project, examine, extensions::Entry, game, landmarks::Landmarks, media::Inspection};

impl Session {
    /// Every problem in the project, in order of file and line. It opens every scene.
    pub fn check(&mut self) -> Vec<Diagnostic> {
        self.rescan();
        self.inspections.clear();
        let mut files = self.assets.files().clone();
        files.extend(self.documents.keys().cloned());
        let mut found = self.patiently(|session| session.check_project());
        for file in &files {
            found.extend(self.check_file(file));
        }
        let scenes = files.iter().filter(|it| self.library.scene(it).is_some());
        let mut between = Landmarks::default().check(self, scenes);
        for problems in between.chunk_by_mut(|a, b| a.file == b.file) {
            if let Some(SourceFile::Asset(path)) = problems[0].file.clone() {
                self.give_lines(&path, problems);
            }
        }
        found.extend(between);
        found.extend(crate::export::link_warnings(&self.project, &files));
        found.extend(crate::disk::git::dropped_sides(self.project.root()));
        found.sort();
        found.dedup();
        found
    }

    /// Waits for files to be decoded, which a window otherwise does not.
    fn patiently<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        self.inspections.patient = true;
        let result = work(self);
        self.inspections.patient = false;
        result
    }

    /// The problems that belong to no document.
    pub fn check_project(&self) -> Vec<Diagnostic> {
        let mut found = self.check_settings();
        found.extend_from_slice(self.assets.unportable());
        let documents = self.documents.iter();
        found.extend(
            documents.filter_map(|(path, document)| Some(document.clash()?.diagnostic(path))),
        );
        found.extend(self.extensions().list().filter_map(Entry::diagnostic));
        found.extend(game::build_problems(&self.project));
        found
    }

    /// The problems of `dunlin.ron` and of the schema.
    pub(crate) fn check_settings(&self) -> Vec<Diagnostic> {
        let types = self
            .schema()
            .diagnostics()
            .into_iter()
            .map(|problem| problem.in_file(Project::SCHEMA));
        let settings = self.project.settings();
        let named = [
            ("start_scene", &settings.start_scene, AssetKind::Scene),
            ("window.icon", &settings.window.icon, AssetKind::Image),
        ];
        let faults = named.into_iter().flat_map(|(key, path, kind)| {
            let faults = match path {
                Some(path) if path.kind() != kind => {
                    let message = format!(
                        "{key} takes a {} file, not {path}",
                        kind.extensions().join(" or ")
                    );
                    vec![Diagnostic::error("wrong_asset_kind", message)]
                }
                Some(path) => self.faults_of(path, |found| found.wrong_texture(path, false)),
                None => Vec::new(),
            };
            faults
                .into_iter()
                .map(move |fault| self.project.at_setting(key, fault))
        });
        let conflicts = dunlin_data::merge::Conflict::listed_in(&self.settings).unwrap_or_default();
        let conflicts = conflicts
            .iter()
            .map(|it| it.diagnostic().in_file(dunlin_data::ProjectFile::NAME));
        self.schema_problem
            .clone()
            .into_iter()
            .chain(conflicts)
            .chain(types)
            .chain(faults)
            .chain(self.check_resources())
            .chain(self.check_resource_files())
            .collect()
    }

    /// The problems in one file, with their lines; not those in the files that it uses. A document is opened for it.
    pub fn check_file(&mut self, path: &AssetPath) -> Vec<Diagnostic> {
        if !matches!(path.kind(), AssetKind::Scene | AssetKind::Property) {
            return Vec::new();
        }
        if let Err(problem) = self.open_document(path) {
            return vec![problem.in_asset(path)];
        }
        let mut found = self.patiently(|session| match session.library.view(path) {
            Some(view) => session.check_scene(view),
            None => session.check_property(path),
        });
        found.extend(self.validate(path));
        self.give_lines(path, &mut found);
        found
    }

    fn give_lines(&self, path: &AssetPath, found: &mut [Diagnostic]) {
        let text = self.present_text(path).filter(|_| !found.is_empty());
        for problem in found {
            problem.position = text
                .as_ref()
                .and_then(|text| text.locate(&problem.place))
                .or(Some(Position { line: 1, column: 1 }));
        }
    }

    fn check_scene(&self, view: View<'_>) -> Vec<Diagnostic> {
        let mut examined = examine::entities(view, &examine::all_ids(view));
        examined.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        let mut found = view.check_header();
        for entity in examined {
            found.extend(entity.found);
            if entity.has_names {
                found.extend(self.check_names(view, &entity.id, &mut Vec::new()));
            }
            found.extend(self.check_references(view.path(), &entity.references));
        }
        found
    }

    /// The problems of an open property, without their lines.
    pub(crate) fn check_property(&self, path: &AssetPath) -> Vec<Diagnostic> {
        let mut found = self.library.check(path);
        found.extend(self.check_references(path, &self.library.references(path)));
        found
    }

    /// The files that are missing or cannot be loaded, among those that a document refers to.
    pub(crate) fn check_references(
        &self,
        path: &AssetPath,
        references: &[Reference],
    ) -> Vec<Diagnostic> {
        let faults = references.iter().filter_map(|reference| {
            let Target::Asset(asset) = &reference.target else {
                return None;
            };
            // The resolver reports a missing prefab, but cannot know that only its letter case is wrong.
            let reported = |fault: &Diagnostic| {
                reference.place.key.as_deref() == Some("prefab") && fault.code == "missing_asset"
            };
            let faults = self
                .faults_of(asset, |found| found.misfit(asset, reference))
                .into_iter()
                .filter(move |fault| !reported(fault));
            Some(faults.map(|fault| fault.in_asset(path).on(reference.place.clone())))
        });
        faults.flatten().collect()
    }

    /// What is wrong with a file, and what `misfit` finds wrong with one use of it.
    fn faults_of(
        &self,
        asset: &AssetPath,
        misfit: impl FnOnce(&Inspection) -> Option<Diagnostic>,
    ) -> Vec<Diagnostic> {
        if let Some(fault) = self.asset_fault(asset) {
            return vec![fault];
        }
        let found = self.inspect(asset);
        found
            .problems
            .iter()
            .cloned()
            .chain(misfit(&found))
            .collect()
    }

    /// What is in a model, image, sound or font. It is read once, and again after it has changed.
    ///
    /// With a window, a large file is decoded on another thread, and its faults are known only once
    /// [`Self::take_decoded`] has given it.
    pub fn inspect(&self, asset: &AssetPath) -> Rc<Inspection> {
        self.note_inspected(asset);
        let found = (self.inspections).get(&self.project, &self.assets, asset, self.window_waker());
        for file in &found.side_files {
            self.note_inspected(file);
        }
        found
    }

    /// The files that have been decoded on another thread since this was last called.
    pub fn take_decoded(&self) -> Vec<AssetPath> {
        self.inspections.take_finished()
    }

    /// Why a reference to this file leads nowhere. A new document counts as there, though it is not yet saved.
    pub fn asset_fault(&self, asset: &AssetPath) -> Option<Diagnostic> {
        self.assets
            .fault(asset)
            .filter(|_| is_settings(asset) || !self.documents.contains_key(asset))
            .map(|fault| self.project.file(asset).err().unwrap_or(fault))
    }

    /// The files that could not be read, and why.
    pub fn unreadable(&self) -> impl Iterator<Item = &Diagnostic> {
        self.unreadable.values()
    }

    /// The text that a document would be saved as, so that lines count in that.
    fn present_text(&self, path: &AssetPath) -> Option<Text> {
        let document = self.documents.get(path)?;
        match &document.text {
            text if document.saved == Some(0)
                && document.state() == 0
                && document.touched.is_empty() =>
            {
                Some(text.clone())
            }
            Text::Scene(_) => Some(Text::Scene(SceneFile::read(self.bytes(path).ok()?).ok()?.1)),
            Text::Settings(_) => None,
            Text::Property(_) => Some(Text::Property(
                PropertyFile::read(self.bytes(path).ok()?).ok()?.1,
            )),
        }
    }
}
