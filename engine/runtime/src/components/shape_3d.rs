//! Solid primitive meshes.

use bevy::prelude::*;

use super::{
    PbrMaterial, SourceMesh,
    material::Materials,
    shared::{Shared, underive},
    usable,
};
use crate::attributes::{Dimension, FactoryKey, ValueRange};

/// Draws a box, a sphere or another simple solid, in the entity's material.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Shape3d").category("3D"))]
#[require(Transform, Visibility, PbrMaterial)]
pub struct Shape3d {
    /// Its form.
    pub shape: Primitive3d,
}

/// The form of a solid, about the entity's position.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum Primitive3d {
    /// A box.
    Cuboid {
        /// Its length along each axis.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// From its centre to its surface.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
    },
    /// A flat rectangle that faces up.
    Plane {
        /// Its length along x and z.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        size: Vec2,
    },
    /// An upright tube with flat ends.
    Cylinder {
        /// Half its width.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// From end to end.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        height: f32,
    },
    /// An upright tube with round ends.
    Capsule {
        /// Half its width.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// The length of its straight part.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        length: f32,
    },
    /// A cone that points up.
    Cone {
        /// Half the width of its base.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// From its base to its tip.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        height: f32,
    },
    /// A ring that lies flat.
    Torus {
        /// From its centre to the middle of its tube.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// The width of its tube.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        thickness: f32,
    },
}

impl Default for Primitive3d {
    fn default() -> Self {
        Self::Cuboid { size: Vec3::ONE }
    }
}

impl Primitive3d {
    /// What choosing each of the other variants gives.
    pub(crate) const STARTS: [Self; 6] = [
        Self::Sphere { radius: 0.5 },
        Self::Plane {
            size: Vec2::splat(10.0),
        },
        Self::Cylinder {
            radius: 0.5,
            height: 1.0,
        },
        Self::Capsule {
            radius: 0.5,
            length: 1.0,
        },
        Self::Cone {
            radius: 0.5,
            height: 1.0,
        },
        Self::Torus {
            radius: 0.5,
            thickness: 0.25,
        },
    ];

    fn mesh(self) -> Mesh {
        let mut mesh: Mesh = match self {
            Self::Cuboid { size } => Cuboid::from_size(size.map(usable)).into(),
            Self::Sphere { radius } => Sphere::new(usable(radius)).mesh().uv(48, 24),
            Self::Plane { size } => Plane3d::new(Vec3::Y, size.map(usable) / 2.0).into(),
            Self::Cylinder { radius, height } => {
                Cylinder::new(usable(radius), usable(height)).into()
            }
            Self::Capsule { radius, length } => {
                Capsule3d::new(usable(radius), usable(length)).into()
            }
            Self::Cone { radius, height } => Cone::new(usable(radius), usable(height)).into(),
            Self::Torus { radius, thickness } => Torus {
                major_radius: usable(radius),
                minor_radius: usable(thickness) / 2.0,
            }
            .into(),
        };
        if let Err(error) = mesh.generate_tangents() {
            warn!("{self:?} cannot show a normal map: {error}");
        }
        mesh
    }
}

pub(super) fn derive(
    shapes: Query<(Entity, &Shape3d, &PbrMaterial), Or<(Changed<Shape3d>, Changed<PbrMaterial>)>>,
    mut removed: RemovedComponents<Shape3d>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut shared: Local<Shared<Mesh>>,
    mut materials: Materials,
    mut commands: Commands,
) {
    underive::<(SourceMesh, Mesh3d, MeshMaterial3d<StandardMaterial>)>(
        removed.read(),
        &mut commands,
    );
    for (entity, Shape3d { shape }, material) in &shapes {
        let Some(material) = materials.for_shape(material) else {
            continue;
        };
        let mesh = shared.get(&mut meshes, shape, || shape.mesh());
        commands.entity(entity).try_insert((
            SourceMesh::new(mesh.clone()),
            Mesh3d(mesh),
            MeshMaterial3d(material),
        ));
    }
}
