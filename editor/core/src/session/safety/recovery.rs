//! Bringing back the unsaved work of a session that crashed.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, Diagnostic, merge::Sides};

use crate::{
    Result, Session,
    journal::{self, Orphan, Unsaved},
    session::{Op, content::Content},
};

const TITLE: &str = "Recover unsaved work";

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
    pub(crate) fn is_recoverable(&mut self, path: &AssetPath) -> bool {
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

    /// The other documents that share an unsaved step with this one, or with one another.
    fn partners(&mut self, path: &AssetPath) -> Vec<AssetPath> {
        let orphans = Orphan::all(self.project.root());
        let mut found = journal::sharing_steps(path, orphans.iter().flat_map(|it| &it.work));
        found.retain(|other| other != path && self.is_recoverable(other));
        found.into_iter().collect()
    }

    /// Merges the unsaved work of crashed sessions into a document, as one undo step, and returns the
    /// document that holds it. That is a new one beside the file if the file cannot be read.
    ///
    /// Half of a step that spans documents is nobody's work, so the other documents come along.
    pub(crate) fn recover(&mut self, path: &AssetPath) -> Result<AssetPath> {
        if !self.is_recoverable(path) {
            let message = format!("{path} has no unsaved work to recover");
            let nothing = Diagnostic::error("nothing_to_recover", message);
            return self.safety.brought_along.remove(path).ok_or(nothing);
        }
        let (partners, mut brought) = (self.partners(path), Vec::new());
        let target = self.transaction(TITLE, |session| {
            let target = session.bring_back(path)?;
            for other in partners {
                match session.transaction(TITLE, |session| session.bring_back(&other)) {
                    Ok(holder) => brought.push((other, holder)),
                    Err(problem) => tracing::warn!("{other} is yet to be recovered: {problem}"),
                }
            }
            Ok(target)
        })?;
        if self.rewrite_journal() {
            for done in brought.iter().map(|(other, _)| other).chain([path]) {
                self.discard_recovery(done)?;
            }
        }
        self.safety.brought_along.extend(brought);
        Ok(target)
    }

    /// Recovers one document, as part of the open transaction.
    fn bring_back(&mut self, path: &AssetPath) -> Result<AssetPath> {
        let work = self.orphaned(path);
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
        self.create_document(&target, false)?;
        let ops = work
            .into_iter()
            .flat_map(|unsaved| unsaved.ops.into_values());
        self.set_content(&target, &Content::blank(path).with(ops))?;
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
