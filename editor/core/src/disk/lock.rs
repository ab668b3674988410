//! Locks that the system lets go of when their process ends, however it ends.

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use dunlin_data::Diagnostic;

/// Marks a file as in use. Where the file system has no locks, work goes on without one.
pub(crate) fn hold(file: &File) {
    if let Err(error) = file.lock() {
        tracing::debug!("cannot lock a file: {error}");
    }
}

/// The file, locked, unless a running session holds it.
pub(crate) fn abandoned(path: &Path) -> Option<File> {
    let file = File::open(path).ok()?;
    (!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file)
}

/// Takes the lock that one editor holds on a project. There is none if the project is read-only.
pub(crate) fn claim(root: &Path) -> Result<Option<File>, Diagnostic> {
    let open = |folder: std::path::PathBuf| {
        let mut options = File::options();
        options
            .append(true)
            .create(true)
            .open(folder.join("editor.lock"))
    };
    let Ok(file) = super::private_folder(root, ".dunlin").and_then(open) else {
        return Ok(None);
    };
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Diagnostic::warning(
            "already_open",
            "this project is already open in another editor",
        )),
        _ => Ok(Some(file)),
    }
}
