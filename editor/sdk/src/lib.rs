//! Write extensions for the Dunlin editor in safe Rust.
//!
//! ```
//! use dunlin_sdk::prelude::*;
//!
//! struct Lamps;
//!
//! impl Extension for Lamps {
//!     fn init(setup: &mut Setup<Self>) -> Result<Self> {
//!         let add = Command::new("add", "Adds a lamp.").argument("document", Kind::Document, "The scene.");
//!         setup.command(add, |_, editor, args: Value| {
//!             let lamp = json!({"document": args["document"], "name": "Lamp", "components": {"PointLight": {}}});
//!             editor.run("entity.create", lamp)
//!         })?;
//!         setup.panel(Panel::new("panel", "Lamps"), |_, _, _| {
//!             Ok(Widget::button("Add lamp", Action::new("add").with("document", "$document")))
//!         })?;
//!         Ok(Self)
//!     }
//! }
//!
//! dunlin_sdk::export!(Lamps);
//! ```
//!
//! [`abi`] is the C interface of `include/dunlin.h`, and [`message`] holds the JSON that crosses it.
//! The editor uses both as they are. [`Extension`], [`Setup`] and [`Editor`] wrap them for extensions.
//! This crate knows nothing of Bevy, egui or the editor's own types.

pub mod abi;
mod editor;
mod error;
mod glue;
pub mod message;
mod setup;

pub use editor::Editor;
pub use error::{Error, Result};
#[doc(hidden)]
pub use glue::table;
pub use setup::{Extension, Setup};

/// What most extensions use.
pub mod prelude {
    pub use serde_json::{Value, json};

    pub use crate::{Editor, Error, Extension, Result, Setup, message::*};
}
