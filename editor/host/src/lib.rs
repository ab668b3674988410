//! Finds, checks, loads and calls editor extensions.
//!
//! 1. `discovery` reads the [`Manifest`]s in every extension folder.
//! 2. [`graph`] decides, without opening a library, which can load and in what order.
//! 3. `native` opens copies of the libraries, and is the only code that touches the C interface.
//! 4. [`Extensions`] holds what is running, and a [`Driver`] starts, reloads and calls it.
//!
//! [`workshop`] scaffolds and builds extensions. This crate knows nothing of documents, Bevy or egui:
//! it reaches the editor through the [`Editor`] trait.

mod arguments;
mod discovery;
mod files;
mod fingerprint;
pub mod graph;
mod manifest;
mod memory;
mod native;
mod running;
mod version;
pub mod workshop;

pub use arguments::json_schema;
pub use discovery::{Folders, Origin};
pub use dunlin_sdk::{Error, Result, message};
pub use fingerprint::fingerprint;
pub use manifest::{Dependency, Manifest, Need};
pub use memory::Memory;
pub use native::{CrashListener, claim_stdout, on_crash};
pub use running::{Contributions, Driver, Editor, Entry, Extensions, State, fill};
pub use version::{Version, Wanted};
