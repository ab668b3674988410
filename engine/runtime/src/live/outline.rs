//! Listing the entities that have a place in the world or on the screen.

use std::{hash::BuildHasher, time::Instant};

use bevy::{ecs::entity::EntityHashMap, platform::hash::FixedState, prelude::*};
use dunlin_data::link::{Reply, Row};

use crate::Authored;

/// The game spends at most one part in this many of its time on lists.
const SHARE: u32 = 20;

/// What the editor was last told of each entity, as a hash.
#[derive(Resource, Default)]
struct Told {
    rows: EntityHashMap<u64>,
    due: Option<Instant>,
}

pub(super) fn row(entity: EntityRef, order: u32) -> Row {
    Row {
        key: entity.id().to_bits(),
        parent: entity.get::<ChildOf>().map(|it| it.parent().to_bits()),
        order,
        name: entity.get::<Name>().map_or("", Name::as_str).to_owned(),
        source: (entity.get::<Authored>()).map(|it| (it.scene().clone(), it.id().clone())),
    }
}

/// Calls `visit` with each entity and its place among its siblings, parents first.
fn walk(world: &mut World, mut visit: impl FnMut(EntityRef, u32)) {
    let mut tops =
        world.query_filtered::<Entity, (Or<(With<Transform>, With<Node>)>, Without<ChildOf>)>();
    let mut open: Vec<_> = tops.iter(world).map(|it| (it, it.index_u32())).collect();
    while let Some((entity, order)) = open.pop() {
        if let Ok(entity) = world.get_entity(entity) {
            visit(entity, order);
            let children = entity.get::<Children>().into_iter().flatten();
            open.extend(children.copied().zip(0..));
        }
    }
}

pub(super) fn all(world: &mut World) -> Reply {
    let mut rows = Vec::new();
    walk(world, |entity, order| rows.push(row(entity, order)));
    Reply::Outline {
        rows,
        gone: Vec::new(),
    }
}

pub(super) fn changes(world: &mut World) -> Reply {
    let (start, mut rows, mut gone) = (Instant::now(), Vec::new(), Vec::new());
    let mut told = std::mem::take(&mut *world.get_resource_or_init::<Told>());
    if told.due.is_none_or(|due| due <= start) {
        let mut earlier = std::mem::take(&mut told.rows);
        walk(world, |entity, order| {
            let parent = entity.get::<ChildOf>().map(ChildOf::parent);
            let authored = entity.contains::<Authored>();
            let hash =
                FixedState::default().hash_one((parent, order, entity.get::<Name>(), authored));
            if earlier.remove(&entity.id()) != Some(hash) {
                rows.push(row(entity, order));
            }
            told.rows.insert(entity.id(), hash);
        });
        gone.extend(earlier.keys().map(|entity| entity.to_bits()));
        told.due = Some(start + start.elapsed() * SHARE);
    }
    *world.resource_mut::<Told>() = told;
    Reply::Outline { rows, gone }
}
