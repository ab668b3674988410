//! One entity, as the stack of layers that say something about it.

use std::{borrow::Cow, ptr, sync::LazyLock};

use serde_json::{Value as Json, json};
use smol_str::SmolStr;

use super::{Presence, Slot, View, prefabs::Scope};
use crate::{
    AssetPath, Diagnostic, Entity, EntityId, Layer, Value,
    schema::{Component, Type},
};

/// A resolved entity.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// The viewed scene's first, and then each prefab's, going inwards.
    frames: Vec<Frame<'a>>,
    /// What leads from each frame to the next.
    scopes: Vec<Scope<'a>>,
}

/// What one file says about an entity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The file.
    pub view: View<'a>,
    /// The entity's id in that file.
    pub id: EntityId,
    /// What the file sets, which may be nothing.
    pub layer: &'a Layer,
}

/// A stored component that cannot be read with the present schema. Its data is kept.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unknown<'a> {
    /// What the file calls it.
    pub name: &'a SmolStr,
    /// What the file holds.
    pub value: &'a Value,
    /// The file.
    pub file: &'a AssetPath,
    /// Why it cannot be read.
    pub reason: Diagnostic,
}

impl<'a> Node<'a> {
    /// The entity with an id that is canonical.
    pub(super) fn find(view: View<'a>, id: EntityId) -> Option<Self> {
        Self::within(view.scene().get(&id.split().0)?, view, id)
    }

    /// As [`Self::find`], given the stored entity that is `id` or holds it.
    pub(super) fn within(
        mut entity: &'a Entity,
        mut view: View<'a>,
        mut id: EntityId,
    ) -> Option<Self> {
        static NOTHING: LazyLock<Layer> = LazyLock::new(Layer::default);
        let mut node = Self {
            frames: Vec::with_capacity(1 + usize::from(entity.prefab.is_some())),
            scopes: Vec::new(),
        };
        loop {
            let (stored, rest) = id.split();
            if rest.is_some() {
                entity = view.with_present_ids(&stored, entity);
            }
            node.frames.push(Frame {
                view,
                id,
                layer: entity.layer_for(rest.as_ref()).unwrap_or(&NOTHING),
            });
            let Some(scope) = entity.prefab.as_ref().and_then(|_| view.scope(&stored)) else {
                return rest.is_none().then_some(node);
            };
            (view, id) = (scope.prefab, scope.inner(rest.as_ref()));
            entity = view.scene().get(&id.split().0)?;
            node.scopes.push(scope);
        }
    }

    /// As [`View::children`].
    pub(super) fn children(&self) -> Vec<EntityId> {
        self.view()
            .children_in(self.scopes.first(), Some(self.id()))
    }

    /// Its id in the viewed scene.
    pub fn id(&self) -> &EntityId {
        &self.frames[0].id
    }

    /// The viewed scene.
    pub fn view(&self) -> View<'a> {
        self.frames[0].view
    }

    /// What the viewed scene says about it, and then each prefab that it comes through.
    pub fn frames(&self) -> &[Frame<'a>] {
        &self.frames
    }

    /// Its name, which is empty if nothing gives it one.
    pub fn name(&self) -> &'a str {
        self.frames
            .iter()
            .find_map(|frame| frame.layer.name.as_deref())
            .unwrap_or_default()
    }

    /// Whether it is switched on, whatever is above it.
    pub fn enabled(&self) -> bool {
        self.frames
            .iter()
            .find_map(|frame| frame.layer.enabled)
            .unwrap_or(true)
    }

    /// The prefab that it is the root of an instance of, even one that is missing.
    pub fn prefab(&self) -> Option<&'a AssetPath> {
        self.frames
            .iter()
            .find_map(|frame| frame.view.scene().get(&frame.id)?.prefab.as_ref())
    }

    /// The id in the viewed scene of what the file of frame `depth` calls `id`.
    pub fn id_from_frame(&self, depth: usize, id: &EntityId) -> EntityId {
        self.scopes
            .iter()
            .take(depth)
            .rev()
            .fold(id.clone(), |id, scope| scope.outer(&id))
    }

    /// What the file of frame `depth` calls an entity of the viewed scene, if that is inside the same instance.
    pub fn id_in_frame(&self, depth: usize, id: &EntityId) -> Option<EntityId> {
        self.scopes
            .iter()
            .take(depth)
            .try_fold(id.clone(), |id, scope| {
                let (instance, rest) = id.split();
                (instance == scope.instance).then(|| scope.inner(rest.as_ref()))
            })
    }

    /// Every component that it has, sorted by name, with those that are only required.
    pub fn components(&self) -> Vec<Slot<'a>> {
        let mut slots = self.stored_components();
        self.follow_source(&mut slots);
        slots
    }

    /// As [`Self::components`], without what a clone takes from its source.
    pub(super) fn stored_components(&self) -> Vec<Slot<'a>> {
        self.stored_slots().0
    }

    /// [`Self::stored_components`] and [`Self::has_lost_edges`].
    pub(super) fn stored_slots(&self) -> (Vec<Slot<'a>>, bool) {
        let (library, mut lost_edges) = (self.view().library, false);
        let schema = library.schema();
        let mut slots: Vec<Slot<'a>> = Vec::new();
        let place = |slots: &mut Vec<Slot<'a>>, component: &'a Component| {
            // The schema keeps its components in one list, sorted by name.
            slots
                .binary_search_by_key(&ptr::from_ref(component), |slot| slot.component)
                .unwrap_or_else(|at| {
                    slots.insert(at, Slot::new(library, component));
                    at
                })
        };
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            let usable = |name: &str| library.usable_type(&frame.view.scene().header, name);
            let presence = if depth == 0 {
                Presence::Own
            } else {
                Presence::Inherited
            };
            for (component, _) in frame.layer.removed.iter().filter_map(|name| usable(name)) {
                slots.retain(|slot| slot.component.path != component.path);
            }
            for (name, reference) in frame.layer.properties.iter() {
                let Some((component, _)) = usable(name) else {
                    continue;
                };
                let at = place(&mut slots, component);
                slots[at].assign(reference, presence);
            }
            for (name, stored) in frame.layer.components.iter() {
                let Some((component, version)) = usable(name) else {
                    continue;
                };
                let at = place(&mut slots, component);
                let mut patch =
                    component.current(stored, version, slots[at].presence == Presence::Required);
                if depth > 0 && component.refers() {
                    let outer = schema.map_references(component.ty(), &patch, |ty, target, _| {
                        let id = target
                            .as_str()
                            .filter(|_| *ty == Type::Entity)?
                            .parse()
                            .ok()?;
                        Some(Value::from(&self.id_from_frame(depth, &id)))
                    });
                    patch = Cow::Owned(outer);
                }
                slots[at].push(depth, frame.view.path, patch, presence);
            }
            lost_edges =
                frame.layer.edges_set_on.is_some() && self.renumber_edges(&mut slots, depth);
        }
        let requirers: Vec<&Component> = slots
            .iter()
            .map(|slot| slot.component)
            .filter(|c| !c.requires.is_empty())
            .collect();
        for (by, requirement) in requirers
            .into_iter()
            .flat_map(|by| by.requires.iter().map(move |needed| (by, needed)))
        {
            if let Some(component) = schema
                .component_at(&requirement.component)
                .filter(|c| c.unauthorable.is_none())
            {
                let at = place(&mut slots, component);
                slots[at].require(by, &requirement.value);
            }
        }
        (slots, lost_edges)
    }

    /// One of its components, even if that is only required.
    pub fn component(&self, component: &Component) -> Option<Slot<'a>> {
        self.components()
            .into_iter()
            .find(|slot| slot.component.path == component.path)
    }

    /// The components that it stores or inherits and that cannot be read.
    pub fn unknown(&self) -> Vec<Unknown<'a>> {
        let mut found: Vec<Unknown<'a>> = Vec::new();
        for frame in self.frames.iter().rev() {
            found.retain(|unknown| !frame.layer.removed.contains(unknown.name));
            for (name, value) in frame.layer.components.iter() {
                if let Some(reason) = frame.view.type_fault(name) {
                    found.retain(|unknown| unknown.name != name);
                    found.push(Unknown {
                        name,
                        value,
                        file: frame.view.path,
                        reason,
                    });
                }
            }
        }
        found
    }

    /// The entity as a dump lists it.
    pub fn to_json(&self) -> Json {
        let schema = self.view().library.schema();
        let listed = self
            .components()
            .into_iter()
            .filter(|slot| slot.presence != Presence::Required);
        let mut entity = json!({ "id": self.id(), "name": self.name(), "parent": self.view().parent(self.id()) });
        entity["components"] = listed
            .map(|slot| {
                (
                    slot.component.name().as_str(),
                    schema.to_json(slot.component.ty(), &slot.value()),
                )
            })
            .collect();
        entity
    }
}
