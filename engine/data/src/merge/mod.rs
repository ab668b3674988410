//! Three-way merges of documents, by entity, component and field.
//!
//! A merge always gives a valid document. What it cannot decide it lists under the document's
//! `conflicts` key, with the values of both sides, and [`Conflict::choose`] settles it later.

mod comments;
mod conflict;
mod files;
mod hierarchy;
mod instances;
mod lines;
mod markers;
mod order;
mod parts;
mod removals;
mod resources;
mod scene;
mod shapes;
mod tiles;
mod value;
mod versions;
mod ways;

pub use conflict::{Conflict, Side};
pub use files::files;
pub use markers::with_markers;
pub use scene::scenes;

pub use crate::file::same::same;
use crate::{Diagnostic, Property, Value, schema::Schema};

/// The result of a merge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged<T> {
    /// The document, which lists the conflicts too.
    pub document: T,
    /// The conflicts that this merge added.
    pub conflicts: Vec<Conflict>,
}

/// The common ancestor, and the two versions that descend from it.
#[derive(Clone, Copy, Debug)]
pub struct Sides<T> {
    /// The common ancestor.
    pub base: T,
    /// The version that the other is merged into.
    pub ours: T,
    /// The version that comes in.
    pub theirs: T,
}

impl<T> Sides<T> {
    /// Applies `change` to each.
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            base: change(self.base),
            ours: change(self.ours),
            theirs: change(self.theirs),
        }
    }

    /// Borrows each.
    pub fn each_ref(&self) -> Sides<&T> {
        Sides {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    fn each_mut(&mut self) -> Sides<&mut T> {
        Sides {
            base: &mut self.base,
            ours: &mut self.ours,
            theirs: &mut self.theirs,
        }
    }

    fn all(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }

    fn of(self, side: Side) -> T {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }
}

impl<T> Sides<Option<T>> {
    fn transpose(self) -> Option<Sides<T>> {
        Some(Sides {
            base: self.base?,
            ours: self.ours?,
            theirs: self.theirs?,
        })
    }
}

/// Merges the values of record files, such as worlds and `dunlin.ron`.
pub fn records(sides: Sides<&Value>) -> Merged<Value> {
    let mut merger = value::Merger::default();
    let merged = merger.record(sides);
    let mut document = merged.unwrap_or_else(|| sides.ours.clone());
    resources::guard(sides, &mut document, &mut merger.conflicts);
    let mut all = Conflict::listed_in(&document).unwrap_or_default();
    all.extend(merger.conflicts.iter().cloned());
    Merged {
        document: Conflict::list_in(&document, &all),
        conflicts: merger.conflicts,
    }
}

/// Merges properties, having brought their values to one version where `schema` knows how.
pub fn properties(
    sides: Sides<&Property>,
    schema: &Schema,
) -> Result<Merged<Property>, Diagnostic> {
    let mut owned = sides.map(Property::clone);
    let newer = versions::align_properties(&mut owned, schema);
    let sides = owned.each_ref();
    let mut merger = value::Merger::default();
    let merged = merger.record(sides.map(Property::to_value).each_ref());
    let mut document = Property::from_value(&merged.unwrap_or_else(Value::unit))?;
    let mut conflicts = merger.conflicts;
    if let Some(newer) = newer {
        versions::guard_property(sides, newer, &mut document, &mut conflicts);
    }
    document.conflicts.extend(conflicts.iter().cloned());
    Ok(Merged {
        document,
        conflicts,
    })
}
