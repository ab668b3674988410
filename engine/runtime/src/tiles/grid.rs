//! The cells of a layer while the game or the viewport runs.

use bevy::{
    ecs::entity::EntityHashMap,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use dunlin_tiles::{Cell, Chunk, cell_size};

use super::{TileChunk, TileLayer, TileSet, colliders::Basis, edits::Edits, look::Look};

/// The cells of a [`TileLayer`], for gameplay to read and change.
///
/// The cell (0, 0) has its top left corner at the layer's origin. Columns count to the right, and rows down.
#[derive(Component, Default)]
pub struct TileGrid {
    pub(super) chunks: HashMap<IVec2, Chunk>,
    pub(super) edits: Edits,
    /// The stored chunks at each place. A merge can leave two at one.
    sources: HashMap<IVec2, Vec<Entity>>,
    /// The chunks that are to be drawn and collided with anew.
    pub(super) stale: HashSet<IVec2>,
    tile_set: Option<Entity>,
    cell_size: Vec2,
    /// Whether the layer or its tile set has changed in this frame.
    pub(super) restyled: bool,
    pub(super) look: Look,
    pub(super) basis: Option<Basis>,
    pub(super) colliders: HashMap<IVec2, Vec<Entity>>,
}

impl TileGrid {
    /// What a cell holds.
    pub fn get(&self, cell: IVec2) -> Option<Cell> {
        self.chunks.get(&Chunk::of(cell))?.get(cell)
    }

    /// Fills or empties a cell. The picture and the colliders follow; the scene's file does not.
    pub fn set(&mut self, cell: IVec2, to: Option<Cell>) {
        let at = Chunk::of(cell);
        if Chunk::area(at).is_some() && self.get(cell) != to {
            self.chunks.entry(at).or_default().set(cell, to);
            self.edits.note(cell, to);
            self.stale.insert(at);
        }
    }

    /// Every cell that holds a tile, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        self.chunks.iter().flat_map(|(at, chunk)| {
            chunk
                .cells()
                .map(move |(place, cell)| (at * Chunk::SIDE + place, cell))
        })
    }

    /// The cell at a point of the layer's own space.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        (point / self.scale()).floor().as_ivec2()
    }

    /// The middle of a cell, in the layer's own space.
    pub fn center_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.scale()
    }

    /// The entity that has the layer's [`TileSet`].
    pub fn tile_set(&self) -> Option<Entity> {
        self.tile_set
    }

    /// From columns and rows to the layer's own space.
    pub(super) fn scale(&self) -> Vec2 {
        self.cell_size.max(Vec2::ONE) * Vec2::new(1.0, -1.0)
    }
}

/// `filed` has the layer and the place at which each stored chunk was last read.
pub(super) fn read_chunks(
    changed: Query<Entity, (With<TileChunk>, Or<(Changed<TileChunk>, Changed<ChildOf>)>)>,
    new_layers: Query<&Children, Added<TileLayer>>,
    (mut removed, mut orphaned): (RemovedComponents<TileChunk>, RemovedComponents<ChildOf>),
    (stored, families): (Query<(&TileChunk, &ChildOf)>, Query<&Children>),
    mut grids: Query<&mut TileGrid>,
    mut filed: Local<EntityHashMap<(Entity, IVec2)>>,
) {
    let mut due = HashSet::new();
    let adopted = new_layers.iter().flatten().copied();
    for entity in changed
        .iter()
        .chain(adopted)
        .chain(removed.read())
        .chain(orphaned.read())
    {
        if let Some((layer, at)) = filed.remove(&entity)
            && let Ok(mut grid) = grids.get_mut(layer)
        {
            grid.sources
                .entry(at)
                .or_default()
                .retain(|source| *source != entity);
            due.insert((layer, at));
        }
        if let Ok((chunk, parent)) = stored.get(entity)
            && Chunk::area(chunk.at).is_some()
            && let Ok(mut grid) = grids.get_mut(parent.parent())
        {
            grid.sources.entry(chunk.at).or_default().push(entity);
            filed.insert(entity, (parent.parent(), chunk.at));
            due.insert((parent.parent(), chunk.at));
        }
    }
    for (layer, at) in due {
        let Ok(mut grid) = grids.get_mut(layer) else {
            continue;
        };
        let mut sources = grid.sources.remove(&at).unwrap_or_default();
        if let (true, Ok(siblings)) = (sources.len() > 1, families.get(layer)) {
            sources.sort_by_cached_key(|source| {
                siblings.iter().position(|sibling| sibling == *source)
            });
        }
        let mut chunk = Chunk::default();
        for (number, text) in stored
            .iter_many(&sources)
            .flat_map(|(chunk, _)| &chunk.rows)
        {
            if let Err(cause) = chunk.read_row(*number, text) {
                error!("row {number} of the tile chunk at {at} is left out: {cause}");
            }
        }
        grid.stale.insert(at);
        if !grid.edits.apply(at, &mut chunk) && sources.is_empty() {
            grid.chunks.remove(&at);
        } else {
            grid.chunks.insert(at, chunk);
            grid.sources.insert(at, sources);
        }
    }
}

pub(super) fn follow_tile_sets(
    mut layers: Query<(Entity, Ref<TileLayer>, &mut TileGrid)>,
    sets: Query<Ref<TileSet>>,
) {
    for (entity, layer, mut grid) in &mut layers {
        let holder = layer.tile_set.unwrap_or(entity);
        let set = sets.get(holder).ok();
        let holder = set.is_some().then_some(holder);
        if layer.is_changed()
            || grid.tile_set != holder
            || set.as_ref().is_some_and(Ref::is_changed)
        {
            let tile = set.map_or_else(|| TileSet::default().tile_size, |set| set.tile_size);
            grid.cell_size = cell_size(layer.cell_size, tile).as_vec2();
            (grid.tile_set, grid.restyled) = (holder, true);
        }
    }
}

pub(super) fn settle(mut grids: Query<&mut TileGrid>) {
    for mut grid in &mut grids {
        let grid = grid.bypass_change_detection();
        grid.stale.clear();
        grid.restyled = false;
    }
}

/// Despawns what was made for an entity that is no longer a layer.
pub(super) fn clear(
    removed: On<Remove, TileLayer>,
    mut grids: Query<&mut TileGrid>,
    mut commands: Commands,
) {
    let Ok(grid) = grids.get_mut(removed.entity) else {
        return;
    };
    let TileGrid {
        look,
        basis,
        colliders,
        ..
    } = grid.into_inner();
    let made = look
        .meshes
        .drain()
        .chain(colliders.drain())
        .flat_map(|(_, entities)| entities);
    despawn(made, &mut commands);
    (*look, *basis) = default();
}

pub(super) fn despawn(entities: impl IntoIterator<Item = Entity>, commands: &mut Commands) {
    for entity in entities {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_despawn();
        }
    }
}
