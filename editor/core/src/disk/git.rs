//! What git needs in order to merge a project's documents.

use std::{
    fs, io,
    path::Path,
    process::{Command, Stdio},
};

use dunlin_data::Diagnostic;

/// The `.gitattributes` of a project.
pub const ATTRIBUTES: &str = "\
# `dunlin merge` merges these by entity and field. The editor offers to register it with git.
*.scene.ron merge=dunlin
*.prop.ron merge=dunlin
*.world.ron merge=dunlin
";

/// The `.gitignore` of a project.
pub const IGNORE: &str = "/.dunlin/\n/target/\n*.dunlin-tmp\n";

const DRIVER_KEY: &str = "merge.dunlin.driver";

fn git(root: &Path, arguments: &[&str]) -> io::Result<String> {
    let mut git = Command::new("git");
    let output = git
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(io::Error::other(
            String::from_utf8_lossy(&output.stderr).trim(),
        )),
    }
}

fn has_attributes(root: &Path) -> io::Result<bool> {
    let answer = git(root, &["check-attr", "merge", "assets/a.scene.ron"])?;
    Ok(answer.trim_end().ends_with(": dunlin"))
}

/// How git merges a project's documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The project is in no clone, or there is no git.
    NoClone,
    /// Line by line, as the project asks for nothing else, or is only a part of its repository.
    Unused,
    /// Line by line: the project asks for the driver, and this clone lacks it.
    Wanted,
    /// With `dunlin merge`.
    Registered,
}

/// Asks git how it would merge the documents of the project at `root`.
pub fn driver(root: &Path) -> Driver {
    match has_attributes(root) {
        Err(_) => Driver::NoClone,
        Ok(false) => Driver::Unused,
        Ok(true) if git(root, &["config", "--get", DRIVER_KEY]).is_ok() => Driver::Registered,
        // A project that lies inside a larger repository does not speak for that repository.
        Ok(true) if !root.join(".git").exists() => Driver::Unused,
        Ok(true) => Driver::Wanted,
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
        let attributes = has_attributes(root)?;
        git(root, &["config", "--local", DRIVER_KEY, &driver])?;
        git(
            root,
            &["config", "--local", "merge.dunlin.name", "Dunlin documents"],
        )?;
        if attributes {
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
