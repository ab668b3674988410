//! Which components the graph shows, and where.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dunlin_data::{
    EntityId, SmolStr,
    resolve::{Presence, View},
    schema::{Component, Role},
};
use egui::{Pos2, Rect, pos2, vec2};
use egui_snarl::{InPinId, OutPinId, Snarl};

use super::parts::wirable;
use crate::{
    context::Selection,
    inspector::component_title,
    kinds,
    theme::icons,
    wiring::{Pin, Wired},
    words::entity_name,
};

/// With more nodes than this, the graph shows those that are nearest to the selection.
const MOST_NODES: usize = 120;
/// A scene of more entities is not searched for parts that are not wired yet.
const SEARCHED: usize = 2_000;
pub(super) const WIDTH: f32 = 168.0;
const GAP: egui::Vec2 = vec2(48.0, 16.0);

/// One component of one entity.
pub(super) type Key = (EntityId, SmolStr);

/// Where each node is, by [`place_name`].
pub(super) type Places = BTreeMap<String, (f32, f32)>;

/// A node.
pub(super) struct Part {
    pub key: Key,
    pub name: String,
    pub title: String,
    pub icon: &'static str,
    /// Whether a connection names it, and it is not there.
    pub missing: bool,
    pub inputs: Vec<Pin>,
    pub outputs: Vec<Pin>,
}

#[derive(Default)]
pub(super) struct Model {
    pub snarl: Snarl<Part>,
    /// By input.
    pub wires: BTreeMap<Pin, Wired>,
    /// How many nodes are left out.
    pub hidden: usize,
}

fn key(pin: &Pin) -> Key {
    (pin.entity.clone(), pin.component.clone())
}

pub(super) fn place_name((entity, component): &Key) -> String {
    format!("{entity} {component}")
}

impl Part {
    fn new(view: View<'_>, key: Key, wires: &[&Wired]) -> Self {
        let (schema, node) = (view.library().schema(), view.node(&key.0));
        let component = schema.component(&key.1);
        let terminals = component.map(|it| schema.terminals(it)).unwrap_or_default();
        let pins = |role: Role, end: fn(&Wired) -> &Pin| {
            let top = terminals
                .iter()
                .filter(|it| it.role == role && it.field.steps().len() <= 1);
            let mut pins: Vec<_> = top
                .map(|it| Pin {
                    entity: key.0.clone(),
                    component: key.1.clone(),
                    field: it.field.clone(),
                })
                .collect();
            for pin in wires
                .iter()
                .map(|wire| end(wire))
                .filter(|pin| self::key(pin) == key)
            {
                if !pins.contains(pin) {
                    pins.push(pin.clone());
                }
            }
            pins
        };
        let present = node
            .as_ref()
            .zip(component)
            .and_then(|(node, it)| node.component(it));
        Self {
            name: node.as_ref().map_or_else(|| key.0.to_string(), entity_name),
            title: component.map_or_else(|| key.1.to_string(), component_title),
            icon: present
                .as_ref()
                .map_or(icons::LINK_BREAK, |it| kinds::of_component(it.component())),
            missing: present.is_none(),
            inputs: pins(Role::Input, |wire| &wire.to),
            outputs: pins(Role::Output, |wire| &wire.from),
            key,
        }
    }

    /// About the room that it takes.
    pub fn rect(&self, at: Pos2) -> Rect {
        let rows = self.inputs.len().max(self.outputs.len()) as f32;
        // Its frame and its sockets reach beyond its position.
        Rect::from_min_size(at, vec2(WIDTH - 16.0, 34.0 + 19.0 * rows)).expand2(vec2(14.0, 4.0))
    }
}

impl Model {
    pub fn read(view: View<'_>, selection: &Selection, places: &Places) -> Self {
        let wires: Vec<_> = view
            .wires()
            .iter()
            .map(|wire| Wired::of(view, wire))
            .collect();
        let mut touching: BTreeMap<Key, Vec<&Wired>> = BTreeMap::new();
        for wire in &wires {
            for end in [&wire.from, &wire.to] {
                touching.entry(key(end)).or_default().push(wire);
            }
        }
        for key in unwired(view, selection) {
            touching.entry(key).or_default();
        }
        let shown = nearest(&touching, selection);
        let mut model = Self {
            hidden: touching.len() - shown.len(),
            ..Self::default()
        };
        let depths = depths(&shown, &touching);
        let mut parts: Vec<_> = (touching.iter().filter(|(key, _)| shown.contains(key)))
            .map(|(key, wires)| Part::new(view, key.clone(), wires))
            .collect();
        // Those that have a place go first, so that the others keep clear of them.
        parts.sort_by_cached_key(|it| {
            (
                !places.contains_key(&place_name(&it.key)),
                touching[&it.key].is_empty(),
                depths.get(&it.key).copied(),
            )
        });
        let mut tops = BTreeMap::new();
        let (mut taken, mut outputs, mut inputs) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for part in parts {
            let at = match places.get(&place_name(&part.key)) {
                Some(place) => Pos2::from(*place),
                None => {
                    // Level with what feeds it, so that wires stay short.
                    let mut wires = touching[&part.key].iter();
                    let top = wires.find_map(|wire| tops.get(&key(&wire.from)).copied());
                    let depth = depths.get(&part.key).copied().unwrap_or(0);
                    free_place(&part, depth, top.unwrap_or(0.0), &taken)
                }
            };
            tops.insert(part.key.clone(), at.y);
            taken.push(part.rect(at));
            let (ins, outs) = (part.inputs.clone(), part.outputs.clone());
            let node = model.snarl.insert_node(at, part);
            inputs.extend(
                ins.into_iter()
                    .zip((0..).map(|input| InPinId { node, input })),
            );
            outputs.extend(
                outs.into_iter()
                    .zip((0..).map(|output| OutPinId { node, output })),
            );
        }
        for wire in &wires {
            if let Some((from, to)) = outputs.get(&wire.from).zip(inputs.get(&wire.to)) {
                model.snarl.connect(*from, *to);
                model.wires.insert(wire.to.clone(), wire.clone());
            }
        }
        model
    }

    /// The connections that the widget no longer shows.
    pub fn torn(&self) -> Vec<Wired> {
        let shown: BTreeSet<&Pin> = (self.snarl.wires())
            .map(|(_, to)| &self.snarl[to.node].inputs[to.input])
            .collect();
        let torn = self.wires.values().filter(|wire| !shown.contains(&wire.to));
        torn.cloned().collect()
    }
}

/// The components that could be wired: the selection's, and in a small scene all.
fn unwired(view: View<'_>, selection: &Selection) -> Vec<Key> {
    let wirable: BTreeSet<_> = wirable(view.library().schema())
        .map(Component::name)
        .collect();
    let small = view.scene().entities().len() <= SEARCHED;
    let all = small.then(|| view.walk(None).take(SEARCHED));
    let selected = selection.iter().rev().take(MOST_NODES).cloned();
    let mut keys = Vec::new();
    for node in (all.into_iter().flatten().chain(selected)).filter_map(|id| view.node(&id)) {
        for slot in node.components() {
            let name = slot.component().name();
            if slot.presence() != Presence::Required && wirable.contains(name) {
                keys.push((node.id().clone(), name.clone()));
            }
        }
    }
    keys
}

/// As many nodes as are shown: those that wires lead to from the selection, then other wired ones, then the rest.
fn nearest<'a>(
    touching: &'a BTreeMap<Key, Vec<&Wired>>,
    selection: &Selection,
) -> BTreeSet<&'a Key> {
    let selected = touching.keys().filter(|key| selection.contains(&key.0));
    let mut open: VecDeque<_> = selected.collect();
    let wired = touching.keys().filter(|key| !touching[*key].is_empty());
    let (mut others, mut shown) = (wired.chain(touching.keys()), BTreeSet::new());
    while shown.len() < MOST_NODES
        && let Some(next) = open.pop_front().or_else(|| others.next())
    {
        if shown.insert(next) {
            let ends = touching[next]
                .iter()
                .flat_map(|wire| [&wire.from, &wire.to]);
            open.extend(ends.filter_map(|end| Some(touching.get_key_value(&key(end))?.0)));
        }
    }
    shown
}

/// For each node, the length of the longest chain of wires with no delay that leads to it.
fn depths(shown: &BTreeSet<&Key>, touching: &BTreeMap<Key, Vec<&Wired>>) -> BTreeMap<Key, usize> {
    let wires = shown
        .iter()
        .flat_map(|key| &touching[*key])
        .filter(|wire| !wire.delayed);
    let edges: BTreeSet<_> = wires.map(|wire| (key(&wire.from), key(&wire.to))).collect();
    let mut depths = BTreeMap::new();
    // A damaged file may have a cycle, so the passes are counted.
    for _ in 0..shown.len() {
        let mut changed = false;
        for (from, to) in &edges {
            let depth = depths.get(from).unwrap_or(&0) + 1;
            if depths.get(to).is_none_or(|known| *known < depth) {
                depths.insert(to.clone(), depth);
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
    depths
}

fn free_place(part: &Part, depth: usize, top: f32, taken: &[Rect]) -> Pos2 {
    let mut at = pos2(depth as f32 * (WIDTH + GAP.x), top);
    while let Some(other) = taken.iter().find(|other| other.intersects(part.rect(at))) {
        at.y = other.bottom() + GAP.y;
    }
    at
}
