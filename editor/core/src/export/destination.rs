//! The output folder. Only files that an export made are ever replaced or removed.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs::{self, File},
    io,
    path::{Component, Path, PathBuf},
};

use dunlin_data::Diagnostic;
use tempfile::TempDir;

use crate::{Project, Result, disk};

/// Lists the files that the export made, one a line.
const MARKER: &str = ".dunlin-export";
const STAGING: &str = ".dunlin-staging-";
/// The file in a staging folder that is locked for as long as its export runs.
const LOCK: &str = "dunlin-staging.lock";
/// What a desktop leaves unseen in a folder that its user takes for empty.
const DESKTOP_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// A folder that may be exported to.
pub(super) struct Destination(PathBuf);

/// A temporary folder for the new export, which is removed when it is dropped.
pub(super) struct Staging {
    out: PathBuf,
    // Declared first, since Windows removes no file that is open.
    _lock: File,
    folder: TempDir,
}

/// What a folder holds: the files of the last export, and anything else.
#[derive(Default)]
struct Contents {
    ours: BTreeSet<OsString>,
    theirs: BTreeSet<OsString>,
}

impl Contents {
    fn of(folder: &Path) -> io::Result<Self> {
        let mut contents = Self::default();
        if !folder.exists() {
            return Ok(contents);
        }
        let listed = fs::read_to_string(folder.join(MARKER)).unwrap_or_default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name();
            if entry.file_type()?.is_file()
                && (name == MARKER || listed.lines().any(|line| name == line))
            {
                contents.ours.insert(name);
            } else if !is_staging(&entry.path()) {
                contents.theirs.insert(name);
            }
        }
        Ok(contents)
    }
}

fn is_staging(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(STAGING))
        && path.join(LOCK).is_file()
}

fn refusal(out: &Path, cause: &str) -> Diagnostic {
    Diagnostic::error(
        "bad_destination",
        format!("cannot export to {}: {cause}", out.display()),
    )
}

/// The absolute path without links, of a folder whose last parts need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            part => real.push(part),
        }
        if real.has_root() && real.symlink_metadata().is_ok() {
            real = dunce::canonicalize(&real)?;
        }
    }
    Ok(real)
}

impl Destination {
    pub(super) fn check(project: &Project, out: &Path) -> Result<Self> {
        let real = resolve(out).map_err(|error| disk::io_error("export to", out, &error))?;
        if resolve(&project.assets()).is_ok_and(|assets| real.starts_with(assets)) {
            return Err(refusal(out, "it is inside the project's assets folder"));
        }
        if real.exists() && !real.is_dir() {
            return Err(refusal(out, "it is a file, not a folder"));
        }
        let contents = Contents::of(&real).map_err(|error| disk::io_error("read", out, &error))?;
        let is_empty =
            (contents.theirs.iter()).all(|name| DESKTOP_FILES.iter().any(|file| name == file));
        if contents.ours.is_empty() && !is_empty {
            return Err(refusal(
                out,
                "it is not empty and is not an earlier export; choose a new or an empty folder",
            ));
        }
        Ok(Self(real))
    }

    /// Makes the temporary folder on the same file system, so that it can be renamed into place.
    pub(super) fn stage(&self) -> Result<Staging> {
        let out = &self.0;
        let make_in = |folder: &Path| -> io::Result<Staging> {
            fs::create_dir_all(folder)?;
            sweep(folder);
            let folder = tempfile::Builder::new()
                .prefix(STAGING)
                .tempdir_in(folder)?;
            // Locked before it has the name by which a sweep knows it.
            let lock = File::create(folder.path().join("new"))?;
            lock.lock()?;
            fs::rename(folder.path().join("new"), folder.path().join(LOCK))?;
            let staging = Staging {
                out: out.clone(),
                _lock: lock,
                folder,
            };
            fs::create_dir(staging.path())?;
            Ok(staging)
        };
        sweep(out);
        let beside = out
            .parent()
            .filter(|parent| !is_mount_point(out, parent))
            .ok_or(io::ErrorKind::NotFound.into())
            .and_then(make_in);
        let staging = if beside.is_err() && out.is_dir() {
            make_in(out)
        } else {
            beside
        };
        staging.map_err(|error| disk::io_error("export to", out, &error))
    }
}

/// Removes what exports that were killed have left.
fn sweep(folder: &Path) {
    for path in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
    {
        if is_staging(&path)
            && File::open(path.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            fs::remove_dir_all(path).ok();
        }
    }
}

impl Staging {
    /// Where to put the export's files.
    pub(super) fn path(&self) -> PathBuf {
        self.folder.path().join("game")
    }

    /// Puts the files with these names in place, and returns the folder that they are in.
    pub(super) fn commit(self, names: &[String]) -> Result<PathBuf> {
        let (new, out) = (self.path(), &self.out);
        let failed = |error| disk::io_error("export to", out, &error);
        let old = Contents::of(out).map_err(failed)?;
        if let Some(name) = names
            .iter()
            .find(|name| old.theirs.contains(&OsString::from(name)))
        {
            return Err(refusal(
                out,
                &format!("{name} is in the way, and no export made it"),
            ));
        }
        let swap = || {
            // The trial start may have written beside the executable.
            fs::write(new.join(MARKER), names.join("\n") + "\n")?;
            for stray in Contents::of(&new)?.theirs.iter().map(|name| new.join(name)) {
                fs::remove_file(&stray).or_else(|_| fs::remove_dir_all(&stray))?;
            }
            if !out.exists() {
                return fs::rename(&new, out);
            }
            let only_ours = !old.ours.is_empty()
                && old.theirs.is_empty()
                && env::current_dir().is_ok_and(|current| current != *out);
            if only_ours && exchange(&new, out).is_ok() {
                return Ok(());
            }
            // The folder itself stays. Until the end its list has the old names too.
            let both = old
                .ours
                .iter()
                .map(|name| name.to_string_lossy().into_owned())
                .chain(names.iter().cloned());
            fs::write(out.join(MARKER), both.collect::<Vec<_>>().join("\n"))?;
            names
                .iter()
                .try_for_each(|name| fs::rename(new.join(name), out.join(name)))?;
            let mut obsolete = old
                .ours
                .iter()
                .filter(|name| *name != MARKER && names.iter().all(|kept| *name != kept.as_str()));
            obsolete.try_for_each(|name| fs::remove_file(out.join(name)))?;
            fs::rename(new.join(MARKER), out.join(MARKER))
        };
        swap().map_err(failed)?;
        Ok(self.out)
    }
}

/// Swaps two folders in one step, so that there is a whole export at every moment.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(unix)]
fn is_mount_point(folder: &Path, parent: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let device = |path: &Path| path.metadata().ok().map(|about| about.dev());
    device(folder).is_some_and(|own| Some(own) != device(parent))
}

#[cfg(not(unix))]
fn is_mount_point(_: &Path, _: &Path) -> bool {
    false
}
