//! Undo and redo.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{AssetPath, Diagnostic};

use super::{Document, Edit, Session};
use crate::{Result, journal::Entry};

/// One committed transaction. Each document that it changed has it in its history.
#[derive(Debug)]
pub(super) struct Step {
    pub id: u64,
    pub title: String,
    pub edits: Vec<Edit>,
    pub documents: BTreeSet<AssetPath>,
}

impl Document {
    /// The stack that undo or redo takes from, and the one that it adds to.
    pub(super) fn stacks(&mut self, forward: bool) -> [&mut Vec<Arc<Step>>; 2] {
        if forward {
            [&mut self.undone, &mut self.done]
        } else {
            [&mut self.done, &mut self.undone]
        }
    }
}

impl Session {
    pub(super) fn push_step(&mut self, title: String, edits: Vec<Edit>) {
        self.steps_made += 1;
        let documents = edits.iter().map(|edit| edit.document.clone()).collect();
        let step = Arc::new(Step {
            id: self.steps_made,
            title,
            edits,
            documents,
        });
        for path in &step.documents {
            let Some(document) = self.documents.get_mut(path) else {
                continue;
            };
            document.done.push(step.clone());
            document.undone.clear();
            document.revision += 1;
        }
    }

    /// Undoes a document's last step, or redoes its next, in every document that the step changed.
    pub(crate) fn travel(&mut self, path: &AssetPath, forward: bool) -> Result {
        self.open_document(path)?;
        let step = self.next_step(path, forward).ok_or_else(|| match forward {
            true => Diagnostic::error("nothing_to_redo", format!("{path} has nothing to redo")),
            false => Diagnostic::error("nothing_to_undo", format!("{path} has nothing to undo")),
        })?;
        let step = self.rejoin(step, forward)?;
        let was_saved = self.documents.get(path).is_some_and(|it| !it.is_dirty());
        let entries = self.take_step(&step, forward);
        self.journal_step(step.id, entries);
        // Back at its file, a document holds no part of any step.
        let documents = step.documents.iter();
        let at_file = documents.filter(|path| {
            let document = self.documents.get(*path);
            document.is_some_and(|it| !it.is_dirty() && !it.unsaved.shared.is_empty())
        });
        let settled = at_file.map(|path| (path.clone(), Entry::Settled)).collect();
        self.journal(settled);
        match was_saved && step.is_of_settings() {
            true => self.save_settings_after(step, forward),
            false => Ok(()),
        }
    }

    /// The step that a document would redo, or undo.
    pub(super) fn next_step(&self, path: &AssetPath, forward: bool) -> Option<Arc<Step>> {
        let document = self.documents.get(path)?;
        let stack = if forward {
            &document.undone
        } else {
            &document.done
        };
        stack.last().cloned()
    }

    /// Redoes or undoes a step in the open documents whose next step it is, and returns what the
    /// journal is to say of that.
    pub(super) fn take_step(&mut self, step: &Step, forward: bool) -> Vec<(AssetPath, Entry)> {
        let is_next = |path: &&AssetPath| {
            self.next_step(path, forward)
                .is_some_and(|next| next.id == step.id)
        };
        let documents: BTreeSet<_> = step.documents.iter().filter(is_next).collect();
        let edits = step.edits.iter();
        let mut edits: Vec<_> = edits
            .filter(|it| documents.contains(&it.document))
            .collect();
        if !forward {
            edits.reverse();
        }
        edits.iter().for_each(|edit| self.apply(edit, forward));
        for path in documents {
            if let Some(document) = self.documents.get_mut(path) {
                let [from, to] = document.stacks(forward);
                to.extend(from.pop());
                if !forward {
                    document.undone_at = self.steps_made;
                }
                document.revision += 1;
            }
            self.open_prefabs(path);
        }
        edits.iter().map(|edit| edit.entry(forward)).collect()
    }
}
