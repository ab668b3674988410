//! Painting tile layers: the viewport's tool, and the panel that holds the palette and edits the tile set.

mod board;
mod details;
mod edges;
mod panel;
mod sheet;
mod subject;
mod terrains;
mod tool;

use dunlin_core::{
    commands::TileBrush,
    tiles::{Area, Cell, Stamp},
};
use egui::Key;
use glam::IVec2;

use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    theme::icons,
    viewport::ToolInfo,
};

const TOOL: &str = "tool.tiles";
const PANEL: &str = "tiles";

/// What a press in the viewport does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Pick,
}

/// The action of each mode, with its title, icon and key.
const MODES: [(Mode, &str, &str, &str, Key); 5] = [
    (
        Mode::Brush,
        "tiles.brush",
        "Tile brush",
        icons::PENCIL_SIMPLE,
        Key::B,
    ),
    (
        Mode::Line,
        "tiles.line",
        "Line of tiles",
        icons::LINE_SEGMENT,
        Key::L,
    ),
    (
        Mode::Rectangle,
        "tiles.rectangle",
        "Rectangle of tiles",
        icons::RECTANGLE,
        Key::U,
    ),
    (
        Mode::Fill,
        "tiles.fill",
        "Fill with tiles",
        icons::PAINT_BUCKET,
        Key::K,
    ),
    (
        Mode::Pick,
        "tiles.pick",
        "Pick tiles",
        icons::EYEDROPPER,
        Key::I,
    ),
];

/// What the tool and the panel share, in the stash.
#[derive(Clone)]
struct Kit {
    mode: Mode,
    erasing: bool,
    stamp: Stamp,
    /// The terrain that is painted in place of the stamp.
    terrain: Option<String>,
    /// The columns and rows of the sheet that are selected.
    chosen: Option<Area>,
}

impl Default for Kit {
    fn default() -> Self {
        let first = Area::between(IVec2::ZERO, IVec2::ZERO);
        Self {
            mode: Mode::default(),
            erasing: false,
            stamp: Stamp::of(first, |_| Some(Cell::new(0))),
            terrain: None,
            chosen: Some(first),
        }
    }
}

impl Kit {
    fn brush(&self, erase: bool) -> TileBrush {
        match (&self.terrain, erase) {
            (None, false) => TileBrush::Tiles(self.stamp.rows()),
            (None, true) => TileBrush::Erase,
            (Some(name), false) => TileBrush::Terrain(name.clone()),
            (Some(_), true) => TileBrush::EraseTerrain,
        }
    }

    /// Has the tool paint, after the user has chosen what with.
    fn resume(&mut self) {
        self.erasing = false;
        if self.mode == Mode::Pick {
            self.mode = Mode::Brush;
        }
    }
}

pub(crate) fn register(cx: &mut Context) {
    cx.stash.entry::<Kit>();
    cx.add_panel(panel::TilesPanel::default());
    cx.add_tool(
        ToolInfo::new(TOOL, "Tile tool", icons::GRID_NINE, None),
        tool::TileTool::default(),
    );
    cx.add_overlay("tile_edges", edges::Edges::default());
    for (mode, id, title, icon, key) in MODES {
        let choose = move |cx: &mut Context| {
            cx.stash.entry::<Kit>().mode = mode;
            cx.choose_tool(TOOL);
        };
        let action = Action::new(id, title, choose)
            .icon(icon)
            .shortcut(Shortcut::key(key))
            .needs(needs_layer);
        cx.actions
            .add(action.checked(move |cx| in_use(cx).is_some_and(|kit| kit.mode == mode)));
    }
    let erase = Action::new("tiles.erase", "Erase tiles", |cx| {
        let was_on = in_use(cx).is_some_and(|kit| kit.erasing);
        cx.stash.entry::<Kit>().erasing = !was_on;
        cx.choose_tool(TOOL);
    });
    let erase = erase
        .icon(icons::ERASER)
        .shortcut(Shortcut::key(Key::B).shift())
        .needs(needs_layer);
    cx.actions
        .add(erase.checked(|cx| in_use(cx).is_some_and(|kit| kit.erasing)));

    let changes: [(_, _, _, _, fn(&Stamp) -> Stamp); 3] = [
        (
            "tiles.flip_x",
            "Flip the brush left to right",
            icons::FLIP_HORIZONTAL,
            Shortcut::key(Key::X).shift(),
            Stamp::flipped_x,
        ),
        (
            "tiles.flip_y",
            "Flip the brush top to bottom",
            icons::FLIP_VERTICAL,
            Shortcut::key(Key::Y).shift(),
            Stamp::flipped_y,
        ),
        (
            "tiles.turn",
            "Turn the brush clockwise",
            icons::ARROW_CLOCKWISE,
            Shortcut::key(Key::Z),
            Stamp::turned,
        ),
    ];
    for (id, title, icon, shortcut, change) in changes {
        let action = Action::new(id, title, move |cx| {
            let kit = cx.stash.entry::<Kit>();
            kit.stamp = change(&kit.stamp);
        });
        let has_stamp = |cx: &Context| {
            needs::that(
                in_use(cx).is_some_and(|kit| kit.terrain.is_none()),
                "Choose tiles to paint with first",
            )
        };
        cx.actions
            .add(action.icon(icon).shortcut(shortcut).needs(has_stamp));
    }
    let add = Action::new(
        "tiles.add_layer",
        "Add a layer with this tile set",
        subject::add_layer,
    )
    .icon(icons::STACK_PLUS);
    cx.actions.add(add.needs(|cx| {
        needs::that(
            subject::get(cx).is_some(),
            "Select a tile layer or a tile set first",
        )
    }));
}

fn in_use(cx: &Context) -> Option<&Kit> {
    cx.stash.get().filter(|_| cx.tool() == TOOL)
}

fn needs_layer(cx: &Context) -> Result<(), String> {
    needs::that(
        subject::get(cx).is_some_and(|subject| subject.layer.is_some()),
        "Select a tile layer first",
    )
}
