//! What an edit changed, and which entities of a scene that reaches.

use std::collections::{BTreeMap, BTreeSet};

use super::Library;
use crate::{AssetPath, EntityId, Guid, Scene};

/// What changed in a [`Library`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The stored entities that were added, changed or removed, by scene.
    pub entities: BTreeMap<AssetPath, BTreeSet<EntityId>>,
    /// The scenes that were added, replaced or removed whole.
    pub scenes: BTreeSet<AssetPath>,
    /// The properties that were added, changed or removed.
    pub properties: BTreeSet<Guid>,
    /// Other files that were added, changed or removed.
    pub assets: BTreeSet<AssetPath>,
    /// Whether the component types changed.
    pub schema: bool,
    /// Whether any entity was added, removed, reparented or reordered, or took another prefab.
    pub structure: bool,
}

/// The part of one scene that some [`Changes`] reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Affected {
    /// Any of it.
    All,
    /// These stored entities, some perhaps gone, and everything inside those that are instances.
    Entities(BTreeSet<EntityId>),
}

impl Changes {
    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds later changes.
    pub fn absorb(&mut self, later: Self) {
        for (scene, ids) in later.entities {
            self.entities.entry(scene).or_default().extend(ids);
        }
        self.scenes.extend(later.scenes);
        self.properties.extend(later.properties);
        self.assets.extend(later.assets);
        self.schema |= later.schema;
        self.structure |= later.structure;
    }
}

impl Library {
    /// The entities of a scene that may resolve differently after `changes`. The cost follows their number.
    pub fn affected(&self, path: &AssetPath, changes: &Changes) -> Affected {
        let Some(view) = self
            .view(path)
            .filter(|_| !changes.schema && !changes.scenes.contains(path))
        else {
            return Affected::All;
        };
        let tree = self.properties();
        let mut properties: BTreeSet<Guid> = changes
            .properties
            .iter()
            .flat_map(|guid| tree.descendants(*guid))
            .collect();
        properties.extend(
            properties
                .clone()
                .iter()
                .filter_map(|guid| Some(Guid::of_name(&tree.get(*guid)?.name))),
        );
        let users = |scene: &'_ Scene| -> Vec<EntityId> {
            properties
                .iter()
                .flat_map(|guid| scene.users_of(*guid))
                .cloned()
                .collect()
        };
        let touched = |path: &AssetPath| {
            changes.scenes.contains(path)
                || changes
                    .entities
                    .get(path)
                    .is_some_and(|ids| !ids.is_empty())
                || self
                    .scene(path)
                    .is_some_and(|scene| !users(scene).is_empty())
        };
        let scene = view.scene();
        let mut ids = changes.entities.get(path).cloned().unwrap_or_default();
        ids.extend(users(scene));
        for prefab in scene
            .prefabs()
            .filter(|prefab| self.prefabs_under(prefab).iter().any(touched))
        {
            ids.extend(scene.instances_of(prefab).cloned());
        }
        // An entity that was added under part of an instance may have lost that parent, or got it back.
        if changes.structure {
            let adopted = ids.iter().flat_map(|id| scene.adopted_by(id));
            let adopted: Vec<_> = adopted.cloned().collect();
            ids.extend(adopted);
        }
        // A clone has the vertices of its source.
        let mut sources = Vec::from_iter(ids.iter().flat_map(|id| scene.sourced_from(id)));
        while let Some(clone) = sources.pop() {
            if ids.insert(clone.clone()) {
                sources.extend(scene.sourced_from(clone));
            }
        }
        Affected::Entities(ids)
    }
}
