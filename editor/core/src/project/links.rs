//! A project may come from anybody, so the files that Dunlin writes of its own accord must not lead out of it.

use std::path::Path;

use dunlin_data::{Diagnostic, ProjectFile};
use walkdir::{DirEntry, WalkDir};

use super::Project;
use crate::{Result, disk};

/// Fails if `dunlin.ron`, the schema, `.dunlin` or anything in that is a link out of the project.
pub(super) fn refuse_links_out(root: &Path) -> Result {
    // Deleted assets may be links, and cargo's folder is its own affair. Dunlin writes through neither.
    let foreign = [".dunlin/trash", ".dunlin/extensions/target"].map(|name| root.join(name));
    let is_ours = |entry: &DirEntry| {
        let folder = entry.path().parent();
        foreign.iter().all(|foreign| folder != Some(foreign))
    };
    let private = WalkDir::new(root.join(".dunlin")).min_depth(1);
    let private = private.into_iter().filter_entry(is_ours).flatten();
    let mut own = [ProjectFile::NAME, Project::SCHEMA, ".dunlin"]
        .map(|name| root.join(name))
        .into_iter()
        .chain(private.map(DirEntry::into_path));
    let leads_out = |link: &Path| !(link.exists() && disk::is_inside(root, link));
    let Some(link) = own.find(|path| path.is_symlink() && leads_out(path)) else {
        return Ok(());
    };
    let message = format!(
        "{} is a link that leads outside the project, or nowhere; remove it, or put a copy in its place",
        link.display()
    );
    Err(Diagnostic::error("outside_project", message))
}
