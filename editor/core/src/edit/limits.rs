//! Refusing an edit that would take a document past one of the [limits].

use dunlin_data::{AssetPath, Diagnostic, Value, limits};

use crate::{Result, Session};

/// How far past the limits a scene was before an edit. One that is past them can still be worked on.
#[must_use = "the edit is only refused by `check`"]
pub(crate) struct LimitGuard<'a> {
    document: &'a AssetPath,
    before: Vec<Diagnostic>,
}

impl LimitGuard<'_> {
    /// Refuses what has been done since, if it passes a limit anew.
    pub fn check(self, session: &Session) -> Result {
        let mut after = session.limit_faults(self.document)?;
        if after.len() <= self.before.len() {
            return Ok(());
        }
        let new = after.iter().position(|fault| !self.before.contains(fault));
        Err(after.swap_remove(new.unwrap_or(0)))
    }
}

impl Session {
    /// Call before an edit that adds or moves entities.
    pub(crate) fn guard_limits<'a>(&mut self, document: &'a AssetPath) -> Result<LimitGuard<'a>> {
        self.open_document(document)?;
        let before = self.limit_faults(document)?;
        Ok(LimitGuard { document, before })
    }

    /// Those of a scene, and of the open scenes that may hold it as a prefab.
    fn limit_faults(&self, document: &AssetPath) -> Result<Vec<Diagnostic>> {
        let (library, view) = (self.library(), self.view(document)?);
        let holders = library.scenes().filter(|(path, scene)| {
            *path == document || view.last_root().is_some() && scene.prefabs().next().is_some()
        });
        let expansions = holders.filter_map(|(path, _)| library.view(path)?.expansion_fault());
        Ok(expansions.chain(view.depth_faults()).collect())
    }
}

/// Refuses a value that could not be read back from a file.
pub(crate) fn check_nesting(value: &Value) -> Result {
    let limit = limits::VALUE_DEPTH;
    if value.depth() <= limit {
        return Ok(());
    }
    let message = format!("the value would be nested too deeply: the limit is {limit} levels");
    Err(Diagnostic::error("too_deep", message))
}
