//! The Dunlin editor: its command line, its window and the viewport's renderer.
//!
//! The `dunlin` binary is this library and nothing more. A game that wants its own systems or materials
//! in the viewport builds a custom editor:
//!
//! ```no_run
//! use bevy::prelude::*;
//!
//! fn main() -> std::process::ExitCode {
//!     dunlin::run(edit_time)
//! }
//!
//! fn edit_time(app: &mut App) {
//!     app.add_systems(Update, |mut gizmos: Gizmos| {
//!         gizmos.circle_2d(Vec2::ZERO, 100.0, Color::WHITE);
//!     });
//! }
//! ```

mod cli;
mod extensions;
mod viewport;
mod window;

use std::process::ExitCode;

use bevy::app::{App, Plugins};
#[doc(hidden)]
pub use window::Windowless;

/// Runs the command line, and with it the editor, with `edit_time` added to the viewport's Bevy app.
///
/// Those plugins see a world that mirrors the open scene, with every component that is linked into the
/// binary. Nothing is ever read back from that world, so they cannot change the document. The editor
/// draws no frames while it is idle: a system that animates writes `bevy::window::RequestRedraw`.
pub fn run<M>(edit_time: impl Plugins<M>) -> ExitCode {
    cli::main(|app: &mut App| {
        app.add_plugins(edit_time);
    })
}
