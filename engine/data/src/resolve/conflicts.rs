//! Bringing the values that a file's `conflicts` hold up to date, along with the rest of the file.

use crate::{
    Value,
    merge::{Conflict, Side},
};

/// `conflict` for the present versions, or nothing if the migrations leave both sides the same.
///
/// `record` is the entity or property that it is about, and `upgrade` migrates such a record. `version` is
/// the one that the file had for the component that the conflict is in.
pub(super) fn upgraded(
    conflict: &Conflict,
    record: Option<&Value>,
    version: Option<u32>,
    upgrade: impl Fn(&Value) -> Option<Value>,
) -> Option<Conflict> {
    let mut new = conflict.clone();
    // Values with a version of their own are migrated when one is chosen.
    if conflict.ours_version.or(conflict.theirs_version).is_some() {
        new.ours_version = (new.ours.as_ref()).and(new.ours_version.or(version));
        new.theirs_version = (new.theirs.as_ref()).and(new.theirs_version.or(version));
        return Some(new);
    }
    // A migration may move a value to another field, so each side is migrated within its whole record.
    let old = [Side::Ours, Side::Theirs].map(|side| {
        let chosen = conflict.choose(side, record, |value, _| Ok(value.clone()));
        chosen.ok().flatten()
    });
    let mut sides = old.clone().map(|side| {
        let side = side?;
        Some(upgrade(&side).unwrap_or(side))
    });
    if sides == old {
        return Some(new);
    }
    if sides[0] == sides[1] {
        return None;
    }
    let way = conflict
        .in_entity()
        .map_or(&conflict.at[..], |(_, way)| way);
    new.at.truncate(conflict.at.len() - way.len());
    // A conflict about a whole entity stays one.
    while let Some((key, inner)) = only_difference(&sides).filter(|_| !way.is_empty()) {
        new.at.push(key);
        sides = inner;
    }
    [new.ours, new.theirs] = sides;
    Some(new)
}

/// The one field or key in which two structs or maps differ, and what each has there.
fn only_difference(sides: &[Option<Value>; 2]) -> Option<(Value, [Option<Value>; 2])> {
    let fields = |record: &Value| {
        let fields = record.fields()?.iter().cloned();
        Some(Vec::from_iter(
            fields.map(|(name, value)| (Value::Ident(name), value)),
        ))
    };
    let entries = |side: &Option<Value>| match side.as_ref()? {
        Value::Named(file) if file.0 == "Property" => fields(&file.1),
        Value::Map(pairs) => Some(pairs.to_vec()),
        side @ (Value::Struct(_) | Value::Tuple(_)) => fields(side),
        _ => None,
    };
    let both = [entries(&sides[0])?, entries(&sides[1])?];
    let at = |key: &Value| {
        both.each_ref().map(|entries| {
            let found = entries.iter().find(|(other, _)| other == key);
            found.map(|(_, value)| value.clone())
        })
    };
    let keys = both.iter().flatten().map(|(key, _)| key);
    let mut differing = keys.filter(|key| matches!(at(key), [a, b] if a != b));
    let first = differing.next()?;
    let only = differing.all(|key| key == first);
    only.then(|| (first.clone(), at(first)))
}
