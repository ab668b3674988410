//! What git needs in order to merge a project's documents.

mod repository;

use std::{
    fs, io,
    path::Path,
    process::{Command, Stdio},
};

use dunlin_data::Diagnostic;
use repository::Repository;

use crate::game::neutral_folder;

/// The `.gitattributes` of a project.
pub const ATTRIBUTES: &str = "\
# `dunlin merge` merges these by entity and field. The editor offers to register it with git.
*.scene.ron merge=dunlin
*.prop.ron merge=dunlin
*.world.ron merge=dunlin
";

/// The `.gitignore` of a project.
pub const IGNORE: &str = "/.dunlin/\n/target/\n*.dunlin-tmp\n";

/// Sets a key in the clone's configuration. Git is given the file and runs elsewhere, so it obeys nothing in it.
fn configure(repository: &Repository, key: &str, value: &str) -> io::Result<()> {
    let output = Command::new("git")
        .args(["config", "--file"])
        .arg(repository.config())
        .args(["--replace-all", key, value])
        .current_dir(neutral_folder())
        .stdin(Stdio::null())
        .output()?;
    match output.status.success() {
        true => Ok(()),
        false => Err(io::Error::other(
            String::from_utf8_lossy(&output.stderr).trim(),
        )),
    }
}

/// Whether a file of attributes that applies to the project's documents names the driver.
fn has_attributes(repository: &Repository, root: &Path) -> bool {
    let assets = root.join("assets");
    let folders = assets.ancestors();
    let mut files = (folders.take_while(|folder| folder.starts_with(&repository.top)))
        .map(|folder| folder.join(".gitattributes"))
        .filter(|file| !file.is_symlink())
        .chain([repository.folder.join("info/attributes")]);
    files.any(|file| {
        let text = repository::text(&file);
        let rules = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        rules
            .flat_map(str::split_whitespace)
            .any(|word| word == "merge=dunlin")
    })
}

/// How git merges a project's documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The project is in no clone.
    NoClone,
    /// Line by line, as the project asks for nothing else, or is only a part of its repository.
    Unused,
    /// Line by line: the project asks for the driver, and this clone lacks it.
    Wanted,
    /// With `dunlin merge`.
    Registered,
}

/// How git would merge the documents of the project at `root`. It reads files, and runs nothing.
pub fn driver(root: &Path) -> Driver {
    let Some(repository) = Repository::around(root) else {
        return Driver::NoClone;
    };
    match repository.setting(r#"merge "dunlin""#, "driver") {
        _ if !has_attributes(&repository, root) => Driver::Unused,
        Some(_) => Driver::Registered,
        // A project that lies inside a larger repository does not speak for that repository.
        None if repository.top != root => Driver::Unused,
        None => Driver::Wanted,
    }
}

/// Has this clone merge documents with `program`, the `dunlin` executable.
pub fn register_driver(root: &Path, program: &Path) -> Result<(), Diagnostic> {
    // Git expands `%` in the line, and then gives it to a shell.
    let program = program.to_string_lossy().replace('%', "%%");
    let driver = format!(
        "'{}' merge %O %A %B --path %P",
        program.replace('\'', r"'\''")
    );
    let register = || {
        let repository = Repository::around(root)
            .ok_or_else(|| io::Error::other("the project is not in a git clone"))?;
        configure(&repository, "merge.dunlin.driver", &driver)?;
        configure(&repository, "merge.dunlin.name", "Dunlin documents")?;
        if has_attributes(&repository, root) {
            return Ok(());
        }
        let file = root.join(".gitattributes");
        if file.is_symlink() {
            return Err(io::Error::other(
                ".gitattributes is a link, which git does not follow",
            ));
        }
        let mut lines = if file.exists() {
            fs::read(&file)?
        } else {
            Vec::new()
        };
        if lines.last().is_some_and(|last| *last != b'\n') {
            lines.push(b'\n');
        }
        lines.extend(ATTRIBUTES.as_bytes());
        super::replace(&file, &lines)
    };
    register().map_err(|error| {
        Diagnostic::error(
            "git_failed",
            format!("cannot register the merge driver: {error}"),
        )
    })
}
