//! Drawing and editing `WorldShape`s in the 2D view.
//!
//! The one selected shape has handles with every tool that selects. The shape tool adds vertices and
//! selects them by box, and the draw tool makes new shapes and holes.

mod actions;
mod bar;
mod draw;
mod editing;
mod paint;
mod pen;
mod picked;
mod placed;
mod pull;
mod snap;
mod tool;

use egui::Key;

pub(crate) use self::{
    actions::{aim_menu, delete_picked, menu},
    paint::outline,
    picked::Picked,
};
pub(super) use self::{
    paint::{marks, rings},
    picked::{enclose_vertices, unpick},
    placed::Placed,
};
use crate::{Context, actions::Shortcut, theme::icons, viewport::ToolInfo};

pub(super) const SHAPE_TOOL: &str = "tool.shape";
const DRAW_TOOL: &str = "tool.draw";

pub(super) fn register(cx: &mut Context) {
    let info = |id, title, icon, key| ToolInfo::new(id, title, icon, Some(Shortcut::key(key)));
    cx.add_tool(
        info(SHAPE_TOOL, "Shape tool", icons::POLYGON, Key::V),
        tool::ShapeTool::default(),
    );
    cx.add_tool(
        info(DRAW_TOOL, "Draw tool", icons::PEN_NIB, Key::P),
        draw::DrawTool::default(),
    );
    cx.add_overlay("shapes", editing::Editing::default());
    actions::register(cx);
}
