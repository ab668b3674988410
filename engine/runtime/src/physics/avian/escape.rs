//! Getting a character out of the ground, where the solver would hold it between opposite faces.

use bevy::prelude::*;

use super::{
    super::{AXES, UNIT, api::prelude::*, narrow, shell},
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

/// The shortest move that frees a character that is in the ground.
pub(super) fn way_out(probe: &Probe, contacts: &[Contact]) -> Option<Vec3> {
    let depth = deep(probe);
    let is_in = |contact: &Contact, depth: f32| {
        contact.touch.fixed && !contact.touch.one_way && contact.touch.gap < -depth
    };
    if !contacts.iter().any(|contact| is_in(contact, depth)) && !is_in_mesh(probe, Vec3::ZERO) {
        return None;
    }
    let is_free = |offset: Vec3| {
        let contacts = probe.contacts(offset, 0.0);
        !contacts.iter().any(|contact| is_in(contact, depth / 100.0)) && !is_in_mesh(probe, offset)
    };
    let (least_corner, most_corner) = probe.bounds();
    let farthest = FARTHEST * (most_corner.y - least_corner.y);
    let distances = std::iter::successors(Some(depth), |distance| Some(distance * 1.25));
    let ways = || WAYS.into_iter().filter(|way| *way * AXES == *way);
    let (way, distance) = (distances
        .take(64)
        .take_while(|distance| *distance < farthest))
    .flat_map(|distance| ways().map(move |way| (way, distance)))
    .find(|(way, distance)| is_free(*way * *distance))?;
    Some(way * least(distance, |distance| is_free(way * distance)))
}
