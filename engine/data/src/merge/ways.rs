//! Reading and writing a scene by the ways that conflicts name its values with.

use smol_str::SmolStr;

use super::{
    Conflict, Sides,
    conflict::{field, get, put},
    value::agree,
};
use crate::{Entity, EntityId, Scene, Value};

/// The way to an entity from the top of its file.
pub(super) fn way_to(id: &EntityId) -> Vec<Value> {
    vec![field("entities"), id.into()]
}

/// The way to what a file says about an entity, which is an override if that is inside an instance.
pub(super) fn way_to_layer(id: &EntityId) -> Vec<Value> {
    let (stored, inner) = id.split();
    let overrides = inner.iter().flat_map(|it| [field("overrides"), it.into()]);
    way_to(&stored).into_iter().chain(overrides).collect()
}

pub(super) fn way_to_component(mut layer: Vec<Value>, name: &SmolStr) -> Vec<Value> {
    layer.extend([field("components"), Value::Str(name.clone())]);
    layer
}

/// The stored entity that a way leads through, and the rest of the way from its record.
pub(super) fn in_entity(way: &[Value]) -> Option<(EntityId, &[Value])> {
    match way {
        [key, id, rest @ ..] if *key == field("entities") => {
            Some((id.as_str()?.parse().ok()?, rest))
        }
        _ => None,
    }
}

/// Sets or removes a value in an entity, or a whole entity. A value that does not fit is left out.
pub(super) fn set(scene: &mut Scene, way: &[Value], new: Option<Value>) {
    let Some((id, rest)) = in_entity(way) else {
        return;
    };
    let old = scene.get(&id).map(|entity| entity.to_value());
    if (old.is_some() || rest.is_empty())
        && let Ok(new) = (put(old.as_ref(), rest, new).as_ref())
            .map(Entity::from_value)
            .transpose()
    {
        scene.put(id, new.map(Into::into));
    }
}

/// The conflict between what the two sides have at the end of a way, unless they agree.
pub(super) fn difference(sides: Sides<&Scene>, way: Vec<Value>) -> Option<Conflict> {
    let (id, rest) = in_entity(&way)?;
    let value = |side: &Scene| get(&side.get(&id)?.to_value(), rest).cloned();
    let (ours, theirs) = (value(sides.ours), value(sides.theirs));
    (!agree(ours.as_ref(), theirs.as_ref())).then(|| Conflict::new(way, ours, theirs))
}

/// One conflict of values that go together. Until it is settled the scene has ours of each.
pub(super) fn undecided(scene: &mut Scene, parts: Vec<Conflict>) -> Option<Conflict> {
    for part in &parts {
        set(scene, &part.at, part.ours.clone());
    }
    let mut parts = parts.into_iter();
    let first = parts.next()?;
    Some(Conflict {
        also: parts.collect(),
        ..first
    })
}
