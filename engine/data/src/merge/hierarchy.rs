//! Changes that are each sound alone, and together would break the tree of entities.

use std::{collections::BTreeSet, sync::Arc};

use super::{Conflict, Sides, conflict::field, scene::way_to};
use crate::{Entity, EntityId, Scene, Value, limits};

/// Undoes cycles of parents, and brings back deleted entities that still have children.
/// `changed` is what their side changed.
pub(super) fn mend(
    sides: Sides<&Scene>,
    changed: &BTreeSet<&EntityId>,
    scene: &mut Scene,
    conflicts: &mut Vec<Conflict>,
) {
    // Each repair can call for the other, and each makes the scene more like one side, so this ends.
    loop {
        let known = conflicts.len();
        restore_parents(sides, scene, conflicts);
        for id in changed {
            conflicts.extend(break_cycle(sides.ours, id, scene));
        }
        if conflicts.len() == known {
            return;
        }
    }
}

/// The stored entity that `entity` lies under.
fn holder(entity: &Entity) -> Option<EntityId> {
    Some(entity.parent.as_ref()?.split().0)
}

fn restore_parents(sides: Sides<&Scene>, scene: &mut Scene, conflicts: &mut Vec<Conflict>) {
    let mut wanted: Vec<EntityId> = scene.parents().map(|id| id.split().0).collect();
    // Either answer to a conflict over a parent must find that parent there.
    for conflict in &*conflicts {
        if conflict
            .in_entity()
            .is_some_and(|(_, way)| way == [field("parent")])
        {
            let parents = conflict.ours.iter().chain(&conflict.theirs);
            let ids = parents.filter_map(|parent| parent.as_str()?.parse::<EntityId>().ok());
            wanted.extend(ids.map(|id| id.split().0));
        }
    }
    while let Some(id) = wanted.pop() {
        let (ours, theirs) = (sides.ours.get(&id), sides.theirs.get(&id));
        if let (None, Some(entity)) = (scene.get(&id), ours.xor(theirs)) {
            let [ours, theirs] = [ours, theirs].map(|side| side.map(|entity| entity.to_value()));
            conflicts.push(Conflict::new(way_to(&id), ours, theirs));
            wanted.extend(holder(entity));
            scene.put(id, Some(entity.clone()));
        }
    }
}

fn break_cycle(ours: &Scene, id: &EntityId, scene: &mut Scene) -> Option<Conflict> {
    let (ours, merged) = (ours.get(id)?, scene.get(id)?);
    let ancestors = std::iter::successors(holder(merged), |above| holder(scene.get(above)?));
    let mut ancestors = ancestors.take(2 * limits::HIERARCHY_DEPTH);
    if ours.parent == merged.parent || !ancestors.any(|above| above == *id) {
        return None;
    }
    let [kept, refused] = [ours, merged].map(|entity| entity.parent.as_ref().map(Value::from));
    let mut entity = Entity::clone(merged);
    (entity.parent, entity.order) = (ours.parent.clone(), ours.order.clone());
    scene.put(id.clone(), Some(Arc::new(entity)));
    let way = [way_to(id), vec![field("parent")]].concat();
    Some(Conflict::new(way, kept, refused))
}
