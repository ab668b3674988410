//! Steps and notches: where a character stands or climbs although what it touches is too steep.

use bevy::prelude::*;

use super::{
    super::{
        UNIT,
        api::{math::Dir, prelude::*},
        narrow, widen,
    },
    probe::{Contact, Probe, least},
};
use crate::controllers::{Gait, Touch, WALL};

/// How far behind an edge the top of a step is looked for. The farther ones find it behind a bevel.
const TREADS: [f32; 3] = [0.01 * UNIT, 0.08 * UNIT, 0.2 * UNIT];

/// The height above the feet of the top of the step that a contact is with, if it is with one.
fn rise(probe: &Probe, gait: &Gait, contact: &Contact) -> Option<f32> {
    let (touch, feet) = (contact.touch, probe.bounds().0.y);
    let most = gait.step_height + gait.skin();
    if !touch.fixed || !(-WALL..gait.level).contains(&touch.normal.y) {
        return None;
    }
    let (collider, at, turn, _) = probe.space.solids.colliders.get(touch.collider).ok()?;
    let inwards = -touch.normal.with_y(0.0).normalize_or_zero();
    TREADS.into_iter().find_map(|depth| {
        let above = narrow((contact.point + inwards * depth).with_y(feet + most));
        let down = narrow(Vec3::NEG_Y);
        let (drop, normal) =
            collider.cast_ray(*at, *turn, above, down, most + gait.skin(), true)?;
        let is_top = drop > 0.0 && feet + most - drop >= contact.point.y - gait.skin();
        (is_top && normal.y >= gait.level).then_some(most - drop)
    })
}

/// Marks the contacts that are with steps, and returns the greatest of their heights.
pub(super) fn find_steps(probe: &Probe, gait: &Gait, contacts: &mut [Contact]) -> Option<f32> {
    let rises = contacts.iter_mut().filter_map(|contact| {
        let rise = rise(probe, gait, contact)?;
        contact.touch.is_step = true;
        Some(rise)
    });
    rises.reduce(f32::max)
}

/// A round foot on the edge of a step stands as on level ground, if there is more ground below.
/// Without that, the edge is a ledge, and it slides off.
pub(super) fn perches(gait: &Gait, contacts: &[Contact]) -> Vec<Touch> {
    let has_ground_below = |edge: &Contact| {
        contacts.iter().any(|other| {
            (other.touch.is_step || other.touch.normal.y >= gait.level)
                && other.point.y < edge.point.y - gait.skin()
        })
    };
    let edges = (contacts.iter()).filter(|edge| edge.touch.is_step && edge.touch.normal.y > WALL);
    edges
        .filter(|edge| has_ground_below(edge))
        .map(|&Contact { touch, .. }| Touch {
            normal: Vec3::Y,
            gap: touch.gap.max(0.0) / touch.normal.y,
            is_step: false,
            ..touch
        })
        .collect()
}

/// The ground that steep faces make together, where they hold a character up between them.
pub(super) fn wedge(gait: &Gait, contacts: &[Contact]) -> Option<Touch> {
    let touching = contacts.iter().map(|contact| contact.touch);
    let touching: Vec<Touch> = touching.filter(|touch| touch.gap <= gait.skin()).collect();
    let drop = |touch: &Touch| touch.gap.max(0.0) / touch.normal.y;
    let support = (touching.iter().filter(|touch| touch.normal.y > WALL))
        .min_by(|a, b| drop(a).total_cmp(&drop(b)))?;
    if touching.iter().any(|touch| touch.normal.y >= gait.level) {
        return None;
    }
    let normals = touching.iter().filter_map(|touch| {
        let is_wall = touch.normal.y.abs() <= WALL;
        Dir::new(narrow(touch.normal.with_y(if is_wall {
            0.0
        } else {
            touch.normal.y
        })))
        .ok()
    });
    let slide = MoveAndSlide::project_velocity(narrow(Vec3::NEG_Y), &Vec::from_iter(normals));
    let normal = (Vec3::Y + widen(slide)).try_normalize()?;
    (normal.y >= gait.level).then_some(Touch {
        normal,
        gap: drop(support),
        is_step: false,
        ..*support
    })
}

/// What a character that walks into a step does.
pub(super) enum Climb {
    /// It is put this far up and on, and has this level velocity over its ground.
    Onto { shift: Vec3, level: Vec3 },
    /// There is no room on the step, so this is all the level velocity that it has.
    Blocked { level: Vec3 },
}

/// What becomes of a `velocity` over the ground, if it leads into a step that is at most `rise` high.
pub(super) fn climb(
    probe: &Probe,
    gait: &Gait,
    contacts: &[Contact],
    (velocity, ground): (Vec3, Vec3),
    rise: f32,
) -> Option<Climb> {
    let touches = || contacts.iter().map(|contact| contact.touch);
    let is_in_the_way = |touch: Touch| {
        let closing = velocity + ground - touch.velocity;
        touch.is_step
            && closing.with_y(0.0).dot(touch.normal) < 0.0
            && touch.gap + closing.dot(touch.normal) * probe.seconds < 0.0
    };
    if !touches().any(is_in_the_way) {
        return None;
    }
    let stop_at = |level, touch: Touch| touch.stop(gait, level, ground, probe.seconds);
    // It slides along a wall beside the stairs.
    let walls = touches().filter(|touch| !touch.is_step && touch.normal.y.abs() <= WALL);
    let level = walls.fold(velocity.with_y(0.0), stop_at);
    let lifted = |lift: f32| (level * probe.seconds).with_y(lift);
    let fits = |lift: f32| probe.is_free(lifted(lift));
    let clearances = [
        0.0,
        rise.max(0.0) + 0.1 * gait.skin(),
        gait.step_height + gait.skin(),
    ];
    Some(match clearances.into_iter().find(|lift| fits(*lift)) {
        Some(lift) => Climb::Onto {
            shift: lifted(least(lift, fits)),
            level,
        },
        None => Climb::Blocked {
            level: touches().filter(|touch| touch.is_step).fold(level, stop_at),
        },
    })
}
