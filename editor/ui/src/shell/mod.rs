//! The window around the panels: bars, docking, shortcuts, the palette and the launcher.

mod dock;
mod keys;
mod launcher;
mod layout;
mod menus;
mod new_project;
pub(crate) mod palette;
mod status_bar;
mod stored;
mod tab;
mod tab_strip;
mod top_bar;
mod workspace;

pub(crate) use keys::press;
pub(crate) use launcher::Launcher;
pub(crate) use menus::menu;
pub(crate) use stored::Stored;
pub(crate) use workspace::{Departure, Workspace};
