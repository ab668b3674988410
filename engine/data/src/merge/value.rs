//! The merge of one value.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use super::{
    Conflict, Sides,
    conflict::{field, put},
    parts::{Parts, Whole},
};
use crate::{
    Value,
    file::same::{bare, same},
};

/// Under these keys lie a game's own values, whose lists have an order that matters.
const DATA_KEYS: [&str; 4] = ["components", "resources", "values", "default"];

/// Merges values, and gathers the conflicts. `None` is a value that is not there.
#[derive(Default)]
pub(super) struct Merger {
    pub(super) path: Vec<Value>,
    pub(super) conflicts: Vec<Conflict>,
    /// What the scene calls `TileChunk`, whose rows merge by cell.
    pub(super) chunk_names: BTreeSet<SmolStr>,
}

pub(super) fn agree(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => same(a, b),
        _ => a.is_none() && b.is_none(),
    }
}

impl Merger {
    /// Merges the values of whole files, which may list conflicts of their own.
    pub(super) fn record(&mut self, sides: Sides<&Value>) -> Option<Value> {
        let lists = sides.map(|side| Conflict::listed_in(side).unwrap_or_default());
        let undecided = Conflict::settled_by_both(lists.each_ref().map(Vec::as_slice));
        let base = undecided.iter().fold(sides.base.clone(), |base, way| {
            put(Some(&base), way, Some(Conflict::no_value())).unwrap_or(base)
        });
        self.value(
            Sides {
                base: &base,
                ..sides
            }
            .map(Some),
        )
    }

    /// In a conflict the result is ours, unless ours is a deletion.
    pub(super) fn value(&mut self, sides: Sides<Option<&Value>>) -> Option<Value> {
        let Sides { base, ours, theirs } = sides;
        if agree(ours, theirs) || agree(base, theirs) {
            return ours.cloned();
        }
        if agree(base, ours) {
            return theirs.cloned();
        }
        if let Some(row) = self.tile_row(sides) {
            return row;
        }
        let both = ours.is_some() && theirs.is_some();
        if (both || self.absent_means_empty())
            && let Some(merged) = self.by_part(sides)
        {
            let empty = merged.is_unit() || matches!(&merged, Value::Map(all) if all.is_empty());
            return (both || !empty).then_some(merged);
        }
        let conflict = Conflict::new(self.path.clone(), ours.cloned(), theirs.cloned());
        self.conflicts.push(conflict);
        ours.or(theirs).cloned()
    }

    /// A key that holds nothing is left out of a record, but an entity or component that is left out
    /// has been deleted.
    fn absent_means_empty(&self) -> bool {
        match &self.path[..] {
            [.., Value::Ident(_)] => true,
            [_, _, key, _] => *key == field("overrides"),
            _ => false,
        }
    }

    fn in_data(&self) -> bool {
        let is_data = |key: &Value| matches!(key, Value::Ident(key) if DATA_KEYS.contains(&&**key));
        let at = self.path.iter().position(is_data);
        at.is_some_and(|at| at + 1 < self.path.len())
    }

    /// Runs a merge whose result counts only if it has no conflict.
    fn cleanly<T>(&mut self, merge: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let known = self.conflicts.len();
        let merged = merge(self);
        let clean = self.conflicts.drain(known..).count() == 0;
        merged.filter(|_| clean)
    }

    fn by_part(&mut self, sides: Sides<Option<&Value>>) -> Option<Value> {
        let present = || sides.all().into_iter().flatten();
        let complete = present().count() == 3;
        if present().any(|value| bare(value) != value) {
            let inner = |merger: &mut Self| merger.by_part(sides.map(|side| side.map(bare)));
            return self.cleanly(inner).filter(|_| complete).map(Value::some);
        }
        let mut names = present().filter_map(|value| Some(value.variant()?.0));
        if let Some(name) = names.next() {
            // An entity or a component may be written with its type's name, on one side or on all.
            let record = !matches!(self.path.last(), Some(Value::Ident(_)));
            let variant = complete && present().all(|value| matches!(value, Value::Named(_)));
            if names.any(|other| other != name) || !(record || variant) {
                return None;
            }
            let bodies = sides.map(|side| {
                side.map(|value| match value {
                    Value::Named(named) => &named.1,
                    other => other,
                })
            });
            let whole = Whole::of(bodies)?;
            let body = match record {
                true => self.parts(whole, bodies)?,
                false => self.cleanly(|merger| merger.parts(whole, bodies))?,
            };
            return Some(Value::named(name.clone(), body));
        }
        if present().all(|value| matches!(value, Value::List(_))) && !self.in_data() {
            let lists = sides.map(|side| side.and_then(Value::items).unwrap_or_default());
            return self.cleanly(|merger| merger.set(lists));
        }
        match Whole::of(sides)? {
            Whole::Map if !complete && self.in_data() => None,
            whole => self.parts(whole, sides),
        }
    }

    fn parts(&mut self, whole: Whole, sides: Sides<Option<&Value>>) -> Option<Value> {
        let parts = sides.map(|side| whole.split(side));
        let merged = match whole {
            // A conflict in one axis is shown as the two whole vectors.
            Whole::Places { .. } => self.cleanly(|merger| Some(merger.keyed(parts.each_ref())))?,
            Whole::Struct | Whole::Map => self.keyed(parts.each_ref()),
        };
        Some(whole.join(merged))
    }

    fn keyed(&mut self, sides: Sides<&Parts>) -> Parts {
        let by_key = sides.map(|parts| {
            let pairs = parts.iter().map(|(key, value)| (key, value));
            pairs.collect::<BTreeMap<_, _>>()
        });
        let theirs = sides.theirs.iter();
        let only_theirs = theirs.filter(|(key, _)| !by_key.ours.contains_key(key));
        let mut merged = Vec::new();
        for (key, _) in sides.ours.iter().chain(only_theirs) {
            self.path.push(key.clone());
            let value = self.value(by_key.each_ref().map(|side| side.get(key).copied()));
            self.path.pop();
            merged.extend(value.map(|value| (key.clone(), value)));
        }
        merged
    }

    /// Merges a list of a record, such as connections, to which both sides may add.
    fn set(&mut self, lists: Sides<&[Value]>) -> Option<Value> {
        let exact = lists.map(|list| list.iter().collect::<BTreeSet<_>>());
        let holds = |exact: &BTreeSet<&Value>, item: &Value| {
            exact.contains(item) || exact.iter().any(|other| same(other, item))
        };
        let in_base = |item: &Value| holds(&exact.base, item);
        let in_ours = |item: &Value| holds(&exact.ours, item);
        let in_theirs = |item: &Value| holds(&exact.theirs, item);
        let gone_from_both = (lists.base.iter()).any(|item| !in_ours(item) && !in_theirs(item));
        let lone_addition = (lists.ours.iter().chain(lists.theirs))
            .any(|item| !in_base(item) && (!in_ours(item) || !in_theirs(item)));
        if gone_from_both && lone_addition {
            // An item that is gone from both sides may have been edited rather than removed.
            let aligned = lists
                .all()
                .iter()
                .all(|list| list.len() == lists.base.len());
            let items = (0..lists.base.len()).map(|at| self.value(lists.map(|list| list.get(at))));
            return aligned.then(|| Value::list(items.flatten()));
        }
        let kept = (lists.ours.iter()).filter(|item| in_theirs(item) || !in_base(item));
        let added = (lists.theirs.iter()).filter(|item| !in_base(item) && !in_ours(item));
        Some(Value::list(kept.chain(added).cloned()))
    }
}
