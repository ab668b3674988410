//! Named places in a world, and going to them.

use bevy::{prelude::*, transform::helper::TransformHelper};

use super::{Room, RoomFocus};
use crate::{AppMode, attributes::FactoryKey};

/// A place that the player can be put at, known by the entity's name. Put it in the world, not in a room.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SpawnPoint").category("World"))]
#[require(Transform)]
pub struct SpawnPoint;

/// Insert this to move every [`RoomFocus`] to the spawn point with this name, as soon as there is a focus.
///
/// A room's scene path also does: that means a spawn point inside the room, or else its centre.
#[derive(Resource, Clone, Debug, PartialEq, Eq)]
pub struct GoTo(pub String);

pub(super) fn go(
    (request, mode): (If<Res<GoTo>>, Res<AppMode>),
    points: Query<(Entity, &Name), With<SpawnPoint>>,
    rooms: Query<(Entity, &Room)>,
    focuses: Query<(Entity, Option<&ChildOf>), With<RoomFocus>>,
    mut places: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mut commands: Commands,
) {
    if focuses.is_empty() || *mode == AppMode::Editing {
        return;
    }
    commands.remove_resource::<GoTo>();
    let wanted = request.0.0.as_str();
    for (focus, parent) in &focuses {
        let helper = places.p0();
        let place = |entity| helper.compute_global_transform(entity).unwrap_or_default();
        let mut spots: Vec<_> = points
            .iter()
            .map(|(entity, name)| (name.as_str(), place(entity).translation()))
            .collect();
        spots.sort_by_key(|(name, _)| *name);
        let now = place(focus).translation();
        let in_room = || {
            let (entity, room) = rooms.iter().find(|(_, room)| room.scene == wanted)?;
            let (space, inside) = (place(entity), spots.iter().map(|(_, spot)| *spot));
            let centre = space.transform_point(room.lift(
                room.bounds.center(),
                space.affine().inverse().transform_point3(now),
            ));
            inside
                .chain([centre])
                .find(|spot| *spot == centre || room.distance(&space, *spot) == 0.0)
        };
        let Some(target) = spots
            .iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, spot)| *spot)
            .or_else(in_room)
        else {
            return error!("there is no spawn point or room called {wanted:?}");
        };
        let local = parent.map_or(target, |child| {
            place(child.parent())
                .affine()
                .inverse()
                .transform_point3(target)
        });
        if let Ok(mut transform) = places.p1().get_mut(focus) {
            transform.translation = local;
        }
    }
}

/// As [`GoTo`], for a point of the world.
#[derive(Resource)]
pub(crate) struct GoToPoint(pub Vec3);

pub(super) fn go_to_point(
    request: If<Res<GoToPoint>>,
    focuses: Query<(Entity, Option<&ChildOf>), With<RoomFocus>>,
    spatial: Query<(), With<Camera3d>>,
    mut places: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mut commands: Commands,
) {
    for (focus, parent) in &focuses {
        commands.remove_resource::<GoToPoint>();
        let space =
            parent.and_then(|child| places.p0().compute_global_transform(child.parent()).ok());
        let local = space
            .unwrap_or_default()
            .affine()
            .inverse()
            .transform_point3(request.0.0);
        if let Ok(mut transform) = places.p1().get_mut(focus) {
            // In 2D, z is the order of drawing, and the player keeps its own.
            let z = if spatial.is_empty() {
                transform.translation.z
            } else {
                local.z
            };
            transform.translation = local.with_z(z);
        }
    }
}
