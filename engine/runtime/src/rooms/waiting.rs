//! Bodies wait, with the speed that they have, while the room that they are in is not all there.

use bevy::{math::FloatOrd, prelude::*};

use super::{Room, RoomFocus, RoomState, streaming};
use crate::AppMode;

/// Marks a body that is disabled because it waits, and not by the game.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Waiting;

/// A room that streams, with the box in which a point may count as in it.
struct Area<'a> {
    room: &'a Room,
    place: &'a GlobalTransform,
    is_missing: bool,
    centre: Vec3,
    reach: Vec3,
}

fn areas<'a>(rooms: &'a Query<(&Room, &RoomState, &GlobalTransform)>) -> Vec<Area<'a>> {
    let streamed = rooms.iter().filter(|(room, ..)| !room.always_loaded);
    let areas = streamed.map(|(room, state, place)| {
        let half = room.bounds.half_size().abs();
        // It is all but endless across the room's plane.
        let half = Vec3A::from(room.lift(half, Vec3::splat(1e9)));
        Area {
            room,
            place,
            is_missing: matches!(state, RoomState::Unloaded | RoomState::Loading),
            centre: place.transform_point(room.lift(room.bounds.center(), Vec3::ZERO)),
            reach: Vec3::from(place.affine().matrix3.abs() * half) + room.leeway(),
        }
    });
    areas.collect()
}

/// Whether the room that a point is in, or just outside, is not loaded.
fn is_missing(areas: &[Area], point: Vec3) -> bool {
    let near = areas
        .iter()
        .filter(|it| (point - it.centre).abs().cmple(it.reach).all());
    let near = near.map(|it| (FloatOrd(it.room.distance(it.place, point)), it));
    let near = near.filter(|(distance, it)| distance.0 <= it.room.leeway());
    let nearest = near.min_by_key(|(distance, it)| (*distance, !it.is_missing));
    nearest.is_some_and(|(_, it)| it.is_missing)
}

/// Adds the system for one of avian's crates, which have the same names and share no types.
macro_rules! hold_bodies {
    ($app:ident, $avian:ident) => {{
        use $avian::prelude::{ColliderAabb, LinearVelocity, RigidBody, RigidBodyDisabled};

        fn hold(
            rooms: Query<(&Room, &RoomState, &GlobalTransform)>,
            changed: Query<
                (),
                (
                    With<Room>,
                    Or<(Changed<RoomState>, Changed<GlobalTransform>)>,
                ),
            >,
            bodies: Query<
                (
                    Entity,
                    &RigidBody,
                    Ref<GlobalTransform>,
                    &LinearVelocity,
                    Option<&ColliderAabb>,
                    Has<Waiting>,
                ),
                Or<(With<Waiting>, Without<RigidBodyDisabled>)>,
            >,
            focuses: Query<(), With<RoomFocus>>,
            time: Res<Time>,
            mut commands: Commands,
        ) {
            let (all, mut known) = (!changed.is_empty(), None);
            for (entity, body, place, velocity, bounds, waited) in &bodies {
                if !waited && !(body.is_dynamic() && (all || place.is_changed())) {
                    continue;
                }
                let areas = known.get_or_insert_with(|| areas(&rooms));
                // Its floor may belong to the room below, which it must not sink into.
                let centre = place.translation();
                let sole = bounds
                    .map(|it| it.min.y)
                    .filter(|y| y.is_finite())
                    .unwrap_or(centre.y);
                let next = centre.with_y(sole + velocity.y.min(0.0) * time.delta_secs());
                let waits = !focuses.contains(entity)
                    && [centre, next].iter().any(|it| is_missing(areas, *it));
                if waits && !waited {
                    commands
                        .entity(entity)
                        .try_insert((Waiting, RigidBodyDisabled));
                } else if waited && !waits {
                    commands
                        .entity(entity)
                        .try_remove::<(Waiting, RigidBodyDisabled)>();
                }
            }
        }

        $app.add_systems(
            PreUpdate,
            hold.after(streaming::stream)
                .run_if(not(resource_equals(AppMode::Editing)))
                .run_if(any_with_component::<Room>.or_else(any_with_component::<Waiting>)),
        );
    }};
}

pub(super) fn plugin(app: &mut App) {
    #[cfg(feature = "physics_2d")]
    hold_bodies!(app, avian2d);
    #[cfg(feature = "physics_3d")]
    hold_bodies!(app, avian3d);
}
