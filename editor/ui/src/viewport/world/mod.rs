//! The World editor: a world's rooms on their map, and a room among its neighbours.

mod actions;
mod atlas;
mod outlines;
mod plan;
mod tool;

use dunlin_data::{EntityId, resolve::View};
use egui::{Key, Pos2, Rect};
use glam::Vec3;

pub use atlas::Backdrop;

use self::plan::Area;
use super::{Bounds, Hit, Stage, ToolInfo, view::Camera};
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

/// What a room of the active world covers. With no id it is what they all do, or the room that is being edited.
pub(super) fn bounds(cx: &Context, id: Option<&EntityId>) -> Option<Bounds> {
    let atlas = cx.atlas()?;
    let here = atlas.here.iter().filter(|_| id.is_none());
    (cx.rooms().iter().chain(here))
        .filter(|room| !room.always_loaded && id.is_none_or(|id| room.id == *id))
        .map(|room| {
            Area::of(room)
                .bounds()
                .transformed(&atlas.active_from_world)
        })
        .reduce(Bounds::union)
}

/// The view of a world or a room that is opened for the first time, which shows all of it, or space for some rooms.
pub(super) fn first_camera(cx: &Context, rect: Rect) -> Option<Camera> {
    let on_ground = cx.atlas()?.rooms.iter().any(|room| room.on_ground);
    let window = &cx.session.project().settings().window;
    let screen = Vec3::new(window.width as f32, window.height as f32, 0.0);
    let is_blank = |view: View<'_>| view.path().is_world() && view.scene().entities().len() == 0;
    let space = cx
        .view()
        .is_some_and(is_blank)
        .then(|| Bounds::around(Vec3::ZERO, screen * 1.5));
    let mut camera = Camera::new(!on_ground);
    camera.frame(rect, bounds(cx, None).or(space)?);
    Some(camera)
}
