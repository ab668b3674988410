//! Deleting files in a way that can be taken back.

use std::{fs, path::Path};

use dunlin_data::{AssetPath, Diagnostic};

use super::{in_project, within};
use crate::{Result, Session, disk};

impl Session {
    /// Moves files and folders to the system's trash. Unless `force` is set, it refuses those that
    /// something else uses, or that have unsaved edits.
    pub(crate) fn delete_assets(&mut self, assets: &[AssetPath], force: bool) -> Result {
        self.refresh();
        self.relist();
        assets
            .iter()
            .try_for_each(|asset| self.require_asset(asset))?;
        let is_doomed = |path: &AssetPath| assets.iter().any(|asset| within(path, asset));
        let open: Vec<_> = self
            .documents
            .keys()
            .filter(|path| is_doomed(path))
            .cloned()
            .collect();
        if !force {
            let dirty = |path: &&AssetPath| self.documents.get(*path).is_some_and(|d| d.is_dirty());
            if let Some(path) = open.iter().find(dirty) {
                let message =
                    format!("{path} has unsaved edits; set force to delete it all the same");
                return Err(Diagnostic::error("unsaved_edits", message));
            }
            let mut usages = self.usages(assets).into_iter();
            if let Some(usage) =
                usages.find(|usage| !usage.file.parse().is_ok_and(|user| is_doomed(&user)))
            {
                let (asset, user) = (usage.asset, usage.file);
                let message =
                    format!("{asset} is used by {user}; set force to delete it all the same");
                return Err(Diagnostic::error("in_use", message));
            }
        }
        let discard = |asset: &AssetPath| {
            let file = self.project.file(asset)?;
            match file.exists().then(|| trash::delete(&file)) {
                Some(Err(error)) => set_aside(self.project.root(), asset, &error),
                _ => Ok(()),
            }
        };
        let outcome = assets.iter().try_for_each(discard);
        for path in open {
            if outcome.is_ok() || !path.to_path(&self.project.assets()).exists() {
                self.forget(&path);
            }
        }
        self.relist();
        outcome
    }
}

/// Where there is no trash, the project has one of its own.
fn set_aside(root: &Path, asset: &AssetPath, error: &trash::Error) -> Result {
    let folder = format!(".dunlin/trash/{:08x}", fastrand::u32(..));
    let file = root.join(in_project(asset));
    disk::private_folder(root, &folder)
        .and_then(|folder| fs::rename(&file, folder.join(asset.file_name())))
        .map_err(|error| disk::io_error("delete", &file, &error))?;
    tracing::warn!("{asset} is in {folder}, since the system's trash did not take it: {error}");
    Ok(())
}
