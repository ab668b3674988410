//! Tile sets, with their collision, animation and terrain.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_sdk::prelude::*;
use tiled::{
    Layer, Map, RenderOrder, Tile, TileData, TileRenderSize, Tileset, WangSet, WangSetType,
};

use crate::{
    import::{Import, upright},
    shapes::{outline, turned},
    values::add_class,
};

/// Tiled's order of the sides and corners of a tile, which is also the engine's.
const WAYS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

/// One image that cells are drawn from: a tile set's sheet, or one picture of a collection.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    set: usize,
    picture: Option<u32>,
}

impl Source {
    pub fn sheet(set: usize) -> Self {
        Self { set, picture: None }
    }

    /// Where a tile is, and its number there.
    pub fn of(set: &Tileset, index: usize, tile: u32) -> Option<(Self, u32)> {
        match set.image {
            Some(_) => Some((Self::sheet(index), tile)),
            None => set.get_tile(tile)?.image.as_ref().map(|_| {
                (
                    Self {
                        set: index,
                        picture: Some(tile),
                    },
                    0,
                )
            }),
        }
    }

    pub fn name(self, map: &Map) -> String {
        let name = &map.tilesets()[self.set].name;
        self.picture
            .map_or_else(|| name.clone(), |tile| format!("{name} {tile}"))
    }

    pub fn tile_size(self, map: &Map) -> [u32; 2] {
        let set = &map.tilesets()[self.set];
        let rect = self.picture.and_then(|tile| set.get_tile(tile)?.image_rect);
        rect.map_or([set.tile_width, set.tile_height], |rect| {
            [rect.width, rect.height].map(|side| side.max(1) as u32)
        })
    }
}

impl Import<'_> {
    /// The entity that has a source's `TileSet`, which is made when it is first needed.
    pub fn tile_set(&mut self, source: Source) -> Result<String> {
        if let Some(id) = self.tile_sets.get(&source) {
            return Ok(id.clone());
        }
        let map = self.map;
        let (set, size, name) = (
            &map.tilesets()[source.set],
            source.tile_size(map),
            source.name(map),
        );
        let what = format!("the tile set {name:?}");
        let mut fields = json!({"tile_size": size});
        let tiles: BTreeMap<u32, Tile<'_>> =
            match source.picture.and_then(|tile| set.get_tile(tile)) {
                Some(tile) => {
                    fields["image"] =
                        json!(tile.image.as_ref().and_then(|image| self.image(image)));
                    if tile
                        .image_rect
                        .is_some_and(|rect| (rect.x, rect.y) != (0, 0))
                    {
                        self.skip(format!("the crop of the image of {what}"));
                    }
                    [(0, tile)].into()
                }
                None => {
                    fields["image"] = json!(set.image.as_ref().and_then(|image| self.image(image)));
                    (fields["margin"], fields["spacing"], fields["columns"]) =
                        (set.margin.into(), set.spacing.into(), set.columns.into());
                    if !set.wang_sets.is_empty() {
                        fields["terrains"] = set.wang_sets.iter().flat_map(terrains).collect();
                    }
                    set.tiles().collect()
                }
            };
        if (set.offset_x, set.offset_y) != (0, 0) {
            fields["offset"] = json!(upright([set.offset_x as f32, set.offset_y as f32]));
        }
        if size != [map.tile_width, map.tile_height] {
            if set.tile_render_size == TileRenderSize::Grid {
                self.skip(format!("the scaling of {what} to the map's grid"));
            } else if map.render_order != RenderOrder::RightDown {
                self.skip(format!(
                    "the render order of {what}, whose tiles are drawn right and down"
                ));
            }
        }
        let colors = set.wang_sets.iter().flat_map(|set| &set.wang_colors);
        // A tile that the file says nothing of has the crate's default, which is 0.
        let described = tiles.values().filter(|tile| ***tile != TileData::default());
        let mut odds = described
            .map(|tile| tile.probability)
            .chain(colors.map(|it| it.probability));
        if odds.any(|probability| probability != 1.0) {
            self.skip(format!(
                "the probabilities of {what}, whose equal tiles are chosen equally often"
            ));
        }
        for (number, tile) in tiles {
            let details = self.tile(&tile, source, &format!("the tile {number} of {what}"));
            if details != json!({}) {
                fields["tiles"][number.to_string()] = details;
            }
        }
        let mut components = json!({"TileSet": fields});
        self.add_metadata(&mut components, &set.user_type, &set.properties, &what);
        if self.shelf.is_none() {
            self.shelf = Some(self.create(None, Some(&self.summary.id), "Tile sets", json!({}))?);
        }
        let id = self.create(None, self.shelf.as_deref(), &name, components)?;
        self.tile_sets.insert(source, id.clone());
        Ok(id)
    }

    /// Lists the tile sets that neither a cell nor an object of these layers has brought in.
    pub fn skip_unused_tile_sets(&mut self, layers: &[Layer<'_>]) {
        let objects = layers
            .iter()
            .filter_map(|layer| layer.as_object_layer())
            .flat_map(|layer| layer.objects());
        // A template reads its tile set anew, perhaps by another path.
        let placed: BTreeSet<&str> = objects
            .filter_map(|object| Some(object.get_tile()?.get_tileset().name.as_str()))
            .collect();
        let painted: BTreeSet<usize> = self.tile_sets.keys().map(|source| source.set).collect();
        for (index, set) in self.map.tilesets().iter().enumerate() {
            if !painted.contains(&index) && !placed.contains(set.name.as_str()) {
                self.skip(format!(
                    "the tile set {:?}, which the map does not use",
                    set.name
                ));
            }
        }
    }

    fn tile(&mut self, tile: &Tile<'_>, source: Source, what: &str) -> Value {
        let mut details = json!({});
        if let Some(collision) = self.collision(tile, source, what) {
            details["collision"] = collision;
        }
        match &tile.animation {
            Some(_) if source.picture.is_some() => self.skip(format!(
                "the animation of {what}, whose frames are separate images"
            )),
            Some(frames) => {
                let frame = |frame: &tiled::Frame| json!({"tile": frame.tile_id, "seconds": f64::from(frame.duration) / 1000.0});
                details["frames"] = frames.iter().map(frame).collect();
            }
            None => {}
        }
        if !tile.properties.is_empty() || !tile.user_type.is_empty() {
            details["values"] = self.values(&tile.properties, what);
            add_class(&mut details["values"], &tile.user_type);
        }
        details
    }

    fn collision(&mut self, tile: &Tile<'_>, source: Source, what: &str) -> Option<Value> {
        let (set, cell) = (
            tile.tileset(),
            [self.map.tile_width as f32, self.map.tile_height as f32],
        );
        // A tile stands in the bottom left corner of its cell.
        let corner = [
            set.offset_x as f32,
            set.offset_y as f32 + cell[1] - source.tile_size(self.map)[1] as f32,
        ];
        let mut outlines: Vec<Vec<[f32; 2]>> = Vec::new();
        for object in tile.collision.as_ref()?.object_data() {
            let Some(points) = outline(&object.shape) else {
                self.skip(format!("a collision shape of {what} that has no area"));
                continue;
            };
            let fraction = |[x, y]: [f32; 2]| {
                [
                    (corner[0] + object.x + x) / cell[0],
                    (corner[1] + object.y + y) / cell[1],
                ]
            };
            outlines.push(
                points
                    .into_iter()
                    .map(|point| fraction(turned(point, object.rotation)))
                    .collect(),
            );
        }
        if outlines
            .iter()
            .flatten()
            .flatten()
            .any(|axis| !(-0.01..=1.01).contains(axis))
        {
            self.skip(format!("the collision of {what} outside its cell"));
        }
        let is_whole =
            |outline: &Vec<[f32; 2]>| *outline == [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
        match outlines.iter().any(is_whole) {
            true => Some("Solid".into()),
            false => (!outlines.is_empty()).then(|| json!({"Polygons": outlines})),
        }
    }
}

/// A terrain for each colour of a set.
fn terrains(set: &WangSet) -> impl Iterator<Item = Value> {
    (1..=u8::MAX).zip(&set.wang_colors).map(|(index, color)| {
        let sorted: BTreeMap<_, _> = set
            .wang_tiles
            .iter()
            .filter(|(_, tile)| tile.wang_id.0.contains(&index))
            .collect();
        let tiles = sorted.into_iter().map(|(number, tile)| {
            let has = |way: usize| tile.wang_id.0[way % 8] == index;
            // A set of corners says nothing of sides. The ground goes on past a side that either of its corners has.
            let by_corners = |way: usize| {
                set.wang_set_type == WangSetType::Corner
                    && way.is_multiple_of(2)
                    && (has(way + 1) || has(way + 7))
            };
            let ways: Vec<_> = (0..8)
                .filter(|way| has(*way) || by_corners(*way))
                .map(|way| WAYS[way])
                .collect();
            (number.to_string(), Value::from(ways.join(" ")))
        });
        let name = match (color.name.is_empty(), set.wang_colors.len()) {
            (true, 1) => set.name.clone(),
            (true, _) => format!("{}: {index}", set.name),
            (false, _) => format!("{}: {}", set.name, color.name),
        };
        json!({"name": name, "tiles": Value::Object(tiles.collect())})
    })
}
