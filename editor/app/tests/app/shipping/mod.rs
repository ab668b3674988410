//! From `dunlin new` to a standalone game, through the real binaries.

mod command_line;
mod custom_editor;
mod dependencies;
mod destination;
mod existing_game;
mod export;
mod game_crate;
mod installed;
pub mod media;
pub mod models;
mod physics;
mod player;
pub mod privacy;
mod saves;
mod upgrade;
