//! Writing files so that a reader never sees half of one.

use std::{fs, io, io::Write, path::Path};

use crate::{Error, Result};

/// Names the file that an I/O error is about.
pub(crate) fn about(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new("io", format!("{}: {error}", path.display()))
}

/// Puts `bytes` in place as a new file, unless the file holds them already.
///
/// Leaving an equal file alone keeps cargo from rebuilding and the editor from reloading.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(about(path))
}
