//! Moving files, with every reference to them: on the disk, in open documents and in their history.

use std::{collections::BTreeMap, sync::Arc};

use dunlin_data::{AssetKind, AssetPath, Diagnostic, ProjectFile, RecordFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    in_project, map_paths::is_map, model_uris::ModelUris, refuse_hidden, remap::Remap, within,
};
use crate::{
    Result, Session,
    disk::{self, Digest, Plan},
    journal::{self, Orphan, Unsaved, Work},
    session::{Edit, content::Content, history::Step, settings::is_settings},
};

/// The old and the new path of a file or folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The old path.
    pub from: AssetPath,
    /// The new path.
    pub to: AssetPath,
}

/// A file's old digest, and its new content.
type Rewritten = (Digest, Vec<u8>);
pub(super) type Models = Vec<(AssetPath, ModelUris)>;

fn refuse<T>(code: &'static str, message: String) -> Result<T> {
    Err(Diagnostic::error(code, message))
}

impl Move {
    /// Where it takes `path`, if that is the file or lies in the folder.
    pub(crate) fn after(&self, path: &AssetPath) -> Option<AssetPath> {
        let rest = path.as_str().strip_prefix(self.from.as_str());
        let rest = rest.filter(|_| within(path, &self.from))?;
        format!("{}{rest}", self.to).parse().ok()
    }

    fn check_kind(&self) -> Result {
        let Self { from, to } = self;
        if from.kind() == to.kind() || from.kind() == AssetKind::Other {
            return Ok(());
        }
        let (noun, endings) = (from.kind().noun(), from.kind().extensions().join(" or "));
        refuse(
            "bad_arguments",
            format!("the new name of the {noun} {from} must end in {endings}"),
        )
    }
}

impl Session {
    /// Every open document that has moved in this session, oldest first, so that a window can follow.
    pub fn moved_documents(&self) -> &[Move] {
        &self.moved
    }

    /// Moves a file or folder, wholly or not at all. Returns all that moved, with the files that
    /// belong to it, and the files whose references were rewritten.
    pub(crate) fn move_asset(&mut self, wanted: Move) -> Result<(Vec<Move>, Vec<String>)> {
        self.refresh();
        self.relist();
        self.check_move(&wanted)?;
        let models = self.models();
        let moves = self.with_companions(wanted, &models);
        let mut plan = Plan::default();
        for Move { from, to } in &moves {
            if self.project.file(from)?.exists() {
                self.project.file(to)?;
                plan.rename(in_project(from), in_project(to));
            }
        }
        let rewritten = self.relocate(&moves, plan, &models)?;
        self.note_own_moves(&moves);
        Ok((moves, rewritten))
    }

    /// Points the references to files that another program moved at their new paths.
    pub(crate) fn relink(&mut self, moves: &[Move]) -> Result<Vec<String>> {
        self.refresh();
        self.relist();
        for step @ Move { from, to } in moves {
            self.require_asset(to)?;
            step.check_kind()?;
            if self.assets.files().contains(from) || self.assets.folders().contains(from) {
                return refuse(
                    "already_exists",
                    format!("{from} is still there; asset.move moves it"),
                );
            }
            // A document that was edited outlives its file, and takes the place of the moved copy.
            if self.documents.contains_key(from) {
                if self
                    .documents
                    .get(to)
                    .is_some_and(|document| document.is_dirty())
                {
                    return refuse(
                        "unsaved_edits",
                        format!("both {from} and {to} have unsaved edits"),
                    );
                }
                self.forget(to);
            }
        }
        self.relocate(moves, Plan::default(), &self.models())
    }

    fn check_move(&self, wanted @ Move { from, to }: &Move) -> Result {
        self.require_asset(from)?;
        if !self.assets.folders().contains(from) {
            wanted.check_kind()?;
        }
        if let Some(taken) = self
            .holder_of(to)
            .filter(|taken| taken != from || from == to)
        {
            return refuse("already_exists", format!("{taken} exists already"));
        }
        if within(to, from) {
            return refuse("bad_arguments", format!("{from} cannot move into itself"));
        }
        refuse_hidden(to)
    }

    pub(super) fn models(&self) -> Models {
        let read = |path: &AssetPath| {
            Some((
                path.clone(),
                ModelUris::read(&self.project.file(path).ok()?)?,
            ))
        };
        self.assets
            .of_kind(AssetKind::Model)
            .filter_map(read)
            .collect()
    }

    /// The side files that lie in a model's folder or under it, and that no other model uses.
    pub(super) fn own_side_files(&self, model: &AssetPath, models: &Models) -> Vec<AssetPath> {
        let sides = |own: bool| {
            let models = models
                .iter()
                .filter(move |(path, _)| (path == model) == own);
            models.flat_map(|(path, uris)| uris.paths().filter_map(|side| path.sibling(side).ok()))
        };
        let mut own: Vec<_> = sides(true).collect();
        own.sort();
        own.dedup();
        own.retain(|side| {
            self.assets.files().contains(side)
                && side != model
                && model.parent().is_none_or(|folder| within(side, &folder))
                && sides(false).all(|other| other != *side)
        });
        own
    }

    /// A model takes its side files along, and any file takes the settings that Bevy keeps beside it.
    fn with_companions(&self, wanted: Move, models: &Models) -> Vec<Move> {
        let folder = wanted.from.as_str().len() - wanted.from.file_name().len();
        let sides = self
            .own_side_files(&wanted.from, models)
            .into_iter()
            .filter_map(|from| {
                let to = wanted.to.sibling(&from.as_str()[folder..]).ok()?;
                Some(Move { from, to })
            });
        let is_free = |step: &Move| self.holder_of(&step.to).is_none() && step.to != wanted.to;
        let mut moves: Vec<_> = [wanted.clone()]
            .into_iter()
            .chain(sides.filter(is_free))
            .collect();
        let settings = |Move { from, to }: &Move| {
            let [from, to] = [from, to].map(|path| format!("{path}.meta").parse().ok());
            let step = Move {
                from: from?,
                to: to?,
            };
            (self.assets.files().contains(&step.from) && is_free(&step)).then_some(step)
        };
        moves.extend(moves.iter().filter_map(settings).collect::<Vec<_>>());
        moves
    }

    pub(super) fn remap(&self, moves: &[Move]) -> Remap<'_> {
        let is_folder = |step: &&Move| {
            [&step.from, &step.to]
                .iter()
                .any(|p| self.assets.folders().contains(*p))
        };
        Remap {
            moves: moves
                .iter()
                .map(|step| (step.from.clone(), step.to.clone()))
                .collect(),
            folders: moves
                .iter()
                .filter(is_folder)
                .map(|step| step.from.clone())
                .collect(),
            library: &self.library,
            scene_moves: None,
        }
    }

    /// Adds the rewriting of references to `plan`, runs it, and then brings the session into line.
    fn relocate(&mut self, moves: &[Move], mut plan: Plan, models: &Models) -> Result<Vec<String>> {
        if moves
            .iter()
            .any(|step| is_settings(&step.from) || is_settings(&step.to))
        {
            let message = "dunlin.ron names the project's settings, which cannot be moved";
            return refuse("bad_arguments", message.into());
        }
        let (mut remap, root) = (self.remap(moves), self.project.root());
        remap.scene_moves = self.scene_moves(moves);
        let (mut digests, mut names) = (BTreeMap::new(), Vec::new());
        for path in self.assets.files() {
            if let Some((old, bytes)) = self.rewritten(path, &remap, models)? {
                digests.insert(path.clone(), (old, Digest::of(&bytes)));
                names.push(remap.path_or_same(path).to_string());
                plan.write(in_project(path), bytes);
            }
        }
        let settings = self.project.settings_bytes()?;
        let in_settings = |problem: Diagnostic| problem.in_file(ProjectFile::NAME);
        let (record, text) = RecordFile::read(settings).map_err(in_settings)?;
        names.extend(remap.record(&record).map(|_| ProjectFile::NAME.into()));
        if let Some(new) = remap.settings(&record) {
            plan.write(ProjectFile::NAME, text.write(&new));
        }
        // The journals change in the same stroke, so that they fit the files whenever a kill comes.
        let open = self
            .documents
            .iter()
            .map(|(path, document)| (path, &document.unsaved));
        let mut work = moved_work(open, &remap);
        if let Some(file) = self
            .safety
            .journal
            .file()
            .filter(|file| root.join(file).exists())
        {
            plan.write(file, journal::snapshot(&work));
        }
        for orphan in Orphan::all(root) {
            plan.write(
                orphan.file,
                journal::snapshot(&moved_work(&orphan.work, &remap)),
            );
        }
        let mut steps = self.moved_history(&remap);
        let mut changes = Vec::new();
        for path in self.documents.keys() {
            let ops = remap.content(path, &self.content(path)?);
            changes.push((path.clone(), remap.path_or_same(path), ops));
        }

        plan.run(root)?;

        self.safety.journal.detach();
        for (from, to, ops) in changes {
            let Some(document) = self.documents.get_mut(&from) else {
                continue;
            };
            for step in document.done.iter_mut().chain(&mut document.undone) {
                *step = steps.entry(step.id).or_insert_with(|| step.clone()).clone();
            }
            document.unsaved = work.remove(&to).unwrap_or_default();
            document.revision += u64::from(!ops.is_empty());
            if let Some((old, new)) = digests.remove(&from)
                && document.disk.digest == Some(old)
            {
                document.disk.digest = Some(new);
            }
            for op in ops {
                let (document, incidental) = (from.clone(), false);
                self.apply(
                    &Edit {
                        document,
                        op,
                        incidental,
                    },
                    true,
                );
            }
            if from != to {
                self.rename_document(Move { from, to })?;
            }
        }
        self.relist();
        self.refresh();
        Ok(names)
    }

    /// A file's content with its references brought up to date, if it has any that need it.
    fn rewritten(
        &self,
        path: &AssetPath,
        remap: &Remap<'_>,
        models: &Models,
    ) -> Result<Option<Rewritten>> {
        let bytes = match path.kind() {
            AssetKind::Scene | AssetKind::Property => self.project.file(path),
            AssetKind::Model => return self.rewritten_model(path, remap, models),
            _ if is_map(path) => self.project.file(path),
            _ => return Ok(None),
        };
        // What lies behind a link out of the project is not ours to change.
        let Ok(file) = bytes else { return Ok(None) };
        let bytes = disk::read(&file).map_err(|problem| problem.in_asset(path))?;
        let digest = Digest::of(&bytes);
        let new = match path.kind() {
            _ if is_map(path) => self.rewritten_map(path, &bytes, remap),
            _ if !remap.may_be_in(&bytes) => Ok(None),
            _ => Content::read(path, bytes).map(|(content, text)| {
                let ops = Some(remap.content(path, &content)).filter(|ops| !ops.is_empty())?;
                content.with(ops.clone()).write(&text, &ops)
            }),
        };
        let new = new.map_err(|mut problem| {
            problem.message += "; this file may refer to what is being moved, so mend it first";
            problem.in_asset(path)
        })?;
        Ok(new.map(|new| (digest, new)))
    }

    fn rewritten_model(
        &self,
        path: &AssetPath,
        remap: &Remap<'_>,
        models: &Models,
    ) -> Result<Option<Rewritten>> {
        let Ok(at) = models.binary_search_by(|(model, _)| model.cmp(path)) else {
            return Ok(None);
        };
        let file = self.project.file(path)?;
        // A model that another program moved names its side files from where it was.
        let former = remap
            .moves
            .iter()
            .find(|(_, to)| *to == path)
            .map(|(from, _)| from);
        let side_file = |side: &str| {
            let places = [path]
                .into_iter()
                .chain(former)
                .filter_map(|model| model.sibling(side).ok());
            let places = places.map(|side| (remap.path(&side), side));
            let exists = |path: &AssetPath| self.assets.files().contains(path);
            let mut found =
                places.filter(|(new, old)| exists(old) || new.as_ref().is_some_and(exists));
            found.next().map(|(new, old)| new.unwrap_or(old))
        };
        let new = models[at]
            .1
            .rewritten(&file, &remap.path_or_same(path), side_file);
        let new = new.map_err(|error| disk::io_error("read", &file, &error))?;
        Ok(new.map(|new| (Digest::of(&new), new)))
    }

    /// Every step of every history, by its id.
    fn moved_history(&self, remap: &Remap<'_>) -> BTreeMap<u64, Arc<Step>> {
        let mut steps = BTreeMap::new();
        let edit = |edit: &Edit| Edit {
            document: remap.path_or_same(&edit.document),
            op: remap.op(&edit.document, &edit.op),
            incidental: edit.incidental,
        };
        for step in self
            .documents
            .values()
            .flat_map(|d| d.done.iter().chain(&d.undone))
        {
            steps.entry(step.id).or_insert_with(|| {
                Arc::new(Step {
                    id: step.id,
                    title: step.title.clone(),
                    edits: step.edits.iter().map(edit).collect(),
                    documents: step
                        .documents
                        .iter()
                        .map(|path| remap.path_or_same(path))
                        .collect(),
                })
            });
        }
        steps
    }

    fn rename_document(&mut self, step: Move) -> Result {
        let (content, Move { from, to }) = (self.content(&step.from)?, step.clone());
        if let Some(mut document) = self.documents.remove(&from) {
            self.revisions.insert(from.clone(), document.revision);
            let former = self.revisions.remove(&to).unwrap_or(0);
            document.revision = document.revision.max(former) + 1;
            self.documents.insert(to.clone(), document);
        }
        match content {
            Content::Scene(scene) => {
                self.library.set_scene(&from, None);
                self.library.set_scene(&to, Some(scene));
            }
            Content::Property(record) => self.library.set_properties([(from, None), (to, record)]),
            Content::Settings(_) => {}
        }
        self.moved.push(step);
        Ok(())
    }
}

fn moved_work<'a>(
    work: impl IntoIterator<Item = (&'a AssetPath, &'a Unsaved)>,
    remap: &Remap<'_>,
) -> Work {
    let moved = |(path, unsaved): (&AssetPath, &Unsaved)| {
        let mut unsaved = unsaved.clone();
        let shared = unsaved.shared.iter_mut().flat_map(|share| &mut share.ops);
        (unsaved.ops.values_mut().chain(shared)).for_each(|op| *op = remap.op(path, op));
        (remap.path_or_same(path), unsaved)
    };
    work.into_iter().map(moved).collect()
}
