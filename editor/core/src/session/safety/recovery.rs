//! Bringing back the unsaved work of a session that crashed.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{AssetPath, Diagnostic, merge::Sides};

use super::withdrawal::{Holder, Withdrawal};
use crate::{
    Result, Session,
    journal::{self, Entry, Orphan, Unsaved, Work},
    session::{Op, content::Content},
};

const TITLE: &str = "Recover unsaved work";

/// What each crashed session left for a document.
fn work_for(path: &AssetPath, orphans: &[Orphan]) -> Vec<Unsaved> {
    let work = orphans.iter().filter_map(|orphan| orphan.work.get(path));
    work.cloned().collect()
}

/// `path`, and the documents that share an unsaved step with it or with one another.
fn group_of(path: &AssetPath, orphans: &[Orphan]) -> BTreeSet<AssetPath> {
    journal::sharing_steps(path, orphans.iter().flat_map(|orphan| &orphan.work))
}

/// The things that some work changed, as they were before it.
fn before(path: &AssetPath, work: &Unsaved) -> Content {
    Content::blank(path).with(work.ops.values().cloned().map(Op::reversed))
}

/// The things that some work changed, as it left them.
fn after(path: &AssetPath, work: &Unsaved) -> Content {
    Content::blank(path).with(work.ops.values().cloned())
}

impl Session {
    /// The documents that have unsaved work left from a crash.
    pub fn recoverable(&mut self) -> Vec<AssetPath> {
        let orphans = Orphan::all(self.project.root());
        let paths = orphans.iter().flat_map(|orphan| orphan.work.keys());
        self.sort_out(paths.cloned().collect(), &orphans)
    }

    /// Whether a document has unsaved work left from a crash.
    pub(crate) fn is_recoverable(&mut self, path: &AssetPath) -> bool {
        let orphans = Orphan::all(self.project.root());
        orphans.iter().any(|orphan| orphan.work.contains_key(path))
            && (self.sort_out(group_of(path, &orphans), &orphans)).contains(path)
    }

    /// Those of `paths` whose files lack their work. The records of the rest are removed, unless
    /// they tie some of the former together.
    fn sort_out(&mut self, mut paths: BTreeSet<AssetPath>, orphans: &[Orphan]) -> Vec<AssetPath> {
        let is_needed = |path: &&AssetPath| {
            let mut work = work_for(path, orphans);
            work.retain(|unsaved| !unsaved.changes_nothing());
            // The crash may have come between a save and the journal's note of it.
            !work.is_empty() && !self.file_holds(path, &work)
        };
        let needed: Vec<_> = paths.iter().filter(is_needed).cloned().collect();
        for path in &needed {
            if paths.contains(path) {
                paths = &paths - &group_of(path, orphans);
            }
        }
        if !paths.is_empty()
            && let Err(problem) = self.remove_orphaned(&paths, orphans)
        {
            tracing::debug!("{problem}");
        }
        needed
    }

    /// Removes the work for `paths` from the journals that were `seen`. One that has been abandoned
    /// since then has yet to be judged.
    fn remove_orphaned(&mut self, paths: &BTreeSet<AssetPath>, seen: &[Orphan]) -> Result {
        self.with_write_lock(|session| {
            let root = session.project.root();
            for mut orphan in Orphan::all(root) {
                let count = orphan.work.len();
                orphan.work.retain(|path, _| !paths.contains(path));
                if orphan.work.len() < count && seen.iter().any(|it| it.file == orphan.file) {
                    orphan.store(root)?;
                }
            }
            Ok(())
        })
    }

    fn file_holds(&self, path: &AssetPath, work: &[Unsaved]) -> bool {
        let Ok((content, ..)) = self.read_from_disk(path) else {
            return false;
        };
        let merged = self.merged_with(path, work, content.clone());
        merged.is_ok_and(|merged| content.diff(&merged).iter().all(Op::only_respells))
    }

    /// `content` with the work of each crashed session merged in.
    fn merged_with(&self, path: &AssetPath, work: &[Unsaved], content: Content) -> Result<Content> {
        work.iter().try_fold(content, |theirs, unsaved| {
            let (base, ours) = (before(path, unsaved), after(path, unsaved));
            let sides = Sides { base, ours, theirs };
            Ok(Content::merge(sides.each_ref(), self.schema())?.0)
        })
    }

    /// Merges the unsaved work of crashed sessions into a document, as one undo step, and returns the
    /// document that holds it. That is a new one beside the file if the file cannot be read.
    ///
    /// Half of a step that spans documents is nobody's work, so the other documents come along.
    pub(crate) fn recover(&mut self, path: &AssetPath) -> Result<AssetPath> {
        // With the lock, no two processes both take the work.
        self.with_write_lock(|session| session.recover_group(path))
    }

    fn recover_group(&mut self, path: &AssetPath) -> Result<AssetPath> {
        let orphans = Orphan::all(self.project.root());
        let group = group_of(path, &orphans);
        let needed = self.sort_out(group.clone(), &orphans);
        if !needed.contains(path) {
            let message = format!("{path} has no unsaved work to recover");
            let nothing = Diagnostic::error("nothing_to_recover", message);
            return self.safety.brought_along.remove(path).ok_or(nothing);
        }
        let mut targets = self.transaction(TITLE, |session| {
            let recovered = needed.iter().map(|path| {
                let target = session.bring_back(path, work_for(path, &orphans))?;
                Ok((path.clone(), target))
            });
            recovered.collect::<Result<BTreeMap<_, _>>>()
        })?;
        // The documents are tied by the steps that they shared, and not by all that was recovered.
        let whole = self.mark_of(self.steps_made);
        for path in &group {
            let target = targets.get(path).unwrap_or(path);
            if self.open_document(target).is_ok()
                && let Some(document) = self.documents.get_mut(target)
            {
                let shares = work_for(path, &orphans).into_iter();
                document.unsaved.add(Entry::Unshared(whole));
                for share in shares.flat_map(|work| work.shared) {
                    document.unsaved.add(Entry::Shared(share));
                }
            }
        }
        if self.rewrite_journal()
            && let Err(problem) = self.remove_orphaned(&group, &orphans)
        {
            tracing::warn!("the work is recovered, and may be offered again: {problem}");
        }
        let target = targets.remove(path).unwrap_or_else(|| path.clone());
        self.safety.brought_along.extend(targets);
        Ok(target)
    }

    /// Recovers one document, as part of the open transaction.
    fn bring_back(&mut self, path: &AssetPath, work: Vec<Unsaved>) -> Result<AssetPath> {
        let target = match self.open_document(path) {
            Ok(()) => {
                let merged = self.merged_with(path, &work, self.content(path)?)?;
                return self.set_content(path, &merged).map(|()| path.clone());
            }
            Err(problem) if self.project.file(path)?.exists() => {
                let beside = self.unused_name(path, "recovered")?;
                tracing::warn!("the work is recovered into {beside}, because of this: {problem}");
                beside
            }
            Err(_) => path.clone(),
        };
        self.recreate_document(&target)?;
        let ops = work
            .into_iter()
            .flat_map(|unsaved| unsaved.ops.into_values());
        self.set_content(&target, &Content::blank(path).with(ops))?;
        Ok(target)
    }

    /// Drops the unsaved work that crashed sessions left for a document. The steps that it shares are
    /// dropped from the work of the other documents too, and the rest of their work stays.
    pub(crate) fn discard_recovery(&mut self, path: &AssetPath) -> Result {
        self.with_write_lock(|session| {
            let root = session.project.root();
            for mut orphan in Orphan::all(root) {
                if let Some(dropped) = orphan.work.remove(path) {
                    session.discard_from(&mut orphan.work, path, &dropped)?;
                    orphan.store(root)?;
                }
            }
            Ok(())
        })
    }

    fn discard_from(&self, rest: &mut Work, path: &AssetPath, dropped: &Unsaved) -> Result {
        let file = before(path, dropped);
        let holders = rest.iter().map(|(other, unsaved)| Holder {
            path: other,
            content: after(other, unsaved),
            unsaved,
        });
        let (holders, schema) = (holders.collect(), self.schema());
        let saved = (!dropped.created).then_some(&file);
        let withdrawal = Withdrawal::careful(path, &dropped.shared, saved, holders, schema)?;
        for (other, content) in &withdrawal.contents {
            let Some(unsaved) = rest.get_mut(other) else {
                continue;
            };
            let ops = after(other, unsaved).diff(content).into_iter();
            let untied = withdrawal.withdrawn.iter().copied().map(Entry::Unshared);
            (ops.map(Entry::Changed).chain(untied)).for_each(|entry| unsaved.add(entry));
        }
        if !withdrawal.kept.is_empty() {
            let mut kept = dropped.clone();
            kept.shared.clone_from(&withdrawal.kept);
            for op in after(path, dropped).diff(&withdrawal.rest(path, file, schema)?) {
                kept.add(Entry::Changed(op));
            }
            rest.insert(path.clone(), kept);
            withdrawal.tell(path);
        }
        Ok(())
    }
}
