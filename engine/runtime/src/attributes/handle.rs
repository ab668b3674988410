//! The attribute that makes a field draggable.

use bevy::reflect::Reflect;
use dunlin_data::schema;

/// Gives a field a handle in the viewport, in the entity's own space.
///
/// ```
/// # use bevy::prelude::*;
/// # use dunlin_engine::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// #[reflect(Component, Default)]
/// struct Guard {
///     #[reflect(@FieldHandle::Radius)]
///     sight: f32,
///     #[reflect(@FieldHandle::Path)]
///     patrol: Vec<Vec2>,
/// }
/// ```
#[derive(Clone, Copy, Debug, Reflect)]
#[reflect(opaque, Clone)]
#[non_exhaustive]
pub enum FieldHandle {
    /// A `Vec2` or `Vec3` that is a position.
    Point,
    /// A position that the component's other handles are centred on.
    Center,
    /// A number that is the radius of a circle or sphere.
    Radius,
    /// A radius that the entity's scale does not change, as a light's.
    Range,
    /// A distance along the entity's own -z that its scale does not change.
    Reach,
    /// A `Vec2` or `Vec3` that is the size of a centred box, or a `Rect`.
    Box,
    /// A number that is a centred length along y.
    Height,
    /// A `Vec2` or `Vec3` whose direction counts. A drag keeps its length.
    Direction,
    /// A number of radians from the x axis: about z in 2D, and about y in 3D.
    Angle,
    /// A list of positions, joined in order.
    Path,
    /// A list of at least three positions, joined in a ring.
    Polygon,
}

impl From<FieldHandle> for schema::FieldHandle {
    fn from(handle: FieldHandle) -> Self {
        match handle {
            FieldHandle::Point => Self::Point,
            FieldHandle::Center => Self::Center,
            FieldHandle::Radius => Self::Radius,
            FieldHandle::Range => Self::Range,
            FieldHandle::Reach => Self::Reach,
            FieldHandle::Box => Self::Box,
            FieldHandle::Height => Self::Height,
            FieldHandle::Direction => Self::Direction,
            FieldHandle::Angle => Self::Angle,
            FieldHandle::Path => Self::Path,
            FieldHandle::Polygon => Self::Polygon,
        }
    }
}
