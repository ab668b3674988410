//! Shows what extensions describe: their panels, actions, inspectors, overlays and tools.
//!
//! Extensions hand over data, and never draw. Each part asks its extension only when
//! `Cached` says that the answer may have changed.

mod cached;
mod controls;
mod field;
pub(crate) mod inspector;
mod manager;
mod overlay;
mod panel;
mod parts;
mod service;
mod tool;
mod tree;
mod validators;

use dunlin_core::extensions::Options;

pub(crate) use self::manager::ask_for_trust;
use self::{cached::Cached, inspector::Inspectors};
use crate::{Context, actions::Action, theme::icons};

/// Starts the project's extensions, and lets `dunlin exec` and `dunlin mcp` work through this window.
pub fn install(cx: &mut Context, options: &Options) {
    cx.session.start_extensions(options);
    let plugins = Action::new("help.plugins", "Plugins…", |cx| {
        cx.dialog(manager::Manager::default())
    });
    cx.actions
        .add(plugins.icon(icons::PUZZLE_PIECE).menu("Help", "plugins"));
    let service = service::Service::new(cx, options);
    cx.add_service(service);
    ask_for_trust(cx);
}

/// One part of one extension.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Part {
    extension: String,
    name: String,
}

impl Part {
    /// What layouts and preferences know it by.
    fn id(&self, kind: &str) -> String {
        format!("extension.{kind}.{}/{}", self.extension, self.name)
    }
}

/// The Phosphor icon with a name such as `paint-brush`, or else the icon of extensions.
fn icon(name: &str) -> &'static str {
    let name = name.replace('-', "_");
    let found = icons::ICONS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&name));
    found.map_or(icons::PUZZLE_PIECE, |(_, icon)| icon)
}
