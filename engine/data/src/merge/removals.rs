//! Removing a component, against the other side's use of it.
//!
//! A component is spread over several keys of a layer. Merged one by one, they would take its
//! inherited values away and then add it again.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{
    Conflict, Sides,
    conflict::field,
    value::agree,
    ways::{difference, undecided, way_to_layer},
};
use crate::{EntityId, Layer, Scene, Value};

/// Makes one conflict of all that the layers of a stored entity say about such a component.
pub(super) fn guard(
    sides: Sides<&Scene>,
    id: &EntityId,
    scene: &mut Scene,
    conflicts: &mut Vec<Conflict>,
) {
    let (entities, nothing) = (sides.map(|side| side.get(id)), Layer::default());
    let Some(entities) = entities.transpose().filter(|it| it.base != it.ours) else {
        return;
    };
    for (inner, layer) in entities.ours.layers().chain(entities.theirs.layers()) {
        let layers = entities.map(|entity| entity.layer_for(inner).unwrap_or(&nothing));
        let target = inner.map_or_else(|| id.clone(), |inner| id.join(inner));
        let is_plain = entities.all().iter().all(|entity| entity.prefab.is_none());
        let names = BTreeSet::from_iter(layer.component_names());
        for name in names {
            let clashes = |own: &Layer, other: &Layer| {
                let removes = match is_plain {
                    true => has(layers.base, name) && !has(own, name),
                    false => own.removed.contains(name) && !layers.base.removed.contains(name),
                };
                // On a plain entity the values alone make an ordinary conflict.
                let patch = other.components.get(name).filter(|_| !is_plain);
                let sets = patch.is_some() && !agree(layers.base.components.get(name), patch);
                removes
                    && !other.removed.contains(name)
                    && (sets || links(layers.base, other, name))
            };
            if clashes(layers.ours, layers.theirs) || clashes(layers.theirs, layers.ours) {
                let parts = parts(sides, layers, &target, name);
                let covered = |other: &Conflict| parts.iter().any(|part| part.covers(&other.at));
                conflicts.retain(|other| !covered(other));
                conflicts.extend(undecided(scene, parts));
            }
        }
    }
}

fn has(layer: &Layer, name: &SmolStr) -> bool {
    layer.components.contains(name) || layer.properties.contains(name)
}

/// Whether a side gives the component a property or a connection that the base lacks.
fn links(base: &Layer, side: &Layer, name: &SmolStr) -> bool {
    let property = side.properties.get(name);
    let mut wires = (side.connections.iter()).filter(|(input, _)| input.component == *name);
    (property.is_some() && property != base.properties.get(name))
        || wires.any(|(input, wire)| wire.is_some() && base.connections.get(input) != Some(wire))
}

fn parts(
    sides: Sides<&Scene>,
    layers: Sides<&Layer>,
    target: &EntityId,
    name: &SmolStr,
) -> Vec<Conflict> {
    let (layer, entry) = (way_to_layer(target), Value::Str(name.clone()));
    let inputs = (layers.ours.connections.keys()).chain(layers.theirs.connections.keys());
    let inputs = BTreeSet::from_iter(inputs.filter(|input| input.component == *name));
    let inputs = inputs.into_iter();
    let keys = [("components", entry.clone()), ("properties", entry.clone())]
        .into_iter()
        .chain(inputs.map(|input| ("connections", Value::Str(input.to_string().into()))));
    let mut parts =
        Vec::from_iter(keys.filter_map(|(key, entry)| {
            difference(sides, [&layer[..], &[field(key), entry]].concat())
        }));
    let removes = layers.map(|layer| layer.removed.contains(name));
    if removes.ours != removes.theirs {
        let way = [
            &layer[..],
            &[field("removed"), Value::list([entry.clone()])],
        ]
        .concat();
        let [ours, theirs] = [removes.ours, removes.theirs].map(|it| it.then(|| entry.clone()));
        parts.push(Conflict::new(way, ours, theirs));
    }
    parts
}
