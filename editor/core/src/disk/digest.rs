//! Telling files apart by what they hold.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};

/// The length and checksum of a file's content. Time stamps are never trusted to say that two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub(crate) length: u64,
    checksum: u32,
}

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self {
            length: bytes.len() as u64,
            checksum: crc32fast::hash(bytes),
        }
    }

    pub(crate) fn of_file(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let (mut length, mut hasher) = (0, crc32fast::Hasher::new());
        loop {
            let chunk = file.fill_buf()?;
            let read = chunk.len();
            if read == 0 {
                let checksum = hasher.finalize();
                return Ok(Self { length, checksum });
            }
            hasher.update(chunk);
            file.consume(read);
            length += read as u64;
        }
    }
}
