//! What becomes of the unsaved steps that a document shares, when it gives up its unsaved work.
//!
//! Such a step is withdrawn from the other documents, which keep the rest of their work. It is kept
//! in all of them if withdrawing it would delete or duplicate what was done afterwards.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{AssetPath, schema::Schema};

use crate::{
    Result,
    journal::{Share, Unsaved},
    session::{Op, content::Content},
};

/// A document that may hold a part of the steps.
pub(super) struct Holder<'a> {
    pub path: &'a AssetPath,
    /// At least the things that its unsaved work changed.
    pub content: Content,
    pub unsaved: &'a Unsaved,
}

/// The fate of each shared step. Working it out changes nothing.
#[derive(Default)]
pub(super) struct Withdrawal {
    /// The marks of the steps that are dropped in every document, newest first.
    pub withdrawn: Vec<u32>,
    /// What the other documents hold without those.
    pub contents: BTreeMap<AssetPath, Content>,
    /// The document's parts of the steps that are kept in every document, oldest first.
    pub kept: Vec<Share>,
    /// The marks of the steps whose outcome its file has anyway, so that the others keep their parts.
    in_file: Vec<u32>,
    /// The document whose later edits rest on the steps that are kept.
    dependent: Option<AssetPath>,
}

impl Share {
    /// The operations that take it back.
    pub(super) fn reversed(&self) -> Vec<Op> {
        self.ops.iter().cloned().map(Op::reversed).collect()
    }

    /// Whether `content` has its outcome.
    pub(super) fn holds_in(&self, path: &AssetPath, content: &Content, schema: &Schema) -> bool {
        // Replaying leaves what differs from both states as it is, so only taking it back tells.
        let differs = |ops: &[Op]| {
            let replayed = content.clone().replay(path, ops, schema);
            let is_change = |op: &Op| !matches!(op, Op::Header { .. }) && !op.only_respells();
            replayed.map_or(true, |it| content.diff(&it).iter().any(is_change))
        };
        let mut deleted = self.ops.iter().filter_map(Op::deleted);
        deleted.all(|id| content.entity(id).is_none())
            && !differs(&self.ops)
            && differs(&self.reversed())
    }

    fn overlaps(&self, other: &Self) -> bool {
        let own: BTreeSet<_> = self.ops.iter().filter_map(Op::entity).collect();
        let mut others = other.ops.iter().filter_map(Op::entity);
        self.mark != other.mark && others.any(|id| own.contains(id))
    }
}

impl Holder<'_> {
    /// `content` with its file's header, if it differs from the file only by the types that were
    /// listed for edits that are gone.
    fn without_idle_types(&self, content: Content) -> Content {
        let ops = || self.unsaved.ops.values().cloned().map(Op::reversed);
        let is_idle = |op: Op| match (op, &content) {
            (Op::Entity { id, new, .. }, _) => content.entity(&id) == new.as_ref(),
            (Op::Header { new, .. }, Content::Scene(scene)) => {
                new.conflicts == scene.header.conflicts && new.former_ids == scene.header.former_ids
            }
            _ => false,
        };
        match ops().all(is_idle) {
            true => content.with(ops().filter(|op| op.entity().is_none())),
            false => content,
        }
    }

    /// Whether later edits rest on `share`, given what the document would hold `without` it.
    fn depends_on(&self, share: &Share, without: &Content, withdrawn: &[u32]) -> bool {
        let undone = share.reversed();
        let mut doomed = undone.iter().filter_map(Op::deleted);
        let restored = undone.iter().filter_map(Op::added);
        let mut parents = restored.filter_map(|entity| Some(entity.parent.as_ref()?.split().0));
        let shares = self.unsaved.shared.iter().rev();
        let mut later = shares.take_while(|other| other.mark != share.mark);
        // An entity that came with the step has been changed, or has been passed on to a third
        // document; or the parent of one that left has been deleted.
        doomed.any(|id| without.entity(id).is_some())
            || later.any(|other| !withdrawn.contains(&other.mark) && other.overlaps(share))
            || parents
                .any(|id| without.entity(&id).is_none() && self.unsaved.ops.contains_key(&Some(id)))
    }
}

impl Withdrawal {
    /// For a document that goes back to what its `file` holds, if it has one.
    pub(super) fn careful(
        path: &AssetPath,
        shares: &[Share],
        file: Option<&Content>,
        mut holders: Vec<Holder<'_>>,
        schema: &Schema,
    ) -> Result<Self> {
        let mut withdrawal = Self::default();
        for (at, share) in shares.iter().enumerate().rev() {
            // What was made and then moved away before any save lives only in the other document.
            if file.is_some_and(|file| share.holds_in(path, file, schema))
                && !shares.iter().any(|other| other.overlaps(share))
            {
                withdrawal.in_file.push(share.mark);
            } else if !withdrawal.add(share.mark, &mut holders, true, schema)? {
                withdrawal.kept = shares[..=at].to_vec();
                break;
            }
        }
        Ok(withdrawal)
    }

    /// For steps, oldest first, that a document cannot keep. What rests on them stays all the same.
    pub(super) fn forced(
        marks: &[u32],
        mut holders: Vec<Holder<'_>>,
        schema: &Schema,
    ) -> Result<Self> {
        let mut withdrawal = Self::default();
        for mark in marks.iter().rev() {
            withdrawal.add(*mark, &mut holders, false, schema)?;
        }
        Ok(withdrawal)
    }

    /// Withdraws one more step, and says whether it did.
    fn add(
        &mut self,
        mark: u32,
        holders: &mut [Holder<'_>],
        careful: bool,
        schema: &Schema,
    ) -> Result<bool> {
        let mut changed = Vec::new();
        for holder in holders {
            let Some(share) = holder.unsaved.share(mark) else {
                continue;
            };
            let without =
                (holder.content.clone()).replay(holder.path, &share.reversed(), schema)?;
            if careful && holder.depends_on(share, &without, &self.withdrawn) {
                self.dependent = Some(holder.path.clone());
                return Ok(false);
            }
            let without = holder.without_idle_types(without);
            changed.push((holder, without));
        }
        for (holder, without) in changed {
            self.contents.insert(holder.path.clone(), without.clone());
            holder.content = without;
        }
        self.withdrawn.push(mark);
        Ok(true)
    }

    /// What the document is left with: its `file`, and the steps that are kept.
    pub(super) fn rest(&self, path: &AssetPath, file: Content, schema: &Schema) -> Result<Content> {
        self.kept.iter().try_fold(file, |content, share| {
            // An entity may have been edited before it left, and so differ from the file's.
            let gone = share.ops.iter().filter_map(Op::deleted);
            Ok(content.replay(path, &share.ops, schema)?.without(gone))
        })
    }

    /// Whether the document is left with no part of this step.
    pub(super) fn unties(&self, mark: u32) -> bool {
        self.withdrawn.contains(&mark) || self.in_file.contains(&mark)
    }

    /// Says why the document at `path` still has unsaved work, if it has.
    pub(super) fn tell(&self, path: &AssetPath) {
        if let Some(other) = &self.dependent {
            tracing::warn!(
                "{path} keeps, unsaved, the steps that it shares with {other}, whose later edits rest on them"
            );
        }
    }
}
