//! A point of a world that keeps its place in its room when the designer moves that room.

use std::cmp::Reverse;

use bevy::{math::FloatOrd, prelude::*};

use super::{Room, RoomState};
use crate::{Authored, stock::global_transform};

#[derive(Clone, Debug)]
pub(crate) struct Location {
    /// In the world.
    pub point: Vec3,
    /// The id of each room that it lies in, outermost first, and the point in that room's space.
    pub rooms: Vec<(String, Vec3)>,
    /// Whether it comes from a save that names no room for it, or one that is gone.
    pub is_loose: bool,
}

/// The rooms that lie directly in the room `outer`, or else in no room.
fn rooms_in(world: &mut World, outer: Option<Entity>) -> Vec<(Entity, String, Room)> {
    let mut rooms = world.query::<(Entity, &Authored, &Room)>();
    let parent = |entity: &Entity| Some(world.get::<ChildOf>(*entity)?.parent());
    let inside = rooms.iter(world).filter(|(entity, ..)| {
        let mut above = std::iter::successors(parent(entity), parent);
        above.find(|above| world.get::<Room>(*above).is_some()) == outer
    });
    inside
        .map(|(entity, authored, room)| (entity, authored.id().to_string(), room.clone()))
        .collect()
}

/// The innermost room that streams and holds a point, or nearly does, whether or not it is loaded. Of rooms that overlap,
/// it is `usual` if that is among them.
pub(crate) fn room_at(world: &World, point: Vec3, usual: Option<Entity>) -> Option<Entity> {
    let mut rooms = world.try_query::<(Entity, &Authored, &Room, &GlobalTransform)>()?;
    let holding = rooms.iter(world).filter(|(_, _, room, place)| {
        !room.always_loaded && room.distance(place, point) <= room.leeway()
    });
    let parent = |entity: &Entity| Some(world.get::<ChildOf>(*entity)?.parent());
    let best = holding.max_by_key(|(entity, authored, room, place)| {
        let nearness = Reverse(FloatOrd(room.distance(place, point)));
        let above = std::iter::successors(Some(*entity), parent);
        let depth = above.filter(|it| world.get::<Room>(*it).is_some()).count();
        (nearness, depth, Some(*entity) == usual, authored.id())
    });
    best.map(|(entity, ..)| entity)
}

impl Location {
    /// A point that follows no room.
    pub fn at(point: Vec3) -> Self {
        Self {
            point,
            rooms: Vec::new(),
            is_loose: false,
        }
    }

    /// The same point, with the rooms that it lies in.
    pub fn with_rooms(mut self, world: &mut World) -> Self {
        if !self.rooms.is_empty() {
            return self;
        }
        let mut outer = None;
        loop {
            let rooms = rooms_in(world, outer);
            // Beside rooms that stream, one that is always loaded holds the player and the HUD, and is no place.
            let streams = rooms.iter().any(|(.., room)| !room.always_loaded);
            let near = rooms.into_iter().filter_map(|(entity, id, room)| {
                let space = global_transform(world, entity);
                let distance = room.distance(&space, self.point);
                let local = space.affine().inverse().transform_point3(self.point);
                let is_near = distance <= room.leeway();
                (is_near && local.is_finite() && !(streams && room.always_loaded))
                    .then_some((distance, id, entity, local))
            });
            let Some((_, id, entity, local)) =
                near.min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)))
            else {
                return self;
            };
            self.rooms.push((id, local));
            outer = Some(entity);
        }
    }

    /// Takes the point to where its rooms are now, and says whether that is final: an inner room may be yet to load.
    pub fn follow_rooms(&mut self, world: &mut World) -> bool {
        let mut outer = None;
        for (id, local) in &self.rooms {
            let mut rooms = rooms_in(world, outer).into_iter();
            let Some((room, ..)) = rooms.find(|(_, other, _)| other == id) else {
                self.is_loose |= outer.is_none();
                let state = outer.and_then(|outer| world.get::<RoomState>(outer));
                return !matches!(state, Some(RoomState::Unloaded | RoomState::Loading));
            };
            let point = global_transform(world, room).transform_point(*local);
            if !Self::is_same(point, self.point) {
                self.point = point;
            }
            outer = Some(room);
        }
        true
    }

    /// The scene of the nearest room above a loose point that lies in no room: one that was raised since the save.
    pub fn room_above(&self, world: &mut World) -> Option<String> {
        self.is_loose.then_some(())?;
        let streamed = rooms_in(world, None).into_iter();
        let streamed = streamed.filter(|(.., room)| !room.always_loaded && !room.on_ground);
        let heights = streamed.filter_map(|(entity, _, room)| {
            let space = global_transform(world, entity).affine();
            let local = space.inverse().transform_point3(self.point);
            let Rect { min, max } = Rect::from_corners(room.bounds.min, room.bounds.max);
            ((min.x..=max.x).contains(&local.x) && local.y <= max.y)
                .then_some((FloatOrd(min.y - local.y), room.scene))
        });
        let (height, scene) = heights.min()?;
        (height.0 > 0.0).then_some(scene)
    }

    /// Whether two points differ by no more than the way through a room's space rounds one.
    pub fn is_same(a: Vec3, b: Vec3) -> bool {
        a.abs_diff_eq(b, 1e-3 + 1e-6 * a.length())
    }
}
