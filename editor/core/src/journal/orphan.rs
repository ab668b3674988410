//! The journals of sessions that ended without closing.

use std::{fs, path::Path};

use super::{EXTENSION, FOLDER, Work, record};
use crate::{Result, disk};

/// A journal whose session is gone.
pub(crate) struct Orphan {
    /// Its path from the project's folder.
    pub file: String,
    pub work: Work,
}

impl Orphan {
    /// Those that hold any work, oldest first. They are read afresh, as another session may have
    /// recovered one, or crashed.
    pub(crate) fn all(root: &Path) -> Vec<Self> {
        let entries = fs::read_dir(root.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| name.ends_with(EXTENSION)).collect();
        names.sort();
        let read = |name: String| Self::read(root, format!("{FOLDER}/{name}"));
        names.into_iter().filter_map(read).collect()
    }

    fn read(root: &Path, file: String) -> Option<Self> {
        let path = root.join(&file);
        let lock = super::lock_of(&path);
        if lock.exists() {
            disk::lock::abandoned(&lock)?;
        }
        let (work, damaged) = record::replay(&disk::read(&path).ok()?);
        let orphan = Self { file, work };
        if damaged {
            let kept = path.with_extension("damaged");
            tracing::warn!(
                "part of a crash journal is damaged; it is kept as {}",
                kept.display()
            );
            if fs::copy(&path, kept).is_err() {
                return Some(orphan);
            }
        }
        if (damaged || orphan.work.is_empty())
            && let Err(problem) = orphan.store(root)
        {
            tracing::debug!("{problem}");
        }
        Some(orphan).filter(|orphan| !orphan.work.is_empty())
    }

    /// Writes down what is left of its work, or removes it if nothing is.
    pub(crate) fn store(&self, root: &Path) -> Result {
        let path = root.join(&self.file);
        if self.work.is_empty() {
            super::remove(&path);
            return Ok(());
        }
        disk::write(&path, &record::snapshot(&self.work))
    }
}
