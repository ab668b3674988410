//! The live diagnostics, counted.

use std::ops::Deref;

use dunlin_core::{Problems, Session};
use dunlin_data::{AssetPath, Diagnostic, resolve::Changes};

/// The problems of the project and its open documents, as of the start of this frame or of a drag.
#[derive(Default)]
pub struct LiveProblems {
    problems: Problems,
    errors: usize,
    warnings: usize,
    revision: u64,
    project_is_stale: bool,
    /// What a drag has changed, which is checked once, when it ends.
    unchecked: Changes,
}

impl LiveProblems {
    /// How many are errors.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// How many are warnings.
    pub fn warnings(&self) -> usize {
        self.warnings
    }

    /// A number that rises whenever they may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Has those that belong to no scene looked for again, as after a build.
    pub fn recheck_project(&mut self) {
        self.project_is_stale = true;
    }

    /// Takes what extensions' validators have found in a scene, in place of what they found before.
    pub(crate) fn set_findings(&mut self, scene: AssetPath, found: Vec<Diagnostic>) {
        self.problems.findings.insert(scene, found);
        self.recheck_project();
    }

    /// Drops all findings, and looks again at which extensions have failed.
    pub(crate) fn forget_findings(&mut self) {
        self.problems.findings.clear();
        self.recheck_project();
    }

    /// Whether a drag has ended whose changes are yet to be checked.
    pub(crate) fn is_behind(&self, session: &Session) -> bool {
        !self.unchecked.is_empty() && !session.in_gesture()
    }

    pub(super) fn update(&mut self, session: &Session, changes: &Changes) {
        self.unchecked.absorb(changes.clone());
        self.unchecked.assets.extend(session.take_decoded());
        if session.in_gesture() {
            return;
        }
        let changes = &std::mem::take(&mut self.unchecked);
        let recheck = std::mem::take(&mut self.project_is_stale);
        if changes.is_empty() && !recheck && self.revision > 0 {
            return;
        }
        self.problems.update(session, changes);
        if recheck {
            // Changes that name no entity make it look at the project.
            let mut nameless = Changes::default();
            nameless.structure = true;
            self.problems.update(session, &nameless);
        }
        self.errors = self.problems.all().filter(|it| it.is_error()).count();
        self.warnings = self.problems.all().count() - self.errors;
        self.revision += 1;
    }
}

impl Deref for LiveProblems {
    type Target = Problems;

    fn deref(&self) -> &Problems {
        &self.problems
    }
}

impl super::Context {
    /// Shows the first few warnings of a command. The command has put all of them in the console.
    pub(crate) fn show_warnings(&mut self, warnings: &[String]) {
        const SHOWN: usize = 3;
        let rest = warnings.len().saturating_sub(SHOWN);
        let more = (rest > 0).then(|| format!("The console has {rest} more"));
        let shown = warnings
            .iter()
            .take(SHOWN)
            .map(|it| crate::words::sentence(it));
        for text in shown.chain(more) {
            self.toasts.push(crate::theme::Tone::Warning, text);
        }
    }
}
