//! Keeping the entities of a world in step with a resolved scene.

mod authored;
mod binding;
mod components;
mod cooked;
mod dump;
mod hierarchy;
mod plan;
mod resolved;
mod root;
pub(crate) mod state;

use std::sync::Arc;

pub use authored::Authored;
use authored::Origin;
use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
pub(crate) use cooked::CookedSpawn;
pub use dump::dump;
use dunlin_data::{
    EntityId, OrderKey,
    resolve::{Affected, View},
};
pub(crate) use root::Root;

use crate::{Properties, schema::Catalog};

/// The entities of one scene in one world.
///
/// A sync touches only what a change reaches, and inserts only the components whose values differ from
/// those that it inserted last. So whatever systems have done to the others stays, and an entity that
/// they have despawned does not come back. A component whose Rust type is not linked is left out.
pub struct Mirror {
    root: Root,
    cameras: bool,
    origin: Option<Arc<Origin>>,
    placed: HashMap<EntityId, Placed>,
    /// The entities that are placed inside each instance.
    inside: HashMap<EntityId, HashSet<EntityId>>,
    /// The entities that refer to each stored entity or to one inside it, whether or not that exists.
    referrers: HashMap<EntityId, HashSet<EntityId>>,
    /// The entities that a first sync has reserved and has yet to fill, the next one last.
    unfilled: Vec<EntityId>,
}

/// An entity, and where the scene had it when it was last synced.
struct Placed {
    entity: Entity,
    parent: Option<EntityId>,
    order: Option<OrderKey>,
    /// Whether it is shown elsewhere than under its stored parent, which puts it after its siblings.
    stray: bool,
}

impl Mirror {
    /// A mirror whose top entities become children of `root`, which needs a `Transform` and a `Visibility`.
    pub fn new(root: Entity) -> Self {
        Self::at(Root::above(root))
    }

    pub(crate) fn at(root: Root) -> Self {
        Self {
            root,
            cameras: true,
            origin: None,
            placed: HashMap::new(),
            inside: HashMap::new(),
            referrers: HashMap::new(),
            unfilled: Vec::new(),
        }
    }

    /// Keeps the scene's cameras from drawing, for a view that has a camera of its own.
    pub fn without_cameras(self) -> Self {
        Self {
            cameras: false,
            ..self
        }
    }

    /// The entity with this id, unless it is switched off. [`Authored`] leads the other way.
    pub fn entity(&self, id: &EntityId) -> Option<Entity> {
        self.find(id.as_str())
    }

    pub(crate) fn find(&self, id: &str) -> Option<Entity> {
        self.placed.get(id).map(|placed| placed.entity)
    }

    /// Every id with its entity, in no particular order.
    pub fn entities(&self) -> impl Iterator<Item = (&EntityId, Entity)> {
        self.placed.iter().map(|(id, placed)| (id, placed.entity))
    }

    /// Makes the `affected` part of the world agree with `view`. The first sync takes [`Affected::All`].
    pub fn sync(&mut self, world: &mut World, view: View, affected: &Affected) {
        self.sync_some(world, view, affected, usize::MAX);
    }

    /// Goes on with a first sync for at most `budget` entities, and says whether that has finished it.
    pub fn resume(&mut self, world: &mut World, view: View, budget: usize) -> bool {
        let (catalog, origin) = (Catalog::of(world), self.origin.clone());
        let mut next = (self.unfilled).split_off(self.unfilled.len().saturating_sub(budget));
        next.reverse();
        for entity in resolved::resolve(view, &next).flatten() {
            self.place(world, &entity.node, origin.as_ref(), None);
            self.dress(world, &catalog, entity, true);
        }
        world.flush();
        self.unfilled.is_empty()
    }

    /// Ends a first sync with one entity and those under it. The rest stay empty.
    pub(crate) fn fill_only(&mut self, world: &mut World, view: View, id: &EntityId) {
        let wanted: HashSet<_> = view.walk(Some(id)).chain([id.clone()]).collect();
        self.unfilled.retain(|id| wanted.contains(id));
        self.resume(world, view, usize::MAX);
    }

    /// As [`Self::sync`]. A first one fills at most `budget` entities, and [`Self::resume`] fills the rest.
    pub fn sync_some(&mut self, world: &mut World, view: View, affected: &Affected, budget: usize) {
        self.resume(world, view, usize::MAX);
        let catalog = Catalog::of(world);
        Properties::publish(view.library(), world);
        let origin = self
            .origin
            .get_or_insert_with(|| Origin::new(view.path().clone()));
        let origin = origin.clone();
        let first = self.placed.is_empty() && *affected == Affected::All;
        let plan = self.plan(view, affected);

        // Every entity exists before any component does, so that references can lead forwards.
        let gone = self.forget(world, &plan.gone);
        let fresh: Vec<bool> = plan
            .kept
            .iter()
            .map(|id| self.reserve(world, view, id))
            .collect();
        if first {
            self.unfilled = plan.kept.into_iter().rev().collect();
            self.resume(world, view, budget);
            return;
        }
        let mut moves = hierarchy::Moves::default();
        for (entity, fresh) in resolved::resolve(view, &plan.kept).zip(fresh) {
            let Some(entity) = entity else { continue };
            self.place(
                world,
                &entity.node,
                fresh.then_some(&origin),
                Some(&mut moves),
            );
            self.dress(world, &catalog, entity, fresh);
        }
        hierarchy::despawn(world, gone);
        self.order(world, view, moves);
        world.flush();
    }

    /// The share of the entities that a first sync has filled, while it has any left to fill.
    pub fn filled(&self) -> Option<f32> {
        let left = self.unfilled.len() as f32 / self.placed.len() as f32;
        (!self.unfilled.is_empty()).then_some(1.0 - left)
    }

    /// Despawns every entity of the scene. The root stays, and a later sync starts afresh.
    pub fn despawn(&mut self, world: &mut World) {
        let entities = self.placed.drain().map(|(_, placed)| placed.entity);
        hierarchy::despawn(
            world,
            entities
                .filter(|entity| *entity != self.root.entity)
                .collect(),
        );
        self.inside.clear();
        self.referrers.clear();
        self.unfilled.clear();
    }

    /// Gives an id its entity, and says whether it had none.
    fn reserve(&mut self, world: &mut World, view: View, id: &EntityId) -> bool {
        if self.placed.contains_key(id) {
            return false;
        }
        let is_first = |_: &Entity| self.placed.is_empty() && view.scene().root() == Some(id);
        let entity =
            (self.root.adopted().filter(is_first)).unwrap_or_else(|| world.spawn_empty().id());
        self.placed.insert(
            id.clone(),
            Placed {
                entity,
                parent: None,
                order: None,
                stray: false,
            },
        );
        if id.is_inner() {
            self.inside
                .entry(id.split().0)
                .or_default()
                .insert(id.clone());
        }
        true
    }

    /// Takes ids out of every index, and returns their entities.
    fn forget(&mut self, world: &World, ids: &[EntityId]) -> Vec<Entity> {
        let mut entities = Vec::with_capacity(ids.len());
        for id in ids {
            let Some(Placed { entity, .. }) = self.placed.remove(id) else {
                continue;
            };
            unlist(&mut self.inside, &id.split().0, id);
            let held = world.get::<Authored>(entity).map(Authored::held);
            for target in authored::targets(&held.unwrap_or_default()) {
                unlist(&mut self.referrers, &target, id);
            }
            entities.extend((entity != self.root.entity).then_some(entity));
        }
        entities
    }
}

fn unlist(index: &mut HashMap<EntityId, HashSet<EntityId>>, key: &EntityId, member: &EntityId) {
    if index
        .get_mut(key)
        .is_some_and(|members| members.remove(member) && members.is_empty())
    {
        index.remove(key);
    }
}
