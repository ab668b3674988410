//! Groups, tile layers and image layers.

use std::{collections::BTreeMap, fmt::Write};

use dunlin_sdk::prelude::*;
use tiled::{ChunkData, ImageLayer, Layer, LayerType, TileLayer};

use crate::{
    import::{Import, transform, upright},
    tile_sets::Source,
    values::{Rgba, WHITE, opacity, rgba, times, tint},
};

/// What a layer takes from the groups around it.
#[derive(Clone, Copy)]
pub struct Inherited {
    pub tint: Rgba,
    parallax: [f32; 2],
    offset: [f32; 2],
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            tint: WHITE,
            parallax: [1.0; 2],
            offset: [0.0; 2],
        }
    }
}

/// Blocks of cells, each as its top left cell and the rows of a brush.
type Blocks = Vec<([i32; 2], Vec<String>)>;

impl Import<'_> {
    pub fn layer(&mut self, layer: Layer<'_>, parent: &str, above: Inherited) -> Result<()> {
        let own = Inherited {
            tint: times(
                times(above.tint, layer.tint_color.map_or(WHITE, rgba)),
                opacity(layer.opacity),
            ),
            parallax: [
                above.parallax[0] * layer.parallax_x,
                above.parallax[1] * layer.parallax_y,
            ],
            offset: [
                above.offset[0] + layer.offset_x,
                above.offset[1] + layer.offset_y,
            ],
        };
        let (kind, what) = (layer.layer_type(), format!("the layer {:?}", layer.name));
        let mut z = 0.0;
        if !matches!(kind, LayerType::Group(_)) {
            z = self.depth;
            self.depth += self.depth_step;
        }
        let mut components = json!({"Transform": transform([layer.offset_x, layer.offset_y], z)});
        if !layer.visible {
            components["Visibility"] = "Hidden".into();
        }
        if own.parallax != above.parallax {
            let origin = [
                self.map.parallax_origin_x - own.offset[0],
                self.map.parallax_origin_y - own.offset[1],
            ];
            components["Parallax"] = json!({"factor": own.parallax, "origin": upright(origin)});
        }
        if !matches!(&*layer.blend_mode, "" | "normal") {
            self.skip(format!("the blend mode {:?} of {what}", layer.blend_mode));
        }
        self.add_metadata(&mut components, &layer.user_type, &layer.properties, &what);
        let name = if layer.name.is_empty() {
            "Layer"
        } else {
            &layer.name
        };
        match kind {
            LayerType::Group(group) => {
                let id = self.create(None, Some(parent), name, components)?;
                group
                    .layers()
                    .try_for_each(|inner| self.layer(inner, &id, own))
            }
            LayerType::Objects(objects) => {
                let id = self.create(None, Some(parent), name, components)?;
                self.objects(objects, &id, own.tint)
            }
            LayerType::Image(image) => {
                self.add_picture(&mut components, &image, own, &what);
                self.create(None, Some(parent), name, components).map(drop)
            }
            LayerType::Tiles(tiles) => {
                let sources = self.read_cells(&tiles, &what);
                self.tile_layer(sources, parent, name, components, own.tint)
            }
        }
    }

    fn add_picture(
        &mut self,
        components: &mut Value,
        layer: &ImageLayer<'_>,
        own: Inherited,
        what: &str,
    ) {
        let Some((image, path)) = layer
            .image
            .as_ref()
            .and_then(|image| Some((image, self.image(image)?)))
        else {
            return;
        };
        let (mut sprite, mut anchor) = (json!({"image": path}), [-0.5, 0.5]);
        tint(&mut sprite, "color", own.tint);
        if layer.repeat_x || layer.repeat_y {
            let mut size = [image.width, image.height].map(|side| side.max(1) as f32);
            for axis in (0..2).filter(|axis| [layer.repeat_x, layer.repeat_y][*axis]) {
                let copies = |edge: f32| (edge - own.offset[axis]) / size[axis];
                let (first, last) = (
                    copies(self.extent[0][axis]).floor(),
                    copies(self.extent[1][axis]).ceil(),
                );
                let count = (last - first).max(1.0);
                size[axis] *= count;
                anchor[axis] += first / count * [-1.0, 1.0][axis];
            }
            sprite["custom_size"] = json!(size);
            sprite["image_mode"] = json!({"Tiled": {"tile_x": layer.repeat_x, "tile_y": layer.repeat_y, "stretch_value": 1.0}});
            self.skip(format!("the repeats of {what} beyond the edges of the map"));
        }
        (components["Sprite"], components["Anchor"]) = (sprite, json!(anchor));
    }

    /// The cells of a layer, apart for each image that they come from.
    fn read_cells(&mut self, layer: &TileLayer<'_>, what: &str) -> BTreeMap<Source, Blocks> {
        let mut sources: BTreeMap<Source, Blocks> = BTreeMap::new();
        // Every layer that has data is infinite by now.
        let TileLayer::Infinite(layer) = layer else {
            return sources;
        };
        let (width, height) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
        for ((column, row), chunk) in layer.chunks() {
            // For each source, the text of each row and how many cells that has so far.
            let mut block: BTreeMap<Source, Vec<(String, i32)>> = BTreeMap::new();
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let Some(cell) = chunk.get_tile(x, y) else {
                    continue;
                };
                let set = cell.get_tileset();
                let Some((source, tile)) = Source::of(set, cell.tileset_index(), cell.id()) else {
                    self.skip(format!(
                        "in {what}, the tile {} that the tile set {:?} lacks",
                        cell.id(),
                        set.name
                    ));
                    continue;
                };
                if set.image.is_some() && tile >= set.tilecount {
                    self.skip(format!(
                        "in {what}, the picture of the tile {tile}, which the tile set {:?} lacks",
                        set.name
                    ));
                }
                let rows = block
                    .entry(source)
                    .or_insert_with(|| vec![(String::new(), 0); height as usize]);
                let (text, length) = &mut rows[y as usize];
                (*length..x).for_each(|_| text.push_str(" ."));
                // Writing to a string cannot fail.
                write!(text, " {tile}").unwrap_or_default();
                let flips = [(cell.flip_h, 'h'), (cell.flip_v, 'v'), (cell.flip_d, 'd')];
                text.extend(
                    flips
                        .into_iter()
                        .filter_map(|(on, letter)| on.then_some(letter)),
                );
                *length = x + 1;
                self.count_cell([column * width + x, row * height + y]);
            }
            for (source, rows) in block {
                let rows = rows.into_iter().map(|(text, _)| text).collect();
                sources
                    .entry(source)
                    .or_default()
                    .push(([column * width, row * height], rows));
            }
        }
        sources
    }

    fn count_cell(&mut self, cell: [i32; 2]) {
        self.summary.tiles += 1;
        for (axis, side) in [self.map.tile_width as f32, self.map.tile_height as f32]
            .into_iter()
            .enumerate()
        {
            let start = cell[axis] as f32 * side;
            self.extent[0][axis] = self.extent[0][axis].min(start);
            self.extent[1][axis] = self.extent[1][axis].max(start + side);
        }
    }

    /// A layer draws from one image, so one that uses several becomes a group of layers.
    fn tile_layer(
        &mut self,
        mut sources: BTreeMap<Source, Blocks>,
        parent: &str,
        name: &str,
        mut components: Value,
        color: Rgba,
    ) -> Result<()> {
        if sources.len() > 1 {
            let group = self.create(None, Some(parent), name, components)?;
            return sources.into_iter().try_for_each(|(source, blocks)| {
                self.tile_layer(
                    [(source, blocks)].into(),
                    &group,
                    &source.name(self.map),
                    json!({}),
                    color,
                )
            });
        }
        let first_sheet = || {
            self.map
                .tilesets()
                .iter()
                .position(|set| set.image.is_some())
                .map(Source::sheet)
        };
        let (source, blocks) = sources.pop_first().unzip();
        let (grid, mut layer) = ([self.map.tile_width, self.map.tile_height], json!({}));
        match source.or_else(first_sheet) {
            Some(source) => {
                layer["tile_set"] = self.tile_set(source)?.into();
                if source.tile_size(self.map) != grid {
                    layer["cell_size"] = json!(grid);
                }
            }
            None => components["TileSet"] = json!({"tile_size": grid}),
        }
        tint(&mut layer, "tint", color);
        components["TileLayer"] = layer;
        let id = self.create(None, Some(parent), name, components)?;
        for (corner, rows) in blocks.unwrap_or_default() {
            self.run(
                "tiles.paint",
                json!({"entity": id, "brush": {"tiles": rows}, "cells": [corner]}),
            )?;
        }
        Ok(())
    }
}
