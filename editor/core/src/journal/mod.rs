//! The crash journal: each session's unsaved edits, in a file of its own under `.dunlin/journal`.

mod orphan;
mod record;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, SystemTime},
};

use dunlin_data::AssetPath;
pub(crate) use orphan::Orphan;
pub(crate) use record::{Entry, Share, Unsaved, Work, sharing_steps, snapshot};

use crate::disk;

const FOLDER: &str = ".dunlin/journal";
const EXTENSION: &str = ".journal";
/// Records that come within this time share one sync.
const SYNC_DELAY: Duration = Duration::from_millis(250);

/// The journal that a session writes. It has a file only while there is something to recover.
pub(crate) struct Journal {
    root: PathBuf,
    /// Its path from the project's folder. Names sort by age.
    name: String,
    open: Option<Open>,
}

struct Open {
    /// Held while the session lives. It is a file of its own because the journal's gets replaced.
    _lock: disk::lock::Held,
    /// `None` once the file has been replaced, or a write to it has failed and may have torn a record.
    file: Option<Arc<File>>,
    length: usize,
    syncer: mpsc::Sender<Arc<File>>,
}

fn lock_of(journal: &Path) -> PathBuf {
    journal.with_extension("lock")
}

fn remove(journal: &Path) {
    disk::discard(journal);
    disk::discard(&lock_of(journal));
}

impl Journal {
    pub(crate) fn new(root: &Path) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let (now, chance) = (now.as_micros(), fastrand::u32(..));
        Self {
            root: root.to_owned(),
            name: format!("{FOLDER}/{now:020}-{chance:08x}{EXTENSION}"),
            open: None,
        }
    }

    /// Its path from the project's folder, if it has a file.
    pub(crate) fn file(&self) -> Option<&str> {
        self.open.as_ref().map(|_| self.name.as_str())
    }

    /// The bytes that it has grown by since it was last written whole.
    pub(crate) fn growth(&self) -> usize {
        self.open.as_ref().map_or(0, |open| open.length)
    }

    /// Adds a record, which a kill cannot take back once this returns. If it cannot, it returns
    /// false, and the journal must be [written whole](Self::rewrite).
    pub(crate) fn append(&mut self, entries: &[(AssetPath, Entry)]) -> bool {
        let Some(open) = &mut self.open else {
            return false;
        };
        let Some(file) = open.file.take() else {
            return false;
        };
        let line = record::line(entries);
        // Somebody may have cleaned `.dunlin` away, and writing to the open file would not say so.
        let written = self.root.join(&self.name).exists() && (&*file).write_all(&line).is_ok();
        open.length += line.len();
        open.file = (written && open.syncer.send(file.clone()).is_ok()).then_some(file);
        open.file.is_some()
    }

    /// Replaces the file with a [`snapshot`], and syncs it.
    pub(crate) fn rewrite(&mut self, snapshot: &[u8]) -> io::Result<()> {
        let path = self.root.join(&self.name);
        self.detach();
        let open = match self.open.take().filter(|_| lock_of(&path).exists()) {
            Some(open) => open,
            None => Open::new(&self.root, &path)?,
        };
        let open = self.open.insert(open);
        disk::replace(&path, snapshot)?;
        open.file = Some(Arc::new(File::options().append(true).open(path)?));
        open.length = 0;
        Ok(())
    }

    /// Lets go of a file that has been replaced.
    pub(crate) fn detach(&mut self) {
        if let Some(open) = &mut self.open {
            open.file = None;
        }
    }

    /// Removes the file, as nothing is unsaved.
    pub(crate) fn clear(&mut self) {
        // Without its lock it would look like a crashed session's, so the lock goes last.
        if let Some(_locked) = self.open.take() {
            remove(&self.root.join(&self.name));
        }
    }
}

impl Open {
    fn new(root: &Path, journal: &Path) -> io::Result<Self> {
        disk::private_folder(root, FOLDER)?;
        let lock = disk::lock::hold(File::create(lock_of(journal))?);
        let (syncer, written) = mpsc::channel::<Arc<File>>();
        thread::Builder::new()
            .name("journal".into())
            .spawn(move || {
                while let Ok(first) = written.recv() {
                    thread::sleep(SYNC_DELAY);
                    if let Err(error) = written.try_iter().last().unwrap_or(first).sync_data() {
                        tracing::warn!(
                            "the crash journal may not last through a power cut: {error}"
                        );
                    }
                }
            })?;
        Ok(Self {
            _lock: lock,
            file: None,
            length: 0,
            syncer,
        })
    }
}
