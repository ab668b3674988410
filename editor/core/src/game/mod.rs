//! The game as a program: building it with cargo, finding a player for it, and playing it.
//!
//! Game code never runs in the editor's process. The functions here block until their child process
//! ends, so a window calls them from a [`Job`](crate::job::Job).

mod build;
mod build_folder;
mod cargo;
mod compile;
mod link;
mod live;
mod notices;
mod play;
mod player;
pub(crate) mod process;
mod record;
mod scrub;
pub(crate) mod toolkit;
mod trust;
mod watch;

pub(crate) use build::is_fresh;
pub use build::{BuildOptions, build, build_editor, needs_build};
pub(crate) use cargo::{Binary, refuse_editor_crates};
pub use cargo::{can_build, has_crate};
pub use link::{GameState, Link, Pending};
pub(crate) use live::Live;
pub(crate) use notices::{lack_licences, package_names};
pub use play::{PlayOptions, play};
pub use player::share;
pub(crate) use player::{NOTICES, Player, place_executable, suffix};
pub(crate) use record::build_problems;
pub(crate) use scrub::scrub;
pub use toolkit::{HOST, stock_player};
pub use trust::{NOT_TRUSTED, neutral_folder, own_code, require_trust};
pub use watch::SourceWatcher;
