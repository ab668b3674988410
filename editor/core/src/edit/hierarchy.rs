//! Placing entities in the tree.

use std::{collections::BTreeSet, ops::Bound};

use dunlin_data::{AssetPath, Diagnostic, Entity, EntityId, OrderKey, limits, resolve::View};

use super::layer::inside_instance;
use crate::{
    Result, Session,
    spatial::{self, Pose},
};

impl Session {
    /// The id for a new entity: the wanted one if it is free, or a random one.
    pub(crate) fn new_id(
        &self,
        document: &AssetPath,
        wanted: Option<EntityId>,
    ) -> Result<EntityId> {
        let scene = self.view(document)?.scene();
        match wanted {
            Some(id) if id.is_inner() => Err(Diagnostic::error(
                "bad_arguments",
                format!("\"{id}\" cannot be a new id: an id is 1 to 64 of A-Z a-z 0-9 _ -"),
            )),
            Some(id) if scene.get(&id).is_some() => Err(Diagnostic::error(
                "duplicate_id",
                format!("{document} has an entity \"{id}\" already"),
            )),
            Some(id) => Ok(id),
            None => Ok(std::iter::repeat_with(EntityId::random)
                .find(|id| scene.get(id).is_none())
                .unwrap_or_else(EntityId::random)),
        }
    }

    /// Stores an entity under `parent`, in front of the sibling `before` or else last.
    pub(crate) fn place(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        mut entity: Entity,
        parent: Option<&EntityId>,
        before: Option<&EntityId>,
    ) -> Result {
        let view = self.view(document)?;
        if parent.is_some_and(|parent| view.ancestors(parent).count() >= limits::HIERARCHY_DEPTH) {
            return Err(Diagnostic::error(
                "too_deep",
                format!(
                    "the hierarchy would be more than {} deep, which is the limit",
                    limits::HIERARCHY_DEPTH
                ),
            ));
        }
        if before.is_some_and(|before| {
            view.scene()
                .get(before)
                .is_none_or(|sibling| sibling.parent.as_ref() != parent)
        }) {
            return Err(Diagnostic::error(
                "bad_arguments",
                "`before` must be one of the scene's own entities, under the same parent",
            ));
        }
        entity.parent = parent.cloned();
        entity.order = order(view, id, parent, before);
        if entity.order.is_none() {
            // There is no room between the neighbours, as when a person typed them without keys.
            let siblings: Vec<_> = view
                .scene()
                .children(parent)
                .iter()
                .map(|(_, id)| id.clone())
                .collect();
            let mut key = None;
            for sibling in siblings {
                key = OrderKey::between(key.as_ref(), None);
                self.edit_entity(document, &sibling, |sibling| sibling.order = key.clone())?;
            }
            entity.order = order(self.view(document)?, id, parent, before);
        }
        self.put_entity(document, id, Some(entity))
    }

    /// Those of `ids` that are not under another of them.
    pub(crate) fn topmost(&self, document: &AssetPath, ids: &[EntityId]) -> Result<Vec<EntityId>> {
        let (view, all) = (self.view(document)?, ids.iter().collect::<BTreeSet<_>>());
        Ok(ids
            .iter()
            .filter(|id| view.ancestors(id).all(|above| !all.contains(&above)))
            .cloned()
            .collect())
    }

    /// The stored sibling that follows an entity.
    pub(crate) fn next_sibling(&self, document: &AssetPath, id: &EntityId) -> Option<EntityId> {
        let scene = self.library().scene(document)?;
        let entity = scene.get(id)?;
        let after = (
            Bound::Excluded((entity.order.clone(), id.clone())),
            Bound::Unbounded,
        );
        scene
            .children(entity.parent.as_ref())
            .range(after)
            .next()
            .map(|(_, next)| next.clone())
    }

    /// Moves an entity under another, and returns a warning if it could not be kept exactly in place.
    pub(crate) fn reparent(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        parent: Option<&EntityId>,
        before: Option<&EntityId>,
        keep_world: bool,
    ) -> Result<Option<String>> {
        let view = self.view(document)?;
        let entity = Entity::clone(view.scene().get(id).ok_or_else(|| inside_instance(id))?);
        if let Some(parent) = parent
            .filter(|parent| *parent == id || view.ancestors(parent).any(|above| above == *id))
        {
            return Err(Diagnostic::error(
                "parent_cycle",
                format!("\"{id}\" cannot go under \"{parent}\": that would be a cycle"),
            ));
        }
        let mut moved = None;
        if keep_world && view.parent(id).as_ref() != parent {
            let zero = || {
                Diagnostic::error(
                    "zero_scale",
                    format!("\"{id}\" cannot keep its place under a parent of zero scale"),
                )
            };
            let new_from_world =
                spatial::inverse(spatial::world_from_local(view, parent)).ok_or_else(zero)?;
            // In the game every entity has a place, whether or not it stores one.
            let pose = Pose::of(&view.require(id)?).unwrap_or(Pose::IDENTITY);
            moved = Some(pose.carried(new_from_world * spatial::world_from_parent(view, id)));
        }
        self.place(
            document,
            id,
            entity,
            parent,
            before.filter(|before| *before != id),
        )?;
        let Some((pose, exact)) = moved else {
            return Ok(None);
        };
        self.set_pose(document, id, pose)?;
        Ok((!exact).then(|| format!("\"{id}\" could not be kept exactly in place: the parents' rotation and uneven scale would need shear")))
    }

    /// Removes a stored entity with all that is stored under it, and returns their ids.
    pub(crate) fn remove_tree(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
    ) -> Result<Vec<EntityId>> {
        let under = self
            .view(document)?
            .walk(Some(id))
            .filter(|id| !id.is_inner());
        let doomed: Vec<_> = [id.clone()].into_iter().chain(under).collect();
        doomed
            .iter()
            .rev()
            .try_for_each(|id| self.put_entity(document, id, None))?;
        Ok(doomed)
    }
}

fn order(
    view: View<'_>,
    id: &EntityId,
    parent: Option<&EntityId>,
    before: Option<&EntityId>,
) -> Option<OrderKey> {
    let next =
        before.and_then(|before| Some((view.scene().get(before)?.order.clone(), before.clone())));
    let mut earlier = view.scene().children(parent).range((
        Bound::Unbounded,
        next.as_ref().map_or(Bound::Unbounded, Bound::Excluded),
    ));
    let after = match &next {
        Some((key, _)) => Some(key.as_ref()?),
        None => None,
    };
    match earlier.next_back() {
        Some((Some(key), previous)) if previous == id => Some(key.clone()),
        previous => OrderKey::between(previous.and_then(|(key, _)| key.as_ref()), after),
    }
}
