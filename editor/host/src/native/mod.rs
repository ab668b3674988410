//! Everything that touches an extension's machine code.

#![allow(unsafe_code, reason = "opens libraries and calls the C interface")]

mod crash;
mod elf;
mod instance;
mod library;
mod run_folder;
mod stdout;

pub use crash::{CrashListener, on_crash};
pub(crate) use instance::{Instance, Outcome};
pub(crate) use run_folder::RunFolder;
pub use stdout::claim_stdout;
