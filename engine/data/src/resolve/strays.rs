//! Entities whose stored parent cannot be used. They are shown somewhere else, and keep what they store.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::View;
use crate::{Diagnostic, Entity, EntityId, Scene, limits, wording};

/// The strays of one scene. In a sound scene there are none.
#[derive(Clone, Debug, Default)]
pub(super) struct Strays(BTreeMap<EntityId, Stray>);

#[derive(Clone, Debug)]
pub(super) struct Stray {
    /// Where it is shown.
    pub parent: Option<EntityId>,
    /// Nothing is wrong if the stored parent is only another spelling of that one.
    pub problem: Option<Diagnostic>,
}

impl Strays {
    pub fn find(view: View<'_>) -> Self {
        let scene = view.scene();
        let mut strays = BTreeMap::new();
        for parent in scene.parents() {
            let found = view.canonical(parent);
            if found.as_ref() == Some(parent) {
                continue;
            }
            let holders = parent
                .as_str()
                .rmatch_indices('/')
                .filter_map(|(end, _)| parent.as_str()[..end].parse().ok());
            let nearest = found
                .clone()
                .or_else(|| holders.filter_map(|holder| view.canonical(&holder)).next());
            for (_, id) in scene.children(Some(parent)) {
                let problem = match &nearest {
                    _ if found.is_some() => None,
                    // While the whole prefab is missing, that is the one thing to report.
                    Some(_) if view.is_broken_instance(&parent.split().0) => None,
                    Some(_) => Some(Diagnostic::warning(
                        "orphan_child",
                        format!(
                            "\"{id}\" is an orphan: its parent \"{parent}\" is no longer in the prefab"
                        ),
                    )),
                    None => Some(Diagnostic::error(
                        "missing_parent",
                        format!(
                            "the parent of \"{id}\" is missing: no entity is \"{parent}\"{}",
                            view.suggest_id(parent)
                        ),
                    )),
                };
                strays.insert(
                    id.clone(),
                    Stray {
                        parent: nearest.clone(),
                        problem,
                    },
                );
            }
        }
        let mut found = Self(strays);
        found.cut_cycles(scene);
        found
    }

    /// Walks up from each parent once, and cuts at a cycle or at the depth limit.
    fn cut_cycles(&mut self, scene: &Scene) {
        let above = |id: &EntityId| {
            Some(scene.get(id)?.parent.as_ref()?.split().0)
                .filter(|parent| scene.get(parent).is_some())
        };
        let mut starts: Vec<EntityId> = scene.parents().map(|parent| parent.split().0).collect();
        starts.sort_unstable();
        let mut depths: HashMap<EntityId, Option<usize>> = HashMap::default();
        for start in starts {
            let mut trail = Vec::new();
            let mut next = Some(start);
            while let Some(id) = next.take_if(|id| !depths.contains_key(id)) {
                depths.insert(id.clone(), None);
                next = above(&id);
                trail.push(id);
            }
            let mut depth = next.as_ref().and_then(|id| *depths.get(id)?);
            if let (Some(first), Some(last)) = (
                trail.iter().position(|id| Some(id) == next.as_ref()),
                trail.last(),
            ) {
                let ids = wording::trail(trail[first..].iter().chain(&next));
                self.cut(
                    last,
                    Diagnostic::error("parent_cycle", format!("the parents form a cycle: {ids}")),
                );
            }
            for id in trail.into_iter().rev() {
                depth = Some(depth.map_or(0, |above| above + 1));
                if depth >= Some(limits::HIERARCHY_DEPTH) {
                    let message = format!(
                        "the hierarchy is more than {} deep, which is the limit",
                        limits::HIERARCHY_DEPTH
                    );
                    self.cut(&id, Diagnostic::error("too_deep", message));
                    depth = Some(0);
                }
                depths.insert(id, depth);
            }
        }
    }

    fn cut(&mut self, id: &EntityId, problem: Diagnostic) {
        self.0.insert(
            id.clone(),
            Stray {
                parent: None,
                problem: Some(problem),
            },
        );
    }

    /// Whether a sound scene is still sound now that `id` has changed from `old`, as far as that can be
    /// told without a search.
    pub fn survive(&self, scene: &Scene, id: &EntityId, old: Option<&Entity>) -> bool {
        let new = scene.get(id);
        let prefab_kept = old.is_none_or(|old| {
            old.prefab.is_none() || new.is_some_and(|new| new.prefab == old.prefab)
        });
        let Some(new) = new.filter(|_| self.0.is_empty() && prefab_kept) else {
            return self.0.is_empty() && prefab_kept && scene.children(Some(id)).is_empty();
        };
        let mut parent = new.parent.as_ref();
        // Well short of the limit, since what lies under the entity is not counted.
        for _ in 0..limits::HIERARCHY_DEPTH / 16 {
            let Some(above) = parent else { return true };
            let Some(entity) = scene.get(above).filter(|_| above != id) else {
                return false;
            };
            parent = entity.parent.as_ref();
        }
        false
    }

    pub fn get(&self, id: &EntityId) -> Option<&Stray> {
        self.0.get(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &EntityId> {
        self.0.keys()
    }

    /// The strays that are shown under `parent`.
    pub fn under(&self, parent: Option<&EntityId>) -> impl Iterator<Item = &EntityId> {
        self.0
            .iter()
            .filter(move |(_, stray)| stray.parent.as_ref() == parent)
            .map(|(id, _)| id)
    }
}
