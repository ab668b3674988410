//! Shapes that take their vertices from another.
//!
//! A clone's `WorldShape` resolves to its source's vertices, so the inspector shows them, and a game
//! has them even if the source is switched off. A clone that has lost its source has its own.

use std::collections::BTreeSet;

use super::{Node, Origin, Slot, View};
use crate::{
    EntityId, Place, Value,
    edges::{CLONE, SHAPE, SOLID},
    schema::Component,
};

pub(super) fn find<'s, 'a>(slots: &'s [Slot<'a>], key: &str) -> Option<&'s Slot<'a>> {
    slots.iter().find(|slot| slot.component().identity() == key)
}

fn lay<'a>(slots: &mut [Slot<'a>], key: &str, by: &'a Component, patch: Value) {
    let mut slots = slots.iter_mut();
    if let Some(slot) = slots.find(|slot| slot.component().identity() == key) {
        slot.derived = Some((by, patch));
    }
}

fn sets_outline(slots: &[Slot<'_>]) -> bool {
    let mut layers = find(slots, SHAPE).into_iter().flat_map(Slot::layers);
    layers.any(|(origin, patch)| {
        !matches!(origin, Origin::Required(_)) && patch.field("outline").is_some()
    })
}

fn edges(slots: &[Slot<'_>]) -> Option<Value> {
    let edges = find(slots, SOLID)?.value().field("edges")?.clone();
    (!edges.items()?.is_empty()).then_some(edges)
}

/// The shape that a clone with these components follows directly.
fn source<'a>(view: View<'a>, slots: &[Slot<'a>]) -> Option<(Node<'a>, Vec<Slot<'a>>)> {
    let clone = find(slots, CLONE)?.value();
    let node = view.node(&clone.field("source")?.as_str()?.parse().ok()?)?;
    let slots = node.stored_components();
    find(&slots, SHAPE).is_some().then_some((node, slots))
}

impl<'a> Node<'a> {
    /// The shape that it follows directly, if it is a clone and that shape exists.
    pub fn clone_source(&self) -> Option<Self> {
        Some(source(self.view(), &self.stored_components())?.0)
    }

    /// Whether something stores an outline for it, which a clone has once its source is gone.
    pub fn has_own_outline(&self) -> bool {
        sets_outline(&self.stored_components())
    }

    /// Gives a clone the vertices of the shape at the end of its chain of sources.
    pub(super) fn follow_source(&self, slots: &mut [Slot<'a>]) {
        let Some(by) = find(slots, CLONE).map(Slot::component) else {
            return;
        };
        let (view, mut seen) = (self.view(), BTreeSet::<EntityId>::new());
        let (mut end, mut end_slots) = (self.clone(), slots.to_vec());
        while seen.insert(end.id().clone())
            && let Some(next) = source(view, &end_slots)
        {
            (end, end_slots) = next;
        }
        let has_vertices = find(&end_slots, CLONE).is_none()
            || (sets_outline(&end_slots) && source(view, &end_slots).is_none());
        let shape = find(&end_slots, SHAPE).filter(|_| has_vertices);
        let shape = shape.map(Slot::value);
        let vertices = ["outline", "holes"].map(|name| {
            let rings = shape.as_ref().and_then(|shape| shape.field(name));
            (name, rings.cloned().unwrap_or_else(|| Value::list([])))
        });
        if !has_vertices || end.id() != self.id() {
            lay(slots, SHAPE, by, Value::structure(vertices));
        }
        // The game reads edge data from the source, if it has that.
        if let Some(listed) = edges(&end_slots)
            && edges(slots).is_none()
            && !view.is_active(end.id())
        {
            lay(slots, SOLID, by, Value::structure([("edges", listed)]));
        }
    }
}

impl View<'_> {
    /// Whether the reference at a place is the source of a clone that can do without one.
    pub(super) fn is_optional(&self, place: &Place) -> bool {
        let name = place.component.as_deref().unwrap_or_default();
        let stored = self.library.stored_type(&self.scene().header, name);
        stored.is_some_and(|(component, _)| component.identity() == CLONE)
            && (place.entity.as_ref().and_then(|id| self.node(id)))
                .is_some_and(|node| node.has_own_outline())
    }
}
