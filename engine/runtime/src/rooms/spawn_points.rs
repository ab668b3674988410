//! Named places in a world, and going to them.

use bevy::{ecs::system::SystemParam, prelude::*, transform::helper::TransformHelper};

use super::{Location, Room, RoomFocus, search::Search, streaming::Progress};
use crate::attributes::FactoryKey;

/// A place that the player can be put at, known by the entity's name. It may be in any room of a world.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SpawnPoint").category("World"))]
#[require(Transform)]
pub struct SpawnPoint;

/// Insert this to move every [`RoomFocus`] to the spawn point with this name, as soon as there is a focus.
///
/// A room's scene path also does. That means a spawn point within the room's bounds. If there is none, a
/// focus that is in the room stays where it is, and any other goes to the centre.
#[derive(Resource, Clone, Debug, PartialEq, Eq)]
pub struct GoTo(pub String);

/// As [`GoTo`], for a point of the world.
#[derive(Resource)]
pub(crate) struct GoToPoint {
    location: Location,
    /// Whether no room that is yet to load can move it.
    is_final: bool,
}

impl GoToPoint {
    pub fn new(location: Location) -> Self {
        let is_final = false;
        Self { location, is_final }
    }
}

/// A focus has been put somewhere else.
#[derive(EntityEvent)]
pub(crate) struct Teleported {
    pub entity: Entity,
}

#[derive(SystemParam)]
pub(super) struct Movable<'w, 's> {
    places: ParamSet<
        'w,
        's,
        (
            TransformHelper<'static, 'static>,
            Query<'static, 'static, &'static mut Transform>,
        ),
    >,
    parents: Query<'w, 's, &'static ChildOf>,
    spatial: Query<'w, 's, (), With<Camera3d>>,
    commands: Commands<'w, 's>,
}

impl Movable<'_, '_> {
    fn place(&mut self, entity: Entity) -> GlobalTransform {
        let found = self.places.p0().compute_global_transform(entity);
        found.unwrap_or_default()
    }

    fn put(&mut self, entity: Entity, point: Vec3) {
        let parent = self.parents.get(entity).ok().map(ChildOf::parent);
        let space = parent.map(|parent| self.place(parent)).unwrap_or_default();
        let local = space.affine().inverse().transform_point3(point);
        if let Ok(mut transform) = self.places.p1().get_mut(entity)
            && local.is_finite()
        {
            // In 2D, z is the order of drawing, and the player keeps its own.
            let z = if self.spatial.is_empty() {
                transform.translation.z
            } else {
                local.z
            };
            transform.translation = local.with_z(z);
            self.commands.trigger(Teleported { entity });
        }
    }
}

pub(super) fn go(
    request: If<Res<GoTo>>,
    search: If<Res<Search>>,
    points: Query<(Entity, &Name), With<SpawnPoint>>,
    (rooms, progress): (Query<(Entity, &Room)>, Progress),
    focuses: Query<Entity, With<RoomFocus>>,
    mut world: Movable,
) {
    if focuses.is_empty() {
        return;
    }
    let wanted = request.0.0.as_str();
    let mut spots: Vec<_> = points
        .iter()
        .map(|(entity, name)| (name.as_str(), world.place(entity).translation()))
        .collect();
    spots.sort_by_key(|(name, _)| *name);

    let done = if let Some((_, spot)) = spots.iter().find(|(name, _)| *name == wanted) {
        focuses.iter().for_each(|focus| world.put(focus, *spot));
        true
    } else if let Some((entity, room)) = rooms.iter().find(|(_, room)| room.scene == wanted) {
        let space = world.place(entity);
        for focus in &focuses {
            let now = world.place(focus).translation();
            let local = space.affine().inverse().transform_point3(now);
            let centre = space.transform_point(room.lift(room.bounds.center(), local));
            let mut choices = spots.iter().map(|(_, spot)| *spot).chain([now]);
            let inside = choices.find(|spot| room.distance(&space, *spot) == 0.0);
            world.put(focus, inside.unwrap_or(centre));
        }
        // The room may bring a spawn point of its own. Time stands still until it is there.
        progress.has(entity)
    } else if search.is_over {
        error!("there is no spawn point or room called {wanted:?}");
        true
    } else {
        false
    };
    if done {
        world.commands.remove_resource::<GoTo>();
    }
}

pub(super) fn follow_rooms(world: &mut World) {
    let above = world.resource_scope(|world, mut request: Mut<GoToPoint>| {
        request.is_final = request.location.follow_rooms(world);
        request.location.room_above(world)
    });
    // The player would fall for ever.
    if let Some(room) = above {
        world.remove_resource::<GoToPoint>();
        world.insert_resource(GoTo(room));
    }
}

pub(super) fn go_to_point(
    request: If<Res<GoToPoint>>,
    focuses: Query<Entity, With<RoomFocus>>,
    mut world: Movable,
) {
    for focus in &focuses {
        if request.is_final {
            world.commands.remove_resource::<GoToPoint>();
        }
        world.put(focus, request.location.point);
    }
}
