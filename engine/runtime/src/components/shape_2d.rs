//! Flat primitive meshes.

use bevy::{prelude::*, sprite_render::AlphaMode2d};

use super::{
    shared::{Shared, underive},
    usable,
};
use crate::attributes::{Dimension, FactoryKey, ValueRange};

/// Draws a filled rectangle, circle or other simple shape.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Shape2d").category("2D"))]
#[require(Transform, Visibility)]
pub struct Shape2d {
    /// Its outline.
    pub shape: Primitive2d,
    /// Its colour, which the texture is multiplied by.
    pub color: Color,
    /// An image that is stretched over it.
    pub texture: Option<Handle<Image>>,
}

/// The outline of a flat shape, about the entity's position.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum Primitive2d {
    /// Four square corners.
    Rectangle {
        /// Its width and height.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        size: Vec2,
    },
    /// A disc.
    Circle {
        /// From its centre to its edge.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
    },
    /// A stretched disc.
    Ellipse {
        /// Its width and height.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        size: Vec2,
    },
    /// An upright bar with round ends.
    Capsule {
        /// Half its width.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// The length of its straight part.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        length: f32,
    },
    /// A polygon of equal sides, with a corner at the top.
    Polygon {
        /// From its centre to a corner.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// How many sides it has.
        #[reflect(@ValueRange::new(3, MOST_SIDES))]
        sides: u32,
    },
    /// A disc with a hole.
    Ring {
        /// From its centre to its outer edge.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        radius: f32,
        /// From its outer edge to its inner one.
        #[reflect(@Dimension::Length, @ValueRange::at_least(0))]
        thickness: f32,
    },
}

const MOST_SIDES: u32 = 256;
const ROUND: u32 = 64;

impl Default for Primitive2d {
    fn default() -> Self {
        Self::Rectangle {
            size: Vec2::splat(100.0),
        }
    }
}

impl Primitive2d {
    /// What choosing each of the other variants gives.
    pub(crate) const STARTS: [Self; 5] = [
        Self::Circle { radius: 50.0 },
        Self::Ellipse {
            size: Vec2::new(100.0, 60.0),
        },
        Self::Capsule {
            radius: 25.0,
            length: 50.0,
        },
        Self::Polygon {
            radius: 50.0,
            sides: 6,
        },
        Self::Ring {
            radius: 50.0,
            thickness: 15.0,
        },
    ];

    fn mesh(self) -> Mesh {
        match self {
            Self::Rectangle { size } => Rectangle::from_size(size.map(usable)).into(),
            Self::Circle { radius } => Circle::new(usable(radius)).mesh().resolution(ROUND).into(),
            Self::Ellipse { size } => Ellipse::from_size(size.map(usable))
                .mesh()
                .resolution(ROUND)
                .into(),
            Self::Capsule { radius, length } => {
                Capsule2d::new(usable(radius), usable(length)).into()
            }
            Self::Polygon { radius, sides } => {
                RegularPolygon::new(usable(radius), sides.clamp(3, MOST_SIDES)).into()
            }
            Self::Ring { radius, thickness } => {
                let hole = (usable(radius) - usable(thickness)).max(0.0);
                Annulus::new(hole, usable(radius))
                    .mesh()
                    .resolution(ROUND)
                    .into()
            }
        }
    }
}

pub(super) fn derive(
    shapes: Query<(Entity, &Shape2d), Changed<Shape2d>>,
    mut removed: RemovedComponents<Shape2d>,
    (mut meshes, mut shared_meshes): (ResMut<Assets<Mesh>>, Local<Shared<Mesh>>),
    (mut materials, mut shared_materials): (
        If<ResMut<Assets<ColorMaterial>>>,
        Local<Shared<ColorMaterial>>,
    ),
    mut commands: Commands,
) {
    underive::<(Mesh2d, MeshMaterial2d<ColorMaterial>)>(removed.read(), &mut commands);
    for (
        entity,
        Shape2d {
            shape,
            color,
            texture,
        },
    ) in &shapes
    {
        let mesh = shared_meshes.get(&mut meshes, shape, || shape.mesh());
        let material = shared_materials.get(&mut materials, &(color, texture), || ColorMaterial {
            color: *color,
            texture: texture.clone(),
            // Blended things are sorted along with sprites; an opaque one would hide a sprite of equal z.
            alpha_mode: AlphaMode2d::Blend,
            ..default()
        });
        commands
            .entity(entity)
            .try_insert((Mesh2d(mesh), MeshMaterial2d(material)));
    }
}
