//! The editor's interface in egui: theme, widgets and panels. It knows nothing of Bevy.
//!
//! A window makes one [`Editor`] and shows it in every frame. While a project is open, panels, actions
//! and dialogs work through its [`Context`].
//!
//! This crate is a part of the `dunlin` executable, and may change in any release. What is public here is so
//! for that crate, the benchmark and the tests. A custom editor uses `dunlin::run`, and an extension `dunlin_sdk`.

pub mod actions;
pub mod context;
pub mod create;
mod dialogs;
mod editor;
pub mod extensions;
mod game;
pub mod inspector;
mod kinds;
mod live;
mod log;
pub mod panels;
mod picture;
mod preferences;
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
