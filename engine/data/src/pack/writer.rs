//! Writes a pack, one file at a time.

use std::{
    collections::BTreeSet,
    io::{self, Read, Write},
};

use super::{
    HEADER_BYTES, MAGIC, VERSION,
    wire::{put_bytes, put_number},
};
use crate::{AssetPath, ProjectFile};

/// A pack that is being written. Files are streamed, so none has to fit in memory.
pub struct PackWriter<W> {
    out: W,
    index: Vec<u8>,
    offset: u64,
    paths: BTreeSet<AssetPath>,
}

impl<W: Write> PackWriter<W> {
    /// Starts the pack of a game with these settings.
    pub fn new(mut out: W, settings: &ProjectFile) -> io::Result<Self> {
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let settings = ron::to_string(settings).map_err(io::Error::other)?;
        let mut index = Vec::new();
        put_bytes(&mut index, settings.as_bytes());
        Ok(Self {
            out,
            index,
            offset: HEADER_BYTES,
            paths: BTreeSet::new(),
        })
    }

    /// Adds a file, and returns its length.
    pub fn add(&mut self, path: &AssetPath, mut content: impl Read) -> io::Result<u64> {
        if !self.paths.insert(path.clone()) {
            return Err(io::Error::other(format!("{path} is in the pack already")));
        }
        let mut summed = Summed(&mut self.out, crc32fast::Hasher::new());
        let length = io::copy(&mut content, &mut summed)?;
        put_bytes(&mut self.index, path.as_str().as_bytes());
        put_number(&mut self.index, length.into());
        self.index.extend(summed.1.finalize().to_le_bytes());
        self.offset += length;
        Ok(length)
    }

    /// Writes the index, without which the pack cannot be opened.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.index)?;
        self.out.write_all(&self.offset.to_le_bytes())?;
        self.out
            .write_all(&crc32fast::hash(&self.index).to_le_bytes())?;
        self.out.flush()?;
        Ok(self.out)
    }
}

/// Sums what is written through it.
struct Summed<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
