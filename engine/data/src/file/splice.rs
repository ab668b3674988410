//! Finds the smallest changes to a text that make it say a new value.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{
    outline::{Item, Outline},
    rearrange::Changes,
    same::{bare, stands_for},
    source::{Edit, Source},
};
use crate::{
    Value,
    text::{
        print::{self, Entry, Layout},
        reader::{Reader, Shape},
    },
};

/// Gathers edits to a source.
///
/// Each step compares `old`, what the text was understood to say, with `new`. The text may hold more
/// than `old` does, such as `parent: None`, and what both leave out is left alone. A `margin` is that of
/// the value's line, and is `None` where the text keeps several entries on one line.
pub(super) struct Splice<'a> {
    pub(super) source: &'a Source,
    pub(super) edits: Vec<Edit>,
}

impl<'a> Splice<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        let edits = Vec::new();
        Self { source, edits }
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.source.edited(self.edits)
    }

    pub(super) fn layout<'m>(&self, margin: Option<&'m str>) -> Option<Layout<'m>>
    where
        'a: 'm,
    {
        let style = &self.source.style;
        margin.map(|margin| Layout { style, margin })
    }

    /// What an item's text says.
    pub(super) fn read(&self, item: &Item) -> Option<Value> {
        Reader::new(&self.source.text, item.value).value().ok()
    }

    pub(super) fn item(&mut self, item: &Item, old: &Value, new: &Value) {
        let margin = self.source.margin(item.start);
        self.value(item.value..item.end, old, new, margin);
    }

    pub(super) fn value(
        &mut self,
        span: Range<usize>,
        old: &Value,
        new: &Value,
        margin: Option<&str>,
    ) {
        if stands_for(old, new) {
            return;
        }
        let new = match old {
            Value::Option(_) => new,
            _ => bare(new),
        };
        let outline = Outline::at(&self.source.text, span.start);
        if (outline.and_then(|outline| self.within(&outline, old, new, margin))).is_none() {
            let mut text = String::new();
            print::value(&mut text, new, self.layout(margin));
            self.edits.push((span, text));
        }
    }

    /// Edits between the brackets. It returns `None`, having done nothing, if the brackets must go.
    pub(super) fn within(
        &mut self,
        outline: &Outline,
        old: &Value,
        new: &Value,
        margin: Option<&str>,
    ) -> Option<()> {
        let is_variant = old.variant().is_some_and(|(name, _)| name == "Some");
        if outline.name.as_deref() == Some("Some") && !is_variant {
            let (old, new) = match (old, new) {
                (Value::Option(Some(old)), Value::Option(Some(new))) => (&**old, &**new),
                (Value::Option(_), _) | (_, Value::Option(_)) => return None,
                both => both,
            };
            self.wrapped(outline.only()?, old, new, margin);
            return Some(());
        }
        let (old_body, new_body) = match (old, new) {
            (Value::Named(old), Value::Named(new)) if old.0 == new.0 => (&old.1, &new.1),
            // A name is taken for the struct's own, and not a variant's, if the fields carry on.
            (Value::Named(named), Value::Struct(fields))
                if fields.iter().any(|(name, _)| old.field(name).is_some()) =>
            {
                (&named.1, new)
            }
            (Value::Named(_), _) => return None,
            both => both,
        };
        let ((_, before), (shape, after)) = (print::entries(old_body)?, print::entries(new_body)?);
        let either_empty = outline.items.is_empty() || after.is_empty();
        if shape != outline.shape && !(either_empty && shape.brackets() == outline.shape.brackets())
        {
            return None;
        }
        let changes = match (outline.only(), &before[..], &after[..]) {
            (Some(only), [(None, old)], [(None, new)]) => {
                self.wrapped(only, old, new, margin);
                return Some(());
            }
            _ if matches!(shape, Shape::Map | Shape::Struct) || outline.shape == Shape::Struct => {
                self.keyed(outline, before, &after)
            }
            _ if before.len() == outline.items.len() => self.sequence(outline, &before, &after),
            _ => return None,
        };
        self.rearrange(
            outline,
            changes,
            margin.filter(|_| !print::is_one_line(new)),
        );
        Some(())
    }

    /// The one value in a pair of brackets shares their line, unless it has one of its own.
    fn wrapped(&mut self, only: &Item, old: &Value, new: &Value, margin: Option<&str>) {
        let margin = self.source.margin(only.start).or(margin);
        self.value(only.value..only.end, old, new, margin);
    }

    fn keyed<'v>(
        &mut self,
        outline: &Outline,
        before: Vec<Entry<'_>>,
        after: &[Entry<'v>],
    ) -> Changes<'v> {
        let items = outline.items.iter().enumerate();
        let written: BTreeMap<_, _> = items.map(|(at, item)| (outline.key_of(item), at)).collect();
        let mut before: BTreeMap<_, _> = before.into_iter().collect();
        let (mut added, mut gap) = (Vec::new(), 0);
        for &(key, new) in after {
            match (written.get(&key), before.remove(&key)) {
                (Some(&at), old) => {
                    let item = &outline.items[at];
                    if let Some(old) = old.cloned().or_else(|| self.read(item)) {
                        self.item(item, &old, new);
                    }
                    gap = at + 1;
                }
                (None, Some(implied)) if stands_for(implied, new) => {}
                (None, _) => added.push((gap, (key, new))),
            }
        }
        let removed = before.keys().filter_map(|key| written.get(key)).copied();
        let removed = removed.collect();
        Changes { removed, added }
    }

    fn sequence<'v>(
        &mut self,
        outline: &Outline,
        before: &[Entry<'_>],
        after: &[Entry<'v>],
    ) -> Changes<'v> {
        let kept = |(old, new): &(&Entry<'_>, &Entry<'_>)| stands_for(old.1, new.1);
        let head = before.iter().zip(after).take_while(kept).count();
        let backwards = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = backwards.take_while(kept).count();
        let (old_end, new_end) = (before.len() - tail, after.len() - tail);
        let paired = old_end.min(new_end);
        for at in head..paired {
            self.item(&outline.items[at], before[at].1, after[at].1);
        }
        Changes {
            removed: (paired..old_end).collect::<BTreeSet<_>>(),
            added: (after[paired..new_end].iter().map(|new| (paired, *new))).collect(),
        }
    }
}
