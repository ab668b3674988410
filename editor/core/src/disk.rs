//! Reading and writing whole files.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use dunlin_data::{Diagnostic, limits};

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

/// Replaces a file's content all at once: after a failure or a crash it is wholly old or wholly new.
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    let attempt = || {
        // Through a link, to the file that it names.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut new = tempfile::Builder::new()
            .prefix(".dunlin-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.write_all(bytes)?;
        new.as_file().sync_all()?;
        new.persist(&target)?;
        Ok(())
    };
    attempt().map_err(|error| io_error("write", path, &error))
}
