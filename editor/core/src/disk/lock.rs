//! Locks that the system lets go of when their process ends, however it ends.

use std::{
    fs::{File, TryLockError},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use dunlin_data::Diagnostic;

/// How long a write waits for another process to finish its own.
const PATIENCE: Duration = Duration::from_secs(20);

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

/// The file, unless a running session holds it. The lock is shared, so that two processes that ask
/// at once do not take each other for that session.
pub(crate) fn abandoned(path: &Path) -> Option<Held> {
    let file = File::open(path).ok()?;
    (!matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))).then(|| Held(file))
}

/// The right to change a project's files, which one process has at a time.
pub(crate) struct WriteLock {
    _held: Vec<Held>,
    /// Whether a change that a killed process had begun was finished on taking the lock.
    pub finished_a_change: bool,
}

impl WriteLock {
    /// Waits for the lock. A process that holds it must not ask again.
    pub(crate) fn take(root: &Path) -> Result<Self, Diagnostic> {
        // A folder can be locked on a full disk, and a file on Windows and over a network.
        let files = [
            File::open(root.join("assets")),
            private_file(root, "write.lock"),
        ];
        let (start, mut held) = (Instant::now(), Vec::new());
        for file in files.into_iter().flatten() {
            while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                if start.elapsed() > PATIENCE {
                    let message = format!(
                        "another Dunlin process has been writing to this project for over {} s; \
                        try again when it has finished",
                        PATIENCE.as_secs()
                    );
                    return Err(Diagnostic::error("project_busy", message));
                }
                thread::sleep(Duration::from_millis(1));
            }
            held.push(Held(file));
        }
        Ok(Self {
            _held: held,
            finished_a_change: super::plan::finish_abandoned(root),
        })
    }
}

fn private_file(root: &Path, name: &str) -> std::io::Result<File> {
    let path = super::private_folder(root, ".dunlin")?.join(name);
    File::options().append(true).create(true).open(path)
}

/// Takes the lock that one editor holds on a project. There is none if the project is read-only.
pub(crate) fn claim(root: &Path) -> Result<Option<Held>, Diagnostic> {
    let Ok(file) = private_file(root, "editor.lock") else {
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
