//! Which entities a sync has to look at.

use std::collections::VecDeque;

use bevy::platform::collections::HashSet;
use dunlin_data::{
    EntityId,
    resolve::{Affected, View},
};

use super::Mirror;

#[derive(Default)]
pub(super) struct Plan {
    /// The entities to spawn or bring up to date, each after any of them that is above it.
    pub kept: Vec<EntityId>,
    /// The placed entities that are no longer in the game.
    pub gone: Vec<EntityId>,
}

impl Mirror {
    pub(super) fn plan(&self, view: View, affected: &Affected) -> Plan {
        match affected {
            Affected::All => {
                let kept = view.map_active(|node| node.id().clone());
                let wanted: HashSet<&EntityId> =
                    kept.iter().filter(|_| !self.placed.is_empty()).collect();
                let gone = self
                    .placed
                    .keys()
                    .filter(|id| !wanted.contains(id))
                    .cloned()
                    .collect();
                drop(wanted);
                Plan { kept, gone }
            }
            Affected::Entities(stored) => {
                let mut open = VecDeque::new();
                for id in stored {
                    open.push_back(id.clone());
                    open.extend(view.inside(id));
                    open.extend(self.inside.get(id).into_iter().flatten().cloned());
                }
                self.spread(view, open)
            }
        }
    }

    /// Adds what follows from each entity's coming, going or moving.
    fn spread(&self, view: View, mut open: VecDeque<EntityId>) -> Plan {
        let (mut plan, mut seen, mut announced) = (Plan::default(), HashSet::new(), HashSet::new());
        while let Some(id) = open.pop_front() {
            if !seen.insert(id.clone()) {
                continue;
            }
            // An id that has become another name for an instance's root is no entity of its own.
            let exists = view.canonical(&id).as_ref() == Some(&id);
            let (active, placed) = (exists && view.is_active(&id), self.placed.get(&id));
            let stored = id.split().0;
            if announced.insert(stored.clone()) {
                let referrers = self.referrers.get(&stored).into_iter().flatten();
                // What an id inside an instance leads to can change though nothing comes or goes.
                let is_instance = view
                    .scene()
                    .get(&stored)
                    .is_some_and(|entity| entity.prefab.is_some());
                if active != placed.is_some() || is_instance || id.is_inner() {
                    open.extend(referrers.cloned());
                } else {
                    announced.remove(&stored);
                }
            }
            if exists && active != placed.is_some() {
                open.extend(view.children(Some(&id)));
            }
            if exists && placed.is_none_or(|placed| placed.parent != view.parent(&id)) {
                // Where files make a cycle of parents, an entity that was not edited may be the one that moves.
                let moved = |above: &EntityId| {
                    self.placed
                        .get(above)
                        .is_none_or(|placed| placed.parent != view.parent(above))
                };
                open.extend(view.ancestors(&id).filter(moved));
            }
            match (active, placed) {
                (true, _) => plan.kept.push(id),
                (false, Some(_)) => plan.gone.push(id),
                (false, None) => {}
            }
        }
        plan.kept
            .sort_by_cached_key(|id| view.ancestors(id).count());
        plan
    }
}
