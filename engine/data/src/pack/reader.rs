//! Reads files out of a pack.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use super::{FOOTER_BYTES, HEADER_BYTES, MAGIC, VERSION, wire::Input};
use crate::{AssetPath, Diagnostic, ProjectFile};

/// An open pack. Only its index is held in memory.
#[derive(Debug)]
pub struct Pack {
    source: Source,
    settings: ProjectFile,
    entries: BTreeMap<AssetPath, Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    offset: u64,
    length: u64,
    checksum: u32,
}

impl Pack {
    /// Opens a pack and verifies its index.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        let size = (file.metadata().map_err(|error| unreadable(path, &error))?).len();
        let source = Source {
            path: path.to_owned(),
            file: Mutex::new(file),
        };
        let footer_at = (size
            .checked_sub(FOOTER_BYTES)
            .filter(|at| *at >= HEADER_BYTES))
        .ok_or_else(|| source.damaged("it is cut short"))?;

        let header = source.bytes(0, HEADER_BYTES)?;
        let version = (header
            .strip_prefix(MAGIC)
            .and_then(|rest| Input(rest).array()))
        .map(u32::from_le_bytes)
        .ok_or_else(|| source.damaged("it does not start as a pack does"))?;
        if version != VERSION {
            let cause = format!("it says it has version {version}, and this game reads {VERSION}");
            return Err(source.damaged(&cause));
        }

        let footer = source.bytes(footer_at, FOOTER_BYTES)?;
        let mut footer = Input(&footer);
        let index_at = (footer.array().map(u64::from_le_bytes))
            .filter(|at| (HEADER_BYTES..footer_at).contains(at))
            .ok_or_else(|| source.damaged("it is cut short, or its end was changed"))?;
        let index = source.bytes(index_at, footer_at - index_at)?;
        let intact = footer.array().map(u32::from_le_bytes) == Some(crc32fast::hash(&index));
        let (settings, entries) = (intact.then(|| read_index(&index, index_at)).flatten())
            .ok_or_else(|| source.damaged("its index does not match its checksum"))?;
        let settings = ProjectFile::read(settings).map_err(|problem| {
            source.damaged(&format!("its settings cannot be read: {}", problem.message))
        })?;
        Ok(Self {
            source,
            settings,
            entries,
        })
    }

    /// The settings of the game.
    pub fn settings(&self) -> &ProjectFile {
        &self.settings
    }

    /// Each file's path and length, sorted by path.
    pub fn files(&self) -> impl Iterator<Item = (&AssetPath, u64)> {
        (self.entries.iter()).map(|(path, entry)| (path, entry.length))
    }

    /// The content of a file, once its checksum is verified; or `None` if the pack does not hold it.
    pub fn read(&self, path: &AssetPath) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(entry) = self.entries.get(path) else {
            return Ok(None);
        };
        let bytes = self.source.bytes(entry.offset, entry.length)?;
        if crc32fast::hash(&bytes) != entry.checksum {
            let cause = format!("{path} does not match its checksum");
            return Err(self.source.damaged(&cause));
        }
        Ok(Some(bytes))
    }
}

/// The settings' text and the entries, if they fill the pack exactly up to `end`.
fn read_index(index: &[u8], end: u64) -> Option<(&[u8], BTreeMap<AssetPath, Entry>)> {
    let mut input = Input(index);
    let settings = input.bytes()?;
    let (mut entries, mut offset) = (BTreeMap::new(), HEADER_BYTES);
    while !input.0.is_empty() {
        let path = input.text()?.parse().ok()?;
        let entry = Entry {
            offset,
            length: input.number()?,
            checksum: u32::from_le_bytes(input.array()?),
        };
        offset = offset.checked_add(entry.length)?;
        entries.insert(path, entry);
    }
    (offset == end).then_some((settings, entries))
}

#[derive(Debug)]
struct Source {
    path: PathBuf,
    file: Mutex<File>,
}

impl Source {
    fn bytes(&self, offset: u64, length: u64) -> Result<Vec<u8>, Diagnostic> {
        let read = || {
            let mut bytes = vec![0; usize::try_from(length).map_err(io::Error::other)?];
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut bytes)?;
            Ok(bytes)
        };
        read().map_err(|error| unreadable(&self.path, &error))
    }

    fn damaged(&self, cause: &str) -> Diagnostic {
        let path = self.path.display();
        let message = format!("the pack {path} is damaged: {cause}; copy or export the game again");
        Diagnostic::error("damaged_pack", message)
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("the pack {} cannot be read: {error}", path.display());
    Diagnostic::error("io", message)
}
