//! What git needs in order to merge a project's documents.

mod command;
mod repository;

use std::{
    fs, io,
    path::Path,
    process::{Command, Stdio},
};

use dunlin_data::{AssetKind, AssetPath, Diagnostic};
use repository::Repository;

use crate::game::neutral_folder;

/// The `.gitattributes` of a project.
pub const ATTRIBUTES: &str = "\
# `dunlin merge` merges these by entity and field. The editor offers to register it with git.
*.scene.ron merge=dunlin
*.prop.ron merge=dunlin
*.world.ron merge=dunlin
dunlin.ron merge=dunlin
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
    /// With a program that is gone, or with a command that would drop a side if it were.
    Outdated,
    /// With `dunlin merge`.
    Registered,
}

/// The command that is registered as the merge driver of the project at `root`.
pub fn driver_command(root: &Path) -> Option<String> {
    Repository::around(root)?.setting(r#"merge "dunlin""#, "driver")
}

/// An error for each document that the merge under way could not merge because the driver's program
/// is missing. Git has kept our side of it, with no sign of theirs.
pub(crate) fn dropped_sides(root: &Path) -> Vec<Diagnostic> {
    let Some((repository, driver)) = Repository::around(root).zip(driver_command(root)) else {
        return Vec::new();
    };
    let Some(program) = command::missing_program(&driver) else {
        return Vec::new();
    };
    let message = repository::text(&repository.own_folder.join("MERGE_MSG"));
    let conflicted = message.lines().filter_map(|line| line.strip_prefix("#\t"));
    let documents = conflicted.filter_map(|file| {
        let path = AssetPath::under(&root.join("assets"), &repository.top.join(file))?;
        matches!(path.kind(), AssetKind::Scene | AssetKind::Property).then_some(path)
    });
    let problem = |path: AssetPath| {
        let message = format!(
            "git left their side out of this file, because its merge driver {program} is missing; \
            run `dunlin merge --register` on the project, and then `git checkout --merge` on the file"
        );
        Diagnostic::error("merge_conflict", message).in_asset(&path)
    };
    documents.map(problem).collect()
}

/// How git would merge the documents of the project at `root`. It reads files, and runs nothing.
pub fn driver(root: &Path) -> Driver {
    let Some(repository) = Repository::around(root) else {
        return Driver::NoClone;
    };
    match driver_command(root) {
        _ if !has_attributes(&repository, root) => Driver::Unused,
        Some(line) if command::is_sound(&line) => Driver::Registered,
        Some(_) => Driver::Outdated,
        // A project that lies inside a larger repository does not speak for that repository.
        None if repository.top != root => Driver::Unused,
        None => Driver::Wanted,
    }
}

/// Has this clone merge documents with `program`, the `dunlin` executable.
pub fn register_driver(root: &Path, program: &Path) -> Result<(), Diagnostic> {
    let driver = command::running(program);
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
