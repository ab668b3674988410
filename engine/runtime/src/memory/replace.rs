//! Replacing a file in one step, so that a kill leaves neither half a file nor a stray one.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

pub(super) fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let staged = file.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = write_then_name(folder, &staged, bytes)
        .or_else(|_| File::create(&staged).and_then(|out| fill(out, bytes)));
    let replaced = written.and_then(|_locked| fs::rename(&staged, file));
    replaced.inspect_err(|_| drop(fs::remove_file(&staged)))
}

fn fill(mut file: File, bytes: &[u8]) -> io::Result<File> {
    // The lock tells another run that the file is no leftover. Not every file system has locks.
    file.lock().ok();
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}

/// A file with no name goes with its process, so this one gets its name only when it is whole.
#[cfg(target_os = "linux")]
fn write_then_name(folder: &Path, name: &Path, bytes: &[u8]) -> io::Result<File> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = fill(open(folder, flags, Mode::from(0o666))?.into(), bytes)?;
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    linkat(CWD, unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
    Ok(file)
}

#[cfg(not(target_os = "linux"))]
fn write_then_name(_: &Path, _: &Path, _: &[u8]) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Removes what a run that was killed while it wrote has left in this folder.
pub(super) fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let staged = name.to_str().and_then(|name| {
            let (file, process) = name.strip_suffix(".tmp")?.rsplit_once('.')?;
            process
                .parse::<u32>()
                .ok()
                .filter(|_| file.contains(".ron"))
        });
        if staged.is_some() && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(path).ok();
        }
    }
}
