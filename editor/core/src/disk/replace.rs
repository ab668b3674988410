//! Replacing one file so that it is only ever wholly old or wholly new.

use std::{
    fs::{self, File, Metadata, OpenOptions},
    io::{self, ErrorKind, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

/// The ending of a file's new content while it waits beside the old.
const STAGED_SUFFIX: &str = ".dunlin-tmp";
/// More links in a row than this are a loop.
const LINKS: usize = 40;

/// Replaces or creates a file, keeping its permissions and writing through a symbolic link to it.
///
/// For a project's documents use a [`Plan`](super::Plan), which also tidies up after a kill.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = followed(path);
    let staged = beside(&target, &format!("{:016x}", fastrand::u64(..)));
    let written = stage(&target, &staged, bytes).and_then(|()| install(&staged, &target));
    written.inspect_err(|_| discard(&staged))
}

/// Removes a file that may already be gone, and that does no harm if it stays.
pub(crate) fn discard(path: &Path) {
    if let Err(error) = fs::remove_file(path)
        && error.kind() != ErrorKind::NotFound
    {
        tracing::debug!("cannot remove {}: {error}", path.display());
    }
}

/// The file that `path` stands for, which need not exist.
pub(super) fn followed(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next);
    chain.take(LINKS).last().unwrap_or_default()
}

/// Where new content for `target` waits: in its folder, since a rename cannot leave a file system.
pub(super) fn beside(target: &Path, token: &str) -> PathBuf {
    target.with_file_name(format!(".{token}{STAGED_SUFFIX}"))
}

/// Writes the new content to `staged`, and finds out whether `target` may be replaced.
pub(super) fn stage(target: &Path, staged: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(target) {
        // A rename would succeed where writing is forbidden.
        Ok(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Ok(old) => OpenOptions::new()
            .write(true)
            .open(target)
            .map(|_| Some(old))?,
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let mut file = File::create_new(staged)?;
    if let Some(old) = old {
        take_on(&file, &old);
    }
    file.write_all(bytes)?;
    file.sync_all()
}

/// Some file systems have no owners or modes, and only root may give a file away, so a failure here
/// does not stop a save.
fn take_on(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group_only = |_| fchown(file, None, Some(old.gid()));
        if let Err(error) = fchown(file, Some(old.uid()), Some(old.gid())).or_else(group_only) {
            tracing::debug!("cannot keep a file's owner: {error}");
        }
    }
    if let Err(error) = file.set_permissions(old.permissions()) {
        tracing::debug!("cannot keep a file's permissions: {error}");
    }
}

/// Whether a file has other names, from which a rename would cut it off.
pub(super) fn has_hard_links(target: &Path) -> bool {
    #[cfg(unix)]
    let links = fs::metadata(target).map(|file| std::os::unix::fs::MetadataExt::nlink(&file));
    #[cfg(not(unix))]
    let links = fs::metadata(target).map(|_| 1);
    links.is_ok_and(|links| links > 1)
}

/// Gives `target` the staged content. If this is cut short it can be run again.
pub(super) fn install(staged: &Path, target: &Path) -> io::Result<()> {
    if has_hard_links(target) {
        overwrite(target, &fs::read(staged)?)?;
        return fs::remove_file(staged);
    }
    fs::rename(staged, target)?;
    sync_folder_of(target);
    Ok(())
}

fn overwrite(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(target)?;
    // What makes the file longer goes first, so that a full disk shows before any old byte is lost.
    let old_length = file.seek(SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(bytes.len().min(old_length as usize));
    if let Err(error) = file.write_all(tail) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Makes a new or changed name last through a power cut, on the systems that need and allow that.
pub(crate) fn sync_folder_of(path: &Path) {
    if let Some(Ok(folder)) = path.parent().map(File::open)
        && let Err(error) = folder.sync_all()
    {
        tracing::debug!("cannot sync the folder of {}: {error}", path.display());
    }
}

/// Why a file could not be written, in a user's words.
pub(crate) fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".into(),
        ErrorKind::FileTooLarge => "the disk is full, or allows no file this large".into(),
        ErrorKind::PermissionDenied => "the file or its folder is read-only".into(),
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only".into(),
        ErrorKind::NotFound => "its folder no longer exists".into(),
        _ => error.to_string(),
    }
}
