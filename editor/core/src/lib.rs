//! Dunlin's editing core: a project, its open documents, and the commands that change them.
//!
//! Every change is a [`Command`] that runs in a [`Session`]. A command lowers to a few operations that
//! each hold the old and the new state of one entity, header or property, so undo, rollback and the
//! journal need no code from the command. This crate knows nothing of Bevy or egui.

mod command;
pub mod commands;
pub mod disk;
mod edit;
mod examine;
pub mod export;
pub mod extensions;
pub mod game;
mod home;
mod impact;
pub mod job;
mod journal;
mod known_names;
mod landmarks;
pub mod media;
mod problems;
mod project;
pub mod protocol;
pub mod remote;
pub mod scaffold;
mod session;
pub mod shapes;
pub mod spatial;
pub mod tiles;

pub use command::{Command, CommandInfo, Done, Effect};
pub use home::home;
pub use impact::{Impact, ImpactKind};
pub use landmarks::main_camera;
pub use problems::Problems;
pub use project::{AssetIndex, MoveLog, Project};
pub use session::{Clash, Document, Move, ReadAhead, Session, Usage};

/// Every failure is a diagnostic: a stable code, the cause, and the place where there is one.
pub type Result<T = ()> = std::result::Result<T, dunlin_data::Diagnostic>;
