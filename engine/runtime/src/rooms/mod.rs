//! Worlds: scenes whose entities place other scenes, the rooms, which stream in and out around a focus.

mod focus;
mod location;
mod search;
mod spawn_points;
mod streaming;
mod view;
#[cfg(any(feature = "physics_2d", feature = "physics_3d"))]
mod waiting;

use bevy::prelude::*;
use dunlin_data::AssetKind;
pub(crate) use location::{Location, room_at};
pub use spawn_points::{GoTo, SpawnPoint};
pub(crate) use spawn_points::{GoToPoint, Teleported};
pub(crate) use streaming::Content;

use crate::{
    AppMode, DunlinSystems,
    attributes::{AssetOf, Dimension, FactoryKey, ValueRange},
    schema::Note,
};

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        focus::appoint,
        search::search,
        spawn_points::go,
        spawn_points::follow_rooms.run_if(resource_exists::<GoToPoint>),
        spawn_points::go_to_point,
        streaming::stream,
    )
        .chain()
        .run_if(not(resource_equals(AppMode::Editing)));
    app.add_systems(PreUpdate, systems.after(DunlinSystems::Spawn))
        .add_observer(streaming::failed);
    #[cfg(any(feature = "physics_2d", feature = "physics_3d"))]
    waiting::plugin(app);
}

pub(crate) fn notes() -> Vec<Note> {
    vec![
        Note::ours::<Room>(),
        Note::ours::<RoomFocus>(),
        Note::ours::<SpawnPoint>(),
    ]
}

/// Places a scene on a world's map. It is spawned while a room focus is near, or a camera sees it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Room").category("World"))]
#[require(Transform, RoomState)]
pub struct Room {
    /// The scene. Its origin is this entity's position.
    #[reflect(@AssetOf(AssetKind::Scene))]
    pub scene: String,
    /// The area that it covers, from its origin.
    #[reflect(@Dimension::Length)]
    pub bounds: Rect,
    /// Whether the bounds lie on the ground of a 3D world, in x and z, and not in x and y.
    pub on_ground: bool,
    /// Whether it is loaded from the start and never unloaded, as the scene with the player, camera and HUD is.
    pub always_loaded: bool,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            scene: String::new(),
            bounds: Rect::new(0.0, 0.0, 1280.0, 720.0),
            on_ground: false,
            always_loaded: false,
        }
    }
}

impl Room {
    /// A point of the room's own space, on the plane of its bounds.
    fn flatten(&self, point: Vec3) -> Vec2 {
        if self.on_ground {
            point.xz()
        } else {
            point.xy()
        }
    }

    fn lift(&self, point: Vec2, other: Vec3) -> Vec3 {
        if self.on_ground {
            Vec3::new(point.x, other.y, point.y)
        } else {
            point.extend(other.z)
        }
    }

    /// How far outside a point may lie and still count as in it, as in a jump.
    fn leeway(&self) -> f32 {
        self.bounds.size().abs().min_element() / 4.0
    }

    /// How far a point of the world is from the bounds: 0 inside them.
    pub fn distance(&self, world_from_room: &GlobalTransform, point: Vec3) -> f32 {
        let local = world_from_room.affine().inverse().transform_point3(point);
        let bounds = Rect::from_corners(self.bounds.min, self.bounds.max);
        let outside = self.flatten(local) - self.flatten(local).max(bounds.min).min(bounds.max);
        world_from_room
            .affine()
            .transform_vector3(self.lift(outside, Vec3::ZERO))
            .length()
    }
}

/// Keeps the rooms around this entity loaded. If nothing has one, the player's character is given one.
///
/// The game's time stands still while a room that the focus is in, or is about to enter, is not yet there.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.RoomFocus").category("World"))]
#[require(Transform)]
pub struct RoomFocus {
    /// A room loads when it is this near.
    #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
    pub distance: f32,
    /// It unloads when it is this much further, so that a border does not flicker.
    #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
    pub margin: f32,
}

impl Default for RoomFocus {
    fn default() -> Self {
        Self {
            distance: 800.0,
            margin: 200.0,
        }
    }
}

/// How much of a [`Room`] is there.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomState {
    /// None of it.
    #[default]
    Unloaded,
    /// It is being read or spawned.
    Loading,
    /// All of it, with its colliders.
    Loaded,
    /// It names no scene, one that cannot be read, or one that it lies within. The cause has been logged.
    Failed,
}

/// All of a room has been spawned.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RoomLoaded {
    /// The entity that has the [`Room`].
    pub entity: Entity,
    /// Its child, which has the [`SceneEntities`](crate::SceneEntities).
    pub content: Entity,
}

/// A loaded room is about to be despawned. Its entities are still there.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RoomUnloaded {
    /// The entity that has the [`Room`].
    pub entity: Entity,
    /// Its child, which has the [`SceneEntities`](crate::SceneEntities).
    pub content: Entity,
}
