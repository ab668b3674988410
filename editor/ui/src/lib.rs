//! The editor's interface in egui: theme, widgets and panels. It knows nothing of Bevy.
//!
//! A window makes one [`Editor`] and shows it in every frame. While a project is open, panels, actions
//! and dialogs work through its [`Context`].

pub mod actions;
pub mod context;
pub mod create;
pub mod dialogs;
mod editor;
pub mod extensions;
mod game;
pub mod inspector;
pub mod kinds;
mod live;
mod log;
pub mod panels;
mod picture;
pub mod preferences;
pub mod properties;
mod safety;
mod shell;
pub mod theme;
mod tiles;
pub mod viewport;
pub mod widgets;
mod wiring;
mod words;

pub use context::Context;
pub use editor::{Editor, Options};
pub use log::Log;
