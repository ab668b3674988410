//! The stored scenes and properties, and the schema that they are read with.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;

use super::{Changes, View, former_ids::Renamed, prefabs::PrefabGraph, strays::Strays};
use crate::{
    AssetPath, Entity, EntityId, Header, Property, PropertyTree, Scene, TypeEntry,
    schema::{Component, Schema},
};

/// Everything that the resolver reads. It is changed only through its methods, which record [`Changes`].
///
/// A clone shares the scenes until one side changes them.
#[derive(Clone, Debug)]
pub struct Library {
    rust_types: Arc<Schema>,
    schema: Arc<Schema>,
    pub(super) scenes: HashMap<AssetPath, Shelved>,
    files: BTreeMap<AssetPath, Arc<Property>>,
    properties: Arc<PropertyTree>,
    pub(super) graph: OnceLock<PrefabGraph>,
    changes: Changes,
}

#[derive(Clone, Debug)]
pub(super) struct Shelved {
    pub scene: Arc<Scene>,
    pub strays: OnceLock<Strays>,
    pub height: OnceLock<usize>,
    pub renamed: OnceLock<Renamed>,
    pub last_root: Option<EntityId>,
}

impl Library {
    /// A library with no scenes, and only the built-in properties.
    pub fn new(schema: impl Into<Arc<Schema>>) -> Self {
        let schema = schema.into();
        let mut library = Self {
            rust_types: schema.clone(),
            schema,
            scenes: HashMap::default(),
            files: BTreeMap::new(),
            properties: Arc::default(),
            graph: OnceLock::new(),
            changes: Changes::default(),
        };
        library.link_properties(true);
        library.changes = Changes::default();
        library
    }

    /// Every component type, with those that properties declare.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Swaps in the types of a new build.
    pub fn set_schema(&mut self, schema: impl Into<Arc<Schema>>) {
        self.rust_types = schema.into();
        self.link_properties(true);
    }

    /// The hierarchy of properties.
    pub fn properties(&self) -> &Arc<PropertyTree> {
        &self.properties
    }

    /// What a property file stores.
    pub fn property(&self, file: &AssetPath) -> Option<&Arc<Property>> {
        self.files.get(file)
    }

    /// Adds, replaces or removes property files.
    pub fn set_properties(
        &mut self,
        files: impl IntoIterator<Item = (AssetPath, Option<Arc<Property>>)>,
    ) {
        let mut types = false;
        for (file, new) in files {
            let old = match &new {
                Some(new) => self.files.insert(file, new.clone()),
                None => self.files.remove(&file),
            };
            for record in old.iter().chain(&new) {
                types |= record.manual;
                self.changes
                    .properties
                    .extend(self.properties.descendants(record.identity()));
                // A file that was written by hand may refer to any property by its name.
                self.changes
                    .properties
                    .insert(crate::Guid::of_name(&record.name));
            }
        }
        self.link_properties(types);
    }

    fn link_properties(&mut self, types_changed: bool) {
        let mut schema = Schema::clone(&self.rust_types);
        self.properties = Arc::new(PropertyTree::link(&self.files, &mut schema));
        if types_changed {
            self.schema = Arc::new(schema);
            self.changes.schema = true;
            for shelved in self.scenes.values_mut() {
                shelved.renamed.take();
            }
        }
    }

    /// What a scene stores.
    pub fn scene(&self, path: &AssetPath) -> Option<&Arc<Scene>> {
        self.scenes.get(path).map(|shelved| &shelved.scene)
    }

    /// Every scene, in no particular order.
    pub fn scenes(&self) -> impl Iterator<Item = (&AssetPath, &Arc<Scene>)> {
        self.scenes
            .iter()
            .map(|(path, shelved)| (path, &shelved.scene))
    }

    /// A scene with its instances expanded.
    pub fn view(&self, path: &AssetPath) -> Option<View<'_>> {
        let (path, shelved) = self.scenes.get_key_value(path)?;
        Some(View {
            library: self,
            path,
            shelved,
        })
    }

    /// Adds, replaces or removes a whole scene.
    pub fn set_scene(&mut self, path: &AssetPath, scene: Option<Arc<Scene>>) {
        match scene {
            Some(scene) => self.scenes.insert(
                path.clone(),
                Shelved {
                    last_root: scene.root().cloned(),
                    scene,
                    strays: OnceLock::new(),
                    height: OnceLock::new(),
                    renamed: OnceLock::new(),
                },
            ),
            None => self.scenes.remove(path),
        };
        self.changes.scenes.insert(path.clone());
        self.restructured(path);
    }

    /// Replaces a scene's header.
    pub fn set_header(&mut self, path: &AssetPath, header: Header) {
        let Some(shelved) = self.scenes.get_mut(path) else {
            return;
        };
        let old = std::mem::replace(&mut Arc::make_mut(&mut shelved.scene).header, header);
        let new = &shelved.scene.header;
        let ids_changed = old.former_ids != new.former_ids;
        // An entry that only writes down what a name meant anyway changes no value.
        let meaning = |header: &Header, name: &str| {
            stored_type(&self.schema, header, name)
                .map(|(component, version)| (component.path.clone(), version))
        };
        if old
            .types
            .keys()
            .chain(new.types.keys())
            .any(|name| meaning(&old, name) != meaning(new, name))
        {
            shelved.renamed.take();
            self.changes.scenes.insert(path.clone());
        }
        if ids_changed {
            self.changes.scenes.insert(path.clone());
            self.restructured(path);
        }
        self.changes.entities.entry(path.clone()).or_default();
    }

    /// Adds, replaces or removes one stored entity, and returns what was there.
    pub fn put(
        &mut self,
        path: &AssetPath,
        id: &EntityId,
        new: Option<Arc<Entity>>,
    ) -> Option<Arc<Entity>> {
        let prefab = new.as_ref().and_then(|entity| entity.prefab.as_ref());
        let measured = self.scenes.get(path)?.strays.get().is_some();
        let prefab = prefab.filter(|_| measured).and_then(|it| self.view(it));
        let height = prefab.map_or(0, |prefab| prefab.height());
        let shelved = self.scenes.get_mut(path)?;
        let scene = Arc::make_mut(&mut shelved.scene);
        let old = scene.put(id.clone(), new.clone());
        let changed = self.changes.entities.entry(path.clone()).or_default();
        changed.insert(id.clone());
        if old.is_some() != new.is_some() {
            changed.extend(
                scene
                    .children(Some(id))
                    .iter()
                    .map(|(_, child)| child.clone()),
            );
        }
        let place = |entity: &Option<Arc<Entity>>| {
            entity
                .as_ref()
                .map(|e| (e.parent.clone(), e.order.clone(), e.prefab.clone()))
        };
        if place(&old) != place(&new) {
            shelved.last_root = scene.root().cloned().or(shelved.last_root.take());
            shelved.height.take();
            if !shelved
                .strays
                .get_mut()
                .is_some_and(|strays| strays.survive(scene, id, old.as_deref(), height))
            {
                changed.extend(shelved.strays.take().iter().flat_map(Strays::ids).cloned());
            }
            self.restructured(path);
        }
        self.rename_overrides(path, id);
        old
    }

    /// Keeps a scene's renamed instances in step with a change to one entity.
    fn rename_overrides(&mut self, path: &AssetPath, id: &EntityId) {
        let view = self.view(path);
        let Some(view) = view.filter(|view| view.shelved.renamed.get().is_some()) else {
            return;
        };
        let new = view.scene().get(id).and_then(|it| view.renamed(id, it));
        let shelved = self.scenes.get_mut(path);
        if let Some(renamed) = shelved.and_then(|it| it.renamed.get_mut()) {
            renamed.remove(id);
            renamed.extend(new.map(|new| (id.clone(), new)));
        }
    }

    /// Forgets what was worked out from the shape of a scene, in the scenes that may use it as a prefab.
    fn restructured(&mut self, path: &AssetPath) {
        self.changes.structure = true;
        self.graph.take();
        if self
            .scenes
            .values()
            .any(|shelved| shelved.scene.instance_count(path) > 0)
        {
            for shelved in self.scenes.values_mut() {
                shelved.strays.take();
                shelved.height.take();
                shelved.renamed.take();
            }
        }
    }

    /// Notes that a file other than a document was added, changed or removed.
    pub fn touch_asset(&mut self, path: AssetPath) {
        self.changes.assets.insert(path);
    }

    /// What [`Self::take_changes`] would give.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What has changed since this was last called.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// The type that a scene means by a component's name, and the version that its values were written for.
    pub fn stored_type(&self, header: &Header, name: &str) -> Option<(&Component, u32)> {
        stored_type(&self.schema, header, name)
    }

    /// As [`Self::stored_type`], if the values can be read: the type can be authored, and is no older than they are.
    pub fn usable_type(&self, header: &Header, name: &str) -> Option<(&Component, u32)> {
        let usable = |(component, version): &(&Component, u32)| {
            *version <= component.version && component.unauthorable.is_none()
        };
        self.stored_type(header, name).filter(usable)
    }
}

fn stored_type<'s>(
    schema: &'s Schema,
    header: &Header,
    name: &str,
) -> Option<(&'s Component, u32)> {
    match header.types.get(name) {
        Some(entry) => Some((schema.identify(entry)?, entry.version)),
        None => Some((schema.component(name)?, TypeEntry::FIRST_VERSION)),
    }
}
