//! Reading and writing files so that a crash or a failure leaves each wholly old or wholly new.

mod digest;
mod driver;
pub mod git;
pub(crate) mod lock;
mod plan;
mod replace;
mod stamp;
mod watcher;

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

pub(crate) use digest::Digest;
pub use driver::merge_files;
use dunlin_data::{Diagnostic, limits};
pub(crate) use plan::{Plan, finish_interrupted};
pub(crate) use replace::{cause, discard, replace};
pub(crate) use stamp::Stamp;
pub(crate) use watcher::Watcher;

use crate::Result;

/// The error for a failed attempt to `verb` a file.
pub fn io_error(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    let code = if error.kind() == io::ErrorKind::NotFound {
        "not_found"
    } else {
        "io"
    };
    Diagnostic::error(code, format!("cannot {verb} {}: {error}", path.display()))
}

/// Reads a text file, unless it is past the size limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| io_error("read", path, &error);
    let about = fs::metadata(path).map_err(failed)?;
    if !about.is_file() {
        return Err(Diagnostic::error(
            "io",
            format!("{} is not a file", path.display()),
        ));
    }
    if about.len() > limits::FILE_BYTES {
        let message = format!(
            "the file has {} bytes, and the limit is {}",
            about.len(),
            limits::FILE_BYTES
        );
        return Err(Diagnostic::error("too_large", message));
    }
    let mut bytes = Vec::with_capacity(about.len() as usize);
    File::open(path)
        .and_then(|mut file| file.read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(bytes)
}

/// Replaces a file's content all at once, or makes the file and its folders. Permissions and links are kept.
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    (folder.and_then(|()| replace(path, bytes)))
        .map_err(|error| write_error("write", path.display(), &error))
}

fn write_error(verb: &str, file: impl std::fmt::Display, error: &io::Error) -> Diagnostic {
    Diagnostic::error("io", format!("cannot {verb} {file}: {}", cause(error)))
}

/// Makes `.dunlin` or a folder in it, which git then ignores whatever the project's own rules are.
pub(crate) fn private_folder(root: &Path, folder: &str) -> io::Result<PathBuf> {
    // A project that has vanished is not made again just to hold this.
    root.metadata()?;
    let (folder, ignore) = (root.join(folder), root.join(".dunlin/.gitignore"));
    fs::create_dir_all(&folder)?;
    if ignore.symlink_metadata().is_err() {
        fs::write(ignore, "*\n")?;
    }
    Ok(folder)
}

/// Whether a file lies or would lie among those of the project at `root`, once links are followed.
/// Git's own folder does not count, since what is written there can run code.
pub(crate) fn is_inside(root: &Path, file: &Path) -> bool {
    let file = replace::followed(file);
    let real = file.ancestors().find_map(|part| part.canonicalize().ok());
    let within = real.as_ref().and_then(|real| real.strip_prefix(root).ok());
    within.is_some_and(|within| !within.iter().any(|part| part.eq_ignore_ascii_case(".git")))
}

/// Whether something has exactly this name, even on a system that ignores letter case.
fn exists_as_spelt(path: &Path) -> bool {
    let entries = path.parent().and_then(|folder| fs::read_dir(folder).ok());
    let mut names = entries
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    names.any(|name| Some(&*name) == path.file_name())
}
