//! The meshes and materials that draw a layer.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{
    asset::RenderAssetUsages,
    math::Affine2,
    mesh::{Indices, PrimitiveTopology},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    sprite_render::AlphaMode2d,
};
use dunlin_tiles::{Cell, Chunk};

use super::{
    TileGrid, TileLayer, TileSet,
    atlas::{Atlas, Atlases},
    grid::despawn,
};
use crate::components::Underlay;

#[derive(Default)]
pub(super) struct Look {
    style: Option<Style>,
    /// That of the still tiles, and that of each animated one, which slides to the frame that shows.
    materials: BTreeMap<Option<u32>, Handle<ColorMaterial>>,
    pub meshes: HashMap<IVec2, Vec<Entity>>,
}

/// All that the meshes depend on besides the cells.
#[derive(PartialEq)]
struct Style {
    atlas: Atlas,
    scale: Vec2,
    offset: Vec2,
    animated: BTreeSet<u32>,
}

pub(super) fn derive(
    mut layers: Query<(Entity, &TileLayer, &mut TileGrid)>,
    sets: Query<&TileSet>,
    (mut images, mut events, mut atlases): (
        ResMut<Assets<Image>>,
        MessageReader<AssetEvent<Image>>,
        Local<Atlases>,
    ),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, If<ResMut<Assets<ColorMaterial>>>),
    mut commands: Commands,
) {
    let modified = events.read().filter_map(|event| match *event {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(id),
        _ => None,
    });
    let modified: HashSet<_> = modified.inspect(|image| atlases.forget(*image)).collect();
    for (entity, layer, mut grid) in &mut layers {
        let grid = grid.bypass_change_detection();
        let set = grid.tile_set().and_then(|holder| sets.get(holder).ok());
        let image = set.and_then(|set| set.image.as_ref());
        let mut due: Vec<IVec2> = grid.stale.iter().copied().collect();
        if grid.restyled
            || grid.look.style.is_none()
            || image.is_some_and(|image| modified.contains(&image.id()))
        {
            let style = set.zip(image).and_then(|(set, image)| {
                let sheet = set.sheet(images.get(image)?.size());
                let animated = set.tiles.iter().filter(|(_, tile)| !tile.frames.is_empty());
                Some(Style {
                    atlas: atlases.get(image, sheet, &mut images),
                    scale: grid.scale(),
                    offset: Some(set.offset)
                        .filter(|offset| offset.is_finite())
                        .unwrap_or_default(),
                    animated: animated.map(|(number, _)| *number).collect(),
                })
            });
            if style != grid.look.style {
                due = grid
                    .chunks
                    .keys()
                    .chain(&due)
                    .copied()
                    .collect::<HashSet<_>>()
                    .into_iter()
                    .collect();
                grid.look.materials.clear();
                grid.look.style = style;
            }
            for handle in grid.look.materials.values() {
                if let Some(mut material) = materials.get_mut(handle) {
                    material.color = layer.tint;
                }
            }
        }
        let look = &mut grid.look;
        for at in due {
            despawn(look.meshes.remove(&at).into_iter().flatten(), &mut commands);
            let (Some(style), Some(chunk)) = (&look.style, grid.chunks.get(&at)) else {
                continue;
            };
            let corner = (at * Chunk::SIDE).as_vec2() * style.scale;
            let place = Transform::from_translation(corner.extend(0.0));
            let made = style.quads(chunk).into_iter().map(|(animated, quads)| {
                let material = look.materials.entry(animated).or_insert_with(|| {
                    materials.add(ColorMaterial {
                        color: layer.tint,
                        // Blended things are sorted along with sprites.
                        alpha_mode: AlphaMode2d::Blend,
                        texture: Some(style.atlas.texture.clone()),
                        ..default()
                    })
                });
                let drawn = (
                    Mesh2d(meshes.add(quads.into_mesh())),
                    MeshMaterial2d(material.clone()),
                );
                // Each row of chunks is drawn over the last, so that a tall tile covers the row above.
                let order = Underlay([at.y, at.x, animated.map_or(-1, |tile| tile as i32)]);
                commands.spawn((drawn, place, order, ChildOf(entity))).id()
            });
            look.meshes.insert(at, made.collect());
        }
    }
}

#[derive(Default)]
struct Quads {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
}

impl Style {
    /// The still tiles of a chunk, and each animated one apart. A tile that the image lacks is left out.
    fn quads(&self, chunk: &Chunk) -> BTreeMap<Option<u32>, Quads> {
        let mut groups: BTreeMap<Option<u32>, Quads> = BTreeMap::new();
        for (place, Cell { tile, flip }) in chunk.cells() {
            let Some(uv) = self.atlas.uv(tile) else {
                continue;
            };
            let size = self.atlas.source.tile.as_vec2();
            let size = if flip.diagonal { size.yx() } else { size };
            let foot = (place + IVec2::Y).as_vec2() * self.scale + self.offset;
            let quads = groups.entry(self.animated.get(&tile).copied()).or_default();
            for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
                let lands = flip.place(corner);
                quads
                    .positions
                    .push((foot + Vec2::new(lands.x, 1.0 - lands.y) * size).extend(0.0));
                quads.uvs.push(uv.min + corner * uv.size());
            }
        }
        groups
    }
}

impl Quads {
    fn into_mesh(self) -> Mesh {
        let firsts = (0..self.positions.len() as u16).step_by(4);
        let indices = firsts.flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_indices(Indices::U16(indices.collect()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
    }
}

/// Costs the same however many cells hold an animated tile.
pub(super) fn animate(
    grids: Query<&TileGrid>,
    sets: Query<&TileSet>,
    time: Res<Time>,
    mut materials: If<ResMut<Assets<ColorMaterial>>>,
) {
    for grid in &grids {
        let set = grid.tile_set().and_then(|holder| sets.get(holder).ok());
        let (Some(set), Some(Style { atlas, .. })) = (set, &grid.look.style) else {
            continue;
        };
        let slide = |tile: u32| {
            let frame = set.tiles.get(&tile)?.frame_at(time.elapsed_secs_f64())?;
            Some(Affine2::from_translation(
                atlas.uv(frame)?.min - atlas.uv(tile)?.min,
            ))
        };
        for (tile, handle) in &grid.look.materials {
            if let Some(slide) = tile.and_then(slide)
                && materials
                    .get(handle)
                    .is_some_and(|material| material.uv_transform != slide)
                && let Some(mut material) = materials.get_mut(handle)
            {
                material.uv_transform = slide;
            }
        }
    }
}
