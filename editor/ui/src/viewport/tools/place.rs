//! Placing the selection in one stroke.

use dunlin_core::{Result, spatial::Pose};
use dunlin_data::EntityId;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{
    motion::{Motion, Target},
    shape::Picked,
};
use crate::viewport::{Bounds, Ray, Stage, stage::is_within};

/// Gives each selected entity the pose that `place` finds for it, as one undo step.
fn each(
    stage: &mut Stage<'_>,
    title: &str,
    mut place: impl FnMut(&mut Stage<'_>, &Target) -> Pose,
) {
    let targets = Target::selected(stage);
    let poses: Vec<Pose> = targets.iter().map(|target| place(stage, target)).collect();
    let document = &stage.document;
    let placed = stage.cx.session.transaction(title, |session| {
        (targets.iter().zip(poses))
            .try_for_each(|(target, pose)| target.set(session, document, pose))
    });
    stage.cx.report(placed);
}

/// Moves one entity to a point of the world.
pub(crate) fn put(stage: &mut Stage<'_>, entity: &EntityId, position: Vec3) -> Result {
    let target = Target::find(stage.cx.session.view(&stage.document)?, entity)?;
    let pose = target.placed(position, Quat::IDENTITY);
    let pose = Pose {
        translation: pose.translation,
        ..target.pose
    };
    target.set(&mut stage.cx.session, &stage.document, pose)
}

/// Moves the selection along the world's axis that is seen most nearly as `direction`.
pub(crate) fn nudge(stage: &mut Stage<'_>, direction: egui::Vec2) {
    let (lens, ground) = (stage.lens, stage.lens.ground());
    let seen = (lens.rotation * Vec3::new(direction.x, -direction.y, 0.0)).reject_from(ground);
    let axis = seen.abs().max_position();
    let step = match (stage.cx.preferences.snapping.enabled, lens.is_flat()) {
        (true, _) => stage.grid_step(),
        (false, true) => 1.0,
        (false, false) => 0.1,
    };
    let offset = Vec3::AXES[axis] * seen[axis].signum() * step * direction.length();
    if let Some(vertices) = Picked::now(stage.cx) {
        let moved = vertices.apply(&mut stage.cx.session, Motion::Move(offset));
        stage.cx.report(moved);
        return;
    }
    each(stage, "Nudge", |_, target| {
        target.after(Motion::Move(offset))
    });
}

/// Puts the selection where the editor's camera is, facing the same way.
pub(crate) fn align_to_view(stage: &mut Stage<'_>) {
    let lens = stage.lens;
    each(stage, "Align to view", |_, target| {
        let depth = if lens.is_flat() {
            target.position().z as f32
        } else {
            lens.eye.z
        };
        target.placed(lens.eye.with_z(depth), lens.rotation)
    });
}

/// Moves the selection in z, as one, until it is in front of everything else that it overlaps, or behind that.
pub(crate) fn restack(stage: &mut Stage<'_>, to_front: bool) {
    let (title, sign) = if to_front {
        ("Bring to front", 1.0)
    } else {
        ("Send to back", -1.0)
    };
    let selected = stage.cx.documents.selection().to_vec();
    let mut distance = 0.0_f32;
    for id in &selected {
        let own = stage.world_bounds(id);
        let overlaps = |other: &Bounds| {
            own.min.xy().cmplt(other.max.xy()).all() && other.min.xy().cmplt(own.max.xy()).all()
        };
        let pieces = stage.backend.pieces(true, &overlaps);
        let (Some(view), selection) = (stage.view(), stage.cx.documents.selection()) else {
            return;
        };
        let stays = |id: &EntityId| {
            !selection.contains(id) && !view.ancestors(id).any(|above| selection.contains(&above))
        };
        let edge = if to_front { own.min.z } else { own.max.z };
        for piece in pieces.iter().filter(|piece| stays(&piece.entity)) {
            let lead = (piece.world_from_local.translation.z - edge) * sign;
            if lead >= 0.0 {
                distance = distance.max(lead + 1.0);
            }
        }
    }
    each(stage, title, |_, target| {
        target.after(Motion::Move(Vec3::Z * sign * distance))
    });
}

/// Lowers each selected entity until it rests on what is below it, or else on the ground of a 3D scene.
pub(crate) fn drop_to_surface(stage: &mut Stage<'_>) {
    each(stage, "Drop to surface", |stage, target| {
        let bounds = stage.world_bounds(&target.id);
        let fall = floor_below(stage, target, bounds).map_or(0.0, |floor| floor - bounds.min.y);
        target.after(Motion::Move(Vec3::Y * fall))
    });
}

/// The height of the highest surface below the middle of `bounds`, so what has sunk in is lifted out.
fn floor_below(stage: &mut Stage<'_>, target: &Target, bounds: Bounds) -> Option<f32> {
    let view = stage.cx.session.library().view(&stage.document)?;
    let other = |entity: &_| !is_within(view, entity, std::slice::from_ref(&target.id));
    let (middle, half) = (bounds.center(), bounds.size() * 0.49);
    if stage.lens.is_flat() {
        let below = |near: &Bounds| {
            near.min.y <= middle.y
                && near.min.x <= middle.x + half.x
                && near.max.x >= middle.x - half.x
        };
        let pieces = stage
            .backend
            .pieces(true, &below)
            .into_iter()
            .filter(|piece| other(&piece.entity));
        let tops = pieces.map(|piece| piece.bounds.transformed(&piece.world_from_local).max.y);
        return tops.filter(|top| *top <= middle.y).reduce(f32::max);
    }
    let feet = [
        Vec2::ZERO,
        Vec2::ONE,
        -Vec2::ONE,
        Vec2::new(1.0, -1.0),
        Vec2::new(-1.0, 1.0),
    ];
    let heights = feet.into_iter().filter_map(|foot| {
        let foot = foot * half.xz();
        let ray = Ray {
            origin: middle + Vec3::new(foot.x, 0.0, foot.y),
            direction: Vec3::NEG_Y,
        };
        Some(stage.backend.cast(&ray, false, 1, &other).pop()?.point.y)
    });
    heights.reduce(f32::max).or(Some(0.0))
}
