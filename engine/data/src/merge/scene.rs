//! The merge of scenes.

use std::{collections::BTreeSet, sync::Arc};

use super::{Conflict, Merged, Sides, conflict::field, hierarchy, value::Merger, versions};
use crate::{Diagnostic, Entity, EntityId, Header, Scene, Value, schema::Schema};

/// The way to an entity from the top of its file.
pub(super) fn way_to(id: &EntityId) -> Vec<Value> {
    vec![field("entities"), id.into()]
}

/// Merges scenes, having brought their components to one version where `schema` knows how.
///
/// An entity that the merge leaves as ours has it shares its allocation with ours.
pub fn scenes(sides: Sides<&Scene>, schema: &Schema) -> Result<Merged<Scene>, Diagnostic> {
    let (aligned, skewed) = versions::align_scenes(sides, schema);
    let sides = aligned.each_ref().map(|scene| &**scene);

    let mut merger = Merger::default();
    let headers = sides.map(|scene| scene.header.to_value());
    let header = merger.value(headers.each_ref().map(Some));
    let mut scene = sides.ours.clone();
    scene.header = Header::from_value(&header.unwrap_or_else(Value::unit))?;

    let differs = |id: &&EntityId| sides.base.get(id) != sides.theirs.get(id);
    let ids = sides.base.entities().chain(sides.theirs.entities());
    let changed: BTreeSet<&EntityId> = ids.map(|(id, _)| id).filter(differs).collect();
    for &id in &changed {
        merger.path = way_to(id);
        let entity = entity(&mut merger, sides.map(|scene| scene.get(id)))?;
        scene.put(id.clone(), entity);
    }

    let mut conflicts = merger.conflicts;
    hierarchy::mend(sides, &changed, &mut scene, &mut conflicts);
    versions::guard_scene(sides, &skewed, &mut scene, &mut conflicts);
    keep_used_types(sides, &mut scene);
    conflicts.sort_by(|a: &Conflict, b| a.at.cmp(&b.at));
    scene.header.conflicts.extend(conflicts.iter().cloned());
    Ok(Merged {
        document: scene,
        conflicts,
    })
}

fn entity(
    merger: &mut Merger,
    sides: Sides<Option<&Arc<Entity>>>,
) -> Result<Option<Arc<Entity>>, Diagnostic> {
    if sides.base == sides.ours {
        return Ok(sides.theirs.cloned());
    }
    // Order keys are bookkeeping, which the editor gives to siblings that had none. They never
    // conflict, and never keep a deleted entity alive.
    let unordered = |entity: &Arc<Entity>| {
        let mut entity = Entity::clone(entity);
        entity.order = None;
        entity.to_value()
    };
    let values = sides.map(|side| side.map(unordered));
    let Some(merged) = merger.value(values.each_ref().map(Option::as_ref)) else {
        return Ok(None);
    };
    let mut merged = Entity::from_value(&merged)?;
    let places = sides.map(|side| side.map(|entity| (&entity.parent, &entity.order)));
    let moved = places.ours.filter(|_| places.ours != places.base);
    let mut candidates = [moved, places.theirs, places.ours].into_iter().flatten();
    let place = candidates.find(|(parent, _)| **parent == merged.parent);
    merged.order = place.and_then(|(_, order)| order.clone());
    let unchanged = sides.ours.filter(|ours| ***ours == merged);
    Ok(Some(unchanged.cloned().unwrap_or_else(|| merged.into())))
}

/// One side may have dropped a type from the table while the other began to use it.
fn keep_used_types(sides: Sides<&Scene>, scene: &mut Scene) {
    let tables = [sides.ours, sides.theirs].map(|side| side.header.types.iter());
    for (name, entry) in tables.into_iter().flatten() {
        let mut layers = scene.entities().flat_map(|(_, entity)| entity.layers());
        if !scene.header.types.contains(name)
            && layers.any(|(_, layer)| layer.component_names().any(|used| used == name))
        {
            drop(layers);
            scene.header.types.insert(name.clone(), entry.clone());
        }
    }
}
