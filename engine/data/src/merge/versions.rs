//! Sides that store a component for different versions of its type.
//!
//! The older sides are migrated if the schema reaches the newest version. During a git merge it may
//! not, and then every edit that the older side made to that component is a conflict.

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use smol_str::SmolStr;

use super::{Conflict, Side, Sides, conflict::field, scene::way_to, value::agree};
use crate::{
    Entity, EntityId, Property, Scene, TypeEntry, Value,
    schema::{Component, Schema},
};

/// What it takes to compare the sides' values of one type.
enum Plan<'s> {
    Migrate(&'s Component),
    /// This side is newer than the other, and nothing can bridge the two.
    Guard(Side),
}

/// The entry that a side with none stands for, if another side's is of a later version.
fn implied(entries: Sides<Option<&TypeEntry>>) -> Option<TypeEntry> {
    let newest = entries
        .all()
        .into_iter()
        .flatten()
        .max_by_key(|entry| entry.version)?;
    let version = TypeEntry::FIRST_VERSION;
    (newest.version > version).then(|| TypeEntry {
        version,
        ..newest.clone()
    })
}

/// `scene` with `entry` for `name`, if it has values for that and no entry.
fn with_entry<'a>(mut scene: Cow<'a, Scene>, name: &SmolStr, entry: &TypeEntry) -> Cow<'a, Scene> {
    let is_used = || {
        let mut layers = scene.entities().flat_map(|(_, entity)| entity.layers());
        layers.any(|(_, layer)| layer.component_names().any(|used| used == name))
    };
    if !scene.header.types.contains(name) && is_used() {
        scene
            .to_mut()
            .header
            .types
            .insert(name.clone(), entry.clone());
    }
    scene
}

/// A side without an entry has no values of the type, and so needs nothing.
fn plan<'s>(entries: Sides<Option<&TypeEntry>>, schema: &'s Schema) -> Option<Plan<'s>> {
    let known = || entries.all().into_iter().flatten();
    let newest = known().max_by_key(|entry| entry.version)?;
    known().find(|entry| entry.version < newest.version)?;
    if let Some(component) = schema.identify(newest)
        && component.version >= newest.version
    {
        return Some(Plan::Migrate(component));
    }
    match (entries.ours?.version, entries.theirs?.version) {
        (ours, theirs) if ours > theirs => Some(Plan::Guard(Side::Ours)),
        (ours, theirs) if ours < theirs => Some(Plan::Guard(Side::Theirs)),
        _ => None,
    }
}

/// The sides at one version, and the components for which that could not be done with their newer side.
pub(super) fn align_scenes<'a>(
    sides: Sides<&'a Scene>,
    schema: &Schema,
) -> (Sides<Cow<'a, Scene>>, Vec<(SmolStr, Side)>) {
    let (mut aligned, mut skewed) = (sides.map(Cow::Borrowed), Vec::new());
    let tables = sides.all().map(|scene| scene.header.types.keys());
    for name in tables.into_iter().flatten().collect::<BTreeSet<_>>() {
        if let Some(entry) = implied(sides.map(|scene| scene.header.types.get(name))) {
            aligned = aligned.map(|scene| with_entry(scene, name, &entry));
        }
        let entries = aligned.each_ref().map(|scene| scene.header.types.get(name));
        match plan(entries, schema) {
            Some(Plan::Migrate(component)) => {
                aligned = aligned.map(|scene| migrated(scene, name, component));
            }
            Some(Plan::Guard(newer)) => skewed.push((name.clone(), newer)),
            None => {}
        }
    }
    (aligned, skewed)
}

fn migrated<'a>(scene: Cow<'a, Scene>, name: &SmolStr, component: &Component) -> Cow<'a, Scene> {
    let entry = scene.header.types.get(name);
    let Some(mut entry) = entry.filter(|old| old.version < component.version).cloned() else {
        return scene;
    };
    let mut result = Scene::clone(&scene);
    for (id, entity) in scene.entities() {
        if !(entity.layers()).any(|(_, layer)| layer.component_names().any(|used| used == name)) {
            continue;
        }
        let mut entity = Entity::clone(entity);
        let plain = entity.prefab.is_none();
        for layer in entity.layers_mut() {
            layer.map_ports(|mut port| {
                if port.component == *name {
                    port.field = component.migrate_path(&port.field, entry.version);
                }
                port
            });
            if let Some(patch) = layer.components.get(name) {
                let lowest = plain && !layer.properties.contains(name);
                let patch = component.migrate(patch, entry.version, lowest);
                layer.components.insert(name.clone(), patch);
            }
        }
        result.put(id.clone(), Some(Arc::new(entity)));
    }
    entry.version = component.version;
    result.header.types.insert(name.clone(), entry);
    Cow::Owned(result)
}

/// The conflict between a value of the newer side and one that was written for `version`.
fn outdated(at: Vec<Value>, sides: Sides<Option<&Value>>, older: Side, version: u32) -> Conflict {
    let mut conflict = Conflict::new(at, sides.ours.cloned(), sides.theirs.cloned());
    let version = sides.of(older).map(|_| version);
    match older {
        Side::Ours => conflict.ours_version = version,
        Side::Theirs => conflict.theirs_version = version,
    }
    conflict
}

/// Leaves only the newer side's values of each skewed component in the scene.
pub(super) fn guard_scene(
    sides: Sides<&Scene>,
    skewed: &[(SmolStr, Side)],
    scene: &mut Scene,
    conflicts: &mut Vec<Conflict>,
) {
    for (name, newer) in skewed {
        let entries = sides.map(|side| side.header.types.get(name));
        let (Some(new), Some(old)) = (entries.of(*newer), entries.of(newer.other())) else {
            continue;
        };
        scene.header.types.insert(name.clone(), new.clone());
        let table = [field("types"), Value::Str(name.clone())];
        conflicts.retain(|conflict| !conflict.at.starts_with(&table));
        let ids: Vec<EntityId> = scene.entities().map(|(id, _)| id.clone()).collect();
        for id in ids {
            let entities = sides.map(|side| side.get(&id).map(Arc::as_ref));
            let Some(merged) = scene.get(&id) else {
                continue;
            };
            let guard = Guard {
                id: &id,
                name,
                newer: *newer,
                old_version: old.version,
            };
            if let Some(entity) = guard.entity(entities, merged, conflicts) {
                scene.put(id, Some(Arc::new(entity)));
            }
        }
    }
}

struct Guard<'a> {
    id: &'a EntityId,
    name: &'a SmolStr,
    newer: Side,
    old_version: u32,
}

impl Guard<'_> {
    fn patch<'e>(&self, entity: &'e Entity, inner: Option<&EntityId>) -> Option<&'e Value> {
        entity.layer_for(inner)?.components.get(self.name)
    }

    fn entity(
        &self,
        sides: Sides<Option<&Entity>>,
        merged: &Entity,
        conflicts: &mut Vec<Conflict>,
    ) -> Option<Entity> {
        let mut result = None;
        for (inner, _) in merged.layers() {
            let patches = sides.map(|side| self.patch(side?, inner));
            let (new, old) = (patches.of(self.newer), patches.of(self.newer.other()));
            let stale = self.patch(merged, inner).is_some() && new.is_none();
            if old.is_none() || (agree(patches.base, old) && !stale) {
                continue;
            }
            let mut at = way_to(self.id);
            at.extend(
                inner
                    .into_iter()
                    .flat_map(|id| [field("overrides"), id.into()]),
            );
            at.extend([field("components"), Value::Str(self.name.clone())]);
            conflicts.retain(|conflict| !conflict.at.starts_with(&at));
            conflicts.push(outdated(at, patches, self.newer.other(), self.old_version));

            let entity = result.get_or_insert_with(|| merged.clone());
            let own = merged.layers().position(|(other, _)| other == inner)?;
            let components = &mut entity.layers_mut().nth(own)?.components;
            match new {
                Some(new) => components.insert(self.name.clone(), new.clone()),
                None => components.remove(self.name),
            };
        }
        let result = result?;
        // A choice to keep the whole entity must not bring the old values back.
        let way = way_to(self.id);
        for conflict in conflicts.iter_mut().filter(|conflict| conflict.at == way) {
            for kept in [&mut conflict.ours, &mut conflict.theirs]
                .into_iter()
                .flatten()
            {
                *kept = result.to_value();
            }
        }
        Some(result)
    }
}

/// Brings the sides to one version, or else says which is newer.
pub(super) fn align_properties(sides: &mut Sides<Property>, schema: &Schema) -> Option<Side> {
    let implied = implied(sides.each_ref().map(|side| side.component.as_ref()));
    for side in [&mut sides.base, &mut sides.ours, &mut sides.theirs] {
        if side.component.is_none() && !side.values.is_unit() {
            side.component.clone_from(&implied);
        }
    }
    let entries = sides.each_ref().map(|side| side.component.as_ref());
    let component = match plan(entries, schema)? {
        Plan::Migrate(component) => component,
        Plan::Guard(newer) => return Some(newer),
    };
    for side in [&mut sides.base, &mut sides.ours, &mut sides.theirs] {
        let lowest = side.parent == Some(component.guid());
        if let Some(entry) = &mut side.component {
            side.values = component.migrate(&side.values, entry.version, lowest);
            entry.version = component.version;
        }
    }
    None
}

pub(super) fn guard_property(
    sides: Sides<&Property>,
    newer: Side,
    merged: &mut Property,
    conflicts: &mut Vec<Conflict>,
) {
    let (new, old) = (sides.of(newer), sides.of(newer.other()));
    (merged.component, merged.values) = (new.component.clone(), new.values.clone());
    let settled = [field("type"), field("values")];
    conflicts.retain(|conflict| !conflict.at.first().is_some_and(|key| settled.contains(key)));
    let values = sides.map(|side| Some(&side.values));
    if let Some(entry) = &old.component
        && !agree(values.base, Some(&old.values))
    {
        let at = vec![field("values")];
        conflicts.push(outdated(at, values, newer.other(), entry.version));
    }
}
