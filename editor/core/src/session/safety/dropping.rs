//! Giving up an open document's unsaved work, so that no other is left with half of a step.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{AssetPath, merge::Side};

use super::{
    outside::UNREACHABLE,
    withdrawal::{Holder, Withdrawal},
};
use crate::{
    Result, Session,
    journal::{Entry, Share},
    session::{Edit, Op, content::Content, history::Step, settings::is_settings},
};

const RELOAD: &str = "Reload from disk";

type Entries = Vec<(AssetPath, Entry)>;

impl Session {
    /// Drops a document's unsaved edits for what its file holds. Undo brings them back.
    pub(crate) fn reload(&mut self, path: &AssetPath) -> Result {
        self.open_document(path)?;
        let read = self.read_from_disk(path)?;
        let withdrawal = self.careful_withdrawal(path, Some(&read.0))?;
        let content = withdrawal.rest(path, read.0.clone(), self.schema())?;
        withdrawal.tell(path);
        self.replace_content(path, read, &content, RELOAD, &withdrawal)
    }

    /// Closes a document without saving it.
    pub(in crate::session) fn drop_and_close(&mut self, path: &AssetPath) -> Result {
        if is_settings(path) {
            return self.reload(path);
        }
        if self.shares(path).is_empty() {
            return self.close_with(path, &Withdrawal::default());
        }
        let Ok((file, ..)) = self.read_from_disk(path) else {
            let marks = Vec::from_iter(self.shares(path).iter().map(|share| share.mark));
            return self.close_with(path, &self.forced_withdrawal(path, &marks)?);
        };
        match self.careful_withdrawal(path, Some(&file))? {
            withdrawal if withdrawal.kept.is_empty() => self.close_with(path, &withdrawal),
            _ => self.reload(path),
        }
    }

    /// Closes a document whose file is gone. What it gave to others stays with them, and what it took
    /// goes back.
    pub(in crate::session) fn forget(&mut self, path: &AssetPath) {
        let gave = |share: &Share| {
            let ops = || share.ops.iter();
            ops().any(|op| op.deleted().is_some()) && ops().all(|op| op.added().is_none())
        };
        let shares = self.shares(path).iter();
        let marks = Vec::from_iter(shares.filter(|it| !gave(it)).map(|share| share.mark));
        let withdrawal = self
            .forced_withdrawal(path, &marks)
            .unwrap_or_else(|problem| {
                tracing::warn!(
                    "the steps that {path} shared stay in the other documents: {problem}"
                );
                Withdrawal::default()
            });
        if let Err(problem) = self.close_with(path, &withdrawal) {
            tracing::warn!("{problem}");
        }
    }

    fn close_with(&mut self, path: &AssetPath, withdrawal: &Withdrawal) -> Result {
        // Undoing the withdrawal needs the closed document's part too.
        let own = self.shares(path).iter().rev();
        let own = own.filter(|share| withdrawal.withdrawn.contains(&share.mark));
        let own: Vec<_> = own.cloned().collect();
        let mut entries = Vec::from_iter(self.remove_document(path));
        let marks = withdrawal.withdrawn.iter();
        let unwound = marks.take_while(|mark| self.unwind(**mark, &mut entries));
        let rest = &own[unwound.count().min(own.len())..];
        if !rest.is_empty() {
            let (mut edits, more) = self.withdraw(withdrawal)?;
            entries.extend(more);
            if !edits.is_empty() {
                edits.extend(rest.iter().flat_map(Share::reversed).map(|op| Edit {
                    document: path.clone(),
                    op,
                    incidental: false,
                }));
                self.push_step(format!("Close {} without saving", path.stem()), edits);
            }
        }
        self.journal_withdrawal(withdrawal, entries);
        Ok(())
    }

    /// Takes back a shared step by plain undo or redo, if it is next in each document that holds it.
    fn unwind(&mut self, mark: u32, entries: &mut Entries) -> bool {
        let documents = self.documents.iter();
        let holders = documents.filter(|(_, it)| it.unsaved.share(mark).is_some());
        let holders: Vec<_> = holders.map(|(path, _)| path.clone()).collect();
        let next_in_all = |forward| {
            let mut steps = holders.iter().map(|path| self.next_step(path, forward));
            let is_it = |step: &Arc<Step>| self.mark_of(step.id) == mark;
            let step = steps.next()?.filter(is_it)?;
            (steps.all(|other| other.as_ref().is_some_and(is_it))).then_some((step, forward))
        };
        let Some((step, forward)) = next_in_all(false).or_else(|| next_in_all(true)) else {
            return holders.is_empty();
        };
        entries.extend(self.take_step(&step, forward));
        entries.extend(holders.into_iter().map(|it| (it, Entry::Unshared(mark))));
        true
    }

    /// As [`Self::resolve`]. If their side undoes this document's part of a shared step, the step
    /// is dropped in every document.
    pub(crate) fn resolve_everywhere(
        &mut self,
        path: &AssetPath,
        side: Side,
        chosen: Option<&[usize]>,
    ) -> Result {
        let listed = self.conflicts(path).into_iter().enumerate();
        let contested: BTreeSet<_> = listed
            .filter(|(at, _)| side == Side::Theirs && chosen.is_none_or(|it| it.contains(at)))
            .map(|(_, conflict)| conflict.in_entity().map(|(id, _)| id))
            .collect();
        let is_contested =
            |op: &Op| !matches!(op, Op::Header { .. }) && contested.contains(&op.entity().cloned());
        let steps_before = self.steps_made;
        self.resolve(path, side, chosen)?;

        let (mut content, mut marks) = (self.content(path)?, Vec::new());
        for share in self.shares(path).iter().rev() {
            if share.ops.iter().any(is_contested) && !share.holds_in(path, &content, self.schema())
            {
                let mut rest = share.reversed();
                rest.retain(|op| !is_contested(op));
                content = content.replay(path, &rest, self.schema())?;
                marks.insert(0, share.mark);
            }
        }
        if marks.is_empty() {
            return Ok(());
        }
        let mut withdrawal = self.forced_withdrawal(path, &marks)?;
        withdrawal.contents.insert(path.clone(), content);
        let (edits, entries) = self.withdraw(&withdrawal)?;
        // One undo takes back the choice with all that followed from it.
        let choice = (self.documents.get_mut(path))
            .and_then(|document| document.done.pop_if(|step| step.id > steps_before));
        let earlier = choice.iter().flat_map(|step| step.edits.iter().cloned());
        let edits = earlier.chain(edits).collect();
        self.push_step("Take their side".into(), edits);
        self.journal_withdrawal(&withdrawal, entries);
        Ok(())
    }

    fn shares(&self, path: &AssetPath) -> &[Share] {
        self.documents
            .get(path)
            .map_or(&[], |it| &it.unsaved.shared)
    }

    /// The other documents that hold a part of any step.
    fn holders(&self, but: &AssetPath) -> Result<Vec<Holder<'_>>> {
        if self.shares(but).is_empty() {
            return Ok(Vec::new());
        }
        let others = self.documents.iter();
        let others = others.filter(|(path, it)| *path != but && !it.unsaved.shared.is_empty());
        let holders = others.map(|(path, document)| {
            Ok(Holder {
                path,
                content: self.content(path)?,
                unsaved: &document.unsaved,
            })
        });
        holders.collect()
    }

    fn careful_withdrawal(&self, path: &AssetPath, file: Option<&Content>) -> Result<Withdrawal> {
        let holders = self.holders(path)?;
        Withdrawal::careful(path, self.shares(path), file, holders, self.schema())
    }

    fn forced_withdrawal(&self, path: &AssetPath, marks: &[u32]) -> Result<Withdrawal> {
        Withdrawal::forced(marks, self.holders(path)?, self.schema())
    }

    /// Changes the other documents, and returns the edits for their history and for the journal.
    pub(super) fn withdraw(&mut self, withdrawal: &Withdrawal) -> Result<(Vec<Edit>, Entries)> {
        let (mut edits, mut untied) = (Vec::new(), Vec::new());
        for (path, content) in &withdrawal.contents {
            let ops = self.content(path)?.diff(content);
            edits.extend(ops.into_iter().map(|op| Edit {
                document: path.clone(),
                op,
                incidental: false,
            }));
            let marks = withdrawal.withdrawn.iter();
            untied.extend(marks.map(|mark| (path.clone(), Entry::Unshared(*mark))));
        }
        edits.iter().for_each(|edit| self.apply(edit, true));
        let entries = edits.iter().map(|edit| edit.entry(true)).chain(untied);
        let entries = entries.collect();
        Ok((edits, entries))
    }

    /// Records a withdrawal in one stroke. A document that it has brought back to its file is saved.
    pub(super) fn journal_withdrawal(&mut self, withdrawal: &Withdrawal, entries: Entries) {
        self.journal(entries);
        for path in withdrawal.contents.keys() {
            if let Some(document) = self.documents.get_mut(path) {
                document.current_for = Default::default();
                let is_at_file = document.unsaved.changes_nothing();
                if is_at_file && document.disk.digest.is_some() {
                    document.saved = Some(document.state());
                } else if !document.is_dirty() {
                    document.saved = Some(UNREACHABLE);
                }
            }
            self.open_prefabs(path);
        }
    }
}
