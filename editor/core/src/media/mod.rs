//! Looks inside models, images, sounds and fonts for what would keep Bevy from loading them.

mod model;
mod picture;

use std::{cell::RefCell, rc::Rc};

use dunlin_data::{AssetKind, AssetPath, Diagnostic, text::is_lfs_pointer};
use foldhash::HashMap;

use crate::{AssetIndex, Project, Result, disk};

/// What is known about one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// The files that it cannot be loaded without: a model's buffers and textures.
    pub side_files: Vec<AssetPath>,
    /// What is wrong with it or with them. Each message names the file.
    pub problems: Vec<Diagnostic>,
    /// The names in a model that a surface can be assigned to, each with `mesh`, `node` or `material`.
    pub parts: Vec<(String, &'static str)>,
    /// The clips in a model, each by its name or else its number.
    pub clips: Vec<String>,
}

/// Inspects a file. There is nothing to tell about a document, or a file of an unknown kind.
pub fn inspect(project: &Project, assets: &AssetIndex, path: &AssetPath) -> Inspection {
    let mut found = Inspection::default();
    let outcome = match path.kind() {
        AssetKind::Model => read(project, path)
            .map(plain_model)
            .and_then(|bytes| model::inspect(project, assets, path, &bytes, &mut found)),
        AssetKind::Image => read(project, path).and_then(|bytes| picture::check(path, &bytes)),
        AssetKind::Sound => read(project, path).and_then(|bytes| check_sound(path, &bytes)),
        AssetKind::Font => read(project, path).and_then(|bytes| check_font(path, &bytes)),
        _ => Ok(()),
    };
    found.problems.extend(outcome.err());
    found
}

/// A model as glTF parsers want it: one that was saved with a byte order mark becomes plain UTF-8.
pub fn plain_model(bytes: Vec<u8>) -> Vec<u8> {
    if matches!(bytes.first(), Some(0xef | 0xfe | 0xff))
        && let Ok(text) = dunlin_data::text::decode(&bytes)
    {
        return text.into_owned().into_bytes();
    }
    bytes
}

/// The inspections made so far, since one image may be used by thousands of entities.
#[derive(Debug, Default)]
pub(crate) struct Inspections(RefCell<HashMap<AssetPath, Rc<Inspection>>>);

impl Inspections {
    pub(crate) fn get(
        &self,
        project: &Project,
        assets: &AssetIndex,
        path: &AssetPath,
    ) -> Rc<Inspection> {
        let mut known = self.0.borrow_mut();
        known
            .entry(path.clone())
            .or_insert_with(|| Rc::new(inspect(project, assets, path)))
            .clone()
    }

    /// Forgets what was learnt from a file.
    pub(crate) fn forget(&mut self, changed: &AssetPath) {
        self.0
            .get_mut()
            .retain(|path, known| path != changed && !known.side_files.contains(changed));
    }
}

fn read(project: &Project, path: &AssetPath) -> Result<Vec<u8>> {
    let bytes = disk::read(&project.file(path)?)?;
    if is_lfs_pointer(&bytes) {
        let message =
            format!("{path} is a Git LFS pointer, not the file itself; run `git lfs pull`");
        return Err(Diagnostic::error("lfs_pointer", message));
    }
    if bytes.is_empty() {
        return Err(damaged(path, "the file is empty"));
    }
    Ok(bytes)
}

fn damaged(path: &AssetPath, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        "damaged_asset",
        format!("the {} {path} is damaged: {cause}", path.kind().noun()),
    )
}

/// Bevy panics on a sound that it cannot decode, so this is the only warning there is.
fn check_sound(path: &AssetPath, bytes: &[u8]) -> Result {
    let start = bytes.get(..512).unwrap_or(bytes);
    let holds = |mark: &[u8]| start.windows(mark.len()).any(|window| window == mark);
    match bytes {
        [b'O', b'g', b'g', b'S', ..] if holds(b"\x01vorbis") => Ok(()),
        [b'O', b'g', b'g', b'S', ..] if holds(b"OpusHead") || holds(b"\x7fFLAC") => {
            let message = format!(
                "the sound {path} is Opus or FLAC, which Bevy does not play here; convert it to Vorbis"
            );
            Err(Diagnostic::error("unsupported_asset", message))
        }
        [b'R', b'I', b'F', b'F', ..] if holds(b"WAVE") => Ok(()),
        _ => Err(damaged(path, "it is neither Ogg Vorbis nor WAV")),
    }
}

fn check_font(path: &AssetPath, bytes: &[u8]) -> Result {
    let marks: [&[u8]; 4] = [b"\0\x01\0\0", b"OTTO", b"true", b"ttcf"];
    let known = marks.iter().any(|mark| bytes.starts_with(mark));
    known
        .then_some(())
        .ok_or_else(|| damaged(path, "it is neither TrueType nor OpenType"))
}
