//! Getting a character out of the ground, where the solver would hold it between opposite faces.

use bevy::prelude::*;

use super::{
    super::{AXES, UNIT, api::prelude::*, narrow, shell, widen},
    probe::{Contact, Probe, least},
};

/// The ways out, each shortened by how little it is liked. Down would lead through the floor.
const WAYS: [Vec3; 10] = [
    Vec3::Y,
    Vec3::new(0.6, 0.0, 0.0),
    Vec3::new(-0.6, 0.0, 0.0),
    Vec3::new(0.0, 0.0, 0.6),
    Vec3::new(0.0, 0.0, -0.6),
    Vec3::new(0.45, 0.45, 0.0),
    Vec3::new(-0.45, 0.45, 0.0),
    Vec3::new(0.0, 0.45, 0.45),
    Vec3::new(0.0, 0.45, -0.45),
    Vec3::new(0.0, -0.1, 0.0),
];
/// How far a way out is looked for, in the character's heights.
const FARTHEST: f32 = 200.0;
/// The same for one that something presses against something else.
const FARTHEST_PRESSED: f32 = 2.1;

/// The depth from which a character is in the ground, and not just pressed against it.
fn deep(probe: &Probe) -> f32 {
    let (least, most) = probe.bounds();
    (narrow(most - least).min_element() / 4.0).min(0.1 * UNIT)
}

/// Whether it would be in a hollow mesh if it were moved by `offset`, where it may touch no face at all.
fn is_in_mesh(probe: &Probe, offset: Vec3) -> bool {
    let (least, most) = probe.bounds();
    let (least, most) = (least + offset, most + offset);
    let centre = least.midpoint(most);
    let feet = centre.with_y(least.y + deep(probe));
    let solids = &probe.space.solids;
    let bounds = ColliderAabb::from_min_max(narrow(feet), narrow(centre));
    let near = solids.spatial_query.aabb_intersections_with_aabb(bounds);
    near.into_iter().any(|entity| {
        solids
            .colliders
            .get(entity)
            .is_ok_and(|(mesh, at, turn, _)| {
                probe.meets(entity) && shell::holds(mesh, at, turn, centre, Some(feet))
            })
    })
}

fn is_in(contact: &Contact, depth: f32) -> bool {
    contact.touch.fixed && !contact.touch.one_way && contact.touch.gap < -depth
}

/// Whether something that moves may be pressing a character against something else.
///
/// `before` is where it was in the last step, if that was so then. It stays so for as long as it is held there.
pub(super) fn is_pressed(probe: &Probe, contacts: &[Contact], before: Option<Vec3>) -> bool {
    let (depth, (least, most)) = (deep(probe), probe.bounds());
    let here = widen(probe.own.position.0);
    let was_here = before.is_some_and(|before| before.distance(here) < most.y - least.y);
    let moves = |contact: &Contact| contact.touch.fixed && contact.touch.velocity != Vec3::ZERO;
    if contacts.iter().any(|contact| is_in(contact, depth)) {
        return was_here;
    }
    contacts.iter().any(moves) || (was_here && contacts.iter().any(|it| is_in(it, depth / 4.0)))
}

/// The shortest move that frees a character that is in the ground. One that is `pressed` goes through no wall.
pub(super) fn way_out(probe: &Probe, contacts: &[Contact], pressed: bool) -> Option<Vec3> {
    let depth = deep(probe);
    if !contacts.iter().any(|contact| is_in(contact, depth)) && !is_in_mesh(probe, Vec3::ZERO) {
        return None;
    }
    let is_free = |offset: Vec3| {
        let contacts = probe.contacts(offset, 0.0);
        !contacts.iter().any(|contact| is_in(contact, depth / 100.0)) && !is_in_mesh(probe, offset)
    };
    let (least_corner, most_corner) = probe.bounds();
    let size = most_corner - least_corner;
    let farthest = size.y * if pressed { FARTHEST_PRESSED } else { FARTHEST };
    // It may slip past what presses it, but through nothing that stands still.
    let slips = |offset: Vec3| {
        let way = offset.normalize_or_zero();
        let blocks = |it: &Contact| {
            is_in(it, 0.0) && it.touch.velocity == Vec3::ZERO && it.touch.normal.dot(way) < -0.1
        };
        let parts = (0..16_u8).map(|part| offset * f32::from(part) / 16.0);
        !parts
            .flat_map(|part| probe.contacts(part, 0.0))
            .any(|it| blocks(&it))
    };
    let distances = std::iter::successors(Some(depth), |distance| Some(distance * 1.25));
    let ways = || WAYS.into_iter().filter(|way| *way * AXES == *way);
    let (way, distance) = (distances
        .take(64)
        .take_while(|distance| *distance < farthest))
    .flat_map(|distance| ways().map(move |way| (way, distance)))
    .find(|(way, distance)| is_free(*way * *distance) && (!pressed || slips(*way * *distance)))?;
    Some(way * least(distance, |distance| is_free(way * distance)))
}
