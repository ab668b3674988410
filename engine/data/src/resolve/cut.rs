//! Whether a scene is shown whole.

use super::View;
use crate::Diagnostic;

impl View<'_> {
    /// Why the scene is cut short or cut apart, if that is for a limit or a cycle of prefabs.
    pub fn cut_short(&self) -> Option<Diagnostic> {
        let cycles = self
            .scene()
            .prefabs()
            .filter_map(|prefab| self.prefab_fault(prefab));
        let strays = self.strays();
        let depths = strays
            .ids()
            .filter_map(|id| strays.get(id)?.problem.clone());
        let cuts = |problem: &Diagnostic| matches!(problem.code, "prefab_cycle" | "too_deep");
        let found = self
            .past_limit()
            .or_else(|| cycles.chain(depths).filter(cuts).min());
        found.map(|problem| problem.in_asset(self.path))
    }
}
