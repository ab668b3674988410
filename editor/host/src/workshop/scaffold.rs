//! Writes the files of a new extension.

use std::path::PathBuf;

use super::sdk;
use crate::{
    Error, Folders, Origin, Result, files,
    manifest::{SUFFIX, check_id},
};

/// Makes the extension `id` under the project's `plugins` folder, and returns its source folder.
pub fn scaffold(folders: &Folders, id: &str) -> Result<PathBuf> {
    check_id(id).map_err(|message| Error::new("invalid_id", message))?;
    let name = id.replace(['.', '-'], "_").to_lowercase();
    let plugins = folders.project.join("plugins");
    let (source, manifest) = (plugins.join(&name), plugins.join(format!("{name}{SUFFIX}")));
    let namesake = (folders.discover().into_iter())
        .find(|found| found.origin == Origin::Project && found.id == id)
        .and_then(|found| found.file);
    let in_the_way = [&source, &manifest]
        .into_iter()
        .find(|path| path.symlink_metadata().is_ok());
    if let Some(path) = namesake.as_ref().or(in_the_way) {
        let message = format!("cannot make {id}: {} exists already", path.display());
        return Err(Error::new("already_exists", message));
    }

    // The suffix keeps the crate's name clear of keywords and of its dependencies' names.
    let lead = if name.starts_with(char::is_alphabetic) {
        ""
    } else {
        "x"
    };
    let library = format!("{lead}{name}_editor");
    let mut title = id.rsplit('.').next().unwrap_or(id).replace(['_', '-'], " ");
    if let Some(first) = title.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sdk::unpack(&folders.project)?;
    for (path, template) in [
        (
            source.join("Cargo.toml"),
            include_str!("../../templates/Cargo.toml.in"),
        ),
        (
            source.join("src/lib.rs"),
            include_str!("../../templates/lib.rs.in"),
        ),
        (source.join(".gitignore"), "/target\n"),
        // Cargo keeps only what the crate uses: versions that are tested, and need no download.
        (
            source.join("Cargo.lock"),
            include_str!("../../../../Cargo.lock"),
        ),
        (manifest, include_str!("../../templates/plugin.ron.in")),
    ] {
        let text = template.replace("{{id}}", id).replace("{{title}}", &title);
        files::replace(&path, text.replace("{{library}}", &library).as_bytes())?;
    }
    Ok(source)
}
