//! Tile maps.
//!
//! A [`TileLayer`] draws the tiles of a [`TileSet`]. A scene stores its cells in child entities, one
//! [`TileChunk`] for each square of 32 by 32, so that an edit costs the same on a layer of any size.
//! Those are read into the layer's [`TileGrid`], from which meshes and colliders are made.

mod atlas;
mod colliders;
mod edits;
mod grid;
mod look;
mod parallax;
mod set;

use std::collections::BTreeMap;

use bevy::{camera::visibility::VisibilitySystems, prelude::*, transform::TransformSystems};
pub use dunlin_tiles::{Cell, Flip};
pub use grid::TileGrid;
pub use parallax::Parallax;
pub use set::{Tile, TileCollision, TileFrame, TileSet, TileTerrain};

use crate::{
    AppMode, DunlinSystems, Managed, Module, Modules, ModulesAppExt,
    attributes::{Dimension, FactoryKey, ReadOnlyField},
    physics::CollisionSettings,
    schema::Note,
};

/// An unbounded grid of tiles, painted with the tile tool. A layer with a greater z is drawn in front.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.TileLayer").category("Tiles"))]
#[require(Transform, Visibility, CollisionSettings, TileGrid)]
pub struct TileLayer {
    /// The entity that has its tile set, if that is not this one.
    pub tile_set: Option<Entity>,
    /// The size of a cell; 0 is that of a tile. A tile stands in its cell's bottom left corner.
    #[reflect(@Dimension::Pixels)]
    pub cell_size: UVec2,
    /// What the tiles are multiplied by.
    pub tint: Color,
    /// Whether its solid tiles stop bodies.
    pub collides: bool,
}

impl Default for TileLayer {
    fn default() -> Self {
        Self {
            tile_set: None,
            cell_size: UVec2::ZERO,
            tint: Color::WHITE,
            collides: true,
        }
    }
}

/// A square of 32 by 32 cells of the layer above it. Painting makes and removes these.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.TileChunk").category("Tiles"))]
pub struct TileChunk {
    /// Its column and row among the layer's chunks.
    #[reflect(@ReadOnlyField)]
    pub at: IVec2,
    /// The rows that hold a tile, from 0 at the top: `.*3 12 13h 7*20`.
    pub rows: BTreeMap<u8, String>,
}

/// The module `Tiles`. Switched off, it leaves layers undrawn and without colliders.
#[derive(Resource)]
struct Tiles;

impl Module for Tiles {
    const NAME: &'static str = "Tiles";
    const WHILE_EDITING: bool = true;

    fn manages(managed: &mut Managed) {
        managed.component::<TileLayer>();
    }
}

pub(crate) fn plugin(app: &mut App) {
    let in_game = |mode: Res<AppMode>| *mode != AppMode::Editing;
    let derive = (
        grid::read_chunks,
        grid::follow_tile_sets,
        look::derive,
        (look::animate, colliders::derive).run_if(in_game),
        grid::settle,
    );
    crate::memory::keep_state::<TileLayer>(app);
    app.add_module(Tiles)
        .add_observer(grid::clear)
        .add_observer(parallax::restore)
        .add_systems(
            SpawnScene,
            derive
                .chain()
                .in_set(DunlinSystems::Derive)
                .before(crate::shapes::Reshape)
                .run_if(Modules::has_joined::<Tiles>),
        )
        .add_systems(
            PostUpdate,
            parallax::shift
                .run_if(in_game)
                .after(TransformSystems::Propagate)
                .before(VisibilitySystems::CheckVisibility),
        );
}

pub(crate) fn notes() -> Vec<Note> {
    vec![
        Note::managed::<TileLayer, Tiles>(),
        Note::ours::<TileSet>(),
        // Bevy does not register what a `BTreeMap` holds.
        Note::part::<Tile>(),
        Note::part::<crate::components::MetadataValue>(),
        Note::ours::<TileChunk>(),
        Note::ours::<Parallax>(),
    ]
}
