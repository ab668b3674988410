//! Rewriting a document for the present schema. The resolver reads old values without this; it is for
//! the first edit of a file, and for `dunlin migrate`.

use super::{Library, Origin, View, conflicts};
use crate::{
    AssetPath, Entity, EntityId, Header, Layer, Property, Value, merge::Conflict, schema::Component,
};

/// What must change in a scene for its type table to be complete and its values current.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upgrade {
    /// The header with every usable type at its present key and version.
    pub header: Header,
    /// The entities whose values change, sorted by id.
    pub entities: Vec<(EntityId, Entity)>,
}

impl View<'_> {
    /// Works out the upgrade, in one pass over the scene.
    pub fn upgrade(&self) -> Upgrade {
        let (library, old) = (self.library, &self.scene().header);
        let mut header = old.clone();
        for (name, entry) in header.types.iter_mut() {
            if let Some((component, _)) = library.usable_type(old, name) {
                *entry = component.entry();
            }
        }
        let mut entities = Vec::new();
        for (id, entity) in self.scene().entities() {
            let mut stale = false;
            for name in entity
                .layers()
                .flat_map(|(_, layer)| layer.component_names())
            {
                let Some((component, version)) = library.usable_type(old, name) else {
                    continue;
                };
                stale |= version < component.version || component.renames();
                if !header.types.contains(name) {
                    header.types.insert(name.clone(), component.entry());
                }
            }
            entities.extend(
                stale
                    .then(|| self.upgraded(id, entity))
                    .filter(|new| *new != **entity)
                    .map(|new| (id.clone(), new)),
            );
        }
        entities.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let conflicts = old.conflicts.iter();
        header.conflicts = conflicts
            .filter_map(|it| self.upgraded_conflict(it))
            .collect();
        Upgrade { header, entities }
    }

    fn upgraded_conflict(&self, conflict: &Conflict) -> Option<Conflict> {
        let mut parts = conflict.parts().filter_map(|part| self.upgraded_part(part));
        let first = parts.next()?;
        Some(Conflict {
            also: parts.collect(),
            ..first
        })
    }

    fn upgraded_part(&self, conflict: &Conflict) -> Option<Conflict> {
        let Some((id, _)) = conflict.in_entity() else {
            return Some(conflict.clone());
        };
        let name = conflict.place().component.unwrap_or_default();
        let stored = self.library.usable_type(&self.scene().header, &name);
        let outdated = stored.filter(|(component, version)| *version < component.version);
        let record = self.scene().get(&id).map(|entity| entity.to_value());
        let version = outdated.map(|(_, version)| version);
        conflicts::upgraded(conflict, record.as_ref(), version, |record| {
            let old = Entity::from_value(record).ok()?;
            let new = self.upgraded(&id, &old);
            (new != old).then(|| new.to_value())
        })
    }

    fn upgraded(&self, id: &EntityId, entity: &Entity) -> Entity {
        let mut entity = entity.clone();
        self.upgrade_layer(id, &mut entity.layer);
        for (inner, layer) in entity.overrides.iter_mut() {
            self.upgrade_layer(&id.join(inner), layer);
        }
        entity
    }

    fn upgrade_layer(&self, id: &EntityId, layer: &mut Layer) {
        layer.map_ports(|port| match self.end(id.clone(), &port) {
            Some(end) => crate::Port {
                field: end.field,
                ..port
            },
            None => port,
        });
        // What an orphan or a broken instance inherits is not known, so no old default is filled in.
        let node = self.node(id).filter(|_| !self.is_broken_instance(id));
        for (name, stored) in layer.components.iter_mut() {
            let Some((component, version)) = self.library.usable_type(&self.scene().header, name)
            else {
                continue;
            };
            let lowest = node
                .as_ref()
                .and_then(|node| node.component(component))
                .is_some_and(|slot| {
                    slot.property_ref().is_none()
                        && !slot
                            .layers()
                            .any(|(origin, _)| matches!(origin, Origin::Prefab(_)))
                });
            *stored = self
                .library
                .present(component, &component.migrate(stored, version, lowest));
        }
    }
}

impl Library {
    fn present(&self, component: &Component, patch: &Value) -> Value {
        if component.renames() {
            self.schema().with_present_names(component.ty(), patch)
        } else {
            patch.clone()
        }
    }

    /// A property file as it is with its values, type and parent brought up to date.
    pub fn upgraded_property(&self, file: &AssetPath) -> Option<Property> {
        let node = self.properties().in_file(file)?;
        let mut record = Property::clone(node.record.as_ref()?);
        let component = node
            .component
            .as_ref()
            .and_then(|path| self.schema().component_at(path));
        let too_new = |component: &Component| {
            record.component.as_ref().is_some_and(|entry| {
                let named = self.schema().identify(entry);
                named.is_some_and(|named| named.path == component.path)
                    && entry.version > component.version
            })
        };
        if let Some(component) = component.filter(|component| !node.is_type && !too_new(component))
        {
            let version = record.version_of(component, self.schema());
            let parent = node.parent.and_then(|parent| self.properties().get(parent));
            let lowest = parent.is_none_or(|parent| parent.is_type);
            let upgrade = |whole: &Value| {
                let mut side = Property::from_value(whole).ok()?;
                let new =
                    self.present(component, &component.migrate(&side.values, version, lowest));
                (std::mem::replace(&mut side.values, new) != side.values).then(|| side.to_value())
            };
            let outdated = Some(version).filter(|version| *version < component.version);
            record.conflicts = std::mem::take(&mut record.conflicts)
                .iter()
                .filter_map(|it| {
                    conflicts::upgraded(it, Some(&record.to_value()), outdated, upgrade)
                })
                .collect();
            record.values = self.present(component, &node.patch);
            if !record.manual || record.component.is_some() || outdated.is_some() {
                record.component = Some(component.entry());
            }
            record.parent = record.parent.map(|stored| node.parent.unwrap_or(stored));
        }
        Some(record)
    }
}
