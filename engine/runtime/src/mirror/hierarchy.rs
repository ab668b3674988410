//! Names, parents and the order of siblings.

use std::{
    cmp::Reverse,
    ops::Bound::{Excluded, Unbounded},
    sync::Arc,
};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};
use dunlin_data::{
    EntityId,
    resolve::{Node, View},
};

use super::{Authored, Mirror, Origin, authored::Given};

/// The entities whose place among their siblings may have changed, by parent.
pub(super) type Moves = HashMap<Option<EntityId>, Vec<EntityId>>;

/// Up to this many entities are cheap to handle in any way.
const FEW: usize = 64;

impl Mirror {
    fn parent_entity(&self, parent: Option<&EntityId>) -> Option<Entity> {
        parent.map_or(Some(self.root.entity), |parent| self.entity(parent))
    }

    /// Names an entity and puts it under its parent. `origin` is given if the entity is new.
    pub(super) fn place(
        &mut self,
        world: &mut World,
        node: &Node,
        origin: Option<&Arc<Origin>>,
        moves: Option<&mut Moves>,
    ) {
        let (id, view) = (node.id(), node.view());
        let parent = view.parent(id);
        let above = self
            .parent_entity(parent.as_ref())
            .filter(|above| world.get_entity(*above).is_ok());
        let stored = view.scene().get(id);
        let order = stored.and_then(|stored| stored.order.clone());
        let stray = stored.is_some_and(|stored| stored.parent != parent);
        let Some(placed) = self.placed.get_mut(id) else {
            return;
        };
        let Ok(mut entity) = world.get_entity_mut(placed.entity) else {
            return;
        };
        let (is_root, reparented) = (placed.entity == self.root.entity, placed.parent != parent);
        let reordered = placed.order != order || placed.stray != stray || id.is_inner();
        if let Some(moves) =
            moves.filter(|_| !is_root && (origin.is_some() || reparented || reordered))
        {
            moves.entry(parent.clone()).or_default().push(id.clone());
        }
        (placed.parent, placed.order, placed.stray) = (parent, order, stray);

        let name = || Name::new(node.name().to_owned());
        let authored = origin.map(|origin| Authored {
            id: id.clone(),
            origin: origin.clone(),
            given: Given::Held(Vec::new()),
        });
        match (authored, above) {
            (Some(authored), _) if is_root => {
                entity.insert(authored).insert_if_new(name());
            }
            (None, _) if is_root => {}
            (Some(authored), Some(above)) => {
                entity.insert((authored, name(), ChildOf(above)));
            }
            // The game has despawned its parent.
            (Some(_), None) => entity.despawn(),
            (None, _) => {
                if let Some(above) = above.filter(|_| reparented) {
                    entity.insert(ChildOf(above));
                }
                if entity
                    .get::<Name>()
                    .is_none_or(|old| old.as_str() != node.name())
                {
                    entity.insert(name());
                }
            }
        }
    }

    pub(super) fn order(&self, world: &mut World, view: View, moves: Moves) {
        for (parent, moved) in moves {
            let Some(above) = self.parent_entity(parent.as_ref()) else {
                continue;
            };
            if self
                .slot_in(world, view, parent.as_ref(), above, &moved)
                .is_some()
            {
                continue;
            }
            let siblings = view.children(parent.as_ref());
            let ranks: EntityHashMap<usize> = siblings
                .iter()
                .filter_map(|id| self.entity(id))
                .zip(0..)
                .collect();
            let rank = |child: &Entity| ranks.get(child).copied().unwrap_or(usize::MAX);
            if let Some(mut children) = world
                .get_mut::<Children>(above)
                .filter(|children| !children.is_sorted_by_key(rank))
            {
                children.sort_by_cached_key(rank);
            }
        }
    }

    /// Puts a few of many stored siblings in their places without resolving the others, if that can be done.
    fn slot_in(
        &self,
        world: &mut World,
        view: View,
        parent: Option<&EntityId>,
        above: Entity,
        moved: &[EntityId],
    ) -> Option<()> {
        let siblings = view.scene().children(parent);
        (siblings.len() > FEW && moved.len() <= FEW).then_some(())?;
        let keys = moved.iter().map(|id| {
            Some((self.placed.get(id)?.order.clone(), id.clone()))
                .filter(|key| siblings.contains(key))
        });
        let mut keys: Vec<_> = keys.collect::<Option<_>>()?;
        keys.sort_unstable();
        // The last goes first, so that the sibling that each goes before is in its place already.
        for key in keys.iter().rev() {
            let children = world.get::<Children>(above)?;
            let position = |id: &EntityId| {
                self.entity(id)
                    .and_then(|entity| (**children).iter().rposition(|child| *child == entity))
            };
            let Some(own) = position(&key.1) else {
                continue;
            };
            let next = siblings
                .range((Excluded(key), Unbounded))
                .find_map(|(_, id)| position(id))
                .unwrap_or(children.len());
            // Bevy's own way to move a child would search for it again, from the far end.
            let mut children = world.get_mut::<Children>(above)?;
            let children = children.collection_mut_risky();
            if own < next {
                children[own..next].rotate_left(1);
            } else {
                children[next..=own].rotate_right(1);
            }
        }
        Some(())
    }
}

/// Bevy searches a parent's children from the last, so many siblings are despawned in that order.
pub(super) fn despawn(world: &mut World, mut entities: Vec<Entity>) {
    if entities.len() > FEW {
        let parents: EntityHashSet = entities
            .iter()
            .filter_map(|entity| world.get::<ChildOf>(*entity))
            .map(ChildOf::parent)
            .collect();
        let families = parents
            .iter()
            .filter_map(|parent| world.get::<Children>(*parent));
        let ranks: EntityHashMap<usize> = families
            .flat_map(|children| children.iter().zip(0..))
            .collect();
        entities.sort_by_cached_key(|entity| Reverse(ranks.get(entity).copied()));
    }
    for entity in entities {
        if let Ok(entity) = world.get_entity_mut(entity) {
            entity.despawn();
        }
    }
}
