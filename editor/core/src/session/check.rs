//! Finding what is wrong in a project, with the place of each problem.

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Position, ProjectFile, PropertyFile, SceneFile,
    resolve::{Reference, Target},
};

use super::{Session, document::Text};
use crate::Project;
use crate::extensions::Entry;

impl Session {
    /// Every problem in the project, in order of file and line. It opens every scene.
    pub fn check(&mut self) -> Vec<Diagnostic> {
        self.rescan();
        let mut files = self.assets.files().clone();
        files.extend(self.documents.keys().cloned());
        let mut found = self.check_project();
        for file in &files {
            found.extend(self.check_file(file));
        }
        found.sort();
        found.dedup();
        found
    }

    /// The problems that belong to no document.
    pub fn check_project(&self) -> Vec<Diagnostic> {
        let types = self
            .schema()
            .diagnostics()
            .into_iter()
            .map(|problem| problem.in_file(Project::SCHEMA));
        let start = self
            .project
            .settings()
            .start_scene
            .as_ref()
            .and_then(|scene| self.asset_fault(scene));
        let documents = self.documents.iter();
        let clashes =
            documents.filter_map(|(path, document)| Some(document.clash()?.diagnostic(path)));
        self.schema_problem
            .clone()
            .into_iter()
            .chain(types)
            .chain(clashes)
            .chain(self.extensions().list().filter_map(Entry::diagnostic))
            .chain(start.map(|problem| problem.in_file(ProjectFile::NAME)))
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
        let mut found = self.library.check(path);
        found.extend(self.check_references(path, &self.library.references(path)));
        found.extend(self.validate(path));
        let text = self.present_text(path).filter(|_| !found.is_empty());
        for problem in &mut found {
            problem.position = text
                .as_ref()
                .and_then(|text| text.locate(&problem.place))
                .or(Some(Position { line: 1, column: 1 }));
        }
        found
    }

    /// The files that are missing among those that a document refers to.
    pub(crate) fn check_references(
        &self,
        path: &AssetPath,
        references: &[Reference],
    ) -> Vec<Diagnostic> {
        let faults = references.iter().filter_map(|reference| {
            let Target::Asset(asset) = &reference.target else {
                return None;
            };
            let fault = self.asset_fault(asset)?;
            // The resolver reports a missing prefab, but cannot know that only its letter case is wrong.
            let reported =
                reference.place.key.as_deref() == Some("prefab") && fault.code == "missing_asset";
            (!reported).then(|| fault.in_asset(path).on(reference.place.clone()))
        });
        faults.collect()
    }

    /// Why a reference to this file leads nowhere. A new document counts as there, though it is not yet saved.
    pub fn asset_fault(&self, asset: &AssetPath) -> Option<Diagnostic> {
        self.assets
            .fault(asset)
            .filter(|_| !self.documents.contains_key(asset))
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
            Text::Property(_) => Some(Text::Property(
                PropertyFile::read(self.bytes(path).ok()?).ok()?.1,
            )),
        }
    }
}
