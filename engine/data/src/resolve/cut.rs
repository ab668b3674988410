//! Whether a scene is shown whole.

use super::View;
use crate::Diagnostic;

impl View<'_> {
    /// Why the scene is cut short or cut apart, if that is for a limit or a cycle of prefabs.
    pub fn cut_short(&self) -> Option<Diagnostic> {
        let cycles = self
            .scene()
            .prefabs()
            .filter_map(|prefab| self.prefab_fault(prefab))
            .filter(|problem| problem.code == "prefab_cycle");
        let found = self
            .past_limit()
            .or_else(|| cycles.chain(self.depth_faults()).min());
        found.map(|problem| problem.in_asset(self.path))
    }

    /// Why the scene's instances are not shown whole, if they are past a limit.
    pub fn past_limit(&self) -> Option<Diagnostic> {
        self.expansion_fault().or_else(|| {
            let prefabs = self.library.prefabs_under(self.path);
            let mut others = prefabs.iter().filter(|prefab| *prefab != self.path);
            others.find_map(|prefab| {
                let fault = self.library.view(prefab)?.depth_faults().next()?;
                let message = format!("in the prefab {prefab}, {}", fault.message);
                Some(Diagnostic::error(fault.code, message).in_asset(self.path))
            })
        })
    }

    /// The error for each stored entity at which the hierarchy passes its limit, counted through prefabs.
    pub fn depth_faults(&self) -> impl Iterator<Item = Diagnostic> {
        let strays = self.strays();
        let problems = strays
            .ids()
            .filter_map(|id| strays.get(id)?.problem.as_ref());
        problems.filter(|it| it.code == "too_deep").cloned()
    }
}
