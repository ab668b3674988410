//! Which instances can be expanded, and how ids cross from a prefab into the scene that uses it.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};

use super::{Library, View};
use crate::{AssetPath, Diagnostic, EntityId, limits, wording};

/// What each scene expands to. Its cost follows the number of scenes, not of entities.
#[derive(Clone, Debug, Default)]
pub(super) struct PrefabGraph(HashMap<AssetPath, Expansion>);

#[derive(Clone, Copy, Debug, Default)]
struct Expansion {
    /// Scenes that hold one another have the same group.
    group: usize,
    depth: usize,
    entities: usize,
}

impl Expansion {
    fn fits(self) -> bool {
        self.depth <= limits::PREFAB_DEPTH && self.entities <= limits::EXPANDED_ENTITIES
    }
}

impl PrefabGraph {
    fn new(library: &Library) -> Self {
        let mut uses = DiGraphMap::<&AssetPath, ()>::new();
        for (path, scene) in library.scenes() {
            uses.add_node(path);
            uses.extend(scene.prefabs().map(|prefab| (path, prefab)));
        }
        let mut graph = Self::default();
        // Each group comes after those that it uses.
        for (group, members) in kosaraju_scc(&uses).into_iter().enumerate() {
            for (path, scene) in members
                .into_iter()
                .filter_map(|path| Some((path, library.scene(path)?)))
            {
                let mut own = Expansion {
                    group,
                    depth: 0,
                    entities: scene.entities().len(),
                };
                for prefab in scene.prefabs() {
                    let Some(inner) = graph.0.get(prefab).filter(|inner| inner.group != group)
                    else {
                        continue;
                    };
                    let added = inner
                        .entities
                        .saturating_sub(1)
                        .saturating_mul(scene.instance_count(prefab));
                    (own.depth, own.entities) = (
                        own.depth.max(inner.depth + 1),
                        own.entities.saturating_add(added),
                    );
                }
                graph.0.insert(path.clone(), own);
            }
        }
        graph
    }
}

/// An instance, and the prefab that it expands to.
#[derive(Clone, Debug)]
pub(super) struct Scope<'a> {
    pub instance: EntityId,
    pub prefab: View<'a>,
    pub root: &'a EntityId,
}

impl Scope<'_> {
    /// The id, in the scene that has the instance, of an entity of the prefab.
    pub fn outer(&self, id: &EntityId) -> EntityId {
        let rest = self.prefab.scene().id_in_instance(self.root, id);
        rest.map_or_else(|| self.instance.clone(), |rest| self.instance.join(&rest))
    }

    /// The id in the prefab for what follows `instance/`, or for the instance itself.
    pub fn inner(&self, rest: Option<&EntityId>) -> EntityId {
        match rest {
            None => self.root.clone(),
            Some(rest) if self.prefab.scene().get(&rest.split().0).is_some() => rest.clone(),
            Some(rest) => self.root.join(rest),
        }
    }
}

impl Library {
    fn expansion(&self, path: &AssetPath) -> Expansion {
        self.graph
            .get_or_init(|| PrefabGraph::new(self))
            .0
            .get(path)
            .copied()
            .unwrap_or_default()
    }

    /// A scene and every prefab that it uses, directly or not, whether or not they are in the library.
    pub fn prefabs_under(&self, path: &AssetPath) -> BTreeSet<AssetPath> {
        let mut found = BTreeSet::from([path.clone()]);
        let mut open = vec![path];
        while let Some(scene) = open.pop() {
            let used = self
                .scene(scene)
                .into_iter()
                .flat_map(|scene| scene.prefabs());
            open.extend(used.filter(|prefab| found.insert((*prefab).clone())));
        }
        found
    }

    /// The error for an instance of `prefab` in `scene`, if that prefab holds the scene in turn.
    pub fn prefab_cycle(&self, scene: &AssetPath, prefab: &AssetPath) -> Option<Diagnostic> {
        let mut reached_from: HashMap<&AssetPath, &AssetPath> = HashMap::default();
        let mut open = VecDeque::from([prefab]);
        while let Some(at) = open.pop_front().filter(|at| *at != scene) {
            for next in self.scene(at).into_iter().flat_map(|scene| scene.prefabs()) {
                if next != prefab && !reached_from.contains_key(next) {
                    reached_from.insert(next, at);
                    open.push_back(next);
                }
            }
        }
        (scene == prefab || reached_from.contains_key(scene)).then(|| {
            let back = std::iter::successors(Some(scene), |at| reached_from.get(at).copied());
            let mut names: Vec<_> = back.chain([scene]).map(AssetPath::as_str).collect();
            names.reverse();
            Diagnostic::error(
                "prefab_cycle",
                format!(
                    "a prefab cannot hold itself; this is a cycle: {}",
                    wording::trail(names)
                ),
            )
        })
    }
}

impl<'a> View<'a> {
    /// What a stored entity expands to, if it is an instance and its prefab can be used.
    pub(super) fn scope(&self, instance: &EntityId) -> Option<Scope<'a>> {
        self.scope_of(instance, self.scene().get(instance)?.prefab.as_ref()?)
    }

    /// As [`Self::scope`], given the instance's prefab.
    pub(super) fn scope_of(&self, instance: &EntityId, path: &AssetPath) -> Option<Scope<'a>> {
        let prefab = self.library.view(path)?;
        let own = self.library.expansion(self.path);
        let usable = own.fits() && own.group != self.library.expansion(path).group;
        Some(Scope {
            instance: instance.clone(),
            prefab,
            root: prefab.scene().root().filter(|_| usable)?,
        })
    }

    /// Why the scene's instances are not expanded, if there are too many or they are nested too deeply.
    pub fn expansion_fault(&self) -> Option<Diagnostic> {
        let own = self.library.expansion(self.path);
        let problem = if own.depth > limits::PREFAB_DEPTH {
            Diagnostic::error(
                "too_deep",
                format!(
                    "prefabs are nested more than {} deep, which is the limit",
                    limits::PREFAB_DEPTH
                ),
            )
        } else {
            Diagnostic::error(
                "too_large",
                format!(
                    "its prefabs expand to more than {} entities, which is the limit",
                    limits::EXPANDED_ENTITIES
                ),
            )
        };
        (!own.fits()).then(|| problem.in_asset(self.path))
    }

    /// Why an instance of `prefab` cannot be expanded in this scene.
    pub fn prefab_fault(&self, prefab: &AssetPath) -> Option<Diagnostic> {
        let Some(scene) = self.library.scene(prefab) else {
            return Some(Diagnostic::error(
                "missing_prefab",
                format!("the prefab {prefab} is missing or cannot be read"),
            ));
        };
        if self.library.expansion(self.path).group == self.library.expansion(prefab).group {
            return self.library.prefab_cycle(self.path, prefab);
        }
        let message = || {
            format!(
                "{prefab} has {} top-level entities, and a prefab has exactly one root",
                scene.children(None).len()
            )
        };
        scene
            .root()
            .is_none()
            .then(|| Diagnostic::error("not_a_prefab", message()))
    }
}
