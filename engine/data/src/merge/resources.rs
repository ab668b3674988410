//! Sides of a `dunlin.ron` that store a resource for different versions of its type.

use super::{
    Conflict, Sides,
    conflict::{field, get, put},
    value::agree,
};
use crate::{TypeEntry, Value};

/// Makes one conflict of each resource that both sides changed and have at different versions, since
/// their fields do not mean the same. Each side's values go with its entry in `types`.
pub(super) fn guard(sides: Sides<&Value>, merged: &mut Value, conflicts: &mut Vec<Conflict>) {
    let Some(Value::Map(resources)) = merged.field("resources").cloned() else {
        return;
    };
    for (name, _) in resources.iter() {
        let ways = ["resources", "types"].map(|key| vec![field(key), name.clone()]);
        let version = |side: &Value| {
            let stored = get(side, &ways[1]).and_then(|entry| entry.field("version")?.as_f64());
            stored.unwrap_or(TypeEntry::FIRST_VERSION.into())
        };
        let changed = |side: &Value| {
            version(side) != version(sides.base)
                || !agree(get(side, &ways[0]), get(sides.base, &ways[0]))
        };
        if version(sides.ours) == version(sides.theirs)
            || !changed(sides.ours)
            || !changed(sides.theirs)
        {
            continue;
        }
        conflicts.retain(|conflict| !ways.iter().any(|way| conflict.at.starts_with(way)));
        let [values, entry] = ways.map(|way| {
            let [ours, theirs] = [sides.ours, sides.theirs].map(|side| get(side, &way).cloned());
            *merged = put(Some(merged), &way, ours.clone()).unwrap_or_else(Value::unit);
            Conflict::new(way, ours, theirs)
        });
        conflicts.push(Conflict {
            also: vec![entry],
            ..values
        });
    }
}
