//! Making folders under `assets/`.

use std::fs;

use dunlin_data::{AssetPath, Diagnostic};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Command, Done, Effect, Result, Session, disk};

/// Makes an empty folder, with any that are missing above it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetCreateFolder {
    /// The folder, by its path under assets/.
    pub folder: AssetPath,
}

impl Command for AssetCreateFolder {
    const NAME: &str = "asset.create_folder";
    const TITLE: &str = "New folder";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let folder = &self.folder;
        if folder.as_str().split('/').any(|part| part.starts_with('.')) {
            let message = format!("{folder} would be hidden, since a part of it starts with a dot");
            return Err(Diagnostic::error("bad_arguments", message));
        }
        let path = session.project().file(folder)?;
        if path.exists() {
            let message = format!("{folder} exists already");
            return Err(Diagnostic::error("already_exists", message));
        }
        fs::create_dir_all(&path).map_err(|error| disk::io_error("make", &path, &error))?;
        session.rescan();
        Ok(Done {})
    }
}
