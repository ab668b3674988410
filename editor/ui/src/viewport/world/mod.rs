//! The World editor: a world's rooms on their map, and a room among its neighbours.

mod actions;
mod atlas;
mod outlines;
mod plan;
mod tool;

use dunlin_data::EntityId;
use egui::{Key, Pos2};

pub use atlas::Backdrop;

use self::plan::Area;
use super::{Bounds, Hit, Stage, ToolInfo};
use crate::{Context, actions::Shortcut, theme::icons};

const TOOL: &str = "tool.room";

pub(super) fn register(cx: &mut Context) {
    actions::register(cx);
    cx.add_overlay("rooms", outlines::Outlines::default());
}

/// Brings the map up to date, and offers the room tool for as long as a world is shown.
pub(super) fn update(cx: &mut Context) {
    atlas::update(cx);
    let in_world = cx.documents.active().is_some_and(|path| path.is_world());
    match (in_world, cx.actions.get(TOOL).is_some()) {
        (true, false) => {
            let key = Some(Shortcut::key(Key::M));
            let info = ToolInfo::new(TOOL, "Room tool", icons::MAP_TRIFOLD, key);
            cx.add_tool(info, tool::RoomTool::default());
            cx.choose_tool(TOOL);
        }
        (false, true) => {
            if cx.tool() == TOOL {
                cx.choose_tool("tool.move");
            }
            cx.remove_tool(TOOL);
        }
        _ => {}
    }
}

/// The rooms of the active world at a point of the screen, smallest first.
pub(super) fn rooms_at(stage: &Stage<'_>, at: Pos2) -> Vec<Hit> {
    let rooms = stage.cx.rooms().iter().filter(|room| !room.always_loaded);
    let mut hits: Vec<_> = rooms
        .filter(|room| stage.can_pick(&room.id))
        .filter_map(|room| {
            let area = Area::of(room);
            let point = area.plane.under(&stage.lens, at)?;
            let hit = Hit {
                entity: room.id.clone(),
                point: area.plane.lift(point),
            };
            (area.contains(point)).then(|| (area.size().element_product(), hit))
        })
        .collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    hits.into_iter().map(|(_, hit)| hit).collect()
}

/// What a room of the active world covers, or with no id, what they all do.
pub(super) fn bounds(cx: &Context, id: Option<&EntityId>) -> Option<Bounds> {
    let rooms = cx.rooms().iter().filter(|room| !room.always_loaded);
    rooms
        .filter(|room| id.is_none_or(|id| room.id == *id))
        .map(|room| Area::of(room).bounds())
        .reduce(Bounds::union)
}
