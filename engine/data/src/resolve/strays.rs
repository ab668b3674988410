//! Entities whose stored parent cannot be used. They are shown somewhere else, and keep what they store.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::View;
use crate::{Diagnostic, Entity, EntityId, Scene, limits, wording};

/// The strays of one scene. In a sound scene there are none.
#[derive(Clone, Debug, Default)]
pub(super) struct Strays {
    found: BTreeMap<EntityId, Stray>,
    /// No entity has more ancestors than this, even one inside an instance.
    depth_bound: usize,
}

/// How many ancestors each stored entity has that is, or holds, the parent of another.
type Depths = HashMap<EntityId, Option<usize>>;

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
        let mut strays = Self {
            found: strays,
            depth_bound: 0,
        };
        let depths = strays.cut_cycles(view);
        strays.cut_deep_instances(view, &depths);
        strays
    }

    /// The most ancestors that an entity of a scene has, through its prefabs and up to the limit.
    pub fn height(view: View<'_>) -> usize {
        let depths = Self::default().cut_cycles(view);
        let heights = families(view, &depths).flat_map(|(parent, depth)| {
            let children = view.scene().children(parent).iter();
            children.map(move |(_, id)| depth + instance_height(view, id))
        });
        heights.max().unwrap_or(0).min(limits::HIERARCHY_DEPTH)
    }

    /// Cuts where the limit is passed inside an instance, or under an entity inside one.
    fn cut_deep_instances(&mut self, view: View<'_>, depths: &Depths) {
        let scene = view.scene();
        let samples = scene
            .prefabs()
            .filter_map(|prefab| scene.instances_of(prefab).next());
        let tallest = samples.map(|id| instance_height(view, id)).max();
        for (parent, depth) in families(view, depths) {
            let most = depth + tallest.unwrap_or(0);
            self.depth_bound = self.depth_bound.max(most);
            if most <= limits::HIERARCHY_DEPTH {
                continue;
            }
            for (_, id) in scene.children(parent) {
                let deepest = depth + instance_height(view, id);
                if deepest > limits::HIERARCHY_DEPTH && self.get(id).is_none() {
                    self.cut(id, too_deep());
                }
            }
        }
    }

    /// Walks up from each parent once, and cuts at a cycle or at the depth limit.
    fn cut_cycles(&mut self, view: View<'_>) -> Depths {
        let scene = view.scene();
        let above = |id: &EntityId| {
            Some(scene.get(id)?.parent.as_ref()?.split().0)
                .filter(|parent| scene.get(parent).is_some())
        };
        let mut starts: Vec<EntityId> = scene.parents().map(|parent| parent.split().0).collect();
        starts.sort_unstable();
        let mut depths = Depths::default();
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
                let parent = scene.get(&id).and_then(|entity| entity.parent.as_ref());
                let inside = || parent.map_or(0, |parent| depth_in_instance(view, parent));
                depth = Some(depth.map_or(0, |above| above + inside() + 1));
                // Something lies under it, one level further down.
                if depth >= Some(limits::HIERARCHY_DEPTH) {
                    self.cut(&id, too_deep());
                    depth = Some(0);
                }
                depths.insert(id, depth);
            }
        }
        depths
    }

    fn cut(&mut self, id: &EntityId, problem: Diagnostic) {
        self.found.insert(
            id.clone(),
            Stray {
                parent: None,
                problem: Some(problem),
            },
        );
    }

    /// Whether a sound scene is still sound now that `id` has changed from `old`, as far as that can be
    /// told without a search. `height` is that of the entity's prefab.
    pub fn survive(
        &mut self,
        scene: &Scene,
        id: &EntityId,
        old: Option<&Entity>,
        height: usize,
    ) -> bool {
        let (new, sound) = (scene.get(id), self.found.is_empty());
        let prefab_kept = old.is_none_or(|old| {
            old.prefab.is_none() || new.is_some_and(|new| new.prefab == old.prefab)
        });
        let childless = scene.children(Some(id)).is_empty();
        let Some(new) = new.filter(|_| sound && prefab_kept) else {
            return sound && prefab_kept && childless;
        };
        let mut parent = new.parent.as_ref();
        for depth in 0..limits::HIERARCHY_DEPTH / 16 {
            let Some(above) = parent else {
                // What lies under the entity is not measured: it goes down by `depth` at the most.
                if !childless || scene.adopted_by(id).next().is_some() {
                    self.depth_bound += depth;
                }
                self.depth_bound = self.depth_bound.max(depth + height);
                return self.depth_bound <= limits::HIERARCHY_DEPTH;
            };
            let Some(entity) = scene.get(above).filter(|_| above != id) else {
                return false;
            };
            parent = entity.parent.as_ref();
        }
        false
    }

    pub fn get(&self, id: &EntityId) -> Option<&Stray> {
        self.found.get(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &EntityId> {
        self.found.keys()
    }

    /// The strays that are shown under `parent`.
    pub fn under(&self, parent: Option<&EntityId>) -> impl Iterator<Item = &EntityId> {
        self.found
            .iter()
            .filter(move |(_, stray)| stray.parent.as_ref() == parent)
            .map(|(id, _)| id)
    }
}

fn too_deep() -> Diagnostic {
    let message = format!(
        "the hierarchy is more than {} deep, which is the limit",
        limits::HIERARCHY_DEPTH
    );
    Diagnostic::error("too_deep", message)
}

/// The top level and each parent, with how many ancestors the entities directly under it have.
fn families<'a>(
    view: View<'a>,
    depths: &Depths,
) -> impl Iterator<Item = (Option<&'a EntityId>, usize)> {
    let parents = view.scene().parents().map(move |parent| {
        let holder = depths.get(&parent.split().0).copied().flatten();
        let depth = holder.unwrap_or(0) + depth_in_instance(view, parent) + 1;
        (Some(parent), depth)
    });
    [(None, 0)].into_iter().chain(parents)
}

/// How far below its instance's root an entity lies.
fn depth_in_instance(view: View<'_>, id: &EntityId) -> usize {
    let (instance, rest) = id.split();
    let scope = rest.as_ref().and_then(|_| view.scope(&instance));
    scope.map_or(0, |scope| {
        scope.prefab.ancestors(&scope.inner(rest.as_ref())).count()
    })
}

/// How many levels its prefab puts under a stored entity.
fn instance_height(view: View<'_>, id: &EntityId) -> usize {
    view.scope(id).map_or(0, |scope| scope.prefab.height())
}
