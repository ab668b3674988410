//! A camera that follows.

use bevy::{prelude::*, transform::helper::TransformHelper};

use super::CharacterInput;
use crate::{
    attributes::{Dimension, FactoryKey, ValueRange},
    rooms::{Room, Teleported},
};

/// Keeps a camera on a target. A 3D camera stays as far behind it as `distance` says, facing as it does.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.FollowCamera").category("Controllers"))]
#[require(Transform, Following)]
pub struct FollowCamera {
    /// What to follow. With none, it is the character that the player steers.
    pub target: Option<Entity>,
    /// From the target to the point that is kept in the middle of the picture.
    #[reflect(@Dimension::Length)]
    pub offset: Vec3,
    /// How far a 3D camera stays from that point.
    #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
    pub distance: f32,
    /// About how long it takes to catch up: 0 is at once.
    #[reflect(@Dimension::Time, @ValueRange::at_least(0))]
    pub smoothing: f32,
    /// The box in the middle of a 2D picture in which the target moves without the camera.
    #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
    pub dead_zone: Vec2,
    /// Whether a 2D picture keeps within the room that the target is in.
    pub keep_to_room: bool,
    /// The part of the world that a 2D picture keeps within, in place of the room. One that is too small is centred.
    pub bounds: Option<Rect>,
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self {
            target: None,
            offset: Vec3::ZERO,
            distance: 8.0,
            smoothing: 0.15,
            dead_zone: Vec2::ZERO,
            keep_to_room: true,
            bounds: None,
        }
    }
}

#[derive(Component, Default)]
pub(crate) struct Following {
    /// Whether the player has been put somewhere else, and the picture is still of the old place.
    pub is_behind: bool,
    /// For how many frames the camera has had a target.
    frames: u8,
    /// The point that it followed in the last frame.
    focus: Vec3,
    /// The room that the target was last in, which it stays in where rooms overlap.
    room: Option<Entity>,
}

impl Following {
    /// The box in the world around the room that holds `target`, or else the last one if that is within `slack`.
    fn room(
        &mut self,
        target: Vec3,
        slack: f32,
        rooms: &Query<(Entity, &Room)>,
        places: &TransformHelper,
    ) -> Option<Rect> {
        let within = |reach: f32, (entity, room): (Entity, &Room)| {
            let place = places.compute_global_transform(entity).ok()?;
            let counts = !room.always_loaded && !room.on_ground;
            (counts && room.distance(&place, target) <= reach).then_some((
                entity,
                room.bounds,
                place,
            ))
        };
        let last = || rooms.iter_many(self.room);
        let found = (last().chain(rooms).find_map(|room| within(0.0, room)))
            .or_else(|| last().find_map(|room| within(slack, room)));
        self.room = found.map(|(entity, ..)| entity);
        let (_, Rect { min, max }, place) = found?;
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let corners = corners.map(|corner| place.transform_point(corner.extend(0.0)).xy());
        Some(
            corners
                .into_iter()
                .fold(Rect::EMPTY, |rect, corner| rect.union_point(corner)),
        )
    }
}

/// A camera starts on its target, and knows the size of its picture only after a frame.
const CUT_FRAMES: u8 = 2;

/// A glide to the player's new place would pass over rooms that are not loaded.
pub(super) fn cut(_: On<Teleported>, mut cameras: Query<&mut Following>) {
    for mut following in &mut cameras {
        following.is_behind = true;
        following.frames = following.frames.min(CUT_FRAMES - 1);
    }
}

pub(super) fn follow(
    mut cameras: Query<(
        Entity,
        &FollowCamera,
        &mut Following,
        Option<&Projection>,
        Option<&ChildOf>,
        Has<Camera3d>,
    )>,
    characters: Query<(Entity, &CharacterInput)>,
    rooms: Query<(Entity, &Room)>,
    mut places: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    time: Res<Time>,
) {
    for (entity, camera, mut following, projection, parent, is_3d) in &mut cameras {
        following.is_behind = false;
        let player = || {
            characters
                .iter()
                .find(|(_, input)| input.from_player)
                .map(|(player, _)| player)
        };
        let helper = places.p0();
        let global = |entity| helper.compute_global_transform(entity).ok();
        let Some((target, own)) = camera
            .target
            .or_else(player)
            .and_then(global)
            .zip(global(entity))
        else {
            following.frames = 0;
            continue;
        };
        let (here, focus) = (own.translation(), target.translation() + camera.offset);
        let cuts = following.frames < CUT_FRAMES;
        following.frames = following.frames.saturating_add(1);
        let foci = [std::mem::replace(&mut following.focus, focus), focus];
        let goals = if is_3d {
            foci.map(|focus| focus + own.back() * camera.distance)
        } else {
            let slack = if cuts {
                Vec2::ZERO
            } else {
                camera.dead_zone.abs() / 2.0
            };
            let seen = match projection {
                Some(Projection::Orthographic(view)) => Rect::from_corners(
                    view.area.min * own.scale().xy(),
                    view.area.max * own.scale().xy(),
                ),
                _ => Rect::default(),
            };
            // A jump over the top of a room must not set the picture loose.
            let leeway = seen.size().min_element() / 4.0;
            let room = || {
                camera
                    .keep_to_room
                    .then(|| following.room(target.translation(), leeway, &rooms, &helper))?
            };
            let bounds = camera.bounds.or_else(room);
            foci.map(|focus| {
                let middle = here.xy().max(focus.xy() - slack).min(focus.xy() + slack);
                bounds
                    .map_or(middle, |bounds| confine(middle, seen, bounds))
                    .extend(here.z)
            })
        };
        let next = if cuts || camera.smoothing <= 0.0 || !goals[0].is_finite() {
            goals[1]
        } else {
            chase(here, goals, time.delta_secs() / camera.smoothing)
        };
        let world_from_parent = parent
            .and_then(|parent| global(parent.parent()))
            .unwrap_or_default();
        let next = world_from_parent.affine().inverse().transform_point3(next);
        if let Ok(place) = places.p1().get_mut(entity)
            && next.is_finite()
        {
            place
                .map_unchanged(|place| &mut place.translation)
                .set_if_neq(next);
        }
    }
}

/// Where a camera gets to in `time`, counted in smoothing times, while its goal moves evenly from one point
/// to another. It is the exact solution, so the camera trails by as much at any frame rate.
fn chase(here: Vec3, [from, to]: [Vec3; 2], time: f32) -> Vec3 {
    if time <= 0.0 {
        return here;
    }
    let caught_up = -(-time).exp_m1();
    here + (from - here) * caught_up + (to - from) * (1.0 - caught_up / time)
}

/// The place nearest to `wanted` from which a camera that sees `seen` around itself sees nothing outside `bounds`.
fn confine(wanted: Vec2, seen: Rect, bounds: Rect) -> Vec2 {
    let bounds = Rect::from_corners(bounds.min, bounds.max);
    let (least, most) = (bounds.min - seen.min, bounds.max - seen.max);
    Vec2::select(
        least.cmple(most),
        wanted.max(least).min(most),
        least.midpoint(most),
    )
}
