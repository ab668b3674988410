//! A change in world space, and what it does to the transforms of entities.

use dunlin_core::{
    Result, Session,
    commands::{ComponentAdd, FieldSet},
    spatial::{self, Pose, TRANSFORM},
};
use dunlin_data::{AssetPath, Diagnostic, EntityId, FieldPath, resolve::View};
use glam::{DAffine3, DMat3, DQuat, DVec3, Mat3, Vec3};
use serde_json::json;

use crate::viewport::Stage;

/// What a drag does, measured from where it began.
#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    Move(Vec3),
    Turn {
        pivot: Vec3,
        axis: Vec3,
        degrees: f32,
    },
    Stretch {
        pivot: Vec3,
        axes: Mat3,
        factors: Vec3,
    },
}

impl Motion {
    /// How far it takes a point of the world.
    pub(super) fn offset_at(self, point: Vec3) -> Vec3 {
        let (pivot, change) = match self {
            Self::Move(offset) => return offset,
            Self::Turn {
                pivot,
                axis,
                degrees,
            } => (
                pivot,
                DMat3::from_axis_angle(
                    axis.as_dvec3().normalize(),
                    f64::from(degrees).to_radians(),
                ),
            ),
            Self::Stretch {
                pivot,
                axes,
                factors,
            } => {
                let axes = axes.as_dmat3();
                (
                    pivot,
                    axes * DMat3::from_diagonal(factors.as_dvec3()) * axes.inverse(),
                )
            }
        };
        let arm = (point - pivot).as_dvec3();
        (change * arm - arm).as_vec3()
    }
}

/// An entity as it was before a drag.
pub(super) struct Target {
    pub(super) id: EntityId,
    pub(super) pose: Pose,
    has_transform: bool,
    world_from_parent: DAffine3,
    parent_from_world: DAffine3,
}

impl Target {
    pub(super) fn find(view: View<'_>, id: &EntityId) -> Result<Self> {
        let node = view.require(id)?;
        let pose = Pose::of(&node);
        let world_from_parent = spatial::world_from_parent(view, id);
        let parent_from_world = spatial::inverse(world_from_parent).ok_or_else(|| {
            let message = format!(
                "\"{}\" cannot be moved, because something above it has a scale of zero",
                node.name()
            );
            Diagnostic::error("zero_scale", message)
        })?;
        Ok(Self {
            id: id.clone(),
            pose: pose.unwrap_or(Pose::IDENTITY),
            has_transform: pose.is_some(),
            world_from_parent,
            parent_from_world,
        })
    }

    /// The selected entities that can move. One under another goes along with that one.
    pub(super) fn selected(stage: &mut Stage<'_>) -> Vec<Self> {
        let Some(view) = stage.view() else {
            return Vec::new();
        };
        let roots = stage.cx.documents.selection().roots(view);
        let free = roots.iter().filter(|id| stage.can_move(id));
        let found = free.map(|id| Self::find(view, id)).collect();
        stage.cx.report(found).unwrap_or_default()
    }

    pub(super) fn position(&self) -> DVec3 {
        self.world_from_parent
            .transform_point3(self.pose.translation.as_dvec3())
    }

    fn rotation(&self) -> DQuat {
        let rotation = self.pose.rotation.as_dquat().normalize();
        if rotation.is_finite() {
            rotation
        } else {
            DQuat::IDENTITY
        }
    }

    /// The directions in the world of its own axes, which are not square under a sheared parent.
    pub(super) fn axes(&self) -> [DVec3; 3] {
        let axes = self.world_from_parent.matrix3 * DMat3::from_quat(self.rotation());
        [axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::normalize)
    }

    /// Its pose after `motion`.
    pub(super) fn after(&self, motion: Motion) -> Pose {
        let about = |pivot: Vec3, change: DMat3| {
            // The pivot is in single precision, so that of a lone entity is only nearly its position.
            let arm = (self.position().as_vec3() - pivot).as_dvec3();
            change * arm - arm
        };
        let mut pose = self.pose;
        let offset = match motion {
            Motion::Move(offset) => offset.as_dvec3(),
            Motion::Turn { degrees: 0.0, .. } => DVec3::ZERO,
            Motion::Turn {
                pivot,
                axis,
                degrees,
            } => {
                let axis = axis.as_dvec3().normalize();
                let turn = DQuat::from_axis_angle(axis, f64::from(degrees).to_radians());
                let rotation = (self.turn_in_parent(axis, turn) * self.rotation()).normalize();
                pose.rotation =
                    glam::Quat::from_array(rotation.to_array().map(|part| tidy(part, 1.0)));
                about(pivot, DMat3::from_quat(turn))
            }
            Motion::Stretch {
                pivot,
                axes,
                factors,
            } => {
                let axes = axes.as_dmat3();
                let stretch = axes * DMat3::from_diagonal(factors.as_dvec3()) * axes.inverse();
                // A transform holds no shear, so each of its axes grows as much as the stretch grows it.
                let growth = self.axes().map(|axis| {
                    (stretch * axis)
                        .length()
                        .copysign((stretch * axis).dot(axis))
                });
                for (at, growth) in growth.into_iter().enumerate() {
                    if (growth - 1.0).abs() > 1e-5 {
                        let scale = f64::from(pose.scale[at]) * growth;
                        pose.scale[at] = tidy(scale, scale.abs());
                    }
                }
                about(pivot, stretch)
            }
        };
        let offset = self.parent_from_world.transform_vector3(offset);
        for at in 0..3 {
            if offset[at].abs() > offset.length() * 1e-5 {
                let old = f64::from(pose.translation[at]);
                pose.translation[at] = tidy(old + offset[at], old.abs().max(offset.length()));
            }
        }
        pose
    }

    /// The turn in the parent's space that shows as `turn` in the world. Under a mirror it goes the other
    /// way, and under an uneven scale it is the one that makes the entity's own axis follow the pointer.
    fn turn_in_parent(&self, axis: DVec3, turn: DQuat) -> DQuat {
        let normal = (self.world_from_parent.matrix3.transpose() * axis).normalize();
        let across = self.axes().map(|own| own.reject_from_normalized(axis));
        let hand = across.into_iter().find(|own| own.length() > 0.5);
        let hand = hand.unwrap_or_else(|| axis.any_orthonormal_vector());
        let [from, to] =
            [hand, turn * hand].map(|hand| self.parent_from_world.transform_vector3(hand));
        DQuat::from_axis_angle(normal, from.cross(to).dot(normal).atan2(from.dot(to)))
    }

    /// The pose that puts it at `position` in the world, facing as `rotation` does.
    pub(super) fn placed(&self, position: Vec3, rotation: glam::Quat) -> Pose {
        let wanted = Pose {
            translation: position,
            rotation,
            scale: Vec3::ONE,
        };
        Pose {
            scale: self.pose.scale,
            ..wanted.carried(self.parent_from_world).0
        }
    }

    /// Sets the fields of `pose` that differ, so that the rest go on being inherited.
    pub(super) fn set(&self, session: &mut Session, document: &AssetPath, pose: Pose) -> Result {
        let path = |name: &str| FieldPath::default().field(name);
        let mut fields = Vec::new();
        let vectors = [
            ("translation", self.pose.translation, pose.translation),
            ("scale", self.pose.scale, pose.scale),
        ];
        for (name, old, new) in vectors {
            let axes = ["x", "y", "z"].into_iter().enumerate();
            let changed = axes.filter(|(at, _)| old[*at] != new[*at] && new[*at].is_finite());
            fields.extend(changed.map(|(at, axis)| (path(name).field(axis), json!(new[at]))));
        }
        if pose.rotation != self.pose.rotation && pose.rotation.is_finite() {
            fields.push((path("rotation"), json!(pose.rotation.to_array())));
        }
        if !self.has_transform && !fields.is_empty() {
            session.run(ComponentAdd {
                document: document.clone(),
                entities: vec![self.id.clone()],
                component: TRANSFORM.into(),
                value: None,
            })?;
        }
        for (field, value) in fields {
            session.run(FieldSet {
                document: document.clone(),
                entities: vec![self.id.clone()],
                component: TRANSFORM.into(),
                field,
                value,
            })?;
        }
        Ok(())
    }
}

/// Drops the noise of arithmetic on numbers as large as `size`, so that 0.1 + 0.2 is saved as 0.3.
pub(super) fn tidy(value: f64, size: f64) -> f32 {
    let unit = 10_f64.powf(size.log10().ceil() - 5.0);
    let short = (value / unit).round() * unit;
    (if (short - value).abs() <= size * 2e-7 {
        short
    } else {
        value
    }) as f32
        + 0.0
}

/// Applies `motion` within the open undo step, in place of whatever that has done so far.
pub(super) fn apply(stage: &mut Stage<'_>, targets: &[Target], motion: Motion) -> Result {
    let (session, document) = (&mut stage.cx.session, &stage.document);
    session.rewind_gesture();
    session.transaction("Transform", |session| {
        (targets.iter()).try_for_each(|target| target.set(session, document, target.after(motion)))
    })
}
