//! The panels that dock in the window.

mod assets;
mod console;
mod hierarchy;
mod history;
mod messages;
mod problems;
pub(crate) mod scrolling;

use egui::Ui;

pub(crate) use assets::{Audition, asset_folder, guess_cut, show_asset};
pub(crate) use hierarchy::rename_entity;

use crate::{Context, theme::Tone};

/// The ids of the panels that come with the editor.
pub mod ids {
    /// The tree of entities.
    pub const HIERARCHY: &str = "hierarchy";
    /// The scene.
    pub const VIEWPORT: &str = "viewport";
    /// The fields of what is selected.
    pub const INSPECTOR: &str = "inspector";
    /// The tree of properties.
    pub const PROPERTIES: &str = "properties";
    /// The files under `assets/`.
    pub const ASSETS: &str = "assets";
    /// The diagnostics.
    pub const PROBLEMS: &str = "problems";
    /// The log.
    pub const CONSOLE: &str = "console";
    /// The graph of a scene's connections.
    pub const CONNECTIONS: &str = "connections";
    /// The undo steps.
    pub const HISTORY: &str = "history";
}

/// The part of the window that a panel first appears in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// With the hierarchy.
    Left,
    /// With the viewport.
    Center,
    /// With the inspector.
    Right,
    /// With the assets.
    Bottom,
}

/// A dockable part of the window. Add one with [`Context::add_panel`].
pub trait Panel {
    /// What the saved layout knows it by.
    fn id(&self) -> &str;

    /// The words on its tab.
    fn title(&self) -> &str;

    /// The icon on its tab, one of [`crate::theme::icons`].
    fn icon(&self) -> &'static str;

    /// Where it goes until the user moves it.
    fn side(&self) -> Side;

    /// Whether it is open before the user asks for it.
    fn starts_open(&self) -> bool {
        true
    }

    /// A count to show on its tab.
    fn badge(&self, _cx: &Context) -> Option<(Tone, usize)> {
        None
    }

    /// Called once, when it is added: the place to add its actions.
    fn setup(&mut self, _cx: &mut Context) {}

    /// Called in every frame before any panel is drawn, even while this one is out of sight.
    fn update(&mut self, _cx: &mut Context) {}

    /// Draws it. `ui` has no margin, and is clipped to the panel.
    fn ui(&mut self, ui: &mut Ui, cx: &mut Context);
}

/// Adds the panels that need nothing from outside this crate.
pub(crate) fn register(cx: &mut Context) {
    cx.add_panel(hierarchy::Hierarchy);
    cx.add_panel(assets::Assets::default());
    cx.add_panel(crate::inspector::InspectorPanel::default());
    cx.add_panel(crate::properties::PropertiesPanel::default());
    cx.add_panel(problems::Problems::default());
    cx.add_panel(console::Console::default());
    cx.add_panel(history::History::default());
}
