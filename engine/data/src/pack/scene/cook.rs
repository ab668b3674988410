//! Resolving a scene for a pack.

use std::collections::BTreeMap;

use super::{MAGIC, Part};
use crate::{
    EntityId, OrderKey, TypeEntry,
    pack::{
        value::Encoder,
        wire::{put_bytes, put_count},
    },
    resolve::{End, Node, View, Wire},
};

/// The entities of a scene that are in the game, for [`CookedScene::read`](super::CookedScene::read).
pub fn cook(view: View<'_>) -> Vec<u8> {
    let mut cook = Cook::default();
    // The entities above the next one, with their rows.
    let mut above: Vec<(EntityId, usize)> = Vec::new();
    for node in view.active() {
        let parent = view.parent(node.id());
        while (above.pop_if(|(id, _)| Some(&*id) != parent.as_ref())).is_some() {}
        let row = cook.count;
        cook.entity(&node, above.last().map_or(0, |(_, parent)| row - parent));
        above.push((node.id().clone(), row));
    }
    cook.finish(view.scene().root())
}

#[derive(Default)]
struct Cook<'a> {
    /// Each with its number, in the order of first use.
    parts: BTreeMap<Part, usize>,
    aliases: BTreeMap<EntityId, EntityId>,
    wires: Vec<(usize, Wire<'a>)>,
    rows: Vec<u8>,
    count: usize,
    record: Encoder,
}

impl<'a> Cook<'a> {
    fn entity(&mut self, node: &Node<'a>, up: usize) {
        let (view, id) = (node.view(), node.id());
        let schema = view.library().schema();
        let order = view.scene().get(id).and_then(|it| it.order.as_ref());
        self.record.out.clear();
        put_bytes(&mut self.record.out, node.name().as_bytes());
        let order = order.map_or("", OrderKey::as_str);
        put_bytes(&mut self.record.out, order.as_bytes());
        let mut numbers = Vec::new();
        for slot in node.components_to_insert() {
            let part = Part::split(&slot, schema, &mut numbers);
            let number = self.parts.get(&part).copied().unwrap_or_else(|| {
                let targets = part.targets(slot.component(), schema);
                self.aliases.extend(targets.filter_map(|id| {
                    let canonical = view.canonical(&id).filter(|canonical| *canonical != id)?;
                    Some((id, canonical))
                }));
                let next = self.parts.len();
                self.parts.insert(part, next);
                next
            });
            self.record.count(number);
            (numbers.drain(..)).for_each(|number| self.record.value(&number));
        }
        let wires = node.wires().into_iter();
        self.wires.extend(wires.map(|wire| (self.count, wire)));
        put_bytes(&mut self.rows, id.as_str().as_bytes());
        put_count(&mut self.rows, up);
        put_bytes(&mut self.rows, &self.record.out);
        self.count += 1;
    }

    fn finish(self, root: Option<&EntityId>) -> Vec<u8> {
        let mut out = Encoder::after(MAGIC);
        out.string(&root.map_or("", EntityId::as_str).into());

        let mut parts: Vec<_> = self.parts.iter().collect();
        parts.sort_unstable_by_key(|(_, number)| **number);
        out.count(parts.len());
        for (part, _) in parts {
            put_type(&mut out, &part.component);
            out.count(part.listed.into());
            out.count(part.implied.into());
            let property = part.property.map(|guid| guid.to_string());
            out.string(&property.unwrap_or_default().into());
            out.count(part.own.len());
            part.own.iter().for_each(|at| out.count(*at));
            out.value(&part.shared);
        }

        out.count(self.aliases.len());
        for id in self.aliases.iter().flat_map(<[_; 2]>::from) {
            out.string(&id.as_str().into());
        }

        out.count(self.wires.len());
        for (row, wire) in &self.wires {
            out.count(*row);
            put_end(&mut out, &wire.from);
            put_end(&mut out, &wire.to);
            out.count(wire.delayed.into());
        }

        out.count(self.count);
        out.out.extend(self.rows);
        out.out
    }
}

fn put_type(out: &mut Encoder, entry: &TypeEntry) {
    out.string(&entry.key);
    out.count(entry.version as usize);
}

fn put_end(out: &mut Encoder, end: &End<'_>) {
    out.string(&end.entity.as_str().into());
    put_type(out, &end.component.entry());
    out.string(&end.field.to_string().into());
}
