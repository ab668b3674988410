//! What a scene says of an entity by an id that its prefab has since changed.
//!
//! The editor renames these in every scene that it can see. One that arrives later, by a merge, from
//! another process or from a journal, is led to its entity by the prefab's `former_ids`.

use std::mem::take;

use foldhash::HashMap;

use super::{View, prefabs::Scope};
use crate::{Entity, EntityId, Layer};

/// The instances that override an entity by a former id, as they are with the present ones.
pub(super) type Renamed = HashMap<EntityId, Entity>;

impl Scope<'_> {
    /// The prefab's own id for what follows `instance/`, which may be a former id, if that entity exists.
    pub(super) fn find(&self, rest: Option<&EntityId>) -> Option<EntityId> {
        self.prefab.canonical(&self.inner(rest)).or_else(|| {
            let former = &self.prefab.scene().header.former_ids;
            let present = former.get(rest?)?;
            self.prefab.canonical(&self.inner(Some(present)))
        })
    }
}

impl<'a> View<'a> {
    /// A stored entity, with its overrides under the ids that their entities have now.
    pub fn entity(&self, id: &EntityId) -> Option<&'a Entity> {
        let stored = self.scene().get(id)?;
        Some(self.with_present_ids(id, stored))
    }

    pub(super) fn with_present_ids(&self, id: &EntityId, stored: &'a Entity) -> &'a Entity {
        if stored.overrides.is_empty() {
            return stored;
        }
        let renamed = self.shelved.renamed.get_or_init(|| {
            let scene = self.scene();
            let prefabs = scene.prefabs().filter(|it| self.library.has_former_ids(it));
            let instances = prefabs.flat_map(|prefab| scene.instances_of(prefab));
            instances
                .filter_map(|id| Some((id.clone(), self.renamed(id, scene.get(id)?)?)))
                .collect()
        });
        renamed.get(id).unwrap_or(stored)
    }

    /// An instance with its overrides under the present ids, if any is under a former one.
    pub(super) fn renamed(&self, id: &EntityId, entity: &Entity) -> Option<Entity> {
        entity.overrides.keys().next()?;
        let prefab = entity.prefab.as_ref();
        let prefab = prefab.filter(|it| self.library.has_former_ids(it))?;
        let scope = self.scope_of(id, prefab)?;
        let moves = Vec::from_iter(entity.overrides.keys().filter_map(|old| {
            let found = scope.find(Some(old))?;
            let new = scope.outer(&found).split().1?;
            // The whole id in a variant, `base/inner`, is another spelling and no former id.
            (new != *old && found != *old).then_some((old, new))
        }));
        moves.first()?;
        let mut entity = entity.clone();
        for (old, new) in moves {
            // What came under the former id came later, and may be an edit of what was moved from there.
            let mut layer = entity.overrides.remove(old).unwrap_or_default();
            self.lay_over(
                &mut layer,
                entity.overrides.remove(&new).unwrap_or_default(),
            );
            entity.overrides.insert(new, layer);
        }
        Some(entity)
    }

    /// Adds to `over` whatever only `under` sets. Both are layers of this scene.
    pub fn lay_over(&self, over: &mut Layer, under: Layer) {
        let library = self.library;
        over.name = over.name.take().or(under.name);
        over.enabled = over.enabled.or(under.enabled);
        if (over.components.values()).all(|patch| patch.field("edges").is_none()) {
            over.edges_set_on = under.edges_set_on;
        }
        for (name, patch) in under.components {
            let known = library.usable_type(&self.scene().header, &name);
            let patch = match (over.components.remove(&name), known) {
                (Some(top), Some((it, _))) => library.schema().merge(it.ty(), Some(&patch), &top),
                (top, _) => top.unwrap_or(patch),
            };
            over.components.insert(name, patch);
        }
        over.properties = (take(&mut over.properties)
            .into_iter()
            .chain(under.properties))
        .collect();
        over.connections = (take(&mut over.connections)
            .into_iter()
            .chain(under.connections))
        .collect();
        over.unknown = take(&mut over.unknown)
            .into_iter()
            .chain(under.unknown)
            .collect();
        over.removed.retain(|name| !under.removed.contains(name));
        over.removed.extend(under.removed);
    }
}

impl super::Library {
    /// Whether a scene, or a prefab that it uses, lists former ids.
    pub fn has_former_ids(&self, path: &crate::AssetPath) -> bool {
        let under = self.prefabs_under(path);
        let mut scenes = under.iter().filter_map(|path| self.scene(path));
        scenes.any(|scene| !scene.header.former_ids.is_empty())
    }
}
