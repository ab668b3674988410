//! One run's scratch folder. It holds the copies of libraries, and a note of whose code is running.
//!
//! The note is locked for as long as the run lives. So a note that can be locked, and is not blank,
//! names the extension that a dead run was inside.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::Path,
};

use tempfile::TempDir;

use super::crash;
use crate::Memory;

const NOTE: &str = "inside";
const NOTE_BYTES: usize = 256;

/// The note's last word during a call of a validator.
const CHECKING: &str = "checking";

/// An extension whose code is about to run.
#[derive(Clone, Copy)]
pub(super) struct Inside<'a> {
    pub id: &'a str,
    /// The stamp of its library.
    pub stamp: &'a str,
    /// Whether the code is a validator.
    pub checking: bool,
}

pub(crate) struct RunFolder {
    note: File,
    project: String,
    folder: TempDir,
}

impl RunFolder {
    /// Makes this run's folder, after it has recorded the crashes of dead runs and cleared them away.
    pub fn open(home: &Path, memory: &Memory) -> io::Result<Self> {
        let in_home = || {
            let runs = home.join("runs");
            fs::create_dir_all(&runs)?;
            // Keeps another run from taking a folder that is half made for a dead one.
            let turn = File::create(runs.join("lock"))?;
            turn.lock()?;
            for run in fs::read_dir(&runs)?.flatten() {
                bury(home, &run.path());
            }
            Self::create(&runs, memory)
        };
        in_home().or_else(|error| {
            let home = home.display();
            tracing::warn!("{home}: {error}; a crash in an extension will not be remembered");
            Self::create(&std::env::temp_dir(), memory)
        })
    }

    fn create(parent: &Path, memory: &Memory) -> io::Result<Self> {
        let folder = TempDir::with_prefix_in("dunlin-", parent)?;
        let note = File::create(folder.path().join(NOTE))?;
        note.lock()?;
        Ok(Self {
            note,
            project: memory.key().to_owned(),
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Notes the extension whose code runs next, or that none does.
    pub(super) fn note(&self, inside: Option<Inside>) {
        crash::suspect(inside.map(|inside| inside.id));
        let text = inside.map(|inside| {
            let work = if inside.checking { CHECKING } else { "" };
            format!("{} {} {} {work}", self.project, inside.id, inside.stamp)
        });
        let text = format!("{:NOTE_BYTES$}", text.unwrap_or_default());
        let mut note = &self.note;
        // A full disk costs the note, which is no reason to fail the call.
        let _ = note.rewind().and_then(|()| note.write_all(text.as_bytes()));
    }
}

fn bury(home: &Path, run: &Path) {
    let Ok(note) = File::open(run.join(NOTE)) else {
        return;
    };
    if note.try_lock().is_err() {
        return;
    }
    let text = io::read_to_string(note).unwrap_or_default();
    if let [project, id, stamp, ref work @ ..] = text.split_whitespace().collect::<Vec<_>>()[..] {
        let remembered = Memory::with_key(home, project).change(|record| {
            record.crashed.insert(id.to_owned(), stamp.to_owned());
            match work == [CHECKING] {
                true => record.crashed_checking.insert(id.to_owned()),
                false => record.crashed_checking.remove(id),
            };
        });
        if let Err(error) = remembered {
            return tracing::warn!("cannot record that {id} crashed: {error}");
        }
    }
    // What cannot be removed now is tried again by the next run.
    let _ = fs::remove_dir_all(run);
}
