//! The merge of scenes.

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use smol_str::SmolStr;

pub(super) use super::ways::way_to;
use super::{
    Conflict, Merged, Sides, conflict::field, hierarchy, instances, order, removals, shapes, tiles,
    value::Merger, versions, ways,
};
use crate::{Diagnostic, Entity, EntityId, Header, Scene, Value, schema::Schema};

/// What the sides call the built-in component with this key.
pub(super) fn names_of(key: &str, sides: Sides<&Scene>) -> BTreeSet<SmolStr> {
    let entries = || {
        sides
            .all()
            .into_iter()
            .flat_map(|it| it.header.types.iter())
    };
    // A name with no entry is looked up as it is written.
    let usual = [key, key.trim_start_matches("dunlin.")].map(SmolStr::from);
    let usual = (usual.into_iter()).filter(|name| entries().all(|(other, _)| other != name));
    let listed = entries().filter(|(_, entry)| entry.key == key);
    listed.map(|(name, _)| name.clone()).chain(usual).collect()
}

/// Merges scenes, having brought their components to one version where `schema` knows how.
///
/// An entity that the merge leaves as ours has it shares its allocation with ours.
pub fn scenes(sides: Sides<&Scene>, schema: &Schema) -> Result<Merged<Scene>, Diagnostic> {
    let (mut aligned, skewed) = versions::align_scenes(sides, schema);
    forget_undecided(&mut aligned);
    let sides = aligned.each_ref().map(|scene| &**scene);

    let mut merger = Merger {
        chunk_names: names_of(tiles::CHUNK, sides),
        ..Merger::default()
    };
    let headers = sides.map(|scene| scene.header.to_value());
    let header = merger.value(headers.each_ref().map(Some));
    let mut scene = sides.ours.clone();
    scene.header = Header::from_value(&header.unwrap_or_else(Value::unit))?;

    let differs = |id: &&EntityId| sides.base.get(id) != sides.theirs.get(id);
    let ids = sides.base.entities().chain(sides.theirs.entities());
    let changed: BTreeSet<&EntityId> = ids.map(|(id, _)| id).filter(differs).collect();
    let chunks = tiles::merge_chunks(&mut merger, sides, &changed, &mut scene);
    for &id in changed.iter().filter(|id| !chunks.contains(**id)) {
        merger.path = way_to(id);
        let entity = entity(&mut merger, sides.map(|scene| scene.get(id)))?;
        scene.put(id.clone(), entity);
        removals::guard(sides, id, &mut scene, &mut merger.conflicts);
    }

    let mut conflicts = merger.conflicts;
    order::merge_orders(sides, &changed, &mut scene, &mut conflicts);
    instances::guard(sides, &mut scene, &mut conflicts);
    hierarchy::mend(sides, &changed, &mut scene, &mut conflicts);
    shapes::merge_edges(sides, schema, &mut scene, &mut conflicts);
    versions::guard_scene(sides, &skewed, &mut scene, &mut conflicts);
    keep_used_types(sides, &mut scene);
    conflicts.sort_by(|a: &Conflict, b| a.at.cmp(&b.at));
    scene.header.conflicts.extend(conflicts.iter().cloned());
    Ok(Merged {
        document: scene,
        conflicts,
    })
}

/// Gives the base a value that neither side has wherever it was undecided, so that two sides
/// that decided differently conflict.
fn forget_undecided(sides: &mut Sides<Cow<'_, Scene>>) {
    let lists = sides.each_ref().map(|side| &side.header.conflicts[..]);
    for mut way in Conflict::settled_by_both(lists) {
        if ways::in_entity(&way).is_some_and(|(_, rest)| rest.is_empty()) {
            way.push(field("name"));
        }
        ways::set(sides.base.to_mut(), &way, Some(Conflict::no_value()));
    }
}

fn entity(
    merger: &mut Merger,
    sides: Sides<Option<&Arc<Entity>>>,
) -> Result<Option<Arc<Entity>>, Diagnostic> {
    if sides.base == sides.ours {
        return Ok(sides.theirs.cloned());
    }
    // Order keys are bookkeeping, which the editor gives to siblings that had none. They are
    // merged apart, and never keep a deleted entity alive.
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
