//! A scene as it is stored: flat entities, and the indexes that keep an edit as cheap as what it touches.

mod connection;
mod entity;
mod header;

use std::{collections::BTreeSet, hash::Hash, sync::Arc};

pub use connection::{Connection, Port};
pub use entity::{Entity, Layer};
use foldhash::{HashMap, fast::RandomState};
pub use header::{Header, TypeEntry};
use indexmap::IndexMap;

use crate::{AssetPath, EntityId, Guid, OrderKey, file::same::bare};

/// An entity's place among its siblings, which sort by this.
pub type Sibling = (Option<OrderKey>, EntityId);

/// The stored content of a scene or prefab.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The type table, and whatever else stands beside the entities.
    pub header: Header,
    /// In the order of the file, which is that of memory, so that a pass over them seldom waits for it.
    entities: IndexMap<EntityId, Arc<Entity>, RandomState>,
    children: Index<Option<EntityId>, Sibling>,
    instances: Index<AssetPath, EntityId>,
    adopted: Index<EntityId, EntityId>,
    property_users: Index<Guid, EntityId>,
    /// For each stored entity, those with a connection from it or from one inside it.
    fed: Index<EntityId, EntityId>,
    /// For each stored entity, those with a field called `source` that names it or one inside it.
    sourced: Index<EntityId, EntityId>,
}

impl Scene {
    /// A scene of the given entities, whose ids are distinct.
    pub fn new(
        header: Header,
        entities: impl IntoIterator<Item = (EntityId, Arc<Entity>)>,
    ) -> Self {
        let entities = IndexMap::<_, _, RandomState>::from_iter(entities);
        let mut scene = Self {
            header,
            ..Self::default()
        };
        let mut families: HashMap<Option<EntityId>, Vec<Sibling>> = HashMap::default();
        for (id, entity) in &entities {
            let family = families.entry(entity.parent.clone()).or_default();
            family.push((entity.order.clone(), id.clone()));
            scene.index(id, entity, true);
        }
        scene.entities = entities;
        let ordered = |(parent, mut family): (_, Vec<Sibling>)| {
            // Numbers sort far faster than text, and this leaves the set little or nothing to do.
            family.sort_by_cached_key(|(order, _)| order.as_ref().map_or(0, OrderKey::rank));
            (parent, BTreeSet::from_iter(family))
        };
        scene.children = Index(families.into_iter().map(ordered).collect());
        scene
    }

    /// The stored entity with this id.
    pub fn get(&self, id: &EntityId) -> Option<&Arc<Entity>> {
        self.entities.get(id)
    }

    /// Every stored entity, in no particular order.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = (&EntityId, &Arc<Entity>)> {
        self.entities.iter()
    }

    /// Every stored entity, in the order of the ids.
    pub(crate) fn sorted(&self) -> impl Iterator<Item = (&EntityId, &Arc<Entity>)> {
        let mut entities = Vec::from_iter(&self.entities);
        entities.sort_unstable_by_key(|(id, _)| *id);
        entities.into_iter()
    }

    /// Where among [`Self::entities`] the stored entity is that is `id` or holds it.
    pub(crate) fn place_of(&self, id: &EntityId) -> Option<usize> {
        self.entities.get_index_of(id.stored())
    }

    /// The stored entity at a place that [`Self::place_of`] gave.
    pub(crate) fn at(&self, place: usize) -> Option<&Entity> {
        self.entities.get_index(place).map(|(_, entity)| &**entity)
    }

    /// Adds, replaces or removes an entity, and returns what was there.
    pub fn put(&mut self, id: EntityId, entity: Option<Arc<Entity>>) -> Option<Arc<Entity>> {
        let old = match &entity {
            Some(entity) => self.entities.insert(id.clone(), entity.clone()),
            None => self.entities.swap_remove(&id),
        };
        for (entity, present) in [(&old, false), (&entity, true)] {
            let Some(entity) = entity else { continue };
            self.children.set(
                entity.parent.clone(),
                (entity.order.clone(), id.clone()),
                present,
            );
            self.index(&id, entity, present);
        }
        old
    }

    /// Enters an entity in each index but that of children, or takes it out.
    fn index(&mut self, id: &EntityId, entity: &Entity, present: bool) {
        if let Some(parent) = entity.parent.as_ref().filter(|parent| parent.is_inner()) {
            self.adopted.set(parent.split().0, id.clone(), present);
        }
        if let Some(prefab) = &entity.prefab {
            self.instances.set(prefab.clone(), id.clone(), present);
        }
        for property in entity
            .layers()
            .flat_map(|(_, layer)| layer.properties.values())
        {
            self.property_users
                .set(property.guid(), id.clone(), present);
        }
        for connection in entity
            .layers()
            .flat_map(|(_, layer)| layer.connections.values().flatten())
        {
            self.fed
                .set(connection.entity.split().0, id.clone(), present);
        }
        let patches = entity
            .layers()
            .flat_map(|(_, layer)| layer.components.values());
        let sources = patches.filter_map(|patch| bare(patch.field("source")?).as_str());
        for source in sources.filter_map(|text| text.parse::<EntityId>().ok()) {
            self.sourced.set(source.split().0, id.clone(), present);
        }
    }

    /// The stored entities that name `parent` as theirs, in order.
    pub fn children(&self, parent: Option<&EntityId>) -> &BTreeSet<Sibling> {
        static NONE: BTreeSet<Sibling> = BTreeSet::new();
        self.children.0.get(&parent.cloned()).unwrap_or(&NONE)
    }

    /// The stored entities whose parent is inside `instance`, whether or not that exists.
    pub(crate) fn adopted_by(
        &self,
        instance: &EntityId,
    ) -> impl Iterator<Item = &EntityId> + use<'_> {
        self.adopted.0.get(instance).into_iter().flatten()
    }

    /// Every id that some stored entity names as its parent, whether or not it exists.
    pub fn parents(&self) -> impl Iterator<Item = &EntityId> {
        self.children.0.keys().flatten()
    }

    /// The one entity without a parent, which makes the scene usable as a prefab.
    pub fn root(&self) -> Option<&EntityId> {
        let roots = self.children(None);
        roots.first().filter(|_| roots.len() == 1).map(|(_, id)| id)
    }

    /// What follows `instance/` in the id of an entity, in an instance of this scene whose root is
    /// `root`. It is `None` for the root, which is the instance itself.
    ///
    /// What a variant's root holds keeps the ids that it has in the variant's base, unless the variant
    /// has taken one for an entity of its own.
    pub fn id_in_instance(&self, root: &EntityId, id: &EntityId) -> Option<EntityId> {
        match id.split() {
            (head, None) if head == *root => None,
            (head, Some(rest)) if head == *root && self.get(&rest.split().0).is_none() => {
                Some(rest)
            }
            _ => Some(id.clone()),
        }
    }

    /// The prefabs that it has instances of.
    pub fn prefabs(&self) -> impl Iterator<Item = &AssetPath> {
        self.instances.0.keys()
    }

    /// The stored instances of `prefab`.
    pub fn instances_of(&self, prefab: &AssetPath) -> impl Iterator<Item = &EntityId> + use<'_> {
        self.instances.0.get(prefab).into_iter().flatten()
    }

    /// The stored entities that make a connection from `source`, or from an entity inside it.
    pub fn fed_by(&self, source: &EntityId) -> impl Iterator<Item = &EntityId> + use<'_> {
        self.fed.0.get(source).into_iter().flatten()
    }

    /// The stored entities that may be clones of `source` or of an entity inside it, or may hold some.
    pub fn sourced_from(&self, source: &EntityId) -> impl Iterator<Item = &EntityId> + use<'_> {
        self.sourced.0.get(source).into_iter().flatten()
    }

    /// The stored entities that make any connection, some perhaps twice.
    pub(crate) fn wired(&self) -> impl Iterator<Item = &EntityId> {
        self.fed.0.values().flatten()
    }

    /// How many stored instances of `prefab` it has.
    pub(crate) fn instance_count(&self, prefab: &AssetPath) -> usize {
        self.instances.0.get(prefab).map_or(0, BTreeSet::len)
    }

    /// The stored entities that assign `property`, to themselves or to an entity inside them.
    pub fn users_of(&self, property: Guid) -> impl Iterator<Item = &EntityId> {
        self.property_users.0.get(&property).into_iter().flatten()
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.header == other.header && self.entities == other.entities
    }
}

/// Ordered sets by key. A key is present only while its set has members.
#[derive(Clone, Debug)]
struct Index<K, V>(HashMap<K, BTreeSet<V>>);

impl<K, V> Default for Index<K, V> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Eq + Hash, V: Ord> Index<K, V> {
    fn set(&mut self, key: K, member: V, present: bool) {
        if present {
            self.0.entry(key).or_default().insert(member);
        } else if let Some(members) = self.0.get_mut(&key) {
            members.remove(&member);
            if members.is_empty() {
                self.0.remove(&key);
            }
        }
    }
}
