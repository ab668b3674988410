//! Joining, comparing and listing sparse patches.

use smol_str::SmolStr;

use super::{Schema, Type, members::Members};
use crate::{FieldPath, Step, Value};

impl Schema {
    /// The patch that sets what `under` sets and then what `over` sets.
    pub fn merge(&self, ty: &Type, under: Option<&Value>, over: &Value) -> Value {
        let Some(under) = under else {
            return over.clone();
        };
        let opened = self
            .merged_members(ty)
            .and_then(|members| Some((members, members.open(Some(ty), over)?)));
        let Some((members, patch)) = opened else {
            let resolved = |patch| self.apply(ty, &self.start(ty), patch);
            // An equal value keeps its spelling, so the file does not change.
            let same = over.is_unit()
                || (!under.is_unit()
                    && resolved(under) == resolved(over)
                    && self.check(ty, under).is_empty());
            return if same { under } else { over }.clone();
        };
        patch
            .entries(members)
            .fold(under.clone(), |merged, (member, value)| match member {
                Ok(at) => with_member(members, Some(ty), Some(&merged), at, |old| {
                    Some(self.merge(members.ty(at), old, value))
                }),
                Err(name) => {
                    let mut entries = members
                        .open(Some(ty), &merged)
                        .map(|old| old.to_vec(members))
                        .unwrap_or_default();
                    entries.retain(|(old, _)| old != name);
                    entries.push((name.clone(), value.clone()));
                    members.close(entries)
                }
            })
    }

    /// The least patch that turns `base` into `target`, which are both resolved.
    pub fn difference(&self, ty: &Type, base: &Value, target: &Value) -> Option<Value> {
        if base == target {
            return None;
        }
        let Some(members) = self.merged_members(ty) else {
            return Some(target.clone());
        };
        let changed = (0..members.len()).filter_map(|at| {
            let patch = self.difference(
                members.ty(at),
                members.of(base, at)?,
                members.of(target, at)?,
            )?;
            Some((members.stored_name(at), patch))
        });
        Some(members.close(changed.collect()))
    }

    /// The paths that a patch sets, down to the values that are stored whole.
    pub fn set_fields(&self, ty: &Type, patch: &Value) -> Vec<FieldPath> {
        let opened = self
            .merged_members(ty)
            .and_then(|members| Some((members, members.open(Some(ty), patch)?)));
        let Some((members, opened)) = opened else {
            return if patch.is_unit() {
                Vec::new()
            } else {
                vec![FieldPath::default()]
            };
        };
        let under = |name: SmolStr, path: &FieldPath| {
            [Step::Field(name)]
                .into_iter()
                .chain(path.steps().to_vec())
                .collect()
        };
        let paths = opened
            .entries(members)
            .flat_map(|(member, value)| match member {
                Ok(at) => self
                    .set_fields(members.ty(at), value)
                    .iter()
                    .map(|path| under(members.name(at), path))
                    .collect(),
                Err(name) => vec![under(name.clone(), &FieldPath::default())],
            });
        paths.collect()
    }
}

/// Sets or removes one member of a patch, and keeps the rest as it is spelt.
pub(super) fn with_member(
    members: Members<'_>,
    ty: Option<&Type>,
    stored: Option<&Value>,
    at: usize,
    edit: impl FnOnce(Option<&Value>) -> Option<Value>,
) -> Value {
    let opened = stored.and_then(|stored| members.open(ty, stored));
    let old = opened.and_then(|patch| patch.get(members, at));
    let new = edit(old);
    if let Some(stored) = stored.filter(|_| opened.is_some() && old == new.as_ref()) {
        return stored.clone();
    }
    let mut entries = opened
        .map(|patch| patch.to_vec(members))
        .unwrap_or_default();
    let existing = entries
        .iter()
        .position(|(name, _)| members.position(name) == Some(at));
    let following = entries
        .iter()
        .position(|(name, _)| members.position(name).is_some_and(|other| other > at));
    let place = existing.or(following).unwrap_or(entries.len());
    entries.retain(|(name, _)| members.position(name) != Some(at));
    entries.splice(place..place, new.map(|new| (members.stored_name(at), new)));
    match (stored, members.close(entries)) {
        (Some(Value::Named(named)), closed)
            if opened.is_some() && !members.is_newtype() && !closed.is_unit() =>
        {
            Value::named(named.0.clone(), closed)
        }
        (_, closed) => closed,
    }
}
