//! Changing what a scene stores for one entity.

use std::sync::Arc;

use dunlin_data::{
    AssetPath, Diagnostic, Entity, EntityId, Header, Layer, SmolStr, TypeEntry, Value,
    resolve::{Node, Presence, Slot, View},
    schema::Component,
};

use crate::{
    Result, Session,
    session::{Edit, Op},
    shapes::{SHAPE, SOLID},
    spatial::{Pose, TRANSFORM},
};

/// What a layer calls a component, if it mentions it.
pub(crate) fn key_in(view: View<'_>, layer: &Layer, component: &Component) -> Option<SmolStr> {
    layer
        .component_names()
        .find(|name| means(view, name, component))
        .cloned()
}

/// What a scene calls a component, or would call it once its table had it.
pub(crate) fn key_for(view: View<'_>, component: &Component) -> SmolStr {
    let table = &view.scene().header.types;
    let known = [component.name()]
        .into_iter()
        .chain(table.keys())
        .find(|name| table.contains(*name) && usable(view, name, component));
    known
        .cloned()
        .unwrap_or_else(|| free_name(&view.scene().header, component.name()))
}

fn means(view: View<'_>, name: &str, component: &Component) -> bool {
    view.library()
        .stored_type(&view.scene().header, name)
        .is_some_and(|(meant, _)| meant.path == component.path)
}

fn usable(view: View<'_>, name: &str, component: &Component) -> bool {
    means(view, name, component)
        && view
            .library()
            .usable_type(&view.scene().header, name)
            .is_some()
}

pub(super) fn free_name(header: &Header, wanted: &SmolStr) -> SmolStr {
    let numbered = (2..).map(|number| SmolStr::from(format!("{wanted}{number}")));
    [wanted.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| !header.types.contains(name))
        .unwrap_or_default()
}

impl Session {
    /// Adds, replaces or removes a stored entity.
    pub(crate) fn put_entity(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        new: Option<Entity>,
    ) -> Result {
        let old = self.view(document)?.scene().get(id).cloned();
        let op = Op::Entity {
            id: id.clone(),
            old,
            new: new.map(Arc::new),
        };
        self.perform(Edit {
            document: document.clone(),
            op,
            incidental: false,
        })
    }

    /// Changes a stored entity.
    pub(crate) fn edit_entity(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        change: impl FnOnce(&mut Entity),
    ) -> Result {
        let stored = self
            .view(document)?
            .entity(id)
            .ok_or_else(|| inside_instance(id))?;
        let mut entity = Entity::clone(stored);
        change(&mut entity);
        self.put_entity(document, id, Some(entity))
    }

    /// Changes what the scene says about an entity, which is an override if that is inside an instance.
    pub(crate) fn edit_layer(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        change: impl FnOnce(&mut Layer),
    ) -> Result {
        let (stored, inner) = id.split();
        let change = |layer: &mut Layer| {
            change(layer);
            let patches = &layer.components;
            (layer.edges_set_on)
                .take_if(|_| patches.values().all(|it| it.field("edges").is_none()));
        };
        self.edit_entity(document, &stored, |entity| match inner {
            None => change(&mut entity.layer),
            Some(inner) => {
                let mut layer = entity.overrides.remove(&inner).unwrap_or_default();
                change(&mut layer);
                if !layer.is_empty() {
                    entity.overrides.insert(inner, layer);
                }
            }
        })
    }

    /// Adds an entry to a scene's type table.
    pub(crate) fn declare(
        &mut self,
        document: &AssetPath,
        name: &SmolStr,
        entry: TypeEntry,
    ) -> Result {
        let old = &self.view(document)?.scene().header;
        if old.types.contains(name) {
            return Ok(());
        }
        let mut new = old.clone();
        new.types.insert(name.clone(), entry);
        self.put_header(document, new, true)
    }

    /// Replaces what a scene stores beside its entities.
    pub(crate) fn put_header(
        &mut self,
        document: &AssetPath,
        new: Header,
        incidental: bool,
    ) -> Result {
        let op = Op::Header {
            old: Arc::new(self.view(document)?.scene().header.clone()),
            new: Arc::new(new),
        };
        self.perform(Edit {
            document: document.clone(),
            op,
            incidental,
        })
    }

    /// The name under which an entity stores a component, which the type table has from now on.
    pub(crate) fn stored_key(
        &mut self,
        document: &AssetPath,
        id: Option<&EntityId>,
        component: &Component,
    ) -> Result<SmolStr> {
        let view = self.view(document)?;
        let own = id.and_then(|id| key_in(view, view.node(id)?.frames()[0].layer, component));
        if let Some(fault) = component
            .refusal()
            .or_else(|| view.type_fault(own.as_ref()?))
        {
            return Err(fault);
        }
        let key = own.unwrap_or_else(|| key_for(view, component));
        self.declare(document, &key, component.entry())?;
        Ok(key)
    }

    /// Replaces the patch that the scene stores for one component of an entity.
    pub(crate) fn set_patch(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        component: &Component,
        patch: Value,
    ) -> Result {
        super::check_nesting(&patch)?;
        let key = self.stored_key(document, Some(id), component)?;
        let node = self.view(document)?.require(id)?;
        let slot = node.component(component);
        let inherited = slot.is_some_and(|slot| slot.presence() == Presence::Inherited);
        let set_on = match component.identity().as_str() {
            SOLID => Some(node.edges_set_on()),
            SHAPE if patch.field("outline").is_some() => {
                self.fix_edge_numbers(document, id)?;
                Some(None)
            }
            _ => None,
        };
        self.edit_layer(document, id, |layer| {
            if let Some(set_on) = set_on {
                layer.edges_set_on = set_on;
            }
            // An empty patch is only needed where it is what adds the component.
            if patch.is_unit() && (inherited || layer.properties.contains(&key)) {
                layer.components.remove(&key);
            } else {
                layer.components.insert(key, patch);
            }
        })
    }

    /// Gives an entity a pose, storing only the axes that change.
    pub(crate) fn set_pose(&mut self, document: &AssetPath, id: &EntityId, pose: Pose) -> Result {
        let schema = self.schema().clone();
        let transform = schema.require(TRANSFORM)?;
        let slot = self.view(document)?.require(id)?.component(transform);
        let now = slot
            .as_ref()
            .map_or_else(|| schema.default_of(transform), Slot::value);
        let Some(change) = schema.difference(transform.ty(), &now, &pose.to_value()) else {
            return Ok(());
        };
        let mut patch = schema.merge(
            transform.ty(),
            slot.as_ref().and_then(|slot| slot.patch(0)),
            &change,
        );
        // An axis that comes back to its prefab's value, as under its old parent, is no override.
        if let Some(slot) = slot.filter(|slot| slot.presence() == Presence::Inherited) {
            let ends = [slot.inherited(), pose.to_value()];
            for path in schema.set_fields(transform.ty(), &change) {
                let fields = ends
                    .each_ref()
                    .map(|it| schema.field(transform.ty(), it, &path));
                if let [Ok(inherited), Ok(new)] = fields
                    && inherited.value() == new.value()
                {
                    patch = new.revert(&patch);
                }
            }
        }
        self.set_patch(document, id, transform, patch)
    }

    /// Readies a scene for an edit of some entities, and gives their ids as the view spells them, each once.
    pub(crate) fn targets(
        &mut self,
        document: &AssetPath,
        entities: &[EntityId],
    ) -> Result<Vec<EntityId>> {
        self.open_document(document)?;
        self.prepare(document)?;
        let view = self.view(document)?;
        let ids = entities.iter().map(|id| Ok(view.require(id)?.id().clone()));
        Ok(ids
            .collect::<Result<indexmap::IndexSet<_>>>()?
            .into_iter()
            .collect())
    }

    /// As [`Self::targets`], for one entity or none.
    pub(crate) fn target(
        &mut self,
        document: &AssetPath,
        entity: Option<&EntityId>,
    ) -> Result<Option<EntityId>> {
        Ok(self
            .targets(
                document,
                entity.map(std::slice::from_ref).unwrap_or_default(),
            )?
            .pop())
    }

    /// An entity's component, or why it cannot be edited.
    pub(crate) fn slot<'a>(&self, node: &Node<'a>, component: &Component) -> Result<Slot<'a>> {
        let own = key_in(node.view(), node.frames()[0].layer, component);
        if let Some(fault) = own.and_then(|key| node.view().type_fault(&key)) {
            return Err(fault);
        }
        node.component(component)
            .ok_or_else(|| missing_component(node.id(), component.name()))
    }
}

pub(crate) fn missing_component(id: &EntityId, component: &str) -> Diagnostic {
    let message = format!("\"{id}\" has no {component}; component.add adds it");
    Diagnostic::error("missing_component", message)
}

pub(super) fn inside_instance(id: &EntityId) -> Diagnostic {
    Diagnostic::error(
        "inside_instance",
        format!(
            "\"{id}\" is part of a prefab instance; do this in the prefab, or unpack the instance"
        ),
    )
}
