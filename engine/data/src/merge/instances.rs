//! Unpacking an instance, replacing its prefab, or making a prefab, against the other side's edits of
//! the same entities.
//!
//! Each step moves values to other entities or to another file, where the edits cannot follow them.

use std::collections::BTreeSet;

use super::{
    Conflict, Side, Sides,
    conflict::{field, get},
    hierarchy::holder,
    value::agree,
    ways::{difference, undecided, way_to},
};
use crate::{Entity, EntityId, Scene, Value, limits};

/// Makes one conflict of all that such a step changed, wherever it would lose an edit.
pub(super) fn guard(sides: Sides<&Scene>, scene: &mut Scene, conflicts: &mut Vec<Conflict>) {
    let mut roots = Vec::from_iter(sides.base.entities().filter_map(|(id, old)| {
        let now = [sides.ours.get(id)?, sides.theirs.get(id)?];
        let converts = now.map(|new| new.prefab.is_some() != old.prefab.is_some());
        let replaces = now.map(|new| new.prefab != old.prefab);
        let converts = if converts == [false; 2] && replaces[0] != replaces[1] {
            replaces
        } else {
            converts
        };
        (converts != [false; 2]).then_some((id, converts))
    }));
    roots.sort_unstable();
    for (root, converts) in roots {
        let converters = [Side::Ours, Side::Theirs].into_iter().zip(converts);
        let converters = Vec::from_iter(converters.filter_map(|(side, it)| it.then_some(side)));
        let (mut members, mut clashes) = (BTreeSet::new(), false);
        for side in &converters {
            clashes |= gather(sides, *side, root, &mut members);
        }
        // Where both took the step, it is enough that they have the same entities.
        if converters.len() > 1 {
            clashes =
                (members.iter()).any(|id| sides.ours.get(id).xor(sides.theirs.get(id)).is_some());
        }
        let way = way_to(root);
        let covered = |conflict: &Conflict| conflict.also.iter().any(|part| part.covers(&way));
        if !clashes || conflicts.iter().any(covered) {
            continue;
        }
        let mut ways = BTreeSet::from_iter(members.iter().map(way_to));
        for side in converters {
            let others = sides.of(side).entities();
            for (id, new) in others.filter(|(id, _)| *id != root && !members.contains(*id)) {
                if let Some(old) = sides.base.get(id).filter(|old| *old != new) {
                    let values = [old, new].map(|entity| entity.to_value());
                    redirected(root, &values[0], &values[1], way_to(id), &mut ways);
                }
            }
        }
        let records = sides.map(|side| Some(side.get(root)?.to_value()));
        let whole = Conflict::new(way, records.ours, records.theirs);
        let others = ways.into_iter().filter_map(|way| difference(sides, way));
        let parts = Vec::from_iter([whole].into_iter().chain(others));
        conflicts.retain(|other| !parts.iter().any(|part| part.covers(&other.at)));
        conflicts.extend(undecided(scene, parts));
    }
}

/// The stored entities under `root`.
fn descendants(scene: &Scene, root: &EntityId) -> BTreeSet<EntityId> {
    let (mut found, mut open) = (BTreeSet::new(), vec![root]);
    while let Some(id) = open.pop() {
        let children = scene.children(Some(id)).iter().map(|(_, child)| child);
        let children = children.chain(scene.adopted_by(id));
        open.extend(children.filter(|child| *child != root && found.insert((*child).clone())));
    }
    found
}

/// Adds the entities that come or go with the step that `side` took, and returns whether the other
/// side did something that the step would lose.
fn gather(
    sides: Sides<&Scene>,
    side: Side,
    root: &EntityId,
    members: &mut BTreeSet<EntityId>,
) -> bool {
    let (base, own, other) = (sides.base, sides.of(side), sides.of(side.other()));
    let is_new = |id: &EntityId| base.get(id).is_none();
    let mut gone = descendants(base, root);
    gone.retain(|id| own.get(id).is_none());
    let loses_parent = |entity: &Entity| {
        let above = |id: &EntityId| holder(other.get(id)?);
        let ancestors = std::iter::successors(holder(entity), above);
        let inside = |parent: &EntityId| parent.is_inner() && parent.split().0 == *root;
        entity.parent.as_ref().is_some_and(inside)
            || (ancestors.take(limits::HIERARCHY_DEPTH)).any(|id| gone.contains(&id))
    };
    let mut placed = descendants(other, root);
    placed.retain(|id| {
        other.get(id).is_some_and(|entity| {
            base.get(id).is_none_or(|old| old.parent != entity.parent) && loses_parent(entity)
        })
    });
    let content = |scene: &Scene, id| {
        let mut entity = Entity::clone(scene.get(id)?);
        entity.order = None;
        Some(entity.to_value())
    };
    let edited = |id| !agree(content(base, id).as_ref(), content(other, id).as_ref());
    let roots = base.get(root).zip(other.get(root));
    let clashes = !placed.is_empty()
        || gone.iter().any(edited)
        || roots.is_some_and(|(old, new)| {
            // The root is the same entity under any prefab, and those inside it may not be.
            match old.prefab.is_some() && own.get(root).is_some_and(|it| it.prefab.is_some()) {
                true => !agree(
                    old.to_value().field("overrides"),
                    new.to_value().field("overrides"),
                ),
                false => !only_sets_fields(old, new),
            }
        });
    members.extend(descendants(own, root).into_iter().filter(is_new));
    members.extend(gone.iter().chain(&placed).cloned());
    clashes
}

/// Whether an edit means the same for an instance as for a plain entity, which holds for setting a
/// value and not for taking one away.
fn only_sets_fields(old: &Entity, new: &Entity) -> bool {
    fn keeps_fields(old: &Value, new: Option<&Value>) -> bool {
        let fields = old.fields().unwrap_or_default().iter();
        new.is_some_and(|new| {
            new.fields().is_none()
                || (fields.clone()).all(|(name, old)| keeps_fields(old, new.field(name)))
        })
    }
    let [before, after] = [old, new].map(Entity::to_value);
    let unchanged = |key: &&str| agree(before.field(key), after.field(key));
    let kept = |key: &&str| before.field(key).is_none() || after.field(key).is_some();
    let mut components = old.layer.components.iter();
    ([
        "prefab",
        "overrides",
        "removed",
        "properties",
        "connections",
    ]
    .iter())
    .all(unchanged)
        && ["name", "enabled"].iter().all(kept)
        && components.all(|(name, old)| keeps_fields(old, new.layer.components.get(name)))
}

/// Adds the way to each parent or reference that led into the instance `root`, or leads there now.
fn redirected(
    root: &EntityId,
    old: &Value,
    new: &Value,
    way: Vec<Value>,
    ways: &mut BTreeSet<Vec<Value>>,
) {
    let keys: Vec<Value> = match new {
        _ if old == new => return,
        Value::Struct(fields) => fields.iter().map(|(name, _)| field(name)).collect(),
        Value::Map(pairs) => pairs.iter().map(|(key, _)| key.clone()).collect(),
        _ => {
            let inside = format!("\"{root}/");
            if [old, new].iter().any(|it| it.to_string().contains(&inside)) {
                ways.insert(way);
            }
            return;
        }
    };
    for key in keys {
        let key = [key];
        if let Some((old, new)) = get(old, &key).zip(get(new, &key)) {
            redirected(root, old, new, [&way[..], &key].concat(), ways);
        }
    }
}
