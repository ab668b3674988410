//! A zip archive of an export.

use std::{
    fs::File,
    io::{self, BufWriter, Read},
    path::Path,
};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Result, disk, job::Progress};

/// `Game-1.2.zip`, whatever text the version is.
pub(super) fn name(game: &str, version: Option<&str>) -> String {
    let parts = version
        .unwrap_or_default()
        .split(|c: char| !c.is_ascii_alphanumeric());
    match parts
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(".")
    {
        version if version.is_empty() => format!("{game}.zip"),
        version => format!("{game}-{version}.zip"),
    }
}

/// Writes `archive` in `folder`, with the `files` there under the folder `top`. Only `executable` can be run.
pub(super) fn write(
    folder: &Path,
    archive: &str,
    top: &str,
    files: &[String],
    executable: &str,
    progress: &Progress,
) -> Result {
    let path = folder.join(archive);
    let failed = |error: io::Error| disk::io_error("write", &path, &error);
    let mut zip = ZipWriter::new(BufWriter::new(File::create(&path).map_err(failed)?));
    for name in files {
        let mut file = File::open(folder.join(name)).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        let options = SimpleFileOptions::default().unix_permissions(if name == executable {
            0o755
        } else {
            0o644
        });
        zip.start_file(
            format!("{top}/{name}"),
            options.large_file(length >= 1 << 31),
        )
        .map_err(|error| failed(error.into()))?;
        let mut done = 0;
        while let copied @ 1.. =
            io::copy(&mut file.by_ref().take(4 << 20), &mut zip).map_err(failed)?
        {
            done += copied;
            progress.step(
                &format!("Compressing {name}"),
                Some(done as f32 / length as f32),
            )?;
        }
    }
    let out = zip.finish().map_err(|error| failed(error.into()))?;
    out.into_inner()
        .map_err(|error| failed(error.into_error()))?
        .sync_all()
        .map_err(failed)
}
