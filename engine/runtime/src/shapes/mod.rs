//! Polygons for blocking out 2D levels.
//!
//! A [`WorldShape`] is only an outline. Other components on the same entity give it a meaning, and
//! hear through [`ShapeChanged`] when its [`ShapeGeometry`] changes.

mod geometry;
mod look;
mod texture;

use bevy::prelude::*;
use dunlin_data::SURFACE_BASE;
pub use dunlin_geometry::Polygon;
pub use geometry::{ShapeChanged, ShapeGeometry};

use crate::{
    DunlinSystems, Managed, Module, Modules, ModulesAppExt, PropertyLink,
    attributes::{Dimension, FactoryKey, OutputField, PropertyOf, ValueRange},
    physics::CollisionSettings,
};

/// An outline with holes, which can be drawn and collided with.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.WorldShape").category("Shapes"))]
#[require(Transform, Visibility)]
pub struct WorldShape {
    /// Its vertices, in either direction.
    #[reflect(@Dimension::Length)]
    pub outline: Vec<Vec2>,
    /// The vertices of each area that is cut out of it.
    #[reflect(@Dimension::Length)]
    pub holes: Vec<Vec<Vec2>>,
    /// Whether it has a collider. A solid or a trigger always has one.
    pub has_collider: bool,
    /// Whether it is filled with a checkerboard, whose squares are 32 units wide at any scale.
    pub debug_mesh: bool,
    /// What the checkerboard or the texture is multiplied by. White leaves the checkerboard slate blue.
    pub tint: Color,
    /// An image that is tiled over it, in place of the checkerboard.
    pub texture: Option<Handle<Image>>,
    /// How many units one pixel of the texture covers.
    #[reflect(@Dimension::Scale, @ValueRange::at_least(0.001))]
    pub texture_scale: f32,
}

impl Default for WorldShape {
    fn default() -> Self {
        Self {
            outline: Polygon::rectangle(Vec2::splat(-64.0), Vec2::splat(64.0)).outline,
            holes: Vec::new(),
            has_collider: false,
            debug_mesh: true,
            tint: Color::srgb(1.0, 1.0, 1.0),
            texture: None,
            texture_scale: 1.0,
        }
    }
}

/// Makes the entity's shape blocking terrain.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.WorldShapeSolid").category("Shapes"))]
#[require(WorldShape, CollisionSettings)]
pub struct WorldShapeSolid {
    /// The edges that are not plain. A clone that lists none has those of its source.
    pub edges: Vec<SolidEdge>,
}

/// What sets one edge of a [`WorldShapeSolid`] apart.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
pub struct SolidEdge {
    /// The hole that it belongs to, counting from 0, if it is not part of the outline.
    pub hole: Option<u32>,
    /// The vertex at which it starts, counting from 0.
    pub index: u32,
    /// Whether it stops only what comes from outside. The part of the shape behind it stops nothing.
    pub one_way: bool,
    /// Its friction and bounce, in place of the shape's.
    #[reflect(@PropertyOf(SURFACE_BASE))]
    pub surface: PropertyLink,
}

/// The edges of a solid beyond which the ground goes on in another, so that nothing should catch on them.
#[derive(Component)]
#[cfg_attr(
    not(feature = "physics_2d"),
    allow(dead_code, reason = "only physics reads it")
)]
pub(crate) struct Seams(pub Vec<SolidEdge>);

/// Lets bodies pass through the entity's shape, and reports their entering and leaving.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.WorldShapeTrigger").category("Shapes"))]
#[require(WorldShape, CollisionSettings)]
pub struct WorldShapeTrigger {
    /// Whether any body is inside.
    #[reflect(@OutputField)]
    pub occupied: bool,
    /// How many times a body has entered.
    #[reflect(@OutputField)]
    pub entries: u32,
}

/// Gives the entity's shape the vertices of another, in its own place.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.WorldShapeClone").category("Shapes"))]
#[require(WorldShape)]
pub struct WorldShapeClone {
    /// The shape to follow, which may itself be a clone.
    pub source: Option<Entity>,
}

/// Where [`ShapeGeometry`] is brought up to date, within [`DunlinSystems::Derive`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reshape;

/// The module `Shapes`. Switched off, it leaves shapes undrawn and without colliders.
#[derive(Resource)]
pub(crate) struct Shapes;

impl Module for Shapes {
    const NAME: &'static str = "Shapes";
    const WHILE_EDITING: bool = true;

    fn manages(managed: &mut Managed) {
        managed.component::<WorldShape>();
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_module(Shapes)
        .add_message::<ShapeChanged>()
        .add_observer(geometry::hand_on_edges)
        .init_resource::<texture::Tiles>()
        .add_systems(
            SpawnScene,
            (
                geometry::derive.in_set(Reshape),
                (look::mesh, look::material).chain(),
            )
                .chain()
                .in_set(DunlinSystems::Derive)
                .run_if(Modules::has_joined::<Shapes>),
        );
}
