//! Painting and reading the cells of a tile layer.

use dunlin_data::{AssetPath, Diagnostic, EntityId};
use dunlin_tiles::{
    Area, Brush, Canvas, Cell, Chunk, MOST_CELLS, MOST_CHUNKS, REACH, Stamp, WITHIN_REACH, line,
};
use glam::IVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Command, Done, Effect, Result, Session,
    tiles::{Layer, SET},
};

/// What to paint with.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TileBrush {
    /// A block of tiles, row by row: `["0 1*3 2", "8 . 9h"]`. A `.` leaves a cell as it is, and `*3` repeats.
    /// `h`, `v` and `d` flip a tile horizontally, vertically and diagonally; `hd` is a quarter turn clockwise.
    Tiles(Vec<String>),
    /// The terrain of this name. Its edges and corners, and those around them, are chosen to fit.
    Terrain(String),
    /// Empties the cells.
    Erase,
    /// Empties the cells, and chooses the edges and corners of the terrain around them again.
    EraseTerrain,
}

impl TileBrush {
    fn ready(&self, layer: &Layer<'_>) -> Result<Brush> {
        Ok(match self {
            Self::Tiles(rows) => Brush::Tiles(
                Stamp::parse(rows).map_err(|cause| bad(format!("in the brush, {cause}")))?,
            ),
            Self::Terrain(name) => {
                let set = layer.tile_set()?;
                Brush::Terrain(set.read_terrains()?, set.terrain(name)?)
            }
            Self::Erase => Brush::Erase,
            Self::EraseTerrain => Brush::EraseTerrain(layer.tile_set()?.read_terrains()?),
        })
    }
}

fn bad(message: String) -> Diagnostic {
    Diagnostic::error("bad_arguments", message)
}

fn cell([x, y]: [i32; 2]) -> Result<IVec2> {
    Some(IVec2::new(x, y))
        .filter(|cell| WITHIN_REACH.contains(*cell))
        .ok_or_else(|| {
            bad(format!(
                "the cell ({x}, {y}) is more than {REACH} columns or rows from the origin"
            ))
        })
}

fn too_many() -> Diagnostic {
    Diagnostic::error(
        "too_large",
        format!(
            "that would be more than {MOST_CELLS} cells at once, or cells in more than {MOST_CHUNKS} chunks of 32 by 32"
        ),
    )
}

fn area(from: [i32; 2], to: [i32; 2]) -> Result<Area> {
    Some(Area::between(cell(from)?, cell(to)?))
        .filter(|area| area.count() <= MOST_CELLS)
        .ok_or_else(too_many)
}

/// Refuses to paint blocks of cells that are past a limit, before any takes memory.
fn check_limits(blocks: impl Iterator<Item = Area>) -> Result {
    let (mut cells, mut chunks) = (0_usize, foldhash::HashSet::default());
    for block in blocks {
        if !WITHIN_REACH.contains(block.min) || !WITHIN_REACH.contains(block.max) {
            return Err(bad(format!(
                "the brush reaches more than {REACH} columns or rows from the origin"
            )));
        }
        cells = cells.saturating_add(block.count());
        let reached = Area::between(Chunk::of(block.min), Chunk::of(block.max));
        chunks.extend(reached.cells().take(MOST_CHUNKS + 1));
        if cells > MOST_CELLS || chunks.len() > MOST_CHUNKS {
            return Err(too_many());
        }
    }
    Ok(())
}

type Cells<'a> = Canvas<&'a mut dyn FnMut(IVec2) -> Chunk>;

/// Stores the chunks that `work` changes, and no others.
fn paint(
    session: &mut Session,
    document: &AssetPath,
    entity: EntityId,
    brush: &TileBrush,
    work: impl FnOnce(&Layer<'_>, &mut Cells<'_>, &Brush) -> Result,
) -> Result<Done> {
    let id = session.target(document, Some(&entity))?.unwrap_or(entity);
    let layer = Layer::of(session.view(document)?, &id)?;
    let brush = brush.ready(&layer)?;
    let (outcome, changes) = layer.on_canvas(|canvas| work(&layer, canvas, &brush))?;
    outcome?;
    if !changes.is_empty() && matches!(brush, Brush::Tiles(_) | Brush::Terrain(..)) {
        let holder = layer.tile_set_holder();
        session.fix_columns(document, &holder, SET)?;
    }
    for (at, chunk) in changes {
        session.store_chunk(document, &id, at, &chunk)?;
    }
    Ok(Done {})
}

fn dab(canvas: &mut Cells<'_>, brush: &Brush, cells: &[IVec2]) -> Result {
    let size = match brush {
        Brush::Tiles(stamp) => stamp.size(),
        _ => IVec2::ONE,
    };
    check_limits(cells.iter().map(|at| Area::between(*at, at + size - 1)))?;
    canvas.dab(brush, cells);
    Ok(())
}

/// Puts a brush down on a tile layer, at each of some cells.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesPaint {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The layer's id.
    pub entity: EntityId,
    /// What to paint with.
    pub brush: TileBrush,
    /// Each cell as its column and row; rows count downwards. A block of tiles has its top left corner there.
    pub cells: Vec<[i32; 2]>,
}

impl Command for TilesPaint {
    const NAME: &str = "tiles.paint";
    const TITLE: &str = "Paint tiles";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let cells = self
            .cells
            .into_iter()
            .map(cell)
            .collect::<Result<Vec<_>>>()?;
        paint(
            session,
            &self.document,
            self.entity,
            &self.brush,
            |_, canvas, brush| dab(canvas, brush, &cells),
        )
    }
}

/// Paints a straight line on a tile layer. Copies of a block of tiles lie side by side.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesLine {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The layer's id.
    pub entity: EntityId,
    /// What to paint with.
    pub brush: TileBrush,
    /// The column and row at which it starts.
    pub from: [i32; 2],
    /// The column and row at which it ends.
    pub to: [i32; 2],
}

impl Command for TilesLine {
    const NAME: &str = "tiles.line";
    const TITLE: &str = "Paint a line of tiles";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (from, to) = (cell(self.from)?, cell(self.to)?);
        paint(
            session,
            &self.document,
            self.entity,
            &self.brush,
            |_, canvas, brush| {
                let cells = match brush {
                    Brush::Tiles(stamp) => stamp.along(from, from, to),
                    _ => line(from, to).collect(),
                };
                dab(canvas, brush, &cells)
            },
        )
    }
}

/// Paints a filled rectangle on a tile layer. A block of tiles repeats from its top left corner.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesRectangle {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The layer's id.
    pub entity: EntityId,
    /// What to paint with.
    pub brush: TileBrush,
    /// The column and row of one corner.
    pub from: [i32; 2],
    /// The column and row of the opposite corner, which is painted too.
    pub to: [i32; 2],
}

impl Command for TilesRectangle {
    const NAME: &str = "tiles.rectangle";
    const TITLE: &str = "Paint a rectangle of tiles";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let area = area(self.from, self.to)?;
        check_limits([area].into_iter())?;
        paint(
            session,
            &self.document,
            self.entity,
            &self.brush,
            |_, canvas, brush| {
                canvas.spread(brush, area.min, area.cells());
                Ok(())
            },
        )
    }
}

/// Paints every cell that is joined to one by cells like it. An empty area ends at the rectangle around the layer's tiles.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesFill {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The layer's id.
    pub entity: EntityId,
    /// What to paint with. To the terrain brushes, all the tiles of one terrain are alike.
    pub brush: TileBrush,
    /// The column and row to start at.
    pub at: [i32; 2],
}

impl Command for TilesFill {
    const NAME: &str = "tiles.fill";
    const TITLE: &str = "Fill with tiles";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let start = cell(self.at)?;
        paint(
            session,
            &self.document,
            self.entity,
            &self.brush,
            |layer, canvas, brush| {
                let first = canvas.get(start);
                let within = match first {
                    Some(_) => Some(WITHIN_REACH),
                    None => layer.extent()?.filter(|extent| extent.contains(start)),
                };
                let open = || {
                    Diagnostic::error(
                        "not_enclosed",
                        "this lies outside the layer's tiles, so a fill would have no end; paint a rectangle",
                    )
                };
                let terrain = match brush {
                    Brush::Terrain(terrains, _) | Brush::EraseTerrain(terrains) => terrains
                        .iter()
                        .find(|terrain| first.is_some_and(|cell| terrain.has(cell.tile))),
                    _ => None,
                };
                let alike = |cell: Option<Cell>| {
                    cell == first
                        || terrain
                            .zip(cell)
                            .is_some_and(|(terrain, cell)| terrain.has(cell.tile))
                };
                let region = canvas
                    .region(start, within.ok_or_else(open)?, alike)
                    .ok_or_else(too_many)?;
                canvas.spread(brush, start, region.iter().copied());
                Ok(())
            },
        )
    }
}

/// Moves the cells that an instance paints on a tile layer into its prefab, as one undo step in both documents.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesApply {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The layer's id.
    pub entity: EntityId,
}

impl Command for TilesApply {
    const NAME: &str = "tiles.apply";
    const TITLE: &str = "Apply tiles to prefab";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        for id in session.targets(&self.document, &[self.entity])? {
            session.apply_tiles(&self.document, &id)?;
        }
        Ok(Done {})
    }
}

/// Gives the cells of a rectangle of a tile layer, as rows that a brush takes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesGet {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The layer's id.
    pub entity: EntityId,
    /// The column and row of one corner. Without any corner, it is the rectangle around every tile.
    pub from: Option<[i32; 2]>,
    /// The opposite corner. Without it, the rectangle is one cell.
    pub to: Option<[i32; 2]>,
}

/// The result of [`TilesGet`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TileRows {
    /// The column and row of the top left cell.
    pub at: [i32; 2],
    /// The rows, from the top.
    pub rows: Vec<String>,
    /// How many of the cells hold a tile.
    pub count: usize,
}

impl Command for TilesGet {
    const NAME: &str = "tiles.get";
    const TITLE: &str = "Get tiles";
    const EFFECT: Effect = Effect::Query;
    type Output = TileRows;

    fn run(self, session: &mut Session) -> Result<TileRows> {
        let layer = Layer::of(session.scene(&self.document)?, &self.entity)?;
        let corners = match self.from.or(self.to) {
            Some(from) => Some((from, self.to.unwrap_or(from))),
            None => layer.extent()?.map(|all| (all.min.into(), all.max.into())),
        };
        let Some((from, to)) = corners else {
            return Ok(TileRows::default());
        };
        let area = area(from, to)?;
        let stamp = layer.copy(area)?;
        Ok(TileRows {
            at: area.min.into(),
            rows: stamp.rows(),
            count: stamp.cells().count(),
        })
    }
}
