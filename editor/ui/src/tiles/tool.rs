//! The viewport's tool that paints the selected layer.

use dunlin_core::{
    commands::{TilesFill, TilesGet, TilesLine, TilesPaint, TilesRectangle},
    tiles::{Area, Cell, Layer, Stamp, line},
};
use dunlin_data::EntityId;
use egui::{Align2, Color32, Mesh, Shape, Stroke, epaint::Vertex, vec2};
use glam::{IVec2, Vec2};

use super::{Kit, Mode, PANEL, board::Board, subject::Art};
use crate::{
    theme::Tone,
    viewport::{Lens, Overlay, Sketch, Stage, Tool, ToolEvent, colors},
};

/// Of a larger shape only the outline is shown beforehand.
const MOST_PREVIEWED: usize = 4096;

#[derive(Default)]
pub(super) struct TileTool {
    stroke: Option<Press>,
}

/// A press that is held. The modifiers at its start decide what it does.
#[derive(Clone, Copy)]
struct Press {
    mode: Mode,
    erase: bool,
    from: IVec2,
    to: IVec2,
}

impl Press {
    fn at(stage: &mut Stage<'_>, cell: IVec2) -> Self {
        let kit = stage.cx.stash.entry::<Kit>();
        let mode = if stage.modifiers.command {
            Mode::Pick
        } else {
            kit.mode
        };
        Self {
            mode,
            erase: kit.erasing != stage.modifiers.shift,
            from: cell,
            to: cell,
        }
    }

    fn area(self) -> Area {
        Area::between(self.from, self.to)
    }

    /// The stamp that it puts down, unless it paints single cells.
    fn stamp(self, kit: &Kit) -> Option<&Stamp> {
        (!self.erase && self.mode != Mode::Pick && kit.terrain.is_none()).then_some(&kit.stamp)
    }

    /// Where the brush goes down on the way from one cell to the one that the pointer is on.
    fn steps(self, kit: &Kit, from: IVec2) -> Vec<IVec2> {
        self.stamp(kit).map_or_else(
            || line(from, self.to).collect(),
            |stamp| stamp.along(self.from, from, self.to),
        )
    }
}

impl Tool for TileTool {
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        let board = Board::of(stage);
        let cell = board.as_ref().and_then(|board| board.pointed_at(stage));
        match (event, board, self.stroke, cell) {
            (ToolEvent::Activate, ..) => stage.cx.show_panel(PANEL),
            (ToolEvent::Cancel | ToolEvent::Deactivate, ..) => self.stroke = None,
            (ToolEvent::Press, None, ..) => select_layer(stage),
            (ToolEvent::Press, Some(board), _, Some(cell)) => self.press(stage, &board, cell),
            (ToolEvent::Drag, Some(board), Some(before), Some(to)) if to != before.to => {
                let press = *self.stroke.insert(Press { to, ..before });
                if press.mode == Mode::Brush && !apply(stage, &board, press, before.to) {
                    self.stroke = None;
                }
            }
            (ToolEvent::Release, board, Some(press), _) => {
                self.stroke = None;
                if let Some(board) =
                    board.filter(|_| !matches!(press.mode, Mode::Brush | Mode::Fill))
                {
                    apply(stage, &board, press, press.from);
                }
            }
            _ => {}
        }
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        if Board::of(stage).is_none() {
            return stage.cx.hint("Click", "Select a tile layer");
        }
        if self.stroke.is_some() {
            return stage.cx.hint("Escape", "Cancel");
        }
        let kit = stage.cx.stash.entry::<Kit>();
        let (verb, other) = if kit.erasing {
            ("Erase", "Paint")
        } else {
            ("Paint", "Erase")
        };
        let (input, effect) = match kit.mode {
            Mode::Brush => ("Drag", verb.to_owned()),
            Mode::Line => ("Drag", format!("{verb} a line")),
            Mode::Rectangle => ("Drag", format!("{verb} a rectangle")),
            Mode::Fill => ("Click", format!("{verb} an area")),
            Mode::Pick => return stage.cx.hint("Drag", "Pick tiles to paint with"),
        };
        stage.cx.hint(input, effect);
        stage.cx.hint("Shift", other);
        stage.cx.hint("Ctrl", "Pick");
    }
}

impl TileTool {
    fn press(&mut self, stage: &mut Stage<'_>, board: &Board, cell: IVec2) {
        let press = Press::at(stage, cell);
        if press.mode != Mode::Pick {
            if !stage.can_pick(&board.layer) {
                return stage.cx.toast(
                    Tone::Warning,
                    "This layer is hidden or locked in the hierarchy.",
                );
            }
            if !stage.begin(if press.erase {
                "Erase tiles"
            } else {
                "Paint tiles"
            }) {
                return;
            }
        }
        let at_once = matches!(press.mode, Mode::Brush | Mode::Fill);
        self.stroke = (!at_once || apply(stage, board, press, cell)).then_some(press);
    }
}

fn select_layer(stage: &mut Stage<'_>) {
    let hits = stage
        .pointer
        .map(|at| stage.pick(at, 16))
        .unwrap_or_default();
    let is_layer = |id: &EntityId| stage.view().is_some_and(|view| Layer::of(view, id).is_ok());
    match hits.into_iter().map(|hit| hit.entity).find(is_layer) {
        Some(layer) => stage.cx.documents.select().set([layer]),
        None => stage.cx.toast(
            Tone::Info,
            "Select a tile layer to paint, or add one from the Create menu.",
        ),
    }
}

/// Runs the command of a press, and returns whether that succeeded. A brush goes on from `last`.
fn apply(stage: &mut Stage<'_>, board: &Board, press: Press, last: IVec2) -> bool {
    let kit = stage.cx.stash.entry::<Kit>();
    let (document, entity, brush) = (
        stage.document.clone(),
        board.layer.clone(),
        kit.brush(press.erase),
    );
    let (from, to) = (press.from.to_array(), press.to.to_array());
    let done = match press.mode {
        Mode::Brush => {
            let cells = press.steps(kit, last).into_iter().map(Into::into).collect();
            stage.cx.run(TilesPaint {
                document,
                entity,
                brush,
                cells,
            })
        }
        Mode::Line => stage.cx.run(TilesLine {
            document,
            entity,
            brush,
            from,
            to,
        }),
        Mode::Rectangle => stage.cx.run(TilesRectangle {
            document,
            entity,
            brush,
            from,
            to,
        }),
        Mode::Fill => stage.cx.run(TilesFill {
            document,
            entity,
            brush,
            at: from,
        }),
        Mode::Pick => {
            let picked = stage.cx.run(TilesGet {
                document,
                entity,
                from: Some(from),
                to: Some(to),
            });
            let stamp = picked
                .filter(|picked| picked.count > 0)
                .and_then(|picked| Stamp::parse(picked.rows).ok());
            return stamp.map(|stamp| take_up(stage, board, stamp)).is_some();
        }
    };
    done.is_some()
}

fn take_up(stage: &mut Stage<'_>, board: &Board, stamp: Stamp) {
    let art = board.subject.art(stage.cx).and_then(Result::ok);
    let only = stamp
        .get(IVec2::ZERO)
        .filter(|_| stamp.size() == IVec2::ONE);
    let place = art
        .zip(only)
        .and_then(|(art, cell)| art.sheet.place(cell.tile));
    let kit = stage.cx.stash.entry::<Kit>();
    (kit.stamp, kit.terrain) = (stamp, None);
    kit.chosen = place.map(|place| Area::between(place.as_ivec2(), place.as_ivec2()));
    kit.resume();
}

impl Overlay for TileTool {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        let Some(board) = Board::of(stage) else {
            return;
        };
        let hovering = board.pointed_at(stage).map(|cell| Press::at(stage, cell));
        let Some(press) = self.stroke.or(hovering) else {
            return;
        };
        let art = board.subject.art(stage.cx).and_then(Result::ok);
        let kit = &*stage.cx.stash.entry::<Kit>();
        let stamp = press.stamp(kit);
        let size = stamp.map_or(IVec2::ONE, Stamp::size);
        let block = |corner: IVec2| Area::between(corner, corner + size - 1);
        let blocks: Vec<Area> = match press.mode {
            Mode::Brush => press.steps(kit, press.to).into_iter().map(block).collect(),
            Mode::Line => press
                .steps(kit, press.from)
                .into_iter()
                .take(MOST_PREVIEWED)
                .map(block)
                .collect(),
            Mode::Rectangle | Mode::Pick => vec![press.area()],
            Mode::Fill => vec![Area::between(press.from, press.from)],
        };
        let few = blocks.iter().map(|block| block.count()).sum::<usize>() <= MOST_PREVIEWED;
        if let Some((art, stamp)) = art.zip(stamp).filter(|_| few) {
            let cells = blocks.iter().flat_map(|block| {
                block
                    .cells()
                    .filter_map(|at| Some((at, stamp.get(at - block.min)?)))
            });
            sketch
                .painter()
                .add(ghosts(stage.lens, &board, &art, cells));
        }
        let color = match press.mode {
            Mode::Pick => colors().text_strong,
            _ if press.erase => colors().error,
            _ => colors().accent_text,
        };
        for Area { min, max } in blocks {
            let corners = [min, min.with_x(max.x + 1), max + 1, min.with_y(max.y + 1)];
            let corners: Vec<_> = corners
                .iter()
                .filter_map(|corner| stage.lens.project(board.point(corner.as_vec2())))
                .collect();
            let fill = if stamp.is_some() && few {
                Color32::TRANSPARENT
            } else {
                color.gamma_multiply(0.25)
            };
            sketch.painter().add(Shape::convex_polygon(
                corners,
                fill,
                Stroke::new(1.5, color),
            ));
        }
        if let Some(pointer) = stage
            .pointer
            .filter(|_| press.from != press.to && press.mode != Mode::Brush)
        {
            let IVec2 { x, y } = press.area().size();
            sketch.plate(
                pointer + vec2(16.0, 16.0),
                Align2::LEFT_TOP,
                &format!("{x} × {y}"),
                colors().text_strong,
            );
        }
    }
}

/// Faint pictures of the tiles that are about to be painted.
fn ghosts(
    lens: Lens,
    board: &Board,
    art: &Art,
    cells: impl Iterator<Item = (IVec2, Cell)>,
) -> Mesh {
    let (mut mesh, subject) = (Mesh::with_texture(art.texture.id()), &board.subject);
    for (at, Cell { tile, flip }) in cells {
        let Some(uv) = art.uv(tile) else { continue };
        let size = art.sheet.tile.as_vec2();
        let size = if flip.diagonal {
            Vec2::new(size.y, size.x)
        } else {
            size
        };
        let corner = (at + IVec2::Y).as_vec2()
            + (subject.set.offset * Vec2::new(1.0, -1.0) - size * Vec2::Y) / subject.cell_size;
        let vertex = |point: Vec2| {
            let pos =
                lens.project(board.point(corner + flip.place(point) * size / subject.cell_size))?;
            Some(Vertex {
                pos,
                uv: uv.lerp_inside(vec2(point.x, point.y)),
                color: Color32::from_white_alpha(190),
            })
        };
        if let [Some(a), Some(b), Some(c), Some(d)] =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(vertex)
        {
            let first = mesh.vertices.len() as u32;
            mesh.vertices.extend([a, b, c, d]);
            mesh.indices
                .extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
    }
    mesh
}
