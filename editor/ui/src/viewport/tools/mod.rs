//! The tools and overlays that come with the editor.

mod colliders;
mod fields;
mod gizmo;
mod motion;
pub(super) mod near;
pub(super) mod place;
pub(super) mod scenery;
mod select;
pub(super) mod shape;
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
    cx.add_overlay("scenery", scenery::Scenery);
    shape::register(cx);
    cx.add_overlay("fields", fields::FieldHandles::default());
    cx.add_overlay("interface", super::interface::NodeHandles::default());
    cx.choose_tool("tool.move");
}

/// Whether the tool in use is one that selects, and so leaves room for the handles of what is selected.
pub(super) fn selects(cx: &Context) -> bool {
    [
        "tool.select",
        "tool.move",
        "tool.rotate",
        "tool.scale",
        shape::SHAPE_TOOL,
    ]
    .contains(&cx.tool())
}
