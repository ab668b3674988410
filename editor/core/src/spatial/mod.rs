//! Where entities are, worked out from the document alone.

mod drawn;

pub use drawn::Bounds;
use dunlin_data::{
    EntityId, Value,
    resolve::{Node, View},
};
use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};

pub use crate::edit::character::{MissingFigure, mask_for_characters};

/// The key of Bevy's `Transform`.
pub const TRANSFORM: &str = "bevy.Transform";

/// The value of a `Transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Its position in its parent's space.
    pub translation: Vec3,
    /// Its rotation.
    pub rotation: Quat,
    /// Its scale, where a negative axis mirrors.
    pub scale: Vec3,
}

impl Pose {
    /// The pose of an entity that has no `Transform`.
    pub const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };

    /// An entity's own pose, if it stores, inherits or requires a `Transform`.
    pub fn of(node: &Node<'_>) -> Option<Self> {
        let value = node
            .component(node.view().library().schema().component(TRANSFORM)?)?
            .value();
        Some(Self {
            translation: value.field("translation")?.as_floats()?.into(),
            rotation: Quat::from_array(value.field("rotation")?.as_floats()?),
            scale: value.field("scale")?.as_floats()?.into(),
        })
    }

    /// The resolved value.
    pub fn to_value(self) -> Value {
        Value::structure([
            ("translation", Value::floats(self.translation.to_array())),
            ("rotation", Value::floats(self.rotation.to_array())),
            ("scale", Value::floats(self.scale.to_array())),
        ])
    }

    fn turn(self) -> DQuat {
        let turn = self.rotation.as_dquat().normalize();
        if turn.is_finite() {
            turn
        } else {
            DQuat::IDENTITY
        }
    }

    /// From the entity's space to its parent's.
    pub fn parent_from_local(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(
            self.scale.as_dvec3(),
            self.turn(),
            self.translation.as_dvec3(),
        )
    }

    /// The same place, given in another space; and whether that is exact, which it is not under shear.
    pub fn carried(self, new_from_old: DAffine3) -> (Self, bool) {
        let axes = new_from_old.matrix3 * DMat3::from_quat(self.turn());
        let columns = [axes.x_axis, axes.y_axis, axes.z_axis];
        let lengths = DVec3::from_array(columns.map(DVec3::length));
        // A mirror can be put on any axis. The one that turns the entity least is what a person expects.
        let mirrors = if axes.determinant() < 0.0 {
            &[DVec3::X, DVec3::Y, DVec3::Z][..]
        } else {
            &[DVec3::ZERO]
        };
        let candidates = mirrors.iter().filter_map(|mirror| {
            let signs = DVec3::ONE - 2.0 * *mirror;
            let x = (columns[0] * signs.x).try_normalize()?;
            let y = (columns[1] * signs.y)
                .reject_from_normalized(x)
                .try_normalize()?;
            Some((DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))), signs))
        });
        let nearness = |turn: &DQuat| (turn.dot(self.turn()).abs() * 1e6) as i64;
        let (turn, signs) = candidates
            .rev()
            .max_by_key(|(turn, _)| nearness(turn))
            .unwrap_or((self.turn(), DVec3::ONE));
        let turn = if turn.dot(self.turn()) < 0.0 {
            -turn
        } else {
            turn
        };
        let rebuilt = DMat3::from_quat(turn) * DMat3::from_diagonal(lengths * signs);
        let translation = new_from_old.transform_point3(self.translation.as_dvec3());
        let size = translation
            .abs()
            .max_element()
            .max(self.translation.abs().max_element().into());
        let pose = Self {
            translation: tidy(translation.to_array(), self.translation.to_array(), size).into(),
            rotation: Quat::from_array(tidy(turn.to_array(), self.rotation.to_array(), 1.0)),
            scale: tidy(
                (lengths * signs * self.scale.as_dvec3()).to_array(),
                self.scale.to_array(),
                0.0,
            )
            .into(),
        };
        (
            pose,
            rebuilt.abs_diff_eq(axes, 1e-4 * lengths.max_element()),
        )
    }
}

/// Drops rounding noise: a number that is all but what it was, or all but whole, becomes exactly that.
fn tidy<const N: usize>(new: [f64; N], old: [f32; N], size: f64) -> [f32; N] {
    std::array::from_fn(|at| {
        let near = |other: &f64| (new[at] - other).abs() <= 2e-7 * size.max(new[at].abs());
        [f64::from(old[at]), new[at].round() + 0.0]
            .into_iter()
            .find(near)
            .unwrap_or(new[at]) as f32
    })
}

/// From an entity's space to the scene's. `None` is the top level.
pub fn world_from_local(view: View<'_>, id: Option<&EntityId>) -> DAffine3 {
    let chain = id
        .into_iter()
        .flat_map(|id| [id.clone()].into_iter().chain(view.ancestors(id)));
    let poses = chain.filter_map(|id| Pose::of(&view.node(&id)?));
    poses.fold(DAffine3::IDENTITY, |below, pose| {
        pose.parent_from_local() * below
    })
}

/// From the space of an entity's parent to the scene's.
pub fn world_from_parent(view: View<'_>, id: &EntityId) -> DAffine3 {
    world_from_local(view, view.parent(id).as_ref())
}

/// The way back, unless the space is flat because some scale in it is zero.
pub fn inverse(space: DAffine3) -> Option<DAffine3> {
    let axes = space.matrix3;
    let volume = axes.x_axis.length() * axes.y_axis.length() * axes.z_axis.length();
    (axes.determinant().abs() > 1e-12 * volume)
        .then(|| space.inverse())
        .filter(DAffine3::is_finite)
}
