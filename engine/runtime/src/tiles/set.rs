//! What a tile set says about its tiles.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::SURFACE_BASE;
use dunlin_tiles::{Collision, Sheet};

use crate::{
    PropertyLink,
    attributes::{Dimension, FactoryKey, PropertyOf, ValueRange},
    components::MetadataValue,
};

/// Cuts an image into tiles, which count along its rows from 0. A property shares one among scenes.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.TileSet").category("Tiles"))]
pub struct TileSet {
    /// The picture that holds the tiles.
    pub image: Option<Handle<Image>>,
    /// The width and height of one tile.
    #[reflect(@Dimension::Pixels, @ValueRange::at_least(1))]
    pub tile_size: UVec2,
    /// From the image's top and left edges to the first tile.
    #[reflect(@Dimension::Pixels)]
    pub margin: u32,
    /// Between two tiles.
    #[reflect(@Dimension::Pixels)]
    pub spacing: u32,
    /// How many tiles of each row are numbered in turn; 0 is as many as fit. Painting sets it, so that the image can grow.
    pub columns: u32,
    /// How far each tile is drawn from its cell.
    #[reflect(@Dimension::Length)]
    pub offset: Vec2,
    /// The tiles that are more than a picture, by number.
    pub tiles: BTreeMap<u32, Tile>,
    /// The kinds of ground whose edges and corners are chosen as they are painted.
    pub terrains: Vec<TileTerrain>,
}

impl Default for TileSet {
    fn default() -> Self {
        Self {
            image: None,
            tile_size: UVec2::splat(32),
            margin: 0,
            spacing: 0,
            columns: 0,
            offset: Vec2::ZERO,
            tiles: BTreeMap::new(),
            terrains: Vec::new(),
        }
    }
}

impl TileSet {
    pub(super) fn sheet(&self, image: UVec2) -> Sheet {
        Sheet::new(
            image,
            self.tile_size,
            self.margin,
            self.spacing,
            self.columns,
        )
    }
}

/// What sets one tile apart.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
pub struct Tile {
    /// What it does to bodies.
    pub collision: TileCollision,
    /// Its friction and bounce, in place of the layer's.
    #[reflect(@PropertyOf(SURFACE_BASE))]
    pub surface: PropertyLink,
    /// The tiles that are drawn in its place, over and over.
    pub frames: Vec<TileFrame>,
    /// Named values for gameplay to read.
    pub values: BTreeMap<String, MetadataValue>,
}

impl Tile {
    /// The tile that its animation shows at a time, if it has one.
    pub(super) fn frame_at(&self, seconds: f64) -> Option<u32> {
        let length = |frame: &TileFrame| f64::from(frame.seconds.max(0.0));
        let mut left = seconds % self.frames.iter().map(length).sum::<f64>();
        let showing = self.frames.iter().find(|frame| {
            left -= length(frame);
            left < 0.0
        });
        showing.or(self.frames.first()).map(|frame| frame.tile)
    }
}

/// What a [`Tile`] does to bodies.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum TileCollision {
    /// Nothing.
    #[default]
    Empty,
    /// Its whole cell stops them.
    Solid,
    /// The top of its cell stops those that come from above.
    OneWay,
    /// These outlines stop them. (0, 0) is the cell's top left corner and (1, 1) its bottom right.
    Polygons(Vec<Vec<Vec2>>),
}

impl TileCollision {
    pub(super) fn borrowed(&self) -> Collision<'_> {
        match self {
            Self::Empty => Collision::Empty,
            Self::Solid => Collision::Solid,
            Self::OneWay => Collision::OneWay,
            Self::Polygons(outlines) => Collision::Polygons(outlines),
        }
    }
}

/// One picture of an animated [`Tile`].
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
pub struct TileFrame {
    /// The number of the tile that is drawn.
    pub tile: u32,
    /// For how long.
    #[reflect(@Dimension::Time, @ValueRange::at_least(0))]
    pub seconds: f32,
}

impl Default for TileFrame {
    fn default() -> Self {
        Self {
            tile: 0,
            seconds: 0.2,
        }
    }
}

/// A kind of ground in a [`TileSet`].
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
pub struct TileTerrain {
    /// What the palette and the commands call it.
    pub name: String,
    /// Its tiles by number, each with the ways in which the ground goes on from it, such as `e se s`.
    pub tiles: BTreeMap<u32, String>,
}
