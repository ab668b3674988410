//! An entity that both sides gave another order key.
//!
//! The editor also hands out keys to siblings that have none, or no room between theirs, so a new key
//! counts as a move only if the entity has another place among the siblings that all sides have.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Conflict, Sides,
    conflict::field,
    ways::{difference, set, way_to},
};
use crate::{EntityId, Scene, Value};

/// Takes the key of the side that moved each such entity. Moves to different places conflict.
pub(super) fn merge_orders(
    sides: Sides<&Scene>,
    changed: &BTreeSet<&EntityId>,
    scene: &mut Scene,
    conflicts: &mut Vec<Conflict>,
) {
    let mut families = BTreeMap::new();
    for &id in changed {
        let Some(Sides { base, ours, theirs }) = sides.map(|side| side.get(id)).transpose() else {
            continue;
        };
        let keys = BTreeSet::from([&base.order, &ours.order, &theirs.order]);
        if keys.len() < 3 || base.parent != ours.parent || base.parent != theirs.parent {
            continue;
        }
        let places = (families.entry(&base.parent))
            .or_insert_with(|| sides.map(|side| places(sides, side, base.parent.as_ref())));
        let place = places.each_ref().map(|places| places.get(id));
        let way = [way_to(id), vec![field("order")]].concat();
        if place.theirs == place.base || place.theirs == place.ours {
            continue;
        }
        if place.ours == place.base {
            set(scene, &way, theirs.order.as_ref().map(Value::from));
        } else {
            conflicts.extend(difference(sides, way));
        }
    }
}

/// The place that `side` gives each entity that is under `parent` on all sides.
fn places<'a>(
    sides: Sides<&Scene>,
    side: &'a Scene,
    parent: Option<&EntityId>,
) -> BTreeMap<&'a EntityId, usize> {
    let is_common = |id: &&EntityId| {
        let entities = sides.all().map(|side| side.get(id));
        (entities.iter()).all(|entity| entity.is_some_and(|it| it.parent.as_ref() == parent))
    };
    let siblings = side.children(parent).iter().map(|(_, id)| id);
    siblings.filter(is_common).zip(0..).collect()
}
