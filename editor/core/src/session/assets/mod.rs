//! Moving, importing and deleting files, and finding what uses them.

mod delete;
mod import;
mod ledger;
mod map_paths;
mod model_uris;
mod moving;
mod remap;
mod scene_moves;
mod usages;

use std::fs;

use dunlin_data::{AssetPath, Diagnostic};
pub(super) use ledger::Ledger;
pub use moving::Move;
pub use usages::Usage;

use super::Session;
use crate::{
    Result, disk,
    project::names::{self, folded, portable_name},
};

/// A path from the project's folder, as a [`Plan`](crate::disk::Plan) takes it.
pub(super) fn in_project(path: &AssetPath) -> String {
    format!("assets/{path}")
}

/// Refuses a new path that the list of assets would leave out.
pub(super) fn refuse_hidden(path: &AssetPath) -> Result {
    if path.as_str().split('/').any(|part| part.starts_with('.')) {
        let message = format!("{path} would be hidden, since a part of it starts with a dot");
        return Err(Diagnostic::error("bad_arguments", message));
    }
    Ok(())
}

fn unportable(path: &AssetPath, fault: &str) -> Diagnostic {
    Diagnostic::error(
        "unportable_name",
        format!("nothing can be named {path}: {fault}"),
    )
}

/// `name` in `folder`, which is `assets/` itself if it is `None`.
pub(super) fn child(folder: Option<&AssetPath>, name: &str) -> Result<AssetPath> {
    let path = folder.map_or_else(|| name.to_owned(), |folder| format!("{folder}/{name}"));
    let invalid =
        |error: dunlin_data::NameError| Diagnostic::error("bad_arguments", error.to_string());
    path.parse().map_err(invalid)
}

/// Whether `path` is `outer`, or lies in it.
fn within(path: &AssetPath, outer: &AssetPath) -> bool {
    let rest = path.as_str().strip_prefix(outer.as_str());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Session {
    /// The file, folder or unsaved document that has this name in any letter case.
    fn holder_of(&self, path: &AssetPath) -> Option<AssetPath> {
        let name = folded(path.as_str());
        let mut others = self.assets.folders().iter().chain(self.documents.keys());
        (self.assets.spelling(path))
            .or_else(|| others.find(|other| folded(other.as_str()) == name))
            .or_else(|| {
                path.to_path(&self.project.assets())
                    .symlink_metadata()
                    .is_ok()
                    .then_some(path)
            })
            .cloned()
    }

    /// Refuses a path that the list of assets would leave out, or that not every system can hold.
    /// Folders that are there already do not count, and nor does `leaving`, which moves to this path.
    pub(crate) fn check_new_path(&self, path: &AssetPath, leaving: Option<&AssetPath>) -> Result {
        refuse_hidden(path)?;
        let parts = std::iter::successors(Some(path.clone()), AssetPath::parent);
        for part in parts.take_while(|part| !self.assets.folders().contains(part)) {
            let other = self
                .holder_of(&part)
                .filter(|other| *other != part && Some(other) != leaving);
            if let Some(taken) = other.as_ref().filter(|_| part == *path) {
                let message = format!("{taken} exists already");
                return Err(Diagnostic::error("already_exists", message));
            }
            if let Some(fault) = names::name_fault(part.file_name()).or(other.map(names::clash)) {
                return Err(unportable(&part, &fault));
            }
        }
        Ok(())
    }

    /// A free name beside `path`: `main.scene.ron` gives `main WORD.scene.ron`, then `main WORD 2.scene.ron`.
    pub(in crate::session) fn unused_name(
        &self,
        path: &AssetPath,
        word: &str,
    ) -> Result<AssetPath> {
        let (folder, stem) = (path.parent(), path.stem());
        let extension = &path.file_name()[stem.len()..];
        let mut count = 0;
        loop {
            count += 1;
            let name = match count {
                1 => format!("{stem} {word}{extension}"),
                _ => format!("{stem} {word} {count}{extension}"),
            };
            let name = child(folder.as_ref(), &portable_name(&name))?;
            if self.holder_of(&name).is_none() {
                return Ok(name);
            }
        }
    }

    /// Makes a folder, with any that are missing above it.
    pub(crate) fn create_folder(&mut self, folder: &AssetPath) -> Result {
        let path = self.project.file(folder)?;
        self.rescan();
        if let Some(taken) = self.holder_of(folder) {
            let message = format!("{taken} exists already");
            return Err(Diagnostic::error("already_exists", message));
        }
        self.check_new_path(folder, None)?;
        fs::create_dir_all(&path).map_err(|error| disk::io_error("make", &path, &error))?;
        self.rescan();
        Ok(())
    }

    /// Refuses a path that names no file, folder or unsaved document.
    fn require_asset(&self, path: &AssetPath) -> Result {
        let fault = self.asset_fault(path);
        fault
            .filter(|_| !self.assets.folders().contains(path))
            .map_or(Ok(()), Err)
    }
}
