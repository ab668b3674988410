//! Bringing a step that spans documents back to the top of each one's history.
//!
//! A document loses its history when it is closed, and a change from the disk buries the steps
//! before it. Its part of the step is then worked out afresh from what it holds now.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{AssetPath, Diagnostic, EntityId, SceneFile};

use super::outside::{OnDisk, TAKE_IN, UNREACHABLE};
use crate::{
    Result, Session,
    disk::Digest,
    journal::Entry,
    session::{
        Document, Edit, Op, content::Content, document::Text, history::Step, settings::is_settings,
    },
};

/// What is remembered of a document that has been closed, in place of its history.
#[derive(Default)]
pub(in crate::session) struct Closed {
    /// What its file held when it was last closed.
    pub digest: Option<Digest>,
    /// The entities that left it for other documents.
    departed: BTreeSet<EntityId>,
}

impl Closed {
    pub(in crate::session) fn note(&mut self, path: &AssetPath, document: &Document) {
        self.digest = document.disk.digest;
        let shared = document.done.iter().filter(|it| it.documents.len() > 1);
        let own = shared
            .flat_map(|it| &it.edits)
            .filter(|it| it.document == *path);
        (self.departed).extend(own.filter_map(|it| it.op.deleted()).cloned());
    }
}

/// How one document takes a step that is not next in its history.
struct Part {
    path: AssetPath,
    /// Its part of the step, as a redo would apply it.
    ops: Vec<Op>,
    /// Where the step lies among those that it has done, and what the disk has changed since.
    buried: Option<(usize, Vec<Op>)>,
}

/// What redoing, or undoing, a step does to one document.
fn ops_of(step: &Step, path: &AssetPath, forward: bool) -> Vec<Op> {
    let own = step.edits.iter().filter(|edit| edit.document == *path);
    let ops = own.map(|edit| edit.op.clone());
    match forward {
        true => ops.collect(),
        false => ops.rev().map(Op::reversed).collect(),
    }
}

fn edits_of(path: &AssetPath, ops: Vec<Op>) -> impl Iterator<Item = Edit> {
    ops.into_iter().map(move |op| Edit {
        document: path.clone(),
        op,
        incidental: false,
    })
}

/// The operations of a step whose redo, or undo, leads from `now` to `target`.
fn difference(now: &Content, target: &Content, forward: bool) -> Vec<Op> {
    match forward {
        true => now.diff(target),
        false => target.diff(now),
    }
}

fn refusal(step: &Step, forward: bool, path: &AssetPath, cause: &str) -> Diagnostic {
    let (verb, title) = (if forward { "redo" } else { "undo" }, &step.title);
    let message = format!("cannot {verb} \"{title}\": it also changed {path}, {cause}");
    Diagnostic::error("later_edits", message)
}

impl Session {
    /// Makes `step` the next to be redone, or undone, in each of its documents that still exists.
    pub(in crate::session) fn rejoin(
        &mut self,
        step: Arc<Step>,
        forward: bool,
    ) -> Result<Arc<Step>> {
        let mut parts = Vec::new();
        for path in &step.documents {
            if (self.next_step(path, forward)).is_none_or(|next| next.id != step.id) {
                parts.extend(self.part(&step, path, forward)?);
            } else if is_settings(path) {
                parts.push(self.part_of_settings(&step, path, forward)?);
            }
        }
        if parts.is_empty() {
            return Ok(step);
        }
        let mut edits = step.edits.clone();
        edits.retain(|edit| parts.iter().all(|part| part.path != edit.document));
        for part in &parts {
            edits.extend(edits_of(&part.path, part.ops.clone()));
        }
        let joined = Arc::new(Step {
            id: step.id,
            title: step.title.clone(),
            edits,
            documents: step.documents.clone(),
        });
        for path in &step.documents {
            let stack = self.documents.get_mut(path).map(|it| it.stacks(forward));
            if let Some([from, _]) = stack
                && let Some(next) = from.last_mut().filter(|next| next.id == step.id)
            {
                *next = joined.clone();
            }
        }
        for part in parts {
            self.join(part, &joined, forward);
        }
        Ok(joined)
    }

    /// A change from the disk is no step in the settings' history, so any step may be out of date.
    fn part_of_settings(&self, step: &Step, path: &AssetPath, forward: bool) -> Result<Part> {
        let (now, ops) = (self.content(path)?, ops_of(step, path, forward));
        let target = match &ops[..] {
            [Op::Settings { old, new }] if *old == self.settings => Content::Settings(new.clone()),
            _ => now.clone().replay(path, &ops, self.schema())?,
        };
        Ok(Part {
            path: path.clone(),
            ops: difference(&now, &target, forward),
            buried: None,
        })
    }

    /// There is none if the document is gone, and the step has nothing to put into it.
    fn part(&mut self, step: &Step, path: &AssetPath, forward: bool) -> Result<Option<Part>> {
        let mut ops = ops_of(step, path, forward);
        if !self.documents.contains_key(path) && !self.project.file(path)?.exists() {
            // What the step takes out of the other documents needs a place, so the scene is made anew.
            let adds = ops.iter().any(|op| op.added().is_some());
            let blank = Content::blank(path);
            ops.retain(|op| op.added().is_some() || op.entity().is_none());
            let target = blank.clone().with(ops);
            return Ok(adds.then(|| Part {
                path: path.clone(),
                ops: difference(&blank, &target, forward),
                buried: None,
            }));
        }
        self.open_document(path)?;
        let (now, document) = (self.content(path)?, &self.documents[path]);
        let at = document.done.iter().rposition(|other| other.id == step.id);
        let since = &document.done[at.map_or(0, |at| at + 1)..];
        let is_blocked = match forward {
            true => document.undone.iter().any(|other| other.id == step.id),
            false => since.iter().any(|other| other.title != TAKE_IN),
        };
        if is_blocked {
            let cause = match forward {
                true => "which has earlier steps to redo",
                false => "which has later edits; undo those first",
            };
            return Err(refusal(step, forward, path, cause));
        }

        // The other document would get a second copy of an entity that has moved on from this one.
        let departed = self.safety.closed.get(path).map(|it| &it.departed);
        let mut absent = (ops.iter().filter_map(Op::deleted)).filter(|id| now.entity(id).is_none());
        if absent.any(|id| forward || departed.is_some_and(|it| it.contains(id))) {
            let cause = "from which what it moved has since been moved on or deleted";
            return Err(refusal(step, forward, path, cause));
        }

        let mut target = now.clone().replay(path, &ops, self.schema())?;
        let doomed = ops.iter().filter_map(Op::deleted);
        let changed: BTreeSet<_> = doomed.filter(|id| target.entity(id).is_some()).collect();
        if !changed.is_empty() {
            // The user's own later edits to an entity go with it, and redo brings them back.
            if !document.disk.is_as_closed || target.would_orphan(&changed) {
                let cause = "where what it would remove has been changed or added to since";
                return Err(refusal(step, forward, path, cause));
            }
            target = target.without(changed);
        }
        let buried = at.filter(|_| !forward).map(|at| {
            let edits = document.done[at..].iter().flat_map(|it| &it.edits).rev();
            let undone = edits.filter(|edit| edit.document == *path);
            let before = now.clone().with(undone.map(|it| it.op.clone().reversed()));
            (at, before.diff(&target))
        });
        let (path, ops) = (path.clone(), difference(&now, &target, forward));
        Ok(Some(Part { path, ops, buried }))
    }

    /// Puts the step into one document's history.
    fn join(&mut self, part: Part, step: &Arc<Step>, forward: bool) {
        let path = &part.path;
        if (self.next_step(path, forward)).is_some_and(|next| next.id == step.id) {
            return;
        }
        if !self.documents.contains_key(path) {
            self.library.set_scene(path, Some(Arc::default()));
            self.adopt(path, Text::Scene(SceneFile::default()), OnDisk::default());
            self.journal(vec![(path.clone(), Entry::Created)]);
        }
        self.steps_made += 1;
        let Some(document) = self.documents.get_mut(path) else {
            return;
        };
        if forward {
            document.undone = vec![step.clone()];
            // Its file may hold what the step once led to, which is not what it leads to now.
            if document.saved == Some(step.id) {
                document.saved = Some(UNREACHABLE);
            }
            return;
        }
        let was_saved = !document.is_dirty();
        let (at, from_disk) = part.buried.unwrap_or_default();
        document.done.truncate(at);
        if !from_disk.is_empty() {
            document.done.push(Arc::new(Step {
                id: self.steps_made,
                title: TAKE_IN.into(),
                edits: edits_of(path, from_disk).collect(),
                documents: [path.clone()].into(),
            }));
        }
        if was_saved {
            document.saved = Some(step.id);
        } else if [Some(step.id), Some(document.state())].contains(&document.saved) {
            document.saved = Some(UNREACHABLE);
        }
        document.done.push(step.clone());
    }
}
