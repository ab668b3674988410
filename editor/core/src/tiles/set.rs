//! A tile set, as the editor reads it.

use std::collections::BTreeMap;

use dunlin_data::{AssetPath, Diagnostic, EntityId, resolve::View, wording::did_you_mean};
use dunlin_tiles::{Sheet, Terrain};
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::SET;
use crate::{Result, edit::missing_component};

/// The resolved fields of a `TileSet`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct TileSet {
    /// The picture that holds the tiles.
    #[serde(deserialize_with = "plain_path")]
    pub image: Option<AssetPath>,
    /// The size of one tile.
    pub tile_size: UVec2,
    margin: u32,
    spacing: u32,
    /// How many tiles of each row are numbered in turn. It is 0 until a number depends on that.
    pub columns: u32,
    /// How far each tile is drawn from its cell.
    #[serde(deserialize_with = "finite")]
    pub offset: Vec2,
    /// The tiles that are more than a picture, each as `field.set` takes it.
    pub tiles: BTreeMap<u32, Json>,
    /// Its kinds of ground.
    pub terrains: Vec<TileTerrain>,
}

/// One kind of ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TileTerrain {
    /// What it is called.
    pub name: String,
    /// Its tiles, each with the text of its [`super::Neighbours`].
    pub tiles: BTreeMap<u32, String>,
}

fn plain_path<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<AssetPath>, D::Error> {
    let asset = Json::deserialize(from)?;
    Ok(asset
        .get("path")
        .unwrap_or(&asset)
        .as_str()
        .and_then(|path| path.parse().ok()))
}

fn finite<'de, D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Vec2, D::Error> {
    Ok(serde_json::from_value(Json::deserialize(from)?).unwrap_or_default())
}

impl TileSet {
    /// The tile set that an entity has.
    pub fn of(view: View<'_>, id: &EntityId) -> Result<Self> {
        let schema = view.library().schema();
        let component = schema.require(SET)?;
        let slot = view
            .require(id)?
            .component(component)
            .ok_or_else(|| missing_component(id, "TileSet"))?;
        serde_json::from_value(schema.to_json(component.ty(), &slot.value())).map_err(|error| {
            Diagnostic::error(
                "bad_tiles",
                format!("the TileSet of \"{id}\" cannot be read: {error}"),
            )
        })
    }

    /// How it cuts an image of this size.
    pub fn sheet(&self, image: UVec2) -> Sheet {
        Sheet::new(
            image,
            self.tile_size,
            self.margin,
            self.spacing,
            self.columns,
        )
    }

    /// Every terrain, ready to paint with.
    pub(crate) fn read_terrains(&self) -> Result<Vec<Terrain>> {
        let read = |terrain: &TileTerrain| {
            let tiles = terrain.tiles.iter().map(|(tile, text)| {
                let refuse = |cause| {
                    Diagnostic::error(
                        "bad_terrain",
                        format!("in tile {tile} of the terrain {:?}, {cause}", terrain.name),
                    )
                };
                Ok((*tile, text.parse().map_err(refuse)?))
            });
            tiles.collect::<Result<_>>().map(Terrain)
        };
        self.terrains.iter().map(read).collect()
    }

    /// The index of the terrain with this name, which has some tiles.
    pub(crate) fn terrain(&self, name: &str) -> Result<usize> {
        match self
            .terrains
            .iter()
            .position(|terrain| terrain.name == name)
        {
            Some(at) if self.terrains[at].tiles.is_empty() => Err(Diagnostic::error(
                "bad_terrain",
                format!("the terrain {name:?} has no tiles yet"),
            )),
            Some(at) => Ok(at),
            None => {
                let hint = did_you_mean(
                    name,
                    self.terrains.iter().map(|terrain| terrain.name.as_str()),
                );
                Err(Diagnostic::error(
                    "unknown_terrain",
                    format!("the tile set has no terrain {name:?}{hint}"),
                ))
            }
        }
    }
}
