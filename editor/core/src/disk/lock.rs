//! Locks that the system lets go of when their process ends, however it ends.

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use dunlin_data::Diagnostic;

/// A locked file.
pub(crate) struct Held(pub File);

impl Drop for Held {
    /// Closing the file is not enough: a child that another thread is starting shares it for a moment.
    fn drop(&mut self) {
        if let Err(error) = self.0.unlock() {
            tracing::debug!("cannot unlock a file: {error}");
        }
    }
}

/// Marks a file as in use. Where the file system has no locks, work goes on without one.
pub(crate) fn hold(file: File) -> Held {
    if let Err(error) = file.lock() {
        tracing::debug!("cannot lock a file: {error}");
    }
    Held(file)
}

/// The file, locked, unless a running session holds it.
pub(crate) fn abandoned(path: &Path) -> Option<Held> {
    let file = File::open(path).ok()?;
    (!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then(|| Held(file))
}

/// Takes the lock that one editor holds on a project. There is none if the project is read-only.
pub(crate) fn claim(root: &Path) -> Result<Option<Held>, Diagnostic> {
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
        _ => Ok(Some(Held(file))),
    }
}

/// Takes the lock that one script holds on a project, or warns that another has it. It is on the
/// folder itself, so that a script that only reads leaves nothing behind.
pub(crate) fn claim_for_script(root: &Path) -> Option<Held> {
    let folder = File::open(root).ok()?;
    if matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) {
        tracing::warn!(
            "this project is already open in another `dunlin exec` or `dunlin mcp`; \
             each sees the other's edits only once they are saved"
        );
        return None;
    }
    Some(Held(folder))
}
