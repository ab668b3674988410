//! The tools that select, move, rotate and scale entities.

mod gizmo;
mod motion;
pub(super) mod place;
mod select;
mod transform;

use egui::Key;

pub(super) use select::whole;

use self::{gizmo::Mode, transform::TransformTool};
use super::ToolInfo;
use crate::{Context, actions::Shortcut, theme::icons};

pub(super) fn register(cx: &mut Context) {
    let tools = [
        ("tool.select", "Select tool", icons::CURSOR, Key::Q, None),
        (
            "tool.move",
            "Move tool",
            icons::ARROWS_OUT_CARDINAL,
            Key::W,
            Some(Mode::Move),
        ),
        (
            "tool.rotate",
            "Rotate tool",
            icons::ARROWS_CLOCKWISE,
            Key::E,
            Some(Mode::Rotate),
        ),
        (
            "tool.scale",
            "Scale tool",
            icons::RESIZE,
            Key::R,
            Some(Mode::Scale),
        ),
    ];
    for (id, title, icon, key, mode) in tools {
        let info = ToolInfo::new(id, title, icon, Some(Shortcut::key(key)));
        cx.add_tool(info, TransformTool::new(mode));
    }
    cx.choose_tool("tool.move");
}
