//! Undo and redo.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{AssetPath, Diagnostic};

use super::{Document, Edit, Session};
use crate::Result;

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
    fn stacks(&mut self, forward: bool) -> [&mut Vec<Arc<Step>>; 2] {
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
        let (verb, empty) = if forward {
            ("redo", "nothing_to_redo")
        } else {
            ("undo", "nothing_to_undo")
        };
        let mut top = |path: &AssetPath| {
            self.documents.get_mut(path)?.stacks(forward)[0]
                .last()
                .cloned()
        };
        let step = top(path)
            .ok_or_else(|| Diagnostic::error(empty, format!("{path} has nothing to {verb}")))?;
        if let Some(other) = step
            .documents
            .iter()
            .find(|other| top(other).is_none_or(|top| top.id != step.id))
        {
            let message = format!(
                "cannot {verb} \"{}\": it also changed {other}, which has later edits or was closed",
                step.title
            );
            return Err(Diagnostic::error("later_edits", message));
        }
        if forward {
            step.edits.iter().for_each(|edit| self.apply(edit, true));
        } else {
            step.edits
                .iter()
                .rev()
                .for_each(|edit| self.apply(edit, false));
        }
        self.journal(step.edits.iter().map(|edit| edit.entry(forward)).collect());
        for path in &step.documents {
            let Some(document) = self.documents.get_mut(path) else {
                continue;
            };
            let [from, to] = document.stacks(forward);
            to.extend(from.pop());
            document.revision += 1;
            if !document.is_dirty() {
                // Back at its file, it holds no half of any step.
                document.unsaved.shared.clear();
            }
            self.open_prefabs(path);
        }
        Ok(())
    }
}
