//! Transactions: the only way in which a document's content changes.

use std::sync::{Arc, Weak};

use dunlin_data::{AssetKind, AssetPath, Diagnostic, Header, PropertyFile, SceneFile};
use indexmap::IndexMap;

use super::{
    Op, Session, document::Text, open::not_a_document, safety::OnDisk, settings::is_settings,
};
use crate::{Result, journal::Entry};

/// An operation on one document.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub document: AssetPath,
    pub op: Op,
    /// Whether it only prepares for another edit, as adding the type table does. Alone, it is rolled back.
    pub incidental: bool,
}

/// The transaction that is under way. Its edits are already applied.
#[derive(Debug, Default)]
pub(super) struct Open {
    title: String,
    edits: Vec<Edit>,
    /// The documents that it made, each with whether it is saved on commit.
    created: Vec<(AssetPath, bool)>,
    /// Where it began.
    start: Mark,
    /// Whether the settings are written on commit, if it changes nothing else.
    saves_settings: bool,
    gesture: bool,
    depth: usize,
}

/// How far a transaction had got, to roll back to.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    edits: usize,
    created: usize,
    /// How many events extensions had emitted.
    events: u64,
}

impl Edit {
    /// What the journal says of it, or of its inverse.
    pub(super) fn entry(&self, forward: bool) -> (AssetPath, Entry) {
        let op = self.op.clone();
        (
            self.document.clone(),
            Entry::Changed(if forward { op } else { op.reversed() }),
        )
    }
}

impl Open {
    fn new(title: &str, gesture: bool, events: u64) -> Self {
        Self {
            title: title.to_owned(),
            start: Mark {
                events,
                ..Mark::default()
            },
            gesture,
            ..Self::default()
        }
    }

    /// Leaves one edit for each thing that was touched, however often that was.
    fn compact(&mut self) {
        let mut merged: IndexMap<_, Edit> = IndexMap::with_capacity(self.edits.len());
        for edit in self.edits.drain(..) {
            match merged.entry((edit.document.clone(), edit.op.entity().cloned())) {
                indexmap::map::Entry::Occupied(mut earlier) => {
                    earlier.get_mut().incidental &= edit.incidental;
                    earlier.get_mut().op.extend(edit.op);
                }
                indexmap::map::Entry::Vacant(place) => drop(place.insert(edit)),
            }
        }
        self.edits.extend(
            merged
                .into_values()
                .filter(|edit| !edit.op.changes_nothing()),
        );
    }
}

impl Session {
    /// Runs `work` as one undo step that applies wholly or not at all. Inside another transaction it
    /// joins that one, and a failure rolls back its own part.
    pub fn transaction<T>(
        &mut self,
        title: &str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let events = self.extensions().emitted();
        let open = (self.open).get_or_insert_with(|| Open::new(title, false, events));
        let mark = Mark {
            edits: open.edits.len(),
            created: open.created.len(),
            events,
        };
        open.depth += 1;
        let outcome = work(self);
        if outcome.is_err() {
            self.roll_back(mark);
        }
        if let Some(open) = &mut self.open {
            open.depth = open.depth.saturating_sub(1);
            match (open.depth, open.gesture) {
                (0, true) => open.compact(),
                (0, false) => self.commit()?,
                _ => {}
            }
        }
        outcome
    }

    /// Opens a transaction that lasts across frames, as a drag does. Commands join it until it is
    /// committed or cancelled. Returns false if one is open already.
    pub fn begin_gesture(&mut self, title: &str) -> bool {
        let (free, events) = (self.open.is_none(), self.extensions().emitted());
        (self.open).get_or_insert_with(|| Open::new(title, true, events));
        free
    }

    /// Whether a gesture is open.
    pub fn in_gesture(&self) -> bool {
        self.open
            .as_ref()
            .is_some_and(|open| open.gesture && open.depth == 0)
    }

    /// Ends the gesture as one undo step, or as none if it changed nothing.
    pub fn commit_gesture(&mut self) -> Result {
        if self.in_gesture() {
            self.commit()
        } else {
            Ok(())
        }
    }

    /// Puts back everything that the gesture has done so far, and leaves it open.
    pub fn rewind_gesture(&mut self) {
        if self.in_gesture() {
            self.roll_back_all();
        }
    }

    /// Ends the gesture and puts back everything that it did.
    pub fn cancel_gesture(&mut self) {
        if self.in_gesture() {
            self.roll_back_all();
            self.open = None;
        }
    }

    fn roll_back_all(&mut self) {
        if let Some(open) = &self.open {
            self.roll_back(open.start);
        }
    }

    fn roll_back(&mut self, mark: Mark) {
        let Mark {
            edits,
            created,
            events,
        } = mark;
        self.hosted.extensions.retract(events);
        let Some(open) = &mut self.open else { return };
        let edits = open.edits.split_off(edits.min(open.edits.len()));
        let created = open.created.split_off(created.min(open.created.len()));
        edits.iter().rev().for_each(|edit| self.apply(edit, false));
        created.iter().for_each(|(path, _)| self.forget(path));
    }

    fn commit(&mut self) -> Result {
        let Some(open) = &mut self.open else {
            return Ok(());
        };
        open.compact();
        let to_save: Vec<_> = open
            .created
            .iter()
            .filter(|(_, save)| *save)
            .map(|(path, _)| path.clone())
            .collect();
        if let Err(problem) = self.save_documents(&to_save) {
            self.roll_back_all();
            self.open = None;
            return Err(problem);
        }
        let Some(Open {
            title,
            edits,
            created,
            saves_settings,
            ..
        }) = self.open.take()
        else {
            return Ok(());
        };
        // What a new file starts with is not a step that could be undone.
        let is_start = |edit: &Edit| {
            to_save.contains(&edit.document) || matches!(edit.op, Op::Property { old: None, .. })
        };
        let mut edited: Vec<_> = edits
            .iter()
            .filter(|edit| !edit.incidental)
            .map(|edit| edit.document.clone())
            .collect();
        edited.dedup();
        let (starts, rest): (Vec<_>, Vec<_>) = edits.into_iter().partition(is_start);
        let (kept, idle): (Vec<_>, Vec<_>) = rest
            .into_iter()
            .partition(|edit| edited.contains(&edit.document));
        idle.iter().rev().for_each(|edit| self.apply(edit, false));
        let created = created.into_iter().map(|(path, _)| (path, Entry::Created));
        let entries = created.chain(starts.iter().chain(&kept).map(|edit| edit.entry(true)));
        let entries = entries.filter(|(path, _)| !to_save.contains(path));
        let entries: Vec<_> = entries.collect();
        let is_alone = !entries.is_empty() && entries.iter().all(|(path, _)| is_settings(path));
        if saves_settings && is_alone {
            return self.commit_settings(title, kept, entries);
        }
        self.push_step(title, kept);
        self.journal_step(self.steps_made, entries);
        Ok(())
    }

    /// Makes a step of the settings alone and writes them, or changes nothing.
    fn commit_settings(
        &mut self,
        title: String,
        edits: Vec<Edit>,
        entries: Vec<(AssetPath, Entry)>,
    ) -> Result {
        let path = Self::settings_document();
        let undone = self.documents.get(&path).map(|it| it.undone.clone());
        self.push_step(title, edits);
        self.journal(entries);
        let Some(step) = self.next_step(&path, false) else {
            return Ok(());
        };
        self.save_settings_after(step, true).inspect_err(|_| {
            if let Some((document, undone)) = self.documents.get_mut(&path).zip(undone) {
                document.undone = undone;
            }
        })
    }

    /// Has the open transaction write the settings when it commits. If it changes other documents
    /// too, the settings are saved with those instead.
    pub(crate) fn save_settings_on_commit(&mut self) {
        if let Some(open) = &mut self.open {
            open.saves_settings = true;
        }
    }

    /// Applies an operation as part of the open transaction.
    pub(crate) fn perform(&mut self, edit: Edit) -> Result {
        if self.open.is_none() {
            return Err(Diagnostic::error(
                "internal",
                "a document was edited outside a transaction",
            ));
        }
        if !edit.op.changes_nothing() {
            self.apply(&edit, true);
            self.open
                .iter_mut()
                .for_each(|open| open.edits.push(edit.clone()));
        }
        Ok(())
    }

    /// Applies an operation, or its inverse.
    pub(super) fn apply(
        &mut self,
        Edit {
            document: path,
            op,
            incidental,
        }: &Edit,
        forward: bool,
    ) {
        let Some(document) = self.documents.get_mut(path) else {
            return;
        };
        if !forward && (*incidental || matches!(op, Op::Header { .. })) {
            document.current_for = Weak::new();
        }
        match op {
            Op::Entity { id, old, new } => {
                document.touched.insert(id.clone());
                self.library
                    .put(path, id, if forward { new } else { old }.clone());
            }
            Op::Header { old, new } => self
                .library
                .set_header(path, Header::clone(if forward { new } else { old })),
            Op::Property { old, new } => self
                .library
                .set_properties([(path.clone(), if forward { new } else { old }.clone())]),
            Op::Settings { old, new } => self.set_settings(if forward { new } else { old }.clone()),
        }
    }

    /// Makes an empty document in the open transaction. With `save`, its file is written on commit,
    /// because other documents are about to refer to it.
    pub(crate) fn create_document(&mut self, path: &AssetPath, save: bool) -> Result {
        let text = self.blank_text(path)?;
        self.check_new_path(path, None)?;
        self.add_document(path, text, save);
        Ok(())
    }

    /// Opens an empty document for work that has lost its file. Work is never refused for its name.
    pub(super) fn recreate_document(&mut self, path: &AssetPath) -> Result {
        self.add_document(path, self.blank_text(path)?, false);
        Ok(())
    }

    /// The text that a new document starts with, unless its name is taken.
    fn blank_text(&self, path: &AssetPath) -> Result<Text> {
        let text = match path.kind() {
            AssetKind::Scene => Text::Scene(SceneFile::default()),
            AssetKind::Property => Text::Property(PropertyFile::default()),
            _ => return Err(not_a_document(path)),
        };
        let on_disk = self
            .assets
            .spelling(path)
            .filter(|other| other.to_path(&self.project.assets()).exists());
        let open = self
            .documents
            .keys()
            .find(|other| other.as_str().to_lowercase() == path.as_str().to_lowercase());
        if let Some(taken) = on_disk
            .or(open)
            .or(self.project.file(path)?.exists().then_some(path))
        {
            return Err(Diagnostic::error(
                "already_exists",
                format!("{taken} exists already"),
            ));
        }
        Ok(text)
    }

    fn add_document(&mut self, path: &AssetPath, text: Text, save: bool) {
        if let Text::Scene(_) = text {
            self.library.set_scene(path, Some(Arc::default()));
        }
        self.adopt(path, text, OnDisk::default());
        self.open
            .iter_mut()
            .for_each(|open| open.created.push((path.clone(), save)));
    }

    /// Readies a scene for an edit: its type table is completed and its values are brought up to date,
    /// in the same undo step. That walks the scene once for each schema.
    pub(crate) fn prepare(&mut self, path: &AssetPath) -> Result {
        let schema = Arc::downgrade(self.schema());
        if self
            .documents
            .get(path)
            .is_some_and(|document| document.current_for.ptr_eq(&schema))
        {
            return Ok(());
        }
        self.open_document(path)?;
        self.upgrade(path, true)?;
        self.documents
            .get_mut(path)
            .into_iter()
            .for_each(|document| document.current_for = schema.clone());
        Ok(())
    }

    /// Brings an open scene's table and values up to date.
    pub(crate) fn upgrade(&mut self, path: &AssetPath, incidental: bool) -> Result {
        let view = self.view(path)?;
        let (upgrade, scene) = (view.upgrade(), view.scene());
        let entities = upgrade.entities.into_iter().map(|(id, new)| Op::Entity {
            old: scene.get(&id).cloned(),
            new: Some(Arc::new(new)),
            id,
        });
        let ops: Vec<_> = entities
            .chain([Op::Header {
                old: Arc::new(scene.header.clone()),
                new: Arc::new(upgrade.header),
            }])
            .collect();
        ops.into_iter().try_for_each(|op| {
            self.perform(Edit {
                document: path.clone(),
                op,
                incidental,
            })
        })
    }
}
