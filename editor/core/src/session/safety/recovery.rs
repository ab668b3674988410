//! Bringing back the unsaved work of a session that crashed.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, Diagnostic, merge::Sides};

use crate::{
    Result, Session,
    journal::{Orphan, Unsaved},
    session::{Op, content::Content},
};

impl Session {
    /// The documents that have unsaved work left from a crash.
    pub fn recoverable(&mut self) -> Vec<AssetPath> {
        let orphans = Orphan::all(self.project.root()).into_iter();
        let paths: BTreeSet<_> = orphans.flat_map(|orphan| orphan.work.into_keys()).collect();
        paths
            .into_iter()
            .filter(|path| self.is_recoverable(path))
            .collect()
    }

    /// Whether a document has unsaved work left from a crash.
    pub fn is_recoverable(&mut self, path: &AssetPath) -> bool {
        let mut work = self.orphaned(path);
        work.retain(|unsaved| unsaved.created || !unsaved.ops.values().all(Op::changes_nothing));
        // The crash may have come between a save and the journal's note of it.
        let needed = !work.is_empty() && !self.file_holds(path, &work);
        if !needed && let Err(problem) = self.discard_recovery(path) {
            tracing::debug!("{problem}");
        }
        needed
    }

    fn orphaned(&self, path: &AssetPath) -> Vec<Unsaved> {
        let orphans = Orphan::all(self.project.root()).into_iter();
        orphans
            .filter_map(|mut orphan| orphan.work.remove(path))
            .collect()
    }

    fn file_holds(&mut self, path: &AssetPath, work: &[Unsaved]) -> bool {
        let Ok((content, ..)) = self.read_from_disk(path) else {
            return false;
        };
        let merged = self.merged_with(path, work, content.clone());
        merged.is_ok_and(|merged| content.diff(&merged).iter().all(Op::only_respells))
    }

    /// `content` with the work of each crashed session merged in.
    fn merged_with(&self, path: &AssetPath, work: &[Unsaved], content: Content) -> Result<Content> {
        work.iter().try_fold(content, |theirs, unsaved| {
            let ops = || unsaved.ops.values().cloned();
            let base = Content::blank(path).with(ops().map(Op::reversed));
            let ours = Content::blank(path).with(ops());
            let sides = Sides { base, ours, theirs };
            Ok(Content::merge(sides.each_ref(), self.schema())?.0)
        })
    }

    /// Merges the unsaved work of crashed sessions into a document, as one undo step, and returns the
    /// document that holds it. That is a new one beside the file if the file cannot be read.
    pub(crate) fn recover(&mut self, path: &AssetPath) -> Result<AssetPath> {
        if !self.is_recoverable(path) {
            let message = format!("{path} has no unsaved work to recover");
            return Err(Diagnostic::error("nothing_to_recover", message));
        }
        let work = self.orphaned(path);
        let opened = self.open_document(path);
        let target = match &opened {
            Err(problem) if self.project.file(path)?.exists() => {
                let beside = self.unused_name(path, "recovered")?;
                tracing::warn!("the work is recovered into {beside}, because of this: {problem}");
                beside
            }
            _ => path.clone(),
        };
        self.transaction("Recover unsaved work", |session| {
            let content = if opened.is_ok() {
                session.merged_with(path, &work, session.content(path)?)?
            } else {
                session.create_document(&target, false)?;
                let ops = work
                    .iter()
                    .flat_map(|unsaved| unsaved.ops.values().cloned());
                Content::blank(path).with(ops)
            };
            session.set_content(&target, &content)
        })?;
        if self.rewrite_journal() {
            self.discard_recovery(path)?;
        }
        Ok(target)
    }

    /// Drops the unsaved work that crashed sessions left for a document.
    pub(crate) fn discard_recovery(&mut self, path: &AssetPath) -> Result {
        for mut orphan in Orphan::all(self.project.root()) {
            if orphan.work.remove(path).is_some() {
                orphan.store(self.project.root())?;
            }
        }
        Ok(())
    }
}
