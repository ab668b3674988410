//! The project's settings as a document, so that a change to them is a step like any other.
//!
//! The document is always open. Commands name it `dunlin.ron`, though it lies beside `assets/`.

use std::{path::PathBuf, sync::Arc};

use dunlin_data::{AssetPath, Diagnostic, ProjectFile, Value, text};

use super::{Edit, Op, Session, assets::in_project, content::Content, history::Step};
use crate::{Result, journal::Entry};

pub(super) fn is_settings(path: &AssetPath) -> bool {
    path.as_str() == ProjectFile::NAME
}

/// A document's path from the project's folder.
pub(super) fn stored_at(path: &AssetPath) -> String {
    match is_settings(path) {
        true => ProjectFile::NAME.into(),
        false => in_project(path),
    }
}

/// Says which document a problem is about.
pub(super) fn about(path: &AssetPath, problem: Diagnostic) -> Diagnostic {
    match is_settings(path) {
        true => problem.in_file(ProjectFile::NAME),
        false => problem.in_asset(path),
    }
}

impl Step {
    /// Whether it changes the settings and nothing else.
    pub(super) fn is_of_settings(&self) -> bool {
        self.documents.iter().all(is_settings)
    }
}

impl Session {
    /// The name of the settings among the documents.
    pub fn settings_document() -> AssetPath {
        ProjectFile::NAME.parse().expect("a plain file name")
    }

    pub(super) fn open_settings(&mut self) -> Result {
        let path = Self::settings_document();
        let (content, text, on_disk) = self.read_from_disk(&path)?;
        self.adopt(&path, text, on_disk);
        if let Content::Settings(record) = content {
            self.set_settings(record);
        }
        Ok(())
    }

    /// Where a document lies or would lie, unless a link leads that out of the project.
    pub(super) fn file_of(&self, path: &AssetPath) -> Result<PathBuf> {
        if !is_settings(path) {
            return self.project.file(path);
        }
        let file = self.project.root().join(ProjectFile::NAME);
        if file.is_symlink() {
            self.project.settings_bytes()?;
        }
        Ok(file)
    }

    pub(super) fn set_settings(&mut self, record: Arc<Value>) {
        match typed(&record) {
            Ok(settings) => self.project.set_settings(settings),
            Err(problem) => tracing::error!("{problem}"),
        }
        self.settings = record;
        self.library.touch_asset(Self::settings_document());
    }

    /// Changes the settings as part of the open transaction. What stays the same keeps its text.
    pub(crate) fn put_settings(&mut self, new: &ProjectFile) -> Result {
        let (document, old) = (Self::settings_document(), self.settings.clone());
        if let Some(clash) = self.documents.get(&document).and_then(|it| it.clash()) {
            return Err(clash.diagnostic(&document));
        }
        let new = Arc::new(rewritten(&old, &spelt(&typed(&old)?)?, &spelt(new)?));
        typed(&new)?;
        self.perform(Edit {
            document,
            op: Op::Settings { old, new },
            incidental: false,
        })
    }

    /// Writes the settings after a step of theirs alone was done, or undone. If they cannot be
    /// written, that is taken back.
    pub(super) fn save_settings_after(&mut self, step: Arc<Step>, forward: bool) -> Result {
        let path = Self::settings_document();
        let Err(problem) = self.save_document(&path) else {
            return Ok(());
        };
        // The attempt may have taken in a change from the disk.
        let step = self.rejoin(step, !forward)?;
        let entries = self.take_step(&step, !forward);
        self.journal(entries);
        let document = self.documents.get_mut(&path);
        if let Some(document) = document.filter(|it| it.unsaved.changes_nothing()) {
            document.saved = Some(document.state());
            self.journal(vec![(path, Entry::Settled)]);
        }
        Err(problem)
    }

    /// The document that Redo, or Undo, acts on while the user works in `edited`. The settings have
    /// no tab, so their steps take turns with that document's, in the order in which they were made.
    pub fn next_in_history(&self, edited: Option<&AssetPath>, forward: bool) -> Option<AssetPath> {
        let settings = Self::settings_document();
        let next_of_edited = |forward| self.next_step(edited?, forward).map(|step| step.id);
        let undone_at = self.documents.get(&settings)?.undone_at;
        let is_next = |step: Arc<Step>| {
            step.is_of_settings()
                && match forward {
                    false => next_of_edited(false) < Some(step.id),
                    // An edit made since the undo ends the way forward, as it does in one history.
                    true => {
                        next_of_edited(false) <= Some(undone_at)
                            && next_of_edited(true).is_none_or(|id| step.id < id && id <= undone_at)
                    }
                }
        };
        match self.next_step(&settings, forward).is_some_and(is_next) {
            true => Some(settings),
            false => edited.cloned(),
        }
    }
}

/// What a record says. Where it lists a conflict, that is our side.
fn typed(record: &Value) -> Result<ProjectFile> {
    crate::project::read_settings(text::pretty(record).as_bytes())
}

fn spelt(settings: &ProjectFile) -> Result<Value> {
    let refused =
        |cause| Diagnostic::error("bad_arguments", format!("these are not settings: {cause}"));
    text::parse(&ron::to_string(settings).map_err(refused)?)
}

/// What the file says, with only the fields that differ between `old` and `new` replaced.
fn rewritten(stored: &Value, old: &Value, new: &Value) -> Value {
    if let Some((name, Some(body))) = stored.variant() {
        return Value::named(name.clone(), rewritten(body, old, new));
    }
    let mut fields = stored.fields().unwrap_or_default().to_vec();
    fields.retain(|(key, _)| new.field(key).is_some() || old.field(key).is_none());
    for (key, new) in new.fields().unwrap_or_default() {
        let old = old.field(key).cloned().unwrap_or_else(Value::unit);
        if old == *new {
            continue;
        }
        let at = fields.iter().position(|(other, _)| other == key);
        let value = match new {
            Value::Struct(_) => rewritten(at.map_or(&Value::unit(), |at| &fields[at].1), &old, new),
            // People write an optional setting without `Some`.
            Value::Option(Some(inner)) => Value::clone(inner),
            _ => new.clone(),
        };
        match at {
            Some(at) => fields[at].1 = value,
            None => fields.push((key.clone(), value)),
        }
    }
    Value::structure(fields)
}
