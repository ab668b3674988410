//! Choosing a side, in a conflict from a merge or in a clash with a document's file.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{
    AssetPath, Diagnostic, Entity, EntityId, Header, Property, Scene, TypeEntry, Value, limits,
    merge::{Conflict, Side},
    schema::Schema,
};

use super::Clash;
use crate::{
    Result, Session, disk,
    session::{
        assets::{child, in_project},
        content::Content,
        settings::stored_at,
    },
};

impl Session {
    /// What is to be decided in an open document: its [clash](crate::Document::clash) with its file
    /// if it has one, and otherwise the conflicts that a merge left in it.
    pub fn conflicts(&self, path: &AssetPath) -> Vec<Conflict> {
        match self.document(path).and_then(|document| document.clash()) {
            Some(Clash::Overlap(conflicts)) => conflicts.clone(),
            Some(Clash::Unreadable(_)) => Vec::new(),
            None => (self.content(path)).map_or(Vec::new(), |content| content.conflicts()),
        }
    }

    /// Settles [conflicts](Self::conflicts) for one side: those at the given places in their list,
    /// or all. What is left of a clash stays in the document as conflicts, which hold both values.
    pub(crate) fn resolve(
        &mut self,
        path: &AssetPath,
        side: Side,
        chosen: Option<&[usize]>,
    ) -> Result {
        self.open_document(path)?;
        let listed = self.conflicts(path);
        let clash = self
            .documents
            .get(path)
            .and_then(|document| document.clash());
        if listed.is_empty() && clash.is_none() {
            return Err(Diagnostic::error(
                "no_conflict",
                format!("{path} has no conflict"),
            ));
        }
        let pick = |at: &usize| {
            let message = || {
                format!(
                    "{path} has no conflict {at}: it has {}, counted from 0",
                    listed.len()
                )
            };
            listed
                .get(*at)
                .ok_or_else(|| Diagnostic::error("no_conflict", message()))
        };
        let chosen = match chosen {
            Some(chosen) => chosen.iter().map(pick).collect::<Result<Vec<_>>>()?,
            None => listed.iter().collect(),
        };
        let title = match side {
            Side::Ours => "Keep our side",
            Side::Theirs => "Take their side",
        };
        match clash {
            None => {
                let settled = settle(self.content(path)?, &chosen, side, self.schema())?;
                self.transaction(title, |session| session.set_content(path, &settled))
            }
            Some(Clash::Overlap(_)) => {
                let read = self.read_from_disk(path)?;
                let (merged, _) = self.merged_with_file(path, &read.0)?;
                let settled = settle(merged, &chosen, side, self.schema())?;
                self.take_in(path, read, &settled)
            }
            Some(Clash::Unreadable(problem)) if side == Side::Theirs => Err(problem.clone()),
            Some(Clash::Unreadable(_)) => self.set_aside(path),
        }
    }

    /// Saves a document in the place of a file that cannot be read, which is kept under another name.
    fn set_aside(&mut self, path: &AssetPath) -> Result {
        let aside = self.unused_name(&child(None, &format!("{path}.txt"))?, "unreadable")?;
        let mut plan = disk::Plan::default();
        plan.rename(stored_at(path), in_project(&aside));
        self.with_write_lock(|session| plan.run(session.project.root()))?;
        tracing::warn!("the file that could not be read is kept as {aside}");
        if let Some(document) = self.documents.get_mut(path) {
            (document.saved, document.disk) = (None, Default::default());
        }
        self.save_document(path)
    }
}

fn settle(content: Content, chosen: &[&Conflict], side: Side, schema: &Schema) -> Result<Content> {
    let settled: BTreeSet<_> = chosen.iter().map(|conflict| &conflict.at).collect();
    let open = |conflict: &Conflict| !settled.contains(&conflict.at);
    match content {
        Content::Property(None) => Ok(content),
        Content::Settings(ref stored) => {
            let mut record = Value::clone(stored);
            for conflict in chosen.iter().flat_map(|conflict| conflict.parts()) {
                let value = conflict.choose(side, Some(&record), |value, _| Ok(value.clone()))?;
                record = value.unwrap_or_else(Value::unit);
            }
            let left = Vec::from_iter(content.conflicts().into_iter().filter(open));
            Ok(Content::Settings(Conflict::list_in(&record, &left).into()))
        }
        Content::Property(Some(record)) => {
            let mut record = Arc::unwrap_or_clone(record);
            for conflict in chosen {
                let component = record
                    .component
                    .as_ref()
                    .and_then(|entry| schema.identify(entry));
                let lowest = component.is_some_and(|base| record.parent == Some(base.guid()));
                let migrate = migration(schema, record.component.as_ref(), lowest);
                let value = conflict.choose(side, Some(&record.to_value()), migrate)?;
                record = Property::from_value(&value.unwrap_or_else(Value::unit))?;
            }
            record.conflicts.retain(open);
            Ok(Content::Property(Some(record.into())))
        }
        Content::Scene(scene) => {
            let mut scene = Arc::unwrap_or_clone(scene);
            let mut deleted = Vec::new();
            for conflict in chosen.iter().flat_map(|conflict| conflict.parts()) {
                deleted.extend(settle_in_scene(&mut scene, conflict, side, schema)?);
            }
            let gone = delete_trees(&mut scene, deleted);
            let about_gone = |c: &Conflict| c.in_entity().is_some_and(|(id, _)| gone.contains(&id));
            (scene.header.conflicts).retain(|conflict| open(conflict) && !about_gone(conflict));
            Ok(Content::Scene(scene.into()))
        }
    }
}

/// Returns the entity that is to be deleted, if that is what the side wants.
fn settle_in_scene(
    scene: &mut Scene,
    conflict: &Conflict,
    side: Side,
    schema: &Schema,
) -> Result<Option<EntityId>> {
    let name = conflict.place().component.unwrap_or_default();
    let entry = scene.header.types.get(&name);
    let Some((id, way)) = conflict.in_entity() else {
        let migrate = migration(schema, entry, true);
        let value = conflict.choose(side, Some(&scene.header.to_value()), migrate)?;
        scene.header = Header::from_value(&value.unwrap_or_else(Value::unit))?;
        return Ok(None);
    };
    let old = scene.get(&id).cloned();
    // The entity that a merge kept may have been edited since, and those edits stay.
    let is_uncontested = side == Side::Ours || conflict.ours.is_none();
    if way.is_empty() && old.is_some() && conflict.value(side).is_some() && is_uncontested {
        return Ok(None);
    }
    let plain =
        |entity: &Arc<Entity>| entity.prefab.is_none() && !entity.layer.properties.contains(&name);
    let migrate = migration(schema, entry, old.as_ref().is_some_and(plain));
    let record = old.as_ref().map(|entity| entity.to_value());
    let Some(new) = conflict.choose(side, record.as_ref(), migrate)? else {
        return Ok(Some(id));
    };
    scene.put(id.clone(), Some(Entity::from_value(&new)?.into()));
    leave_cycle(scene, &id, old.and_then(|old| old.parent.clone()));
    Ok(None)
}

/// If an entity now lies under its own child, that child takes the place that the entity had.
fn leave_cycle(scene: &mut Scene, id: &EntityId, former_parent: Option<EntityId>) {
    let above = |id: &EntityId| Some(scene.get(id)?.parent.as_ref()?.split().0);
    let ancestors = std::iter::successors(above(id), above);
    let child =
        (ancestors.take(limits::HIERARCHY_DEPTH)).find(|other| above(other).as_ref() == Some(id));
    if let Some(child) = child
        && let Some(entity) = scene.get(&child)
    {
        let mut entity = Entity::clone(entity);
        entity.parent = former_parent;
        scene.put(child, Some(entity.into()));
    }
}

fn delete_trees(scene: &mut Scene, mut doomed: Vec<EntityId>) -> BTreeSet<EntityId> {
    let inner: Vec<_> = scene
        .parents()
        .filter(|parent| parent.is_inner())
        .cloned()
        .collect();
    let mut gone = BTreeSet::new();
    while let Some(id) = doomed.pop() {
        let parents = inner
            .iter()
            .filter(|parent| parent.split().0 == id)
            .chain([&id]);
        let children = parents.flat_map(|parent| scene.children(Some(parent)));
        doomed.extend(children.map(|(_, child)| child.clone()));
        scene.put(id.clone(), None);
        gone.insert(id);
    }
    gone
}

/// Brings a value to the version that `entry` names.
fn migration<'a>(
    schema: &'a Schema,
    entry: Option<&'a TypeEntry>,
    lowest: bool,
) -> impl FnOnce(&Value, u32) -> Result<Value> + 'a {
    move |value, version| {
        let known = entry.and_then(|entry| {
            schema
                .identify(entry)
                .filter(|c| c.version == entry.version)
        });
        let message = || {
            format!(
                "that value was written for version {version} of its component, and the project's \
                schema is not at the file's version; run `dunlin build` and `dunlin migrate` first"
            )
        };
        let component = known.ok_or_else(|| Diagnostic::error("stale_schema", message()))?;
        Ok(component.migrate(value, version, lowest))
    }
}
