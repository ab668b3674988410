//! Changes that are each sound alone, and together would break the tree of entities.

use std::{collections::BTreeSet, sync::Arc};

use super::{Conflict, Side, Sides, conflict::field, scene::way_to};
use crate::{Entity, EntityId, Scene, Value, limits};

const ROUNDS: usize = 16;

/// Undoes cycles of parents, and brings back deleted entities that still have children.
/// `changed` is what their side changed.
pub(super) fn mend(
    sides: Sides<&Scene>,
    changed: &BTreeSet<&EntityId>,
    scene: &mut Scene,
    conflicts: &mut Vec<Conflict>,
) {
    // Each repair can call for another. Sides that hold cycles of their own could keep that up for ever.
    for _ in 0..ROUNDS {
        let known = conflicts.len();
        restore_parents(sides, scene, conflicts);
        restore_children(sides, scene, conflicts);
        for id in changed {
            conflicts.extend(break_cycle(sides, Side::Ours, id, scene));
        }
        // Recovery's "ours" has only the entities that were edited, which may be none of theirs.
        for (id, _) in sides.ours.entities() {
            conflicts.extend(break_cycle(sides, Side::Theirs, id, scene));
        }
        if conflicts.len() == known {
            return;
        }
    }
}

/// The stored entity that `entity` lies under.
pub(super) fn holder(entity: &Entity) -> Option<EntityId> {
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

/// An entity that is kept against one side's deletion keeps all that was deleted with it.
fn restore_children(sides: Sides<&Scene>, scene: &mut Scene, conflicts: &[Conflict]) {
    for conflict in conflicts {
        let (id, keeper) = match (conflict.in_entity(), &conflict.ours, &conflict.theirs) {
            (Some((id, [])), Some(_), None) => (id, sides.ours),
            (Some((id, [])), None, Some(_)) => (id, sides.theirs),
            _ => continue,
        };
        let mut open = Vec::from_iter(scene.get(&id).is_some().then_some(&id));
        while let Some(parent) = open.pop() {
            let children = keeper.children(Some(parent)).iter().map(|(_, child)| child);
            for child in children.chain(keeper.adopted_by(parent)) {
                if scene.get(child).is_none() {
                    scene.put(child.clone(), keeper.get(child).cloned());
                    open.push(child);
                }
            }
        }
    }
}

/// If an entity lies under itself, gives it the parent that it has on the `safe` side.
fn break_cycle(
    sides: Sides<&Scene>,
    safe: Side,
    id: &EntityId,
    scene: &mut Scene,
) -> Option<Conflict> {
    let (kept, merged) = (sides.of(safe).get(id)?, scene.get(id)?);
    let ancestors = std::iter::successors(holder(merged), |above| holder(scene.get(above)?));
    let mut ancestors = ancestors.take(2 * limits::HIERARCHY_DEPTH);
    let is_others =
        (sides.of(safe.other()).get(id)).is_some_and(|other| other.parent == merged.parent);
    let changed = sides
        .base
        .get(id)
        .is_none_or(|base| base.parent != merged.parent);
    if kept.parent == merged.parent
        || !is_others
        || !changed
        || !ancestors.any(|above| above == *id)
    {
        return None;
    }
    let mut entity = Entity::clone(merged);
    (entity.parent, entity.order) = (kept.parent.clone(), kept.order.clone());
    scene.put(id.clone(), Some(Arc::new(entity)));
    let parents = sides.map(|side| side.get(id)?.parent.as_ref().map(Value::from));
    let way = [way_to(id), vec![field("parent")]].concat();
    Some(Conflict::new(way, parents.ours, parents.theirs))
}
