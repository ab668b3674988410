//! The edge data that an instance sets on its prefab's shape.
//!
//! It is stored by number, with the vertices that it was set on. The prefab may have others by now,
//! as after a merge, and the data is then read by the numbers that its edges have there.

use std::{borrow::Cow, sync::Arc};

use super::{Node, Slot, clones::find};
use crate::{
    Value,
    edges::{self, CLONE, SHAPE, SOLID},
};

impl<'a> Node<'a> {
    /// The `WorldShape` of these components, unless it is a clone's or frame `depth` sets its outline.
    fn inherited_shape(&self, slots: &[Slot<'a>], depth: usize) -> Option<Value> {
        let (schema, slot) = (self.view().library.schema(), find(slots, SHAPE));
        let own = slot.and_then(|slot| slot.patch(depth)?.field("outline"));
        if own.is_some() || find(slots, CLONE).is_some() || depth + 1 == self.frames().len() {
            return None;
        }
        let default = || Some(schema.default_of(schema.component(SHAPE)?));
        slot.map(Slot::value).or_else(default)
    }

    /// The `edges_set_on` that goes with edge data that the viewed scene sets now.
    pub fn edges_set_on(&self) -> Option<Arc<Value>> {
        self.frames().get(1)?;
        let shape = self.inherited_shape(&self.stored_components(), 0)?;
        let holes = shape.field("holes")?.items()?;
        let rings = [shape.field("outline")?].into_iter().chain(holes);
        Some(Arc::new(Value::list(rings.cloned())))
    }

    /// Whether the viewed scene sets data on an edge that cannot be found in the prefab's present shape.
    pub fn has_lost_edges(&self) -> bool {
        self.frames()[0].layer.edges_set_on.is_some() && self.stored_slots().1
    }

    /// Renumbers the edge data of frame `depth`, the last in `slots`. Returns whether an edge is lost,
    /// and then leaves the data as it is.
    pub(super) fn renumber_edges(&self, slots: &mut [Slot<'a>], depth: usize) -> bool {
        let renumbered = || {
            let set_on = self.frames()[depth].layer.edges_set_on.as_ref()?;
            let (outline, holes) = set_on.items()?.split_first()?;
            let old = edges::polygon(outline, Some(&Value::list(holes.iter().cloned())))?;
            let shape = self.inherited_shape(slots, depth)?;
            let new = edges::polygon(shape.field("outline")?, shape.field("holes"));
            let new = new.filter(|new| *new != old)?;
            let patch = find(slots, SOLID)?.patch(depth)?;
            let mut listed = edges::read(Some(patch.field("edges")?))?;
            listed.retain(|id, _| old.ring(id.ring).is_some_and(|ring| id.index < ring.len()));
            let Some(carried) = edges::carried(&listed, &old, &new) else {
                return Some(None);
            };
            let others = patch.fields()?.iter().filter(|(name, _)| name != "edges");
            let fields = others
                .cloned()
                .chain([("edges".into(), edges::write(&carried))]);
            (carried != listed).then(|| Some(Value::structure(fields)))
        };
        match renumbered() {
            Some(Some(patch)) => {
                let solid = slots
                    .iter_mut()
                    .find(|it| it.component().identity() == SOLID);
                if let Some((.., last)) = solid.and_then(|slot| slot.patches.last_mut()) {
                    *last = Cow::Owned(patch);
                }
                false
            }
            outcome => outcome.is_some(),
        }
    }
}
