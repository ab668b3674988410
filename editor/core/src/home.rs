//! The user's own folder.

use std::{env, path::PathBuf};

/// Where Dunlin keeps what belongs to the user and to no project: preferences, trust and extensions.
///
/// `DUNLIN_HOME` replaces it.
pub fn home() -> Option<PathBuf> {
    match env::var_os("DUNLIN_HOME").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok(),
        None => Some(dirs::config_dir()?.join("dunlin")),
    }
}
