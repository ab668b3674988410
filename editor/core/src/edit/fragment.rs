//! Entities lifted out of a scene, for duplicating, the clipboard, making a prefab and unpacking one.

use std::sync::Arc;

use dunlin_data::{
    AssetPath, Entity, EntityId, Header, Scene, SmolStr, Value,
    resolve::{Library, View},
    schema::{Component, Type},
};
use foldhash::HashMap;

use super::{flatten::flatten, layer::free_name};
use crate::{Result, Session};

/// Stored entities with a type table of their own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fragment {
    pub header: Header,
    pub entities: Vec<(EntityId, Entity)>,
    /// For each id that the entities had in their scene, the one that it has here.
    pub ids: IdMap,
}

/// Old ids to new ones. What is inside a listed instance follows it.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdMap(pub HashMap<EntityId, EntityId>);

impl IdMap {
    pub fn get(&self, id: &EntityId) -> Option<EntityId> {
        self.0.get(id).cloned().or_else(|| {
            let (instance, rest) = id.split();
            Some(self.0.get(&instance)?.join(&rest?))
        })
    }
}

impl Fragment {
    /// Copies some entities and all that is under them. Part of an instance becomes an entity of its own.
    ///
    /// Stored entities keep their ids, and the roots keep their parents.
    pub fn copy(view: View<'_>, roots: &[EntityId]) -> Self {
        let mut fragment = Self::default();
        for id in roots
            .iter()
            .flat_map(|root| [root.clone()].into_iter().chain(view.walk(Some(root))))
        {
            let Some(node) = view.node(&id).filter(|_| fragment.ids.get(&id).is_none()) else {
                continue;
            };
            let depth = node
                .frames()
                .iter()
                .position(|frame| !frame.id.is_inner())
                .unwrap_or(0);
            fragment.lift(
                view,
                &id,
                depth,
                if id.is_inner() {
                    EntityId::random()
                } else {
                    id.clone()
                },
            );
        }
        let ids = fragment.ids.clone();
        fragment.redirect(view.library(), &|id| ids.get(id).map(Some));
        fragment
    }

    /// Adds what frame `depth` stores for an entity, under the id `new`. Its references are left as they are.
    pub fn lift(&mut self, view: View<'_>, id: &EntityId, depth: usize, new: EntityId) {
        let Some((entity, inside)) = view
            .node(id)
            .and_then(|node| flatten(&node, depth, &mut self.header))
        else {
            return;
        };
        self.ids
            .0
            .extend(inside.into_iter().map(|(old, rest)| (old, new.join(&rest))));
        self.ids.0.insert(id.clone(), new.clone());
        self.entities.push((new, entity));
    }

    /// The fragment's name for a component, which its type table has from now on.
    pub fn name_for(header: &mut Header, component: &Component) -> SmolStr {
        let entry = component.entry();
        let known = header.types.iter().find(|(_, known)| **known == entry);
        let name = known.map_or_else(|| free_name(header, component.name()), |it| it.0.clone());
        header.types.insert(name.clone(), entry);
        name
    }

    /// Every entity of a scene.
    pub fn of_scene(scene: &Scene) -> Self {
        let mut entities: Vec<_> = scene
            .entities()
            .map(|(id, entity)| (id.clone(), Entity::clone(entity)))
            .collect();
        entities.sort_by(|(a, first), (b, second)| (&first.order, a).cmp(&(&second.order, b)));
        let ids = IdMap(
            entities
                .iter()
                .map(|(id, _)| (id.clone(), id.clone()))
                .collect(),
        );
        Self {
            header: scene.header.clone(),
            entities,
            ids,
        }
    }

    /// Brings values from elsewhere up to the present versions.
    pub fn migrate(&mut self, library: &Library) {
        let mut scratch = library.clone();
        let Ok(path) = ".clipboard.scene.ron".parse() else {
            return;
        };
        scratch.set_scene(&path, Some(Arc::new(self.to_scene())));
        let Some(upgrade) = scratch.view(&path).map(|view| view.upgrade()) else {
            return;
        };
        let mut upgraded: HashMap<_, _> = upgrade.entities.into_iter().collect();
        for (id, entity) in &mut self.entities {
            upgraded
                .remove(id)
                .into_iter()
                .for_each(|new| *entity = new);
        }
        self.header = upgrade.header;
    }

    pub fn to_scene(&self) -> Scene {
        Scene::new(
            self.header.clone(),
            self.entities
                .iter()
                .map(|(id, entity)| (id.clone(), Arc::new(entity.clone()))),
        )
    }

    /// Gives entities new ids, and follows them in parents and references.
    pub fn rename(&mut self, library: &Library, mut new_id: impl FnMut(&EntityId) -> EntityId) {
        let map = IdMap(
            self.entities
                .iter()
                .map(|(id, _)| (id.clone(), new_id(id)))
                .collect(),
        );
        for id in self
            .entities
            .iter_mut()
            .map(|(id, _)| id)
            .chain(self.ids.0.values_mut())
        {
            *id = map.get(id).unwrap_or_else(|| id.clone());
        }
        self.redirect(library, &|id| map.get(id).map(Some));
    }

    /// Changes each parent and reference for which `to` has an answer. `Some(None)` clears it.
    pub fn redirect(
        &mut self,
        library: &Library,
        to: &dyn Fn(&EntityId) -> Option<Option<EntityId>>,
    ) {
        self.entities
            .iter_mut()
            .for_each(|(_, entity)| redirect(entity, library, &self.header, to));
    }

    /// The entities whose parent is not in the fragment.
    pub fn roots(&self) -> Vec<EntityId> {
        let own: foldhash::HashSet<_> = self.entities.iter().map(|(id, _)| id).collect();
        let roots = self.entities.iter().filter(|(_, entity)| {
            entity
                .parent
                .as_ref()
                .is_none_or(|parent| !own.contains(&parent.split().0))
        });
        roots.map(|(id, _)| id.clone()).collect()
    }
}

/// Changes each parent and reference of one entity for which `to` has an answer.
pub(super) fn redirect(
    entity: &mut Entity,
    library: &Library,
    header: &Header,
    to: &dyn Fn(&EntityId) -> Option<Option<EntityId>>,
) {
    if let Some(parent) = entity.parent.as_ref().and_then(to) {
        entity.parent = parent;
    }
    for layer in entity.layers_mut() {
        layer.connections.retain(|_, connection| {
            let Some((made, new)) = connection
                .as_mut()
                .and_then(|made| to(&made.entity).map(|new| (made, new)))
            else {
                return true;
            };
            new.map(|new| made.entity = new).is_some()
        });
    }
    for (name, patch) in entity
        .layers_mut()
        .flat_map(|layer| layer.components.iter_mut())
    {
        let Some((component, _)) = library
            .usable_type(header, name)
            .filter(|(component, _)| component.refers())
        else {
            continue;
        };
        *patch = library
            .schema()
            .map_references(component.ty(), patch, |ty, target, _| {
                let id = target
                    .as_str()
                    .filter(|_| *ty == Type::Entity)?
                    .parse()
                    .ok()?;
                to(&id)
                    .filter(|new| new.as_ref() != Some(&id))
                    .map(|new| new.as_ref().map_or(Value::NONE, Value::from))
            });
    }
}

impl Session {
    /// Stores a fragment's entities in a scene as they are, under the scene's names for their components.
    pub(crate) fn insert(&mut self, document: &AssetPath, fragment: Fragment) -> Result {
        let mut names: HashMap<SmolStr, SmolStr> = HashMap::default();
        let (schema, mut prefabs) = (self.schema().clone(), foldhash::HashSet::default());
        for (id, mut entity) in fragment.entities {
            (entity
                .layers()
                .flat_map(|(_, layer)| layer.components.values()))
            .try_for_each(super::check_nesting)?;
            for name in entity
                .layers()
                .flat_map(|(_, layer)| layer.component_names())
            {
                if !names.contains_key(name) {
                    let path = self
                        .library()
                        .usable_type(&fragment.header, name)
                        .map(|(component, _)| component.path.clone());
                    let key = match path.and_then(|path| schema.component_at(&path)) {
                        Some(component) => self.stored_key(document, None, component)?,
                        None => self.unknown_key(document, name, &fragment.header)?,
                    };
                    names.insert(name.clone(), key);
                }
            }
            entity.layers_mut().for_each(|layer| {
                layer.rename_components(|name| names.get(&name).cloned().unwrap_or(name))
            });
            if let Some(prefab) = entity
                .prefab
                .as_ref()
                .filter(|prefab| prefabs.insert((*prefab).clone()))
            {
                // A prefab that cannot be read is a diagnostic on the instance, and no reason to lose the rest.
                self.open_document(prefab).ok();
                self.library()
                    .prefab_cycle(document, prefab)
                    .map_or(Ok(()), Err)?;
            }
            self.put_entity(document, &id, Some(entity))?;
        }
        Ok(())
    }

    fn unknown_key(
        &mut self,
        document: &AssetPath,
        name: &SmolStr,
        from: &Header,
    ) -> Result<SmolStr> {
        let Some(entry) = from.types.get(name) else {
            return Ok(name.clone());
        };
        let header = &self.view(document)?.scene().header;
        let known = header
            .types
            .iter()
            .find(|(_, known)| *known == entry)
            .map(|(known, _)| known.clone());
        let key = known.unwrap_or_else(|| free_name(header, name));
        self.declare(document, &key, entry.clone())?;
        Ok(key)
    }

    /// Changes each parent and reference in a scene for which `to` has an answer. It walks the scene.
    pub(crate) fn redirect(
        &mut self,
        document: &AssetPath,
        to: &dyn Fn(&EntityId) -> Option<Option<EntityId>>,
    ) -> Result {
        let scene = self.view(document)?.scene();
        let changed = scene.entities().filter_map(|(id, old)| {
            let mut new = Entity::clone(old);
            redirect(&mut new, self.library(), &scene.header, to);
            (new != **old).then(|| (id.clone(), new))
        });
        changed
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|(id, new)| self.put_entity(document, &id, Some(new)))
    }
}
