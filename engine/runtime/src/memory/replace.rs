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
    let written = File::create(&staged).and_then(|out| fill(out, bytes));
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
