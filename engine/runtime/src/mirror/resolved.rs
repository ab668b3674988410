//! Working out the values of many entities on every core, before one thread puts them in the world.

use dunlin_data::{
    EntityId, Value,
    resolve::{Node, Slot, View},
};

/// The most entities that are resolved ahead, which bounds the memory that takes.
const BATCH: usize = 1 << 14;

/// An entity with the value of each component, in the order in which they are inserted.
pub(super) struct Resolved<'a> {
    pub node: Node<'a>,
    pub components: Vec<(Slot<'a>, Value)>,
}

/// The entity of each id, where there is one.
pub(super) fn resolve<'a>(
    view: View<'a>,
    ids: &[EntityId],
) -> impl Iterator<Item = Option<Resolved<'a>>> {
    let resolved = |node: Node<'a>| {
        let with_value = |slot: Slot<'a>| {
            let value = slot.value();
            (slot, value)
        };
        let components = node
            .components_to_insert()
            .into_iter()
            .map(with_value)
            .collect();
        Resolved { node, components }
    };
    ids.chunks(BATCH)
        .flat_map(move |ids| view.map_nodes(ids, resolved))
}
