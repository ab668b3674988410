//! Turning part of an instance into an entity that a scene can store by itself.

use dunlin_data::{
    Connection, Entity, EntityId, Header, Layer, Port, SmolStr, Value,
    resolve::{Node, View},
};

use super::layer::free_name;

/// Joins what frames 0 to `depth` say about an entity into one layer, with its names in `header`.
///
/// References are in the viewed scene's ids. With `keep_removed`, a prefab still lies under the layer.
fn joined(node: &Node<'_>, depth: usize, keep_removed: bool, header: &mut Header) -> Layer {
    let library = node.view().library();
    let (slots, mut layer) = (node.components(), Layer::default());
    for (at, frame) in node.frames().iter().enumerate().take(depth + 1).rev() {
        layer.name = frame.layer.name.clone().or(layer.name);
        layer.enabled = frame.layer.enabled.or(layer.enabled);
        for (key, value) in frame.layer.unknown.iter() {
            layer.unknown.insert(key.clone(), value.clone());
        }
        for name in &frame.layer.removed {
            let name = carry_name(frame.view, name, header);
            layer.components.remove(&name);
            layer.properties.remove(&name);
            layer.connections.retain(|input, _| input.component != name);
            if keep_removed && !layer.removed.contains(&name) {
                layer.removed.push(name);
            }
        }
        for (name, property) in frame.layer.properties.iter() {
            layer
                .properties
                .insert(carry_name(frame.view, name, header), property.clone());
        }
        for (input, connection) in frame.layer.connections.iter() {
            let mut carry = |port: &Port| Port {
                field: frame
                    .view
                    .end(frame.id.clone(), port)
                    .map_or_else(|| port.field.clone(), |end| end.field),
                component: carry_name(frame.view, &port.component, header),
            };
            let made = connection.as_ref().map(|made| {
                Connection::new(
                    node.id_from_frame(at, &made.entity),
                    carry(&made.output),
                    made.delayed,
                )
            });
            layer.connections.insert(carry(input), made);
        }
        layer
            .connections
            .retain(|_, made| keep_removed || made.is_some());
        for (name, stored) in frame.layer.components.iter() {
            let key = carry_name(frame.view, name, header);
            let under = layer.components.get(&key);
            let patch = match library.usable_type(&frame.view.scene().header, name) {
                Some((component, _)) => {
                    let slot = slots
                        .iter()
                        .find(|slot| slot.component().path == component.path);
                    let Some(patch) = slot.and_then(|slot| slot.patch(at)) else {
                        continue;
                    };
                    library.schema().merge(component.ty(), under, patch)
                }
                None => merge_unknown(under, stored),
            };
            layer.components.insert(key, patch);
        }
    }
    let mut frames = node.frames().iter().take(depth + 1);
    let sets_edges = (layer.components.values()).any(|it| it.field("edges").is_some());
    if keep_removed && sets_edges && frames.any(|frame| frame.layer.edges_set_on.is_some()) {
        layer.edges_set_on = match node.has_lost_edges() {
            true => node.frames()[0].layer.edges_set_on.clone(),
            false => node.edges_set_on(),
        };
    }
    layer
}

/// Without a type, structs merge by field and anything else is replaced.
fn merge_unknown(under: Option<&Value>, over: &Value) -> Value {
    let (Some(Value::Struct(old)), Some(new)) =
        (under, over.fields().filter(|_| over.variant().is_none()))
    else {
        return over.clone();
    };
    let kept = old
        .iter()
        .filter(|(name, _)| over.field(name).is_none())
        .cloned();
    let set = new.iter().map(|(name, value)| {
        (
            name.clone(),
            merge_unknown(under.and_then(|under| under.field(name)), value),
        )
    });
    Value::structure(kept.chain(set))
}

/// The name in `header` for what a scene calls `name`. A known type's entry is the current one.
fn carry_name(view: View<'_>, name: &SmolStr, header: &mut Header) -> SmolStr {
    let own = &view.scene().header;
    let (wanted, entry) = match view.library().usable_type(own, name) {
        Some((component, _)) => (component.name(), Some(component.entry())),
        None => (name, own.types.get(name).cloned()),
    };
    let Some(entry) = entry else {
        return wanted.clone();
    };
    if let Some((known, _)) = header.types.iter().find(|(_, known)| **known == entry) {
        return known.clone();
    }
    let name = free_name(header, wanted);
    header.types.insert(name.clone(), entry);
    name
}

/// What the file of frame `depth` stores for an entity, with the overrides of the files around it.
///
/// If it is an instance there, the entities inside it come too: each one's id in the viewed scene, and
/// what follows `instance/` in its id from now on.
pub(super) fn flatten(
    node: &Node<'_>,
    depth: usize,
    header: &mut Header,
) -> Option<(Entity, Vec<(EntityId, EntityId)>)> {
    let frame = node.frames().get(depth)?;
    let stored = frame.view.scene().get(&frame.id)?;
    let mut entity = Entity::default();
    (entity.parent, entity.order, entity.prefab) = (
        node.view().parent(node.id()),
        stored.order.clone(),
        stored.prefab.clone(),
    );
    entity.layer = joined(node, depth, stored.prefab.is_some(), header);
    let mut inside = Vec::new();
    for id in frame.view.inside(&frame.id) {
        let (outer, rest) = (node.id_from_frame(depth, &id), id.split().1?);
        let layer = joined(&node.view().node(&outer)?, depth, true, header);
        if !layer.is_empty() {
            entity.overrides.insert(rest.clone(), layer);
        }
        inside.push((outer, rest));
    }
    // Orphans, and the overrides of a missing prefab, go along as they are.
    for (rest, layer) in stored
        .overrides
        .iter()
        .filter(|(rest, _)| frame.view.canonical(&frame.id.join(rest)).is_none())
    {
        let mut kept = layer.clone();
        for (name, patch) in kept.components.iter_mut() {
            let library = frame.view.library();
            if let Some((component, version)) =
                library.usable_type(&frame.view.scene().header, name)
            {
                *patch = component.migrate(patch, version, false);
            }
        }
        kept.rename_components(|name| carry_name(frame.view, &name, header));
        entity.overrides.insert(rest.clone(), kept);
    }
    Some((entity, inside))
}
