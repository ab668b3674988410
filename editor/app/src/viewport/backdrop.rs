//! Keeps the rooms that are drawn with the active scene in the world.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{
    AssetPath, EntityId,
    resolve::{Affected, Changes},
};
use dunlin_engine::{Mirror, components::DrawnAsChildOf};
use dunlin_ui::Context;

use super::dimming::Dimmed;

/// On the root of a room's content, none of which is picked.
#[derive(Component)]
struct Backdrop;

/// By room, scene, and whether they are dimmed.
#[derive(Default)]
pub(super) struct Backdrops(BTreeMap<(EntityId, AssetPath, bool), (Entity, Mirror)>);

impl Backdrops {
    /// Returns whether the world changed.
    pub(super) fn follow(&mut self, world: &mut World, cx: &Context, changes: &Changes) -> bool {
        let (mut old, mut changed) = (Self(std::mem::take(&mut self.0)), false);
        let library = cx.session.library();
        let dimmed = cx.documents.active().is_some_and(|it| !it.is_world());
        let is_hidden = |room| {
            let shown = cx.view().zip(cx.documents.state());
            shown.is_some_and(|(view, state)| view.path().is_world() && state.is_hidden(view, room))
        };
        for backdrop in cx.backdrops().iter().filter(|it| !is_hidden(&it.room)) {
            let Some(view) = library.view(&backdrop.scene) else {
                continue;
            };
            let key = (backdrop.room.clone(), backdrop.scene.clone(), dimmed);
            let known = old.0.remove(&key);
            let affected = match known {
                Some(_) if changes.is_empty() => None,
                Some(_) => Some(library.affected(&backdrop.scene, changes)),
                None => Some(Affected::All),
            };
            let (root, mut mirror) = known.unwrap_or_else(|| {
                let root = (Backdrop, Transform::IDENTITY, Visibility::Inherited);
                let root = world.spawn(root).id();
                if dimmed {
                    world.entity_mut(root).insert(Dimmed);
                }
                (root, Mirror::new(root).without_cameras())
            });
            if let Some(affected) = affected {
                mirror.sync(world, view, &affected);
                changed = true;
            }
            if let Some(mut place) = world.get_mut::<Transform>(root) {
                changed |= place.set_if_neq(Transform::from_matrix(backdrop.place.into()));
            }
            self.0.insert(key, (root, mirror));
        }
        old.clear(world) || changed
    }

    /// Has the rooms of a world drawn in the order of its hierarchy, as the game draws them.
    pub(super) fn order_by(&self, world: &mut World, document: &Mirror) {
        for ((room, _, is_neighbour), (root, _)) in &self.0 {
            let parent = document.entity(room).filter(|_| !is_neighbour);
            if let Some(parent) = parent.map(DrawnAsChildOf)
                && world.get(*root) != Some(&parent)
            {
                world.entity_mut(*root).insert(parent);
            }
        }
    }

    /// Returns whether there was anything to clear.
    pub(super) fn clear(&mut self, world: &mut World) -> bool {
        let had = !self.0.is_empty();
        for (root, mut mirror) in std::mem::take(&mut self.0).into_values() {
            mirror.despawn(world);
            world.despawn(root);
        }
        had
    }
}

/// Whether an entity is part of a room's content.
pub(super) fn holds(world: &World, entity: Entity) -> bool {
    let parent = |entity: &Entity| Some(world.get::<ChildOf>(*entity)?.parent());
    let top = std::iter::successors(Some(entity), parent).last();
    top.is_some_and(|top| world.get::<Backdrop>(top).is_some())
}
