//! The merged shapes that a layer's solid tiles become.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashSet, prelude::*};
use dunlin_tiles::{Chunk, Collision, Side, Solid, solids};

use super::{TileCollision, TileGrid, TileLayer, TileSet, grid::despawn};
use crate::{
    PropertyLink,
    physics::CollisionSettings,
    shapes::{Seams, SolidEdge, WorldShape, WorldShapeSolid},
};

pub(super) fn derive(
    mut layers: Query<(Entity, &TileLayer, Ref<CollisionSettings>, &mut TileGrid)>,
    sets: Query<&TileSet>,
    mut commands: Commands,
) {
    for (entity, layer, settings, mut grid) in &mut layers {
        let grid = grid.bypass_change_detection();
        // A change at the edge of a chunk opens or closes a seam of the next.
        let around = |at: &IVec2| {
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| at + way)
        };
        let mut due: HashSet<IVec2> = grid.stale.iter().flat_map(around).collect();
        if grid.restyled || settings.is_changed() || grid.basis.is_none() {
            let set = grid
                .tile_set()
                .and_then(|holder| sets.get(holder).ok())
                .filter(|_| layer.collides);
            let tiles = set
                .into_iter()
                .flat_map(|set| &set.tiles)
                .filter(|(_, tile)| tile.collision != TileCollision::Empty);
            let now = Basis {
                tiles: tiles
                    .map(|(number, tile)| (*number, (tile.collision.clone(), tile.surface.clone())))
                    .collect(),
                scale: grid.scale(),
                settings: (*settings).clone(),
            };
            if grid.basis.as_ref() != Some(&now) {
                due.extend(grid.chunks.keys());
                grid.basis = Some(now);
            }
        }
        let Some(basis) = &grid.basis else { continue };
        // The order of bodies decides the order of contacts, which must be the same in every run.
        let mut due: Vec<IVec2> = due.into_iter().collect();
        due.sort_unstable_by_key(IVec2::to_array);
        for at in due {
            despawn(
                grid.colliders.remove(&at).into_iter().flatten(),
                &mut commands,
            );
            if basis.tiles.is_empty() || !grid.chunks.contains_key(&at) {
                continue;
            }
            let corner = at * Chunk::SIDE;
            let describe = |tile| match basis.tiles.get(&tile) {
                Some((collision, surface)) => (collision.borrowed(), surface.name()),
                None => (Collision::Empty, None),
            };
            let place = Transform::from_translation((corner.as_vec2() * basis.scale).extend(0.0));
            let made = solids(|cell| grid.get(corner + cell), describe).into_iter();
            let made = made.map(|solid| {
                commands
                    .spawn((
                        shape(&solid, basis.scale),
                        basis.settings.clone(),
                        place,
                        ChildOf(entity),
                    ))
                    .id()
            });
            let made = made.collect();
            grid.colliders.insert(at, made);
        }
    }
}

/// All that a layer's colliders depend on besides its cells. A new tint leaves them alone.
#[derive(PartialEq)]
pub(super) struct Basis {
    tiles: BTreeMap<u32, (TileCollision, PropertyLink)>,
    scale: Vec2,
    settings: CollisionSettings,
}

fn shape(solid: &Solid<Option<&str>>, scale: Vec2) -> (WorldShape, WorldShapeSolid, Seams) {
    let (mut edges, mut seams) = (Vec::new(), Vec::new());
    for (ring, vertices) in (0_u32..).zip(&solid.rings) {
        for (index, (_, side)) in (0..).zip(vertices) {
            let edge = |one_way, surface: Option<&str>| SolidEdge {
                hole: ring.checked_sub(1),
                index,
                one_way,
                surface: PropertyLink::new(surface.unwrap_or_default()),
            };
            match *side {
                Side::Face(None) => {}
                Side::Face(surface) => edges.push(edge(false, surface)),
                Side::OneWay(surface) => edges.push(edge(true, surface)),
                Side::Seam => seams.push(edge(false, None)),
            }
        }
    }
    let mut rings = solid
        .rings
        .iter()
        .map(|ring| ring.iter().map(|(point, _)| point * scale).collect());
    let outline = rings.next().unwrap_or_default();
    (
        WorldShape {
            outline,
            holes: rings.collect(),
            debug_mesh: false,
            ..default()
        },
        WorldShapeSolid { edges },
        Seams(seams),
    )
}
