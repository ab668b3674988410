//! Finding the room that has a spawn point, by reading the rooms' files. Only that room is spawned.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;
use dunlin_data::AssetPath;

use super::{GoTo, Room, SpawnPoint, streaming::has_arrived};
use crate::{
    Authored, DunlinScene,
    assets::{Pending, wait_for_files},
    bevy_path, scene,
};

/// How many files are read at a time.
const AT_ONCE: usize = 16;

/// The search for the place that [`GoTo`] names. It lasts as long as that does.
#[derive(Resource, Default)]
pub(super) struct Search {
    name: String,
    /// The rooms that lead to the place, outermost first. They are loaded, and stay so.
    pub rooms: Vec<Entity>,
    /// The scenes that are yet to be looked into, each with the room that leads to it.
    unread: VecDeque<(Entity, AssetPath)>,
    reading: VecDeque<(Entity, Handle<DunlinScene>)>,
    seen: BTreeSet<AssetPath>,
    /// Whether there is nothing more to wait for, because the place is there or is nowhere.
    pub is_over: bool,
}

pub(super) fn search(world: &mut World) {
    let old = world.remove_resource::<Search>();
    let Some(GoTo(name)) = world.get_resource::<GoTo>().cloned() else {
        return;
    };
    let mut search = (old.filter(|old| old.name == name)).unwrap_or(Search { name, ..default() });
    search.is_over = search.advance(world);
    world.insert_resource(search);
}

impl Search {
    fn advance(&mut self, world: &mut World) -> bool {
        let mut points = world.query_filtered::<&Name, With<SpawnPoint>>();
        let mut rooms = world.query::<(Entity, &Room, Option<&Authored>)>();
        if points.iter(world).any(|name| name.as_str() == self.name)
            || rooms
                .iter(world)
                .any(|(_, room, ..)| room.scene == self.name)
        {
            return true;
        }
        let is_awaited = |entity, room: &Room| room.always_loaded || self.rooms.contains(&entity);
        if (rooms.iter(world)).any(|(it, room, ..)| is_awaited(it, room) && !has_arrived(world, it))
        {
            return false;
        }
        if self.unread.is_empty() && self.reading.is_empty() {
            let mut closed: Vec<_> = (rooms.iter(world))
                .filter(|(entity, ..)| !has_arrived(world, *entity))
                .filter_map(|(entity, room, id)| {
                    Some((
                        room.scene.parse::<AssetPath>().ok()?,
                        id.map(Authored::id),
                        entity,
                    ))
                })
                .collect();
            closed.sort();
            for (scene, _, room) in closed {
                self.add(room, scene);
            }
        }
        self.read(world)
    }

    fn add(&mut self, room: Entity, scene: AssetPath) {
        if self.seen.insert(scene.clone()) {
            self.unread.push_back((room, scene));
        }
    }

    /// Looks into the scenes in their order, so that the outcome does not depend on the disk. Returns
    /// whether it has run out of them.
    fn read(&mut self, world: &mut World) -> bool {
        loop {
            while self.reading.len() < AT_ONCE
                && let Some((room, scene)) = self.unread.pop_front()
            {
                let scene: Handle<DunlinScene> =
                    world.resource::<AssetServer>().load(bevy_path(&scene));
                world
                    .resource_mut::<Pending>()
                    .0
                    .insert(scene.id().untyped());
                self.reading.push_back((room, scene));
            }
            let Some((room, scene)) = self.reading.front().map(|(room, it)| (*room, it.id()))
            else {
                return true;
            };
            wait_for_files(world);
            let Some(places) = scene::places(world, scene) else {
                return false;
            };
            self.reading.pop_front();
            if places.spawn_points.contains(&self.name)
                || places.rooms.iter().any(|it| it.as_str() == self.name)
            {
                self.rooms.push(room);
                (self.unread, self.reading, self.seen) = default();
                return false;
            }
            for inner in places.rooms {
                self.add(room, inner);
            }
        }
    }
}
