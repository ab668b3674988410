//! Writing the pack: scenes resolved, properties at their present versions, and other files as Bevy takes them.

use std::{fs::File, io::BufWriter, path::Path};

use dunlin_data::{
    AssetPath, ProjectFile,
    pack::{self, PackWriter},
    resolve::Library,
};

use super::{Shipped, reach::Reached};
use crate::{Result, Session, disk, job::Progress, media};

pub(super) fn write_pack(
    session: &Session,
    reached: &Reached,
    file: &Path,
    progress: &Progress,
) -> Result<Vec<Shipped>> {
    let failed = |error| disk::io_error("write", file, &error);
    let out = BufWriter::with_capacity(1 << 20, File::create(file).map_err(failed)?);
    let mut pack = PackWriter::new(
        out,
        &shipped_settings(session.project().settings(), reached),
    )
    .map_err(failed)?;
    let mut shipped = Vec::new();
    for path in reached.files.keys() {
        progress.step(
            "Packing",
            Some(shipped.len() as f32 / reached.files.len() as f32),
        )?;
        let cooked = match document(session.library(), path) {
            None => media::converted(&session.project().assets(), path)?,
            document => document,
        };
        let bytes = match cooked {
            Some(bytes) => pack.add(path, bytes.as_slice()),
            None => {
                let source = session.project().file(path)?;
                pack.add(
                    path,
                    File::open(&source).map_err(|error| disk::io_error("read", &source, &error))?,
                )
            }
        };
        shipped.push(Shipped {
            path: path.clone(),
            bytes: bytes.map_err(failed)?,
            chain: reached.chain(path),
            origin: reached.origin(path).to_owned(),
        });
    }
    pack.finish()
        .and_then(|out| out.get_ref().sync_all())
        .map_err(failed)?;
    Ok(shipped)
}

/// The settings without any name of what does not ship.
fn shipped_settings(project: &ProjectFile, reached: &Reached) -> ProjectFile {
    let mut settings = project.clone();
    (settings.game, settings.editor) = (None, None);
    settings.plugin_folders.clear();
    settings.export.include.clear();
    settings
        .images
        .filters
        .retain(|image, _| reached.files.contains_key(image));
    (settings.saves).retain_shipped(|scene| reached.files.contains_key(scene));
    settings
}

fn document(library: &Library, path: &AssetPath) -> Option<Vec<u8>> {
    match library.view(path) {
        Some(view) => Some(pack::cook(view)),
        None => Some(pack::encode(&library.upgraded_property(path)?.to_value())),
    }
}
