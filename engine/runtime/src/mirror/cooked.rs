//! Spawning a scene that an export has resolved. It gives what a [`Mirror`](super::Mirror) would, and never changes.

use std::{any::TypeId, sync::Arc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use dunlin_data::{
    AssetPath, EntityId, Value,
    pack::{CookedScene, Part, Record},
    resolve::Library,
    schema::{self, Schema},
};

use super::{
    Authored, Root,
    authored::{Given, Held, Origin},
    components::report,
    hierarchy,
};
use crate::{
    Parameters, PropertyComponents,
    modules::Wires,
    reflect::{Stamp, build},
    resources,
    schema::{Binding, Catalog},
    ui::Rank,
};

/// The entities of one cooked scene in one world.
pub(crate) struct CookedSpawn {
    root: Root,
    origin: Arc<Origin>,
    rows: Arc<Rows>,
    /// The first row whose entity is still empty.
    next: usize,
}

/// A cooked scene, and the entity of each of its rows.
pub(super) struct Rows {
    scene: Arc<CookedScene>,
    schema: Arc<Schema>,
    entities: Vec<Entity>,
}

impl Rows {
    fn find(&self, id: &str) -> Option<Entity> {
        Some(self.entities[self.scene.find(id)?])
    }

    fn follow(&self, id: &EntityId) -> Option<Entity> {
        Some(self.entities[self.scene.follow(id)?])
    }

    /// The components that a row was spawned with. Few are ever asked for, so none is kept.
    pub fn held(&self, row: usize) -> Vec<Held> {
        let held = |(_, part, numbers): (usize, &Part, &[Value])| {
            let component = self.schema.identify(&part.component)?;
            let targets = part.targets(component, &self.schema);
            Some(Held {
                path: component.path.clone(),
                listed: part.listed,
                value: part.value(numbers, component, &self.schema),
                links: targets.map(|id| (id.clone(), self.follow(&id))).collect(),
            })
        };
        let mut records = self.scene.records();
        let record = records.get(row);
        let components = record.iter().flat_map(Record::components);
        components.filter_map(held).collect()
    }
}

impl CookedSpawn {
    /// Gives each row an empty entity, so that references can lead forwards. [`Self::resume`] fills them.
    pub fn new(
        world: &mut World,
        library: &Library,
        root: Root,
        path: AssetPath,
        scene: Arc<CookedScene>,
    ) -> Self {
        let is_first = scene.root().is_some() && scene.root() == scene.ids().next();
        let mut entities = Vec::from_iter(root.adopted().filter(|_| is_first));
        entities.extend(world.spawn_batch((entities.len()..scene.ids().len()).map(drop)));
        let schema = library.schema().clone();
        Self {
            root,
            origin: Origin::new(path),
            rows: Arc::new(Rows {
                scene,
                schema,
                entities,
            }),
            next: 0,
        }
    }

    pub fn find(&self, id: &str) -> Option<Entity> {
        self.rows.find(id)
    }

    pub fn entities(&self) -> impl Iterator<Item = (&EntityId, Entity)> {
        (self.rows.scene.ids()).zip(self.rows.entities.iter().copied())
    }

    /// Fills at most `budget` entities, and says whether that has finished the scene.
    pub fn resume(&mut self, world: &mut World, library: &Library, budget: usize) -> bool {
        let (catalog, count) = (Catalog::of(world), self.rows.entities.len());
        let first = self.next;
        self.next = first.saturating_add(budget).min(count);
        let mut filler = Filler {
            spawn: self,
            library,
            catalog: &catalog,
            kinds: HashMap::new(),
        };
        let mut records = self.rows.scene.records();
        for row in first..self.next {
            if let Some(record) = records.get(row) {
                filler.fill(world, row, &record);
            }
        }
        world.flush();
        self.next == count
    }

    /// In place of [`Self::resume`]: fills one entity and those under it, and leaves the rest empty.
    pub fn fill_only(&mut self, world: &mut World, library: &Library, id: &str) {
        let scene = self.rows.scene.clone();
        let Some(top) = scene.find(id) else { return };
        let (mut records, mut filled) = (scene.records(), HashSet::new());
        for row in top..self.rows.entities.len() {
            let parent = records.get(row).and_then(|record| record.parent);
            if row == top || parent.is_some_and(|parent| filled.contains(&parent)) {
                filled.insert(row);
                self.next = row;
                self.resume(world, library, 1);
            }
        }
    }

    /// Despawns every entity of the scene but the root.
    pub fn despawn(&self, world: &mut World) {
        let entities = self.rows.entities.iter().copied();
        let others = entities.filter(|entity| *entity != self.root.entity);
        hierarchy::despawn(world, others.collect());
    }
}

struct Filler<'a> {
    spawn: &'a CookedSpawn,
    library: &'a Library,
    catalog: &'a Catalog,
    /// By the number of each part that has come up, if this game has its type.
    kinds: HashMap<usize, Option<Kind<'a>>>,
}

/// What a part is in this game.
struct Kind<'a> {
    component: &'a schema::Component,
    /// The Rust type, unless a property declares it.
    binding: Option<&'a Binding>,
    /// Whether a new value takes fields from the one that it replaces, so that no stamp will do.
    inherits: bool,
    /// Made at its first use, if one can be.
    stamp: Option<Option<Stamp>>,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, world: &mut World, row: usize, record: &Record) -> Option<()> {
        let CookedSpawn {
            root, origin, rows, ..
        } = self.spawn;
        let entity = rows.entities[row];
        let authored = Authored {
            id: record.id.clone(),
            origin: origin.clone(),
            given: Given::Cooked(rows.clone(), row),
        };
        let name = Name::new(record.name.to_owned());
        let above = record.parent.map_or(root.entity, |row| rows.entities[row]);
        // The part that has gone in with the name, which spares each entity an insertion.
        let mut placed = None;
        if entity == root.entity {
            let mut entity = world.get_entity_mut(entity).ok()?;
            entity.insert(authored).insert_if_new(name);
        } else if world.get_entity(above).is_ok() {
            let (number, transform) = self.transform(world, record).unzip();
            placed = number;
            let first = (
                authored,
                name,
                ChildOf(above),
                transform.unwrap_or_default(),
            );
            world.get_entity_mut(entity).ok()?.insert(first);
        } else {
            // The game has despawned its parent.
            world.get_entity_mut(entity).ok()?.despawn();
            return None;
        }

        let mut declared = Vec::new();
        for (number, part, numbers) in record.components() {
            if placed != Some(number) {
                let component = (number, part, numbers);
                self.insert(world, entity, record.id, component, &mut declared);
            }
        }

        let mut entity = world.get_entity_mut(entity).ok()?;
        if entity.contains::<Node>() {
            entity.insert(Rank(origin.serial, record.order(), record.id.clone()));
        }
        let wires = rows.scene.wires(row, &rows.schema);
        if !wires.is_empty() {
            let find = |end: &dunlin_data::resolve::End| rows.find(end.entity.as_str());
            entity.insert(Wires::bind(&wires, self.catalog, find));
        }
        if !declared.is_empty() {
            entity.insert(PropertyComponents(declared));
        }
        Some(())
    }

    fn kind(&mut self, number: usize, part: &Part) -> Option<&mut Kind<'a>> {
        let (catalog, schema) = (self.catalog, &self.spawn.rows.schema);
        let kind = self.kinds.entry(number).or_insert_with(|| {
            let component = schema.identify(&part.component)?;
            let binding = catalog.bindings.get(&component.path);
            let note = binding.and_then(|binding| catalog.forms.get(binding.id)?.note);
            Some(Kind {
                component,
                binding,
                inherits: note.is_some_and(|note| !note.omitted.is_empty()),
                stamp: None,
            })
        });
        kind.as_mut()
    }

    /// An entity's transform, and the number of its part.
    fn transform(&mut self, world: &mut World, record: &Record) -> Option<(usize, Transform)> {
        let (catalog, rows) = (self.catalog, &*self.spawn.rows);
        record.components().find_map(|(number, part, numbers)| {
            let kind = self.kind(number, part)?;
            (kind.binding?.id == TypeId::of::<Transform>()).then_some(())?;
            let stamped = kind.stamp(world, catalog, rows, part)?.with(numbers)?;
            Some((number, *stamped.try_downcast_ref()?))
        })
    }

    fn insert(
        &mut self,
        world: &mut World,
        entity: Entity,
        id: &EntityId,
        (number, part, numbers): (usize, &Part, &[Value]),
        declared: &mut Vec<Parameters>,
    ) -> Option<()> {
        let (catalog, tree, spawn) = (self.catalog, self.library.properties(), self.spawn);
        let kind = self.kind(number, part)?;
        let (component, rows) = (kind.component, &*spawn.rows);
        let value = || part.value(numbers, component, &rows.schema);
        if component.source() == schema::Source::Property {
            let property = part.property.and_then(|guid| tree.get(guid));
            declared.push(Parameters::new(component, property, tree, value()));
        }
        let binding = kind.binding?;
        let present = world.get_entity(entity).ok()?.contains_type_id(binding.id);
        if (present && part.implied) || spawn.root.keeps(world, entity, binding) {
            return None;
        }
        let is_plain = !(binding.resource || (present && kind.inherits));
        let stamp = is_plain.then(|| kind.stamp(world, catalog, rows, part));
        if let Some(stamped) = stamp.flatten().and_then(|stamp| stamp.with(numbers)) {
            let mut entity = world.get_entity_mut(entity).ok()?;
            binding.insert(&mut entity, stamped, &catalog.registry);
            return Some(());
        }
        let (holder, follow) = (binding.holder(world, entity), |id| rows.follow(&id));
        let built = build(world, catalog, binding, &value(), holder, follow)
            .inspect_err(|cause| report(&spawn.origin.scene, id, component, cause))
            .ok()?;
        if binding.resource {
            resources::claim(world, catalog, binding, entity, built, None);
        } else {
            let mut entity = world.get_entity_mut(entity).ok()?;
            binding.insert(&mut entity, &*built, &catalog.registry);
        }
        Some(())
    }
}

impl Kind<'_> {
    fn stamp(
        &mut self,
        world: &mut World,
        catalog: &Catalog,
        rows: &Rows,
        part: &Part,
    ) -> Option<&mut Stamp> {
        let make = || {
            let (binding, value) = (self.binding?, part.value(&[], self.component, &rows.schema));
            // The numbers are in their places only for the type as the export saw it.
            (self.component.version == part.component.version && value == part.shared)
                .then_some(())?;
            let built = build(world, catalog, binding, &value, None, |id| rows.follow(&id));
            Stamp::new(catalog, binding, built.ok()?, &part.own)
        };
        self.stamp.get_or_insert_with(make).as_mut()
    }
}
