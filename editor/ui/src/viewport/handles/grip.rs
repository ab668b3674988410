//! Following the pointer through the world.

use egui::Pos2;
use glam::Vec3;

use super::{Constraint, Drag, Handle, Phase};
use crate::viewport::Lens;

/// A ring that faces the camera less than this is too thin to follow, and is rolled instead.
const EDGE_ON: f32 = 0.3;

/// A hold on a handle.
#[derive(Clone, Debug)]
pub(crate) struct Grip {
    pub(crate) drag: Drag,
    pressed_at: Pos2,
}

impl Grip {
    pub(crate) fn new(handle: Handle, lens: &Lens, pointer: Pos2) -> Self {
        let drag = Drag {
            grab: locate(&handle, lens, pointer).unwrap_or(handle.at),
            handle,
            phase: Phase::Begin,
            offset: Vec3::ZERO,
            travel: egui::Vec2::ZERO,
            angle: 0.0,
        };
        Self {
            drag,
            pressed_at: pointer,
        }
    }

    /// Takes the pointer's new place. One that means nothing, such as beyond the horizon, changes nothing.
    pub(crate) fn follow(&mut self, lens: &Lens, pointer: Pos2) {
        let drag = &mut self.drag;
        let center = drag.handle.at;
        drag.phase = Phase::Move;
        drag.travel = pointer - self.pressed_at;
        if let Constraint::Turn(axis) = drag.handle.constraint
            && lens.sight(center).dot(axis).abs() < EDGE_ON
        {
            let along =
                lens.rotation.inverse() * lens.sight(center).cross(axis).normalize_or_zero();
            drag.angle = drag.travel.dot(egui::vec2(along.x, -along.y)) / drag.handle.size;
            return;
        }
        let Some(point) = locate(&drag.handle, lens, pointer) else {
            return;
        };
        if let Constraint::Turn(axis) = drag.handle.constraint {
            let (from, to) = (drag.grab + drag.offset - center, point - center);
            drag.angle += from.cross(to).dot(axis).atan2(from.dot(to));
        }
        drag.offset = point - drag.grab;
    }
}

/// The place that the handle's constraint allows and the pointer is over.
fn locate(handle: &Handle, lens: &Lens, pointer: Pos2) -> Option<Vec3> {
    let at = handle.at;
    let ray = lens.ray(pointer);
    let point = match handle.constraint {
        Constraint::Free => ray.meet_plane(at, lens.forward())?,
        Constraint::Turn(axis) if lens.sight(at).dot(axis).abs() < EDGE_ON => {
            let nearest = -lens.sight(at).reject_from(axis).normalize_or_zero();
            at + nearest * handle.size * lens.point_size(at)
        }
        Constraint::Plane(normal) | Constraint::Turn(normal) => ray.meet_plane(at, normal)?,
        Constraint::Axis(axis) => {
            // Only the pointer's way along the axis as it is seen counts.
            let origin = lens.project(at)?;
            let seen =
                (lens.project(at + axis * 50.0 * lens.point_size(at))? - origin).normalized();
            let on_axis = origin + seen * seen.dot(pointer - origin);
            at + axis * lens.ray(on_axis).pass_line(at, axis)?
        }
    };
    point.is_finite().then_some(point)
}
